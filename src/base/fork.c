// Living through a fork.
#include "base/fork.h"

#include "platform/threads.h"

// A fork concerns the whole process, so this belongs to no context.
static struct fork_gate {
    lr_mutex mutex;
    lr_condition_variable changed;
    int blockers, pauses;
} gate;
static unsigned generation;

static void pause_background(void)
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

static void reset_gate(void)
{
    lr_mutex_init(&gate.mutex);
    lr_condition_variable_init(&gate.changed);
    gate.blockers = gate.pauses = 0;
    generation++;
}

static void watch_forks(void)
{
    static const lr_fork_hooks hooks = {reset_gate, pause_background, lr_resume_background, reset_gate};
    lr_watch_forks(&hooks);
}

void lr_pause_background(void)
{
    watch_forks();
    pause_background();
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
