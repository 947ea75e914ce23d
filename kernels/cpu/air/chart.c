#include "kernels/cpu/air/chart.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_LINE_CELLS = 32,
    LEAST_DEALT_WIDTH = 48,  // A dealt row has walls in two vectors, which must be a small share.
    CELLS_FOR_A_PAD = 32,    // Dealing gains less than a tenth, so it can afford little padding.
    // Any other kind of cell is the number of its wall.
    SOLID = -1,
    OPEN = -2,
};

typedef struct Kinds {
    int lanes[TW_LANES];
} Kinds;

// The distinct vectors so far, and a hash table of their numbers.
typedef struct Catalogue {
    Kinds *kinds;
    int *slots;  // Twice the capacity. 0 is empty, so they count from 1.
    size_t count, capacity;
} Catalogue;

typedef struct Survey {
    TwChart *chart;
    Kinds *plane;
    bool *pushed;  // For each vector of a line.
    Catalogue catalogue;
    size_t n_stretches, capacity;
    int source, probe;  // The first in the line or after it.
} Survey;

static int *slot_of(const Catalogue *catalogue, const Kinds *kinds)
{
    uint64_t hash = 0;
    for (int i = 0; i < TW_LANES; i++)
        hash = (hash + (uint32_t)kinds->lanes[i]) * 0x9e3779b97f4a7c15U;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        int *slot = &catalogue->slots[i & (2 * catalogue->capacity - 1)];
        if (*slot == 0 || memcmp(&catalogue->kinds[*slot - 1], kinds, sizeof *kinds) == 0)
            return slot;
    }
}

static bool grow(Catalogue *catalogue)
{
    catalogue->capacity = catalogue->capacity ? 2 * catalogue->capacity : 16;
    Kinds *kinds = realloc(catalogue->kinds, catalogue->capacity * sizeof *kinds);
    if (!kinds)
        return false;
    catalogue->kinds = kinds;
    free(catalogue->slots);
    catalogue->slots = calloc(2 * catalogue->capacity, sizeof *catalogue->slots);
    for (size_t i = 0; catalogue->slots && i < catalogue->count; i++)
        *slot_of(catalogue, &kinds[i]) = (int)i + 1;
    return catalogue->slots;
}

// TW_NONE if memory runs out.
static int pattern_of(Catalogue *catalogue, const Kinds *kinds)
{
    if (catalogue->count == catalogue->capacity && !grow(catalogue))
        return TW_NONE;
    int *slot = slot_of(catalogue, kinds);
    if (*slot == 0) {
        catalogue->kinds[catalogue->count++] = *kinds;
        *slot = (int)catalogue->count;
    }
    return *slot - 1;
}

static bool all_are(const Kinds *kinds, int kind)
{
    int differences = 0;
    for (int i = 0; i < TW_LANES; i++)
        differences |= kinds->lanes[i] ^ kind;
    return differences == 0;
}

// Padding that does not touch a dealt row's end can pass for open air, as it stays silent.
static void paint_dealt_row(const TwChart *chart, int *kinds)
{
    for (int i = 0; i < chart->pitch; i++)
        kinds[i] = OPEN;
    if (chart->room->cells[0] < chart->pitch)
        kinds[tw_chart_place(chart, (TwCell){.x = chart->room->cells[0]})] = SOLID;
}

static void paint_plane(const TwChart *chart, int z, int *kinds)
{
    const TwRoom *room = chart->room;
    for (int i = 0, n = chart->n_lines * chart->line_vectors * TW_LANES; i < n; i++)
        kinds[i] = SOLID;
    for (int y = 0; y < room->cells[1]; y++, kinds += chart->pitch) {
        const int row = z * room->cells[1] + y;
        if (chart->dealt)
            paint_dealt_row(chart, kinds);
        for (int r = room->first_run[row]; !chart->dealt && r < room->first_run[row + 1]; r++)
            for (int x = room->runs[r].first, end = room->runs[r].end; x < end; x++)
                kinds[x] = OPEN;
        for (int w = room->first_wall_cell[row]; w < room->first_wall_cell[row + 1]; w++)
            kinds[tw_chart_place(chart, (TwCell){.x = room->wall_cells[w].x})] = room->wall_cells[w].wall;
    }
}

