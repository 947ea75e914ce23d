// The plain baseline's step of a sheet: a thread takes one of the cascade's blocks, and works out all the
// moments that it needs.
#pragma once

#include "kernels/cuda/sheet_tables.cuh"
#include "kernels/schemes/sheet.h"

struct SheetStencil {
    const Mesh &mesh;
    TwCellWeights w;
    int width, height;
    const float *before;
    float *after;

    // Points beyond the grid are those beside fixed ones, so any value serves.
    __device__ int2 nearest(int x, int y) const
    {
        return make_int2(tw_min(tw_max(x, 0), width - 1), tw_min(tw_max(y, 0), height - 1));
    }

    __device__ size_t place(TwPlane plane, int x, int y) const
    {
        const int2 at = nearest(x, y);
        return (static_cast<size_t>(plane) * height + at.y) * width + at.x;
    }

    __device__ float table(TwTable which, int x, int y) const
    {
        const int2 at = nearest(x, y);
        return mesh
            .coefficients[4 * place_of_table(mesh.kinds[mesh.patterns[at.y] + at.x / 4], which) + at.x % 4];
    }

    __device__ float velocity(int x, int y) const
    {
        return before[place(TW_PLANE_VELOCITY, x, y)];
    }

    __device__ float slope(int x, int y, int dx, int dy) const
    {
        return velocity(x + dx, y + dy) - velocity(x, y);
    }

    __device__ TwMoments moments(int x, int y) const
    {
        return tw_next_moments(
            w,
            {before[place(TW_PLANE_MOMENT, x, y)], before[place(TW_PLANE_YY, x, y)],
             before[place(TW_PLANE_TWIST, x, y)]},
            {slope(x, y, 1, 0) - slope(x - 1, y, 1, 0), slope(x, y, 0, 1) - slope(x, y - 1, 0, 1),
             slope(x + 1, y, 0, 1) - slope(x, y, 0, 1)},
            {table(TW_TABLE_XX, x, y), table(TW_TABLE_YY, x, y), table(TW_TABLE_TWIST, x, y)},
            table(TW_TABLE_CROSS, x, y));
    }

    __device__ float east_shear(int x, int y) const
    {
        return tw_east_shear(w, table(TW_TABLE_EAST, x, y), slope(x, y, 1, 0), moments(x, y).xx,
                             moments(x + 1, y).xx);
    }

    __device__ float south_shear(int x, int y) const
    {
        const TwMoments here = moments(x, y);
        return moments(x, y + 1).yy + tw_south_shear_part(w, table(TW_TABLE_SOUTH, x, y), slope(x, y, 0, 1),
                                                          here.yy, here.twist, moments(x - 1, y).twist);
    }

    __device__ float gain(int x, int y) const
    {
        return tw_sheet_gain(w, velocity(x, y), table(TW_TABLE_MOBILITY, x, y), east_shear(x - 1, y),
                             east_shear(x, y), south_shear(x, y - 1), south_shear(x, y));
    }

    __device__ void store(int x, int y, float velocity_gain) const
    {
        if (x >= width || y >= height)
            return;
        const TwMoments next = moments(x, y);
        after[place(TW_PLANE_MOMENT, x, y)] = next.xx;
        after[place(TW_PLANE_YY, x, y)] = next.yy;
        after[place(TW_PLANE_TWIST, x, y)] = next.twist;
        after[place(TW_PLANE_VELOCITY, x, y)] = velocity(x, y) + velocity_gain;
    }

    __device__ void step_block(float cascade, int index) const
    {
        const int x = index % tw_parts(width, 2) * 2, y = index / tw_parts(width, 2) * 2;
        if (y >= height)
            return;
        float rise[2];
        TwDiagonal mobility[2], gains[2];
#pragma unroll
        for (int d = 0; d < 2; d++) {
            const int top = x + d, bottom = x + 1 - d;
            rise[d] = tw_next_rise(before[place(TW_PLANE_RISES, top, y)],
                                   {velocity(top, y), velocity(bottom, y + 1)});
            mobility[d] = {table(TW_TABLE_MOBILITY, top, y), table(TW_TABLE_MOBILITY, bottom, y + 1)};
            gains[d] = {gain(top, y), gain(bottom, y + 1)};
        }
        tw_cascade(cascade * table(TW_TABLE_CASCADE, x, y), rise, mobility, gains);
#pragma unroll
        for (int d = 0; d < 2; d++) {
            after[place(TW_PLANE_RISES, x + d, y)] = rise[d];
            store(x + d, y, gains[d].north);
            store(x + 1 - d, y + 1, gains[d].south);
        }
    }
};
