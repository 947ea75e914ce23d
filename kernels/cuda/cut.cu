#include "kernels/cuda/cut.cuh"

#include "kernels/cuda/seams.cuh"
#include "kernels/tables.h"

#include <cmath>
#include <set>

// Tiles wrap round, so where there are several, the fixed ring must not lie on a tile's rim.
enum {
    MARGIN = 4
};
static_assert(MARGIN % 4 == 0, "a sheet's tables are stored by quads");

// Microseconds on an H200. Those of a tile are for a square one, and shrink with its area.
constexpr double BARRIER_US = 2.5, VISIT_US = 1.2, TILE_US = 4, STAGED_TILE_US = 3, STEP_US = 0.1;
constexpr double SWEEP_US[] = {5, 0.83, 1.4, 6};  // By TwSolid.
constexpr double STAYING_SHARE = 0.4;             // Of a visit, for a tile that only renews its halo.
constexpr double WORTH_CUTTING = 0.9;             // Of the time of a grid that fits one tile.
constexpr double STRUCK_SHARE = 0.25;             // How much the shorter rounds under a mallet count.

struct Cover {
    int margin, tiles, points;
};

static Cover cover(int points, int tile, int halo)
{
    if (points <= tile)
        return {0, 1, tile};
    const int stride = tile - 2 * halo, more = tw_parts(points + 2 * MARGIN - tile, stride);
    return {MARGIN, 1 + more, tile + more * stride};
}

static Mesh cut_as(const TwGrid &grid, Tiling tiling, TwHalo halo)
{
    Mesh mesh = {};
    mesh.solid = grid.solid;
    mesh.curved = grid.curved;
    mesh.tiling = tiling;
    mesh.halo = halo;
    const Cover across = cover(grid.width, tile_width(tiling), depth_across(mesh)),
                down = cover(grid.height, tile_height(tiling), halo.depth);
    mesh.tiles_across = across.tiles;
    mesh.tiles_down = down.tiles;
    mesh.margin_left = across.margin;
    mesh.margin_top = down.margin;
    mesh.width = across.points;
    mesh.height = down.points;
    return mesh;
}

// Only a tile above HALF can have more quads under ports than it has patches for.
static bool may_crowd_a_tile(const TwGrid &grid)
{
    std::set<std::pair<int, int>> quads;
    for (int p = 0; p < tw_count_ports(&grid) && !grid.anchors; p++) {
        const TwPort &port = grid.ports[p];
        for (int i = 0; i < quads_across(port) * port.height; i++)
            quads.insert({port.x / 4 + i / port.height, port.y + i % port.height});
    }
    return quads.size() >= BLOCK_PATCH_QUADS;
}

// Such a tile of a sheet would not fit the registers.
static Range tilings_for(const TwGrid &grid)
{
    if (grid.solid == TW_SOLID_STRING)
        return {SHORT_STRING, LONG_STRING + 1};
    return {QUARTER, 1 + (grid.solid == TW_SOLID_SHEET || may_crowd_a_tile(grid) ? HALF : SQUARE)};
}

static int count_waves(const Mesh &mesh, Allowance allowance)
{
    const int n_teams = allowance.n_blocks * (mesh.tiling < QUARTER ? WARPS : 1);
    return static_cast<int>(ceil(static_cast<double>(count_tiles(mesh)) * allowance.n_fields / n_teams));
}

static double size_of(const Mesh &mesh)
{
    return static_cast<double>(tile_width(mesh.tiling)) * tile_height(mesh.tiling) /
           (TW_BLOCK_POINTS * TW_BLOCK_POINTS);
}

static double sweeps_us(const Mesh &mesh, Allowance allowance)
{
    return count_waves(mesh, allowance) * (STEP_US + size_of(mesh) * SWEEP_US[mesh.solid]);
}

// INFINITY if some port leaves no room for a step. An island's rounds are of one step.
static double step_us(const TwGrid &grid, const Mesh &mesh, Allowance allowance)
{
    const TwHalo halo =
        grid.anchors ? TwHalo{mesh.halo.reach, mesh.halo.reach, 0, 0} : find_seams(grid, mesh).halo;
    if (halo.depth < halo.tap_margin + halo.reach + halo.contact_jump)
        return INFINITY;
    const int waves = count_waves(mesh, allowance);
    const double visit_us = VISIT_US + size_of(mesh) * (mesh.staged ? STAGED_TILE_US : TILE_US);
    const double round_us = BARRIER_US + (waves > 1 ? waves : STAYING_SHARE) * visit_us;
    const double rounds =
        (1 - STRUCK_SHARE) / tw_halo_steps(halo, 0) + STRUCK_SHARE / tw_halo_steps(halo, halo.contact_jump);
    return sweeps_us(mesh, allowance) + rounds * round_us;
}

// Any more would leave too little core. A slab's tiles always have halos above and below.
static int deepest_halo(const TwGrid &grid, Tiling tiling, Allowance allowance)
{
    const bool one_row = grid.height <= tile_height(tiling) && !allowance.depth;
    return (one_row ? tile_width(tiling) : tile_height(tiling)) * 3 / 8;
}

Mesh cut_grid(const TwGrid &grid, Allowance allowance)
{
    const Range tilings = tilings_for(grid);
    TwHalo halo = tw_halo(&grid);
    // Deep enough for ports anywhere.
    Mesh best = cut_as(grid, static_cast<Tiling>(tilings.end - 1), halo);
    double best_us = INFINITY;
    for (int t = tilings.first; t < tilings.end; t++) {
        const Tiling tiling = static_cast<Tiling>(t);
        if (grid.width <= tile_width(tiling) && grid.height <= tile_height(tiling) && !allowance.depth) {
            const Mesh whole = cut_as(grid, tiling, tw_halo(&grid));
            return allowance.lone && best_us < WORTH_CUTTING * sweeps_us(whole, allowance) ? best : whole;
        }
        for (halo.depth = halo.reach; halo.depth <= deepest_halo(grid, tiling, allowance); halo.depth++) {
            Mesh mesh = cut_as(grid, tiling, halo);
            mesh.staged = allowance.can_stage && tiling == SQUARE && count_tiles(mesh) > allowance.n_blocks;
            const double us =
                allowance.depth && allowance.depth != halo.depth ? INFINITY : step_us(grid, mesh, allowance);
            if (us < best_us) {
                best = mesh;
                best_us = us;
            }
        }
    }
    return best;
}
