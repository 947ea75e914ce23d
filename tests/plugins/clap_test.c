// What only CLAP has: its notes, reset, parameters in the state, the menu and discovery.
#include "tests/plugins/clap_host.h"
#include "tests/plugins/studio.h"

#include <stdio.h>
#include <unistd.h>

static const clap_plugin_params_t *params_of(const Host *host)
{
    return clap_of(host)->get_extension(clap_of(host), CLAP_EXT_PARAMS);
}

static double value_of(const Host *host, clap_id id)
{
    double value;
    ck_assert(params_of(host)->get_value(clap_of(host), id, &value));
    return value;
}

static const char *text_of(const Host *host, clap_id id, double value)
{
    static char text[CLAP_NAME_SIZE];
    ck_assert(params_of(host)->value_to_text(clap_of(host), id, value, text, sizeof text));
    return text;
}

static void send_note(Host *host, uint16_t type, int32_t id, int16_t key)
{
    const clap_event_note_t note = {{sizeof note, .type = type}, id, 0, key < 0 ? -1 : 0, key, 100.0 / 127};
    clap_send(host, &note.header);
}

START_TEST(a_note_is_a_midi_note_and_ends_by_its_id)
{
    const TwEvent notes[] = {{0, 0x90, 60, 100}, {0, 0x90, 64, 100}, {0, 0x80, 60, 64}};
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    send_note(host, CLAP_EVENT_NOTE_ON, 7, 60);
    send_note(host, CLAP_EVENT_NOTE_ON, 8, 64);
    send_note(host, CLAP_EVENT_NOTE_OFF, 7, -1);
    assert_delayed(perform(host, (Part){0}), rendered("low.yaml", (Part){notes, .n_events = COUNT(notes)}), 0,
                   0);
    send_note(host, CLAP_EVENT_NOTE_CHOKE, -1, -1);
    ck_assert_float_eq(sound_peak(perform(host, (Part){0}), RATE / 20, TAKE), 0);
}
END_TEST

// By its key or by its id, but not by those of another note.
START_TEST(a_choke_stops_a_drum_whose_key_is_up)
{
    static const struct {
        int32_t id;
        int16_t key;
        bool stops;
    } chokes[] = {{-1, 46, true}, {7, -1, true}, {6, 46, false}, {-1, 38, false}, {0, -1, false}};
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "tom");
    send_note(host, CLAP_EVENT_NOTE_ON, 7, 46);
    send_note(host, CLAP_EVENT_NOTE_OFF, 7, 46);
    perform(host, (Part){.n_frames = RATE / 20});
    send_note(host, CLAP_EVENT_NOTE_CHOKE, chokes[_i].id, chokes[_i].key);
    ck_assert_int_eq(sound_peak(perform(host, (Part){0}), RATE / 20, TAKE) == 0, chokes[_i].stops);
}
END_TEST

static void assert_ends(Host *host, const char *ends)
{
    host_run(host, NULL, NULL, 16);
    ck_assert_str_eq(host->told, ends);
    *host->told = '\0';
}

START_TEST(the_host_hears_of_each_notes_end_once)
{
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    send_note(host, CLAP_EVENT_NOTE_ON, 7, 60);
    send_note(host, CLAP_EVENT_NOTE_ON, 8, 60);
    send_note(host, CLAP_EVENT_NOTE_ON, 9, 62);
    send_note(host, CLAP_EVENT_NOTE_OFF, -1, 62);
    send_note(host, CLAP_EVENT_NOTE_ON, -1, 64);
    send_note(host, CLAP_EVENT_NOTE_OFF, -1, 64);
    send_note(host, CLAP_EVENT_NOTE_ON, -1, 64);
    assert_ends(host, "7:60 9:62 ");

    clap_of(host)->reset(clap_of(host));
    memset(host->told, ' ', sizeof host->told - 1);
    host_run(host, NULL, NULL, 16);
    *host->told = '\0';
    assert_ends(host, "8:60 -1:64 ");
    assert_ends(host, "");
}
END_TEST

