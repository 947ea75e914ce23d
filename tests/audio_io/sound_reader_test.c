#include "audio_io/sound_reader.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    RATE = 48000,
    FLOAT_WAV = SF_FORMAT_WAV | SF_FORMAT_FLOAT,
};

// Reads up to two seconds in blocks.
static TwStatus try_to_stream(const char *path, size_t block, Sound *sound, TwError *error)
{
    TwSoundReader *reader;
    TwStatus status = tw_sound_reader_new(path, RATE, &reader, error);
    if (status)
        return status;
    *sound = new_sound(RATE, tw_sound_reader_channels(reader), 2 * RATE + (sf_count_t)block);
    sound->info.frames = 0;
    for (size_t n_read = block; !status && n_read == block && sound->info.frames < 2 * RATE;) {
        status = tw_sound_reader_read(reader, sound->samples + sound->info.frames * sound->info.channels,
                                      block, &n_read, error);
        sound->info.frames += (sf_count_t)n_read;
    }
    if (!status)
        ck_assert_int_eq((sf_count_t)tw_sound_reader_expected_frames(reader), sound->info.frames);
    tw_sound_reader_free(reader);
    return status;
}

static Sound stream(const char *path, size_t block)
{
    Sound sound;
    TwError error = {0};
    ck_assert_msg(try_to_stream(path, block, &sound, &error) == TW_OK, "%s", error.message);
    return sound;
}

// One second of a different tone in each channel, faded in and out so that it has no energy near any rate.
static Sound tones(int rate, int n_channels)
{
    const Sound sound = new_sound(rate, n_channels, rate);
    for (int frame = 0; frame < rate; frame++) {
        const double time_s = (double)frame / rate;
        for (int channel = 0; channel < n_channels; channel++)
            sound.samples[frame * n_channels + channel] =
                (float)(0.5 * pow(sin(M_PI * time_s), 2) * sin(2 * M_PI * (1000 + 300 * channel) * time_s));
    }
    return sound;
}

static float largest_difference(Sound a, Sound b)
{
    ck_assert_int_eq(a.info.frames, b.info.frames);
    ck_assert_int_eq(a.info.channels, b.info.channels);
    float largest = 0;
    for (sf_count_t i = 0; i < a.info.frames * a.info.channels; i++) {
        const float difference = fabsf(a.samples[i] - b.samples[i]);
        largest = isfinite(difference) ? fmaxf(largest, difference) : INFINITY;
    }
    return largest;
}

