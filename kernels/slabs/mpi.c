// The MPI module: the post between ranks. Nothing else in the project knows MPI.
#include "base/clock.h"
#include "kernels/slabs/post.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>

enum {
    MOST_BYTES = 1 << 30,  // In one of MPI's messages, whose sizes are ints.
    EAGER_US = 2000,  // A rank that has waited longer sleeps between looks, and leaves its core to others.
    LONGEST_NAP_US = 2000,
    LONGEST_GAP_US =
        100000,  // More between two looks means that the job was suspended, which is nobody's fault.
};

static bool fail(TwPost *post, int rank, const char *what)
{
    post->broken = true;
    post->fault.kind = TW_FAULT_DEVICE;
    (void)snprintf(post->fault.message, sizeof post->fault.message, "rank %d %.200s", rank, what);
    return false;
}

static void nap(double us)
{
    tw_clock_sleep(1e-6 * (us < LONGEST_NAP_US ? us : LONGEST_NAP_US));
}

// Of the part of a message that starts at a byte.
static int size_from(TwMessage message, size_t at)
{
    return at >= message.n_bytes
               ? 0
               : (int)(message.n_bytes - at < MOST_BYTES ? message.n_bytes - at : MOST_BYTES);
}

// MPI takes a message that is too short for a whole one.
static bool check_ending(TwPost *post, TwMessage message, size_t at, int result, const MPI_Status *status)
{
    int kind = MPI_ERR_UNKNOWN, n_bytes = size_from(message, at);
    MPI_Error_class(result, &kind);
    if (kind == MPI_SUCCESS && !message.outgoing)
        MPI_Get_count(status, MPI_BYTE, &n_bytes);
    if (kind == MPI_ERR_TRUNCATE || n_bytes != size_from(message, at))
        return fail(post, message.rank, "sent a message of another size; every rank needs the same build");
    return kind == MPI_SUCCESS || fail(post, message.rank, "cannot be reached");
}

static bool await(TwPost *post, TwMessage message, size_t at, MPI_Request *request)
{
    double waited_us = 0, last_us = tw_clock_us();
    for (int done = 0;;) {
        MPI_Status status;
        const int result = MPI_Test(request, &done, &status);
        if (result != MPI_SUCCESS || done)
            return check_ending(post, message, at, result, &status);
        const double now_us = tw_clock_us();
        waited_us += now_us - last_us < LONGEST_GAP_US ? now_us - last_us : LONGEST_GAP_US;
        last_us = now_us;
        if (post->patience_s > 0 && waited_us > post->patience_s * 1e6)
            return fail(post, message.rank,
                        "has stopped answering; TAUTWAVE_RANK_PATIENCE_S allows it longer");
        if (waited_us < EAGER_US)
            sched_yield();
        else
            nap(waited_us / 20);
    }
}

static bool start(TwPost *post, TwMessage message, size_t at, MPI_Request *request)
{
    const int n_bytes = size_from(message, at);
    if (n_bytes == 0)
        return true;
    char *bytes = (char *)message.bytes + at;
    const int result = message.outgoing
                           ? MPI_Isend(bytes, n_bytes, MPI_BYTE, message.rank, 0, MPI_COMM_WORLD, request)
                           : MPI_Irecv(bytes, n_bytes, MPI_BYTE, message.rank, 0, MPI_COMM_WORLD, request);
    if (result == MPI_SUCCESS)
        return true;
    *request = MPI_REQUEST_NULL;
    return fail(post, message.rank, "cannot be reached");
}

// MPI could otherwise write to the buffer after the caller has freed it. One that has begun to arrive cannot
// be withdrawn, and waiting for it could last for ever.
static void withdraw(TwMessage message, MPI_Request *request)
{
    int done;
    if (!message.outgoing && *request != MPI_REQUEST_NULL && MPI_Cancel(request) == MPI_SUCCESS)
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test() completes a request.
static bool deliver(TwPost *post, const TwMessage *messages, int n_messages)
{
    size_t longest = 0;
    for (int i = 0; i < n_messages; i++)
        longest = messages[i].n_bytes > longest ? messages[i].n_bytes : longest;
    for (size_t at = 0; at < longest; at += MOST_BYTES) {
        MPI_Request requests[TW_MOST_MESSAGES];
        for (int i = 0; i < n_messages; i++)
            requests[i] = MPI_REQUEST_NULL;
        for (int i = 0; i < n_messages && !post->broken; i++)
            start(post, messages[i], at, &requests[i]);
        for (int i = 0; i < n_messages && !post->broken; i++)
            await(post, messages[i], at, &requests[i]);
        for (int i = 0; i < n_messages && post->broken; i++)
            withdraw(messages[i], &requests[i]);
    }
    return !post->broken;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static void close_post(TwPost *post)
{
    if (post->broken)
        MPI_Abort(MPI_COMM_WORLD, 1);  // It may return, and requests are still open.
    else
        MPI_Finalize();
}

static bool take_places(TwPost *post)
{
    MPI_Comm local;
    if (MPI_Comm_rank(MPI_COMM_WORLD, &post->rank) || MPI_Comm_size(MPI_COMM_WORLD, &post->n_ranks) ||
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &local))
        return false;
    return !MPI_Comm_rank(local, &post->local_rank) && !MPI_Comm_size(local, &post->n_local_ranks) &&
           !MPI_Comm_free(&local);
}

__attribute__((visibility("default"))) TwPostOpen TW_MPI_ENTRY;

TwPost *TW_MPI_ENTRY(TwFault *fault)
{
    static TwPost post = {.deliver = deliver, .close = close_post};
    int in_use = 0, threading = 0;
    if (MPI_Initialized(&in_use) || in_use) {
        *fault = (TwFault){TW_FAULT_DEVICE, "MPI has already been started in this process"};
        return NULL;
    }
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) ||
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN) ||
        MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN) || !take_places(&post)) {
        *fault = (TwFault){TW_FAULT_DEVICE, "MPI does not start"};
        return NULL;
    }
    if (threading < MPI_THREAD_FUNNELED) {
        *fault = (TwFault){TW_FAULT_DEVICE, "this MPI does not allow threads beside it"};
        return NULL;
    }
    return &post;
}
