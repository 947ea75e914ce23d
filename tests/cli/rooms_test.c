#include "tests/cli/program.h"

#include <math.h>

static const double WAVE_SPEED = 343;

// The pickups are one and two metres from the source.
static void write_room(void)
{
    write_text("room.yaml",
               "format: 1\n"
               "bodies: {air: {type: room, size: [4, 2.5, 2], rate: 4000, absorption: 0.4, tail: false}}\n"
               "exciters: {source: {type: input, body: air, at: [1 m, 1.2 m, 1 m]}}\n"
               "pickups:\n"
               "  near: {body: air, at: [2 m, 1.2 m, 1 m]}\n"
               "  far: {body: air, at: [3 m, 1.2 m, 1 m]}\n");
}

static double peak_time_s(Sound sound, int channel)
{
    const float *samples = sound.samples + channel;
    sf_count_t peak = 0;
    for (sf_count_t i = 0; i < sound.info.frames; i++)
        if (fabsf(samples[i * sound.info.channels]) > fabsf(samples[peak * sound.info.channels]))
            peak = i;
    return (double)peak / sound.info.samplerate;
}

// The pulse is about two of the room's steps wide, and may be off by one.
START_TEST(an_impulse_response_starts_at_time_zero_and_has_its_exact_length)
{
    const cJSON *report =
        report_of("render room.yaml --set bodies.air.absorption=open --seconds 0.05 -o a.wav");
    const Sound sound = read_sound("a.wav");
    ck_assert_double_eq(number_at(report, "frames"), RATE * 0.05);
    ck_assert(sound.info.frames == RATE / 20 && sound.info.channels == 2);
    for (int c = 0; c < 2; c++)
        ck_assert_double_eq_tol(peak_time_s(sound, c), (c + 1) / WAVE_SPEED, 1 / 4000.0);
}
END_TEST

