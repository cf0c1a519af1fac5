// The clock, the environment, shared libraries, the heap and the number of processors.
#include "base/system.h"

#include "base/context.h"
#include "base/number.h"
#include "base/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double lr_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

const char *lr_environment_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

void *lr_library_open(const char *name, lr_error *error)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library) lr_fail(error, LR_ERROR_UNSUPPORTED, "cannot load a library: %s", dlerror());
    return library;
}

bool lr_library_function(void *library, const char *name, void *destination, lr_error *error)
{
    void *address = dlsym(library, name);
    if (!address) return lr_fail(error, LR_ERROR_UNSUPPORTED, "a library lacks the function %s", name);
    memcpy(destination, (void *)&address, sizeof address);
    return true;
}

// Leaves the text empty if the file cannot be read.
static void read_setting(const char *folder, const char *name, char *text, size_t size)
{
    char path[PATH_MAX];
    lr_print(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[LR_MAX(length, 0)] = 0;
    if (file >= 0) close(file);
}

// In processors. A control group of version 2 has "quota period" in one file, and one of version 1 has a file for each.
static double group_quota(const char *folder, const char *quota_file, const char *period_file)
{
    char text[64];
    int64_t quota = 0, period = 0;
    read_setting(folder, quota_file, text, sizeof text);
    if (!lr_parse_integer(text, text + strlen(text), &quota) || quota <= 0) return INFINITY;
    read_setting(folder, period_file, text, sizeof text);
    const char *space = strchr(text, ' ');
    lr_parse_integer(space ? space + 1 : text, text + strlen(text), &period);
    return period > 0 ? (double)quota / (double)period : INFINITY;
}

// The least quota of the process's control group and those above it.
static double processor_quota(void)
{
    char groups[2048], folder[sizeof groups + 16];
    read_setting("/proc/self", "cgroup", groups, sizeof groups);
    const char *unified = strstr(groups, "0::/"), *group = unified ? unified + 3 : "";
    size_t top = lr_print(folder, sizeof folder, "/sys/fs/cgroup");
    lr_print(folder + top, sizeof folder - top, "%.*s", (int)strcspn(group, "\n"), group);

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

// glibc keeps twice the largest mapped block that has been freed, if that is under 32 MiB. This one is never touched.
void lr_keep_freed_memory(void)
{
    enum { LARGEST = 31 << 20 };
    void *volatile block = malloc(LARGEST);
    free(block);
}
