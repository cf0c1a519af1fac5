// Checks that run after a fork.
#include "support/support.h"

#include <sys/wait.h>
#include <unistd.h>

void assert_in_child(bool (*check)(void *user), void *user)
{
#ifdef __SANITIZE_THREAD__
    skip(); // ThreadSanitizer cannot follow threads that start after a fork.
#endif
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!check(user));
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}
