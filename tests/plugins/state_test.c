// What a project stores opens whole, and what cannot open is neither heard nor lost.
#include "base/bytes.h"
#include "tests/plugins/studio.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The stored state was saved from these and the drawing of `bell-drum`.
static const char SCALE[] = "! steps.scl\nFive steps\n5\n240.\n480.\n720.\n960.\n2/1\n";
static const char MODEL[] = "v 0 0 0\nv 2 0 0\nv 0 1.6 0\nv 0 0 1.4\n"
                            "usemtl floor\nf 1 3 2\nusemtl wall\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
static const char WHOLE[] =
    "format: 1\n"
    "name: Everything from files\n"
    "gain: -12\n"
    "tuning: steps.scl\n"
    "bodies:\n"
    "  wire: {type: string, pitch: key, decay: 1}\n"
    "  skin: {type: membrane, shape: skin.png, size: 0.2, wave_speed: 400, decay: 0.2}\n"
    "  air: {type: room, shape: nook.obj, rate: 4000, tail: false,\n"
    "        absorption: {floor: 0.6, wall: 0.2}}\n"
    "exciters:\n"
    "  hammer: {type: mallet, body: wire, at: 0.43, keys: [C4..E4]}\n"
    "  tap: {type: impulse, body: skin, at: [0.5, 0.5], keys: [36]}\n"
    "  clap: {type: impulse, body: air, at: [0.2, 0.2, 0.2], keys: [38]}\n"
    "pickups:\n"
    "  a: {body: wire, at: 0.47, pan: -1}\n"
    "  b: {body: skin, at: [0.45, 0.55], pan: 1}\n"
    "  c: {body: air, at: [0.3, 0.25, 0.15], pan: 1}\n";
static const TwEvent EVERY_BODY[] = {{0, 0x90, 61, 100}, {0, 0x90, 36, 100}, {0, 0x90, 38, 100}};
static const Part every_body = {EVERY_BODY, .n_events = COUNT(EVERY_BODY)};

static void write_whole(void)
{
    size_t n_bytes;
    const char *drawing = read_bytes(SOURCE_DIR "/presets/bell-drum.png", &n_bytes);
    write_bytes("skin.png", drawing, n_bytes);
    write_text("steps.scl", SCALE);
    write_text("nook.obj", MODEL);
    write_text("whole.yaml", WHOLE);
}

static Blob stored_state(void)
{
    Blob state;
    state.bytes = (void *)read_bytes(SOURCE_DIR "/tests/plugins/version-1.state", &state.n_bytes);
    return state;
}

// Files of the same names, with other contents, must not be looked at either.
START_TEST(a_project_opens_whole_without_its_files)
{
    write_whole();
    const Sound expected = rendered("whole.yaml", every_body);
    const Blob state = saved(start_plugin(_i, PLUGIN_INSTRUMENT, "./whole.yaml"));
    ck_assert(unlink("whole.yaml") == 0 && unlink("nook.obj") == 0 && unlink("skin.png") == 0);
    write_text("steps.scl", "nothing");
    const int n_files = count_files();

    Host *host = open_plugin(_i, PLUGIN_INSTRUMENT, RATE);
    ck_assert(host->format->restore(host, state));
    assert_same_state(saved(host), state);
    for (int pass = 0; pass < 2; pass++) {
        host->is_bouncing = pass;
        ck_assert(host_activate(host));
        assert_delayed(perform(host, every_body), expected, 0, 0);
    }
    assert_same_state(saved(host), state);
    ck_assert_int_eq(count_files(), n_files);
}
END_TEST

// A fifth of an octave above middle C on the left, and the drum and the room on the right. A tuning message
// had moved key 62, and channel 2 was a member of a zone, where the wheel bends by 48 semitones.
START_TEST(a_state_of_version_1_opens)
{
    Host *host = open_plugin(_i, PLUGIN_INSTRUMENT, RATE);
    ck_assert(host->format->restore(host, stored_state()) && host_activate(host));
    ck_assert_msg(host->n_errors == 0, "%s", host->log);
    ck_assert_double_eq_tol(key_at(perform(host, (Part){EVERY_BODY, .n_events = 1}), RATE / 10), 62.4, 0.05);
    ck_assert(host_activate(host));
    const TwEvent bent[] = {{0, 0xE1, 0, 62}, {0, 0x91, 62, 100}};
    ck_assert_double_eq_tol(key_at(perform(host, (Part){bent, .n_events = 2}), RATE / 10), 65.5 - 1.5, 0.05);
    for (int i = 1; i < COUNT(EVERY_BODY); i++) {
        ck_assert(host_activate(host));
        ck_assert_float_gt(sound_peak(perform(host, (Part){EVERY_BODY + i, .n_events = 1}), 0, TAKE), 1e-4f);
    }
}
END_TEST

