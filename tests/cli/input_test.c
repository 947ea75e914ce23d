// What strangers' files may hold: odd names, extreme samples, and more than fits.
#include "tests/cli/program.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FLOAT_WAV = SF_FORMAT_WAV | SF_FORMAT_FLOAT
};

static void assert_ascii(const char *text)
{
    for (const char *at = text; *at; at++)
        ck_assert_msg((*at >= ' ' && *at <= '~') || *at == '\n', "byte %d in %s", *at, text);
}

// An escape sequence, its one-byte form as UTF-8 and bare, Latin-1, and half of a surrogate pair.
#define ODD "\x1B[2J\xC2\x9B\x9B\xE9\xED\xA0\x80"

START_TEST(odd_bytes_in_paths_stay_text)
{
    ck_assert(mkdir(ODD, 0700) == 0 && rename("wire.yaml", ODD "/wire.yaml") == 0);
    write_text(ODD "/a.scl", "Octaves\n1\n2\n");
    const Outcome info = succeed("info " ODD "/wire.yaml --set tuning=a.scl --json");
    ASSERT_CONTAINS(info.out, "[2J??????\?/a.scl");
    assert_ascii(info.out);
    const Outcome refusal =
        program_wait(program_start("render " ODD "/wire.yaml " ODD ".mid -o a.wav", NULL));
    assert_refused(refusal, 1, ".mid: No such file");
    assert_ascii(refusal.err);
    ck_assert(unlink(ODD "/wire.yaml") == 0 && unlink(ODD "/a.scl") == 0 && rmdir(ODD) == 0);
}
END_TEST

// macOS puts a narrow no-break space in the names of screenshots.
START_TEST(a_files_name_keeps_its_spaces)
{
    write_text("at  9\u202FAM.scl", "Octaves\n1\n2\n");
    write_text("a.yaml", "tuning: 'at  9\u202FAM.scl '\nbodies: {a: {type: string}}");
    ASSERT_CONTAINS(succeed("info a.yaml --json").out, "/at  9\u202FAM.scl\"");
}
END_TEST

START_TEST(a_scale_is_not_written_over)
{
    write_text("just", "Octaves\n1\n2\n");
    assert_refused(program_wait(program_start("render wire.yaml --set tuning=just -o just", NULL)), 1,
                   "the same file");
}
END_TEST

START_TEST(a_file_with_a_shipped_name_stays_out_of_the_list)
{
    write_text("piano", "description: Mine\nbodies: {a: {type: string}}");
    ck_assert_ptr_null(strstr(succeed("list presets").out, "Mine"));
}
END_TEST

START_TEST(an_input_without_frames_gets_a_message)
{
    write_sound("in.wav", FLOAT_WAV, new_sound(44100, 1, 0));
    ASSERT_CONTAINS(succeed("render echo.yaml --input in.wav -o out.wav").err, "in.wav holds no sound");
}
END_TEST

START_TEST(a_name_is_kept_as_it_is_written)
{
    static const char name[] = "\"}, \\n %s%n \u00E9\u6728\U0001F941";
    write_text("a.yaml", "name: '\"}, \\n %s%n \u00E9\u6728\U0001F941'\nbodies: {a: {type: string}}");
    ck_assert_str_eq(text_at(item_at(report_of("info a.yaml"), "preset"), "name"), name);
    ASSERT_CONTAINS(succeed("info a.yaml").out, name);
}
END_TEST

// The peak of the sound that a constant input gives.
static float answer_to(float level)
{
    const Sound input = new_sound(44100, 1, 441);
    for (sf_count_t i = 0; i < input.info.frames; i++)
        input.samples[i] = level;
    write_sound("in.wav", FLOAT_WAV, input);
    succeed("render echo.yaml --input in.wav --seconds 0.02 -o out.wav");
    const Sound output = read_sound("out.wav");
    return sound_peak(output, 0, output.info.frames);
}

