// One row of a sheet: its planes and its tables.
#pragma once

#include "kernels/cpu/rows.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define BOTH(r) TW_UNROLLED for (int r = 0; r < 2; r++)

typedef struct SheetRow {
    TwCells *velocity, *xx, *yy, *twist, *rises;
    const TwCells *tables;
    ptrdiff_t n;
} SheetRow;

TW_INLINE SheetRow sheet_row(Rows rows, int y)
{
    const ptrdiff_t n = rows.n_vectors, plane = rows.velocity - rows.moment;
    TwCells *first = rows.moment + y * rows.pitch;
    return (SheetRow){first + plane,
                      first,
                      first + TW_PLANE_YY * plane,
                      first + TW_PLANE_TWIST * plane,
                      first + TW_PLANE_RISES * plane,
                      rows.patterns + (ptrdiff_t)TW_SHEET_TABLES * rows.pattern_of_row[y] * n,
                      n};
}

TW_INLINE TwCells table_at(SheetRow row, TwTable table, ptrdiff_t i)
{
    return row.tables[TW_SHEET_TABLES * i + table];
}
