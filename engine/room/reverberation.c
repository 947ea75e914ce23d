// A source that gives 1 at 1 m has images that bring 4 pi c / V of energy a second, less what has decayed
// since it sounded. The network brings the same: every path through it loses in proportion to its length.
#include "engine/room/reverberation.h"

#include "engine/room/filters.h"

#include <math.h>

#define LOWEST_OCTAVE_HZ 125.0
#define SHORTEST_DECAY_S 0.001
#define LONGEST_DECAY_S 1000.0  // Its loss is still far more than rounding could give back.
#define DEEPEST_SHELF_DB 40.0

// With 0.4 modes to the hertz for each second of decay, resonances overlap and none rings out.
#define LINE_PER_DECAY 0.025
#define SHORTEST_LINE_S 0.012
#define LONGEST_LINE_S 0.06
#define TAP_SPREAD 0.25  // Of a mean line.

// Between octaves a filter may lose this much less than it does in the slowest of them.
#define LEAST_LOSS 0.8

enum {
    CROSSOVER_SECTIONS = 3
};

typedef struct Network {
    const TwSignalsSpec *spec;
    double crossover;  // In cycles for each frame, as are the centres.
    int n_octaves;     // Those that the tail has a part in.
    double centres[TW_OCTAVES];
    double db_per_frame[TW_OCTAVES];  // Lost.
    double least_db_per_frame;
    int lines[TW_TAIL_LINES];
    double mean_line;
    double mean_travel;
    uint32_t seed;
} Network;

double tw_travel_frames(const TwSignalsSpec *spec, int drive, int tap)
{
    const double *from = spec->drives[drive].at_m, *to = spec->taps[tap].at_m;
    return hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]) / spec->wave_speed *
           spec->frame_rate;
}

// From 0 up to 1, and the same on every machine.
static double draw(Network *net)
{
    net->seed = net->seed * 1664525U + 1013904223U;
    return net->seed / 0x1p32;
}

static void choose_octaves(Network *net)
{
    const TwSignalsSpec *spec = net->spec;
    net->crossover = tw_low_pass_crossover(tw_passed_band(spec->valid_hz, spec->frame_rate));
    net->least_db_per_frame = INFINITY;
    for (int octave = 0; octave < TW_OCTAVES; octave++) {
        const double centre = ldexp(LOWEST_OCTAVE_HZ, octave) / spec->frame_rate;
        const bool below = centre * M_SQRT2 < net->crossover && octave < TW_OCTAVES - 1;
        if (below || centre / M_SQRT2 > 0.4)
            continue;
        const double decay_s = fmin(fmax(spec->decay_s[octave], SHORTEST_DECAY_S), LONGEST_DECAY_S),
                     loss = 60 / (decay_s * spec->frame_rate);
        net->centres[net->n_octaves] = fmin(centre, 0.48);
        net->db_per_frame[net->n_octaves++] = loss;
        net->least_db_per_frame = fmin(net->least_db_per_frame, loss);
    }
}

static double slowest_decay_s(const Network *net)
{
    return 60 / (net->least_db_per_frame * net->spec->frame_rate);
}

static int prime_from(int n)
{
    for (int divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0) {
            n++;
            divisor = 1;
        }
    return n;
}

// From half the mean to one and a half times it, unevenly.
static void choose_lines(Network *net)
{
    const double mean_s = fmin(fmax(LINE_PER_DECAY * slowest_decay_s(net), SHORTEST_LINE_S), LONGEST_LINE_S);
    for (int i = 0, last = 0; i < TW_TAIL_LINES; i++) {
        const double frames = mean_s * net->spec->frame_rate * (0.5 + (i + draw(net)) / TW_TAIL_LINES);
        last = net->lines[i] = prime_from(tw_max(last + 1, (int)frames));
        net->mean_line += (double)last / TW_TAIL_LINES;
    }
}

// When a share of the feeds has gone in. They thin out just as the lines begin to return, so the sum is
// level.
static double feed_frames(const Network *net, double share)
{
    return net->mean_line * (share < 0.5 ? share : 1.5 - sqrt(2 * (1 - share)));
}

// ---- Delays ----

