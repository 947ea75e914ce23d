// The modes of a clamped rectangular plate, which have no closed form.
#pragma once

enum {
    TW_MAX_SHAPES = 8
};

// Square roots of eigenvalues of the grid's biharmonic operator, in 1 / m^2 and in no order, for modes that
// are even (0) or odd (1) along each axis. They are Ritz values from n_shapes polynomials an axis: 5 give the
// lowest to a hundredth of a cent. Returns how many it wrote.
int tw_clamped_modes(const int cells[2], const double size_m[2], const int parity[2], int n_shapes,
                     double roots[TW_MAX_SHAPES * TW_MAX_SHAPES]);
