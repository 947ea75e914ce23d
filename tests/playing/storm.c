#include "tests/playing/storm.h"

#define WIRE(rest) "wire: {type: string, cells: 9, pitch: key, decay: 0.1, release: 0.02" rest "}"
#define BOARD "board: {type: plate, cells: [7, 5], pitch: 150, decay: 0.03}"
#define PICKUPS(body) "pickups: {l: {body: wire, pan: {C3: -1, C5: 0}}, r: {body: " body ", pan: 1}}\n"
#define KNOBS(own)                                                                                           \
    "controls: {a: {cc: 74, set: {" own "}}, b: {cc: 7, set: {gain: [-9, 3]}}, "                             \
    "c: {set: {mix: [0.5, 2], pickups.r.pan: [-2, 0]}}}"
#define LOW_KEYS "keys: [0..80]"

// clang-format off
static const char *const presets[N_STORM_PRESETS] = {
    "voices: 3\n"
    "bodies: {" WIRE(", detune: [-3, 3]") ", " BOARD "}\n"
    "exciters: {a: {type: mallet, body: wire, " LOW_KEYS "},"
    "  b: {type: mallet, body: board, at: {C3: [0.2, 0.2], C5: [0.8, 0.8]}}}\n"
    "links: {a: {type: feed, from: wire, to: board}}\n"
    PICKUPS("board")
    KNOBS("bodies.wire.pitch: [0.5, 1.5], exciters.b.at: [-0.1, 0.1], links.a.to_at: [-0.1, 0.05]"),

    "voices: 2\n"
    "bodies: {" WIRE(", detune: [-3, 3]") ", " BOARD "}\n"
    "exciters: {a: {type: pluck, body: wire, hardness: 0.3, " LOW_KEYS "}, b: {type: input, body: board}}\n"
    "links: {a: {type: spring, from: wire, to: board}}\n"
    PICKUPS("board")
    KNOBS("bodies.board.decay: [0.2, 3], exciters.a.at: [0, 0.02], exciters.b.at: [-0.03, 0.03]"),

    "mix: 0.7\n"
    "bodies: {" WIRE(", per_note: false") ", " BOARD "}\n"
    "exciters: {a: {type: mallet, body: wire, keys: [40..60]}, b: {type: pluck, body: wire, keys: [55..70]},"
    "  c: {type: input, body: wire, " LOW_KEYS "}}\n"
    "links: {a: {type: spring, from: board, to: wire}}\n"
    PICKUPS("board")
    KNOBS("bodies.wire.detune: [-300, 300], exciters.c.gain: [-20, 6], pickups.l.at: [-0.6, 0.2]"),

    "voices: 4\n"
    "bodies: {" WIRE("") ", " BOARD "}\n"
    "exciters: {a: {type: input, body: wire, keys: [60..80]}, b: {type: input, body: board},"
    "  c: {type: impulse, body: board, keys: [40..65]}}\n"
    "links: {a: {type: feed, from: board, to: wire}}\n"
    PICKUPS("board")
    KNOBS("links.a.from_at: [-0.5, 0.2], links.a.to_at: [-0.8, 0], links.a.gain: [-6, 6]"),

    "voices: 1\n"
    "bodies: {" WIRE("") ", " BOARD ", tine: {type: string, cells: 3, pitch: key, decay: 0.05},"
    "  head: {type: membrane, cells: 6, decay: 0.02}}\n"
    "exciters: {a: {type: mallet, body: tine}, b: {type: impulse, body: wire, keys: [50..70]}}\n"
    "links: {a: {type: spring, from: tine, to: wire}, b: {type: feed, from: wire, to: board},"
    "  c: {type: feed, from: board, to: head}}\n"
    PICKUPS("head")
    KNOBS("bodies.head.wave_speed: [0.5, 2], exciters.a.hardness: [0, 2]"),

    "voices: 24\n"
    "bodies: {wire: {type: string, pitch: key, decay: 0.2, release: 0.02}}\n"
    "exciters: {a: {type: mallet}, b: {type: pluck, at: 0.4}}\n"
    PICKUPS("wire")
    "controls: {a: {cc: 74, set: {bodies.wire.release: [0.5, 2], pickups.l.gain: [-6, 6]}}}",
};
// clang-format on

