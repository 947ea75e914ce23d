// An engine: events and input go to the player, whose requests go to a back end.
#include "engine/backends.h"
#include "engine/error.h"
#include "engine/play/player.h"
#include "engine/play/record.h"
#include "kernels/attributes.h"
#include "kernels/cpu/denormals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOUDEST_INPUT 1e6F  // 120 dB over full scale, and far from overflowing a field.

struct TwEngine {
    const TwInstrument *instrument;
    int n_input_channels;
    TwPlan plan;
    TwCounts reserve;  // What one more frame of events, and then finishing, can add to a request.
    TwDraft *draft;
    TwPlayer player;
    TwChoice choice;
    float *reply;
    bool failed;
    TwFault fault;
};

// What is left of one call.
typedef struct Call {
    const TwEvent *events, *events_end;
    const float *input;
    float *output;
    size_t done, n_frames;
} Call;

const char *tw_version(void)
{
    return TW_VERSION;
}

// Room for every voice to change at every tick of a usual block. A request that needs more ends early.
static TwStatus size_requests(TwEngine *engine, TwError *error)
{
    enum {
        CHANGES = 12,
        SPARE = 2048
    };
    TwCounts most;
    if (!tw_record_bound(engine->instrument, &most))
        return TW_FAIL(
            error, TW_NO_MEMORY,
            "the instrument's voices have too many links and pickups between them; lower `voices`");
    engine->reserve = (TwCounts){.spans = 2 * most.spans,
                                 .strikes = 2 * most.strikes,
                                 .sends = 2 * most.sends,
                                 .couplings = 2 * most.couplings};
    TwCounts *capacity = &engine->plan.capacity;
    *capacity = most;
    capacity->spans = CHANGES * most.spans + SPARE;
    capacity->strikes = 3 * most.strikes + SPARE;
    capacity->sends = CHANGES * most.sends + 4 * SPARE;
    capacity->couplings = CHANGES * most.couplings + SPARE;
    return TW_OK;
}

static TwStatus check_config(const TwInstrument *instrument, const TwEngineConfig *config, TwError *error)
{
    const int n_inputs = instrument->plan.n_inputs, n_channels = config->n_input_channels;
    if (config->backend > TW_BACKEND_REFERENCE)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "there is no back end %u", (unsigned)config->backend);
    if (config->block < 0 || config->block > TW_MAX_BLOCK)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "the block is %d frames; it may be up to %d", config->block,
                       TW_MAX_BLOCK);
    if (config->threads < 0 || config->threads > TW_MAX_THREADS)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "%d threads were asked for; there may be up to %d",
                       config->threads, TW_MAX_THREADS);
    if (n_channels < 0 || n_channels > TW_MAX_CHANNELS)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "the input has %d channels; it may have up to %d", n_channels,
                       TW_MAX_CHANNELS);
    if (n_inputs > 1 && n_channels > n_inputs)
        return TW_FAIL(
            error, TW_BAD_ARGUMENT,
            "the input has %d channels, but the preset has only %d input exciters; mix it down first",
            n_channels, n_inputs);
    return TW_OK;
}

static TwStatus start(TwEngine *engine, const TwEngineConfig *config, TwError *error)
{
    engine->plan.max_frames = config->block > 0 ? config->block : 512;
    const TwStatus status = size_requests(engine, error);
    if (status != TW_OK)
        return status;
    engine->draft = tw_draft_new(engine->instrument, engine->plan.max_frames, engine->plan.capacity);
    engine->reply =
        calloc((size_t)engine->plan.n_outputs * (size_t)engine->plan.max_frames, sizeof *engine->reply);
    if (!engine->draft || !engine->reply ||
        !tw_player_init(&engine->player, engine->instrument, engine->draft))
        return TW_OUT_OF_MEMORY(error);
    return tw_backend_start(engine->instrument, &engine->plan, config, &engine->choice, error);
}

