#include "tests/cli/program.h"

#define RENDER "render wire.yaml -o a.wav "

static const char *const WRONG[][2] = {
    {"rendr wire.yaml", "did you mean 'render'?"},
    {"bench sped", "did you mean 'bench speed'?"},
    {"list", "did you mean 'list presets'?"},
    {"--verison", "did you mean '--version'?"},
    {"xylophone", "unknown command 'xylophone' (see"},
    {"render -o a.wav", "PRESET"},
    {"render wire.yaml", "-o OUT"},
    {"render wire.yaml -o", "-o needs a value"},
    {"render wire.yaml -o --json", "-o needs a value"},
    {"render wire.yaml -o -", "must name a file"},
    {"render wire.yaml -o a.mp3", ".wav, .flac or .aiff"},
    {"render wire.yaml -o a.flac --format float", "FLAC holds"},
    {RENDER "-o b.wav", "only one file"},
    {RENDER "song.mid more.mid", "unexpected argument 'more.mid'"},
    {RENDER "--secnds 1", "did you mean '--seconds'?"},
    {RENDER "--foo", "unknown option --foo (see"},
    {RENDER "--json=yes", "takes no value"},
    {RENDER "--rate 7999", "8000 to 192000"},
    {RENDER "--rate 48000.5", "whole number"},
    {RENDER "--rate 48k", "whole number"},
    {RENDER "--block 15", "16 to 4096"},
    {RENDER "--block 4097", "16 to 4096"},
    {RENDER "--threads 0", "1 to 256"},
    {RENDER "--seconds 0", "above 0"},
    {RENDER "--seconds -1", "--seconds -1"},
    {RENDER "--seconds nan", "--seconds nan"},
    {RENDER "--seconds 1,5", "comma"},
    {RENDER "--backend cude", "did you mean 'cuda'?"},
    {RENDER "--format pcm8", "float, pcm24, pcm16"},
    {RENDER "--instruction-set mmx", "scalar"},
    {RENDER "--note H4", "the key"},
    {RENDER "--note 128", "the key"},
    {RENDER "--note 60:0", "the velocity"},
    {RENDER "--note 60:100:-1", "the start"},
    {RENDER "--note 60:100:0:inf", "the length"},
    {RENDER "--note 60:100:0:1:2", "KEY[:VELOCITY"},
    {RENDER "--midi-channels 1,17", "1 to 16"},
    {RENDER "--midi-channels 1,", "1 to 16"},
    {RENDER "--set gain", "PATH=VALUE"},
    {RENDER "--\033[2J\n", "-- [2J "},
    {"info wire.yaml --note 60", "not an option of this command"},
    {RENDER "--osc 9000", "not an option of this command"},
    {"play", "PRESET"},
    {"play wire.yaml -o a.mp3", ".wav, .flac or .aiff"},
    {"play wire.yaml --block 64,128", "without a comma"},
    {"play wire.yaml --launch bufer", "did you mean 'buffer'?"},
    {"play wire.yaml --device 0 --device 1", "only one device"},
    {"play wire.yaml --osc 65536", "0 to 65535"},
    {"play wire.yaml --osc localhost", "the port"},
    {"play wire.yaml --osc :9000", "HOST:PORT"},
    {"bench latency wire.yaml --block 64,8", "16 to 4096"},
    {"bench speed song.mid", "needs a PRESET"},
    {"bench speed wire.yaml song.mid song.mid", "only one song"},
};

START_TEST(wrong_usage_gets_one_line_and_status_2)
{
    assert_refused(program_wait(program_start(WRONG[_i][0], NULL)), 2, WRONG[_i][1]);
    ck_assert_int_eq(count_files(), N_USUAL_FILES);
}
END_TEST

START_TEST(no_command_gets_the_overview_and_status_2)
{
    const Outcome outcome = program_wait(program_start("", NULL));
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.err, succeed("--help").out);
}
END_TEST

START_TEST(each_command_has_help_with_its_own_options)
{
    const char *const commands[] = {"render", "play", "info", "list presets", "list devices", "bench speed"};
    for (int i = 0; i < COUNT(commands); i++) {
        const char *overview = succeed("-h").out, *help = succeed("%s --help", commands[i]).out;
        ASSERT_CONTAINS(overview, commands[i]);
        ASSERT_CONTAINS(help, "--json");
        ck_assert_int_eq(strstr(help, "--format") != NULL, i < 2);
    }
}
END_TEST

START_TEST(the_version_is_three_numbers)
{
    const char *out = succeed("--version").out;
    ck_assert_int_eq(strncmp(out, "tautwave ", 9), 0);
    ck_assert_str_eq(out + 9 + strspn(out + 9, "0123456789."), "\n");
    ck_assert_ptr_ne(strchr(out, '.'), strrchr(out, '.'));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli_usage");
    TCase *tests = program_case(suite, "usage");
    tcase_add_loop_test(tests, wrong_usage_gets_one_line_and_status_2, 0, COUNT(WRONG));
    tcase_add_test(tests, no_command_gets_the_overview_and_status_2);
    tcase_add_test(tests, each_command_has_help_with_its_own_options);
    tcase_add_test(tests, the_version_is_three_numbers);
    return suite;
}
