#include "tests/play/files.h"

#include "tests/play/pitch.h"

#include <math.h>

#define STRING(more)                                                                                         \
    "format: 1\n"                                                                                            \
    "gain: -6\n"                                                                                             \
    "bodies: {wire: {type: string, pitch: key, decay: 4, decay_high: 0.3, release: 0.03" more "}}\n"         \
    "exciters: {hammer: {type: mallet, body: wire, at: 0.43, hardness: 0.1}}\n"                              \
    "pickups: {out: {body: wire, at: 0.47}}\n"                                                               \
    "controls:\n"
#define RING "  ring: {cc: 75, set: {bodies.wire.decay: [0.25, 4]}}\n"
#define LEVEL "  level: {set: {gain: [-20, 6]}}\n"

static void write_presets(void)
{
    write_text("low.yaml", STRING("") RING LEVEL "name: Low\n");
    write_text("high.yaml", STRING(", detune: 1200") LEVEL RING "name: High\n");
    write_text("thru.yaml", "format: 1\n"
                            "mix: 0\n"
                            "bodies: {wire: {type: string, pitch: 880, decay: 0.05}}\n"
                            "exciters: {driver: {type: input, body: wire, at: 0.3}}\n"
                            "pickups: {out: {body: wire, at: 0.8}}\n");
}

TCase *play_case(Suite *suite, const char *name)
{
    TCase *tests = program_case(suite, name);
    tcase_add_checked_fixture(tests, write_presets, NULL);
    return tests;
}

sf_count_t next_sound(Sound sound, sf_count_t first)
{
    while (first < sound.info.frames && sound.samples[first * sound.info.channels] == 0)
        first++;
    return first;
}

float largest_step(Sound sound, sf_count_t first, sf_count_t end)
{
    ck_assert_int_le(end, sound.info.frames);
    const int stride = sound.info.channels;
    float step = 0;
    for (sf_count_t i = first + 1; i < end; i++)
        step = fmaxf(step, fabsf(sound.samples[i * stride] - sound.samples[(i - 1) * stride]));
    return step;
}

double key_at(Sound sound, sf_count_t first)
{
    ck_assert_int_le(first + RATE / 10, sound.info.frames);
    return strongest_key(sound.samples + first * sound.info.channels, RATE / 10, (size_t)sound.info.channels,
                         RATE);
}

void assert_same_sound(Sound sound, sf_count_t first, Sound expected)
{
    const sf_count_t n_left = sound.info.frames - first;
    const sf_count_t n_frames = n_left < expected.info.frames ? n_left : expected.info.frames;
    ck_assert_float_gt(sound_peak(expected, 0, n_frames), 1e-4f);
    for (sf_count_t i = 0; i < 2 * n_frames; i++) {
        const float got = sound.samples[2 * first + i],
                    wanted = expected.samples[i * expected.info.channels / 2];
        if (got != wanted)
            ck_abort_msg("frame %ld is %g, not %g", (long)(i / 2), (double)got, (double)wanted);
    }
}
