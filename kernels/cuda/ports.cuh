// Drives, mallets and taps on a tile.
//
// Registers cannot be indexed, so the few points under ports are copied to a patch, a plane of the tile's
// size in memory, and worked on there. Sums have a fixed order, whichever tile makes them.
#pragma once

#include "kernels/cuda/tile.cuh"

static __device__ __forceinline__ bool holds(Box box, int x, int y)
{
    return box.left <= x && x < box.right && box.top <= y && y < box.bottom;
}

static __device__ __forceinline__ bool holds_all(Box box, const TwPort &port)
{
    return holds(box, port.x, port.y) && holds(box, port.x + port.width - 1, port.y + port.height - 1);
}

static __device__ __forceinline__ bool owns(Box core, const TwPort &port)
{
    return holds(core, port.x + port.width / 2, port.y + port.height / 2);
}

template <Tiling TILING>
struct Ports {
    using T = Team<TILING>;
    static constexpr int AREA = T::WIDTH * T::HEIGHT;

    const Visit &visit;
    unsigned touched = 0;         // This thread's quads that lie under a port.
    bool driven, struck, tapped;  // The same in the whole team.

    // A block has two patches, used by turns. A warp's second is for moments.
    __device__ __forceinline__ float *patch(int frame) const
    {
        if (!T::BLOCK)
            return arena().string_patches[warp_index()];
        return (TILING == STRIP ? arena().strip_patches : visit.square_patches) + (frame & 1) * AREA;
    }

    static __device__ __forceinline__ TwMalletState *mallets()
    {
        return arena().mallets[T::BLOCK ? 0 : warp_index()];
    }

    __device__ __forceinline__ int corner(const TwPort &port) const
    {
        return (port.y - visit.tile.top) * T::WIDTH + port.x - visit.tile.left +
               (port.reads_moment ? AREA : 0);
    }

    __device__ __forceinline__ bool touch(const TwPort &port)
    {
        const int x = port.x - visit.tile.left - T::x(0), y = port.y - visit.tile.top - T::y(0);
        const bool beside = T::BLOCK && (x >= T::COLUMNS || x + port.width <= 0);
        const int first = tw_max(0, T::BLOCK ? y : x >> 2),
                  end = tw_min(T::QUADS, T::BLOCK ? y + port.height : (x + port.width + 3) >> 2);
        if (beside || first >= end)
            return false;
        touched |= (1U << end) - (1U << first);
        return true;
    }

    __device__ __forceinline__ bool launch_mallets()
    {
        bool flying = false;
        for (int i = 0; i < visit.span->n_strikes; i++) {
            const TwStrike &strike = visit.strikes[i];
            const TwPort &port = visit.mesh->ports[strike.port];
            if (!holds_all(visit.tile, port))
                continue;
            const bool launch = strike.launch && visit.begin == visit.span->begin;
            const TwMalletState state =
                launch ? tw_mallet_launch(strike.mallet) : visit.mallets_before[strike.state];
            if (T::rank() == 0)
                mallets()[i] = state;
            if (!tw_mallet_caught(state))
                flying |= touch(port);
        }
        return flying;
    }

    __device__ __forceinline__ explicit Ports(const Visit &of) : visit(of)
    {
        const Mesh &mesh = *visit.mesh;
        bool sent = false, pushed = false, read = false;
        for (int i = T::rank(); i < mesh.n_drives; i += T::SIZE)
            sent |= visit.wires[i].n_sends > 0;
        sent = mesh.n_drives > 0 && T::any(sent);
        for (int i = 0; i < mesh.n_drives && sent; i++)
            pushed |= touch(mesh.ports[i]);
        driven = sent && T::any(pushed);
        struck = visit.span->n_strikes > 0 && T::any(launch_mallets());
        for (int i = mesh.n_drives; i < mesh.n_drives + mesh.n_taps; i++) {
            if (owns(visit.core, mesh.ports[i])) {
                touch(mesh.ports[i]);
                read = true;
            }
        }
        tapped = read;
    }

    __device__ __forceinline__ void store_mallets() const
    {
        for (int i = T::rank(); i < visit.span->n_strikes; i += T::SIZE)
            if (owns(visit.core, visit.mesh->ports[visit.strikes[i].port]))
                visit.mallets_after[visit.strikes[i].state] = mallets()[i];
    }

