// Threads, locks and forks.
#include "platform/threads.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

_Static_assert(sizeof(pthread_mutex_t) <= sizeof((lr_mutex){0}.native), "a mutex must fit");
_Static_assert(sizeof(pthread_cond_t) <= sizeof((lr_condition_variable){0}.native), "a condition variable must fit");
_Static_assert(sizeof(pthread_t) <= sizeof(uintptr_t), "a thread's handle must fit");

static pthread_mutex_t *native_mutex(lr_mutex *mutex)
{
    assert(mutex->initialized);
    return (pthread_mutex_t *)mutex->native;
}

void lr_mutex_init(lr_mutex *mutex)
{
    mutex->initialized = true;
    pthread_mutex_init(native_mutex(mutex), NULL);
}

void lr_mutex_destroy(lr_mutex *mutex)
{
    pthread_mutex_destroy(native_mutex(mutex));
    mutex->initialized = false;
}

void lr_lock(lr_mutex *mutex) { pthread_mutex_lock(native_mutex(mutex)); }
void lr_unlock(lr_mutex *mutex) { pthread_mutex_unlock(native_mutex(mutex)); }

static pthread_cond_t *native_condition(lr_condition_variable *condition)
{
    assert(condition->initialized);
    return (pthread_cond_t *)condition->native;
}

void lr_condition_variable_init(lr_condition_variable *condition)
{
    condition->initialized = true;
    pthread_cond_init(native_condition(condition), NULL);
}

void lr_condition_variable_destroy(lr_condition_variable *condition)
{
    pthread_cond_destroy(native_condition(condition));
    condition->initialized = false;
}

void lr_wait(lr_condition_variable *condition, lr_mutex *mutex)
{
    pthread_cond_wait(native_condition(condition), native_mutex(mutex));
}

void lr_wake_all(lr_condition_variable *condition) { pthread_cond_broadcast(native_condition(condition)); }

static void *run_native_thread(void *argument)
{
    const lr_native_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

bool lr_native_thread_start(lr_native_thread *thread, void (*run)(void *user), void *user)
{
    *thread = (lr_native_thread){.run = run, .user = user};

    // The thread inherits this mask, which leaves the program's signals to the program's own threads.
    sigset_t blocked, previous;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int i = 0; i < 4; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    pthread_t handle;
    bool started = pthread_create(&handle, NULL, run_native_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started) thread->handle = (uintptr_t)handle;
    return started;
}

void lr_native_thread_join(lr_native_thread *thread) { pthread_join((pthread_t)thread->handle, NULL); }

uintptr_t lr_thread_id(void) { return (uintptr_t)pthread_self(); }

// pthread_once passes no argument.
static const lr_fork_hooks *_Atomic fork_hooks;

static void register_fork_hooks(void)
{
    const lr_fork_hooks *hooks = fork_hooks;
    hooks->start();
    pthread_atfork(hooks->before, hooks->after_in_parent, hooks->after_in_child);
}

void lr_watch_forks(const lr_fork_hooks *hooks)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!fork_hooks) fork_hooks = hooks;
    pthread_once(&once, register_fork_hooks);
}
