// The manual's commands, presets, fragments of C and links, which the script `try` takes out of each page.
#include "tests/play/jack.h"
#include "tests/support/process.h"

#include <glob.h>
#include <stdio.h>

#define DRUM "bodies: {head: {type: membrane}}\n"
#define SH(lines) "```sh\n" lines "\n```\n"

static const struct {
    const char *page, *fault;
} BROKEN[] = {
    {"Text.\n\n```yaml\nbodies: {head: {type: membrain}}\n```\n", "page.md:3: the example fails"},
    {"```yaml\ngain: -200\n" DRUM "```\n", "silent or clips"},
    {"```yaml\ngain: 60\n" DRUM "```\n", "silent or clips"},
    {SH("tautwave render tom --lenght 2 -o tom.wav\ntautwave list presets"), "unknown option --lenght"},
    {SH("tautwave render tom --gpus 0,1 --set bodies.head.decays=1 -o tom.wav"), "decays"},
    {SH("tautwave bench latency tim"), "tim"},
    {SH("ctest --test-dir build -R no_such_test"), "no such test"},
    {SH("cc examples/chord.c $(pkg-config --cflags tautwave) -lm"), "the example fails"},
    {"```sh unrun\nscripts/gone\n```\n", "there is no scripts/gone"},
    {"```c\ntw_engine_free(engine, &error);\n```\n", "page.md:1: the example fails"},
    {"Text.\n\n    tautwave list presets\n", "page.md:3: an indented block"},
    {"```\ntautwave list presets\n```\n", "needs one of the labels"},
    {"[Good](page.md) and [bad](gone.md)\n", "there is no ./gone.md"},
    {"# A heading\n[Good](#a-heading) and [bad](#another)\n", "no heading #another"},
};

static glob_t pages;

static void keep_errors(void)
{
    if (!freopen("fault.txt", "w", stderr))
        perror("fault.txt");
}

// What is wrong with the page; NULL if nothing is.
static const char *fault_of(const char *page)
{
    const Sound voice = new_sound(RATE, 1, RATE / 10);
    voice.samples[0] = 0.5f;
    write_sound("voice.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, voice);
    const char *const command[] = {SOURCE_DIR "/tests/docs/try", BUILD_DIR, page, NULL};
    return process_wait(process_start(command, keep_errors), NULL) ? read_bytes("fault.txt", NULL) : NULL;
}

START_TEST(a_page_works)
{
    const char *page = pages.gl_pathv[_i];
    if (strstr(read_bytes(page, NULL), "tautwave play "))
        jack_start(128);
    const char *fault = fault_of(page);
    ck_assert_msg(!fault, "%.2000s", fault);
}
END_TEST

START_TEST(a_broken_page_fails)
{
    write_text("page.md", BROKEN[_i].page);
    const char *fault = fault_of("./page.md");
    ck_assert_ptr_nonnull(fault);
    ASSERT_CONTAINS(fault, BROKEN[_i].fault);
}
END_TEST

Suite *test_suite(void)
{
    glob(SOURCE_DIR "/*.md", 0, NULL, &pages);
    if (glob(SOURCE_DIR "/docs/*.md", GLOB_APPEND, NULL, &pages) != 0)
        return suite_create("no manual");  // A suite without tests fails.
    Suite *suite = suite_create("the manual");
    TCase *tests = jack_case(suite, "examples");
    tcase_add_loop_test(tests, a_page_works, 0, (int)pages.gl_pathc);
    tcase_add_loop_test(tests, a_broken_page_fails, 0, COUNT(BROKEN));
    return suite;
}
