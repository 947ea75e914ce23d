// Running one island of a request: its signals, and its tasks span by span.
#pragma once

#include "kernels/backend.h"
#include "kernels/cpu/island.h"
#include "kernels/cpu/room_field.h"
#include "kernels/cpu/sheaf.h"
#include "kernels/schemes/mix.h"
#include "kernels/schemes/oversample.h"

typedef struct Field {
    TwCells *cells;
    size_t n_cells;
    TwMalletState mallets[TW_MAX_STRIKES];
    TwRoomField air;
    IslandAir island_air;
} Field;

typedef struct Cpu {
    TwBackend backend;
    const TwPlan *plan;
    TwPool *pool;
    Bench *benches;  // For each thread.
    int most_ports;  // Drives and taps, of any grid.
    Mesh *meshes;    // For each grid.
    TwCells **banks;
    Field *fields;
    Archipelago coupled;  // Empty without joints.
    TwReal *signals;
    ptrdiff_t signal_stride;
    TwReal *lines;  // Of oversampled tasks.
    const TwRequest *request;
    uint8_t *broken;
} Cpu;

static TwReal *signal_of(const Cpu *cpu, int index)
{
    return cpu->signals + index * cpu->signal_stride;
}

static void mix_into(TwReal *restrict sum, const Cpu *cpu, const TwWire *wire, int begin, int end)
{
    for (int frame = begin; frame < end; frame++)
        sum[frame] = 0;
    for (int i = 0; i < wire->n_sends; i++) {
        const TwSend send = cpu->request->sends[wire->first_send + i];
        const int first = tw_max(begin, send.begin), last = tw_min(end, send.end);
        if (send.source == TW_NONE) {
            for (int frame = first; frame < last; frame++)
                sum[frame] += tw_ramp_at(send.gain, frame);
            continue;
        }
        const TwReal *source = signal_of(cpu, send.source);
        if (send.gain.from == send.gain.to)
            for (int frame = first; frame < last; frame++)
                sum[frame] += send.gain.to * source[frame];
        else
            for (int frame = first; frame < last; frame++)
                sum[frame] += tw_ramp_at(send.gain, frame) * source[frame];
    }
}

static void mix(const Cpu *cpu, const TwWire *wire, int begin, int end)
{
    mix_into(signal_of(cpu, wire->signal), cpu, wire, begin, end);
}

static void mix_drives(const Cpu *cpu, const TwIsland *island, int begin, int end)
{
    const TwWire *wires = cpu->request->wires + island->first_wire;
    for (int i = 0; i < island->n_wires; i++)
        if (wires[i].n_sends > 0)
            mix(cpu, &wires[i], begin, end);
}

// Of an oversampled island: its drives before it runs, or its taps after.
static void cross(const Cpu *cpu, const TwIsland *island, bool drives)
{
    const TwRequest *request = cpu->request;
    const TwCrossings all = {request->spans, request->time, cpu->plan->filters,
                             cpu->signals,   cpu->lines,    cpu->signal_stride};
    for (const TwTask *task = request->tasks + island->first_task;
         task < request->tasks + island->first_task + island->n_tasks; task++) {
        const TwGrid *grid = &cpu->plan->grids[request->spans[task->first_span].grid];
        for (int i = drives ? 0 : grid->n_drives; i < grid->n_drives + (drives ? 0 : grid->n_taps); i++) {
            if (drives && !tw_drive_crosses(request, task, i))
                continue;
            if (drives)
                mix(cpu, &request->wires[task->first_wire + grid->n_drives + i], 0, request->n_frames);
            tw_cross(&all, tw_crossing(task, grid, i));
        }
    }
}

// Takes the whole pool, so only the caller's thread comes here.
static void advance_bands(const Cpu *cpu, Round round)
{
    const TwHalo halo = round.mesh->halo;
    for (const int end = round.end; round.begin < end; round.begin = round.end) {
        int n_flying = 0;
        for (int i = 0; i < round.span->n_strikes; i++)
            n_flying += flies(&round, &round.strikes[i]);
        const int steps = n_flying > 0 && tw_halo_in_lockstep(round.mesh->grid->solid, round.span)
                              ? 1
                              : tw_halo_steps(halo, n_flying * halo.contact_jump);
        round.end = n_flying > 0 ? tw_min(end, round.begin + steps) : end;
        share_rounds(cpu->pool, cpu->benches, round, steps);
    }
}

static Round round_of(const Cpu *cpu, const TwTask *task, int span_index)
{
    const TwRequest *request = cpu->request;
    const TwSpan *span = &request->spans[span_index];
    Field *field = &cpu->fields[task->field];
    return (Round){.mesh = &cpu->meshes[span->grid],
                   .span = span,
                   .strikes = request->strikes + span->first_strike,
                   .wires = request->wires + task->first_wire,
                   .begin = span->begin,
                   .end = span->end,
                   .field = field->cells,
                   .mallets_before = field->mallets,
                   .mallets_after = field->mallets,
                   .signals = signal_of(cpu, task->first_signal),
                   .signal_stride = cpu->signal_stride * tw_task_pace(task),
                   .broken = &cpu->broken[task->field]};
}

static void run_surface_task(const Cpu *cpu, const TwTask *task, int worker)
{
    for (int i = task->first_span; i != TW_NONE; i = cpu->request->spans[i].next) {
        const Round round = round_of(cpu, task, i);
        if (round.mesh->n_bands > 1)
            advance_bands(cpu, round);
        else
            advance_band(&round, 0, cpu->benches[worker]);
    }
}

