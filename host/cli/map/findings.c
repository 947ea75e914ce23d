// What the map's times show.
#include "host/cli/map/map.h"

#include <math.h>

const Place *end_of_part(const Map *map, const Place *place)
{
    const Place *end = place;
    while (end < map->places + map->n_places && end->part == place->part)
        end++;
    return end;
}

static double amount(const Place *place, Way way, Quantity quantity)
{
    const Timing *timing = &place->ways[way];
    return quantity == STEP_TIME    ? timing->step_us
           : quantity == START_TIME ? timing->start_ms
                                    : timing->bytes;
}

static Growth growth(const Place *from, const Place *to, Way way, Quantity quantity)
{
    const double before = amount(from, way, quantity);
    return (Growth){from, to, before > 0 ? amount(to, way, quantity) / before : 0};
}

Growth rung_growth(const Map *map, const Place *place, Way way)
{
    if (place == map->places || place[-1].part != place->part || !place->on_ladder ||
        place->specimen.voices != place[-1].specimen.voices)
        return (Growth){0};
    return growth(place - 1, place, way, STEP_TIME);
}

// The rungs seldom lie exactly ten times apart, so the next pair that is farther counts in proportion.
Growth tenfold_growth(const Map *map, const Place *first, Way way, Quantity quantity)
{
    const Place *end = end_of_part(map, first);
    Growth worst = {0};
    for (const Place *from = first, *to = first; first->on_ladder && from < end; from++) {
        while (to < end && specimen_cells(&to->specimen) < 10 * specimen_cells(&from->specimen))
            to++;
        if (to == end)
            break;
        Growth found = growth(from, to, way, quantity);
        found.ratio *= 10 * specimen_cells(&from->specimen) / specimen_cells(&to->specimen);
        worst = found.ratio > worst.ratio ? found : worst;
    }
    return worst;
}

const Place *gpu_overtakes(const Map *map, const Place *first, Way way)
{
    const Place *since = NULL;
    for (const Place *place = first; place < end_of_part(map, first); place++) {
        const double gpu_us = place->ways[ON_GPU].step_us, cpu_us = place->ways[way].step_us;
        if (gpu_us > 0 && cpu_us > 0)
            since = gpu_us >= cpu_us ? NULL : since ? since : place;
    }
    return since;
}

static double job_cost(const Map *map, const Timing *timing)
{
    const Options *options = map->options;
    if (options->seconds == 0)
        return timing->step_us;
    return 1e3 * (timing->start_ms + (timing->threads == 0 ? map->gpu_start_ms : 0)) +
           timing->step_us * options->seconds * options->rate;
}

double behind_best(const Map *map, const Place *place)
{
    double best = INFINITY;
    for (Way way = 0; way < N_WAYS; way++)
        if (place->ways[way].step_us > 0)
            best = fmin(best, job_cost(map, &place->ways[way]));
    return place->ways[AS_CHOSEN].step_us > 0 ? job_cost(map, &place->ways[AS_CHOSEN]) / best : 0;
}
