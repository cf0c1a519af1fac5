// Threads, locks and forks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Each has room for any system's own. It must be initialized before use, and stay at its address until destroyed.
typedef struct lr_mutex {
    uint64_t native[8];
    bool initialized; // Asserted, since zeroed memory happens to work on some systems.
} lr_mutex;

typedef struct lr_condition_variable {
    uint64_t native[8];
    bool initialized;
} lr_condition_variable;

// None of these can fail. The child of a fork may initialize again what a thread of its parent was using.
void lr_mutex_init(lr_mutex *mutex);
void lr_mutex_destroy(lr_mutex *mutex);
void lr_lock(lr_mutex *mutex);
void lr_unlock(lr_mutex *mutex);

void lr_condition_variable_init(lr_condition_variable *condition);
void lr_condition_variable_destroy(lr_condition_variable *condition);
void lr_wait(lr_condition_variable *condition, lr_mutex *mutex);
void lr_wake_all(lr_condition_variable *condition);

// It must stay at its address until it is joined.
typedef struct lr_native_thread {
    void (*run)(void *user);
    void *user;
    uintptr_t handle;
} lr_native_thread;

// The thread gets none of the program's signals.
bool lr_native_thread_start(lr_native_thread *thread, void (*run)(void *user), void *user);
void lr_native_thread_join(lr_native_thread *thread);

// Unique among the threads that are running.
uintptr_t lr_thread_id(void);

// From now on the calling thread yields the processor to the threads that draw.
void lr_thread_give_way(void);

// How many processors the process may keep busy, given its affinity and its container's quota. At least 1.
int lr_usable_processors(void);

typedef struct lr_fork_hooks {
    void (*start)(void); // Runs once, before any of the others.
    void (*before)(void), (*after_in_parent)(void), (*after_in_child)(void);
} lr_fork_hooks;

// Only the process's first call has an effect, and others wait until it is done. Every call passes the same hooks.
void lr_watch_forks(const lr_fork_hooks *hooks);
