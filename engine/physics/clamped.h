// The modes of a clamped rectangular plate, which have no closed form.
#pragma once

enum {
    TW_MAX_SHAPES = 8
};

typedef struct TwMode {
    double q;  // The square root of the biharmonic operator's eigenvalue.
    double
        viscous_q;  // The mean of minus the Laplacian over its shape: less than q if the edges are clamped.
} TwMode;

// The grid's modes that are even (0) or odd (1) along each axis, in 1 / m^2 and in no order. They are Ritz
// values from n_shapes polynomials an axis: 5 give the lowest to a hundredth of a cent. Returns how many it
// wrote.
int tw_clamped_modes(const int cells[2], const double size_m[2], const int parity[2], int n_shapes,
                     TwMode modes[TW_MAX_SHAPES * TW_MAX_SHAPES]);
