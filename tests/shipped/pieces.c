#include "tests/shipped/pieces.h"

#include "tests/support/suite.h"

#include <stdlib.h>

enum {
    MOST_KEYS = 6,  // In a step. A 0 ends them early.
    SOFTEST = 50,
    LOUDEST = 105,
};

typedef uint8_t Step[MOST_KEYS];

static void add_keys(TwSong *song, const Step keys, uint8_t status, int velocity)
{
    for (int i = 0; i < MOST_KEYS && keys[i]; i++)
        song->events[song->n_events++] = (TwSongEvent){song->length_s, status, keys[i], (uint8_t)velocity};
}

static void add_pedal(TwSong *song, uint8_t value)
{
    song->events[song->n_events++] = (TwSongEvent){song->length_s, 0xB0, 64, value};
}

// The pedal rises every `pedal_steps`, and goes down again before that step's keys rise. With 0 it is not
// used.
static TwSong sequence(const Step *steps, int n_steps, double step_s, int pedal_steps)
{
    TwSong song = {.events = calloc((size_t)n_steps * (2 * MOST_KEYS + 2), sizeof *song.events)};
    ck_assert_ptr_nonnull(song.events);
    for (int i = 0; i < n_steps; i++) {
        const bool changes_pedal = pedal_steps > 0 && i % pedal_steps == 0;
        if (changes_pedal)
            add_pedal(&song, 0);
        add_keys(&song, steps[i], 0x90, SOFTEST + (LOUDEST - SOFTEST) * i / (n_steps - 1));
        song.length_s += 0.75 * step_s;
        if (changes_pedal)
            add_pedal(&song, 127);
        add_keys(&song, steps[i], 0x80, 0);
        song.length_s += 0.25 * step_s;
    }
    return song;
}

TwSong piece_waltz(void)
{
    // clang-format off
    static const Step BEATS[] = {
        {48, 76}, {55, 60, 64, 74}, {55, 60, 64, 72},
        {41, 69}, {57, 60, 65, 72}, {57, 60, 65, 77},
        {45, 76}, {57, 60, 64, 81}, {57, 60, 64, 84},
        {43, 83}, {53, 59, 62, 79}, {53, 59, 62, 74},
        {48, 55, 64, 72},
    };
    // clang-format on
    return sequence(BEATS, COUNT(BEATS), 0.35, 3);
}

TwSong piece_groove(void)
{
    // clang-format off
    static const Step EIGHTHS[] = {
        {36, 42}, {42}, {38, 42}, {42}, {36, 42}, {36, 42}, {38, 42}, {46},
        {36, 44}, {51}, {38, 51}, {38}, {50},     {47},     {43},     {41},
        {36, 49},
    };
    // clang-format on
    return sequence(EIGHTHS, COUNT(EIGHTHS), 0.25, 0);
}
