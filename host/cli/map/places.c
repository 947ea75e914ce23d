// What the map holds.
#include "host/cli/map/map.h"

#include <math.h>
#include <stdio.h>

// Keys and cells that are stable at 48 kHz.
#define STRING "type: string, wave_speed: 200", 0.01
#define BAR(keys) "type: bar, " keys, 0.025
#define MEMBRANE(keys) "type: membrane, wave_speed: 100" keys, 0.003
#define PLATE(keys) "type: plate, thickness: 0.5 mm" keys, 0.0085
#define ROOM(absorption) "type: room, absorption: " absorption, 0.013

#define BOARD "{type: plate, thickness: 0.5 mm, cells: [45, 30], size: [0.4, 0.27], decay: 30}"
#define BRIDGED .partner = BOARD, .link = "type: bridge, to: b"
#define BANDS "[0.05, 0.1, 0.2, 0.35, 0.45, 0.5]"
#define AIR "{type: room, cells: 40, size: 0.52, absorption: 0.1}"

// clang-format off
static const Specimen KINDS[] = {
    {"stiff string", STRING, .cells = {100}},
    {"gliding string", "type: string, wave_speed: 200, nonlinear: 1", 0.01, {100}, .exciter = "pluck"},
    {"oversampled string", "type: string, wave_speed: 200, oversample: 2", 0.01, .cells = {100}},
    {"free bar", BAR("edges: free"), .cells = {40}},
    {"supported bar", BAR("edges: supported"), .cells = {40}},
    {"clamped bar", BAR("edges: clamped"), .cells = {40}},
    {"tine", BAR("edges: clamped-free"), .cells = {40}},
    {"membrane", MEMBRANE(""), .cells = {126, 126}},
    {"odd membrane", MEMBRANE(""), .cells = {131, 67}},
    {"wide membrane", MEMBRANE(""), .cells = {2001, 5}},
    {"tall membrane", MEMBRANE(""), .cells = {5, 2001}},
    {"round membrane", MEMBRANE(", shape: circle"), .cells = {126, 126}},
    {"large round membrane", MEMBRANE(", shape: circle"), .cells = {777, 777}},
    {"supported plate", PLATE(""), .cells = {100, 100}},
    {"clamped plate", PLATE(", edges: clamped"), .cells = {100, 100}},
    {"free plate", PLATE(", edges: free"), .cells = {100, 100}},
    {"thin plate", PLATE(""), .cells = {1001, 9}},
    {"round plate", PLATE(", shape: circle"), .cells = {100, 100}},
    {"gong", PLATE(", shape: circle, nonlinear: 1"), .cells = {100, 100}},
    {"large gong", PLATE(", shape: circle, nonlinear: 1"), .cells = {401, 401}},
    {"flat walls", ROOM("0.1"), .cells = {48, 48, 48}},
    {"banded walls", ROOM(BANDS), .cells = {48, 48, 48}},
    {"open walls", ROOM("open"), .cells = {48, 48, 48}},
    {"odd room", ROOM("0.1"), .cells = {97, 61, 43}},
    {"thin room", ROOM("0.1"), .cells = {5, 150, 150}},
    {"mallet on a string", STRING, {100}, .exciter = "mallet"},
    {"pluck", STRING, {100}, .exciter = "pluck"},
    {"bow", STRING, {100}, .exciter = "bow"},
    {"mallet on a membrane", MEMBRANE(""), {300, 300}, .exciter = "mallet"},
    {"input to a plate", PLATE(""), {100, 100}, .exciter = "input"},
    {"feed", STRING, {100}, .partner = BOARD, .link = "type: feed, to: b", .voices = 16},
    {"spring", STRING, {100}, .partner = BOARD, .link = "type: spring, to: b", .voices = 16},
    {"bridge", STRING, {100}, BRIDGED, .voices = 16},
    {"rattle", STRING, {100}, .link = "type: rattle", .voices = 16},
    {"air", "type: membrane, wave_speed: 100", 0.006, {40, 40}, .partner = AIR, .link = "type: air, to: b"},
};

static const Specimen IN_BLOCKS[] = {
    {"strings", STRING, {100}, .voices = 64},
    {"membrane", MEMBRANE(""), .cells = {300, 300}},
    {"struck plate", PLATE(""), {100, 100}, .exciter = "mallet"},
    {"room", ROOM("0.1"), .cells = {32, 32, 32}},
    {"bridged strings", STRING, {100}, BRIDGED, .voices = 16},
};
// clang-format on

typedef struct Part Part;
struct Part {
    const char *name;
    void (*lay_out)(Map *map, const Part *part);
    Specimen first;        // Of a ladder,
    int most, quick_most;  // and its last cells across, or voices.
};

double specimen_cells(const Specimen *specimen)
{
    double cells = fmax(1, specimen->voices);
    for (int axis = 0; axis < 3; axis++)
        cells *= fmax(1, specimen->cells[axis]);
    return cells;
}

static void add(Map *map, Place place)
{
    const int most = map->options->max_cells;
    if (map->n_places < MOST_PLACES && (most == 0 || specimen_cells(&place.specimen) <= most))
        map->places[map->n_places++] = place;
}

static void lay_kinds(Map *map, const Part *part)
{
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
        add(map, (Place){.part = part->name, .specimen = KINDS[i]});
}

static void lay_blocks(Map *map, const Part *part)
{
    static const int BLOCKS[] = {32, 128, 512, 4096};
    for (size_t i = 0; i < sizeof IN_BLOCKS / sizeof *IN_BLOCKS; i++)
        for (int live = 0; live < 2; live++)
            for (size_t b = 0; b < sizeof BLOCKS / sizeof *BLOCKS; b++)
                add(map,
                    (Place){.part = part->name, .specimen = IN_BLOCKS[i], .block = BLOCKS[b], .live = live});
}