// A controller declares these when it is plugged in, so they are in no recording.
START_TEST(a_project_keeps_zones_bend_ranges_and_tunings)
{
    static const uint8_t c_to_62_and_a_half[] = {0xF0, 0x7F, 0x7F, 8, 2, 0, 1, 60, 62, 64, 0, 0xF7};
    const TwEvent zone_and_range[] = {{0, 0xB0, 101, 0}, {0, 0xB0, 100, 6}, {0, 0xB0, 6, 3},
                                      {0, 0xB2, 101, 0}, {0, 0xB2, 100, 0}, {0, 0xB2, 6, 24}};
    const TwEvent bent[] = {{0, 0xE1, 0, 68}, {0, 0x91, 60, 100}};
    const Part part = {bent, .n_events = COUNT(bent)};
    Host *host = start_plugin(_i, PLUGIN_INSTRUMENT, "./low.yaml");
    const Blob plain = saved(host);
    host->format->send(host, 0, c_to_62_and_a_half, sizeof c_to_62_and_a_half);
    perform(host, (Part){zone_and_range, COUNT(zone_and_range), .n_frames = 64});
    const Blob state = saved(host);
    const Sound heard = perform(host, part);
    ck_assert_double_eq_tol(key_at(heard, RATE / 10), 62.5 + 1.5, 0.05);

    Host *later = start_plugin(_i, PLUGIN_INSTRUMENT, NULL);
    ck_assert(later->format->restore(later, plain) && later->format->restore(later, state));
    assert_same_state(saved(later), state);
    host_run(later, NULL, NULL, 0);
    ck_assert(host_activate(later));
    later->is_bouncing = true;
    assert_delayed(perform(later, part), heard, 0, 0);
    assert_same_state(saved(later), state);

    ck_assert(later->format->restore(later, plain));
    perform(later, (Part){.n_frames = 1});
    assert_same_state(saved(later), state);
}
END_TEST

START_TEST(a_bounce_may_begin_at_once_after_a_restore)
{
    const Blob state = saved(start_plugin(_i, PLUGIN_EFFECT, "./echo.yaml"));
    Host *host = start_plugin(_i, PLUGIN_EFFECT, "./thru.yaml");
    perform(host, (Part){.n_frames = 100});
    ck_assert(host->format->restore(host, state));
    host->is_bouncing = true;
    const Part part = {.input = stereo_noise()};
    assert_delayed(perform(host, part), rendered("echo.yaml", part), 0, 0);
}
END_TEST

static void assert_kept(Host *host, Blob state, const char *cause)
{
    const int n_errors = host->n_errors;
    ck_assert(!host->format->restore(host, state));
    ck_assert_int_eq(host->n_errors, n_errors + 1);
    ck_assert_msg(host_logged(host, cause), "%.2000s", host->log);
    assert_same_state(saved(host), state);
}

// The note that was started before goes on, to the bit.
static void assert_undisturbed(Host *host)
{
    assert_delayed(perform(host, (Part){.n_frames = TAKE - 1}), rendered("low.yaml", one_note), -1, 0);
}

static Host *start_a_note(int format)
{
    Host *host = start_plugin(format, PLUGIN_INSTRUMENT, "./low.yaml");
    perform(host, (Part){one_note.events, 1, .n_frames = 1});
    return host;
}

START_TEST(restoring_the_preset_that_plays_cuts_nothing_off)
{
    Host *host = start_a_note(_i);
    ck_assert(host->format->restore(host, saved(host)));
    assert_undisturbed(host);
}
END_TEST