START_TEST(a_tuning_expression_bends_its_own_note_until_that_is_struck_again)
{
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    send_note(host, CLAP_EVENT_NOTE_ON, 7, 60);
    clap_event_note_expression_t bend = {
        {sizeof bend, .type = CLAP_EVENT_NOTE_EXPRESSION}, CLAP_NOTE_EXPRESSION_TUNING, 7, 0, -1, -1, -1.25};
    clap_send(host, &bend.header);
    bend.note_id = 8;
    bend.value = 1;
    clap_send(host, &bend.header);
    ck_assert_double_eq_tol(key_at(perform(host, (Part){0}), RATE / 10), 58.75, 0.05);
    send_note(host, CLAP_EVENT_NOTE_OFF, 7, 60);
    perform(host, (Part){.n_frames = RATE / 50});
    ck_assert_double_eq_tol(key_at(perform(host, one_note), RATE / 10), 60, 0.05);
}
END_TEST

START_TEST(a_reset_ends_all_sound_and_lifts_the_pedal)
{
    const TwEvent pedalled[] = {{0, 0xB0, 64, 127}, {0, 0x90, 50, 100}};
    const TwEvent brief[] = {{0, 0x90, 60, 100}, {640, 0x80, 60, 0}};
    const Part part = {brief, .n_events = COUNT(brief)};
    verdict = TWO_THREADS;
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    host->is_bouncing = true;
    perform(host, (Part){pedalled, COUNT(pedalled), .n_frames = 6400});
    clap_of(host)->reset(clap_of(host));
    assert_delayed(perform(host, part), rendered("low.yaml", part), PERIOD, 0);

    Host *effect = start_plugin(CLAP, PLUGIN_EFFECT, "./echo.yaml");
    effect->is_bouncing = true;
    const Part noise = {.input = stereo_noise(), .n_frames = 6400};
    const Sound first = perform(effect, noise);
    clap_of(effect)->reset(clap_of(effect));
    assert_delayed(perform(effect, noise), first, 0, 0);
}
END_TEST

START_TEST(gain_moves_at_its_own_frame)
{
    float heard[2 * PERIOD];
    const float *noise = stereo_noise();
    Host *host = start_plugin(CLAP, PLUGIN_EFFECT, "./thru.yaml");
    host->format->set(host, 0, PARAMETER_MIX, 0);
    host->format->set(host, 100, PARAMETER_GAIN, -60);
    host_run(host, noise, heard, PERIOD);
    ck_assert_mem_eq(heard, noise, 2 * 100 * sizeof *heard);
    ck_assert_float_ne(heard[2 * 100], noise[2 * 100]);
}
END_TEST

START_TEST(parameters_are_in_the_state_and_have_the_presets_names)
{
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    host->format->set(host, 0, 1, 0.25f);
    host->format->set(host, 0, PARAMETER_GAIN, -7.5f);
    const Sound expected = perform(host, one_note);
    Host *other = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./high.yaml");
    ck_assert(other->format->restore(other, saved(host)));
    assert_delayed(perform(other, one_note), expected, 0, 0);

    clap_param_info_t info;
    ck_assert(params_of(other)->get_info(clap_of(other), 1, &info));
    ck_assert_str_eq(info.name, "Control 2: level");
    for (uint32_t i = 0; i < params_of(other)->count(clap_of(other)); i++)
        ck_assert(params_of(other)->get_info(clap_of(other), i, &info) &&
                  (info.flags & CLAP_PARAM_IS_AUTOMATABLE));
    ck_assert_str_eq(text_of(other, 1, value_of(other, 1)), "25.0 %");
    ck_assert_str_eq(text_of(other, PARAMETER_GAIN, value_of(other, PARAMETER_GAIN)), "-7.5 dB");
    double value;
    ck_assert(params_of(other)->text_to_value(clap_of(other), PARAMETER_GAIN, "-7,5 dB", &value) &&
              value == -7.5);
}
END_TEST

