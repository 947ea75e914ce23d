// The audio thread's side. Events wait in a queue until the frames before them are played, which is at the
// end of the block, when the queue is full, or when the gain or mix moves.
#include "base/clock.h"
#include "base/error.h"
#include "base/pages.h"
#include "host/plugin/inside.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LOADER_POLL_S = 200e-6;

// Zones, bend ranges and tunings outlast an activation, as a controller sends them only once.
TwStatus process_open(Plugin *plugin, TwError *error)
{
    Process *process = &plugin->process;
    const size_t period = (size_t)plugin->setup.period;
    process->n_queued = process->bounced_edition = 0;
    process->is_bouncing = false;
    process->gain = 1;
    for (int i = 0; i < MOST_PARAMETERS; i++)
        process->values[i] = parameters[i].usual;
    desk_let_go(&process->desk);
    process->replay = calloc(REPLAY_EVENTS, sizeof *process->replay);
    process->input = calloc(4 * period, sizeof *process->input);
    if (!process->replay || !process->input)
        return TW_OUT_OF_MEMORY(error);
    tw_touch_pages(process->input, 4 * period * sizeof *process->input);
    process->stereo = process->input + 2 * period;
    return deck_init(&plugin->deck, plugin->setup.rate, plugin->setup.period,
                     plugin->setup.kind == PLUGIN_EFFECT ? 2 : 0, error);
}

void process_close(Plugin *plugin)
{
    deck_clear(&plugin->deck);
    memset(&plugin->deck, 0, sizeof plugin->deck);
    free(plugin->process.replay);
    free(plugin->process.input);
}

static void ask_loader(Plugin *plugin)
{
    plugin->asked++;
    tw_worker_wake(&plugin->loader);
}

static void await_loader(const Plugin *plugin)
{
    while (plugin->served != plugin->asked)
        tw_clock_sleep(LOADER_POLL_S);
}

void plugin_ask(Plugin *plugin, const char *source, size_t length)
{
    if (!plugin->is_active || length >= PATH_MAX)
        return;
    char *text = latest_draft(&plugin->sources);
    memcpy(text, source, length);
    text[length] = '\0';
    latest_post(&plugin->sources);
    ask_loader(plugin);
}

static void follow_event(Process *process, const Engine *playing, TwEvent event)
{
    desk_follow(&process->desk, &playing->wiring, event);
    tw_tunings_follow(process->tunings, event);
    process->has_declared |= is_declaring(event);
}

// They add to what the controller has declared, which it will not say again.
static void take_restored(Plugin *plugin)
{
    Process *process = &plugin->process;
    const Engine *playing = plugin->deck.playing;
    if (!latest_take(&plugin->restored))
        return;
    const size_t n_events = declarations_read(latest_item(&plugin->restored), process->replay);
    for (size_t i = 0; i < n_events; i++)
        follow_event(process, playing, process->replay[i]);
    tw_live_process(playing->live, process->replay, n_events, NULL, NULL, 0);
    process->has_declared |= process->has_ever_declared;
}

static void post_declarations(Plugin *plugin)
{
    Process *process = &plugin->process;
    if (!process->has_declared)
        return;
    Declarations *draft = latest_draft(&plugin->declared);
    declarations_write(draft, &process->desk, process->tunings, process->replay);
    draft->n_restores = ((const Declarations *)latest_item(&plugin->restored))->n_restores;
    latest_post(&plugin->declared);
    process->has_declared = false;
    process->has_ever_declared = true;
}

static void cut_leaving(Plugin *plugin)
{
    if (deck_cut(&plugin->deck))
        tw_worker_wake(&plugin->loader);
}

static bool is_at_rest(const Engine *engine)
{
    return tw_live_counters(engine->live).engine.silent;
}

// An engine at rest has nothing to fade out, and one that only a bounce could play has no time for it.
static void swap(Plugin *plugin, int program)
{
    Process *process = &plugin->process;
    Deck *deck = &plugin->deck;
    if (deck->wanted != program)
        deck->wanted = program;
    if (!deck_swap(deck))
        return;
    const Engine *playing = deck->playing, *leaving = deck->leaving;
    // The same preset goes on as it was heard, wherever MIDI has moved its controls.
    for (int i = 0; i < N_CONTROLS && leaving && leaving->patch != playing->patch; i++)
        follow_event(process, playing, tw_control_event(0, i, process->values[i]));
    size_t n_events = desk_replay(&process->desk, &playing->wiring, process->replay);
    n_events += tw_tunings_replay(process->tunings, process->replay + n_events);
    tw_live_process(playing->live, process->replay, n_events, NULL, NULL, 0);
    process->has_reported_failure = false;
    if (!plugin->host.restart)
        plugin->reported_latency = tw_live_info(playing->live).latency_frames;
    if (leaving &&
        (is_at_rest(leaving) || (leaving->program > playing->program && leaving->patch != playing->patch)))
        cut_leaving(plugin);
}