START_TEST(damaged_state_leaves_the_sound_and_is_saved_back)
{
    Host *host = start_a_note(_i);
    const Blob good = saved(host), state = saved(host);
    uint8_t *bytes = state.bytes;
    // LV2 stores no empty value, and saving one back would lose all that is changed afterwards.
    ck_assert(!host->format->restore(host, (Blob){bytes, 0}) && host_logged(host, "the state is empty"));
    assert_same_state(saved(host), good);
    for (size_t at = 0; at < state.n_bytes; at += at < 12 ? 12 : 13) {
        assert_kept(host, (Blob){bytes, at > 0 ? at : 1}, "the state is damaged");
        bytes[at] ^= 4;
        assert_kept(host, state, "the state is damaged");
        bytes[at] ^= 4;
    }
    bytes[8] = 2;
    assert_kept(host, state, "the state has version 2, and needs a later release");
    assert_undisturbed(host);
    ck_assert(host_activate(host));
    assert_same_state(saved(host), state);
    ck_assert(host->format->choose(host, "./low.yaml"));
    assert_same_state(saved(host), good);
}
END_TEST

static Blob state_of(int format, PluginKind kind, const char *source)
{
    Host *host = open_plugin(format, kind, RATE);
    ck_assert_msg(host->format->choose(host, source), "%s", host->log);
    return saved(host);
}

START_TEST(a_preset_that_fails_leaves_the_sound)
{
    write_text("typo.yaml", "format: 1\nbodys: {}\n");
    write_text("unstable.yaml", UNSTABLE_PRESET);
    const char *const refusals[][2] = {{"./typo.yaml", "typo.yaml:2:1: "},
                                       {"./gone.yaml", "gone.yaml: no such file"},
                                       {"./unstable.yaml", "bodies.wire.cells"},
                                       {"low.yaml", "low.yaml: no such file or shipped preset"},
                                       {"plate-reverb", "it takes no notes; play it in the Tautwave effect"}};
    Host *host = start_a_note(_i);
    const Blob before = saved(host);
    for (int i = 0; i < COUNT(refusals); i++) {
        ck_assert(!host->format->choose(host, refusals[i][0]));
        ck_assert_msg(host_logged(host, refusals[i][1]), "%s", host->log);
        assert_same_state(saved(host), before);
    }
    assert_kept(host, state_of(_i, PLUGIN_INSTRUMENT, "./unstable.yaml"), "The project keeps it");
    assert_kept(host, state_of(_i, PLUGIN_EFFECT, "./thru.yaml"), "thru.yaml: it takes no notes");
    assert_undisturbed(host);

    Host *effect = open_plugin(_i, PLUGIN_EFFECT, RATE);
    ck_assert(!effect->format->choose(effect, "piano"));
    ck_assert(host_logged(effect, "piano: it has no `input` exciter; play it in the Tautwave instrument"));
}
END_TEST

// Eight million cells at 48 kHz are far beyond any CPU, and a GPU is hidden from this program.
START_TEST(a_trial_refuses_what_is_too_heavy)
{
    write_text("huge.yaml",
               "format: 1\n"
               "bodies: {skin: {type: membrane, size: 15, wave_speed: 100, cells: [2800, 2800]}}\n"
               "exciters: {tap: {type: impulse, body: skin, at: [0.4, 0.4]}}\n"
               "pickups: {out: {body: skin, at: [0.5, 0.5]}}\n");
    Host *host = start_a_note(CLAP);
    verdict = BY_TRIAL;
    ck_assert(!host->format->choose(host, "./huge.yaml"));
    ck_assert_msg(host_logged(host, "too heavy to play live on this machine") &&
                      host_logged(host, "shrink body 'skin'"),
                  "%s", host->log);
    assert_undisturbed(host);
}
END_TEST

START_TEST(a_project_that_is_too_heavy_to_play_is_kept_and_bounces)
{
    const Blob state = state_of(_i, PLUGIN_INSTRUMENT, "./high.yaml");
    Host *host = start_a_note(_i);
    verdict = TOO_HEAVY;
    host->format->restore(host, state);
    ck_assert(host_logged(host, "high.yaml is too heavy to play live"));
    assert_same_state(saved(host), state);
    assert_undisturbed(host);

    verdict = TOO_HEAVY;
    ck_assert(host_activate(host));
    for (int pass = 0; pass < 2; pass++) {
        host->is_bouncing = true;
        assert_delayed(perform(host, one_note), rendered("high.yaml", one_note), 0, 0);
        host->is_bouncing = false;
        const TwEvent note[] = {*one_note.events, {RATE / 10, 0xB0, 120, 0}};
        const Part part = {note, .n_events = COUNT(note)};
        assert_delayed(perform(host, part), rendered("low.yaml", part), 0, 0);
    }
    assert_same_state(saved(host), state);
}
END_TEST

