// What the vectors of a room's planes hold: open air, walls, sources or nothing. It grows with the walls'
// area.
//
// A plane is one list of vectors, grouped in lines. A cell's neighbours in its plane are no more than a line
// away. There are two ways to fill the vectors:
//
//     in order    Rows follow each other with one solid cell between them, and vectors are cut from that
//                 without regard to rows. No width wastes lanes, solids can be skipped, and the fewest
//                 vectors have walls.
//     dealt       Each row is a line, dealt as in rows.h. Every load is aligned and neighbours share a
//                 slope, which is quicker for a box with flat walls whose rows nearly fill their vectors.
#pragma once

#include "kernels/cpu/lanes.h"
#include "kernels/room.h"

#define tw_chart_init TW_OF_BUILD(tw_chart_init)
#define tw_chart_release TW_OF_BUILD(tw_chart_release)

// The coefficients of a vector's walls, in this order. Solid lanes have zeros.
enum {
    TW_MOBILITY,
    TW_EDGE,
    TW_DRAG,
    TW_FIRST_BRANCH,
};

// A vector with walls or sources, or at either end of a dealt row, and the open air that follows it.
typedef struct TwStretch {
    int first, end;  // Vectors of its plane.
    int pattern;
    int source;  // Where to start looking for those in that vector. TW_NONE if it has none.
} TwStretch;

// The first of each that is in a line or after it.
typedef struct TwLine {
    int stretch, source, probe;
} TwLine;

typedef struct TwChart {
    const TwRoom *room;
    int first_plane, n_planes;
    bool dealt;
    int pitch;         // Cells from row to row.
    int line_vectors;  // In a line.
    int n_lines;       // In a plane.
    TwLine *lines;     // [plane][line], and one more.
    TwStretch *stretches;
    int *n_alike;  // For each plane: how many from it on differ only in their patterns, and have no sources.
    TwCells *patterns;  // [pattern][TW_FIRST_BRANCH + branches]
} TwChart;

// The chart is to be released even if memory runs out, which returns false.
bool tw_chart_init(TwChart *chart, const TwRoom *room, int first_plane, int end_plane);
void tw_chart_release(TwChart *chart);

// Where a cell is in its plane.
TW_INLINE int tw_chart_place(const TwChart *chart, TwCell cell)
{
    const int n = chart->line_vectors;
    return cell.y * chart->pitch + (chart->dealt ? cell.x % n * TW_LANES + cell.x / n : cell.x);
}

// `plane` counts from the chart's first.
TW_INLINE const TwLine *tw_chart_line(const TwChart *chart, int plane, int line)
{
    return chart->lines + (ptrdiff_t)plane * chart->n_lines + line;
}

TW_INLINE const TwStretch *tw_chart_stretch(const TwChart *chart, int plane, int line)
{
    return chart->stretches + tw_chart_line(chart, plane, line)->stretch;
}