// A drive waits for the way to its nearest tap, and a tap for the rest of the way from any drive. So nothing
// arrives before the direct sound.
static double drive_wait(const TwSignalsSpec *spec, int drive)
{
    double frames = INFINITY;
    for (int tap = 0; tap < spec->n_taps; tap++)
        frames = fmin(frames, tw_travel_frames(spec, drive, tap));
    return frames;
}

static double tap_wait(const TwSignalsSpec *spec, int tap)
{
    double frames = 0;
    for (int drive = 0; drive < spec->n_drives; drive++)
        frames = fmax(frames, tw_travel_frames(spec, drive, tap) - drive_wait(spec, drive));
    return frames;
}

// It loses what the slowest octave would. The feeds' filters take the rest.
static TwEcho scattered_echo(Network *net, int row, double frames, double gain)
{
    const int delay = (int)ceil(frames);
    const double sign = draw(net) < 0.5 ? -1 : 1;
    return (TwEcho){row, delay, (float)(sign * gain * pow(10, -net->least_db_per_frame * delay / 20))};
}

// Returns the longest delay.
static int design_feeds(Network *net, TwTablesDraft *draft)
{
    const TwSignalsSpec *spec = net->spec;
    TwEcho *feeds =
        tw_tables_add(draft, (size_t)spec->n_drives, TW_TAIL_LINES * sizeof *feeds, &draft->head.tail.feeds);
    int longest = 0;
    for (int drive = 0; feeds && drive < spec->n_drives; drive++) {
        const double wait = drive_wait(spec, drive);
        net->mean_travel += wait / spec->n_drives;
        for (int line = 0; line < TW_TAIL_LINES; line++) {
            TwEcho *feed = &feeds[line * spec->n_drives + drive];
            *feed =
                scattered_echo(net, drive, wait + feed_frames(net, (line + draw(net)) / TW_TAIL_LINES), 1);
            longest = tw_max(longest, feed->delay);
        }
    }
    return longest;
}

// An impulse puts one unit of energy into each line, and a line then passes 1 / mean_line of it in a frame.
// Returns the longest delay.
static int design_outputs(Network *net, TwTablesDraft *draft)
{
    const TwSignalsSpec *spec = net->spec;
    const double energy_per_frame = 4 * M_PI * spec->wave_speed / (spec->volume_m3 * spec->frame_rate),
                 gain = sqrt(energy_per_frame * net->mean_line / TW_TAIL_LINES);
    const int latency = tw_room_latency(spec->frame_rate, spec->step_rate, spec->valid_hz);
    TwEcho *echo =
        tw_tables_add(draft, (size_t)spec->n_taps, TW_TAIL_LINES * sizeof *echo, &draft->head.tail.outputs);
    int longest = 0;
    for (int tap = 0; echo && tap < spec->n_taps; tap++) {
        const double wait = tap_wait(spec, tap);
        net->mean_travel += wait / spec->n_taps;
        for (int line = 0; line < TW_TAIL_LINES; line++, echo++) {
            *echo = scattered_echo(net, line, wait, gain);
            // The spread loses nothing, so the energy is what it would be without one.
            echo->delay += latency + (int)(TAP_SPREAD * net->mean_line * draw(net));
            longest = tw_max(longest, echo->delay);
        }
    }
    return longest;
}

static void design_returns(Network *net, TwTablesDraft *draft)
{
    TwEcho *returns = tw_tables_add(draft, TW_TAIL_LINES, sizeof *returns, &draft->head.tail.returns);
    for (int line = 0; returns && line < TW_TAIL_LINES; line++)
        returns[line] = (TwEcho){line, net->lines[line], draw(net) < 0.5 ? -1 : 1};
}

// ---- Filters ----

// A gain, and a shelf between each two octaves.
typedef struct Staircase {
    double gain_db;
    TwBiquad shelves[TW_OCTAVES - 1];
} Staircase;

// Rounded as the tables will hold it.
static Staircase staircase(const Network *net, const double *levels_db)
{
    Staircase stairs = {.gain_db = levels_db[0]};
    for (int i = 0; i + 1 < net->n_octaves; i++) {
        const TwBiquad s = tw_high_shelf(net->centres[i] * M_SQRT2, levels_db[i + 1] - levels_db[i]);
        stairs.shelves[i] = (TwBiquad){(float)s.b0, (float)s.b1, (float)s.b2, (float)s.a1, (float)s.a2};
    }
    return stairs;
}

