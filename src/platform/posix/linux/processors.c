// The processors that the process may use, and a thread's share of them.
#include "platform/threads.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Leaves the text empty if the file cannot be read.
static void read_setting(const char *folder, const char *name, char *text, size_t size)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = 0;
    if (file >= 0) close(file);
}

// In processors. A control group of version 2 has "quota period" in one file, and one of version 1 has a file for each.
static double group_quota(const char *folder, const char *quota_file, const char *period_file)
{
    char text[64];
    read_setting(folder, quota_file, text, sizeof text);
    long long quota = strtoll(text, NULL, 10);
    if (quota <= 0) return INFINITY;
    read_setting(folder, period_file, text, sizeof text);
    const char *space = strchr(text, ' ');
    long long period = strtoll(space ? space + 1 : text, NULL, 10);
    return period > 0 ? (double)quota / (double)period : INFINITY;
}

// The least quota of the process's control group and those above it.
static double processor_quota(void)
{
    char groups[2048], folder[sizeof groups + 16];
    read_setting("/proc/self", "cgroup", groups, sizeof groups);
    const char *unified = strstr(groups, "0::/"), *group = unified ? unified + 3 : "";
    size_t top = (size_t)snprintf(folder, sizeof folder, "/sys/fs/cgroup");
    (void)snprintf(folder + top, sizeof folder - top, "%.*s", (int)strcspn(group, "\n"), group);

    double least = group_quota("/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us");
    for (;;) {
        least = fmin(least, group_quota(folder, "cpu.max", "cpu.max"));
        char *slash = strrchr(folder + top, '/');
        if (!slash) return least;
        *slash = 0;
    }
}

int lr_usable_processors(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    return (int)fmax(1, fmin((double)count, ceil(processor_quota())));
}

// Linux gives each thread a niceness of its own. If it refuses, the thread merely competes as before.
void lr_thread_give_way(void)
{
    enum { NICENESS = 10 }; // About a tenth of a busy processor.
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
}