START_TEST(the_dry_signal_keeps_its_first_and_last_frame)
{
    const Sound input = new_sound(RATE, 1, 100);
    input.samples[0] = 0.5f;
    input.samples[99] = -0.25f;
    write_sound("in.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, input);
    succeed("render room.yaml --set mix=0 --input in.wav --block 16 --seconds %.9f -o a.wav", 100.0 / RATE);
    const Sound sound = read_sound("a.wav");
    ck_assert_int_eq(sound.info.frames, 100);
    for (int i = 0; i < 200; i++)
        ck_assert_float_eq(sound.samples[i], input.samples[i / 2]);
}
END_TEST

START_TEST(a_render_ends_when_the_room_has_died_away_whatever_the_block)
{
    succeed("render room.yaml --rate 8000 --block 16 -o a.wav");
    succeed("render room.yaml --rate 8000 --block 4096 -o b.wav");
    ck_assert(same_bytes("a.wav", "b.wav"));
    const Sound sound = read_sound("a.wav");
    const sf_count_t n_frames = sound.info.frames;
    ck_assert_int_lt(n_frames, 8000 / 2);  // Eyring's formula gives 0.14 s for 60 dB.
    ck_assert_float_lt(sound_peak(sound, n_frames - 400, n_frames), 1e-3f * sound_peak(sound, 0, n_frames));
}
END_TEST

START_TEST(info_describes_a_room)
{
    const cJSON *report = report_of("info room.yaml"), *room = item_at(report, "bodies")->child;
    const double cells = nth_at(room, "cells", 0) * nth_at(room, "cells", 1) * nth_at(room, "cells", 2);
    const double volume = nth_at(room, "size", 0) * nth_at(room, "size", 1) * nth_at(room, "size", 2);
    ck_assert_str_eq(text_at(room, "type"), "room");
    ck_assert_double_eq(number_at(room, "rate"), 4000);
    ck_assert_double_eq(number_at(room, "air_cells"), cells);
    ck_assert_double_eq_tol(number_at(room, "volume_m3"), volume, 1e-6);
    // Waves along an axis are 2% slow at about 7.7 cells to a wavelength. Whole cells must fill each side.
    const double widest_m = fmax(fmax(4 / nth_at(room, "cells", 0), 2.5 / nth_at(room, "cells", 1)),
                                 2 / nth_at(room, "cells", 2));
    ck_assert_double_eq_tol(WAVE_SPEED / number_at(room, "valid_hz") / widest_m, 7.7, 0.3);
    ck_assert_double_eq_tol(nth_at(room, "modes_hz", 0), WAVE_SPEED / (2 * nth_at(room, "size", 0)), 0.1);
    ck_assert_double_eq_tol(nth_at(room, "decay_s", 0),
                            -0.161 * volume / (number_at(room, "area_m2") * log(0.6)), 0.01);
    ck_assert_double_gt(number_at(room, "latency_frames"), 0);
    ck_assert_double_eq(number_at(report, "latency_frames"), number_at(room, "latency_frames"));
    ck_assert_double_gt(number_at(room, "cpu_memory_bytes"), 8 * cells);
    ck_assert_double_gt(number_at(room, "gpu_memory_bytes"), 8 * cells);
    ck_assert_double_gt(number_at(report, "memory_bytes"), number_at(room, "cpu_memory_bytes"));
    ck_assert_double_gt(number_at(room, "expected_gpu_seconds"), 0);
    ck_assert_double_gt(number_at(room, "expected_core_seconds"), number_at(room, "expected_gpu_seconds"));
    const char *text = succeed("info room.yaml").out;
    const char *const parts[] = {"own rate      4000 Hz", "valid to", "decay", "on a GPU", "on one core"};
    for (int i = 0; i < COUNT(parts); i++)
        ASSERT_CONTAINS(text, parts[i]);
    ASSERT_CONTAINS(succeed("info room.yaml --rate 8000 --set bodies.air.rate=9000").out,
                    "8000 Hz (the engine's");
}
END_TEST

START_TEST(bench_speed_counts_the_rooms_own_steps)
{
    const double cells = number_at(item_at(report_of("info room.yaml"), "bodies")->child, "air_cells");
    const cJSON *run =
        item_at(report_of("bench speed room.yaml --backend cpu --seconds 0.05"), "runs")->child;
    ck_assert_double_eq(number_at(run, "cell_updates"), cells * 200);
    ck_assert_double_eq_tol(number_at(run, "us_per_step") * 1e-6 * 200 / number_at(run, "compute_seconds"), 1,
                            1e-9);
    run = item_at(report_of("bench speed room-64 --backend cpu --seconds 0.0005"), "runs")->child;
    ck_assert_double_eq(number_at(run, "cell_updates"), 64 * 64 * 64 * 24);
}
END_TEST

START_TEST(a_listed_material_can_be_named)
{
    ASSERT_CONTAINS(succeed("list materials").out, "rockwool");
    const cJSON *report = report_of("list materials");
    const cJSON *steel = item_at(report, "solids")->child, *first = item_at(report, "surfaces")->child;
    ck_assert_str_eq(text_at(steel, "name"), "steel");
    ck_assert_double_eq(number_at(steel, "density"), 7850);
    const double absorption = nth_at(first, "absorption", 0);
    const cJSON *room =
        item_at(report_of("info room.yaml --set bodies.air.absorption=%s", text_at(first, "name")), "bodies")
            ->child;
    const double sabine_s = 0.161 * number_at(room, "volume_m3") / (number_at(room, "area_m2") * absorption);
    ck_assert_double_eq_tol(nth_at(room, "decay_s", 0) / sabine_s, 1, 0.25);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_rooms");
    TCase *tests = program_case(suite, "rooms");
    tcase_add_checked_fixture(tests, write_room, NULL);
    tcase_add_test(tests, an_impulse_response_starts_at_time_zero_and_has_its_exact_length);
    tcase_add_test(tests, the_dry_signal_keeps_its_first_and_last_frame);
    tcase_add_test(tests, a_render_ends_when_the_room_has_died_away_whatever_the_block);
    tcase_add_test(tests, info_describes_a_room);
    tcase_add_test(tests, bench_speed_counts_the_rooms_own_steps);
    tcase_add_test(tests, a_listed_material_can_be_named);
    suite_add_tcase(suite, tests);
    return suite;
}
