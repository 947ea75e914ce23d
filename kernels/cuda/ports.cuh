// Drives, mallets and taps on a tile.
//
// Registers cannot be indexed, so each quad that lies under a port gets a slot in a *patch* in shared memory.
// There is a patch for each frame of a chunk. Before the chunk, the team fills them with the drives' kicks;
// at each step a thread swaps its kicks for its velocities; after the chunk, the team sums the taps. Only a
// mallet needs barriers within a step. Sums have a fixed order, whichever tile makes them.
#pragma once

#include "kernels/cuda/tile.cuh"

#include <climits>

static __device__ __forceinline__ bool holds(Box box, int x, int y)
{
    return box.left <= x && x < box.right && box.top <= y && y < box.bottom;
}

static __device__ __forceinline__ bool holds_all(Box box, const TwPort &port)
{
    return holds(box, port.x, port.y) && holds(box, port.x + port.width - 1, port.y + port.height - 1);
}

static __device__ __forceinline__ bool holds_some(Box box, const TwPort &port)
{
    return box.left < port.x + port.width && port.x < box.right && box.top < port.y + port.height &&
           port.y < box.bottom;
}

static __device__ __forceinline__ bool owns(Box core, const TwPort &port)
{
    return holds(core, port.x + port.width / 2, port.y + port.height / 2);
}