// The first of some cells, from `index` on, that is not before a line of a plane.
static int skip_to(const TwChart *chart, const TwCell *cells, int n_cells, int index, int z, int line)
{
    const int place = line * chart->line_vectors * TW_LANES;
    while (index < n_cells &&
           (cells[index].z < z || (cells[index].z == z && tw_chart_place(chart, cells[index]) < place)))
        index++;
    return index;
}

static bool add_stretch(Survey *survey, TwStretch stretch)
{
    if (survey->n_stretches == survey->capacity) {
        survey->capacity *= 2;
        TwStretch *stretches = realloc(survey->chart->stretches, survey->capacity * sizeof stretch);
        if (!stretches)
            return false;
        survey->chart->stretches = stretches;
    }
    survey->chart->stretches[survey->n_stretches++] = stretch;
    return stretch.pattern != TW_NONE;
}

static bool survey_vector(Survey *survey, int vector, int source)
{
    const TwChart *chart = survey->chart;
    const Kinds *kinds = &survey->plane[vector];
    if (all_are(kinds, SOLID))
        return true;
    const bool at_end = chart->dealt && (vector + 1) % chart->line_vectors < 2;
    if (source == TW_NONE && !at_end && vector > 0 && all_are(kinds, OPEN) && !all_are(kinds - 1, SOLID)) {
        chart->stretches[survey->n_stretches - 1].end++;
        return true;
    }
    return add_stretch(survey,
                       (TwStretch){vector, vector + 1, pattern_of(&survey->catalogue, kinds), source});
}

static bool survey_line(Survey *survey, int z, int line)
{
    const TwChart *chart = survey->chart;
    const TwRoom *room = chart->room;
    const int n = chart->line_vectors, source = survey->source;
    survey->source = skip_to(chart, room->sources, room->n_sources, source, z, line + 1);
    survey->probe = skip_to(chart, room->probes, room->n_probes, survey->probe, z, line + 1);
    memset(survey->pushed, 0, (size_t)n * sizeof *survey->pushed);
    for (int s = source; s < survey->source; s++)
        survey->pushed[tw_chart_place(chart, room->sources[s]) / TW_LANES - line * n] = true;
    for (int i = 0; i < n; i++)
        if (!survey_vector(survey, line * n + i, survey->pushed[i] ? source : TW_NONE))
            return false;
    return true;
}

static bool survey_planes(Survey *survey)
{
    const TwChart *chart = survey->chart;
    const TwRoom *room = chart->room;
    survey->source = skip_to(chart, room->sources, room->n_sources, 0, chart->first_plane, 0);
    survey->probe = skip_to(chart, room->probes, room->n_probes, 0, chart->first_plane, 0);
    TwLine *next = chart->lines;
    *next++ = (TwLine){0, survey->source, survey->probe};
    for (int z = chart->first_plane; z < chart->first_plane + chart->n_planes; z++) {
        paint_plane(chart, z, (int *)survey->plane);
        for (int line = 0; line < chart->n_lines; line++) {
            if (!survey_line(survey, z, line))
                return false;
            *next++ = (TwLine){(int)survey->n_stretches, survey->source, survey->probe};
        }
    }
    return true;
}

