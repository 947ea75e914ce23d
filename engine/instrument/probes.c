// Every probe sends its burst at once, in one run of the CPU back end, and listens for its own frequency.
//
// Ports cost a back end more than the body does, and those of neighbouring keys overlap. So it is given only
// the points under them, and the ports' weights are applied here, to a whole block at a time.
#include "engine/instrument/probes.h"

#include "base/denormals.h"
#include "engine/physics/wide.h"
#include "kernels/attributes.h"
#include "kernels/cpu/cpu.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 256,
    LANES = 8,
};

// ---- Blocks of samples ----

// A complex tone over one block.
typedef struct Tone {
    float real[BLOCK], imaginary[BLOCK];
    double complex turn;  // From one block to the next.
} Tone;

static void start_tone(Tone *tone, double cycles)
{
    const double complex step = cexp(2 * M_PI * I * cycles);
    tone->turn = 1;
    for (int i = 0; i < BLOCK; i++, tone->turn *= step) {
        tone->real[i] = (float)creal(tone->turn);
        tone->imaginary[i] = (float)cimag(tone->turn);
    }
}

TW_INLINE void turn_tone(Tone *tone)
{
    const float cosine = (float)creal(tone->turn), sine = (float)cimag(tone->turn);
    for (int i = 0; i < BLOCK; i++) {
        const float real = tone->real[i], imaginary = tone->imaginary[i];
        tone->real[i] = cosine * real - sine * imaginary;
        tone->imaginary[i] = sine * real + cosine * imaginary;
    }
}

// Inlined, it would be fused with the next call into a loop that takes no vectors.
TW_WIDE static void add_block(float *restrict sum, const float *restrict block, float gain)
{
    for (int i = 0; i < BLOCK; i++)
        sum[i] += gain * block[i];
}