// Up to SHEAF_STRANDS strings. It uses up the list.
static void run_sheaf(const Cpu *cpu, const TwTask **tasks, int n_tasks, int worker)
{
    Strand all[SHEAF_STRANDS], *strands[SHEAF_STRANDS];
    for (int i = 0; i < n_tasks; i++) {
        strands[i] = &all[i];
        all[i].touches = cpu->benches[worker].touches + (ptrdiff_t)i * cpu->most_ports;
        strand_begin(&all[i], round_of(cpu, tasks[i], tasks[i]->first_span));
    }
    while (n_tasks > 0) {
        step_strands(strands, n_tasks);
        for (int i = n_tasks - 1; i >= 0; i--) {
            const Round *round = &strands[i]->round;
            if (strands[i]->frame < round->end)
                continue;
            band_end(round, 0, &strands[i]->ports);
            if (round->span->next != TW_NONE) {
                strand_begin(strands[i], round_of(cpu, tasks[i], round->span->next));
            } else {
                strands[i] = strands[--n_tasks];
                tasks[i] = tasks[n_tasks];
            }
        }
    }
}

static TwPassage passage_of(const Cpu *cpu, const TwTask *task, const TwSpan *span)
{
    TwPassage passage = cpu->fields[task->field].air.passage;
    passage.time = cpu->request->time;
    passage.span = span;
    passage.wires = cpu->request->wires + task->first_wire;
    passage.signals = signal_of(cpu, task->first_signal);
    passage.broken = &cpu->broken[task->field];
    return passage;
}

// Takes the whole pool, so only the caller's thread comes here.
static void run_room(const Cpu *cpu, const TwTask *task)
{
    const TwSpan *spans = cpu->request->spans;
    for (int i = task->first_span; i != TW_NONE; i = spans[i].next)
        tw_room_field_advance(&cpu->fields[task->field].air, cpu->pool, passage_of(cpu, task, &spans[i]));
}

// A room is no member. Its signals pass in at the start of a span, and out at the end.
static void join_room(Cpu *cpu, const TwTask *task, const TwSpan *span, Passing *passing)
{
    IslandAir *air = &cpu->fields[task->field].island_air;
    air->next = passing->rooms;
    passing->rooms = air;
    if (span->begin != passing->segment.begin)
        return;
    for (int i = 0; i < cpu->plan->grids[span->grid].n_drives; i++)
        mix(cpu, &cpu->request->wires[task->first_wire + i], span->begin, span->end);
    island_air_begin(air, passage_of(cpu, task, span));
}

static void join_island(Cpu *cpu, const TwIsland *island, Passing *passing)
{
    const int frame = passing->segment.begin;
    passing->rooms = NULL;
    for (const TwTask *task = cpu->request->tasks + island->first_task;
         task < cpu->request->tasks + island->first_task + island->n_tasks; task++) {
        TwMember *member = &cpu->coupled.islands.members[task->field];
        const TwSpan *span = tw_span_at(cpu->request->spans, task, frame);
        member->present = span && !cpu->fields[task->field].air.room;
        if (span && !member->present)
            join_room(cpu, task, span, passing);
        if (!member->present)
            continue;
        tw_member_join(member, task, span, &cpu->plan->grids[span->grid]);
        member->store = store_of(&cpu->meshes[span->grid], cpu->fields[task->field].cells);
        member->mallets = cpu->fields[task->field].mallets;
    }
}

static void run_coupled(Cpu *cpu, const TwIsland *island, int worker, bool with_pool)
{
    Passing passing = {.all = &cpu->coupled,
                       .request = cpu->request,
                       .roster = &cpu->coupled.rosters[worker],
                       .benches = cpu->benches,
                       .worker = worker,
                       .pool = with_pool ? cpu->pool : NULL,
                       .n_shares = with_pool ? tw_min(cpu->backend.threads, island->n_tasks) : 1};
    while (passing.segment.end < tw_island_steps(cpu->request, island)) {
        passing.segment = tw_segment_from(cpu->request, island, passing.segment.end);
        join_island(cpu, island, &passing);
        enrol_island(&passing, island);
        if (passing.segment.sounds)
            run_segment(&passing);
        for (const IslandAir *air = passing.rooms; air; air = air->next)
            if (air->passage.span->end == passing.segment.end)
                tw_room_field_end(air->passage);
    }
}

static void island_begin(const Cpu *cpu, const TwIsland *island)
{
    if (cpu->request->tasks[island->first_task].oversample)
        cross(cpu, island, true);
    else if (!island->coupled)
        mix_drives(cpu, island, 0, cpu->request->n_frames);
}

static void island_end(const Cpu *cpu, const TwIsland *island)
{
    if (cpu->request->tasks[island->first_task].oversample)
        cross(cpu, island, false);
}

// That of its first span.
static const Mesh *mesh_of(const Cpu *cpu, const TwTask *task)
{
    return &cpu->meshes[cpu->request->spans[task->first_span].grid];
}

static void run_island(Cpu *cpu, const TwIsland *island, int worker, bool with_pool)
{
    const TwTask *task = &cpu->request->tasks[island->first_task];
    island_begin(cpu, island);
    if (island->coupled)
        run_coupled(cpu, island, worker, with_pool);
    else if (cpu->fields[task->field].air.room)
        run_room(cpu, task);
    else if (mesh_of(cpu, task)->grid->solid == TW_SOLID_STRING)
        run_sheaf(cpu, (const TwTask *[]){task}, 1, worker);
    else
        run_surface_task(cpu, task, worker);
    island_end(cpu, island);
}