// No note of a bounce may go to an engine that is about to be replaced.
static void prepare_bounce(Plugin *plugin)
{
    Process *process = &plugin->process;
    const Deck *deck = &plugin->deck;
    await_loader(plugin);
    const unsigned edition = plugin->edition;
    if (edition == process->bounced_edition)
        return;
    process->bounced_edition = edition;
    plugin->bounce_wish = is_at_rest(deck->playing) ? BOUNCE_AT_REST : BOUNCE_SOUNDING;
    ask_loader(plugin);
    await_loader(plugin);
    if (deck->waiting[PROGRAM_BOUNCE])
        cut_leaving(plugin);
}

static void change_engine(Plugin *plugin)
{
    Process *process = &plugin->process;
    if (!plugin->deck.playing)
        swap(plugin, PROGRAM_LIVE);
    if (process->is_bouncing)
        prepare_bounce(plugin);
    else
        process->bounced_edition = 0;
    swap(plugin, process->is_bouncing ? PROGRAM_BOUNCE : PROGRAM_LIVE);
    take_restored(plugin);
}

static void brief(const Process *process, const Engine *engine)
{
    tw_live_set_levels(engine->live, process->gain, process->values[PARAMETER_MIX]);
    tw_live_set_patience(engine->live, process->is_bouncing ? TW_WAIT_FOR_ALL : TW_WAIT_FOR_PACE);
}

static void run_deck(Plugin *plugin, const TwEvent *events, size_t n_events, size_t n_frames)
{
    Process *process = &plugin->process;
    Deck *deck = &plugin->deck;
    const Engine *playing = deck->playing, *leaving = deck->leaving;
    brief(process, playing);
    if (leaving)
        brief(process, leaving);
    deck_process(deck, events, n_events, deck->n_input_channels ? process->input : NULL, process->stereo,
                 n_frames);
    if (leaving && !deck->leaving)
        tw_worker_wake(&plugin->loader);
    if (!process->has_reported_failure && tw_live_status(playing->live, NULL)) {
        process->has_reported_failure = true;
        ask_loader(plugin);
    }
}

static void copy_side(float *restrict to, const float *restrict interleaved, size_t n_frames)
{
    for (size_t i = 0; i < n_frames; i++)
        to[i] = interleaved[2 * i];
}

// At most a period. Returns how many of the events it took: all, if this is the last piece.
static size_t play_piece(Plugin *plugin, TwEvent *events, size_t n_events, uint32_t n_frames, bool is_last)
{
    Process *process = &plugin->process;
    const Buffers *buffers = &process->buffers;
    change_engine(plugin);
    size_t n_due = 0;
    for (; n_due < n_events && (is_last || events[n_due].frame < process->done + n_frames); n_due++) {
        events[n_due].frame -= process->done;
        follow_event(process, plugin->deck.playing, events[n_due]);
    }
    for (size_t side = 0; side < plugin->deck.n_input_channels; side++)
        for (size_t i = 0; i < n_frames; i++)
            process->input[2 * i + side] = buffers->input[side] ? buffers->input[side][process->done + i] : 0;
    run_deck(plugin, events, n_due, n_frames);
    for (size_t side = 0; side < 2; side++)
        if (buffers->output[side])
            copy_side(buffers->output[side] + process->done, process->stereo + side, n_frames);
    process->done += n_frames;
    return n_due;
}

// Events at `end` itself stay in the queue, unless they must all go.
static void play_until(Plugin *plugin, uint32_t end, bool must_empty)
{
    Process *process = &plugin->process;
    const uint32_t period = (uint32_t)plugin->setup.period;
    size_t n_played = 0;
    while (process->done < end)
        n_played += play_piece(plugin, process->queue + n_played, process->n_queued - n_played,
                               end - process->done < period ? end - process->done : period, false);
    if (must_empty && n_played < process->n_queued)
        n_played += play_piece(plugin, process->queue + n_played, process->n_queued - n_played, 0, true);
    process->n_queued -= n_played;
    memmove(process->queue, process->queue + n_played, process->n_queued * sizeof *process->queue);
}

