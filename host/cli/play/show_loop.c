#include "base/clock.h"
#include "host/cli/interrupt.h"
#include "host/cli/play/show.h"

static const double TICK_S = 0.005;  // Also how finely typed notes are timed.
static const double SCAN_S = 0.1;
static const double FADE_PATIENCE_S = 0.2;

typedef struct Loop {
    Show *show;
    Terminal *terminal;  // May be NULL.
    double next_scan_s;
    bool wants_to_quit, told_of_tapes;
} Loop;

static void read_keyboard(Loop *loop)
{
    Source *source = &loop->show->inbox->sources[SOURCE_KEYBOARD];
    TerminalInput input;
    terminal_read(loop->terminal, &input);
    const double now_s = tw_clock_seconds();
    if (input.program_step) {
        const int count = loop->show->programs.n_programs;
        const int program = (loop->show->stage->deck.wanted + input.program_step % count + count) % count;
        source_send(source, (Arrival){.time_s = now_s, .event = {0, PROGRAM_CHANGE, (uint8_t)program, 0}});
    }
    for (size_t i = 0; i < input.n_events; i++)
        source_send(source, (Arrival){.time_s = now_s, .event = input.events[i]});
    loop->wants_to_quit = input.quit;
}

static void draw(const Loop *loop)
{
    const Show *show = loop->show;
    const Engine *engine = programs_current(&show->programs);
    Meters *meters = &show->stage->meters;
    char setup[SETUP_TEXT];
    show_describe(show, setup);
    TerminalView view = {
        .title = engine->patch->title,
        .setup = setup,
        .instrument = engine->patch->instrument,
        .live = engine->live,
        .peak = {atomic_exchange(&meters->peak[0], 0), atomic_exchange(&meters->peak[1], 0)},
        .load = atomic_exchange(&meters->load, 0),
        .voices = meters->voices,
        .misses = meters->n_misses,
        .device_xruns = tw_audio_stream_xruns(show->stream),
        .seconds = (double)meters->n_frames / show->audio.rate,
    };
    for (int i = 0; i < engine->wiring.n_controls; i++)
        view.controls[i] = meters->controls[i];
    terminal_draw(loop->terminal, &view);
}

// A file that fails does not stop the music; it fails the command in the end.
static void scan(Loop *loop)
{
    Show *show = loop->show;
    midi_in_tend(show->midi, loop->terminal);
    osc_in_tend(&show->osc, loop->terminal);
    programs_reload(&show->programs, loop->terminal);
    TwError cause;
    if (!loop->told_of_tapes && tapes_status(&show->tapes, &cause)) {
        terminal_say(loop->terminal, "playing on without the file: %s", cause.message);
        loop->told_of_tapes = true;
    }
    loop->next_scan_s = tw_clock_seconds() + SCAN_S;
}

// The first block of a period seems a period late, and the device's buffer covers some true lateness.
static void set_slack(const Show *show)
{
    const TwAudioTiming timing = tw_audio_stream_timing(show->stream);
    atomic_store(&show->stage->slack, timing.period + timing.output_latency);
}

static TwStatus follow_period(const Loop *loop, TwError *error)
{
    Show *show = loop->show;
    const int fixed_period = tw_audio_stream_new_period(show->stream);
    if (fixed_period == 0)
        return TW_OK;
    set_slack(show);
    terminal_say(loop->terminal, "the device's period is now %d frames, and the latency follows it",
                 fixed_period);
    show_check_block(show, fixed_period, loop->terminal);
    return programs_retime(&show->programs, tw_audio_stream_timing(show->stream).period, error);
}

static TwStatus tick(Loop *loop, TwError *error)
{
    TwStatus status = tw_audio_stream_check(loop->show->stream, error);
    if (!status)
        status = follow_period(loop, error);
    if (!status)
        status = programs_tend(&loop->show->programs, loop->terminal, error);
    if (status)
        return status;
    if (tw_clock_seconds() >= loop->next_scan_s)
        scan(loop);
    if (loop->terminal) {
        read_keyboard(loop);
        draw(loop);
    }
    tw_clock_sleep(TICK_S);
    return TW_OK;
}

static void fade_out(Stage *stage)
{
    atomic_store(&stage->is_stopping, true);
    const double deadline_s = tw_clock_seconds() + FADE_PATIENCE_S;
    while (!atomic_load(&stage->is_finished) && tw_clock_seconds() < deadline_s)
        tw_clock_sleep(TICK_S);
}

TwStatus show_loop(Show *show, TwError *error)
{
    Loop loop = {.show = show, .terminal = terminal_open()};
    set_slack(show);
    tw_audio_stream_attach(show->stream, stage_process, show->stage);
    TwStatus status = TW_OK;
    while (!status && !atomic_load(&show->stage->is_finished) && !interrupted() && !loop.wants_to_quit)
        status = tick(&loop, error);
    fade_out(show->stage);
    tw_audio_stream_detach(show->stream);
    osc_in_tend(&show->osc, loop.terminal);
    terminal_close(loop.terminal);
    return status;
}
