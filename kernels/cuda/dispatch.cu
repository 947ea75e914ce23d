// The thread sleeps until an audio thread knocks. It then launches once for each request, oldest first, and
// waits for none: it reads in the rings how far the device has got, and asks the runtime only if an answer is
// long in coming. An engine that is alone may keep a resident kernel instead, with the next lease queued.
#include "kernels/cuda/wait.cuh"

#include <cmath>

constexpr uint64_t LEASE_NS = 50'000'000;  // Short enough that a display never waits long.
constexpr uint32_t MOST_IN_FLIGHT = 2;     // For each post. The second keeps the device from idling.
constexpr double BACKLOG_NAP_US = 40, CHECK_US = 2000, LEASE_NAP_US = 10e3;

using Held = std::lock_guard<std::mutex>;

cudaError_t launch_serving(const Kernel &kernel, int n_blocks, Launch launch, cudaStream_t stream)
{
    void *arguments[] = {&launch};
    return cudaLaunchCooperativeKernel(kernel.function, n_blocks, THREADS, arguments, kernel.shared_bytes,
                                       stream);
}

static cudaError_t launch_for(const Post &post, int n_blocks, uint64_t lease_ns)
{
    Launch launch = post.launch;
    launch.lease_ns = lease_ns;
    __atomic_fetch_add(post.n_launches, 1, __ATOMIC_RELAXED);
    return launch_serving(post.kernel, n_blocks, launch, post.stream);
}

// Most requests keep only a few blocks busy. Launched with no more, several engines' run side by side.
cudaError_t post_launch(const Post &post, uint32_t number)
{
    const bool alone = post.device->n_users == 1;
    return launch_for(post, alone ? post.n_blocks : post.blocks_wanted[number % TW_RING_SLOTS], 0);
}

bool post_may_stay(const Post &post)
{
    return post.wants_to_stay && post.device->n_users == 1 && !tw_ring_failed(&post);
}

// Its leases end after the request in hand. They may yet answer one that also gets a launch of its own, which
// then finds nothing to do, or the next. The fence pairs with that in dispatch_knock().
static void end_stay(Dispatcher &dispatcher)
{
    if (Post *post = dispatcher.resident.exchange(nullptr))
        __atomic_fetch_or(&tw_ring_mailbox(post)->posted, TW_RING_LEAVE, __ATOMIC_RELAXED);
    std::atomic_thread_fence(std::memory_order_seq_cst);
}

static void begin_stay(Dispatcher &dispatcher, Post &post)
{
    __atomic_fetch_and(&tw_ring_mailbox(&post)->posted, ~TW_RING_LEAVE, __ATOMIC_RELAXED);
    dispatcher.n_leases = 0;
    dispatcher.resident = &post;
}

static void fail(Post &post, cudaError_t error)
{
    Device &device = *post.device;
    if (device.dispatcher.resident == &post)
        end_stay(device.dispatcher);
    if (tw_ring_failed(&post))
        return;
    post.fault = device_fault(device.properties.name, error);
    tw_ring_fail(&post);
}

static void fail_all(Dispatcher &dispatcher, cudaError_t error)
{
    for (Post *post = dispatcher.posts; post; post = post->next)
        fail(*post, error);
}

// Returns the longest time that any post has gone without an answer; -1 if none awaits one.
static double note_answers(Dispatcher &dispatcher)
{
    const double passed_us = lap_us(&dispatcher.looked_us);
    double longest_us = -1;
    for (Post *post = dispatcher.posts; post; post = post->next) {
        const uint32_t answered = __atomic_load_n(&tw_ring_mailbox(post)->answered, __ATOMIC_ACQUIRE);
        const bool waits = tw_ring_submitted(post) != answered && !tw_ring_failed(post),
                   waited = post->unanswered_us >= 0 && answered == post->answered;
        post->unanswered_us = !waits ? -1 : waited ? post->unanswered_us + passed_us : 0;
        post->answered = answered;
        if (post->launched - answered > MOST_IN_FLIGHT)  // A lease has got ahead.
            post->launched = answered;
        longest_us = std::max(longest_us, post->unanswered_us);
    }
    return longest_us;
}

static cudaError_t renew_leases(Dispatcher &dispatcher, const Post &post)
{
    for (int i = 0; i < 2; i++, dispatcher.n_leases++) {
        cudaEvent_t end = dispatcher.lease_ends[dispatcher.n_leases % 2];
        const cudaError_t ended = dispatcher.n_leases < 2 ? cudaSuccess : polled(cudaEventQuery(end));
        if (ended != cudaSuccess)
            return ended == cudaErrorNotReady ? cudaSuccess : ended;
        TRY(launch_for(post, post.n_blocks, LEASE_NS));
        TRY(cudaEventRecord(end, post.stream));
    }
    return cudaSuccess;
}

static bool has_backlog(const Post &post)
{
    return post.launched != tw_ring_submitted(&post) && !tw_ring_failed(&post);
}

// A request is no older than the launch before it, so an engine that has fallen behind only takes turns.
static double waiting_since_us(const Post &post)
{
    return std::max(post.submitted_us[post.launched % TW_RING_SLOTS], post.launched_us);
}

static Post *next_in_turn(const Dispatcher &dispatcher)
{
    Post *oldest = nullptr;
    for (Post *post = dispatcher.posts; post; post = post->next)
        if (has_backlog(*post) && post->launched - post->answered < MOST_IN_FLIGHT &&
            (!oldest || waiting_since_us(*post) < waiting_since_us(*oldest)))
            oldest = post;
    return oldest;
}