TwStatus tw_engine_new(const TwInstrument *instrument, const TwEngineConfig *config, TwEngine **engine,
                       TwError *error)
{
    if (!engine)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "there is nowhere to put the engine");
    *engine = NULL;
    if (!instrument || !config)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "an engine needs an instrument and a configuration");
    TwStatus status = check_config(instrument, config, error);
    if (status != TW_OK)
        return status;
    TwEngine *made = malloc(sizeof *made);
    if (!made)
        return TW_OUT_OF_MEMORY(error);
    *made = (TwEngine){
        .instrument = instrument, .n_input_channels = config->n_input_channels, .plan = instrument->plan};
    status = start(made, config, error);
    if (status == TW_OK)
        *engine = made;
    else
        tw_engine_free(made);
    return status;
}

void tw_engine_free(TwEngine *engine)
{
    if (!engine)
        return;
    if (engine->choice.backend)
        engine->choice.backend->free(engine->choice.backend);
    tw_player_release(&engine->player);
    tw_draft_free(engine->draft);
    free(engine->reply);
    free(engine);
}

TwEngineInfo tw_engine_info(const TwEngine *engine)
{
    const TwChoice *choice = &engine->choice;
    return (TwEngineInfo){choice->kind, choice->backend->hardware, choice->reason, choice->backend->threads};
}

TwCounters tw_engine_counters(const TwEngine *engine)
{
    TwCounters counters = engine->player.counters;
    counters.frames = (uint64_t)engine->player.now;
    counters.kernel_launches = engine->choice.backend->launches;
    counters.silent = !tw_next_voice(&engine->player, NULL);
    return counters;
}

static float bounded(float sample)
{
    if (fabsf(sample) <= LOUDEST_INPUT)
        return sample;
    return isfinite(sample) ? copysignf(LOUDEST_INPUT, sample) : 0;
}

// What one of n takers gets of a frame of input.
static float take_channel(const TwEngine *engine, const float *frame, int taker, int n_takers)
{
    const int n_channels = engine->n_input_channels;
    const int first = n_takers == 1 || n_channels == 1 ? 0 : taker;
    const int end = n_takers == 1 ? n_channels : first + 1;
    float sum = 0;
    for (int c = first; c < end && c < n_channels; c++)
        sum += bounded(frame[c]);
    return sum / (float)(end - first);
}

static const float *input_at(const TwEngine *engine, const Call *call, int frame)
{
    return call->input && engine->n_input_channels > 0
               ? call->input + (call->done + (size_t)frame) * (size_t)engine->n_input_channels
               : NULL;
}

static void take_input(TwEngine *engine, const float *input, float *first)
{
    for (int i = 0; i < engine->plan.n_inputs; i++) {
        const float sample = input ? take_channel(engine, input, i, engine->plan.n_inputs) : 0;
        first[i * engine->plan.max_frames] = sample;
        if (sample != 0)
            tw_player_hear(&engine->player);
    }
}

static void play_events(TwEngine *engine, Call *call, size_t frame)
{
    tw_player_tick(&engine->player);
    for (; call->events < call->events_end && call->events->frame <= frame; call->events++)
        tw_play_event(&engine->player, *call->events);
}

static const TwRequest *make_request(TwEngine *engine, Call *call)
{
    TwPlayer *player = &engine->player;
    TwRequest *request = tw_draft_begin(engine->draft, player->now);
    const size_t left = call->n_frames - call->done;
    const int most = left < (size_t)engine->plan.max_frames ? (int)left : engine->plan.max_frames;
    int frame = 0;
    for (bool changed = false; frame < most; frame++, player->now++) {
        if (changed && !tw_draft_has_room(engine->draft, engine->reserve))
            break;
        const int n_spans = request->count.spans;
        if (player->now == player->next_tick ||
            (call->events < call->events_end && call->events->frame <= call->done + (size_t)frame))
            play_events(engine, call, call->done + (size_t)frame);
        take_input(engine, input_at(engine, call, frame), request->input + frame);
        changed = request->count.spans != n_spans;
    }
    TW_EACH_VOICE (voice, player)
        tw_voice_cut(player, voice);
    tw_draft_finish(engine->draft, frame, player->n_slots);
    while (player->n_slots > 0 && !player->voices[player->n_slots - 1].bodies)
        player->n_slots--;
    return request;
}