// Each storm is calm from here on, so that voices also sleep.
enum {
    CALM = STORM_FRAMES / 2,
    MOST_EVENTS = 2 * CALM,
};

// A linear congruential generator, so that a storm is the same with every C library.
static int pick(uint64_t *state, int n)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)(*state >> 33) % n;
}

static TwEvent any_event(uint64_t *state, uint32_t frame)
{
    static const int controls[] = {VOLUME, EXPRESSION, SUSTAIN,           SOSTENUTO,
                                   SOFT,   DATA_HIGH,  RESET_CONTROLLERS, ALL_NOTES_OFF};
    const int kind = pick(state, 100), key = 45 + 2 * pick(state, 14), value = pick(state, 128);
    if (kind < 35)
        return note_on(frame, key, value);
    if (kind < 55)
        return note_off(frame, key);
    if (kind < 65)
        return wheel(frame, pick(state, 16384) - 8192);
    if (kind < 69)
        return control(frame, kind % 2 ? REGISTERED_HIGH : REGISTERED_LOW, kind % 2 ? 0 : value % 3);
    if (kind < 71)
        return control(frame, ALL_SOUND_OFF, 0);
    if (kind < 74)
        return control(frame, KNOB, value);
    if (kind < 77)
        return tw_control_event(frame, key % 3, (float)value / 127);
    if (kind < 79)
        return tw_note_choke_event(frame, 0, key);
    const int number = controls[pick(state, COUNT(controls))];
    return control(frame, number, number == DATA_HIGH ? 60 + value % 8 : value);
}

// The densest changes some voice on most frames, which is more than a request of the longest block holds.
Take storm(int index)
{
    static TwEvent events[MOST_EVENTS];
    static float input[STORM_FRAMES * STORM_CHANNELS];
    const int longest_gap[N_STORM_DENSITIES] = {400, 30, 2};
    uint64_t state = (uint64_t)index;
    size_t n = 0;
    for (uint32_t frame = 0; frame < CALM && n < MOST_EVENTS;
         frame += (uint32_t)pick(&state, longest_gap[index / N_STORM_PRESETS])) {
        const int channel = pick(&state, 3);
        const TwEvent event = any_event(&state, frame);
        events[n++] = on_channel(event.status & 0x80 ? channel : 0, event);
    }
    for (int i = 0; i < COUNT(input); i++)
        input[i] = i % 9001 < 150 && i < STORM_CHANNELS * CALM ? (float)(pick(&state, 201) - 100) / 1000 : 0;
    return (Take){presets[index % N_STORM_PRESETS],
                  .seconds = (double)STORM_FRAMES / RATE,
                  .events = events,
                  .n_events = n,
                  .input = input,
                  .config.n_input_channels = STORM_CHANNELS};
}

// A call of no frames takes the events that are due.
TwStatus storm_render(TwEngine *engine, const Take *take, const size_t *lengths, int n_lengths, float *output)
{
    static TwEvent events[MOST_EVENTS];
    TwStatus status = TW_OK;
    size_t done = 0, next = 0;
    for (int call = 0; done < STORM_FRAMES && status == TW_OK; call++) {
        const size_t wanted = lengths[call % n_lengths],
                     n_frames = wanted < STORM_FRAMES - done ? wanted : STORM_FRAMES - done;
        size_t n_events = 0;
        for (; next < take->n_events && take->events[next].frame < done + n_frames + (n_frames == 0);
             next++) {
            events[n_events] = take->events[next];
            events[n_events++].frame -= (uint32_t)done;
        }
        status = tw_engine_render(engine, events, n_events, take->input + done * STORM_CHANNELS,
                                  output + done * STORM_CHANNELS, n_frames, NULL);
        done += n_frames;
    }
    return status;
}
