#include "kernels/cpu/pool.h"

#include "kernels/cpu/denormals.h"
#include "kernels/worker.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

// An idle worker offers its core this many times before it sleeps: enough to bridge two stages of a buffer.
enum {
    PATIENCE = 1000
};

typedef struct Worker {
    TwPool *pool;
    TwWorker thread;
    atomic_bool asleep;
    int index;
} Worker;

struct TwPool {
    // Written by the caller between runs. A worker reads them only while it holds a job, which keeps the run
    // from ending.
    TwJob *job;
    void *context;
    int n_jobs;

    atomic_int unclaimed, unfinished;
    int n_workers;
    Worker workers[];
};

static bool run_one(TwPool *pool, int worker)
{
    int left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) {
            pool->job(pool->context, pool->n_jobs - left, worker);
            atomic_fetch_sub(&pool->unfinished, 1);
            return true;
        }
    }
    return false;
}

static void *work(void *argument)
{
    Worker *worker = argument;
    TwPool *pool = worker->pool;
    tw_set_float_mode(TW_AUDIO_FLOAT_MODE);
    for (int idle = 0; !tw_worker_stopping(&worker->thread);) {
        if (run_one(pool, worker->index)) {
            idle = 0;
        } else if (++idle < PATIENCE) {
            sched_yield();
        } else {
            // A run that starts just now goes without this worker.
            atomic_store(&worker->asleep, true);
            tw_worker_sleep(&worker->thread);
            idle = 0;
        }
    }
    return NULL;
}

TwPool *tw_pool_new(int n_threads)
{
    TwPool *pool = calloc(1, sizeof *pool + (size_t)n_threads * sizeof(Worker));
    if (!pool)
        return NULL;
    for (; pool->n_workers < n_threads - 1; pool->n_workers++) {
        Worker *worker = &pool->workers[pool->n_workers];
        worker->pool = pool;
        worker->index = pool->n_workers + 1;
        if (!tw_worker_start(&worker->thread, work, worker)) {
            tw_pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

void tw_pool_free(TwPool *pool)
{
    if (!pool)
        return;
    for (int i = 0; i < pool->n_workers; i++)
        tw_worker_stop(&pool->workers[i].thread);
    free(pool);
}

void tw_pool_run(TwPool *pool, TwJob *job, void *context, int n_jobs)
{
    pool->job = job;
    pool->context = context;
    pool->n_jobs = n_jobs;
    atomic_store(&pool->unfinished, n_jobs);
    atomic_store(&pool->unclaimed, n_jobs);
    for (int i = 0; i < pool->n_workers && i < n_jobs - 1; i++)
        if (atomic_load(&pool->workers[i].asleep) && atomic_exchange(&pool->workers[i].asleep, false))
            tw_worker_wake(&pool->workers[i].thread);
    while (run_one(pool, 0)) {
    }
    while (atomic_load(&pool->unfinished) > 0)
        sched_yield();
}
