// What the engine hands a back end: a plan once, then a request for each buffer.
//
// Notes, pedals, stealing and sleep are all decided before a request is made. What is left is arithmetic:
// advance these fields over these frames, and mix these signals.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TW_MAX_FOOTPRINT = 16,  // Cells along one axis of a port, unless it is on a free bar.
    TW_MAX_STRIKES = 16,    // Mallets in flight at one field.
    TW_WARP_POINTS = 512,   // The longest string that a GPU warp holds, with its ends.
    TW_BLOCK_POINTS = 128,  // The widest surface that a GPU block holds, with its edges.
    TW_VIEW_POINTS = 256,   // Along one axis of a picture; four times as many if it is one row.
    TW_MAX_OVERSAMPLE = 8,  // Steps in a frame.
    TW_NONE = -1,
};

// ---- The plan ----

typedef enum TwSolid {
    TW_SOLID_STRING,    // One axis, tension and stiffness. A bar is one too.
    TW_SOLID_MEMBRANE,  // Two axes, tension.
    TW_SOLID_PLATE,     // Two axes, stiffness.
    TW_SOLID_SHEET,     // Any plate that is not a plain rectangle; see schemes/sheet.h.
} TwSolid;

// What a field keeps for each point. Only a sheet has more than two, and its moment is xx.
typedef enum TwPlane {
    TW_PLANE_MOMENT,
    TW_PLANE_VELOCITY,
    TW_PLANE_YY,
    TW_PLANE_TWIST,
    TW_PLANE_RISES,  // The cascade's, two for each block.
    TW_SHEET_PLANES,
} TwPlane;

// A grid's coefficients for each point. Only a sheet has more than two, and its edge is 1 where it moves.
typedef enum TwTable {
    TW_TABLE_MOBILITY,
    TW_TABLE_EDGE,
    TW_TABLE_XX,
    TW_TABLE_YY,
    TW_TABLE_CROSS,
    TW_TABLE_TWIST,
    TW_TABLE_EAST,  // The viscosity of links.
    TW_TABLE_SOUTH,
    TW_TABLE_CASCADE,  // Of the block that starts at the point.
    TW_TABLE_COLUMN,   // Its x where it moves.
    TW_SHEET_TABLES,
} TwTable;

// The rigid motion that a push of 1 gives a free sheet: level + by_column x + by_row y.
typedef struct TwRecoil {
    float level, by_column, by_row;
} TwRecoil;

// A rectangle of points through which a field is read or pushed.
typedef struct TwPort {
    int x, y, width, height;
    bool reads_moment;  // Of a string, for the force at its end. Otherwise velocity.
    bool joins;         // It is an end of a link that goes both ways.
    float *read;        // By rows.
    float *push;        // `read` times each point's mobility.
    float self;         // The sum of read * push.
    int *anchors;       // On a coupled grid: each point's, or TW_NONE.
} TwPort;

// A point of a coupled grid that drives push. Its steady pulls come first, and then those of rattles.
typedef struct TwAnchor {
    int x, y;
    int first_pull, n_steady, n_pulls;
} TwAnchor;

// A drive's share of an anchor: of its force, and of the mass that its links bring.
typedef struct TwPull {
    int drive;
    float push, load;
} TwPull;

// The points of a body, with the fixed ring around its moving cells. A string is one row.
//
// A room has no patterns and no ports, and its width and height are those of one of its planes.
typedef struct TwGrid {
    const struct TwRoom *room;  // NULL for a solid.
    TwSolid solid;
    int width, height;
    int64_t n_moving;
    // Coefficients for each point, described in schemes/solid.h. Equal rows are stored once.
    int n_patterns;
    int *pattern_of_row;
    float *mobility, *edge;  // [n_patterns][width], one after the other, and then a sheet's other tables.
    TwRecoil *recoils;       // For each port of a free sheet; otherwise NULL.
    bool curved;             // A membrane with an edge coefficient that is not 0.
    // Drives add a signal, taps write one, and contacts are where mallets land; in that order.
    TwPort *ports;
    int n_drives, n_taps, n_contacts;
    TwAnchor *anchors;  // Only in a coupled bank.
    TwPull *pulls;
    int n_anchors, n_pulls;
    bool in_air;  // It is one of a room's heads.
} TwGrid;

// The copies of one body. Each field can take any of the bank's grids, which agree in their numbers of ports.
typedef struct TwBank {
    int first_grid, n_grids;
    int first_field, n_fields;
    bool coupled;      // It has links that go both ways, so its fields always run in coupled islands.
    bool oversampled;  // Its tasks are as crossing.h describes.
    int most_anchors;  // On any of its grids.
} TwBank;

// Sizes of a request's lists.
typedef struct TwCounts {
    int stages, islands, tasks, spans, strikes, wires, sends, couplings;
} TwCounts;

// Signals are rows of frames. The inputs come first, then the outputs, then each joint's force.
typedef struct TwPlan {
    const TwGrid *grids;
    const TwBank *banks;
    int n_grids, n_banks, n_fields;
    int n_signals, n_inputs, n_outputs, n_joints;
    int max_frames;
    TwCounts capacity;
    // For crossing.h. There are no filters unless a bank is oversampled.
    const float *filters;
    int n_filter_gains, n_line_samples;
} TwPlan;

