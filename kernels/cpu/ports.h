// The drives, mallets and taps that act in one band of a field over some frames.
#pragma once

#include "kernels/cpu/mesh.h"
#include "kernels/cpu/sheet.h"

#include "kernels/schemes/contact.h"

#include <limits.h>

// Frames of one span that every band takes before halos are refreshed.
typedef struct Round {
    const Mesh *mesh;
    const TwSpan *span;
    const TwStrike *strikes;
    const TwWire *wires;
    int begin, end;
    TwCells *field;
    const TwMalletState *mallets_before;  // Every band that sees a mallet follows it,
    TwMalletState *mallets_after;         // and the one that owns it stores it.
    TwReal *signals;                      // The task's first.
    ptrdiff_t signal_stride;
    uint8_t *broken;  // The field's flag.
} Round;

// A port within one band.
typedef struct Touch {
    const TwPort *port;
    const int *offsets;
    const float *read, *push;  // From its first row in the band.
    const WideWeights *wide;   // In their place, if it is not NULL.
    int width, n_vectors;
    TwReal *points;   // The start of its first row in the band.
    int row, n_rows;  // Of the band.
    TwReal *signal;
} Touch;

typedef struct Flight {
    Touch touch;
    const TwStrike *strike;
    TwMalletState state;
} Flight;

// The ports that act in a band.
typedef struct Ports {
    const Touch *drives, *taps;  // One list, in that order.
    TwReal per_newton;
    ptrdiff_t row_points;
    int n_drives, n_taps, n_flights;
    Flight flights[TW_MAX_STRIKES];
} Ports;

static Touch touch_of(const Round *round, Band band, Rows rows, int index)
{
    const TwPort *port = &round->mesh->grid->ports[index];
    const int first = tw_max(port->y, band.first), end = tw_min(port->y + port->height, band.end);
    if (first >= end)
        return (Touch){.port = port};
    const int first_weight = (first - port->y) * port->width;
    TwCells *plane = port->reads_moment ? rows.moment : rows.velocity;
    return (Touch){.port = port,
                   .offsets = round->mesh->columns + port->x,
                   .points = (TwReal *)(plane + (first - band.first) * rows.pitch),
                   .read = port->read + first_weight,
                   .push = port->push + first_weight,
                   .wide = wide_weights(&round->mesh->wide, index),
                   .width = port->width,
                   .n_vectors = (int)rows.n_vectors,
                   .row = first - band.first,
                   .n_rows = end - first};
}

static bool owns(Band band, const TwPort *port)
{
    const int middle = port->y + port->height / 2;
    return band.core_first <= middle && middle < band.core_end;
}

static bool launches(const Round *round, const TwStrike *strike)
{
    return strike->launch && round->begin == round->span->begin;
}

// As the round finds it.
static TwMalletState mallet_of(const Round *round, const TwStrike *strike)
{
    return launches(round, strike) ? tw_contact_launch(&strike->contact)
                                   : round->mallets_before[strike->state];
}

// One that has been caught stays so for the rest of its span.
static bool flies(const Round *round, const TwStrike *strike)
{
    return launches(round, strike) || !tw_mallet_caught(round->mallets_before[strike->state]);
}

static void find_ports(const Round *round, Band band, Rows rows, Touch *touches, Ports *ports)
{
    const TwGrid *grid = round->mesh->grid;
    int n = 0;
    ports->n_drives = 0;
    for (int i = 0; i < grid->n_drives + grid->n_taps; i++) {
        const bool drive = i < grid->n_drives;
        if (drive ? round->wires[i].n_sends == 0 : !owns(band, &grid->ports[i]))
            continue;
        touches[n] = touch_of(round, band, rows, i);
        touches[n++].signal = round->signals + i * round->signal_stride;
        ports->n_drives += drive;
    }
    ports->per_newton = round->span->weights.per_newton;
    ports->row_points = rows.pitch * TW_LANES;
    ports->drives = touches;
    ports->taps = touches + ports->n_drives;
    ports->n_taps = n - ports->n_drives;

    ports->n_flights = 0;
    for (int i = 0; i < round->span->n_strikes; i++) {
        const TwStrike *strike = &round->strikes[i];
        const Touch touch = touch_of(round, band, rows, strike->port);
        if (touch.n_rows == touch.port->height && flies(round, strike))
            ports->flights[ports->n_flights++] = (Flight){touch, strike, mallet_of(round, strike)};
    }
}

static bool any_flies(const Ports *ports)
{
    for (int i = 0; i < ports->n_flights; i++)
        if (!tw_mallet_caught(ports->flights[i].state))
            return true;
    return false;
}

TW_INLINE TwReal read_row(const Touch *touch, const float *weights, const TwReal *points)
{
    TwReal sum = 0;
    for (int x = 0; x < touch->width; x++)
        sum += weights[x] * points[touch->offsets[x]];
    return sum;
}

