// Ending by a signal, once no file is being written.
#include "interrupt.h"

#include "system/system.h"

#include <stdatomic.h>

static atomic_int writers, caught;
static _Thread_local int depth;

static void on_interruption(int number)
{
    if (atomic_exchange(&caught, number) || !writers) end_by_interruption(number);
}

void catch_interruptions(void) { handle_interruptions(on_interruption); }

void begin_writing(void)
{
    if (depth++) return;
    writers++;
    if (caught) end_writing();
}

void end_writing(void)
{
    if (--depth) return;
    if (--writers == 0 && caught) end_by_interruption(caught);
    if (caught) wait_for_ever();
}

bool is_uninterrupted(void *user, uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    return !caught;
}
