// The context's pool of threads, which runs one loop at a time.
#include "base/context.h"
#include "base/fork.h"
#include "platform/system.h"

// The gate is one word: the loop's serial number, whether workers may still enter it, and how many are inside. The
// caller waits only for those inside, never for one that is slow to wake.
enum { INSIDE = 0xFFFF, OPEN = 1 << 16, STOPPING = 1 << 17, SERIAL_SHIFT = 18 };

// Longer than the gaps between a frame's loops, and about what it costs to sleep and wake.
#define SPIN_SECONDS 100e-6

typedef struct pool_worker {
    lr_thread thread;
    struct lr_pool *pool;
} pool_worker;

typedef struct lr_pool {
    _Alignas(64) _Atomic uint64_t gate;
    lr_task_fn task;
    void *user;
    size_t count;
    const lr_warning_detour *detour; // The caller's.
    _Alignas(64) atomic_size_t next;
    _Alignas(64) atomic_int sleepers;
    lr_mutex mutex;
    lr_condition_variable changed;
    unsigned generation;
    int started;
    pool_worker workers[];
} lr_pool;

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// Returns the gate once its bits under `mask` are no longer `seen`.
static uint64_t await_change(lr_pool *pool, uint64_t mask, uint64_t seen)
{
    uint64_t gate;
    double deadline = lr_clock_seconds() + SPIN_SECONDS;
    for (unsigned spins = 1; spins % 32 || lr_clock_seconds() < deadline; spins++, relax())
        if (((gate = atomic_load(&pool->gate)) & mask) != seen) return gate;

    lr_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    while (((gate = atomic_load(&pool->gate)) & mask) == seen) lr_wait(&pool->changed, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    lr_unlock(&pool->mutex);
    return gate;
}

static void announce_change(lr_pool *pool)
{
    if (!atomic_load(&pool->sleepers)) return;
    // Passing through the lock makes sure that a sleeper who saw the old gate is waiting by now.
    lr_lock(&pool->mutex);
    lr_unlock(&pool->mutex);
    lr_wake_all(&pool->changed);
}

static void take_tasks(lr_pool *pool, int worker)
{
    for (size_t i; (i = atomic_fetch_add_explicit(&pool->next, 1, memory_order_relaxed)) < pool->count;)
        pool->task(pool->user, i, worker);
}

static void run_worker(void *user)
{
    const uint64_t news = ~(uint64_t)(INSIDE | OPEN);
    const pool_worker *worker = user;
    lr_pool *pool = worker->pool;
    for (uint64_t gate = 0; !(gate & STOPPING);) {
        gate = await_change(pool, news, gate & news);
        while ((gate & OPEN) && !atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1)) relax();
        if (!(gate & OPEN)) continue;
        lr_set_warning_detour(pool->detour);
        take_tasks(pool, (int)(worker - pool->workers) + 1);
        if ((atomic_fetch_sub(&pool->gate, 1) & (INSIDE | OPEN)) == 1) announce_change(pool);
    }
}

void lr_pool_stop(lr_context *context)
{
    lr_pool *pool = context->pool;
    if (pool && pool->generation == lr_process_generation()) {
        atomic_fetch_or(&pool->gate, STOPPING);
        announce_change(pool);
        for (int i = 0; i < pool->started; i++) lr_thread_join(&pool->workers[i].thread);
        lr_condition_variable_destroy(&pool->changed);
        lr_mutex_destroy(&pool->mutex);
    }
    lr_free_aligned(context, pool);
    context->pool = NULL;
}

static lr_pool *running_pool(lr_context *context)
{
    if (context->pool && context->pool->generation == lr_process_generation()) return context->pool;
    lr_pool_stop(context);
    int wanted = context->desc.threads - 1;
    lr_pool *pool = lr_allocate_aligned(context, 1, sizeof *pool + (size_t)wanted * sizeof(pool_worker));
    if (!pool) return NULL;
    *pool = (lr_pool){.generation = lr_process_generation()};
    lr_mutex_init(&pool->mutex);
    lr_condition_variable_init(&pool->changed);
    for (; pool->started < wanted; pool->started++) {
        pool_worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        if (!lr_thread_start(&worker->thread, run_worker, worker)) break;
    }
    context->pool = pool;
    return pool;
}

static void run_loop(lr_pool *pool, size_t count, lr_task_fn task, void *user)
{
    pool->task = task;
    pool->user = user;
    pool->count = count;
    pool->detour = lr_current_warning_detour();
    atomic_store_explicit(&pool->next, 0, memory_order_relaxed);
    atomic_fetch_add(&pool->gate, (1 << SERIAL_SHIFT) | OPEN);
    announce_change(pool);

    take_tasks(pool, 0);
    uint64_t gate = atomic_fetch_and(&pool->gate, ~(uint64_t)OPEN);
    while (gate & INSIDE) gate = await_change(pool, INSIDE, gate & INSIDE);
}

void lr_parallel_for(lr_context *context, size_t count, lr_task_fn task, void *user)
{
    if (count > 1 && context->desc.threads > 1 && !atomic_exchange(&context->pool_busy, true)) {
        lr_pool *pool = running_pool(context);
        if (pool) run_loop(pool, count, task, user);
        atomic_store(&context->pool_busy, false);
        if (pool) return;
    }
    for (size_t i = 0; i < count; i++) task(user, i, 0);
}
