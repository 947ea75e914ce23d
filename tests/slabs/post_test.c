// The MPI module in a job of one rank, which writes to itself.
#include "kernels/slabs/post.h"
#include "tests/support/scratch.h"

#include <stdlib.h>

TwPostOpen TW_MPI_ENTRY;

static TwPost *post;

static void open_post(void)
{
    TwFault fault;
    post = TW_MPI_ENTRY(&fault);
    ck_assert_msg(post, "%s", fault.message);
}

static void close_post(void)
{
    post->broken = false;
    post->close(post);
}

// Loops: the same size, shorter and longer. Within one rank, Open MPI sees the last only if it is sent first.
START_TEST(a_message_of_another_size_breaks_the_post)
{
    static const size_t sizes[] = {8, 4, 12};
    char sent[12] = "1234567", received[8];
    const TwMessage messages[] = {{0, true, sent, sizes[_i]}, {0, false, received, sizeof received}};
    post->broken = false;
    ck_assert_int_eq(post->deliver(post, messages, COUNT(messages)), _i == 0);
    if (_i == 0)
        ck_assert_str_eq(received, sent);
    else
        ASSERT_CONTAINS(post->fault.message, "rank 0 sent a message of another size");
}
END_TEST

START_TEST(a_message_that_comes_too_late_leaves_the_buffer_alone)
{
    int given_up = 0, late = 7, taken = 0;
    post->broken = false;
    post->patience_s = 0.001;
    ck_assert(!tw_post_receive(post, 0, &given_up, sizeof given_up));
    post->broken = false;
    post->patience_s = 10;
    const TwMessage messages[] = {{0, false, &taken, sizeof taken}, {0, true, &late, sizeof late}};
    ck_assert(post->deliver(post, messages, COUNT(messages)));
    ck_assert(given_up == 0 && taken == late);
}
END_TEST

Suite *test_suite(void)
{
    setenv("CK_FORK", "no", 1);  // MPI starts once.
    // For Open MPI: no daemon, and no network.
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
    setenv("OMPI_MCA_pml", "ob1", 1);
    setenv("OMPI_MCA_btl", "self", 1);
    TCase *tests;
    Suite *suite = plain_suite("post", &tests);
    tcase_add_unchecked_fixture(tests, open_post, close_post);
    tcase_add_loop_test(tests, a_message_of_another_size_breaks_the_post, 0, 3);
    tcase_add_test(tests, a_message_that_comes_too_late_leaves_the_buffer_alone);
    return suite;
}
