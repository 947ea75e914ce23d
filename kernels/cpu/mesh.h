// A grid as this build stores it: rows dealt into vectors, and cut into bands.
//
// A surface that threads share is cut into bands of rows, each with its own copy of a halo. A band takes
// several steps alone, and then the halos are refreshed.
#pragma once

#include "kernels/cpu/sweep.h"
#include "kernels/cpu/wide_ports.h"
#include "kernels/halo.h"
#include "kernels/tables.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CELLS_FOR_A_THREAD = 12000,  // Less is not worth an exchange.
    SPARE_BAND_DEPTHS = 8,       // The height of a spare band, in halos.
    MOST_BANDS_EACH = 3,
    ALIAS_BYTES = 4096,  // A load waits for an earlier store that is about a multiple of this away.
    CLEAR_BYTES = 256,   // From such a multiple.
};

// Twice the phases that a band has finished, plus 1 while a thread is at the next; see bands.h. Release makes
// its cells visible first.
typedef struct BandProgress {
    _Alignas(128) atomic_int halves;
} BandProgress;

typedef struct Mesh {
    const TwGrid *grid;
    int first_row, n_rows;  // All the grid's, unless it is a slab.
    int n_vectors;          // In a row.
    int pitch;              // From one row to the next.
    size_t plane;           // From one of a band's planes to the next; see TwPlane.
    PassKind moving;
    TwCells *patterns;
    TwHalo halo;             // Its depth is 0 if one band is the whole grid.
    int n_bands, n_sharing;  // The first is a multiple of the second, which counts threads.
    BandProgress *progress;
    int *columns;  // Where each of the grid's is in a row.
    WidePorts wide;
} Mesh;

// Rows of the grid.
typedef struct Band {
    int first, end;            // With halos.
    int core_first, core_end;  // Without.
} Band;

static int offset_in_row(const Mesh *mesh, int x)
{
    return x % mesh->n_vectors * TW_LANES + x / mesh->n_vectors;
}

// A sheet's bands start at even rows.
static int granule(const TwGrid *grid)
{
    return grid->solid == TW_SOLID_SHEET ? 2 : 1;
}

static int band_start(const Mesh *mesh, int index)
{
    const int row = (int)((int64_t)mesh->n_rows * index / mesh->n_bands);
    return mesh->first_row + (index < mesh->n_bands ? row & -granule(mesh->grid) : row);
}

static Band band_of(const Mesh *mesh, int index)
{
    const int height = mesh->grid->height, first = band_start(mesh, index), end = band_start(mesh, index + 1);
    return (Band){tw_max(0, first - mesh->halo.depth), tw_min(height, end + mesh->halo.depth), first, end};
}

static size_t band_cells(const Mesh *mesh)
{
    return (size_t)tw_count_planes(mesh->grid->solid) * mesh->plane;
}

static size_t field_cells(const Mesh *mesh)
{
    return band_cells(mesh) * (size_t)mesh->n_bands;
}

// `threads` is how many could share one field.
static int count_sharing(const Mesh *mesh, int threads)
{
    const int64_t worthwhile = mesh->grid->n_moving * mesh->n_rows / mesh->grid->height / CELLS_FOR_A_THREAD;
    // A halo reaches no further than the next band's core.
    return tw_max(1,
                  tw_min(worthwhile < threads ? (int)worthwhile : threads, mesh->n_rows / mesh->halo.depth));
}

// Spare bands let quick threads make up for slow ones. The count changes no bit of the result.
static int count_bands(const Mesh *mesh)
{
    const int each = mesh->n_rows / (mesh->n_sharing * SPARE_BAND_DEPTHS * mesh->halo.depth);
    return mesh->n_sharing == 1 ? 1 : mesh->n_sharing * tw_max(1, tw_min(each, MOST_BANDS_EACH));
}

// How near the rows of a group come to aliasing a row that is `offset` vectors away, in bytes.
static int clearance(const Mesh *mesh, size_t offset)
{
    int least = CLEAR_BYTES;
    for (ptrdiff_t r = -GROUP_ROWS; r <= GROUP_ROWS; r++) {
        const ptrdiff_t bytes = labs((ptrdiff_t)offset + r * mesh->pitch) * (ptrdiff_t)sizeof(TwCells);
        if (bytes > ALIAS_BYTES / 2)
            least = tw_min(least, abs((int)((bytes + ALIAS_BYTES / 2) % ALIAS_BYTES) - ALIAS_BYTES / 2));
    }
    return least;
}

// Without this, a membrane that is 2,048 cells wide runs at half speed.
static void space_rows(Mesh *mesh, int band_rows)
{
    mesh->pitch = mesh->n_vectors;
    while (band_rows > 1 && clearance(mesh, 0) < CLEAR_BYTES)
        mesh->pitch++;
    const size_t tight = (size_t)band_rows * (size_t)mesh->pitch;
    mesh->plane = tight;
    for (size_t plane = tight;
         clearance(mesh, mesh->plane) < CLEAR_BYTES && plane < tight + ALIAS_BYTES / sizeof(TwCells); plane++)
        if (clearance(mesh, plane) > clearance(mesh, mesh->plane))
            mesh->plane = plane;
}

