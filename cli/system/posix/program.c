// The command's streams, locks and signals.
#include "../system.h"

#include <errno.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-non-const-parameter): other systems change them.
void start_program(int *count, char ***arguments) { (void)count, (void)arguments; }

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

FILE *open_stream(const char *path) { return fopen(path, "rb"); }

FILE *stream_of_file(const lr_file_handle *file)
{
    FILE *stream = fdopen((int)file->handle, "rb");
    if (!stream) lr_file_handle_close(file);
    return stream;
}

int lock_file(const lr_file_handle *file) { return flock((int)file->handle, LOCK_EX | LOCK_NB) == 0 ? 0 : errno; }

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
