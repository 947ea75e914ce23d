#include "kernels/cpu/pool.h"

#include "kernels/cpu/denormals.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

// An idle worker offers its core this many times before it sleeps: enough to bridge two stages of a buffer.
enum {
    PATIENCE = 1000
};

typedef struct Worker {
    TwPool *pool;
    pthread_t thread;
    int index;
} Worker;

struct TwPool {
    // Written by the caller between runs. A worker reads them only while it holds a job, which keeps the run
    // from ending.
    TwJob *job;
    void *context;
    int n_jobs;

    atomic_int unclaimed, unfinished;
    atomic_int sleepers;
    atomic_bool stopping;
    sem_t alarm;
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
    const Worker *worker = argument;
    TwPool *pool = worker->pool;
    tw_set_float_mode(TW_AUDIO_FLOAT_MODE);
    for (int idle = 0; !atomic_load(&pool->stopping);) {
        if (run_one(pool, worker->index)) {
            idle = 0;
        } else if (++idle < PATIENCE) {
            sched_yield();
        } else {
            // A run that starts just now goes without this worker.
            atomic_fetch_add(&pool->sleepers, 1);
            sem_wait(&pool->alarm);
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
    sem_init(&pool->alarm, 0, 0);

    // Signals are the host's business: workers inherit a full mask.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; pool->n_workers < n_threads - 1; pool->n_workers++) {
        Worker *worker = &pool->workers[pool->n_workers];
        *worker = (Worker){.pool = pool, .index = pool->n_workers + 1};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (pool->n_workers == n_threads - 1)
        return pool;
    tw_pool_free(pool);
    return NULL;
}

void tw_pool_free(TwPool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->stopping, true);
    for (int i = 0; i < pool->n_workers; i++)
        sem_post(&pool->alarm);
    for (int i = 0; i < pool->n_workers; i++)
        pthread_join(pool->workers[i].thread, NULL);
    sem_destroy(&pool->alarm);
    free(pool);
}

void tw_pool_run(TwPool *pool, TwJob *job, void *context, int n_jobs)
{
    pool->job = job;
    pool->context = context;
    pool->n_jobs = n_jobs;
    atomic_store(&pool->unfinished, n_jobs);
    atomic_store(&pool->unclaimed, n_jobs);
    for (int wanted = n_jobs - 1; wanted > 0 && atomic_load(&pool->sleepers) > 0; wanted--) {
        atomic_fetch_sub(&pool->sleepers, 1);
        sem_post(&pool->alarm);
    }
    while (run_one(pool, 0)) {
    }
    while (atomic_load(&pool->unfinished) > 0)
        sched_yield();
}
