#include "tests/backends/cases.h"
#include "tests/backends/sheet_cases.h"
#include "tests/support/suite.h"

#include <stdio.h>

static void expect_repeats(const Case *one, const TwInstrument *instrument, double seconds,
                           TwEngineConfig config)
{
    static const int variants[][2] = {{512, 1}, {16, 1}, {100, 2}, {1024, 3}, {512, 7}};
    config.block = 512;
    config.threads = 1;
    Sound first = case_play(one, instrument, seconds, config);
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        config.block = variants[i][0];
        config.threads = variants[i][1];
        char variant[64];
        snprintf(variant, sizeof variant, "block %d on %d threads", config.block, config.threads);
        expect_same(one, variant, case_play(one, instrument, seconds, config), &first);
    }
    sound_free(&first);
}

// The slower builds share the source of the fastest, so a short while is enough for them.
START_TEST(blocks_threads_and_second_runs_change_no_bit)
{
    const Case *one = &cases[_i];
    TwInstrument *instrument = case_instrument(one);
    for (size_t i = 0; tw_instruction_set(i); i++)
        expect_repeats(one, instrument, i == 0 ? 0.3 : 0.03,
                       (TwEngineConfig){.instruction_set = tw_instruction_set(i)});
    expect_repeats(one, instrument, 0.03, (TwEngineConfig){.backend = TW_BACKEND_REFERENCE});
    tw_instrument_free(instrument);
}
END_TEST

// It takes its steps in waves, with mallets that overlap in their rows. A body with springs goes frame by
// frame.
START_TEST(waves_of_steps_change_no_bit)
{
#define LARGE(links)                                                                                         \
    "bodies: {it: {type: membrane, size: [1.2, 1.05], cells: [399, 349], wave_speed: 16}}\n"                 \
    "exciters: {e: {type: mallet, at: {36: [0.5, 0.43], 84: [0.5, 0.57]}}}\n"                                \
    "pickups: {p: {at: [0.52, 0.5]}}\n" links
    const Case waved = {"a large membrane", 8000, SWEEP, true, LARGE("")};
    const Case whole = {"", 8000, SWEEP, true,
                        LARGE("links: {s: {type: spring, from: it, to: it, stiffness: 0}}")};
    Sound first = case_render(&whole, 0.1, (TwEngineConfig){.threads = 1});
    expect_same(&waved, "stepping in waves", case_render(&waved, 0.1, (TwEngineConfig){.threads = 1}),
                &first);
    sound_free(&first);
}
END_TEST

// Large enough that its pressures go round their ring in place on one thread or two. Many threads need so
// much slack that they get two copies. Frequency-dependent walls choose the other way of filling vectors.
START_TEST(a_large_room_in_place_changes_no_bit)
{
#define HALL(absorption)                                                                                     \
    "bodies: {it: {type: room, size: [4.8, 9.1, 9.7], cells: [48, 91, 97], rate: 4000, wave_speed: 225, "    \
    "absorption: " absorption "}}\n"                                                                         \
    "exciters: {e: {type: impulse, at: [0.3, 0.5, 0.5]}}\n"                                                  \
    "pickups: {a: {at: [0.02, 0.01, 0.01]}, b: {at: [0.98, 0.99, 0.99]}}\n"
    const Case one = {"a large room", 8000, ONE_NOTE, false, _i == 0 ? HALL("0.1") : HALL("[0.05, 0.3]")};
    Sound first = case_render(&one, 0.07, (TwEngineConfig){.threads = 16});
    ck_assert(first.samples[2 * first.n_frames - 1] != 0 && first.samples[2 * first.n_frames - 2] != 0);
    for (int threads = 1; threads <= 2; threads++)
        expect_same(&one, "stepping in place",
                    case_render(&one, 0.07, (TwEngineConfig){.threads = threads, .block = 150 * threads}),
                    &first);
    sound_free(&first);
}
END_TEST

// The table's rooms are too small to be shared among threads. These are just large enough.
START_TEST(shared_rooms_change_no_bit)
{
#define SHARED(keys)                                                                                         \
    "bodies: {it: {type: room, rate: 4000, wave_speed: 225, " keys "}}\n"                                    \
    "exciters: {e: {type: impulse, at: [0.3, 0.5, 0.5]}}\n"                                                  \
    "pickups: {a: {at: [0.02, 0.01, 0.01]}, b: {at: [0.98, 0.99, 0.99]}}\n"
    static const char *const presets[] = {
        SHARED("size: [14.1, 9.3, 0.5], cells: [141, 93, 5], absorption: {x0: open, default: [0.03, 0.2]}"),
        SHARED("size: [4.8, 1.1, 11.3], cells: [48, 11, 113]"),
        "bodies: {it: {type: membrane, shape: circle, size: 0.5, pitch: 110},\n"
        "  air: {type: room, size: [5.2, 4.9, 4.6], cells: [65, 61, 57], absorption: open}}\n"
        "exciters: {e: {type: mallet, body: it, hardness: 0}}\n"
        "links: {a: {type: air, from: it, to: air, shell: bowl, depth: 0.3}}\n"
        "pickups: {a: {body: it}, b: {body: air, at: [0.2, 0.3, 0.9]}}\n",
    };
    const Case one = {"a shared room", 8000, ONE_NOTE, false, presets[_i]};
    TwInstrument *instrument = case_instrument(&one);
    expect_repeats(&one, instrument, 0.07, (TwEngineConfig){.backend = TW_BACKEND_CPU});
    tw_instrument_free(instrument);
}
END_TEST

