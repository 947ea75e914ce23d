#include "kernels/cuda/sheet_tables.cuh"

#include "kernels/tables.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

using Kind = std::array<std::array<float, 4>, KIND_TABLES>;

// Those met so far.
struct Kinds {
    std::map<Kind, int> starts;
    std::vector<std::array<float, 4>> quads;

    int start_of(const Kind &kind)
    {
        const int count = static_cast<int>(starts.size());
        const int start = count / KINDS_IN_GROUP * KINDS_IN_GROUP * KIND_TABLES + count % KINDS_IN_GROUP;
        const auto [found, fresh] = starts.try_emplace(kind, start);
        if (fresh)
            quads.resize(place_of_table(start, KIND_TABLES - 1) + 1);
        for (int table = 0; table < KIND_TABLES && fresh; table++)
            quads[place_of_table(start, table)] = kind[table];
        return found->second;
    }
};

// Of the quad that starts at the grid's column x.
static Kind kind_at(const TwGrid &grid, int pattern, int x)
{
    Kind kind = {};
    for (int table = 0; table < KIND_TABLES; table++)
        std::copy_n(tw_table(&grid, table, pattern) + x, tw_min(4, grid.width - x), kind[table].begin());
    return kind;
}

void add_sheet_tables(const TwGrid &grid, Mesh &mesh, Parcel &tables)
{
    const int row_quads = mesh.width / 4;
    Kinds kinds;
    Kind last = {};
    int start = kinds.start_of(last);
    std::vector<int> starts(static_cast<size_t>(1 + grid.n_patterns) * row_quads,
                            start);  // A blank row first.
    for (int p = 0; p < grid.n_patterns; p++) {
        for (int x = 0; x < grid.width; x += 4) {
            const Kind kind = kind_at(grid, p, x);
            if (kind != last)
                start = kinds.start_of(last = kind);
            starts[(1 + p) * row_quads + (mesh.margin_left + x) / 4] = start;
        }
    }
    std::vector<int> patterns(mesh.height, BLANK_PATTERN);
    for (int y = 0; y < grid.height; y++)
        patterns[y + mesh.margin_top] = (1 + grid.pattern_of_row[y]) * row_quads;
    mesh.coefficients = reinterpret_cast<const float *>(tables.add(kinds.quads.data(), kinds.quads.size()));
    mesh.kinds = tables.add(starts.data(), starts.size());
    mesh.patterns = tables.add(patterns.data(), patterns.size());
    mesh.first_common_pattern = TW_NONE;
}
