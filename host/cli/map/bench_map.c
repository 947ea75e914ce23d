// `tautwave bench map`
#include "base/error.h"
#include "host/cli/commands.h"
#include "host/cli/interrupt.h"
#include "host/cli/map/map.h"
#include "host/cli/nearest.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static TwStatus check_part(const char *name, TwError *error)
{
    Nearest nearest = nearest_to(name);
    char all[256] = "";
    for (size_t i = 0; map_part(i); i++) {
        if (strcmp(name, map_part(i)) == 0)
            return TW_OK;
        nearest_consider(&nearest, map_part(i));
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", i > 0 ? ", " : "", map_part(i));
    }
    return TW_FAIL(error, TW_BAD_ARGUMENT, "the map has no part '%.100s'; it has %s%s", name, all,
                   nearest.hint);
}

TwStatus check_bench_map_usage(const Options *options, TwError *error)
{
    if (options->engine.backend == TW_BACKEND_REFERENCE)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "the map is of --backend cpu or cuda, or with auto of both");
    if (options->output && strcasecmp(tw_path_extension(options->output), ".png") != 0)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "cannot write %s: name a .png for the chart", options->output);
    TwStatus status = TW_OK;
    for (size_t i = 0; !status && i < options->n_arguments; i++)
        status = check_part(options->arguments[i], error);
    return status;
}

static bool is_wanted(const Options *options, const char *part)
{
    for (size_t i = 0; i < options->n_arguments; i++)
        if (strcmp(options->arguments[i], part) == 0)
            return true;
    return options->n_arguments == 0;
}

static TwStatus lay_out(Map *map, TwError *error)
{
    bool has_ladder = false;
    for (size_t i = 0; map_part(i); i++)
        if (is_wanted(map->options, map_part(i)))
            map_lay_out(map, i);
    for (int i = 0; i < map->n_places; i++)
        has_ladder |= map->places[i].on_ladder;
    if (map->n_places == 0)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "nothing there has as few as %d cells; raise --max-cells",
                       map->options->max_cells);
    if (map->options->output && !has_ladder)
        return TW_FAIL(error, TW_BAD_ARGUMENT,
                       "the chart shows ladders of sizes; name one too, such as membrane");
    return TW_OK;
}

static bool looks_wrong(const Map *map, const Place *place)
{
    for (Way way = 0; way < AS_CHOSEN; way++)
        if (rung_growth(map, place, way).ratio > MOST_FOR_A_RUNG)
            return true;
    return behind_best(map, place) > MOST_BEHIND_BEST;
}

// Another process can only make a time longer, so what looks wrong gets a second chance.
static TwStatus survey(Map *map, bool prints, TwError *error)
{
    TwStatus status = TW_OK;
    for (Place *place = map->places; !status && place < map->places + map->n_places; place++) {
        status = map_time(map, place, error);
        if (!status && looks_wrong(map, place))
            status = map_time(map, place, error);
        if (!status && prints)
            print_place(map, place);
        if (!status && interrupted())
            status = TW_FAIL(error, TW_BAD_ARGUMENT, "interrupted");
    }
    return status;
}

static TwStatus make_map(Map *map, TwStagedFile *chart, TwError *error)
{
    const char *output = map->options->output;
    TwStatus status = lay_out(map, error);
    if (!status)
        status = map_prepare(map, error);
    if (!status && output) {
        catch_interrupts();
        status = tw_staged_file_open(chart, output, error);
    }
    for (int left = map->options->passes > 0 ? map->options->passes : 1; !status && left > 0; left--)
        status = survey(map, left == 1 && !map->options->json, error);
    if (!status && output)
        status = draw_map(map, chart, error);
    return !status && output ? tw_staged_file_commit(chart, error) : status;
}

TwStatus run_bench_map(const Options *options, TwError *error)
{
    Map *map = calloc(1, sizeof *map);
    if (!map)
        return TW_OUT_OF_MEMORY(error);
    map->options = options;
    TwStagedFile chart = {0};
    const TwStatus status = make_map(map, &chart, error);
    tw_staged_file_discard(&chart);
    if (!status)
        (options->json ? print_map_json : print_findings)(map);
    free(map);
    return status;
}