// Two threads cut it at row 94, and three at rows 62 and 126.
START_TEST(a_sheet_in_bands_changes_no_bit)
{
    const Case one = {"a large free sheet", 8000, SWEEP, true,
                      TILED_SHEET("[582 mm, 558 mm]", "[195, 187]", "[300 mm, 150 mm]", "[400 mm, 400 mm]")};
    Sound first = case_render(&one, 0.12, (TwEngineConfig){.threads = 1});
    for (int threads = 2; threads <= 3; threads++)
        expect_same(&one, "cutting into bands",
                    case_render(&one, 0.12, (TwEngineConfig){.threads = threads, .block = 100}), &first);
    sound_free(&first);
}
END_TEST

// A block of one frame leaves no room for a wave. The ports overlap in their rows, and one lies at each end.
// Rows of 1,024 cells are stored with gaps between them.
START_TEST(waves_on_every_surface_change_no_bit)
{
#define PORTED(body)                                                                                         \
    "bodies: {it: {" body "}}\n"                                                                             \
    "exciters: {e: {type: mallet, at: {36: [0.5, 0.2], 84: [0.52, 0.8]}}, f: {type: pluck, at: [0.49, "      \
    "0.5]}}\n"                                                                                               \
    "pickups: {a: {at: [0.5, 0.04]}, b: {at: [0.51, 0.52]}, c: {at: [0.5, 0.96]}}\n"
    static const char *const presets[] = {
        PORTED("type: membrane, size: [3.075, 0.126], cells: [1024, 41], wave_speed: 16"),
        PORTED("type: membrane, shape: circle, size: 0.3, cells: 99, wave_speed: 16"),
        PORTED("type: plate, edges: clamped, thickness: 0.5 mm, size: [2.7, 1.5], cells: [120, 66]"),
        PORTED(
            "type: plate, edges: free, nonlinear: 1, thickness: 0.5 mm, size: [1.5, 1.3], cells: [66, 57]"),
    };
    const Case one = {"a surface with many ports", 8000, SWEEP, true, presets[_i]};
    Sound first = case_render(&one, 0.06, (TwEngineConfig){.threads = 1, .block = 1});
    for (int threads = 1; threads <= 2; threads++)
        expect_same(&one, "stepping in waves", case_render(&one, 0.06, (TwEngineConfig){.threads = threads}),
                    &first);
    sound_free(&first);
}
END_TEST

// Enough that threads share the mixing too. They take their strings by fours, twos and ones.
START_TEST(a_crowd_of_strings_changes_no_bit)
{
    const Case one = {"a crowd of strings", 8000, SWEEP, true,
                      "voices: 64\nbodies: {it: {type: string, pitch: key, detune: [-3, 0, 4], release: 9}}\n"
                      "exciters: {e: {type: mallet, at: 0.2}}\npickups: {p: {at: 0.9}}\n"};
    static const int threads[] = {3, 32, 64};
    Sound first = case_render(&one, 0.3, (TwEngineConfig){.threads = 1});
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        expect_same(&one, "sharing",
                    case_render(&one, 0.3, (TwEngineConfig){.threads = threads[i], .block = 1000}), &first);
    sound_free(&first);
}
END_TEST

// Tall enough for each of two threads to have three bands, and for each of three to have two.
START_TEST(spare_bands_change_no_bit)
{
    const Case one = {"a tall membrane", 8000, ONE_NOTE, false,
                      "bodies: {it: {type: membrane, size: [0.15, 2.4], cells: [49, 799], wave_speed: 16}}\n"
                      "exciters: {e: {type: mallet, at: [0.4, 0.5]}}\n"
                      "pickups: {a: {at: [0.3, 0.33]}, b: {at: [0.6, 0.7]}}\n"};
    Sound first = case_render(&one, 0.1, (TwEngineConfig){.threads = 1});
    for (int threads = 2; threads <= 3; threads++)
        expect_same(&one, "cutting into bands", case_render(&one, 0.1, (TwEngineConfig){.threads = threads}),
                    &first);
    sound_free(&first);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("CPU repeats");
    TCase *tests = tcase_create("cases");
    tcase_add_loop_test(tests, blocks_threads_and_second_runs_change_no_bit, 0, n_cases);
    tcase_add_test(tests, waves_of_steps_change_no_bit);
    tcase_add_loop_test(tests, a_large_room_in_place_changes_no_bit, 0, 2);
    tcase_add_loop_test(tests, shared_rooms_change_no_bit, 0, 3);
    tcase_add_test(tests, a_sheet_in_bands_changes_no_bit);
    tcase_add_loop_test(tests, waves_on_every_surface_change_no_bit, 0, 4);
    tcase_add_test(tests, a_crowd_of_strings_changes_no_bit);
    tcase_add_test(tests, spare_bands_change_no_bit);
    suite_add_tcase(suite, tests);
    return suite;
}