TW_INLINE TwReal read_port(const Touch *touch, bool line, ptrdiff_t row_points)
{
    if (line && touch->wide)
        return read_wide(touch->wide, (const TwCells *)touch->points, touch->n_vectors);
    if (line)
        return read_row(touch, touch->read, touch->points);
    TwReal sum = 0;
    for (ptrdiff_t y = 0; y < touch->n_rows; y++)
        sum += read_row(touch, touch->read + y * touch->width, touch->points + y * row_points);
    return sum;
}

// By columns, so that few addresses come from a table. Where a processor is kept from guessing
// them, every later load waits for each such store.
TW_INLINE void push_port(const Touch *touch, bool line, ptrdiff_t row_points, TwReal velocity)
{
    if (line && touch->wide) {
        push_wide(touch->wide, (TwCells *)touch->points, touch->n_vectors, velocity);
        return;
    }
    const ptrdiff_t width = touch->width, n_rows = line ? 1 : touch->n_rows;
    for (ptrdiff_t x = 0; x < width; x++) {
        TwReal *column = touch->points + touch->offsets[x];
        for (ptrdiff_t y = 0; y < n_rows; y++)
            column[y * row_points] += touch->push[y * width + x] * velocity;
    }
}

static void add_recoil(Recoil *sum, const Round *round, ptrdiff_t port, TwReal force)
{
    const TwRecoil one = round->mesh->grid->recoils[port];
    const TwReal kick = force * round->span->weights.per_newton;
    sum->level += one.level * kick;
    sum->by_column += one.by_column * kick;
    sum->by_row += one.by_row * kick;
}

// Only a band that holds the whole field takes more than one step in a round while a mallet flies.
static Recoil sum_recoils(const Round *round, Rows rows, const Ports *ports, int frame)
{
    const TwGrid *grid = round->mesh->grid;
    Recoil sum = {.first_row = (int)(rows.pattern_of_row - grid->pattern_of_row)};
    if (!grid->recoils)
        return sum;
    for (int i = 0; i < ports->n_drives; i++)
        add_recoil(&sum, round, ports->drives[i].port - grid->ports, ports->drives[i].signal[frame]);
    for (int i = 0; frame > round->begin && i < ports->n_flights; i++)
        add_recoil(&sum, round, ports->flights[i].strike->port, ports->flights[i].state.force);
    for (int i = 0; frame == round->begin && i < round->span->n_strikes; i++)
        add_recoil(&sum, round, round->strikes[i].port, mallet_of(round, &round->strikes[i]).force);
    return sum;
}

// Rows that no port reaches out of. Where ports overlap they act in order, so a knot's all act at once.
typedef struct Knot {
    int first, end;
} Knot;

TW_INLINE bool knot_holds(const Knot *knot, const Touch *touch)
{
    return !knot || (knot->first <= touch->row && touch->row < knot->end);
}

static const Touch *any_touch(const Ports *ports, int index)
{
    return index < ports->n_flights ? &ports->flights[index].touch : &ports->drives[index - ports->n_flights];
}

// The first that starts at `row` or after. If there is none, it starts and ends at INT_MAX.
static Knot knot_from(const Ports *ports, int row)
{
    const int n = ports->n_flights + ports->n_drives + ports->n_taps;
    Knot knot = {INT_MAX, INT_MAX};
    for (int i = 0; i < n; i++)
        if (any_touch(ports, i)->row >= row && any_touch(ports, i)->row < knot.first)
            knot = (Knot){any_touch(ports, i)->row, any_touch(ports, i)->row + 1};
    for (int end = knot.first; end < knot.end;) {
        end = knot.end;
        for (int i = 0; i < n; i++)
            if (knot_holds(&knot, any_touch(ports, i)))
                knot.end = tw_max(knot.end, any_touch(ports, i)->row + any_touch(ports, i)->n_rows);
    }
    return knot;
}

// Once the knot's rows have taken the frame's step; NULL stands for all rows. `line` is a constant, which
// says that there is only one.
TW_INLINE void touch_knot(Ports *ports, const Knot *knot, bool line, int frame)
{
    const TwReal per_newton = ports->per_newton;
    const ptrdiff_t row_points = ports->row_points;
    for (int i = 0; i < ports->n_drives; i++)
        if (knot_holds(knot, &ports->drives[i]))
            push_port(&ports->drives[i], line, row_points, ports->drives[i].signal[frame] * per_newton);
    for (int i = 0; i < ports->n_flights; i++) {
        Flight *flight = &ports->flights[i];
        if (!knot_holds(knot, &flight->touch) || tw_mallet_caught(flight->state))
            continue;
        const TwReal force = tw_contact_step(&flight->strike->contact, &flight->state,
                                             read_port(&flight->touch, line, row_points),
                                             flight->touch.port->self * per_newton);
        push_port(&flight->touch, line, row_points, force * per_newton);
    }
    for (int i = 0; i < ports->n_taps; i++)
        if (knot_holds(knot, &ports->taps[i]))
            ports->taps[i].signal[frame] = read_port(&ports->taps[i], line, row_points);
}
