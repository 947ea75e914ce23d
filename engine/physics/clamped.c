#include "engine/physics/clamped.h"

#include "kernels/attributes.h"

#include <math.h>
#include <stdbool.h>

enum {
    MAX_CELLS = 1023,  // A finer grid's modes differ from this one's by under a twentieth of a cent.
    MAX_SIZE = TW_MAX_SHAPES * TW_MAX_SHAPES,
};

// Second and fourth differences along one axis, between orthonormal shapes.
typedef struct Axis {
    int n_shapes;
    double second[TW_MAX_SHAPES][TW_MAX_SHAPES], fourth[TW_MAX_SHAPES][TW_MAX_SHAPES];
} Axis;

typedef double Shape[MAX_CELLS + 2];

static double dot(const Shape a, const Shape b, int cells)
{
    double sum = 0;
    for (int i = 1; i <= cells; i++)
        sum += a[i] * b[i];
    return sum;
}

// Polynomials of one parity that vanish at both ends.
static void make_shapes(Shape *shapes, int n_shapes, int cells, int parity)
{
    for (int s = 0; s < n_shapes; s++) {
        for (int i = 0; i <= cells + 1; i++) {
            const double t = 2.0 * i / (cells + 1) - 1;
            shapes[s][i] = s > 0 ? t * t * shapes[s - 1][i] : (1 - t * t) * (parity ? t : 1);
        }
        for (int earlier = 0; earlier <= s; earlier++) {
            const double overlap = dot(shapes[s], shapes[earlier], cells);
            for (int i = 1; i <= cells; i++)
                shapes[s][i] =
                    earlier < s ? shapes[s][i] - overlap * shapes[earlier][i] : shapes[s][i] / sqrt(overlap);
        }
    }
}

static Axis make_axis(int cells, double size_m, int parity, int n_shapes)
{
    cells = tw_min(cells, MAX_CELLS);
    const double h2 = pow(size_m / (cells + 1), 2);
    Axis axis = {.n_shapes = tw_min(n_shapes, (cells + 1 - parity) / 2)};
    Shape shapes[TW_MAX_SHAPES] = {{0}};
    make_shapes(shapes, axis.n_shapes, cells, parity);
    for (int a = 0; a < axis.n_shapes; a++) {
        for (int b = 0; b < axis.n_shapes; b++) {
            const double *u = shapes[a], *w = shapes[b];
            double second = 0, fourth = 2 * (u[1] * w[1] + u[cells] * w[cells]);
            for (int i = 1; i <= cells; i++) {
                const double curvature = 2 * w[i] - w[i - 1] - w[i + 1];
                second += u[i] * curvature;
                fourth += (2 * u[i] - u[i - 1] - u[i + 1]) * curvature;
            }
            axis.second[a][b] = second / h2;
            axis.fourth[a][b] = fourth / (h2 * h2);
        }
    }
    return axis;
}

typedef double Matrix[MAX_SIZE][MAX_SIZE];

// Turns axes p and q of a symmetric matrix by the angle whose tangent is t.
static void rotate(Matrix matrix, int n, int p, int q, double t)
{
    const double c = 1 / sqrt(1 + t * t), s = t * c;
    const double pp = matrix[p][p], qq = matrix[q][q], pq = matrix[p][q];
    for (int i = 0; i < n; i++) {
        const double at_p = matrix[p][i], at_q = matrix[q][i];
        if (i == p || i == q)
            continue;
        matrix[p][i] = matrix[i][p] = c * at_p - s * at_q;
        matrix[q][i] = matrix[i][q] = s * at_p + c * at_q;
    }
    matrix[p][p] = c * c * pp - 2 * s * c * pq + s * s * qq;
    matrix[q][q] = s * s * pp + 2 * s * c * pq + c * c * qq;
    matrix[p][q] = matrix[q][p] = s * c * (pp - qq) + (c * c - s * s) * pq;
}

// Jacobi's method, which keeps small eigenvalues accurate beside large ones. `other` follows into the same
// axes.
static void diagonalise(Matrix matrix, Matrix other, int n)
{
    bool changed = true;
    for (int pass = 0; changed && pass < 30; pass++) {
        changed = false;
        for (int p = 0; p < n; p++) {
            for (int q = p + 1; q < n; q++) {
                if (matrix[p][q] * matrix[p][q] <= 1e-12 * matrix[p][p] * matrix[q][q])
                    continue;
                const double tau = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
                const double t = copysign(1, tau) / (fabs(tau) + sqrt(1 + tau * tau));
                rotate(matrix, n, p, q, t);
                rotate(other, n, p, q, t);
                changed = true;
            }
        }
    }
}

int tw_clamped_modes(const int cells[2], const double size_m[2], const int parity[2], int n_shapes,
                     TwMode modes[TW_MAX_SHAPES * TW_MAX_SHAPES])
{
    const Axis x = make_axis(cells[0], size_m[0], parity[0], n_shapes);
    const Axis y = make_axis(cells[1], size_m[1], parity[1], n_shapes);
    const int n = x.n_shapes * y.n_shapes;
    Matrix fourth, second;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            const int xi = i / y.n_shapes, yi = i % y.n_shapes, xj = j / y.n_shapes, yj = j % y.n_shapes;
            fourth[i][j] = (yi == yj ? x.fourth[xi][xj] : 0) + 2 * x.second[xi][xj] * y.second[yi][yj] +
                           (xi == xj ? y.fourth[yi][yj] : 0);
            second[i][j] = (yi == yj ? x.second[xi][xj] : 0) + (xi == xj ? y.second[yi][yj] : 0);
        }
    }
    diagonalise(fourth, second, n);
    for (int i = 0; i < n; i++)
        modes[i] = (TwMode){sqrt(fourth[i][i]), second[i][i]};
    return n;
}
