// Set-up reuses what it worked out for one key or body, which must change no bit of the next.
#include "tests/physics/lab.h"
#include "tests/physics/painter.h"

#include <pthread.h>
#include <stdlib.h>

#define BAR "type: bar, pitch: 880, "
#define HEAD "type: membrane, pitch: key, cells: 12, shape: %s, size: "

typedef struct Job {
    Text presets[2];  // The first is only loaded, unless it is empty.
    Sound sound;
} Job;

static void *load_and_strike(void *user)
{
    Job *job = user;
    if (job->presets[0].chars[0])
        tw_instrument_free(rig_instrument(&(Take){.preset = job->presets[0].chars}));
    job->sound = strike(job->presets[1], 0.01);
    return NULL;
}

// A new thread has kept nothing.
static Sound strike_after(Text earlier, Text preset)
{
    Job job = {.presets = {earlier, preset}};
    pthread_t thread;
    ck_assert(pthread_create(&thread, NULL, load_and_strike, &job) == 0 && pthread_join(thread, NULL) == 0);
    return job.sound;
}

static void expect_same_sound(Sound a, Sound b)
{
    ck_assert(a.samples[a.n_frames - 1] != 0);
    ck_assert_mem_eq(a.samples, b.samples, a.n_frames * sizeof *a.samples);
    sound_free(&a);
    sound_free(&b);
}

static const char *const BARS[][2] = {
    {BAR "overtones: [4, 10]", BAR "overtones: [4, 9]"},
    {BAR "overtones: [4]", BAR "overtones: [4, 10]"},
    {BAR "edges: clamped", BAR "edges: clamped-free"},
    {BAR "edges: free", BAR "edges: clamped-free"},
    {"type: bar, pitch: 1500, thickness: 3 mm, overtones: [3, 6]", BAR "overtones: [3, 6]"},
};

// It has so few cells that its ports are matched to the continuous bar's modes.
START_TEST(a_bar_sounds_the_same_after_another)
{
    const Text earlier = solo(text_of("%s, max_cells: 14", BARS[_i][0]).chars, "type: impulse"),
               preset = solo(text_of("%s, max_cells: 14", BARS[_i][1]).chars, "type: impulse");
    expect_same_sound(strike_after(earlier, preset), strike_after((Text){""}, preset));
}
END_TEST

static bool oval(double x, double y)
{
    return hypot(x - 0.5, y - 0.5) < 0.5;
}

// The keys below middle C have the same cells, stretched in other ways.
START_TEST(a_drawn_head_sounds_the_same_beside_other_keys)
{
    const char *path = paint_plainly(oval, 60);
    const Text varied = text_of(HEAD "{C3: [0.3, 0.2], C4: [0.2, 0.3]}", path),
               constant = text_of(HEAD "[0.2, 0.3]", path);
    expect_same_sound(strike(solo(varied.chars, "type: impulse"), 0.01),
                      strike(solo(constant.chars, "type: impulse"), 0.01));
}
END_TEST

Suite *test_suite(void)
{
    const Trial trials[] = {{a_bar_sounds_the_same_after_another, COUNT(BARS)},
                            {a_drawn_head_sounds_the_same_beside_other_keys, 1}};
    (void)atexit(painter_end);
    return suite_of("reuse", trials, COUNT(trials));
}
