#include "kernels/cuda/meshes.cuh"

#include "kernels/cuda/sheet_tables.cuh"
#include "kernels/tables.h"

#include <algorithm>
#include <map>
#include <vector>

// A mesh's tables on the host.
struct Coefficients {
    std::vector<float> values;
    std::vector<int> patterns;
};

static Coefficients add_coefficients(const TwGrid &grid, Mesh &mesh, Parcel &tables)
{
    const int n_tables = tw_count_tables(grid.solid);
    const size_t pattern_size = n_tables * static_cast<size_t>(mesh.width);
    std::vector<float> coefficients(pattern_size);  // The blank pattern.
    std::vector<int> starts(grid.n_patterns, BLANK_PATTERN), patterns(mesh.height, BLANK_PATTERN);
    for (int p = 0; p < grid.n_patterns; p++) {
        std::vector<float> pattern(pattern_size);
        for (int table = 0; table < n_tables; table++)
            std::copy_n(tw_table(&grid, table, p), grid.width,
                        &pattern[table * mesh.width + mesh.margin_left]);
        if (std::all_of(pattern.begin(), pattern.end(), [](float value) { return value == 0; }))
            continue;
        starts[p] = static_cast<int>(coefficients.size());
        coefficients.insert(coefficients.end(), pattern.begin(), pattern.end());
    }
    for (int y = 0; y < grid.height; y++)
        patterns[y + mesh.margin_top] = starts[grid.pattern_of_row[y]];
    mesh.coefficients = tables.add(coefficients.data(), coefficients.size());
    mesh.patterns = tables.add(patterns.data(), patterns.size());
    return {std::move(coefficients), std::move(patterns)};
}

int common_pattern(const int *patterns, int n_rows)
{
    const int highest = *std::max_element(patterns, patterns + n_rows);
    const auto fits = [=](int pattern) { return pattern == highest || pattern == BLANK_PATTERN; };
    return std::all_of(patterns, patterns + n_rows, fits) ? highest : TW_NONE;
}

// Rows that differ elsewhere may agree within a tile, as inside a disc. A membrane's outline must not pass.
static int common_pattern_of_tile(const Coefficients &coefficients, const Mesh &mesh, int left, int top)
{
    const int width = tile_width(mesh.tiling);
    std::vector<int> rows(&coefficients.patterns[top],
                          &coefficients.patterns[top] + tile_height(mesh.tiling));
    const int highest = *std::max_element(rows.begin(), rows.end());
    const float *mobility = &coefficients.values[highest + left], *edge = mobility + mesh.width;
    if (mesh.curved && std::any_of(edge, edge + width, [](float pull) { return pull != 0; }))
        return TW_NONE;
    for (int &row : rows) {
        const float *its = &coefficients.values[row + left];
        if (row != highest && std::equal(mobility, mobility + width, its) &&
            std::equal(edge, edge + width, its + mesh.width))
            row = highest;
    }
    return common_pattern(rows.data(), tile_height(mesh.tiling));
}

// Other tiles keep their tables in the nearest cache, most of which staging would take.
static void add_common_patterns(const Coefficients &coefficients, Mesh &mesh, Parcel &tables)
{
    std::vector<int> common(count_tiles(mesh));
    for (int tile = 0; tile < count_tiles(mesh); tile++)
        common[tile] = common_pattern_of_tile(
            coefficients, mesh, tile % mesh.tiles_across * (tile_width(mesh.tiling) - 2 * depth_across(mesh)),
            tile / mesh.tiles_across * (tile_height(mesh.tiling) - 2 * mesh.halo.depth));
    mesh.first_common_pattern = common[0];
    if (!std::equal(common.begin() + 1, common.end(), common.begin()))
        mesh.common_patterns = tables.add(common.data(), common.size());
    mesh.staged &= 5 * std::count(common.begin(), common.end(), TW_NONE) < count_tiles(mesh);
}

