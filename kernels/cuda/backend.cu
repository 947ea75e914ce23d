// The CUDA back end: finding a device, and giving an instrument its memory there.
#include "base/setting.h"
#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/members.cuh"
#include "kernels/cuda/plain.cuh"

#include <algorithm>
#include <map>

static bool run(TwBackend *backend, const TwRequest *request, TwReply reply, TwFault *fault)
{
    const KeptContext kept;
    const Gpu &gpu = *static_cast<Gpu *>(backend);
    return succeeded(gpu, gpu_run(gpu.ring, *request, reply), fault);
}

static int frames_in_turn(TwBackend *backend)
{
    return gpu_frames_in_turn(static_cast<Gpu *>(backend)->ring);
}

static cudaError_t replace_ring(Gpu &gpu, TwService service)
{
    TRY(device_enter(*gpu.device));
    gpu.ring->close(gpu.ring);
    return gpu_open_ring(gpu, TW_RING_SLOTS,
                         service == TW_SERVE_RESIDENT ||
                             (service == TW_SERVE_AS_SAFE && !gpu.device->has_watchdog));
}

static TwRing *open_ring(TwBackend *backend, TwService service, TwFault *fault)
{
    const KeptContext kept;
    Gpu &gpu = *static_cast<Gpu *>(backend);
    return succeeded(gpu, guarded([&] { return replace_ring(gpu, service); }), fault) ? gpu.ring : nullptr;
}

static bool time_plain_step(TwBackend *backend, const int *grids, int n_grids, double for_seconds,
                            double *step_seconds, TwFault *fault)
{
    const KeptContext kept;
    const Gpu &gpu = *static_cast<Gpu *>(backend);
    Card card = {};
    const cudaError_t error = guarded([&] {
        TRY(card_take(card, gpu.device->number));
        return time_plain_steps(card, *gpu.plan, gpu.launch.meshes, grids, n_grids, for_seconds,
                                step_seconds);
    });
    card_release(card);
    return succeeded(gpu, error, fault);
}

static void gpu_free(TwBackend *backend)
{
    const KeptContext kept;
    Gpu *gpu = static_cast<Gpu *>(backend);
    if (gpu->ring)
        gpu->ring->close(gpu->ring);
    card_close_stream(*gpu, gpu->stream);
    card_release(*gpu);
    delete gpu;
}

static const TwRoom *room_of(const TwPlan &plan, const TwBank &bank)
{
    return bank.n_fields > 0 ? plan.grids[bank.first_grid].room : nullptr;
}

// By grid.
using Surveys = std::map<int, AirSurvey>;

static Surveys survey_rooms(const Gpu &gpu)
{
    Surveys surveys;
    for (const TwBank *bank = gpu.plan->banks; bank < gpu.plan->banks + gpu.plan->n_banks; bank++)
        if (const TwRoom *room = room_of(*gpu.plan, *bank))
            surveys[bank->first_grid] = survey_air(*room, {0, room->cells[2]}, gpu.kernel.air_rows);
    return surveys;
}

// Their state is to be zeroed.
static void lay_out_islands(Gpu &gpu)
{
    const TwPlan &plan = *gpu.plan;
    std::vector<TwGrid> grids(plan.n_grids);
    for (const TwBank *bank = plan.banks; bank < plan.banks + plan.n_banks; bank++) {
        for (int g = bank->first_grid;
             g < bank->first_grid + bank->n_grids && bank->coupled && !room_of(plan, *bank); g++)
            grids[g] = copy_grid(plan.grids[g], gpu.tables);
        for (int f = bank->first_field; f < bank->first_field + bank->n_fields; f++)
            gpu.fields[f].anchors = gpu.state.reserve<TwAnchorState>(bank->most_anchors);
    }
    gpu.launch.grids = gpu.tables.add(grids.data(), grids.size());
    gpu.launch.members = gpu.state.reserve<TwMember>(plan.n_fields);
    gpu.launch.draws = gpu.state.reserve<TwDraw>(plan.capacity.wires);
    gpu.launch.joints = gpu.state.reserve<TwJointState>(plan.n_joints);
}

