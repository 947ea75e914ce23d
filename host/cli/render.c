// `tautwave render`
#include "base/error.h"
#include "host/cli/commands.h"
#include "host/cli/interrupt.h"
#include "host/cli/json.h"
#include "host/cli/message.h"
#include "host/cli/render_loop.h"
#include "host/cli/rooms.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Render {
    const Options *options;
    const char *song_path;  // May be NULL.
    Player player;
    TwSoundWriter *writer;
    RenderResult result;
} Render;

TwStatus check_render_usage(const Options *options, TwError *error)
{
    if (!options->output)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "name the file to write with -o OUT.wav");
    return tw_sound_format_check(options->output, options->format, error);
}

static TwStatus prepare(Render *render, TwError *error)
{
    const Options *options = render->options;
    Player *player = &render->player;
    TwStatus status = protect_sources(options, error);
    if (!status)
        status = player_load(player, options->arguments[0], NULL, options, error);
    if (!status)
        status = player_cue_something(player, render->song_path, options, error);
    if (!status)
        status = player_start_for(player, options->engine, options->seconds, error);
    if (status)
        return status;
    catch_interrupts();  // There is something to clean up only from here on.
    status = tw_sound_writer_new(options->output, options->rate, player->info.n_outputs, options->format,
                                 &render->writer, error);
    return status ? status
                  : tw_sound_writer_expect(render->writer, expected_frames(player, options->seconds), error);
}

static double seconds_rendered(const Render *render)
{
    return (double)render->result.n_frames / render->options->rate;
}

static double peak_db(const Render *render)
{
    return 20 * log10((double)tw_sound_writer_peak(render->writer));
}

// The preset's `gain`, in tenths of a decibel, that leaves the peak just below full scale.
static double gain_that_fits(const Render *render)
{
    char *text = tw_preset_json(render->player.preset);
    cJSON *preset = cJSON_Parse(text);
    const double gain_db = cJSON_GetNumberValue(cJSON_GetObjectItem(preset, "gain"));
    cJSON_Delete(preset);
    free(text);
    const double margin_db = 0.01;
    return floor(10 * (gain_db - peak_db(render) - margin_db)) / 10;
}

static TwStatus keep_partial(Render *render, TwError *error)
{
    const TwStatus status = tw_sound_writer_keep_partial(render->writer, error);
    if (status)
        return status;
    const char *kept = tw_sound_writer_kept(render->writer);
    return TW_FAIL(error, TW_BAD_FILE, "interrupted after %.2f s of sound%s%s", seconds_rendered(render),
                   kept ? ", kept in " : "", kept ? kept : "");
}

static TwStatus finish(Render *render, TwError *error)
{
    if (render->result.ending == RENDER_INTERRUPTED)
        return keep_partial(render, error);
    const TwStatus status = tw_sound_writer_finish(render->writer, error);
    if (status != TW_BAD_ARGUMENT || !tw_sound_writer_clips(render->writer))
        return status;
    const TwError cause = *error;
    return TW_FAIL(error, status, "%.900s; it peaks at %+.1f dBFS, and --set gain=%.1f fits", cause.message,
                   peak_db(render), gain_that_fits(render));
}

static void say_warnings(const Render *render)
{
    const Player *player = &render->player;
    player_say_losses(player);
    player_say_empty_song(player, render->song_path, render->options);
    if (player->input.kind == INPUT_FILE && player->input.n_frames == 0)
        say("%s holds no sound; its recording may not have been finished", render->options->input);
    if (player->input.kind == INPUT_IMPULSE)
        say("no key sounds and there is no --input, so this is the response to an impulse");
    if (render->result.ending == RENDER_TAIL_CUT)
        say("cut off: still sounding %d s after the end; --seconds sets another length", MAX_TAIL_SECONDS);
    if (peak_db(render) > 0)
        say("the sound is above full scale, and players will clip it; --set gain=%.1f fits",
            gain_that_fits(render));
}

static void say_summary(const Render *render)
{
    char level[32] = "silent";
    if (isfinite(peak_db(render)))
        snprintf(level, sizeof level, "peak %+.1f dBFS", peak_db(render));
    const uint64_t n_notes = render->player.performance.n_notes;
    say("wrote %s: %.2f s, %llu note%s, %s, %.1f times real time", render->options->output,
        seconds_rendered(render), (unsigned long long)n_notes, plural(n_notes), level,
        seconds_rendered(render) / render->result.compute_seconds);
}

static void print_report(const Render *render)
{
    cJSON *report = json_report_new();
    json_add_render(report, &render->player, &render->result);
    cJSON_AddNumberToObject(report, "peak", tw_sound_writer_peak(render->writer));
    cJSON_AddBoolToObject(report, "tail_cut", render->result.ending == RENDER_TAIL_CUT);
    json_report_end(report, true);
}

static TwStatus perform(Render *render, TwError *error)
{
    // Someone who watches learns the choice at once. A log gets it last, so that a failure stays one line.
    const bool is_watched = isatty(STDERR_FILENO);
    if (is_watched)
        player_say_choice(&render->player);
    say_long_render(&render->player, render->options->seconds);
    const RenderPlan plan = {.writer = render->writer, .seconds = render->options->seconds};
    TwStatus status = render_loop(&render->player, plan, &render->result, error);
    if (status == TW_DEVICE_FAILED && interrupted()) {  // Another rank heard the signal first.
        render->result.ending = RENDER_INTERRUPTED;
        status = TW_OK;
    }
    if (!status)
        status = finish(render, error);
    if (status)
        return status;
    if (!is_watched)
        player_say_choice(&render->player);
    say_warnings(render);
    if (render->options->json)
        print_report(render);
    else
        say_summary(render);
    return TW_OK;
}

TwStatus run_render(const Options *options, TwError *error)
{
    Render render = {.options = options,
                     .song_path = options->n_arguments > 1 ? options->arguments[1] : NULL};
    TwStatus status = prepare(&render, error);
    if (!status)
        status = perform(&render, error);
    tw_sound_writer_free(render.writer);
    player_clear(&render.player);
    return status;
}
