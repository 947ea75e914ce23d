// `bench map`: places, each timed in up to four ways, and what follows from those times.
#pragma once

#include "audio_io/staged_file.h"
#include "host/cli/options.h"

typedef enum Way {
    ONE_CORE,
    ALL_CORES,
    ON_GPU,
    AS_CHOSEN,  // With the back end and threads left to the engine.
    N_WAYS,
} Way;

// Zeros where nothing was measured.
typedef struct Timing {
    double step_us;   // For a frame: the median over blocks.
    double start_ms;  // From the preset's text until the engine is ready.
    double bytes;     // That the host allocated meanwhile.
    int threads;      // 0 on a GPU.
} Timing;

// What to play. A body of `keys` has `cells` of `cell_m` along each axis that is not 0.
typedef struct Specimen {
    const char *name;  // Of a shipped preset, if there are no keys.
    const char *keys;
    double cell_m;
    int cells[3];
    int voices;                  // Copies that sound at once; 0 if there is one body.
    const char *exciter;         // NULL is an impulse, or noise into a room.
    const char *partner, *link;  // A second body, and what joins the two. Either may be NULL.
} Specimen;

typedef struct Place {
    const char *part;  // Of the map. Places of one part follow each other.
    bool on_ladder;    // They then rise in size.
    Specimen specimen;
    int block;  // 0 leaves it to the size.
    bool live;
    double cells;  // Updated in a frame, once it has been timed.
    Timing ways[N_WAYS];
} Place;

enum {
    MOST_PLACES = 1024
};

typedef struct Map {
    const Options *options;
    char hardware[AS_CHOSEN][256];  // Empty for a way that is not timed.
    double process_ms;              // Processor time before the command began.
    double gpu_start_ms;
    Place places[MOST_PLACES];
    int n_places;
} Map;

// ---- places.c ----

// NULL past the last.
const char *map_part(size_t index);

// Adds that part's places.
void map_lay_out(Map *map, size_t part);

// Along all axes, in all copies of its first body.
double specimen_cells(const Specimen *specimen);

typedef struct PresetText {
    char text[1024];
} PresetText;

PresetText specimen_preset(const Specimen *specimen);

typedef struct PlaceName {
    char text[64];
} PlaceName;

PlaceName place_name(const Place *place);

// ---- timing.c ----

// Finds out which ways there are, and starts the GPU.
TwStatus map_prepare(Map *map, TwError *error);

// In every way. A place that has been timed before keeps the shorter of each time.
TwStatus map_time(const Map *map, Place *place, TwError *error);

// ---- findings.c ----

typedef enum Quantity {
    STEP_TIME,
    START_TIME,
    MEMORY,
    N_QUANTITIES,
} Quantity;

// Between two places of a ladder.
typedef struct Growth {
    const Place *from, *to;
    double ratio;  // 0 if there is no such pair.
} Growth;

#define MOST_FOR_A_RUNG 1.5
#define MOST_FOR_TEN_TIMES 12.0
#define MOST_BEHIND_BEST 1.2

// The place after the last of this one's part.
const Place *end_of_part(const Map *map, const Place *place);

// Of the time of a step, from the place before, if that is a tenth smaller along each axis.
Growth rung_growth(const Map *map, const Place *place, Way way);

// The worst on the ladder that starts at `first`, for ten times the cells.
Growth tenfold_growth(const Map *map, const Place *first, Way way, Quantity quantity);

// From where on that ladder the GPU always beats `way`; NULL if it ends slower.
const Place *gpu_overtakes(const Map *map, const Place *first, Way way);

// The chosen way's time over the best, for a job of --seconds or else an endless one. 0 if it was not timed.
double behind_best(const Map *map, const Place *place);

// ---- report.c ----

extern const char *const WAY_NAMES[N_WAYS];

void print_place(const Map *map, const Place *place);
void print_findings(const Map *map);
void print_map_json(const Map *map);

// ---- chart.c ----

// The time of a step against cells, for each ladder.
TwStatus draw_map(const Map *map, const TwStagedFile *file, TwError *error);