    __device__ __forceinline__ void publish(const float *points, float *plane) const
    {
#pragma unroll
        for (int q = 0; q < T::QUADS; q++)
            if (touched >> q & 1)
                *reinterpret_cast<float4 *>(plane + T::y(q) * T::WIDTH + T::x(q)) = get_quad(points + 4 * q);
    }

    __device__ __forceinline__ void retrieve(float *points, const float *plane) const
    {
#pragma unroll
        for (int q = 0; q < T::QUADS; q++)
            if (touched >> q & 1)
                set_quad(points + 4 * q,
                         *reinterpret_cast<const float4 *>(plane + T::y(q) * T::WIDTH + T::x(q)));
    }

    // A warp takes two rows of a port at a time: calls use(weight's index, point's offset) for this lane's.
    template <typename Use>
    static __device__ __forceinline__ void each_point(const TwPort &port, Use use)
    {
        const int x = lane_index() % TW_MAX_FOOTPRINT;
        if (x < port.width)
            for (int y = lane_index() / TW_MAX_FOOTPRINT; y < port.height; y += LANES / TW_MAX_FOOTPRINT)
                use(y * port.width + x, y * T::WIDTH + x);
    }

    // By a whole warp, and to all of its lanes.
    __device__ __forceinline__ float read(const TwPort &port, const float *plane) const
    {
        const float *points = plane + corner(port);
        float sum = 0;
        if (!T::BLOCK) {
            for (int x = 0; x < port.width; x++)
                sum = fmaf(__ldg(port.read + x), points[x], sum);
            return sum;
        }
        each_point(port,
                   [&](int weight, int point) { sum = fmaf(__ldg(port.read + weight), points[point], sum); });
#pragma unroll
        for (int distance = LANES / 2; distance > 0; distance /= 2)
            sum += __shfl_xor_sync(ALL_LANES, sum, distance);
        return sum;
    }

    // Drives may share points, so a thread takes a point and all that push it.
    __device__ __forceinline__ void drive(float *plane, int frame) const
    {
        const Mesh &mesh = *visit.mesh;
        for (int s = T::rank(); s < mesh.n_sites; s += T::SIZE) {
            const Site site = mesh.sites[s];
            if (!holds(visit.tile, site.x, site.y))
                continue;
            float force = 0;
#pragma unroll 4
            for (int i = 0; i < site.n_shares; i++) {
                const Share share = mesh.shares[site.first_share + i];
                force = fmaf(share.weight,
                             visit.signals[static_cast<ptrdiff_t>(share.drive) * visit.signal_stride + frame],
                             force);
            }
            plane[(site.y - visit.tile.top) * T::WIDTH + site.x - visit.tile.left] +=
                force * visit.span->weights.per_newton;
        }
    }

    // A warp takes a mallet. Says whether any of this warp's still flies.
    __device__ __forceinline__ bool strike(float *plane) const
    {
        const float per_newton = visit.span->weights.per_newton;
        bool flying = false;
        for (int i = T::warp(); i < visit.span->n_strikes; i += T::N_WARPS) {
            const TwPort port = visit.mesh->ports[visit.strikes[i].port];
            if (!holds_all(visit.tile, port) || tw_mallet_caught(mallets()[i]))
                continue;
            TwMalletState state = mallets()[i];
            const float kick = per_newton * tw_mallet_step(visit.strikes[i].mallet, &state, read(port, plane),
                                                           port.self * per_newton);
            __syncwarp();
            float *points = plane + corner(port);
            each_point(port, [&](int weight, int point) {
                points[point] = fmaf(__ldg(port.push + weight), kick, points[point]);
            });
            if (lane_index() == 0)
                mallets()[i] = state;
            flying |= !tw_mallet_caught(state);
        }
        return flying;
    }

    __device__ __forceinline__ void tap(int frame) const
    {
        const Mesh &mesh = *visit.mesh;
        for (int i = mesh.n_drives + T::warp(); i < mesh.n_drives + mesh.n_taps; i += T::N_WARPS) {
            const TwPort port = mesh.ports[i];
            if (!owns(visit.core, port))
                continue;
            const float value = read(port, patch(frame));
            if (lane_index() == 0)
                visit.signals[static_cast<ptrdiff_t>(i) * visit.signal_stride + frame] = value;
        }
    }
};
