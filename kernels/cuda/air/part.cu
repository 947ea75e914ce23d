#include "kernels/cuda/air/part.cuh"

static int first_wall_cell(const TwRoom &room, int plane)
{
    return room.first_wall_cell[static_cast<ptrdiff_t>(plane) * room.cells[1]];
}

static size_t plane_floats(const AirPart &part)
{
    return 2 * static_cast<size_t>(part.pitch) * part.height;
}

// A column starts on a sector of memory and the cells that it owns a halo later, so only one of its reads and
// its writes can take whole sectors. Half a sector costs far more to write.
static float *reserve_field(const TwRoom &room, const AirPart &part, Parcel &state)
{
    const int shift = part.columns_across > 1 && room.n_heads == 0 ? AIR_STEPS : 0;
    float *const start = state.reserve<float>(shift + part.field_floats);
    return start ? start + shift : nullptr;
}

AirPart place_air(const AirSurvey &survey, int n_blocks, int max_steps, Parcel &tables, Parcel &state)
{
    const TwRoom &room = *survey.room;
    AirPart part = survey.shape;
    part.storeys = tables.add(survey.storeys.data(), survey.storeys.size());
    part.masks = tables.add(survey.masks.data(), survey.masks.size());
    part.plain = tables.add(survey.plain.data(), survey.plain.size());
    part.busy = tables.add(survey.busy.data(), survey.busy.size());
    part.walls = tables.add(survey.walls.data(), survey.walls.size());
    part.rows = tables.add(survey.rows.data(), survey.rows.size());
    part.field_floats = plane_floats(part) * (part.planes.end - part.planes.first);
    part.state_quads = static_cast<size_t>(part.n_pairs) *
                       (first_wall_cell(room, part.planes.end) - first_wall_cell(room, part.planes.first));
    for (int copy = 0; copy < 2; copy++) {
        part.fields[copy] = reserve_field(room, part, state);
        part.states[copy] = state.reserve<float4>(part.state_quads);
    }
    part.passing = state.reserve<float4>(passing_quads(part, n_blocks));
    part.sources = state.reserve<float>(static_cast<size_t>(room.n_sources) * max_steps);
    part.probes = state.reserve<float>(static_cast<size_t>(room.n_probes) * max_steps);
    part.signal_stride = max_steps;
    return part;
}

Room place_room(const AirSurvey &survey, int n_blocks, int max_frames, Parcel &tables, Parcel &state)
{
    const TwRoomSignals &signals = survey.room->signals;
    Room room = {place_air(survey, n_blocks, max_frames, tables, state),
                 deal_air(survey, {survey.shape.planes}, n_blocks, tables),
                 signals,
                 state.reserve<char>(signals.state_bytes),
                 {}};
    if (survey.room->n_heads > 0)
        room.coupled = place_coupled_air(*survey.room, room.part.pitch, tables, state);
    room.signals.tables = tables.add(static_cast<const char *>(signals.tables), signals.table_bytes);
    return room;
}

PlaneBytes bytes_of_planes(const TwRoom &room, const AirPart &part, int copy, Range planes)
{
    const size_t first = first_wall_cell(room, planes.first), end = first_wall_cell(room, planes.end);
    return {{part.fields[copy] + plane_floats(part) * (planes.first - part.planes.first),
             plane_floats(part) * (planes.end - planes.first) * sizeof(float)},
            {part.states[copy] + (first - first_wall_cell(room, part.planes.first)) * part.n_pairs,
             (end - first) * part.n_pairs * sizeof(float4)}};
}