// Separate sums let the compiler use vectors without changing the order of any.
TW_INLINE double correlate(const float *a, const float *b)
{
    float sums[LANES] = {0};
    for (int i = 0; i < BLOCK; i += LANES)
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

// ---- The trial ----

// A tone under a raised cosine.
typedef struct Burst {
    TwProbe *probe;
    const TwPort *port;
    Tone *tone, *swell;
    double power;
    int n_points;  // That it and all longer ones use.
} Burst;

// A plan of one field. Each point has an input, an output, a drive and a tap, whose signals are in that
// order.
typedef struct Trial {
    Burst *bursts;  // The longest first, and their points likewise.
    int n_bursts, n_points;
    int *numbers;  // Of the grid's points, by rows. They count from 1.
    TwGrid grid;
    TwPort *ports;
    TwWire *wires;
    TwSend *sends;
    float *input, *output;
    float whole;  // Every port's one weight.
} Trial;

static int *number_under(const Trial *trial, const TwPort *port, int index)
{
    return &trial->numbers[(port->y + index / port->width) * trial->grid.width + port->x +
                           index % port->width];
}

static int longer_first(const void *one, const void *other)
{
    const TwProbe *a = ((const Burst *)one)->probe, *b = ((const Burst *)other)->probe;
    return a->n_frames != b->n_frames ? b->n_frames - a->n_frames : (int)(a - b);
}

static void start_bursts(Trial *trial, TwProbe *probes, Tone *tones)
{
    for (ptrdiff_t p = 0; p < trial->n_bursts; p++) {
        probes[p].admittance = 0;
        start_tone(&tones[2 * p], probes[p].cycles);
        start_tone(&tones[2 * p + 1], 1.0 / probes[p].n_frames);
        trial->bursts[p] =
            (Burst){&probes[p], &trial->grid.ports[probes[p].port], &tones[2 * p], &tones[2 * p + 1], 0, 0};
    }
    qsort(trial->bursts, (size_t)trial->n_bursts, sizeof(Burst), longer_first);
    for (Burst *burst = trial->bursts; burst < trial->bursts + trial->n_bursts; burst++) {
        for (int i = 0; i < burst->port->width * burst->port->height; i++)
            if (*number_under(trial, burst->port, i) == 0)
                *number_under(trial, burst->port, i) = ++trial->n_points;
        burst->n_points = trial->n_points;
    }
}

static void wire_up(Trial *trial)
{
    const int n = trial->n_points, width = trial->grid.width;
    const TwRamp whole = {1, 1, 0, 0};
    for (int point = 0; point < width * trial->grid.height; point++) {
        const int i = trial->numbers[point] - 1;
        if (i < 0)
            continue;
        trial->ports[i] = trial->ports[n + i] =
            (TwPort){point % width, point / width, 1, 1, .read = &trial->whole, .push = &trial->whole};
        trial->wires[i] = (TwWire){n + i, i, 1};
        trial->sends[i] = (TwSend){.source = 3 * n + i, .end = BLOCK, .gain = whole};
        trial->wires[n + i] = (TwWire){2 * n + i, n + i, 1};
        trial->sends[n + i] = (TwSend){.source = i, .end = BLOCK, .gain = whole};
    }
    trial->grid.ports = trial->ports;
    trial->grid.recoils = NULL;
    trial->grid.n_drives = trial->grid.n_taps = n;
    trial->grid.n_contacts = 0;
}

// Of the real or the imaginary part of its tone.
TW_INLINE void fill_burst(const Burst *burst, const float *part, int time, float *restrict block)
{
    for (int i = 0; i < BLOCK; i++)
        block[i] = (1 - burst->swell->real[i]) * part[i];
    for (int i = burst->probe->n_frames - time; i < BLOCK; i++)
        block[i] = 0;
}

static ptrdiff_t block_under(const Trial *trial, const TwPort *port, int index)
{
    return (ptrdiff_t)(*number_under(trial, port, index) - 1) * BLOCK;
}

TW_WIDE static void send_block(Trial *trial, int time)
{
    while (trial->bursts[trial->n_bursts - 1].probe->n_frames <= time)
        trial->n_bursts--;
    while (trial->grid.n_taps > trial->bursts[trial->n_bursts - 1].n_points)
        trial->wires[trial->n_points + --trial->grid.n_taps].n_sends = 0;
    memset(trial->input, 0, (size_t)trial->grid.n_taps * BLOCK * sizeof *trial->input);
    for (const Burst *burst = trial->bursts; burst < trial->bursts + trial->n_bursts; burst++) {
        float force[BLOCK];
        fill_burst(burst, burst->tone->real, time, force);
        for (int i = 0; i < burst->port->width * burst->port->height; i++)
            add_block(trial->input + block_under(trial, burst->port, i), force, burst->port->push[i]);
    }
}

TW_WIDE static void hear_block(Trial *trial, int time)
{
    for (Burst *burst = trial->bursts; burst < trial->bursts + trial->n_bursts; burst++) {
        float velocity[BLOCK] = {0}, real[BLOCK], imaginary[BLOCK];
        for (int i = 0; i < burst->port->width * burst->port->height; i++)
            add_block(velocity, trial->output + block_under(trial, burst->port, i), burst->port->read[i]);
        fill_burst(burst, burst->tone->real, time, real);
        fill_burst(burst, burst->tone->imaginary, time, imaginary);
        burst->probe->admittance += correlate(velocity, real) - I * correlate(velocity, imaginary);
        burst->power += correlate(real, real);
        turn_tone(burst->tone);
        turn_tone(burst->swell);
    }
}

static bool run(Trial *trial, TwWeights weights)
{
    const int n = trial->n_points;
    const TwCounts count = {
        .stages = 1, .islands = 1, .tasks = 1, .spans = 1, .wires = 2 * n, .sends = 2 * n};
    const TwPlan plan = {.grids = &trial->grid,
                         .banks = &(TwBank){.n_grids = 1, .n_fields = 1},
                         .n_grids = 1,
                         .n_banks = 1,
                         .n_fields = 1,
                         .n_signals = 4 * n,
                         .n_inputs = n,
                         .n_outputs = n,
                         .max_frames = BLOCK,
                         .capacity = count};
    TwSpan span = {.next = TW_NONE, .end = BLOCK, .retune = 1, .weights = weights};
    const TwRequest request = {.n_frames = BLOCK,
                               .count = count,
                               .stages = &(TwStage){0, 1},
                               .islands = &(TwIsland){.n_tasks = 1, .first_wire = n, .n_wires = n},
                               .tasks = &(TwTask){.first_signal = 2 * n, .first_wire = n},
                               .spans = &span,
                               .strikes = &(TwStrike){0},
                               .wires = trial->wires,
                               .sends = trial->sends,
                               .input = trial->input};
    TwFault fault;
    TwBackend *backend = tw_cpu_build(0)->create(&plan, 1, &fault);
    if (!backend)
        return false;
    uint8_t broken = 0;
    const uint64_t mode = tw_float_mode();
    tw_set_float_mode(TW_AUDIO_FLOAT_MODE);
    for (int time = 0; time < trial->bursts[0].probe->n_frames; time += BLOCK) {
        span.fresh = time == 0;
        send_block(trial, time);
        backend->run(backend, &request, (TwReply){trial->output, &broken, NULL}, &fault);
        hear_block(trial, time);
    }
    tw_set_float_mode(mode);
    backend->free(backend);
    return true;
}

static bool wire_and_run(Trial *trial, TwWeights weights)
{
    const size_t n = (size_t)trial->n_points + 1;
    trial->ports = calloc(2 * n, sizeof(TwPort));
    trial->wires = calloc(2 * n, sizeof(TwWire));
    trial->sends = calloc(2 * n, sizeof(TwSend));
    trial->input = calloc(n * BLOCK, sizeof(float));
    trial->output = calloc(n * BLOCK, sizeof(float));
    if (!trial->ports || !trial->wires || !trial->sends || !trial->input || !trial->output)
        return false;
    wire_up(trial);
    return run(trial, weights);
}

bool tw_probe_solid(const TwGrid *grid, TwWeights weights, TwProbe *probes, int n_probes)
{
    Tone *tones = calloc(2 * (size_t)n_probes, sizeof *tones);
    Trial trial = {.bursts = calloc((size_t)n_probes, sizeof(Burst)),
                   .n_bursts = n_probes,
                   .numbers = calloc((size_t)grid->width * (size_t)grid->height, sizeof(int)),
                   .grid = *grid,
                   .whole = 1};
    bool done = tones && trial.bursts && trial.numbers;
    if (done) {
        start_bursts(&trial, probes, tones);
        done = wire_and_run(&trial, weights);
    }
    // A step's velocity comes half a step after its force.
    for (const Burst *burst = trial.bursts; done && burst < trial.bursts + n_probes; burst++)
        burst->probe->admittance *= cexp(-M_PI * I * burst->probe->cycles) / burst->power;
    void *const lists[] = {tones,       trial.bursts, trial.numbers, trial.ports,
                           trial.wires, trial.sends,  trial.input,   trial.output};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free(lists[i]);
    return done;
}
