// Times every feature at a tenth of its usual size, at that size, and at ten times it.
#include "arguments.h"
#include "trial.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct cost {
    double milliseconds, megabytes;
    bool failed;
} cost;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void ignore_warning(void *user, const lr_error *warning) { (void)user, (void)warning; }

static cost measure(const feature *one, size_t size, lr_backend_kind backend, double *shared_milliseconds)
{
    char folder[] = BUILD_FOLDER "/bench/trial-XXXXXX";
    if (!mkdtemp(folder)) return (cost){.failed = true};
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        trial run = {lr_context_create(&(lr_context_desc){.on_warning = ignore_warning}),
                     size,
                     one->variant,
                     folder,
                     lr_default_render_desc(),
                     .dice = {1, 2, 3}};
        run.render.backend = backend;
        one->run(&run);
        *shared_milliseconds = run.milliseconds;
        _exit(0);
    }
    int status = 1;
    struct rusage usage = {0};
    if (child > 0) wait4(child, &status, 0, &usage);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return (cost){*shared_milliseconds, (double)usage.ru_maxrss / 1024, status != 0};
}

static bool report(const feature *one, const char *title, lr_backend_kind backend, double *shared_milliseconds)
{
    size_t sizes[] = {one->usual / 10, one->usual, one->usual * 10};
    cost costs[3];
    for (int i = 0; i < 3; i++)
        if ((costs[i] = measure(one, sizes[i], backend, shared_milliseconds)).failed) {
            printf("%-26s failed at %zu %s\n", title, sizes[i], one->unit);
            return false;
        }
    printf("%-26s %8zu %-10s %9.3f %9.3f %9.3f %6.1fx %7.0f %7.0f %6.1fx\n", title, one->usual, one->unit,
           costs[0].milliseconds, costs[1].milliseconds, costs[2].milliseconds,
           costs[2].milliseconds / costs[1].milliseconds, costs[1].megabytes, costs[2].megabytes,
           costs[2].megabytes / costs[1].megabytes);
    return true;
}

static bool is_wanted(const char *title, char **words)
{
    bool wanted = !*words;
    for (; *words; words++) wanted |= strstr(title, *words) != NULL;
    return wanted;
}

int main(int argc, char **argv)
{
    static const char usage[] =
        "usage: features [--gl] [PART OF A NAME]...\n\n"
        "Times each feature, or those that are named, at three sizes. --gl draws with OpenGL.\n";
    bool gl = argc > 1 && strcmp(argv[1], "--gl") == 0;
    char **words = argv + 1 + gl;
    check_arguments(words, usage);
    double *shared_milliseconds = mmap(NULL, sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_milliseconds == MAP_FAILED) return perror("features"), 1;
    printf("%-26s %19s %9s %9s %9s %7s %7s %7s %7s\n", "", "usual size   ", "ms at /10", "ms", "ms at x10", "growth",
           "MB", "at x10", "growth");
    const feature *lists[] = {SCENE_FEATURES, OPERATION_FEATURES, FILE_FEATURES, COMMAND_FEATURES};
    bool passed = true, matched = false;
    for (int list = 0; list < 4; list++)
        for (const feature *one = lists[list]; one->name; one++) {
            char title[64];
            snprintf(title, sizeof title, "%s %s", one->name, one->variant);
            if (!is_wanted(title, words)) continue;
            matched = true;
            passed &= report(one, title, gl ? LR_BACKEND_GL : LR_BACKEND_CPU, shared_milliseconds);
        }
    if (!matched) return fputs("features: no feature has such a name\n", stderr), 2;
    return !passed;
}
