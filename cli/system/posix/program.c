// The command's streams, libraries and signals.
#include "../system.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-non-const-parameter): other systems change them.
void start_program(int *count, char ***arguments) { (void)count, (void)arguments; }

char *copy_environment_variable(const char *name)
{
    const char *value = getenv(name);
    return value ? strdup(value) : NULL;
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

FILE *open_stream(const char *path) { return fopen(path, "rb"); }

FILE *stream_of_file(const lr_file_handle *file)
{
    FILE *stream = fdopen((int)file->handle, "rb");
    if (!stream) lr_file_handle_close(file);
    return stream;
}

int lock_file(const lr_file_handle *file) { return flock((int)file->handle, LOCK_EX | LOCK_NB) == 0 ? 0 : errno; }

void *open_library(const char *name, int version, const char **cause)
{
    char file[64];
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);
    void *library = dlopen(file, RTLD_LAZY);
    if (!library) *cause = dlerror();
    return library;
}

bool find_function(void *library, const char *name, void *destination)
{
    return (*(void **)destination = dlsym(library, name));
}

void handle_interruptions(void (*handler)(int number))
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], handler) == SIG_IGN) (void)signal(numbers[i], SIG_IGN); // As under nohup.
    // A file past the size limit then fails as on a full disk.
    (void)signal(SIGXFSZ, SIG_IGN);
}

void end_by_interruption(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

void wait_for_ever(void)
{
    for (;;) pause();
}
