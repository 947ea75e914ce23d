// Threads that share out numbered jobs. The caller is one of them, so a run never waits for a thread to wake.
#pragma once

typedef struct TwPool TwPool;

// `worker` is below the pool's size, and no two jobs have the same one at once.
typedef void TwJob(void *context, int job, int worker);

// NULL if memory or threads run out.
TwPool *tw_pool_new(int n_threads);
void tw_pool_free(TwPool *pool);

// Runs jobs 0 to n_jobs - 1 and waits for them. It neither allocates nor locks.
void tw_pool_run(TwPool *pool, TwJob *job, void *context, int n_jobs);
