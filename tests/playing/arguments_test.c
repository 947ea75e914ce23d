// A wrong call gets a status and a message, and harms nothing.
#include "tests/playing/stage.h"

#include <string.h>

static const struct {
    TwEngineConfig config;
    const char *named;
} configs[] = {
    {{.backend = (TwBackendKind)9}, "back end 9"},
    {{.block = -1}, "block"},
    {{.block = TW_MAX_BLOCK + 1}, "4096"},
    {{.threads = -1}, "threads"},
    {{.threads = TW_MAX_THREADS + 1}, "256"},
    {{.n_input_channels = -1}, "channels"},
    {{.n_input_channels = TW_MAX_CHANNELS + 1}, "64"},
    {{.n_input_channels = 3}, "2 input exciters"},
    {{.instruction_set = "abacus"}, "abacus"},
};

START_TEST(a_wrong_configuration_is_named)
{
    TwInstrument *instrument = rig_instrument(&(Take){
        .preset = tones, .settings = {"exciters={a: {type: input, at: 0.5}, b: {type: input, at: 0.5}}"}});
    TwError error = {""};
    TwEngine *engine = (TwEngine *)&error;
    ck_assert_int_eq(tw_engine_new(instrument, &configs[_i].config, &engine, &error), TW_BAD_ARGUMENT);
    ck_assert_ptr_null(engine);
    ck_assert_msg(strstr(error.message, configs[_i].named), "%s", error.message);
    ck_assert_int_eq(tw_engine_new(instrument, &configs[_i].config, &engine, NULL), TW_BAD_ARGUMENT);
    tw_instrument_free(instrument);
}
END_TEST

START_TEST(missing_objects_and_wrong_numbers_are_refused)
{
    TwPreset *preset = NULL;
    ck_assert_int_eq(tw_preset_parse(tones, strlen(tones), "test", NULL, 0, &preset, NULL), TW_OK);
    TwInstrument *instrument = NULL;
    ck_assert_int_eq(tw_instrument_new(preset, TW_MIN_RATE - 1, &instrument, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_instrument_new(preset, TW_MAX_RATE + 1, &instrument, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_instrument_new(preset, RATE, &instrument, NULL), TW_OK);
    tw_preset_free(preset);

    TwBodyInfo body;
    ck_assert_int_eq(tw_instrument_body(instrument, -1, &body, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_instrument_body(instrument, 1, &body, NULL), TW_BAD_ARGUMENT);
    TwEngine *engine = NULL;
    const TwEngineConfig config = {0};
    ck_assert_int_eq(tw_engine_new(NULL, &config, &engine, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_engine_new(instrument, NULL, &engine, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_engine_new(instrument, &config, NULL, NULL), TW_BAD_ARGUMENT);
    tw_instrument_free(instrument);

    float sample = 0;
    double speed = 0;
    ck_assert_int_eq(tw_engine_render(NULL, NULL, 0, NULL, &sample, 1, NULL), TW_BAD_ARGUMENT);
    engine = stage_engine((Take){.preset = tones});
    ck_assert_int_eq(tw_engine_render(engine, NULL, 0, NULL, NULL, 1, NULL), TW_BAD_ARGUMENT);
    ck_assert_int_eq(tw_engine_render(engine, NULL, 0, NULL, NULL, 0, NULL), TW_OK);
    ck_assert_int_eq(tw_engine_time_plain_launches(engine, 0.1, &speed, NULL), TW_BAD_ARGUMENT);
}
END_TEST

enum {
    FRAMES = 48
};

static const uint32_t wrong_frames[][2] = {{5, 4}, {0, FRAMES}, {0, UINT32_MAX}};

START_TEST(misplaced_events_give_silence_and_leave_the_engine_as_it_was)
{
    const Take take = {tones, .seconds = (double)FRAMES / RATE, EVENTS(note_on(0, 57, 100))};
    const TwEvent wrong[] = {note_on(wrong_frames[_i][0], 60, 100), note_on(wrong_frames[_i][1], 64, 100)};
    TwEngine *engine = stage_engine(take);
    float output[FRAMES] = {[0] = 1, [FRAMES - 1] = 1};
    TwError error = {""};
    ck_assert_int_eq(tw_engine_render(engine, wrong, COUNT(wrong), NULL, output, FRAMES, &error),
                     TW_BAD_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(error.message, "order of frame"));
    ck_assert(output[0] == 0 && output[FRAMES - 1] == 0);
    ck_assert_uint_eq(tw_engine_counters(engine).frames, 0);

    ck_assert_int_eq(tw_engine_render(engine, take.events, 1, NULL, output, FRAMES, NULL), TW_OK);
    ck_assert_mem_eq(output, play(take)->samples, sizeof output);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = stage_suite("arguments", &tests);
    tcase_add_loop_test(tests, a_wrong_configuration_is_named, 0, COUNT(configs));
    tcase_add_test(tests, missing_objects_and_wrong_numbers_are_refused);
    tcase_add_loop_test(tests, misplaced_events_give_silence_and_leave_the_engine_as_it_was, 0,
                        COUNT(wrong_frames));
    return suite;
}
