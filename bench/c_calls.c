// Times calls from C, in turns with python_calls.py.
#include "arguments.h"
#include <larch/larch.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **arguments)
{
    static const char usage[] =
        "usage: c_calls SCENE\n\n"
        "For each line of input, prints the seconds of one call: lr_render for \"render\", and\n"
        "lr_renderer_picture for anything else.\n";
    check_arguments(arguments + 1, usage);
    if (count != 2) refuse_arguments(usage);
    lr_error error;
    lr_context *context = lr_context_create(NULL);
    lr_node *scene = lr_load(context, arguments[1], NULL, &error);
    lr_renderer *renderer = scene ? lr_renderer_create(scene, NULL, &error) : NULL;
    bool working = renderer;
    char line[2048];
    while (working && fgets(line, sizeof line, stdin)) {
        bool whole = strcmp(line, "render\n") == 0;
        double start = now();
        lr_image *picture = whole ? lr_render(scene, NULL, &error) : lr_renderer_picture(renderer, NULL, &error);
        working = picture;
        lr_release(picture);
        printf("%.9f\n", now() - start);
        fflush(stdout);
    }
    if (!working) fprintf(stderr, "%s\n", lr_error_text(&error, line, sizeof line));
    lr_context_destroy(context);
    return !working;
}