// The state's checksum would hide these from the reader of packs.
START_TEST(no_damage_to_a_pack_goes_beyond_a_message)
{
    const Blob state = stored_state();
    TwBytes rest = {state.bytes, state.n_bytes, false};
    tw_take_bytes(&rest, 16);
    tw_take_bytes(&rest, sizeof(float) * tw_take_number(&rest));
    const TwBytes pack = tw_take_run(&rest);
    ck_assert_uint_gt(pack.n_bytes, 300);
    uint8_t *bytes = (uint8_t *)pack.bytes;
    int n_refused = 0;
    for (size_t at = pack.n_bytes - 220; at < pack.n_bytes; at += 7) {  // The triangles.
        TwPreset *preset;
        TwError error;
        ck_assert_int_eq(tw_preset_unpack(bytes, at, &preset, &error), TW_BAD_FILE);
        bytes[at] ^= 0xFF;
        n_refused += tw_preset_unpack(bytes, pack.n_bytes, &preset, &error) != TW_OK;
        bytes[at] ^= 0xFF;
        tw_preset_free(preset);
    }
    ck_assert_int_gt(n_refused, 5);
}
END_TEST

START_TEST(a_pack_keeps_settings)
{
    TwPreset *preset, *again;
    size_t n_bytes;
    ck_assert(!tw_preset_load("low.yaml", (const char *[]){"name=Lower"}, 1, &preset, NULL));
    void *bytes = tw_preset_pack(preset, &n_bytes);
    tw_preset_free(preset);
    ck_assert(!tw_preset_unpack(bytes, n_bytes, &again, NULL));
    free(bytes);
    ck_assert_str_eq(tw_preset_name(again), "Lower");
    ck_assert_str_eq(tw_preset_info(again).origin, "low.yaml");
    tw_preset_free(again);
}
END_TEST

// A file with this text is refused for its comma, but it once was not, and nobody can edit a project's copy.
START_TEST(a_packed_list_is_not_taken_for_decimal_commas)
{
    char text[] = "bodies: {a: {type: bar, pitch: key, overtones: {\"C#5\": [4, 10]}}}";
    TwPreset *preset, *again;
    ck_assert(!tw_preset_parse(text, strlen(text), "a.yaml", NULL, 0, &preset, NULL));
    size_t n_bytes;
    void *bytes = tw_preset_pack(preset, &n_bytes);
    static const char spaced[5] = "4, 10", compact[5] = "4,10 ";
    memcpy(memmem(bytes, n_bytes, spaced, sizeof spaced), compact, sizeof compact);
    memcpy(strchr(text, '4'), compact, sizeof compact);
    ck_assert_int_ne(tw_preset_parse(text, strlen(text), "a.yaml", NULL, 0, &again, NULL), TW_OK);
    TwError error;
    ck_assert_msg(!tw_preset_unpack(bytes, n_bytes, &again, &error), "%s", error.message);
    char *expected = tw_preset_json(preset), *found = tw_preset_json(again);
    ck_assert_str_eq(found, expected);
    free(expected);
    free(found);
    free(bytes);
    tw_preset_free(preset);
    tw_preset_free(again);
}
END_TEST

Suite *test_suite(void)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    Suite *suite = suite_create("plugin state");
    TCase *tests = studio_case(suite, "state");
    if (HAS_IMPORT)
        tcase_add_loop_test(tests, a_project_opens_whole_without_its_files, 0, N_FORMATS);
    else
        puts("SKIPPED: saving a room's model needs assimp");
    const TTest *const in_both[] = {a_state_of_version_1_opens,
                                    a_project_keeps_zones_bend_ranges_and_tunings,
                                    restoring_the_preset_that_plays_cuts_nothing_off,
                                    a_bounce_may_begin_at_once_after_a_restore,
                                    damaged_state_leaves_the_sound_and_is_saved_back,
                                    a_preset_that_fails_leaves_the_sound,
                                    a_project_that_is_too_heavy_to_play_is_kept_and_bounces,
                                    NULL};
    for (int i = 0; in_both[i]; i++)
        tcase_add_loop_test(tests, in_both[i], 0, N_FORMATS);
    tcase_add_test(tests, a_trial_refuses_what_is_too_heavy);
    tcase_add_test(tests, no_damage_to_a_pack_goes_beyond_a_message);
    tcase_add_test(tests, a_pack_keeps_settings);
    tcase_add_test(tests, a_packed_list_is_not_taken_for_decimal_commas);
    return suite;
}
