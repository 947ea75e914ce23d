#include "host/cli/player.h"

#include "base/error.h"
#include "host/cli/message.h"
#include "host/cli/option_values.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static TwStatus protect(const char *const *sources, size_t n_sources, const char *output, TwError *error)
{
    for (size_t i = 0; i < n_sources; i++)
        if (is_same_file(sources[i], output))
            return TW_FAIL(error, TW_BAD_FILE, "cannot write %s: it is the same file as the input %s", output,
                           sources[i]);
    return TW_OK;
}

TwStatus protect_sources(const Options *options, TwError *error)
{
    if (protect(options->arguments, options->n_arguments, options->output, error) ||
        protect(options->programs, options->n_programs, options->output, error))
        return TW_BAD_FILE;
    return protect(&options->input, 1, options->output, error);
}

// The JSON gives a file by its absolute path, and any other value is no file.
static TwStatus protect_value(const cJSON *object, const char *key, const char *output, TwError *error)
{
    const char *path = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
    return protect(&path, path && *path == '/', output, error);
}

static TwStatus protect_named_files(const TwPreset *preset, const char *output, TwError *error)
{
    char *text = tw_preset_json(preset);
    cJSON *json = cJSON_Parse(text);
    TwStatus status = json ? protect_value(json, "tuning", output, error) : TW_OUT_OF_MEMORY(error);
    if (!status)
        status = protect_value(json, "tuning_map", output, error);
    const cJSON *bodies = cJSON_GetObjectItem(json, "bodies");
    for (const cJSON *body = bodies ? bodies->child : NULL; body && !status; body = body->next)
        status = protect_value(body, "shape", output, error);
    cJSON_Delete(json);
    free(text);
    return status;
}

TwStatus player_load_quietly(Player *player, const char *source, const char *text, const Options *options,
                             TwError *error)
{
    TwStatus status =
        text ? tw_preset_parse(text, strlen(text), source, options->settings, options->n_settings,
                               &player->preset, error)
             : tw_preset_load(source, options->settings, options->n_settings, &player->preset, error);
    if (!status && options->output && access(options->output, F_OK) == 0)
        status = protect_named_files(player->preset, options->output, error);
    if (!status && !player->only_described && tw_rank_launched().count <= 1)
        status = tw_preset_check_memory(player->preset, options->rate, &options->engine, error);
    if (!status)
        status = tw_instrument_new(player->preset, options->rate, &player->instrument, error);
    if (!status)
        player->info = tw_instrument_info(player->instrument);
    return status;
}

void say_caution(const TwInstrument *instrument)
{
    const char *caution = tw_instrument_info(instrument).caution;
    if (*caution)
        say("%s", caution);
}

TwStatus player_load(Player *player, const char *source, const char *text, const Options *options,
                     TwError *error)
{
    const TwStatus status = player_load_quietly(player, source, text, options, error);
    if (!status)
        say_caution(player->instrument);
    return status;
}

static TwStatus arrange(Player *player, const char *song_path, const Options *options, TwError *error)
{
    TwSong song = {0};
    TwStatus status = song_path ? tw_song_load(song_path, &song, error) : TW_OK;
    if (song.length_s > MAX_SECONDS)
        status = TW_FAIL(error, TW_BAD_FILE, "%s lasts %.1f hours; the most is %d", song_path,
                         song.length_s / 3600, MAX_SECONDS / 3600);
    const Score score = {&song, options->midi_channels, options->notes, options->n_notes};
    if (!status)
        status = performance_arrange(&player->performance, &score, player->info.rate, error);
    tw_song_clear(&song);
    return status;
}

TwStatus player_cue(Player *player, const char *song_path, const Options *options, TwError *error)
{
    TwStatus status = arrange(player, song_path, options, error);
    if (status || !options->input)
        return status;
    status = input_open_file(&player->input, options->input, player->info.rate, error);
    if (!status && player->info.n_inputs == 0)
        return TW_FAIL(error, TW_BAD_PRESET, "the preset has no exciter of type input to play %s",
                       options->input);
    return status;
}

TwStatus player_cue_something(Player *player, const char *song_path, const Options *options, TwError *error)
{
    Options cued = *options;
    Note note = default_note(player->info.default_key);
    const bool is_idle = !song_path && options->n_notes == 0 && !options->input;
    if (is_idle && player->info.default_key >= 0) {
        cued.notes = &note;
        cued.n_notes = 1;
    } else if (is_idle && player->info.n_inputs > 0) {
        player->input.kind = INPUT_IMPULSE;
    } else if (is_idle) {
        return TW_FAIL(error, TW_BAD_PRESET, "no key of %s sounds at %d Hz", options->arguments[0],
                       options->rate);
    }
    return player_cue(player, song_path, &cued, error);
}

TwStatus player_start(Player *player, TwEngineConfig config, TwError *error)
{
    config.n_input_channels = input_channels(&player->input);
    player->block = config.block;
    return tw_engine_new(player->instrument, &config, &player->engine, error);
}

TwStatus player_start_for(Player *player, TwEngineConfig config, double seconds, TwError *error)
{
    const int rate = player->info.rate;
    const double input_frames = (double)input_expected_frames(&player->input);
    const double frames =
        seconds > 0 ? seconds * rate : 1 + fmax((double)player->performance.end_frame, input_frames);
    TwKeyUse keys[TW_KEYS] = {{0}};
    performance_count_keys(&player->performance, (uint64_t)ceil(frames), rate, keys);
    const bool known = seconds > 0 || player->input.kind != INPUT_FILE || input_frames > 0;
    config.workload = (TwWorkload){known ? frames / rate : 0, known && seconds == 0, keys};
    return player_start(player, config, error);
}

void player_say_choice(const Player *player)
{
    const TwEngineInfo engine = tw_engine_info(player->engine);
    if (*engine.reason)
        say("chose the %s back end (%s): %s", backend_name(engine.backend), engine.hardware, engine.reason);
    if (*engine.split)
        say("%s", engine.split);
}

void player_say_empty_song(const Player *player, const char *song_path, const Options *options)
{
    if (song_path && player->performance.n_notes == 0)
        say("%s has no notes%s", song_path,
            options->midi_channels == ALL_MIDI_CHANNELS ? "" : " on those channels");
}

void player_say_losses(const Player *player)
{
    say_losses(tw_engine_counters(player->engine));
}

void say_losses(TwCounters counters)
{
    const struct {
        uint64_t count;
        const char *noun, *fate;
    } losses[] = {
        {counters.notes_not_taken, "note", "skipped: no exciter takes the key"},
        {counters.notes_too_high, "note", "skipped: too high for the body at this rate"},
        {counters.voices_stolen, "voice", "stolen: more notes at once than the preset's voices"},
        {counters.bends_clamped, "bend",
         "clamped: wider than the preset's bend_range; widen it, as with --set bend_range=12"},
    };
    for (size_t i = 0; i < sizeof losses / sizeof *losses; i++)
        if (losses[i].count)
            say("%" PRIu64 " %s%s %s", losses[i].count, losses[i].noun, plural(losses[i].count),
                losses[i].fate);
}

void player_rewind(Player *player)
{
    tw_engine_free(player->engine);
    input_close(&player->input);
    performance_clear(&player->performance);
    *player = (Player){.preset = player->preset, .instrument = player->instrument, .info = player->info};
}

void player_clear(Player *player)
{
    player_rewind(player);
    tw_instrument_free(player->instrument);
    tw_preset_free(player->preset);
    *player = (Player){0};
}
