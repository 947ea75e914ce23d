// From ink to a drawing: one piece of full ink on none, with grey only along its edges.
#include "base/error.h"
#include "engine/preset/drawing.h"
#include "kernels/attributes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SPECK 0.02  // As shares of the body's area.
#define LARGEST_PINHOLE 1e-4

enum {
    HALF_INK = 128,
    MOST_KEPT = 2048,  // Pixels along an axis. A larger body is averaged down.
    MARGIN = 2,
};

// Pixels of one kind that touch.
typedef struct Patch {
    int seed, n_pixels;
    int low[2], high[2];
    int n_runs;
} Patch;

// Of a patch's pixels in one row.
typedef struct Run {
    int first, end;
} Run;

typedef struct Tracer {
    TwInk ink;
    uint8_t *seen;
    Run *queue;  // Holds the last patch's.
} Tracer;

static int ink_at(TwInk ink, int x, int y)
{
    return x < 0 || y < 0 || x >= ink.width || y >= ink.height ? 0 : ink.pixels[(ptrdiff_t)y * ink.width + x];
}

static bool is_dark(int ink)
{
    return ink >= HALF_INK;
}

// Adds the whole run that has this pixel, and returns the x at which it ends.
static int add_run(const Tracer *tracer, Patch *patch, int x, int y)
{
    const int width = tracer->ink.width;
    const uint8_t *row = tracer->ink.pixels + (ptrdiff_t)y * width;
    const bool dark = is_dark(row[x]);
    int first = x, end = x + 1;
    while (first > 0 && is_dark(row[first - 1]) == dark)
        first--;
    while (end < width && is_dark(row[end]) == dark)
        end++;
    memset(tracer->seen + (ptrdiff_t)y * width + first, 1, (size_t)(end - first));
    tracer->queue[patch->n_runs] = (Run){y * width + first, y * width + end};
    *patch = (Patch){patch->seed,
                     patch->n_pixels + end - first,
                     {tw_min(patch->low[0], first), tw_min(patch->low[1], y)},
                     {tw_max(patch->high[0], end - 1), tw_max(patch->high[1], y)},
                     patch->n_runs + 1};
    return end;
}

// Light pixels join at corners too, so that a thin slanted cut is one patch and parts the body.
static Patch flood(const Tracer *tracer, int seed)
{
    const TwInk ink = tracer->ink;
    const bool dark = is_dark(ink.pixels[seed]);
    const uint8_t *seen = tracer->seen;
    Patch patch = {seed, 0, {ink.width, ink.height}, {0, 0}, 0};
    (void)add_run(tracer, &patch, seed % ink.width, seed / ink.width);
    for (int next = 0; next < patch.n_runs; next++) {
        const Run run = tracer->queue[next];
        const int row = run.first / ink.width, first = tw_max(0, run.first - row * ink.width - !dark),
                  end = tw_min(ink.width, run.end - row * ink.width + !dark);
        for (int y = row > 0 ? row - 1 : 1; y <= row + 1 && y < ink.height; y += 2)
            for (int x = first; x < end; x++)
                if (!seen[y * ink.width + x] && is_dark(ink.pixels[y * ink.width + x]) == dark)
                    x = add_run(tracer, &patch, x, y);
    }
    return patch;
}

static void paint(const Tracer *tracer, Patch last, uint8_t ink)
{
    for (const Run *run = tracer->queue; run < tracer->queue + last.n_runs; run++)
        memset(tracer->ink.pixels + run->first, ink, (size_t)(run->end - run->first));
}

// Finds the two largest dark patches, and erases all but the first.
static void keep_largest(const Tracer *tracer, Patch largest[2])
{
    const int n = tracer->ink.width * tracer->ink.height;
    for (int i = 0; i < n; i++) {
        if (tracer->seen[i] || !is_dark(tracer->ink.pixels[i]))
            continue;
        const Patch patch = flood(tracer, i);
        if (patch.n_pixels > largest[0].n_pixels) {
            largest[1] = largest[0];
            largest[0] = patch;
        } else if (patch.n_pixels > largest[1].n_pixels) {
            largest[1] = patch;
        }
    }
    if (largest[1].n_pixels == 0)
        return;
    for (int i = 0; i < n; i++)
        tracer->seen[i] = 0;
    (void)flood(tracer, largest[0].seed);
    for (int i = 0; i < n; i++)
        if (is_dark(tracer->ink.pixels[i]) && !tracer->seen[i])
            tracer->ink.pixels[i] = 0;
}

