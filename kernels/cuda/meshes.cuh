// A plan's grids and fields as the kernel wants them.
#pragma once

#include "kernels/cuda/cut.cuh"
#include "kernels/cuda/parcel.cuh"

#include <vector>

// Its tables go into the parcel. A sheet has no `host_patterns`. May throw std::bad_alloc.
Mesh make_mesh(const TwGrid &grid, Allowance allowance, Parcel &tables,
               std::vector<int> *host_patterns = nullptr);

// The pattern of all these rows but the blank ones, or TW_NONE if they differ.
int common_pattern(const int *patterns, int n_rows);

// A coupled grid as its island reads it. The same holds.
TwGrid copy_grid(const TwGrid &grid, Parcel &tables);

// Gives each field of a bank room for the largest of its meshes.
void place_fields(const TwBank &bank, const Mesh *meshes, Parcel &state, Field *fields);
