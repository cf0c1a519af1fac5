// Threads that a fork never catches half started.
#include "base/threads.h"

#include "base/fork.h"

static void run_thread(void *argument)
{
    const lr_thread *thread = argument;
    lr_unblock_forks();
    thread->run(thread->user);
}

bool lr_thread_start(lr_thread *thread, void (*run)(void *user), void *user)
{
    thread->run = run;
    thread->user = user;
    lr_block_forks_for_start(); // A starting thread can hold its allocator's locks, as under AddressSanitizer.
    bool started = lr_native_thread_start(&thread->native, run_thread, thread);
    if (!started) lr_unblock_forks();
    return started;
}

void lr_thread_join(lr_thread *thread) { lr_native_thread_join(&thread->native); }