static void lay_presets(Map *map, const Part *part)
{
    for (size_t i = 0; tw_shipped_preset(i); i++)
        add(map, (Place){.part = part->name, .specimen.name = tw_shipped_preset(i)});
}

static int last_rung(const Map *map, const Part *part)
{
    return map->options->quick ? part->quick_most : part->most;
}

static void lay_sizes(Map *map, const Part *part)
{
    Place place = {.part = part->name, .on_ladder = true, .specimen = part->first};
    int *cells = place.specimen.cells;
    for (int n = cells[0]; n <= last_rung(map, part); n += n / 10) {
        for (int axis = 0; axis < 3 && cells[axis] > 0; axis++)
            cells[axis] = n;
        add(map, place);
    }
}

static void lay_voices(Map *map, const Part *part)
{
    Place place = {.part = part->name, .on_ladder = true, .specimen = part->first};
    for (; place.specimen.voices <= last_rung(map, part); place.specimen.voices *= 2)
        add(map, place);
}

static const Part PARTS[] = {
    {.name = "kinds", lay_kinds},
    {"string", lay_sizes, {"string", STRING, .cells = {10}}, 4095, 4095},
    {"bar", lay_sizes, {"free bar", BAR("edges: free"), .cells = {10}}, 254, 254},
    {"membrane", lay_sizes, {"membrane", MEMBRANE(""), .cells = {10, 10}}, 6144, 2100},
    {"disc", lay_sizes, {"round membrane", MEMBRANE(", shape: circle"), .cells = {10, 10}}, 2100, 700},
    {"plate", lay_sizes, {"plate", PLATE(""), .cells = {10, 10}}, 4096, 1200},
    {"gong", lay_sizes, {"gong", PLATE(", shape: circle, nonlinear: 1"), .cells = {10, 10}}, 1200, 300},
    {"room", lay_sizes, {"room", ROOM("0.1"), .cells = {10, 10, 10}}, 512, 160},
    {"banded", lay_sizes, {"banded room", ROOM(BANDS), .cells = {10, 10, 10}}, 256, 90},
    {"strings", lay_voices, {"strings", STRING, {100}, .voices = 1}, 2048, 2048},
    {"membranes", lay_voices, {"membranes", MEMBRANE(""), {126, 126}, .voices = 1}, 2048, 256},
    {"bridged", lay_voices, {"bridged strings", STRING, {100}, BRIDGED, .voices = 1}, 512, 128},
    {"chorus", lay_sizes, {"membranes", MEMBRANE(""), {10, 10}, .voices = 128}, 400, 200},
    {.name = "blocks", lay_blocks},
    {.name = "presets", lay_presets},
};

const char *map_part(size_t index)
{
    return index < sizeof PARTS / sizeof *PARTS ? PARTS[index].name : NULL;
}

void map_lay_out(Map *map, size_t part)
{
    PARTS[part].lay_out(map, &PARTS[part]);
}

// Its cells plus `more`, times `unit`, along each axis.
static PlaceName along_axes(const Specimen *specimen, const char *between, int more, double unit)
{
    PlaceName list = {""};
    for (int axis = 0, used = 0; axis < 3 && specimen->cells[axis] > 0; axis++)
        used += snprintf(list.text + used, sizeof list.text - (size_t)used, "%s%g", axis > 0 ? between : "",
                         (specimen->cells[axis] + more) * unit);
    return list;
}

// A solid rings for much longer than it is timed, and noise keeps a room sounding.
PresetText specimen_preset(const Specimen *specimen)
{
    const bool room = specimen->cells[2] > 0;
    Specimen written = *specimen;
    if (!room && written.cells[1] == written.cells[0])  // A circle takes only one number.
        written.cells[1] = 0;
    const bool listed = written.cells[1] > 0;
    const char *opening = listed ? "[" : "", *closing = listed ? "]" : "";
    const char *exciter = specimen->exciter ? specimen->exciter : room ? "input" : "impulse";
    PresetText preset;
    snprintf(preset.text, sizeof preset.text,
             "voices: %d\n"
             "bodies: {a: {%s, cells: %s%s%s, size: %s%s%s%s%s}%s%s}\n"
             "exciters: {x: {type: %s, body: a}}\n"
             "links: {%s%s%s}\n",
             specimen->voices > 0 ? specimen->voices : 1, specimen->keys, opening,
             along_axes(&written, ", ", 0, 1).text, closing, opening,
             along_axes(&written, ", ", !room, specimen->cell_m).text, closing,
             room ? "" : ", decay: 30, decay_high: 10", specimen->voices > 0 ? ", per_note: true" : "",
             specimen->partner ? ", b: " : "", specimen->partner ? specimen->partner : "", exciter,
             specimen->link ? "y: {from: a, " : "", specimen->link ? specimen->link : "",
             specimen->link ? "}" : "");
    return preset;
}

PlaceName place_name(const Place *place)
{
    const Specimen *specimen = &place->specimen;
    char copies[16] = "", block[32] = "";
    if (specimen->voices > 0)
        snprintf(copies, sizeof copies, " %d of", specimen->voices);
    if (place->block > 0)
        snprintf(block, sizeof block, ", %s %d", place->live ? "live" : "render", place->block);
    PlaceName name;
    snprintf(name.text, sizeof name.text, "%.20s%s%.9s%s%.14s%.13s", specimen->name,
             specimen->keys ? "," : "", copies, specimen->keys ? " " : "",
             along_axes(specimen, "x", 0, 1).text, block);
    return name;
}
