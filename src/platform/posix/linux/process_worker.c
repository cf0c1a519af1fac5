// The worker's side of a worker process. It is part of the worker's program, and not of the library.
#include "platform/process.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

// A stricter limit that the host was under stays.
static bool lower_limit(int resource, uint64_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit)) return false;
    if (most < limit.rlim_cur) limit.rlim_cur = (rlim_t)most;
    limit.rlim_max = limit.rlim_cur;
    return !setrlimit(resource, &limit);
}

bool lr_worker_confine(uint64_t memory)
{
    // RLIMIT_CORE does not stop a dump that the system pipes to a crash reporter.
    return !prctl(PR_SET_DUMPABLE, 0) && lower_limit(RLIMIT_AS, memory) && lower_limit(RLIMIT_NOFILE, 0) &&
           !close(STDOUT_FILENO) && !close(STDERR_FILENO);
}

void lr_worker_read(void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t moved = read(STDIN_FILENO, (char *)bytes + done, size - done);
        if (moved <= 0) _exit(1);
        done += (size_t)moved;
    }
}

void lr_worker_write(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t moved = write(STDIN_FILENO, (const char *)bytes + done, size - done);
        if (moved <= 0) _exit(1);
        done += (size_t)moved;
    }
}