// ---- A request ----

// Described in schemes/solid.h.
typedef struct TwWeights {
    float tension, stiffness, viscosity, drag, aspect;
    float per_newton;  // The velocity that one newton gives one cell in one step.
    float creep;       // A bar's, in place of viscosity.
    float cascade;     // Described in schemes/sheet.h.
} TwWeights;

// Described in schemes/mallet.h.
typedef struct TwMallet {
    float felt, power, per_newton, speed;
} TwMallet;

// Described in schemes/bow.h.
typedef struct TwBow {
    float force, speed, knee, yield, untwisting, easing;
} TwBow;

typedef struct TwContact {
    int bows;
    union {
        TwMallet mallet;
        TwBow bow;
    };
} TwContact;

typedef struct TwStrike {
    int port;
    int state;   // Below TW_MAX_STRIKES; the same for as long as the mallet flies.
    int launch;  // It sets out at the span's first frame.
    TwContact contact;
} TwStrike;

// Frames over which nothing about a field changes. Its strikes share no cell.
typedef struct TwSpan {
    int next;  // The field's next span, or TW_NONE.
    int grid;
    int begin, end;
    int fresh;     // The field starts from rest.
    float retune;  // Scales the field first, so that a leap in pitch adds no energy. Usually 1.
    int first_strike, n_strikes;
    TwWeights weights;
    int factor;  // In an oversampled task: its steps in a frame.
} TwSpan;

// All that one field does in a request. Port i of its drives and taps has signal first_signal + i.
typedef struct TwTask {
    int field;
    int first_span;
    int first_signal;
    int first_wire;  // One for each drive.
    // Above 0, it counts in steps where these comments speak of frames; see crossing.h.
    int oversample, first_line;
} TwTask;

// Described in schemes/mix.h.
typedef struct TwRamp {
    float from, to, per_frame;
    int start;
} TwRamp;

typedef struct TwSend {
    int source;  // A signal, or TW_NONE for a constant 1.
    int begin, end;
    TwRamp gain;
    float load;  // The mass, in cells, that a spring or bridge brings with it; 1 for a rattle; otherwise 0.
} TwSend;

// A signal that is the sum of its sends, in order.
typedef struct TwWire {
    int signal;
    int first_send, n_sends;
} TwWire;

// Described in schemes/joints.h.
typedef enum TwJointKind {
    TW_JOINT_SPRING,
    TW_JOINT_BRIDGE,
    TW_JOINT_RATTLE,
} TwJointKind;

// A drive of a field. Where a bridge holds a string, the port is 0 for its first end and 1 for its last.
typedef struct TwEnd {
    int field;  // TW_NONE for something rigid, or a loose mass.
    int port;
} TwEnd;

// A joint over the frames of a span. It reads its ends, and sends take its force to them.
typedef struct TwCoupling {
    TwJointKind kind;
    int joint;
    int begin, end;
    int fresh;  // It starts relaxed.
    TwEnd from, to;
    float stiffness;  // A spring's newtons per step for each metre a second, or a rattle's `felt`.
    float gap, loose_per_newton;  // A rattle's, in the units of schemes/mallet.h.
} TwCoupling;

// Fields that act on each other within a frame, as schemes/island.h describes. One that is not coupled has a
// single task.
typedef struct TwIsland {
    int first_task, n_tasks;
    int first_wire, n_wires;
    int first_coupling, n_couplings;
    bool coupled;
} TwIsland;

// Islands that read only what earlier stages wrote.
typedef struct TwStage {
    int first_island, n_islands;
} TwStage;

// A picture of a field's velocity as a request leaves it. There is none if its width is 0.
typedef struct TwView {
    int field, grid;
    int width, height;
} TwView;

typedef struct TwRequest {
    int64_t time;  // Of frame 0.
    int n_frames;  // From 1 to the plan's max_frames.
    TwView view;
    TwCounts count;
    TwStage *stages;
    TwIsland *islands;
    TwTask *tasks;
    TwSpan *spans;
    TwStrike *strikes;
    TwWire *wires;  // The outputs come first.
    TwSend *sends;
    TwCoupling *couplings;
    float *input;  // [n_inputs][max_frames]
} TwRequest;

// The lists of a request, which TwCounts counts.
#define TW_EACH_LIST(DO)                                                                                     \
    DO(stages) DO(islands) DO(tasks) DO(spans) DO(strikes) DO(wires) DO(sends) DO(couplings)

// The point of a grid's axis that point `index` of a picture's shows.
#define TW_VIEWED_POINT(index, picture_points, grid_points)                                                  \
    ((2 * (index) + 1) * (grid_points) / (2 * (picture_points)))

// ---- A reply ----

typedef struct TwReply {
    float *output;    // [n_outputs][max_frames]
    uint8_t *broken;  // For each field: set to 1 if a tap of it was not finite, and otherwise left alone.
    float *picture;   // By rows, if the request has a view.
} TwReply;

typedef enum TwFaultKind {
    TW_FAULT_MEMORY,
    TW_FAULT_NO_DEVICE,
    TW_FAULT_DEVICE,
} TwFaultKind;

typedef struct TwFault {
    TwFaultKind kind;
    char message[256];
} TwFault;