static void add_sites(const std::vector<TwPort> &ports, Mesh &mesh, Parcel &tables)
{
    std::map<std::pair<int, int>, std::vector<Share>> by_point;
    for (int p = 0; p < mesh.n_drives; p++)
        for (int i = 0; i < ports[p].width * ports[p].height; i++)
            if (ports[p].push[i] != 0)
                by_point[{ports[p].y + i / ports[p].width, ports[p].x + i % ports[p].width}].push_back(
                    {p, ports[p].push[i]});
    std::vector<Site> sites;
    std::vector<Share> shares;
    for (const auto &[point, its_shares] : by_point) {
        sites.push_back({point.second, point.first, static_cast<int>(shares.size()),
                         static_cast<int>(its_shares.size())});
        shares.insert(shares.end(), its_shares.begin(), its_shares.end());
    }
    mesh.n_sites = static_cast<int>(sites.size());
    mesh.sites = tables.add(sites.data(), sites.size());
    mesh.shares = tables.add(shares.data(), shares.size());
}

static float *copy_weights(const TwPort &port, const float *weights, bool padded, Parcel &tables)
{
    const ptrdiff_t pitch = padded ? 4 * quads_across(port) : port.width, lead = padded ? port.x % 4 : 0;
    std::vector<float> rows(pitch * port.height);
    for (ptrdiff_t y = 0; y < port.height; y++)
        std::copy_n(weights + y * port.width, port.width, &rows[y * pitch + lead]);
    return tables.add(rows.data(), rows.size());
}

static TwPort *copy_ports(std::vector<TwPort> ports, bool padded, Parcel &tables)
{
    for (TwPort &port : ports) {
        port.read = copy_weights(port, port.read, padded, tables);
        port.push = copy_weights(port, port.push, padded, tables);
        port.anchors = tables.add(port.anchors, port.anchors ? port.width * port.height : 0);
    }
    return tables.add(ports.data(), ports.size());
}

static TwRecoil *copy_recoils(const TwGrid &grid, Parcel &tables)
{
    return grid.recoils ? tables.add(grid.recoils, tw_count_ports(&grid)) : nullptr;
}

TwGrid copy_grid(const TwGrid &grid, Parcel &tables)
{
    TwGrid copy = grid;
    copy.ports = copy_ports({grid.ports, grid.ports + tw_count_ports(&grid)}, false, tables);
    copy.recoils = copy_recoils(grid, tables);
    copy.anchors = tables.add(grid.anchors, grid.n_anchors);
    copy.pulls = tables.add(grid.pulls, grid.n_pulls);
    return copy;
}

static void add_ports(const TwGrid &grid, Mesh &mesh, Parcel &tables)
{
    mesh.n_drives = grid.n_drives;
    mesh.n_taps = grid.n_taps;
    mesh.n_contacts = grid.n_contacts;
    std::vector<TwPort> ports(grid.ports, grid.ports + tw_count_ports(&grid));
    for (TwPort &port : ports) {
        port.x += mesh.margin_left;
        port.y += mesh.margin_top;
    }
    add_sites(ports, mesh, tables);
    mesh.ports = copy_ports(ports, true, tables);
    mesh.recoils = copy_recoils(grid, tables);
}

Mesh make_mesh(const TwGrid &grid, Allowance allowance, Parcel &tables, std::vector<int> *host_patterns)
{
    Mesh mesh = cut_grid(grid, allowance);
    if (grid.solid == TW_SOLID_SHEET) {
        add_sheet_tables(grid, mesh, tables);
    } else {
        const Coefficients coefficients = add_coefficients(grid, mesh, tables);
        add_common_patterns(coefficients, mesh, tables);
        if (host_patterns)
            *host_patterns = coefficients.patterns;
    }
    if (!grid.anchors)
        add_ports(grid, mesh, tables);
    return mesh;
}

void place_fields(const TwBank &bank, const Mesh *meshes, Parcel &state, Field *fields)
{
    size_t points = 0;
    bool tiled = false;
    for (const Mesh *mesh = meshes + bank.first_grid; mesh < meshes + bank.first_grid + bank.n_grids;
         mesh++) {
        points =
            std::max(points, static_cast<size_t>(mesh->width) * mesh->height * tw_count_planes(mesh->solid));
        tiled |= count_tiles(*mesh) > 1;
    }
    for (Field *field = fields + bank.first_field; field < fields + bank.first_field + bank.n_fields;
         field++) {
        for (int copy = 0; copy < 2; copy++) {
            field->points[copy] = copy == 0 || tiled ? state.reserve<float>(points) : field->points[0];
            field->mallets[copy] =
                copy == 0 || tiled ? state.reserve<TwMalletState>(TW_MAX_STRIKES) : field->mallets[0];
        }
    }
}