// Adding 0 turns -0, which depends on what was mixed, into 0.
static void give_output(const TwEngine *engine, const Call *call, int n_frames)
{
    const int n_outputs = engine->plan.n_outputs;
    const float dry_gain = engine->instrument->dry_gain;
    float *output = call->output + call->done * (size_t)n_outputs;
    for (int frame = 0; frame < n_frames; frame++) {
        const float *dry = dry_gain != 0 ? input_at(engine, call, frame) : NULL;
        for (int c = 0; c < n_outputs; c++)
            *output++ = engine->reply[c * engine->plan.max_frames + frame] +
                        (dry ? dry_gain * take_channel(engine, dry, c, n_outputs) : 0) + 0.0F;
    }
}

static bool in_order(const TwEvent *events, size_t n_events, size_t n_frames)
{
    for (size_t i = 0; i < n_events; i++)
        if (!events || (events[i].frame >= n_frames && events[i].frame > 0) ||
            (i > 0 && events[i].frame < events[i - 1].frame))
            return false;
    return true;
}

static void render(TwEngine *engine, Call *call)
{
    TwBackend *backend = engine->choice.backend;
    const uint64_t mode = tw_float_mode();
    tw_set_float_mode(TW_AUDIO_FLOAT_MODE);
    if (call->n_frames == 0)
        play_events(engine, call, 0);
    while (call->done < call->n_frames && !engine->failed) {
        const TwRequest *request = make_request(engine, call);
        engine->failed = !backend->run(backend, request, engine->reply, &engine->fault);
        give_output(engine, call, request->n_frames);
        call->done += (size_t)request->n_frames;
    }
    tw_set_float_mode(mode);
}

TwStatus tw_engine_render(TwEngine *engine, const TwEvent *events, size_t n_events, const float *input,
                          float *output, size_t n_frames, TwError *error)
{
    if (!engine || (!output && n_frames > 0))
        return TW_FAIL(error, TW_BAD_ARGUMENT, "rendering needs an engine and somewhere to put the output");
    const bool usable = in_order(events, n_events, n_frames);
    if (usable)
        render(engine,
               &(Call){events, n_events > 0 ? events + n_events : events, input, output, 0, n_frames});
    if (usable && !engine->failed)
        return TW_OK;
    if (n_frames > 0)
        memset(output, 0, n_frames * (size_t)engine->plan.n_outputs * sizeof *output);
    return usable ? tw_fault_status(&engine->fault, error)
                  : TW_FAIL(error, TW_BAD_ARGUMENT,
                            "events must be given in order of frame, and within the call");
}

TwStatus tw_engine_time_plain_launches(TwEngine *engine, double seconds, double *cells_per_second,
                                       TwError *error)
{
    const TwInstrument *instrument = engine->instrument;
    TwBackend *backend = engine->choice.backend;
    if (!backend->time_plain_step || !tw_next_voice(&engine->player, NULL))
        return TW_FAIL(error, TW_BAD_ARGUMENT,
                       "plain launches can be timed only on a GPU, while something sounds");
    int *grids = malloc((size_t)instrument->plan.n_fields * sizeof *grids), n_grids = 0;
    if (!grids)
        return TW_OUT_OF_MEMORY(error);
    double cells = 0, step_seconds = 0;
    TW_EACH_VOICE (voice, &engine->player) {
        TW_EACH_BODY (b, voice->bodies) {
            for (int member = 0; member < instrument->bodies[b].n_course; member++) {
                grids[n_grids] = instrument->bodies[b].grid[voice->key];
                cells += (double)instrument->grids[grids[n_grids++]].n_moving;
            }
        }
    }
    TwFault fault;
    const bool timed = backend->time_plain_step(backend, grids, n_grids, seconds, &step_seconds, &fault);
    free(grids);
    *cells_per_second = timed ? cells / step_seconds : 0;
    return timed ? TW_OK : tw_fault_status(&fault, error);
}
