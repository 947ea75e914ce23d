#include "tests/live/player.h"
#include "tests/support/gpu.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK = 64
};

static const TwLiveConfig ways[] = {
    {.engine = {.backend = TW_BACKEND_CUDA, .block = BLOCK}, .launch = TW_LAUNCH_RESIDENT},
    {.engine = {.backend = TW_BACKEND_CUDA, .block = BLOCK}, .launch = TW_LAUNCH_BUFFER},
};

static const TwEvent note = {0, 0x90, 60, 80};
static const Take piano = {.preset = "piano", .seconds = 0.4, .events = &note, .n_events = 1};

static uint64_t launches(const Player *player)
{
    return tw_live_counters(player->live).engine.kernel_launches;
}

// The pauses add up to several leases, so kernels end both between buffers and with none to do.
START_TEST(a_resident_kernel_takes_many_buffers_and_is_relaunched)
{
    Player player = player_new(piano, ways[0]);
    ck_assert_int_eq(tw_live_info(player.live).launch, TW_LAUNCH_RESIDENT);
    for (size_t part = 1; part <= 4; part++) {
        player_run(&player, player.heard.n_frames * part / 4, BLOCK);
        usleep(120000);
    }
    ck_assert_uint_gt(launches(&player), 4);
    ck_assert_uint_lt(launches(&player), player.now / BLOCK / 2);
    tw_live_free(player.live);
    player.live = NULL;
    expect_render(&player, 0);
    player_free(&player);
}
END_TEST

START_TEST(without_one_each_buffer_is_a_launch)
{
    Player player = player_new(piano, ways[1]);
    const uint64_t before = launches(&player);
    player_run(&player, 100 * (size_t)BLOCK, BLOCK);
    ck_assert_uint_eq(launches(&player) - before, 100);
    player_free(&player);
}
END_TEST

START_TEST(two_engines_share_the_gpu_while_one_comes_and_goes)
{
    Player first = player_new(piano, ways[0]);
    player_run(&first, 4800, BLOCK);
    Player second = player_new(piano, ways[0]);
    ck_assert_int_eq(tw_live_info(first.live).launch, TW_LAUNCH_BUFFER);
    while (second.now < 4800) {
        player_run(&first, first.now + BLOCK, BLOCK);
        player_run(&second, second.now + BLOCK, BLOCK);
    }
    expect_render(&second, 0);
    player_free(&second);
    const uint64_t before = launches(&first);
    player_run(&first, first.heard.n_frames, BLOCK);
    ck_assert_uint_lt(launches(&first) - before, 75);
    expect_render(&first, 0);
    player_free(&first);
}
END_TEST

// The process cannot use the GPU afterwards, so this comes last.
START_TEST(a_crashed_kernel_fades_out_and_is_reported)
{
    setenv("TAUTWAVE_GPU_FAIL_AFTER", "20", 1);
    Player player = player_new(piano, ways[0]);
    while (player_call(&player, BLOCK) == TW_OK)
        player_wait(&player);
    ck_assert_uint_le(player.now, 22 * (size_t)BLOCK);
    TwError error;
    ck_assert_int_eq(tw_live_status(player.live, &error), TW_DEVICE_FAILED);
    ck_assert_ptr_nonnull(strstr(error.message, "failed"));
    for (int i = 0; i < 20; i++)
        ck_assert_int_eq(player_call(&player, BLOCK), TW_DEVICE_FAILED);
    ck_assert_double_gt(measure_peak(clip_of(&player.heard, 0, 0.02)), 0);
    ck_assert_double_eq(measure_peak(clip_of(&player.heard, 0.04, 0.05)), 0);
    player_free(&player);
}
END_TEST

Suite *test_suite(void)
{
    require_gpu();
    Suite *suite = suite_create("Live on a GPU");
    add_promises(suite, ways, sizeof ways / sizeof *ways);
    TCase *tests = tcase_create("launches");
    tcase_add_test(tests, a_resident_kernel_takes_many_buffers_and_is_relaunched);
    tcase_add_test(tests, without_one_each_buffer_is_a_launch);
    tcase_add_test(tests, two_engines_share_the_gpu_while_one_comes_and_goes);
    tcase_add_test(tests, a_crashed_kernel_fades_out_and_is_reported);
    suite_add_tcase(suite, tests);
    return suite;
}
