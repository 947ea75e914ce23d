// `tautwave view`
#include "base/error.h"
#include "host/cli/commands.h"
#include "host/cli/interrupt.h"
#include "host/cli/json.h"
#include "host/cli/message.h"
#include "host/cli/view/pictures.h"

#include <stdlib.h>
#include <strings.h>

static bool is_film(const Options *options)
{
    return strcasecmp(tw_path_extension(options->output), ".gif") == 0;
}

TwStatus check_view_usage(const Options *options, TwError *error)
{
    if (!options->output)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "name the file to write with -o OUT.png or -o OUT.gif");
    const char *extension = tw_path_extension(options->output);
    if (*extension && strcasecmp(extension, ".png") != 0 && !is_film(options))
        return TW_FAIL(error, TW_BAD_ARGUMENT,
                       "cannot write %s: name a .png for a sheet, or a .gif for an animation",
                       options->output);
    if (options->n_modes > 0 && (is_film(options) || options->from_s >= 0 || options->span_s > 0))
        return TW_FAIL(error, TW_BAD_ARGUMENT,
                       "--modes draws a .png without the field, so it takes no .gif, --from or --span");
    if (options->seconds > 0 && options->from_s >= options->seconds)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "--from is not within --seconds");
    return TW_OK;
}

static TwStatus prepare(Viewing *viewing, TwError *error)
{
    const Options *options = viewing->options;
    TwStatus status = protect_sources(options, error);
    if (!status)
        status = player_load(&viewing->player, options->arguments[0], NULL, options, error);
    if (!status)
        status = player_cue_something(&viewing->player, viewing->song_path, options, error);
    return status ? status : choose_subject(&viewing->player, options->body, &viewing->subject, error);
}

static void report(const Viewing *viewing, const char *kind)
{
    const Subject *subject = &viewing->subject;
    if (viewing->player.engine)
        player_say_choice(&viewing->player);
    say_losses(viewing->result.counters);
    player_say_empty_song(&viewing->player, viewing->song_path, viewing->options);
    if (!viewing->options->json) {
        say("wrote %s: %s of the %s", viewing->options->output, kind,
            subject_caption(subject, subject->frame).text);
        return;
    }
    cJSON *report = json_report_new();
    cJSON_AddStringToObject(report, "picture", kind);
    cJSON_AddStringToObject(report, "body", subject->info.name);
    json_add_numbers(report, (const JsonNumber[]){{"key", subject->frame.key},
                                                  {"frames", (double)viewing->sound.n_frames},
                                                  {"from_seconds", viewing->from_s},
                                                  {0}});
    json_report_end(report, true);
}

TwStatus run_view(const Options *options, TwError *error)
{
    Viewing viewing = {.options = options,
                       .song_path = options->n_arguments > 1 ? options->arguments[1] : NULL};
    PictureMaker *make = options->n_modes > 0 ? make_mode_sheet : is_film(options) ? make_film : make_sheet;
    TwStagedFile file = {0};
    TwStatus status = prepare(&viewing, error);
    if (!status) {
        catch_interrupts();
        status = tw_staged_file_open(&file, options->output, error);
    }
    if (!status)
        status = make(&viewing, &file, error);
    if (!status)
        status = tw_staged_file_commit(&file, error);
    tw_staged_file_discard(&file);
    if (!status)
        report(&viewing, make == make_sheet ? "sheet" : make == make_film ? "animation" : "modes");
    free(viewing.sound.samples);
    player_clear(&viewing.player);
    return status;
}