START_TEST(input_of_any_level_gives_finite_sound)
{
    ck_assert_float_eq(answer_to(0), 0);
    ck_assert_float_eq(answer_to(NAN), 0);
    const float full = answer_to(1);
    ck_assert_float_gt(full, 0);
    ck_assert_float_eq_tol(answer_to(-0.25F), full / 4, 1e-5F * full);
    ck_assert_float_finite(answer_to(3e38F));
}
END_TEST

// AddressSanitizer needs more address space than any limit leaves, so it gets only the cap on fields.
static void limit_memory(void)
{
#ifdef __SANITIZE_ADDRESS__
    setenv("TAUTWAVE_CPU_MEMORY_MB", "1000", 1);
#else
    setrlimit(RLIMIT_AS, &(struct rlimit){1000000000, 1000000000});
#endif
}

static const char *const TOO_MUCH[][2] = {
    {"wire.yaml huge", "a MIDI file may have 64 MiB"},
    {"huge", "too large"},
    {"wire.yaml --set tuning=huge", "larger than 4 MB"},
    {"wire.yaml --set tuning=pipe", "is not a file"},
    {"wire.yaml --set tuning_map=/dev/zero", "is not a file"},
    {"plain.yaml --set bodies.a.shape=./huge", "larger than 64 MB"},
    {"plain.yaml --set bodies.a.shape=./pipe", "is not a file"},
    {"wire.yaml --set voices=8193", "from 1 to 8192"},
    {"plain.yaml --set bodies.a.size=1000", "that a body may have"},
    {"one-vast-key.yaml", "that a body may have"},
    {"echo.yaml --input slow.wav", "lasts 25.0 hours; the most is 24"},
    {"echo.yaml --input wide.wav", "65 channels; the most is 64"},
#ifndef __SANITIZE_ADDRESS__
    {"plain.yaml --set bodies.a.size=200 --set bodies.a.edges=free", "MB to build"},
#endif
};

START_TEST(too_much_is_refused_within_a_gigabyte)
{
    write_text("plain.yaml", "bodies: {a: {type: plate}}");
    write_text("one-vast-key.yaml", "bodies: {a: {type: plate, per_note: true, size: {20: 1000, 24: 0.3}}}\n"
                                    "exciters: {e: {type: impulse, keys: [20, 60]}}\n");
    write_text("huge", "");
    ck_assert(truncate("huge", 100 << 20) == 0 && mkfifo("pipe", 0600) == 0);
    write_sound("slow.wav", FLOAT_WAV, new_sound(1, 1, 25 * 3600));
    write_sound("wide.wav", FLOAT_WAV, new_sound(RATE, 65, 1));
    char arguments[200];
    snprintf(arguments, sizeof arguments, "render %s --backend cpu -o out.wav", TOO_MUCH[_i][0]);
    assert_refused(program_wait(program_start(arguments, limit_memory)), 1, TOO_MUCH[_i][1]);
}
END_TEST

START_TEST(a_damaged_mp3_is_not_said_to_be_missing)
{
    write_text("cut.mp3", "\xFF\xFB\x90\x64 and no more of its first frame");
    const Outcome outcome = program_wait(program_start("render echo.yaml --input cut.mp3 -o out.wav", NULL));
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "cut.mp3: it is damaged");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("input");
    TCase *tests = program_case(suite, "input");
    tcase_add_test(tests, odd_bytes_in_paths_stay_text);
    tcase_add_test(tests, a_files_name_keeps_its_spaces);
    tcase_add_test(tests, a_scale_is_not_written_over);
    tcase_add_test(tests, a_file_with_a_shipped_name_stays_out_of_the_list);
    tcase_add_test(tests, an_input_without_frames_gets_a_message);
    tcase_add_test(tests, a_damaged_mp3_is_not_said_to_be_missing);
    tcase_add_test(tests, a_name_is_kept_as_it_is_written);
    tcase_add_test(tests, input_of_any_level_gives_finite_sound);
    tcase_add_loop_test(tests, too_much_is_refused_within_a_gigabyte, 0, COUNT(TOO_MUCH));
    return suite;
}
