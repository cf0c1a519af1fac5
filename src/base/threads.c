// Locks and threads, on POSIX.
#include "base/threads.h"

#include "base/fork.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

void lr_lock(lr_mutex *mutex) { pthread_mutex_lock(&mutex->handle); }
void lr_unlock(lr_mutex *mutex) { pthread_mutex_unlock(&mutex->handle); }
void lr_wait(lr_condition *condition, lr_mutex *mutex) { pthread_cond_wait(&condition->handle, &mutex->handle); }
void lr_wake_all(lr_condition *condition) { pthread_cond_broadcast(&condition->handle); }

static void *run_thread(void *argument)
{
    const lr_thread *thread = argument;
    lr_unblock_forks();
    thread->run(thread->user);
    return NULL;
}

bool lr_thread_start(lr_thread *thread, void (*run)(void *user), void *user)
{
    thread->run = run;
    thread->user = user;

    // The thread inherits this mask, which leaves the program's signals to the program's own threads.
    sigset_t blocked, previous;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int i = 0; i < 4; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    lr_block_forks_for_start(); // A starting thread can hold its allocator's locks, as under AddressSanitizer.
    bool started = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    if (!started) lr_unblock_forks();
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void lr_thread_join(lr_thread *thread) { pthread_join(thread->handle, NULL); }

// Linux gives each thread a niceness of its own. If it refuses, the thread merely competes as before.
void lr_thread_give_way(void)
{
    enum { NICENESS = 10 }; // About a tenth of a busy processor.
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
}