START_TEST(the_menu_returns_to_the_old_preset_when_one_fails)
{
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    clap_idle(host);
    ck_assert_str_eq(text_of(host, PRESET_PARAMETER, value_of(host, PRESET_PARAMETER)), "Low");
    host->format->ask(host, "thru.yaml");
    await_log(host, "takes no notes");
    clap_idle(host);
    ck_assert_str_eq(text_of(host, PRESET_PARAMETER, value_of(host, PRESET_PARAMETER)), "Low");
}
END_TEST

START_TEST(the_host_hears_that_no_preset_is_no_choice)
{
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "kalimba");
    clap_idle(host);
    const int n_rescans = host->n_rescans;
    host->format->set(host, 0, PRESET_PARAMETER, 0);
    host_run(host, NULL, NULL, 0);
    clap_idle(host);
    ck_assert(value_of(host, PRESET_PARAMETER) > 0 && host->n_rescans == n_rescans + 1);
}
END_TEST

// The first is Latin-1, and the second is cut within a character.
START_TEST(the_menus_texts_are_utf_8)
{
    write_text("\xE9.yaml", "");
    write_text("abcdef\xC3\xA9.yml", "");
    Host *host = open_plugin(CLAP, PLUGIN_INSTRUMENT, RATE);
    const char *const names[][2] = {{"\xE9.yaml", "?.yaml"}, {"abcdef\xC3\xA9.yml", "abcdef?"}};
    for (int i = 0; i < COUNT(names); i++) {
        double number;
        char text[8];
        ck_assert(params_of(host)->text_to_value(clap_of(host), PRESET_PARAMETER, names[i][0], &number) &&
                  params_of(host)->value_to_text(clap_of(host), PRESET_PARAMETER, number, text, sizeof text));
        ck_assert_str_eq(text, names[i][1]);
    }
}
END_TEST

// Loops: by the menu, by the browser, by a state.
START_TEST(a_host_may_restart_the_plugin_within_its_request)
{
    const Blob state = saved(start_plugin(CLAP, PLUGIN_INSTRUMENT, "./high.yaml"));
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    host->restarts_at_once = true;
    verdict = TWO_THREADS;
    if (_i == 0) {
        host->format->ask(host, "high.yaml");
        await_log(host, "plays once the host restarts");
        clap_idle(host);
    } else {
        ck_assert(_i == 1 ? host->format->choose(host, "./high.yaml") : host->format->restore(host, state));
    }
    ck_assert_int_eq(host->n_restarts, 1);
    ck_assert_int_eq(host->latency, PERIOD);
    host->is_bouncing = true;
    assert_delayed(perform(host, one_note), rendered("high.yaml", one_note), PERIOD, 0);
}
END_TEST

START_TEST(a_host_that_restores_the_menu_too_keeps_the_stored_preset)
{
    const Sound expected = rendered("high.yaml", one_note);
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    host->format->ask(host, "high.yaml");
    await_log(host, "high.yaml plays");
    const double number = value_of(host, PRESET_PARAMETER);
    ck_assert_int_eq(unlink("high.yaml"), 0);

    Host *later = open_plugin(CLAP, PLUGIN_INSTRUMENT, RATE);
    ck_assert_str_eq(text_of(later, PRESET_PARAMETER, number), "low.yaml");
    ck_assert(later->format->restore(later, saved(host)) && host_activate(later));
    later->format->set(later, 0, PRESET_PARAMETER, (float)number);
    later->is_bouncing = true;
    assert_delayed(perform(later, one_note), expected, 0, 0);
    ck_assert_str_eq(text_of(later, PRESET_PARAMETER, number), "High");
}
END_TEST

