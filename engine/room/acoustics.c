#include "engine/room/acoustics.h"

#include "engine/room/atmosphere.h"
#include "engine/room/fit.h"
#include "engine/room/linings.h"

#include <math.h>
#include <stdlib.h>

TwStatus tw_acoustics_fit(const TwBodySpec *spec, const TwRoomGrid *grid, TwAcoustics *acoustics,
                          TwError *error)
{
    *acoustics = (TwAcoustics){.air = tw_fit_air(spec, grid), .free_field = true, .is_box = !spec->triangles};
    for (int axis = 0; axis < 3; axis++) {
        acoustics->spacing_m[axis] = grid->spacing_m[axis];
        acoustics->courant[axis] = grid->wave_speed / grid->rate / grid->spacing_m[axis];
    }
    for (int octave = 0; spec->air_absorption && octave < TW_OCTAVES; octave++)
        acoustics->air_loss[octave] = tw_air_loss(tw_octave_hz(octave), spec->temperature, spec->humidity);
    for (int i = 0; i < spec->absorption.n_items; i++)
        acoustics->free_field = acoustics->free_field && spec->absorption.items[i].open;
    return tw_fit_linings(&spec->absorption, grid, acoustics, error);
}

void tw_acoustics_release(TwAcoustics *acoustics)
{
    free(acoustics->linings);
    *acoustics = (TwAcoustics){0};
}

// A cell's faces together. Each admittance is multiplied by half its face's Courant number.
typedef struct Sums {
    TwAdmittance admittance;
    double edge;
    double lightening;  // Taken from the cell's mass of 1.
} Sums;

static double aspect_of(const TwAir *air, int axis)
{
    return axis == 0 ? 1 : axis == 1 ? air->aspect_y : air->aspect_z;
}

// The scheme takes the pressure on a face to be that in the middle of the cell. To first order, that adds a
// mass of admittance^2 / 2, which is taken back as far as the cell's missing neighbour leaves room for.
static void add_face(const TwAcoustics *acoustics, int axis, double admittance, double leak, Sums *sums)
{
    const double courant = acoustics->courant[axis];
    sums->admittance.flat += courant / 2 * admittance;
    sums->edge += aspect_of(&acoustics->air, axis) * (1 - leak);
    sums->lightening += fmin(admittance * admittance / 2, courant * courant * (2 - leak) / 4);
}

// In 64ths.
static int cosine_steps(const TwFace *face)
{
    return face->cosine > 1 ? 64 : face->cosine > 0 ? (int)(64 * face->cosine + 0.5) : 0;
}

// In 16ths of an octave, from a metre.
static int distance_steps(const TwAcoustics *acoustics, const TwFace *face)
{
    const double h = acoustics->spacing_m[face->axis];
    return (int)lround(16 * log2(face->distance_m > h ? face->distance_m : h));
}

// A spherical wave from the drives passes a face with the admittance cosine (1 + 1 / (i k r)), whose second
// part is a leak. Where other walls send echoes from all sides, a face is at least as absorbing as a wall can
// be.
static void add_open_face(const TwAcoustics *acoustics, const TwFace *face, Sums *sums)
{
    const double h = acoustics->spacing_m[face->axis];
    const double cosine = cosine_steps(face) / 64.0;
    const double least =
        round(64 * face->area * (acoustics->free_field ? 0.1 : TW_MOST_ABSORBING_ADMITTANCE)) / 64;
    const double distance = exp2(distance_steps(acoustics, face) / 16.0);
    const double leak = h * cosine / distance,
                 spreading = 1 + leak / 2;  // From the cell's middle to the face.
    add_face(acoustics, face->axis, fmax(cosine, least) / (spreading * spreading), leak / spreading, sums);
}

static void add_lined_face(const TwAcoustics *acoustics, const TwFace *face, Sums *sums)
{
    const TwAdmittance *admittance = &acoustics->linings[face->surface].admittance;
    add_face(acoustics, face->axis, face->area * admittance->flat, 0, sums);
    for (int branch = 0; branch < acoustics->air.n_branches; branch++)
        sums->admittance.peaks[branch] +=
            acoustics->courant[face->axis] / 2 * face->area * admittance->peaks[branch];
}

// An edge that was rounded up would be a negative spring, under which the mean pressure grows without bound.
static float round_down(double value)
{
    const float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, 0) : nearest;
}

int tw_acoustics_aim(const TwAcoustics *acoustics, const TwFace *face)
{
    return 65 * distance_steps(acoustics, face) + cosine_steps(face);
}

TwWall tw_acoustics_wall(const TwAcoustics *acoustics, const TwFace *faces, int n_faces)
{
    Sums sums = {0};
    for (const TwFace *face = faces; face < faces + n_faces; face++) {
        if (face->surface == TW_NONE)
            add_face(acoustics, face->axis, 0, 0, &sums);
        else if (acoustics->linings[face->surface].open)
            add_open_face(acoustics, face, &sums);
        else
            add_lined_face(acoustics, face, &sums);
    }
    TwWall wall = {.edge = round_down(sums.edge)};
    double b = sums.admittance.flat;
    for (int i = 0; i < acoustics->air.n_branches; i++) {
        const TwBranch *branch = &acoustics->air.branches[i];
        wall.branches[i] = (float)(sums.admittance.peaks[i] / acoustics->qualities[i]);
        b += (double)wall.branches[i] * branch->d * branch->t;
    }
    wall.mobility = (float)(1 / (1 - sums.lightening + b));
    wall.drag = (float)(b + sums.admittance.flat);
    return wall;
}