// Returns how much of the state, from its start, has to be zeroed.
static size_t lay_out(Gpu &gpu, const Surveys &surveys)
{
    const TwPlan &plan = *gpu.plan;
    Launch &launch = gpu.launch;
    // A joint's force is mixed, to no effect, before its island has computed it.
    launch.signals = gpu.state.reserve<float>(static_cast<size_t>(plan.n_signals) * plan.max_frames);
    const bool islands = plan.n_joints > 0;
    if (islands)
        lay_out_islands(gpu);
    for (const auto &[grid, survey] : surveys)
        gpu.rooms[grid] = place_room(survey, gpu.n_blocks, plan.max_frames, gpu.tables, gpu.state);
    gpu.schedule.rooms = gpu.tables.add(gpu.rooms.data(), gpu.rooms.size());
    const size_t zeroed = gpu.state.size;

    for (const TwBank *bank = plan.banks; bank < plan.banks + plan.n_banks; bank++) {
        if (room_of(plan, *bank))
            continue;
        for (int g = bank->first_grid; g < bank->first_grid + bank->n_grids; g++) {
            gpu.meshes[g] = make_mesh(plan.grids[g],
                                      {gpu.n_blocks, bank->n_fields, gpu.kernel.can_stage && !bank->coupled,
                                       plan.n_banks == 1 && !bank->coupled, 0},
                                      gpu.tables);
            if (gpu.meshes[g].staged)
                gpu.kernel.shared_bytes = std::max<size_t>(gpu.kernel.shared_bytes, STAGING_SHARED_BYTES);
        }
        place_fields(*bank, gpu.meshes.data(), gpu.state, gpu.fields.data());
    }
    launch.meshes = gpu.tables.add(gpu.meshes.data(), gpu.meshes.size());
    launch.fields = gpu.tables.add(gpu.fields.data(), gpu.fields.size());
    launch.visits = gpu.state.reserve<Visit>(islands ? most_jobs(plan, gpu.meshes.data()) : 0);
    launch.filters = gpu.tables.add(plan.filters, plan.n_filter_gains);
    launch.lines = gpu.state.reserve<float>(plan.n_line_samples);
    launch.go = gpu.state.reserve<int>(1);
    launch.signal_stride = plan.max_frames;
    launch.n_inputs = plan.n_inputs;
    launch.n_outputs = plan.n_outputs;
    return zeroed;
}

static cudaError_t allocate_instrument(Gpu &gpu)
{
    gpu.meshes.resize(gpu.plan->n_grids);
    gpu.fields.resize(gpu.plan->n_fields);
    const Surveys surveys = survey_rooms(gpu);
    gpu.rooms.resize(surveys.empty() ? 0 : gpu.plan->n_grids);
    return card_fill(gpu, OWN_MEMORY, [&] { return lay_out(gpu, surveys); });
}

static Build least_build(const TwPlan &plan)
{
    bool rooms = false, solids = false;
    for (const TwBank *bank = plan.banks; bank < plan.banks + plan.n_banks; bank++) {
        if (bank->coupled || bank->oversampled || plan.grids[bank->first_grid].solid == TW_SOLID_SHEET)
            return IN_FULL;
        (room_of(plan, *bank) ? rooms : solids) = true;
    }
    return !rooms ? FOR_SOLIDS : solids ? IN_FULL : FOR_ROOMS;
}

// Tests of ordering run the kernel on fewer blocks, and make blocks late. Neither may change a bit. Tests of
// faults make it crash.
static cudaError_t start(Gpu &gpu, int device)
{
    TRY(card_take(gpu, device));
    gpu.hardware = gpu.device->properties.name;
    gpu.kernel = gpu.device->kernels[least_build(*gpu.plan)];
    gpu.n_blocks = gpu.kernel.most_blocks;
    const int n_blocks = tw_setting("TAUTWAVE_GPU_BLOCKS");
    gpu.n_blocks = n_blocks > 0 ? tw_min(n_blocks, gpu.n_blocks) : gpu.n_blocks;
    gpu.launch.jitter_ns = tw_setting("TAUTWAVE_GPU_JITTER_NS");
    gpu.launch.fail_at = tw_setting("TAUTWAVE_GPU_FAIL_AFTER");
    TRY(new_stream(true, &gpu.stream));
    TRY(allocate_instrument(gpu));
    schedule_prepare(gpu.schedule, *gpu.plan, gpu.meshes.data(), gpu.fields.data());
    return gpu_open_ring(gpu, 1, false);
}

extern "C" __attribute__((visibility("default"))) TwBackend *TW_CUDA_ENTRY(const TwPlan *plan, int device,
                                                                           TwFault *fault)
{
    const KeptContext kept;
    Gpu *gpu = new (std::nothrow) Gpu();
    if (!gpu) {
        *fault = {TW_FAULT_MEMORY, "out of memory"};
        return nullptr;
    }
    static_cast<TwBackend &>(*gpu) = {run, open_ring, time_plain_step, gpu_free, nullptr,
                                      1,   0,         frames_in_turn};
    gpu->plan = plan;
    if (succeeded(*gpu, guarded([&] { return start(*gpu, device); }), fault))
        return gpu;
    gpu_free(gpu);
    return nullptr;
}