// A membrane would be pinned down at each.
static void fill_pinholes(const Tracer *tracer, Patch body)
{
    for (int y = body.low[1]; y <= body.high[1]; y++) {
        for (int i = y * tracer->ink.width + body.low[0]; i <= y * tracer->ink.width + body.high[0]; i++) {
            if (tracer->seen[i] || is_dark(tracer->ink.pixels[i]))
                continue;
            const Patch hole = flood(tracer, i);
            if (hole.n_pixels <= LARGEST_PINHOLE * body.n_pixels && hole.low[0] > body.low[0] &&
                hole.low[1] > body.low[1] && hole.high[0] < body.high[0] && hole.high[1] < body.high[1])
                paint(tracer, hole, TW_FULL_INK);
        }
    }
}

// ---- Edges ----

static bool on_edge(TwInk ink, int x, int y)
{
    const bool dark = is_dark(ink_at(ink, x, y));
    return is_dark(ink_at(ink, x - 1, y)) != dark || is_dark(ink_at(ink, x + 1, y)) != dark ||
           is_dark(ink_at(ink, x, y - 1)) != dark || is_dark(ink_at(ink, x, y + 1)) != dark;
}

// The commonest ink away from edges, of the paper and of the body. Neither need be white or black.
static void find_levels(TwInk ink, int levels[2])
{
    int counts[TW_FULL_INK + 1] = {0};
    for (int y = 0; y < ink.height; y += 1 + ink.height / 256)
        for (int x = 0; x < ink.width; x += 1 + ink.width / 256)
            counts[ink_at(ink, x, y)] += !on_edge(ink, x, y);
    levels[0] = 0;
    levels[1] = TW_FULL_INK;
    for (int level = 0; level <= TW_FULL_INK; level++)
        if (counts[level] > counts[levels[is_dark(level)]])
            levels[is_dark(level)] = level;
}

static void stretch_levels(TwInk ink)
{
    int levels[2];
    find_levels(ink, levels);
    uint8_t stretched[TW_FULL_INK + 1];
    for (int level = 0; level <= TW_FULL_INK; level++)
        stretched[level] = (uint8_t)lround(
            TW_FULL_INK * fmin(fmax((double)(level - levels[0]) / (levels[1] - levels[0]), 0), 1));
    for (ptrdiff_t i = 0; i < (ptrdiff_t)ink.width * ink.height; i++)
        ink.pixels[i] = stretched[ink.pixels[i]];
}

// Shading and grain away from the edges are no part of the outline.
static int clean_ink(TwInk ink, int x, int y)
{
    const int own = ink_at(ink, x, y);
    return own == 0 || own == TW_FULL_INK || on_edge(ink, x, y) ? own : TW_FULL_INK * is_dark(own);
}

// The box's side lies as far out as the most ink reaches in the body's last line of pixels and the next.
static double find_side(TwInk ink, Patch body, int axis, int outward)
{
    const int last = outward > 0 ? body.high[axis] : body.low[axis];
    int most = 0, at[2];
    for (at[!axis] = body.low[!axis]; at[!axis] <= body.high[!axis]; at[!axis]++) {
        at[axis] = last;
        const int inner = clean_ink(ink, at[0], at[1]);
        at[axis] += outward;
        most = tw_max(most, inner + clean_ink(ink, at[0], at[1]));
    }
    return last + (outward < 0) + outward * (double)most / TW_FULL_INK;
}

static int mean_ink(TwInk ink, int left, int top, int side)
{
    if (side == 1)
        return clean_ink(ink, left, top);
    int64_t sum = 0;
    for (int y = top; y < top + side; y++)
        for (int x = left; x < left + side; x++)
            sum += clean_ink(ink, x, y);
    return (int)lround((double)sum / side / side);
}

