// Requests of every size through a small ring, between two threads, while its counters wrap.
#include "kernels/ring.h"
#include "tests/live/player.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST = 8192,
    N_REQUESTS = 20000,
};

static size_t size_of(uint32_t number)
{
    return number % 1000 < 500 ? 1 + number % 100 : 1 + number * 2654435761U % LARGEST;
}

static size_t pack(TwRing *ring, const TwRequest *request, char *to)
{
    (void)request;
    const uint32_t number = tw_ring_submitted(ring);
    memset(to, (int)(number % 127), size_of(number));
    return size_of(number);
}

static void knock(TwRing *ring)
{
    (void)ring;
}

// Replies with the request's number if it is whole.
static void *serve(void *argument)
{
    TwRing *ring = argument;
    TwMailbox *mailbox = tw_ring_mailbox(ring);
    uint32_t number = __atomic_load_n(&mailbox->answered, __ATOMIC_RELAXED);
    for (int served = 0; served < N_REQUESTS; served++, number++) {
        while (!tw_ring_has_work(ring))
            sched_yield();
        const char *bytes = ring->memory + ring->layout.requests +
                            (size_t)mailbox->letters[number % TW_RING_SLOTS].offset * TW_RING_ALIGNMENT;
        const bool whole =
            bytes[0] == (char)(number % 127) && memcmp(bytes, bytes + 1, size_of(number) - 1) == 0;
        *tw_ring_reply(ring, ring->memory, number).output = whole ? (float)(number % 65536) : -1;
        __atomic_store_n(&mailbox->answered, number + 1, __ATOMIC_RELEASE);
    }
    return NULL;
}

START_TEST(no_request_is_overwritten_and_replies_keep_their_order)
{
    const TwPlan plan = {.n_outputs = 1, .max_frames = 1, .n_fields = 1};
    const uint32_t first = UINT32_MAX - N_REQUESTS / 2;
    const TwRingLayout layout = tw_ring_layout(&plan, LARGEST, TW_RING_SLOTS);
    ck_assert_uint_le(layout.circle, 1 << 17);  // So that requests go round it many times.
    char *memory = aligned_alloc(TW_RING_ALIGNMENT, layout.size);
    ck_assert_ptr_nonnull(memory);
    memset(memory, 0, layout.size);
    TwRing ring = {layout, memory, pack, knock, .collected = first};
    tw_ring_mailbox(&ring)->posted = first * TW_RING_ONE_REQUEST;
    tw_ring_mailbox(&ring)->answered = first;
    pthread_t server;
    ck_assert_int_eq(pthread_create(&server, NULL, serve, &ring), 0);
    int n_wrong = 0;
    while (ring.collected - first < N_REQUESTS) {
        if (tw_ring_room(&ring) != SIZE_MAX && tw_ring_submitted(&ring) - first < N_REQUESTS) {
            tw_ring_submit(&ring, NULL);
        } else if (tw_ring_answered(&ring)) {
            n_wrong +=
                *tw_ring_reply(&ring, memory, ring.collected).output != (float)(ring.collected % 65536);
            ring.collected++;
        } else {
            sched_yield();
        }
    }
    pthread_join(server, NULL);
    free(memory);
    ck_assert_int_eq(n_wrong, 0);
}
END_TEST

void add_ring_tests(Suite *suite)
{
    TCase *tests = tcase_create("ring");
    tcase_add_test(tests, no_request_is_overwritten_and_replies_keep_their_order);
    suite_add_tcase(suite, tests);
}