static double staircase_db(const Network *net, const Staircase *stairs, double frequency)
{
    return stairs->gain_db + tw_cascade_db(stairs->shelves, net->n_octaves - 1, frequency);
}

static double peak_db(const Network *net, const Staircase *stairs)
{
    double peak = staircase_db(net, stairs, 0);
    for (int i = 0; i < 14 * 8; i++)
        peak = fmax(peak, staircase_db(net, stairs, 0.5 * exp2(-i / 8.0)));
    return peak;
}

// What each octave loses over some frames, beyond `spent` decibels for each. Shelves overlap, so their levels
// are corrected in rounds.
static Staircase fit_loss(const Network *net, double frames, double spent)
{
    const double highest_db = -LEAST_LOSS * frames * (net->least_db_per_frame - spent);
    double levels_db[TW_OCTAVES] = {0};
    Staircase stairs = staircase(net, levels_db);
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < net->n_octaves; i++) {
            const double error_db =
                -frames * (net->db_per_frame[i] - spent) - staircase_db(net, &stairs, net->centres[i]);
            levels_db[i] = fmin(fmax(levels_db[i] + error_db, highest_db - DEEPEST_SHELF_DB), highest_db);
        }
        stairs = staircase(net, levels_db);
    }
    stairs.gain_db -= fmax(0, peak_db(net, &stairs) - highest_db);
    return stairs;
}

static void set_lane(TwTailSection *section, int lane, TwBiquad biquad, double gain)
{
    section->b0[lane] = (float)(gain * biquad.b0);
    section->b1[lane] = (float)(gain * biquad.b1);
    section->b2[lane] = (float)(gain * biquad.b2);
    section->a1[lane] = (float)biquad.a1;
    section->a2[lane] = (float)biquad.a2;
}

// The feeds pass a high-pass whose power makes up what the simulated band lacks.
static void design_lane(const Network *net, TwTailSection *sections, int lane)
{
    const bool is_feed = lane >= TW_TAIL_LINES;
    const int line = lane % TW_TAIL_LINES;
    const double outside = net->mean_travel + feed_frames(net, (line + 0.5) / TW_TAIL_LINES);
    const Staircase stairs =
        is_feed ? fit_loss(net, outside, net->least_db_per_frame) : fit_loss(net, net->lines[line], 0);
    for (int i = 0; i < CROSSOVER_SECTIONS; i++)
        set_lane(&sections[i], lane,
                 is_feed ? tw_high_pass_section(net->crossover, i, CROSSOVER_SECTIONS) : (TwBiquad){.b0 = 1},
                 i == 0 ? pow(10, stairs.gain_db / 20) : 1);
    for (int i = 0; i + 1 < net->n_octaves; i++)
        set_lane(&sections[CROSSOVER_SECTIONS + i], lane, stairs.shelves[i], 1);
}

static void design_filters(const Network *net, TwTablesDraft *draft)
{
    TwTail *tail = &draft->head.tail;
    tail->n_sections = CROSSOVER_SECTIONS + net->n_octaves - 1;
    tail->lanes = tw_tables_samples(draft, TW_ROOM_CHUNK * TW_TAIL_LANES);
    tail->memory = tw_tables_samples(draft, tail->n_sections * 2 * TW_TAIL_LANES);
    TwTailSection *sections =
        tw_tables_add(draft, (size_t)tail->n_sections, sizeof *sections, &tail->sections);
    for (int lane = 0; sections && lane < TW_TAIL_LANES; lane++)
        design_lane(net, sections, lane);
}

int tw_design_reverberation(const TwSignalsSpec *spec, TwTablesDraft *draft)
{
    Network net = {.spec = spec, .seed = 1};
    choose_octaves(&net);
    if (slowest_decay_s(&net) < 2 * SHORTEST_DECAY_S || spec->n_taps == 0)
        return 0;
    choose_lines(&net);
    design_returns(&net, draft);
    const int feed_delay = design_feeds(&net, draft), output_delay = design_outputs(&net, draft);
    design_filters(&net, draft);
    draft->head.tail.lines =
        tw_tables_ring(draft, TW_TAIL_LINES, tw_max(output_delay, net.lines[TW_TAIL_LINES - 1]));
    draft->head.chunk = tw_min(draft->head.chunk, net.lines[0]);
    return feed_delay;
}
