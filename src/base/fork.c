// Living through a fork.
#include "base/fork.h"

#include "base/threads.h"

// A fork concerns the whole process, so this belongs to no context.
static struct fork_gate {
    lr_mutex mutex;
    lr_condition changed;
    int blockers, pauses;
} gate;
static unsigned generation = 1;

void lr_pause_background(void)
{
    lr_lock(&gate.mutex);
    gate.pauses++;
    while (gate.blockers) lr_wait(&gate.changed, &gate.mutex);
    lr_unlock(&gate.mutex);
}

static void leave_gate(int *count)
{
    lr_lock(&gate.mutex);
    --*count;
    lr_unlock(&gate.mutex);
    lr_wake_all(&gate.changed);
}

void lr_resume_background(void) { leave_gate(&gate.pauses); }

static void after_fork_in_child(void)
{
    gate = (struct fork_gate){0};
    generation++;
}

static void register_handlers(void) { pthread_atfork(lr_pause_background, lr_resume_background, after_fork_in_child); }

static void watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
}

unsigned lr_process_generation(void)
{
    watch_forks();
    return generation;
}

void lr_block_forks(void)
{
    watch_forks();
    lr_lock(&gate.mutex);
    while (gate.pauses) lr_wait(&gate.changed, &gate.mutex);
    gate.blockers++;
    lr_unlock(&gate.mutex);
}

void lr_block_forks_for_start(void)
{
    watch_forks();
    lr_lock(&gate.mutex);
    gate.blockers++;
    lr_unlock(&gate.mutex);
}

void lr_unblock_forks(void) { leave_gate(&gate.blockers); }
