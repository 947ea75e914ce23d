// A WAV file past 4 GiB. Its silence is left as a hole, so that it takes no room on the disk.
#include "audio_io/sound_writer.h"
#include "tests/support/scratch.h"

#include <unistd.h>

enum {
    CHANNELS = 2,
    BLOCK = 1 << 14,
    SILENT_FRAMES = (1 << 29) + BLOCK,
};

static const float SILENCE[CHANNELS * BLOCK];

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
ssize_t __real_pwrite(int descriptor, const void *bytes, size_t n_bytes, off_t offset);
ssize_t __wrap_pwrite(int descriptor, const void *bytes, size_t n_bytes, off_t offset);

ssize_t __wrap_pwrite(int descriptor, const void *bytes, size_t n_bytes, off_t offset)
{
    const bool is_silence = n_bytes == sizeof SILENCE && memcmp(bytes, (const char *)SILENCE, n_bytes) == 0;
    return is_silence ? (ssize_t)n_bytes : __real_pwrite(descriptor, bytes, n_bytes, offset);
}
// NOLINTEND(bugprone-reserved-identifier)

START_TEST(a_file_past_4_gib_opens_with_its_last_frame)
{
    TwSoundWriter *writer;
    TwStatus status = tw_sound_writer_new("long.wav", 48000, CHANNELS, TW_SAMPLES_FLOAT, &writer, NULL);
    for (int frame = 0; !status && frame < SILENT_FRAMES; frame += BLOCK)
        status = tw_sound_writer_write(writer, SILENCE, BLOCK, NULL);
    ck_assert_int_eq(status, TW_OK);
    ck_assert_int_eq(tw_sound_writer_write(writer, (const float[]){0.5F, -0.25F}, 1, NULL), TW_OK);
    ck_assert_int_eq(tw_sound_writer_finish(writer, NULL), TW_OK);
    tw_sound_writer_free(writer);

    SF_INFO info = {0};
    SNDFILE *file = sf_open("long.wav", SFM_READ, &info);
    ck_assert_int_eq(info.format, SF_FORMAT_RF64 | SF_FORMAT_FLOAT);
    ck_assert_int_eq(info.frames, SILENT_FRAMES + 1);
    float last[CHANNELS];
    ck_assert(sf_seek(file, SILENT_FRAMES, SEEK_SET) == SILENT_FRAMES && sf_readf_float(file, last, 1) == 1);
    ck_assert(last[0] == 0.5F && last[1] == -0.25F);
    sf_close(file);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("long_file");
    tcase_add_test(scratch_case(suite, "writing"), a_file_past_4_gib_opens_with_its_last_frame);
    return suite;
}