static const struct {
    int rate, n_channels, format;
} FILES[] = {
    {48000, 1, FLOAT_WAV},
    {44100, 2, SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
    {8000, 1, SF_FORMAT_AIFF | SF_FORMAT_PCM_24},
    {192000, 6, SF_FORMAT_WAVEX | SF_FORMAT_PCM_24},
    {22051, 3, FLOAT_WAV},
};

START_TEST(any_rate_gives_the_same_tones_without_delay)
{
    write_sound("in", FILES[_i].format, tones(FILES[_i].rate, FILES[_i].n_channels));
    // A delay of a thousandth of a frame would exceed this.
    ck_assert_float_lt(largest_difference(stream("in", 512), tones(RATE, FILES[_i].n_channels)), 1e-5f);
}
END_TEST

START_TEST(the_block_size_changes_no_sample)
{
    write_sound("in", FILES[_i].format, tones(FILES[_i].rate, FILES[_i].n_channels));
    ck_assert_float_eq(largest_difference(stream("in", 17), stream("in", 4096)), 0);
}
END_TEST

START_TEST(non_finite_samples_count_as_zero)
{
    const Sound sound = tones(_i ? 44100 : RATE, 1);
    sound.samples[9000] = sound.samples[20000] = 0;
    write_sound("clean", FLOAT_WAV, sound);
    sound.samples[9000] = NAN;
    sound.samples[20000] = -INFINITY;
    write_sound("dirty", FLOAT_WAV, sound);
    ck_assert_float_eq(largest_difference(stream("dirty", 512), stream("clean", 512)), 0);
}
END_TEST

START_TEST(a_file_without_frames_ends_at_once)
{
    write_sound("in", FLOAT_WAV, new_sound(44100, 2, 0));
    ck_assert_int_eq(stream("in", 512).info.frames, 0);
}
END_TEST

// Rippers and tag editors append 128 bytes of ID3v1.
START_TEST(a_tag_after_the_sound_is_no_damage)
{
    write_sound("in", FILES[1].format, tones(44100, 2));
    const Sound untagged = stream("in", 512);
    FILE *file = fopen("in", "ab");
    ck_assert(fwrite((const char[128]){"TAG"}, 128, 1, file) == 1 && fclose(file) == 0);
    ck_assert_float_eq(largest_difference(stream("in", 512), untagged), 0);
}
END_TEST

static const struct {
    int format;
    bool is_refused;
} PIPED[] = {
    {SF_FORMAT_WAV | SF_FORMAT_PCM_24, false}, {SF_FORMAT_AIFF | SF_FORMAT_PCM_24, false},
    {SF_FORMAT_AU | SF_FORMAT_FLOAT, false},   {SF_FORMAT_RF64 | SF_FORMAT_PCM_24, true},
    {SF_FORMAT_CAF | SF_FORMAT_FLOAT, true},   {SF_FORMAT_AU | SF_FORMAT_G723_24, true},
    {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, true}, {SF_FORMAT_SDS | SF_FORMAT_PCM_24, true},
};

START_TEST(a_pipe_gives_what_its_file_does_or_is_refused)
{
    const size_t n_frames = 500;  // Any pipe holds them.
    Sound sound = tones(RATE, 1), piped = new_sound(RATE, 1, RATE);
    sound.info.frames = (sf_count_t)n_frames;
    write_sound("in", PIPED[_i].format, sound);
    size_t n_bytes, n_read;
    const char *bytes = read_bytes("in", &n_bytes);
    int ends[2];
    ck_assert(pipe(ends) == 0 && write(ends[1], bytes, n_bytes) == (ssize_t)n_bytes && close(ends[1]) == 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    TwSoundReader *reader;
    TwError error = {0};
    ck_assert_int_eq(tw_sound_reader_new(path, RATE, &reader, &error) != TW_OK, PIPED[_i].is_refused);
    if (reader) {
        ck_assert(!tw_sound_reader_read(reader, piped.samples, RATE, &n_read, NULL) && n_read == n_frames);
        ck_assert_mem_eq(piped.samples, stream("in", 512).samples, n_frames * sizeof(float));
    } else {
        ASSERT_CONTAINS(error.message, "from a pipe");
    }
    tw_sound_reader_free(reader);
}
END_TEST

START_TEST(a_file_may_be_named_with_a_dash)
{
    write_sound("./-", FLOAT_WAV, tones(RATE, 1));
    ck_assert(freopen("/dev/null", "r", stdin));
    ck_assert_int_eq(stream("-", 512).info.frames, RATE);
}
END_TEST

START_TEST(an_unreadable_file_is_named_with_its_cause)
{
    write_text("text.wav", "This is no sound, though it is long enough to be a header.");
    write_sound("whole.flac", FILES[1].format, tones(44100, 2));
    size_t n_bytes;
    const char *bytes = read_bytes("whole.flac", &n_bytes);
    write_bytes("cut.flac", bytes, n_bytes / 2);
    const char *const cases[][2] = {{"absent.wav", "absent.wav: No such file"},
                                    {".", "directory"},
                                    {"text.wav", "text.wav: Format"},
                                    {"cut.flac", "cut.flac: "}};
    for (int i = 0; i < COUNT(cases); i++) {
        Sound sound;
        TwError error;
        ck_assert_int_eq(try_to_stream(cases[i][0], 512, &sound, &error), TW_BAD_FILE);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sound_reader");
    TCase *tests = scratch_case(suite, "reading");
    tcase_add_loop_test(tests, any_rate_gives_the_same_tones_without_delay, 0, COUNT(FILES));
    tcase_add_loop_test(tests, the_block_size_changes_no_sample, 0, COUNT(FILES));
    tcase_add_loop_test(tests, non_finite_samples_count_as_zero, 0, 2);
    tcase_add_test(tests, a_file_without_frames_ends_at_once);
    tcase_add_test(tests, a_tag_after_the_sound_is_no_damage);
    tcase_add_loop_test(tests, a_pipe_gives_what_its_file_does_or_is_refused, 0, COUNT(PIPED));
    tcase_add_test(tests, a_file_may_be_named_with_a_dash);
    tcase_add_test(tests, an_unreadable_file_is_named_with_its_cause);
    return suite;
}