// A refused launch fails only its own engine. Says whether requests are left.
static bool launch_in_turn(Dispatcher &dispatcher)
{
    while (Post *post = next_in_turn(dispatcher)) {
        post->launched_us = tw_clock_us();
        const cudaError_t error = post_launch(*post, post->launched++);
        if (error != cudaSuccess)
            fail(*post, error);
    }
    for (const Post *post = dispatcher.posts; post; post = post->next)
        if (has_backlog(*post))
            return true;
    return false;
}

// Whether the device has crashed or hung.
static cudaError_t check(Device &device, double unanswered_us)
{
    Dispatcher &dispatcher = device.dispatcher;
    if (unanswered_us > patience_us(device))
        device.lost = cudaErrorTimeout;
    TRY(device.lost.load());
    if (unanswered_us < CHECK_US || dispatcher.looked_us - dispatcher.checked_us < CHECK_US)
        return cudaSuccess;
    dispatcher.checked_us = dispatcher.looked_us;
    for (const Post *post = dispatcher.posts; post; post = post->next) {
        const cudaError_t error =
            post->unanswered_us < CHECK_US ? cudaSuccess : polled(cudaStreamQuery(post->stream));
        if (error != cudaErrorNotReady)
            TRY(error);
    }
    return cudaSuccess;
}

// Returns how long the thread may sleep, if nobody knocks.
static double attend(Device &device, cudaError_t error)
{
    Dispatcher &dispatcher = device.dispatcher;
    const Held held(dispatcher.lock);
    const double unanswered_us = note_answers(dispatcher);
    if (error == cudaSuccess)
        error = check(device, unanswered_us);
    Post *first = dispatcher.posts;
    if (error == cudaSuccess && first && post_may_stay(*first)) {
        if (!dispatcher.resident)
            begin_stay(dispatcher, *first);
        error = renew_leases(dispatcher, *first);
    }
    if (error != cudaSuccess)
        fail_all(dispatcher, error);
    if (dispatcher.resident)
        return LEASE_NAP_US;
    if (launch_in_turn(dispatcher))
        return BACKLOG_NAP_US;
    return unanswered_us >= 0 ? CHECK_US : INFINITY;
}

static void nap(TwWorker &worker, double for_us)
{
    if (std::isinf(for_us)) {
        tw_worker_sleep(&worker);
    } else {
        const std::lldiv_t end = std::lldiv(std::llround(1e3 * (tw_clock_us() + for_us)), 1'000'000'000);
        const timespec until = {end.quot, end.rem};
        sem_clockwait(&worker.bell, CLOCK_MONOTONIC, &until);
    }
    tw_worker_forget_wakings(&worker);
}

// Every engine's sound waits for this thread, which never spins. So it asks for the lowest real-time
// priority, unless it has inherited one, and does without if it may not.
static void hurry()
{
    int policy = 0;
    sched_param parameters = {};
    if (pthread_getschedparam(pthread_self(), &policy, &parameters) != 0 || parameters.sched_priority > 0)
        return;
    parameters.sched_priority = sched_get_priority_min(SCHED_FIFO);
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &parameters);
}

static void *work(void *argument)
{
    Device &device = *static_cast<Device *>(argument);
    TwWorker &worker = device.dispatcher.worker;
    hurry();
    cudaError_t entered = cudaErrorInvalidDevice;
    while (!tw_worker_stopping(&worker)) {
        entered = entered == cudaSuccess ? entered : device_enter(device);
        nap(worker, attend(device, entered));
    }
    return nullptr;
}

static cudaError_t start(Device &device)
{
    Dispatcher &dispatcher = device.dispatcher;
    for (cudaEvent_t &end : dispatcher.lease_ends)
        if (!end)
            TRY(new_event(&end));
    return tw_worker_start(&dispatcher.worker, work, &device) ? cudaSuccess : cudaErrorOperatingSystem;
}

cudaError_t dispatch_add(Post &post)
{
    Device &device = *post.device;
    Dispatcher &dispatcher = device.dispatcher;
    const Held held(dispatcher.lock);
    TRY(device.lost.load());
    if (!dispatcher.worker.started)
        TRY(start(device));
    post.next = dispatcher.posts;
    dispatcher.posts = &post;
    device.n_playing++;
    tw_worker_wake(&dispatcher.worker);
    return cudaSuccess;
}

void dispatch_remove(Post &post)
{
    Dispatcher &dispatcher = post.device->dispatcher;
    const Held held(dispatcher.lock);
    if (dispatcher.resident == &post)
        end_stay(dispatcher);
    for (Post **link = &dispatcher.posts; *link; link = &(*link)->next) {
        if (*link == &post) {
            *link = post.next;
            post.device->n_playing--;
            return;
        }
    }
}

// A resident kernel needs no word. Either this sees that its stay has ended, or the thread sees the request.
void dispatch_knock(const Post &post)
{
    Dispatcher &dispatcher = post.device->dispatcher;
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (dispatcher.resident != &post)
        tw_worker_wake(&dispatcher.worker);
}

void dispatch_review(Device &device)
{
    Dispatcher &dispatcher = device.dispatcher;
    const Held held(dispatcher.lock);
    if (device.n_users > 1)
        end_stay(dispatcher);
    if (dispatcher.posts)
        tw_worker_wake(&dispatcher.worker);
}

// At exit audio threads may still knock, so a lost device keeps its thread, which makes no more CUDA calls.
void dispatch_stop(Device &device)
{
    Dispatcher &dispatcher = device.dispatcher;
    if (device.lost != cudaSuccess) {
        const Held held(dispatcher.lock);
        fail_all(dispatcher, device.lost);
        return;
    }
    tw_worker_stop(&dispatcher.worker);
    for (cudaEvent_t end : dispatcher.lease_ends)
        if (end)
            cudaEventDestroy(end);
}
