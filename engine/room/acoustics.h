// What a room's air and walls do to sound, as the weights of kernels/schemes/air.h. All of it is [setup].
#pragma once

#include "engine/room/room.h"

// Of a wall, as a fraction of the air's: a constant, and the peak of each of the room's branches.
typedef struct TwAdmittance {
    double flat;
    double peaks[TW_MAX_BRANCHES];
} TwAdmittance;

// A surface as it is simulated.
typedef struct TwLining {
    bool open;
    TwAdmittance admittance;
    // At random incidence, from 125 Hz: as fitted in the valid band, and as asked above it. 1 if it is open.
    double absorption[TW_OCTAVES];
} TwLining;

typedef struct TwAcoustics {
    TwAir air;          // Complete, and stable.
    TwLining *linings;  // One for each of the body's surfaces, in their order.
    int n_linings;
    double air_loss[TW_OCTAVES];  // Intensity falls by exp(-air_loss) in a metre: the m of Sabine's 4 m V.
    double qualities[TW_MAX_BRANCHES];
    double courant[3];
    double spacing_m[3];
    bool free_field;  // Every surface is open.
    bool is_box;      // Then the linings are its six walls.
    TwError caution;  // One line, as "file:line:column: path: ...", or empty.
} TwAcoustics;

// The grid must be stable without loss; the air's loss takes no more than the margin that is left. This costs
// milliseconds and allocates only the linings, so it can tell air.n_branches before a room is built.
TwStatus tw_acoustics_fit(const TwBodySpec *spec, const TwRoomGrid *grid, TwAcoustics *acoustics,
                          TwError *error);

// Takes one of all zeros too.
void tw_acoustics_release(TwAcoustics *acoustics);

// Between a cell of air and a solid neighbour.
typedef struct TwFace {
    int surface;  // TW_NONE on a head or a shell, which is rigid.
    int axis;
    double area;  // The part of it that counts: |the surface's unit normal . axis|, so 1 in a box.
    // Only for an open surface: the face's distance from the middle of the drives, and the cosine between
    // that direction and the way out of the cell along `axis`.
    double distance_m, cosine;
} TwFace;

// A number that stands for an open face's distance and cosine, as its wall will round them.
int tw_acoustics_aim(const TwAcoustics *acoustics, const TwFace *face);

// The wall of a cell with 1 to 6 such faces. It has no padding, so walls may be compared and hashed as bytes.
// Open faces are rounded here, so that many are equal.
TwWall tw_acoustics_wall(const TwAcoustics *acoustics, const TwFace *faces, int n_faces);