// The perimeter is the sum of the ink's slope.
static void measure(TwDrawing *drawing)
{
    const ptrdiff_t row = drawing->width + 1;
    double perimeter = 0;
    for (int y = 1; y < drawing->height; y++) {
        const uint32_t *s = drawing->sums + y * row + 1;
        for (int x = 1; x < drawing->width; x++, s++) {
            const int32_t east =
                (int32_t)((s[row + 1] - 2 * s[row] + s[row - 1]) - (s[1 - row] - 2 * s[-row] + s[-1 - row]));
            const int32_t south =
                (int32_t)((s[row + 1] - 2 * s[1] + s[1 - row]) - (s[row - 1] - 2 * s[-1] + s[-1 - row]));
            perimeter += east || south ? hypot(east, south) / 2 : 0;
        }
    }
    const double ink = drawing->sums[drawing->height * row + drawing->width];
    drawing->area = fmin(1, ink / (TW_FULL_INK * drawing->sides[0] * drawing->sides[1]));
    drawing->breadth = 2 * ink / perimeter / drawing->sides[0];
}

static TwDrawing *draw(TwInk ink, Patch body)
{
    const int wide = body.high[0] + 1 - body.low[0], tall = body.high[1] + 1 - body.low[1];
    const int scale = (tw_max(wide, tall) + MOST_KEPT - 1) / MOST_KEPT;
    const int width = wide / scale + 2 * MARGIN + 1, height = tall / scale + 2 * MARGIN + 1;
    const int origin[2] = {body.low[0] - MARGIN * scale, body.low[1] - MARGIN * scale};
    const size_t n_bytes = sizeof(TwDrawing) + (size_t)(width + 1) * (size_t)(height + 1) * sizeof(uint32_t);
    TwDrawing *drawing = calloc(1, n_bytes);
    if (!drawing)
        return NULL;
    *drawing = (TwDrawing){.n_bytes = n_bytes, .width = width, .height = height};
    for (int axis = 0; axis < 2; axis++) {
        const double first = find_side(ink, body, axis, -1);
        drawing->corner[axis] = (first - origin[axis]) / scale;
        drawing->sides[axis] = fmax(find_side(ink, body, axis, 1) - first, 0.5) / scale;
    }
    for (int y = 0; y < height; y++) {
        uint32_t *above = drawing->sums + (ptrdiff_t)y * (width + 1) + 1, in_row = 0;
        for (int x = 0; x < width; x++) {
            in_row += (uint32_t)mean_ink(ink, origin[0] + x * scale, origin[1] + y * scale, scale);
            above[width + 1 + x] = above[x] + in_row;
        }
    }
    measure(drawing);
    return drawing;
}

static TwStatus trace(const Tracer *tracer, TwDrawing **drawing, TwError *error)
{
    Patch pieces[2] = {{0}};
    stretch_levels(tracer->ink);
    keep_largest(tracer, pieces);
    if (pieces[0].n_pixels == 0)
        return TW_FAIL(error, TW_BAD_FILE,
                       "has no dark pixels; draw the body dark, on a white or transparent ground");
    if (pieces[1].n_pixels > LARGEST_SPECK * pieces[0].n_pixels)
        return TW_FAIL(error, TW_BAD_FILE,
                       "shows separate pieces, one from pixel (%d, %d) and one from (%d, %d); join them, "
                       "erase one, or make each a body",
                       pieces[0].seed % tracer->ink.width, pieces[0].seed / tracer->ink.width,
                       pieces[1].seed % tracer->ink.width, pieces[1].seed / tracer->ink.width);
    fill_pinholes(tracer, pieces[0]);
    *drawing = draw(tracer->ink, pieces[0]);
    return *drawing ? TW_OK : TW_OUT_OF_MEMORY(error);
}

TwStatus tw_trace(TwInk ink, TwDrawing **drawing, TwError *error)
{
    const size_t n_pixels = (size_t)ink.width * (size_t)ink.height;
    uint8_t *seen = calloc(n_pixels, 1);
    Run *queue = malloc((size_t)(ink.width + 1) / 2 * (size_t)ink.height * sizeof *queue);
    const TwStatus status =
        seen && queue ? trace(&(Tracer){ink, seen, queue}, drawing, error) : TW_OUT_OF_MEMORY(error);
    free(seen);
    free(queue);
    return status;
}