// Within the block, and not before what has gone before.
static uint32_t in_order(const Process *process, uint32_t frame)
{
    const uint32_t first =
        process->n_queued > 0 ? process->queue[process->n_queued - 1].frame : process->done;
    const uint32_t last = process->buffers.n_frames > 0 ? process->buffers.n_frames - 1 : 0;
    return frame < first ? first : frame > last ? last : frame;
}

void plugin_event(Plugin *plugin, TwEvent event)
{
    Process *process = &plugin->process;
    if (!plugin->is_active)
        return;
    event.frame = in_order(process, event.frame);
    if (process->n_queued == QUEUED_EVENTS)
        play_until(plugin, event.frame, true);
    process->queue[process->n_queued++] = event;
}

void plugin_midi(Plugin *plugin, uint32_t frame, const uint8_t *bytes, size_t n_bytes)
{
    if (n_bytes < 2 || bytes[0] > SYSTEM_EXCLUSIVE)
        return;
    if (bytes[0] == SYSTEM_EXCLUSIVE || bytes[0] < NOTE_OFF) {  // Some hosts leave the F0 out.
        TwEvent events[TW_MAX_SYSEX_EVENTS];
        const size_t n_events = tw_sysex_events(frame, bytes, n_bytes, events);
        for (size_t i = 0; i < n_events; i++)
            plugin_event(plugin, events[i]);
        return;
    }
    const bool is_short = count_data_bytes(bytes[0]) == 1;
    if (bytes[1] <= MOST_DATA && (is_short || (n_bytes > 2 && bytes[2] <= MOST_DATA)))
        plugin_event(plugin, (TwEvent){frame, bytes[0], bytes[1], is_short ? 0 : bytes[2]});
}

static void follow_value(Plugin *plugin, uint32_t frame, int parameter)
{
    Process *process = &plugin->process;
    const float value = plugin->values[parameter];
    if (!plugin->is_active || value == process->values[parameter])
        return;
    if (parameter < N_CONTROLS)
        plugin_event(plugin, tw_control_event(frame, parameter, value));
    else
        play_until(plugin, in_order(process, frame), false);
    process->values[parameter] = value;
    if (parameter == PARAMETER_GAIN)
        process->gain = powf(10, value / 20);
}

void plugin_automate(Plugin *plugin, uint32_t frame, int parameter, double value)
{
    plugin_put_value(plugin, parameter, value);
    follow_value(plugin, frame, parameter);
}

void plugin_begin(Plugin *plugin, Buffers buffers, bool is_bouncing)
{
    plugin->process.buffers = buffers;
    plugin->process.done = 0;
    plugin->process.is_bouncing = is_bouncing;
    for (int i = 0, n = count_parameters(plugin->setup.kind); i < n; i++)
        if (plugin->values[i] != plugin->process.values[i])
            follow_value(plugin, 0, i);
}

// An effect that cannot play passes its input.
static void stand_by(Buffers buffers)
{
    for (uint32_t i = 0; i < buffers.n_frames; i++) {
        const float frame[2] = {buffers.input[0] ? buffers.input[0][i] : 0,
                                buffers.input[1] ? buffers.input[1][i] : 0};
        for (int side = 0; side < 2; side++)
            if (buffers.output[side])
                buffers.output[side][i] = frame[side];
    }
}

// The events of a block without frames wait for the next.
void plugin_end(Plugin *plugin)
{
    Process *process = &plugin->process;
    if (!plugin->is_active)
        stand_by(process->buffers);
    else if (process->buffers.n_frames > 0)
        play_until(plugin, process->buffers.n_frames, false);
    else if (!process->is_bouncing)
        change_engine(plugin);
    post_declarations(plugin);
}

void plugin_reset(Plugin *plugin, bool is_bouncing)
{
    if (!plugin->is_active)
        return;
    plugin_begin(plugin, (Buffers){0}, is_bouncing);
    play_until(plugin, 0, true);
    post_declarations(plugin);
    cut_leaving(plugin);
    const Engine *playing = plugin->deck.playing;
    if (playing)
        tw_live_silence(playing->live);
    for (int channel = 0; channel < MIDI_CHANNELS; channel++)
        plugin_event(plugin, (TwEvent){0, (uint8_t)(CONTROL_CHANGE | channel), RESET_CONTROLLERS, 0});
}
