// Requests on their way to a back end that runs elsewhere, and its replies on their way back.
//
// There is one host thread and one server, which is a thread or a kernel. Each writes one counter, and
// neither ever waits for the other. Requests vary in size, so they lie end to end in a circle of bytes;
// replies have a slot each. Valid as C11 and as CUDA, hence the compiler's atomics in place of either
// language's.
#pragma once

#include "kernels/work.h"

enum {
    TW_RING_SLOTS = 128,
    TW_RING_ALIGNMENT = 128,
    TW_RING_LARGEST_REQUESTS = 4,  // That the circle has room for.
};

#define TW_RING_LEAVE UINT64_C(1)  // Asks a resident kernel to end its lease early.
#define TW_RING_ONE_REQUEST (UINT64_C(1) << 32)

typedef struct TwLetter {
    uint32_t offset, size;  // Of the request, in units of TW_RING_ALIGNMENT.
} TwLetter;

// The counters wrap. Each has a cache line to itself.
typedef struct TwMailbox {
    // Written by the host: the requests submitted, in the upper half, and TW_RING_LEAVE. They are one word,
    // so that a kernel polls both in one trip. Release makes a request and its letter visible before its
    // number.
    __attribute__((aligned(TW_RING_ALIGNMENT))) uint64_t posted;
    // Written by the server. Release makes a reply visible before its number.
    __attribute__((aligned(TW_RING_ALIGNMENT))) uint32_t answered;
    __attribute__((aligned(TW_RING_ALIGNMENT))) TwLetter letters[TW_RING_SLOTS];
    float compute_us[TW_RING_SLOTS];
} TwMailbox;

// Where a ring's parts lie in its one piece of memory.
typedef struct TwRingLayout {
    size_t requests, outputs, broken, picture, size;  // The mailbox comes first.
    size_t largest_request, circle, output_floats, n_fields;
    uint32_t n_slots;
} TwRingLayout;

typedef struct TwRing TwRing;
struct TwRing {
    TwRingLayout layout;
    char *memory;  // Zeroed, and aligned to TW_RING_ALIGNMENT.
    // Writes a request as the server wants it, and returns its size.
    size_t (*pack)(TwRing *ring, const TwRequest *request, char *to);
    // Tells the server that there is work, without blocking.
    void (*knock)(TwRing *ring);
    // Stops the server and frees the ring.
    void (*close)(TwRing *ring);
    // Whether a kernel is staying to poll it. NULL on the CPU.
    bool (*resident)(const TwRing *ring);
    uint32_t failed;  // Written by the server. Release makes `fault` visible first.
    TwFault fault;
    uint32_t collected;  // The host's own,
    size_t head;         // as is where the last request ended.
};

static inline size_t tw_ring_aligned(size_t n_bytes)
{
    return (n_bytes + TW_RING_ALIGNMENT - 1) / TW_RING_ALIGNMENT * TW_RING_ALIGNMENT;
}

// A host that waits for each reply needs only one slot.
static inline TwRingLayout tw_ring_layout(const TwPlan *plan, size_t largest_request, uint32_t n_slots)
{
    TwRingLayout layout;
    layout.n_slots = n_slots;
    layout.largest_request = tw_ring_aligned(largest_request);
    layout.circle = layout.largest_request * (n_slots > 1 ? TW_RING_LARGEST_REQUESTS : 1);
    layout.output_floats = (size_t)plan->n_outputs * (size_t)plan->max_frames;
    layout.n_fields = (size_t)plan->n_fields;
    layout.requests = sizeof(TwMailbox);
    layout.outputs = layout.requests + layout.circle;
    layout.picture = layout.outputs + tw_ring_aligned(n_slots * layout.output_floats * sizeof(float));
    layout.broken = layout.picture + tw_ring_aligned(sizeof(float) * TW_VIEW_POINTS * TW_VIEW_POINTS);
    layout.size = layout.broken + tw_ring_aligned(n_slots * layout.n_fields);
    return layout;
}

static inline TwMailbox *tw_ring_mailbox(const TwRing *ring)
{
    return (TwMailbox *)ring->memory;
}

// Of request `number`, in the ring's memory as the host or the device sees it. Only one request at a time may
// have a view.
static inline TwReply tw_ring_reply(const TwRing *ring, void *memory, uint32_t number)
{
    char *base = (char *)memory;
    const TwRingLayout *layout = &ring->layout;
    const size_t slot = number % layout->n_slots;
    const TwReply reply = {(float *)(base + layout->outputs) + slot * layout->output_floats,
                           (uint8_t *)base + layout->broken + slot * layout->n_fields,
                           (float *)(base + layout->picture)};
    return reply;
}

// The number that the next request gets.
static inline uint32_t tw_ring_submitted(const TwRing *ring)
{
    return (uint32_t)(__atomic_load_n(&tw_ring_mailbox(ring)->posted, __ATOMIC_ACQUIRE) /
                      TW_RING_ONE_REQUEST);
}

// ---- The host's side ----

static inline uint32_t tw_ring_awaited(const TwRing *ring)
{
    return tw_ring_submitted(ring) - ring->collected;
}

// Where the largest request would fit; SIZE_MAX if the ring is full.
static inline size_t tw_ring_room(const TwRing *ring)
{
    const TwRingLayout *layout = &ring->layout;
    const uint32_t awaited = tw_ring_awaited(ring);
    if (awaited == 0 || awaited == layout->n_slots)
        return awaited == 0 ? 0 : SIZE_MAX;
    const size_t oldest =
        (size_t)tw_ring_mailbox(ring)->letters[ring->collected % TW_RING_SLOTS].offset * TW_RING_ALIGNMENT;
    if (ring->head + layout->largest_request <= (ring->head > oldest ? layout->circle : oldest))
        return ring->head;
    return ring->head > oldest && layout->largest_request <= oldest ? 0 : SIZE_MAX;
}

// There must be room.
static inline void tw_ring_submit(TwRing *ring, const TwRequest *request)
{
    TwMailbox *mailbox = tw_ring_mailbox(ring);
    const uint32_t number = tw_ring_submitted(ring);
    const size_t offset = tw_ring_room(ring);
    const size_t size =
        tw_ring_aligned(ring->pack(ring, request, ring->memory + ring->layout.requests + offset));
    const TwLetter letter = {(uint32_t)(offset / TW_RING_ALIGNMENT), (uint32_t)(size / TW_RING_ALIGNMENT)};
    mailbox->letters[number % TW_RING_SLOTS] = letter;
    ring->head = offset + size;
    __atomic_fetch_add(&mailbox->posted, TW_RING_ONE_REQUEST, __ATOMIC_RELEASE);
    ring->knock(ring);
}

// Whether the reply to request `collected` has come. The host counts it once it has read it.
static inline bool tw_ring_answered(const TwRing *ring)
{
    return __atomic_load_n(&tw_ring_mailbox(ring)->answered, __ATOMIC_ACQUIRE) != ring->collected;
}

static inline bool tw_ring_failed(const TwRing *ring)
{
    return __atomic_load_n(&ring->failed, __ATOMIC_ACQUIRE);
}

// ---- A serving thread's side ----

static inline bool tw_ring_has_work(const TwRing *ring)
{
    return tw_ring_submitted(ring) != __atomic_load_n(&tw_ring_mailbox(ring)->answered, __ATOMIC_RELAXED);
}

// After filling in `fault`.
static inline void tw_ring_fail(TwRing *ring)
{
    __atomic_store_n(&ring->failed, 1U, __ATOMIC_RELEASE);
}
