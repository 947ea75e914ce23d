// `terminal_host PRESET`: the display and keyboard on a live engine, without an audio device. It writes each
// event to standard output. The key `]` makes it call exit(), and `[` gives a message full of control codes.
#include "host/cli/interrupt.h"
#include "host/cli/live/terminal.h"
#include "host/cli/player.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    RATE = 24000,
    BLOCK = 120,
    NO_TERMINAL = 3,
    CALLED_EXIT = 4,
};

static void play_block(TerminalView *view, const TerminalInput *input)
{
    float stereo[2 * BLOCK];
    for (const TwEvent *event = input->events; event < input->events + input->n_events; event++)
        printf("%02x %d %d\n", event->status, event->data1, event->data2);
    fflush(stdout);
    tw_live_process(view->live, input->events, input->n_events, NULL, stereo, BLOCK);
    view->peak[0] = view->peak[1] = 0;
    for (int i = 0; i < 2 * BLOCK; i++)
        view->peak[i % 2] = fmaxf(view->peak[i % 2], fabsf(stereo[i]));
    view->voices = tw_live_counters(view->live).engine.sounding_voices;
    view->seconds += (double)BLOCK / RATE;
}

static int show(TerminalView view)
{
    catch_interrupts();
    Terminal *terminal = terminal_open();
    if (!terminal)
        return NO_TERMINAL;
    for (TerminalInput input = {0}; !input.quit && !interrupted();) {
        terminal_draw(terminal, &view);
        terminal_read(terminal, &input);
        if (input.program_step > 0)
            exit(CALLED_EXIT);
        if (input.program_step < 0)
            terminal_say(terminal, "%s", "broken\033]0;title\a\xc2\x9bsave");
        play_block(&view, &input);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000L / RATE * BLOCK}, NULL);
    }
    terminal_close(terminal);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    Player player = {0};
    TwLive *live = NULL;
    const TwLiveConfig config = {.engine = {.backend = TW_BACKEND_CPU, .block = BLOCK}};
    int status = EXIT_FAILURE;
    if (argc == 2 && !player_load(&player, argv[1], NULL, &(Options){.rate = RATE}, NULL) &&
        !tw_live_new(player.instrument, &config, &live, NULL))
        status = show((TerminalView){.title = tw_preset_name(player.preset),
                                     .setup = "no device",
                                     .instrument = player.instrument,
                                     .live = live,
                                     .load = 0.25f,
                                     .misses = 7,
                                     .controls = {0.5f, 0.5f}});
    tw_live_free(live);
    player_clear(&player);
    return status;
}
