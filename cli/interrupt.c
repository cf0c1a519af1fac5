// Ending by a signal, once no file is being written.
#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int writers, caught;

// The parent sees the signal itself, which is how a shell knows to stop its script.
static void end_by(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number)
{
    if (atomic_exchange(&caught, number) || !writers) end_by(number);
}

void catch_interruptions(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], on_signal) == SIG_IGN) signal(numbers[i], SIG_IGN); // As under nohup.
    // A file past the size limit then fails as on a full disk.
    signal(SIGXFSZ, SIG_IGN);
}

void begin_writing(void)
{
    writers++;
    if (caught) end_writing();
}

void end_writing(void)
{
    if (--writers == 0 && caught) end_by(caught);
    while (caught) pause();
}

bool is_uninterrupted(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    return !caught;
}