static bool make_patterns(TwChart *chart, const Catalogue *catalogue)
{
    const int n_branches = chart->room->air.n_branches;
    const size_t size = TW_FIRST_BRANCH + (size_t)n_branches;
    chart->patterns = tw_cells_new(catalogue->count * size);
    for (size_t p = 0; chart->patterns && p < catalogue->count; p++) {
        for (int lane = 0; lane < TW_LANES; lane++) {
            const int kind = catalogue->kinds[p].lanes[lane];
            const TwWall wall =
                kind >= 0 ? chart->room->walls[kind] : (TwWall){.mobility = kind == OPEN ? 1 : 0};
            TwReal *values = (TwReal *)(chart->patterns + p * size) + lane;
            values[TW_MOBILITY * TW_LANES] = wall.mobility;
            values[TW_EDGE * TW_LANES] = wall.edge;
            values[TW_DRAG * TW_LANES] = wall.drag;
            for (int m = 0; m < n_branches; m++)
                values[(TW_FIRST_BRANCH + m) * TW_LANES] = wall.branches[m];
        }
    }
    return chart->patterns;
}

// Two planes never share a source.
static bool are_alike(const TwStretch *one, const TwStretch *other, ptrdiff_t n)
{
    for (ptrdiff_t i = 0; i < n; i++)
        if (one[i].first != other[i].first || one[i].end != other[i].end || one[i].source != other[i].source)
            return false;
    return true;
}

static bool count_alike(TwChart *chart)
{
    chart->n_alike = calloc((size_t)chart->n_planes, sizeof *chart->n_alike);
    for (int z = chart->n_planes - 1; chart->n_alike && z >= 0; z--) {
        const TwStretch *own = tw_chart_stretch(chart, z, 0), *next = tw_chart_stretch(chart, z + 1, 0);
        const bool alike = z + 1 < chart->n_planes &&
                           tw_chart_stretch(chart, z + 2, 0) - next == next - own &&
                           are_alike(own, next, next - own);
        chart->n_alike[z] = 1 + (alike ? chart->n_alike[z + 1] : 0);
    }
    return chart->n_alike;
}

// It looks at the whole room, so that all its parts agree.
static bool is_quicker_dealt(const TwRoom *room)
{
    const int width = room->cells[0], padding = tw_parts(width, TW_LANES) * TW_LANES - width;
    if (room->air.n_branches > 0 || width < LEAST_DEALT_WIDTH || width < padding * CELLS_FOR_A_PAD)
        return false;
    for (int r = 0; r < room->cells[1] * room->cells[2]; r++)
        if (room->first_run[r + 1] != r + 1 || room->runs[r].end - room->runs[r].first < width)
            return false;
    return TW_LANES > 1;
}

bool tw_chart_init(TwChart *chart, const TwRoom *room, int first_plane, int end_plane)
{
    const bool dealt = is_quicker_dealt(room);
    const int pitch = dealt ? tw_parts(room->cells[0], TW_LANES) * TW_LANES : room->cells[0] + 1;
    const int line_vectors = tw_parts(dealt ? pitch : tw_max(pitch, LEAST_LINE_CELLS), TW_LANES);
    *chart = (TwChart){.room = room,
                       .first_plane = first_plane,
                       .n_planes = end_plane - first_plane,
                       .dealt = dealt,
                       .pitch = pitch,
                       .line_vectors = line_vectors,
                       .n_lines = tw_parts(pitch * room->cells[1], line_vectors * TW_LANES)};
    chart->lines = calloc((size_t)chart->n_planes * (size_t)chart->n_lines + 1, sizeof *chart->lines);
    chart->stretches = calloc(1, sizeof *chart->stretches);
    Survey survey = {.chart = chart,
                     .plane = calloc((size_t)chart->n_lines, (size_t)line_vectors * sizeof(Kinds)),
                     .pushed = calloc((size_t)line_vectors, sizeof(bool)),
                     .capacity = 1};
    const bool done = chart->lines && chart->stretches && survey.plane && survey.pushed &&
                      survey_planes(&survey) && make_patterns(chart, &survey.catalogue) && count_alike(chart);
    free(survey.plane);
    free(survey.pushed);
    free(survey.catalogue.kinds);
    free(survey.catalogue.slots);
    return done;
}

void tw_chart_release(TwChart *chart)
{
    free(chart->lines);
    free(chart->stretches);
    free(chart->n_alike);
    free(chart->patterns);
}
