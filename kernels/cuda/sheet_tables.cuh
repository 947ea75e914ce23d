// A sheet's tables on a GPU.
//
// Whole rows of them would overflow the nearest cache, as no two rows of a round sheet are alike. But only
// the quads along an outline differ, so each kind of quad is stored once. Kinds lie in groups, with one cache
// line for each table.
#pragma once

#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/parcel.cuh"

enum {
    KINDS_IN_GROUP = 8,
    KIND_TABLES = TW_TABLE_COLUMN,  // That last one would make every column a kind of its own.
};
static_assert(KIND_TABLES + 1 == TW_SHEET_TABLES);

// In quads from a mesh's coefficients.
TW_INLINE int place_of_table(int kind_start, int table)
{
    return kind_start + table * KINDS_IN_GROUP;
}

// Sets the patterns, kinds and coefficients of a mesh whose left margin is whole quads. May throw
// std::bad_alloc.
void add_sheet_tables(const TwGrid &grid, Mesh &mesh, Parcel &tables);
