// Playing a preset's keys, and measuring all of its channels at once.
#pragma once

#include "tests/support/measure.h"

// One key, held from time 0.
Sound play_key(const char *preset, int key, int velocity, double seconds);

// All of the keys at once.
Sound play_chord(const char *preset, const int *keys, size_t n_keys, int velocity, double seconds);

// In decibels from full scale.
double level_db(const Sound *sound, double from_s, double to_s);
double peak_db(const Sound *sound);

// How much faster the key dies once it is let go, in decibels over 0.2 s.
double damper_db(const char *preset, int key);

// Every key from `first` to `last`, each alone at a middling velocity. With SAMPLE_ONLY, every fifth.
typedef struct Survey {
    double level_db[TW_KEYS];  // Of the first 0.3 s.
    double cents[TW_KEYS];     // From equal temperament.
} Survey;

Survey survey_keys(const char *preset, int first, int last, int rate);

// Fails unless each key is within a cent of its pitch at 44.1, 48 and 96 kHz, and as loud within 1 dB.
// Returns the survey at 48 kHz.
Survey assert_alike_at_every_rate(const char *preset, int first, int last);

// Fails unless the keys' levels differ by less than step_db between neighbours and range_db overall.
void assert_even(const Survey *survey, int first, int last, double step_db, double range_db);

// Fails unless velocity 120 is louder than 30, and its centroid higher by the factor.
void assert_brighter_when_harder(const char *preset, int key, double factor);
