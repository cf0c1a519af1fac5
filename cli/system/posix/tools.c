// Other programs, which the command feeds.
#include "../system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int start_tool(cli_tool *tool, const char *const *words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    pid_t process = 0;
    int cause = posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (!cause) cause = posix_spawnp(&process, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    if (cause) close(ends[1]);
    *tool = (cli_tool){process, ends[1]};
    (void)signal(SIGPIPE, SIG_IGN); // Feeding a tool that has ended then fails, and does not end the command.
    return cause;
}

bool feed_tool(const cli_tool *tool, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write((int)tool->input, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool finish_tool(const cli_tool *tool, bool abandon)
{
    if (abandon) kill((pid_t)tool->process, SIGKILL);
    close((int)tool->input);
    int status;
    while (waitpid((pid_t)tool->process, &status, 0) < 0)
        if (errno != EINTR) return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