// To each of a group of lanes.
static __device__ __forceinline__ float sum_over(int n_lanes, float value)
{
#pragma unroll
    for (int distance = n_lanes / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

static __device__ __forceinline__ unsigned lowest_run(unsigned bits)
{
    return bits & ~(bits + (bits & -bits));
}

static __device__ __forceinline__ float add_products(float4 a, float4 b, float sum)
{
    return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

static __device__ __forceinline__ float4 pushed(float4 push, float kick, float4 points)
{
    return make_float4(fmaf(push.x, kick, points.x), fmaf(push.y, kick, points.y),
                       fmaf(push.z, kick, points.z), fmaf(push.w, kick, points.w));
}

template <Tiling TILING>
struct Ports {
    using T = Team<TILING>;
    // A string's quads of moment count as a second row.
    static constexpr int QUADS = T::BLOCK ? T::QUADS : 2 * T::QUADS;
    static constexpr int CAPACITY = T::BLOCK ? BLOCK_PATCH_QUADS : WARP_PATCH_QUADS;
    static constexpr int PORT_LANES = T::BLOCK ? TW_MAX_FOOTPRINT : 1;  // One for each row of a port.
    static constexpr uint16_t NO_SLOT = 0xffff;
    static constexpr int ACROSS_SHIFT = 16, KICKS_AT_ONCE = 8;

    const Visit &visit;
    unsigned touched = 0;    // This thread's quads that have slots, which follow each other.
    unsigned first_run = 0;  // The first of them that are neighbours,
    int zeroth_slot = 0;     // and where those would put quad 0.
    bool busy = false;       // Some lane of this warp has a slot, or a mallet flies.
    bool leads = false;      // This is the first warp.
    // The rest are the same in the whole team.
    bool driven = false, tapped = false, struck = false;
    int stride = 0;       // From one frame's patch to the next.
    int depth = INT_MAX;  // Frames in a chunk.

    static __device__ __forceinline__ TeamState &team()
    {
        return T::BLOCK ? arena().block.team : arena().warps[warp_index()].team;
    }

    static __device__ __forceinline__ uint16_t *slots()
    {
        return T::BLOCK ? arena().block.slots : arena().warps[warp_index()].slots;
    }

    static __device__ __forceinline__ uint16_t &slot_at(int x, int y)
    {
        return slots()[(y * T::WIDTH + x) / 4];
    }

    __device__ __forceinline__ float4 *patch(int frame) const
    {
        return (T::BLOCK ? arena().block.patches : arena().warps[warp_index()].patches) + frame * stride;
    }

    // Of a point of the tile.
    static __device__ __forceinline__ float &value_at(float4 *patch, int x, int y)
    {
        return reinterpret_cast<float *>(patch + slot_at(x, y))[x & 3];
    }

    __device__ __forceinline__ int2 corner(const TwPort &port) const
    {
        return make_int2(port.x - visit.tile.left, port.y - visit.tile.top + port.reads_moment);
    }

    __device__ __forceinline__ void touch(const TwPort &port)
    {
        touched |= T::quads_in({port.x, port.y, port.x + port.width, port.y + port.height}, visit.tile)
                   << (port.reads_moment ? T::QUADS : 0);
    }

    __device__ __forceinline__ Flight flight_of(const TwPort &port, const TwContact &contact,
                                                TwMalletState state) const
    {
        const int2 at = corner(port);
        const int across = quads_across(port);
        return {reinterpret_cast<const float4 *>(port.read),
                reinterpret_cast<const float4 *>(port.push),
                (at.y * T::WIDTH + at.x) / 4,
                across,
                (1 << ACROSS_SHIFT) / across + 1,
                across * port.height,
                port.self,
                contact,
                state};
    }

    __device__ __forceinline__ void launch_mallets()
    {
        for (int i = 0; i < visit.span.n_strikes; i++) {
            const TwStrike &strike = global(visit.strikes)[i];
            const TwPort &port = global(visit.mesh.ports)[strike.port];
            const bool launch = strike.launch && visit.begin == visit.span.begin;
            // One that the tile does not hold whole counts as caught.
            const TwMalletState state = !holds_all(visit.tile, port) ? TwMalletState{}
                                        : launch                     ? tw_contact_launch(&strike.contact)
                                                 : global(visit.mallets_before)[strike.state];
            if (T::rank() == 0)
                team().flights[i] = flight_of(port, strike.contact, state);
            if (!tw_mallet_caught(state)) {
                touch(port);
                struck = true;
            }
        }
    }

    __device__ __forceinline__ bool concerns(int index) const
    {
        const TwPort &port = global(visit.mesh.ports)[index];
        if (index >= visit.mesh.n_drives)
            return owns(visit.core, port);
        return global(visit.wires)[index].n_sends > 0 && holds_some(visit.tile, port);
    }

    // Lanes look at a port each, as most tiles have none.
    __device__ __forceinline__ void find_signals()
    {
        const int n_drives = visit.mesh.n_drives, n_ports = n_drives + visit.mesh.n_taps;
#pragma unroll 1
        for (int first = 0; first < n_ports; first += LANES) {
            unsigned found =
                __ballot_sync(ALL_LANES, first + lane_index() < n_ports && concerns(first + lane_index()));
#pragma unroll 1
            for (; found; found &= found - 1) {
                const int i = first + __ffs(static_cast<int>(found)) - 1;
                touch(global(visit.mesh.ports)[i]);
                driven |= i < n_drives;
                tapped |= i >= n_drives;
            }
        }
    }

    // Which thread gets which slots varies, and changes no result.
    __device__ __forceinline__ void deal_slots()
    {
        if (T::rank() == 0)
            team().n_slots = 0;
        T::sync();
        const int first_slot = touched ? atomicAdd(&team().n_slots, __popc(touched)) : 0;
        first_run = lowest_run(touched);
        zeroth_slot = first_slot + 1 - __ffs(static_cast<int>(touched));
#pragma unroll
        for (int q = 0, slot = first_slot; q < QUADS; q++)
            slot_at(T::x(q % T::QUADS), T::y(q) + q / T::QUADS) = touched >> q & 1 ? slot++ : NO_SLOT;
        T::sync();
        stride = team().n_slots | 1;  // Odd, so that frames spread over the banks.
        depth = tw_min(CAPACITY / stride, T::SIZE);
    }

    __device__ __forceinline__ explicit Ports(const Visit &of) : visit(of)
    {
        launch_mallets();
        find_signals();
        if (driven || struck || tapped)
            deal_slots();
        // The votes show the compiler that a warp's lanes agree.
        struck = __any_sync(ALL_LANES, struck);
        busy = __any_sync(ALL_LANES, touched) || struck;
        leads = __any_sync(ALL_LANES, T::warp() == 0);
    }

    __device__ __forceinline__ void store_mallets() const
    {
        if (visit.span.n_strikes > 0)
            T::sync();
        for (int i = T::rank(); i < visit.span.n_strikes; i += T::SIZE)
            if (owns(visit.core, global(visit.mesh.ports)[global(visit.strikes)[i].port]))
                global(visit.mallets_after)[global(visit.strikes)[i].state] = team().flights[i].state;
    }

    // Calls use(points, slot) for each of this thread's quads that has a slot; it must have some. Within a
    // run, no address waits for another.
    template <typename Use>
    __device__ __forceinline__ void each_slot(float *velocity, float *moment, float4 *patch, Use use) const
    {
        float4 *zeroth = patch + zeroth_slot;
#pragma unroll 1
        for (unsigned run = opaque(first_run), left = touched ^ run;; left ^= run) {
#pragma unroll
            for (int q = 0; q < QUADS; q++)
                if (run >> q & 1)
                    use(q < T::QUADS ? velocity + 4 * q : moment + 4 * (q - T::QUADS), zeroth[q]);
            if (!left)
                return;
            zeroth += 33 - __clz(static_cast<int>(run)) - __ffs(static_cast<int>(left));
            run = lowest_run(left);
        }
    }

    // A few frames at once, so that their loads overlap.
    __device__ __forceinline__ void kick_site(Site site, int begin, int first, int n_frames) const
    {
        const int x = site.x - visit.tile.left, y = site.y - visit.tile.top;
        if (!holds(visit.tile, site.x, site.y) || slot_at(x, y) == NO_SLOT)
            return;
        float forces[KICKS_AT_ONCE] = {};
#pragma unroll 2
        for (int s = 0; s < site.n_shares; s++) {
            const Share share = global(visit.mesh.shares)[site.first_share + s];
            const float *signal =
                global(visit.signals) + static_cast<ptrdiff_t>(share.drive) * visit.signal_stride + begin;
#pragma unroll
            for (int j = 0; j < KICKS_AT_ONCE; j++)
                forces[j] = fmaf(share.weight, signal[tw_min(first + j, n_frames - 1)], forces[j]);
        }
        float *point = &value_at(patch(first), x, y);
        const float per_newton = visit.span.weights.per_newton;
#pragma unroll
        for (int j = 0; j < KICKS_AT_ONCE; j++)
            if (first + j < n_frames)
                point[4 * j * stride] = forces[j] * per_newton;
    }

    // Drives may share points, so a thread takes a point and all that push it.
    __device__ __forceinline__ void fill_kicks(int begin, int n_frames) const
    {
        const int runs = tw_parts(n_frames, KICKS_AT_ONCE);
        for (int i = T::rank(); i < n_frames * stride; i += T::SIZE)
            patch(0)[i] = float4{};
        T::sync();
#pragma unroll 1
        for (int i = T::rank(); i < runs * visit.mesh.n_sites; i += T::SIZE)
            kick_site(global(visit.mesh.sites)[i / runs], begin, i % runs * KICKS_AT_ONCE, n_frames);
        T::sync();
    }

    // A whole warp calls it. Each PORT_LANES of its lanes take a row each, and may have another frame's
    // patch.
    __device__ __forceinline__ float read_tap(const TwPort &port, float4 *patch) const
    {
        const int2 at = corner(port);
        const int y = lane_index() % PORT_LANES;
        float sum = 0;
        const int across = y < port.height ? quads_across(port) : 0;
        const float4 *weights = reinterpret_cast<const float4 *>(port.read) + y * across;
        const uint16_t *row = &slot_at(at.x, at.y + y);
#pragma unroll 3
        for (int i = 0; i < across; i++)
            sum = add_products(__ldg(weights + i), patch[row[i]], sum);
        return sum_over(PORT_LANES, sum);
    }

    __device__ __forceinline__ void sum_taps(int begin, int n_frames) const
    {
        const Mesh &mesh = visit.mesh;
        for (int i = mesh.n_drives; i < mesh.n_drives + mesh.n_taps; i++) {
            const TwPort port = global(mesh.ports)[i];
            float *signal = global(visit.signals) + static_cast<ptrdiff_t>(i) * visit.signal_stride + begin;
            for (int first = 0; first < n_frames && owns(visit.core, port); first += T::SIZE / PORT_LANES) {
                const int frame = first + T::rank() / PORT_LANES;
                const float sum = read_tap(port, patch(tw_min(frame, n_frames - 1)));
                if (frame < n_frames && T::rank() % PORT_LANES == 0)
                    signal[frame] = sum;
                if (!isfinite(sum) && T::rank() == 0)
                    *global(visit.broken) = 1;
            }
        }
    }

    // Where quad `i` of a contact lies in a patch.
    static __device__ __forceinline__ float4 &quad_at(const Flight &flight, float4 *patch, int i)
    {
        const int y = T::BLOCK ? i * flight.per_across >> ACROSS_SHIFT : 0;
        return patch[slots()[flight.corner + i + y * (T::WIDTH / 4 - flight.across)]];
    }

    // By a warp. Other warps wait for this, so a lane keeps its first quad at hand; most have no more.
    __device__ __forceinline__ void strike_once(Flight &flight, float4 *patch) const
    {
        const int lane = lane_index(), n_quads = flight.n_quads, first = tw_min(lane, n_quads - 1);
        const float4 read = __ldg(flight.read + first), push = __ldg(flight.push + first);
        float4 &first_quad = quad_at(flight, patch, first);
        const float4 points = first_quad;
        const float per_newton = visit.span.weights.per_newton, give = flight.self * per_newton;
        const TwContact contact = flight.contact;
        TwMalletState state = flight.state;
        float velocity = lane < n_quads ? add_products(read, points, 0) : 0;
#pragma unroll 1
        for (int i = lane + LANES; i < n_quads; i += LANES)
            velocity = add_products(__ldg(flight.read + i), quad_at(flight, patch, i), velocity);
        const float kick = per_newton * tw_contact_step(&contact, &state, sum_over(LANES, velocity), give);
        __syncwarp();
        if (lane < n_quads)
            first_quad = pushed(push, kick, points);
#pragma unroll 1
        for (int i = lane + LANES; i < n_quads; i += LANES)
            quad_at(flight, patch, i) = pushed(__ldg(flight.push + i), kick, quad_at(flight, patch, i));
        if (lane == 0)
            flight.state = state;
        __syncwarp();
    }

    // One warp takes all mallets, as two may share a quad.
    __device__ __forceinline__ void strike(float4 *patch)
    {
        const int n_strikes = visit.span.n_strikes;
        Flight *flights = team().flights;
        T::sync();
#pragma unroll 1
        for (int i = 0; leads && i < n_strikes; i++)
            if (!tw_mallet_caught(flights[i].state))
                strike_once(flights[i], patch);
        T::sync();
        struck = __any_sync(ALL_LANES, !tw_mallet_caught(flights[tw_min(lane_index(), n_strikes - 1)].state));
    }

    // After a step: its kicks, then its mallets. The patch is left holding what the taps read.
    __device__ __forceinline__ void act(float *velocity, float *moment, float4 *patch)
    {
        if (!busy)
            return;
        if (touched && driven)
            each_slot(velocity, moment, patch, [](float *points, float4 kick) {
                set_quad(points, make_float4(points[0] + kick.x, points[1] + kick.y, points[2] + kick.z,
                                             points[3] + kick.w));
            });
        if (touched)
            each_slot(velocity, moment, patch,
                      [](const float *points, float4 &slot) { slot = get_quad(points); });
        if (!struck)
            return;
        strike(patch);
        if (touched)
            each_slot(velocity, moment, patch, [](float *points, float4 slot) { set_quad(points, slot); });
    }
};
