#include "tests/playing/watch.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

static atomic_int n_offences;
static _Thread_local bool watching;

// A sanitizer owns the allocator and reports to hooks. Otherwise these replace glibc's entry points.
#ifdef WATCH_SANITIZED
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

static void on_free(const volatile void *memory)
{
    (void)memory;
    n_offences += watching;  // The sanitizer itself allocates as a worker starts.
}

static void on_malloc(const volatile void *memory, size_t size)
{
    (void)size;
    on_free(memory);
}

__attribute__((constructor)) static void install_hooks(void)
{
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}
#else
#define REPLACE(type, name, original, parameters, ...)                                                       \
    type original parameters;                                                                                \
    __attribute__((visibility("default"))) type name parameters;                                             \
    type name parameters                                                                                     \
    {                                                                                                        \
        n_offences++;                                                                                        \
        return original(__VA_ARGS__);                                                                        \
    }

REPLACE(void *, malloc, __libc_malloc, (size_t size), size)
REPLACE(void *, calloc, __libc_calloc, (size_t n, size_t size), n, size)
REPLACE(void *, realloc, __libc_realloc, (void *memory, size_t size), memory, size)
REPLACE(void *, aligned_alloc, __libc_memalign, (size_t alignment, size_t size), alignment, size)
#endif

// The linker sends the library's calls here. An idle worker may sleep.
#define WRAP(name, counts, parameters, ...)                                                                  \
    int __real_##name parameters;                                                                            \
    int __wrap_##name parameters;                                                                            \
    int __wrap_##name parameters                                                                             \
    {                                                                                                        \
        n_offences += (counts);                                                                              \
        return __real_##name(__VA_ARGS__);                                                                   \
    }

WRAP(pthread_mutex_lock, true, (pthread_mutex_t * lock), lock)
WRAP(pthread_rwlock_rdlock, true, (pthread_rwlock_t * lock), lock)
WRAP(pthread_rwlock_wrlock, true, (pthread_rwlock_t * lock), lock)
WRAP(pthread_spin_lock, true, (pthread_spinlock_t * lock), lock)
WRAP(pthread_barrier_wait, true, (pthread_barrier_t * barrier), barrier)
WRAP(sem_wait, watching, (sem_t * semaphore), semaphore)
WRAP(nanosleep, watching, (const struct timespec *time, struct timespec *left), time, left)

void watch_start(void)
{
    watching = true;
    n_offences = 0;
}

int watch_stop(void)
{
    watching = false;
    return n_offences;
}