// The rows of a plain group share their tables.
static PassKind moving_of(const TwGrid *grid)
{
    bool alike = !grid->curved;
    for (int y = 2; y < grid->height - 1; y++)
        alike &= grid->pattern_of_row[y] == grid->pattern_of_row[1];
    return grid->solid == TW_SOLID_PLATE ? MOVE_PLATE : alike ? MOVE_MEMBRANE : MOVE_CURVED;
}

static void deal_patterns(Mesh *mesh)
{
    const TwGrid *grid = mesh->grid;
    const ptrdiff_t n_tables = tw_count_tables(grid->solid), n = mesh->n_vectors;
    memset(mesh->patterns, 0, (size_t)(grid->n_patterns * n * n_tables) * sizeof(TwCells));
    for (int p = 0; p < grid->n_patterns; p++) {
        for (int x = 0; x < grid->width; x++) {
            const int place = mesh->columns[x];
            TwReal *values =
                (TwReal *)(mesh->patterns + (p * n + place / TW_LANES) * n_tables) + place % TW_LANES;
            for (int table = 0; table < n_tables; table++, values += TW_LANES)
                *values = tw_table(grid, table, p)[x];
        }
    }
}

// A coupled field is one band, as its island steps frame by frame.
static bool mesh_init(Mesh *mesh, const TwGrid *grid, int first_row, int n_rows, bool coupled, int threads)
{
    const int n_vectors = tw_parts(grid->width, TW_LANES);
    *mesh = (Mesh){grid, first_row, n_rows, n_vectors, .moving = moving_of(grid), .halo = tw_halo(grid)};
    mesh->n_sharing = coupled ? 1 : count_sharing(mesh, threads);
    mesh->n_bands = count_bands(mesh);
    if (mesh->n_bands == 1 && n_rows == grid->height)
        mesh->halo.depth = 0;
    space_rows(mesh, tw_parts(n_rows, mesh->n_bands) + granule(grid) - 1 + 2 * mesh->halo.depth);

    mesh->patterns = tw_cells_new((size_t)tw_count_tables(grid->solid) * (size_t)grid->n_patterns *
                                  (size_t)mesh->n_vectors);
    mesh->columns = calloc((size_t)grid->width, sizeof *mesh->columns);
    mesh->progress = aligned_alloc(sizeof(BandProgress), (size_t)mesh->n_bands * sizeof(BandProgress));
    if (!mesh->patterns || !mesh->columns || !mesh->progress)
        return false;
    for (int x = 0; x < grid->width; x++)
        mesh->columns[x] = offset_in_row(mesh, x);
    deal_patterns(mesh);
    return coupled || wide_ports_init(&mesh->wide, grid, n_vectors, mesh->columns);
}

static void mesh_release(Mesh *mesh)
{
    free(mesh->patterns);
    free(mesh->columns);
    free(mesh->progress);
    wide_ports_release(&mesh->wide);
}

// Copies a band's halos from its neighbours' cores.
static void refresh_halos(const Mesh *mesh, TwCells *field, int index)
{
    const Band band = band_of(mesh, index);
    const size_t n = (size_t)mesh->pitch, plane = mesh->plane;
    for (int other = index - 1; other <= index + 1; other += 2) {
        if (other < 0 || other == mesh->n_bands)
            continue;
        const Band source = band_of(mesh, other);
        const int first = tw_max(band.first, source.core_first), end = tw_min(band.end, source.core_end);
        for (size_t at = 0; at < band_cells(mesh); at += plane)
            memcpy(field + (size_t)index * band_cells(mesh) + at + (size_t)(first - band.first) * n,
                   field + (size_t)other * band_cells(mesh) + at + (size_t)(first - source.first) * n,
                   (size_t)(end - first) * n * sizeof(TwCells));
    }
}

static void take_picture(const Mesh *mesh, const TwCells *field, TwView view, float *picture)
{
    for (int j = 0, index = 0; j < view.height; j++) {
        const int y = TW_VIEWED_POINT(j, view.height, mesh->grid->height);
        if (y < mesh->first_row || y >= mesh->first_row + mesh->n_rows)
            continue;
        while (y >= band_of(mesh, index).core_end)
            index++;
        const TwCells *velocity = field + (size_t)index * band_cells(mesh) + mesh->plane;
        const TwReal *row =
            (const TwReal *)(velocity + (ptrdiff_t)(y - band_of(mesh, index).first) * mesh->pitch);
        for (int i = 0; i < view.width; i++)
            picture[j * view.width + i] =
                (float)row[offset_in_row(mesh, TW_VIEWED_POINT(i, view.width, mesh->grid->width))];
    }
}