START_TEST(a_host_that_restores_the_menu_too_keeps_a_later_releases_state)
{
    Host *host = start_plugin(CLAP, PLUGIN_INSTRUMENT, "kalimba");
    const Blob state = saved(host);
    ((uint8_t *)state.bytes)[strlen("TAUTWAVE")]++;

    Host *older = start_plugin(CLAP, PLUGIN_INSTRUMENT, "./low.yaml");
    ck_assert(!older->format->restore(older, state));
    older->format->set(older, 0, PRESET_PARAMETER, (float)value_of(host, PRESET_PARAMETER));
    perform(older, (Part){.n_frames = 1});
    assert_same_state(saved(older), state);
}
END_TEST

static char found[8192];

static void note_found(const char *text)
{
    const size_t length = strlen(found);
    snprintf(found + length, sizeof found - length, "%s ", text ? text : "-");
}

static bool declare_type(const ClapIndexer *indexer, const ClapFileType *type)
{
    note_found(type->extension);
    return indexer;
}

static bool declare_location(const ClapIndexer *indexer, const ClapLocation *location)
{
    note_found(location->location);
    return indexer;
}

static bool begin_preset(const ClapReceiver *receiver, const char *name, const char *key)
{
    (void)name;
    note_found(key);
    return receiver;
}

static void add_plugin(const ClapReceiver *receiver, const ClapPluginId *id)
{
    (void)receiver;
    note_found(id->id);
}

static void describe(const ClapReceiver *receiver, const char *description)
{
    ck_assert(receiver && description);
}

START_TEST(a_browser_finds_each_preset_with_its_plugin)
{
    const ClapDiscovery *factory = clap_entry.get_factory(DISCOVERY_FACTORY);
    const ClapIndexer indexer = {.declare_filetype = declare_type, .declare_location = declare_location};
    const ClapReceiver receiver = {
        .begin_preset = begin_preset, .add_plugin_id = add_plugin, .set_description = describe};
    const ClapProvider *provider =
        factory->create(factory, &indexer, factory->get_descriptor(factory, 0)->id);
    ck_assert(provider->init(provider) &&
              provider->get_metadata(provider, LOCATION_FILE, "./thru.yaml", &receiver) &&
              provider->get_metadata(provider, LOCATION_PLUGIN, NULL, &receiver));
    provider->destroy(provider);
    ASSERT_CONTAINS(found, "yaml yml ");
    ASSERT_CONTAINS(found, "/tautwave/presets - " EFFECT_ID);
    ASSERT_CONTAINS(found, " piano " INSTRUMENT_ID);
    ASSERT_CONTAINS(found, " plate-reverb " EFFECT_ID);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("CLAP");
    TCase *tests = studio_case(suite, "CLAP");
    tcase_add_test(tests, a_note_is_a_midi_note_and_ends_by_its_id);
    tcase_add_loop_test(tests, a_choke_stops_a_drum_whose_key_is_up, 0, 5);
    tcase_add_test(tests, the_host_hears_of_each_notes_end_once);
    tcase_add_test(tests, a_tuning_expression_bends_its_own_note_until_that_is_struck_again);
    tcase_add_test(tests, a_reset_ends_all_sound_and_lifts_the_pedal);
    tcase_add_test(tests, gain_moves_at_its_own_frame);
    tcase_add_test(tests, parameters_are_in_the_state_and_have_the_presets_names);
    tcase_add_test(tests, the_menu_returns_to_the_old_preset_when_one_fails);
    tcase_add_test(tests, the_host_hears_that_no_preset_is_no_choice);
    tcase_add_test(tests, the_menus_texts_are_utf_8);
    tcase_add_test(tests, a_host_that_restores_the_menu_too_keeps_the_stored_preset);
    tcase_add_test(tests, a_host_that_restores_the_menu_too_keeps_a_later_releases_state);
    tcase_add_loop_test(tests, a_host_may_restart_the_plugin_within_its_request, 0, 3);
    tcase_add_test(tests, a_browser_finds_each_preset_with_its_plugin);
    return suite;
}
