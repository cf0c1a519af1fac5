// POSIX threads, which MinGW has too.
#include "system.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct task {
    void (*run)(void *user);
    void *user;
} task;

static void *run_task(void *user)
{
    const task *shared = user;
    shared->run(shared->user);
    return NULL;
}

void run_on_threads(size_t count, void (*run)(void *user), void *user)
{
    task shared = {run, user};
    pthread_t *helpers = calloc(count, sizeof *helpers);
    size_t started = 0;
    while (helpers && started + 1 < count && pthread_create(&helpers[started], NULL, run_task, &shared) == 0) started++;
    run(user);
    while (started) pthread_join(helpers[--started], NULL);
    free(helpers);
}

static pthread_mutex_t reports = PTHREAD_MUTEX_INITIALIZER;

void lock_reports(void) { pthread_mutex_lock(&reports); }
void unlock_reports(void) { pthread_mutex_unlock(&reports); }
