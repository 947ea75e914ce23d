#include "engine/physics/banded.h"

#include "engine/physics/wide.h"
#include "kernels/attributes.h"

#include <math.h>
#include <string.h>

enum {
    WIDEST = 8  // Sides that are solved for together.
};

static inline void subtract(double *restrict from, const double *restrict values, double factor, int n)
{
    for (int i = 0; i < n; i++)
        from[i] -= factor * values[i];
}

// How far row i reaches before only zeros are left.
static int extent(const TwBanded *matrix, int i)
{
    const double *row = tw_banded_row(matrix, i);
    int last = tw_min(matrix->reach, matrix->n - 1 - i);
    while (last > 0 && row[last] == 0)
        last--;
    return last;
}

TW_WIDE static bool factor_rows(TwBanded *matrix)
{
    for (int i = 0; i < matrix->n; i++) {
        double *row = tw_banded_row(matrix, i);
        if (!(row[0] > 0))
            return false;
        const int last = extent(matrix, i);
        const double scale = 1 / sqrt(row[0]);
        for (int j = 0; j <= last; j++)
            row[j] *= scale;
        for (int j = 1; j <= last; j++)
            subtract(tw_banded_row(matrix, i + j), row + j, row[j], last - j + 1);
    }
    return true;
}

bool tw_banded_factor(TwBanded *matrix)
{
    return factor_rows(matrix);
}

// The compiler would make vectors along the sum, which it may not reorder, or none.
typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

// Row i of n sides, less its neighbours in one direction times `weights`, the farthest first. With a constant
// n, the sums stay in registers.
TW_INLINE void substitute(double *sides, int n, ptrdiff_t to_neighbour, const double *weights,
                          ptrdiff_t to_weight, int reach)
{
    const size_t n_bytes = (size_t)tw_min(n, 2) * sizeof *sides;
    Pair sums[WIDEST / 2] = {{0}};
    for (int side = 0; side < n; side += 2)
        memcpy(&sums[side / 2], sides + side, n_bytes);
    for (int j = reach; j > 0; j--) {
        for (int side = 0; side < n; side += 2) {
            Pair neighbour = {0};
            memcpy(&neighbour, sides + j * to_neighbour + side, n_bytes);
            sums[side / 2] -= weights[j * to_weight] * neighbour;
        }
    }
    for (int side = 0; side < n; side += 2) {
        const Pair solved = sums[side / 2] / weights[0];
        memcpy(sides + side, &solved, n_bytes);
    }
}

// Returns n, the sides that it has solved for.
TW_INLINE int solve_some(const TwBanded *factor, double *sides, ptrdiff_t stride, int n)
{
    for (int i = 0; i < factor->n; i++)
        substitute(sides + i * stride, n, -stride, tw_banded_row(factor, i), -factor->reach,
                   tw_min(i, factor->reach));
    for (int i = factor->n - 1; i >= 0; i--)
        substitute(sides + i * stride, n, stride, tw_banded_row(factor, i), 1, extent(factor, i));
    return n;
}

TW_WIDE static void solve_all(const TwBanded *factor, double *sides, int n_sides)
{
    for (int left = n_sides; left > 0;) {
        double *next = sides + n_sides - left;
        left -= left >= WIDEST ? solve_some(factor, next, n_sides, WIDEST)
                : left >= 6    ? solve_some(factor, next, n_sides, 6)
                : left >= 2    ? solve_some(factor, next, n_sides, 2)
                               : solve_some(factor, next, n_sides, 1);
    }
}

void tw_banded_solve(const TwBanded *factor, double *sides, int n_sides)
{
    solve_all(factor, sides, n_sides);
}
