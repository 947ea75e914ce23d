#include "tests/play/booth.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_WORDS = 32
};

static TwError error;

static void must(TwStatus status)
{
    ck_assert_msg(status == TW_OK, "%s", error.message);
}

static void parse(Booth *booth, const char *arguments)
{
    const char *words[MAX_WORDS];
    int n_words = 0;
    snprintf(booth->text, sizeof booth->text, "--rate %d --block %d --backend cpu --threads 1 %s", RATE,
             BLOCK, arguments);
    for (const char *word = strtok(booth->text, " "); word && n_words < MAX_WORDS; word = strtok(NULL, " "))
        words[n_words++] = word;
    must(options_parse(&booth->options, PLAY, n_words, words, &error));
}

Booth *booth_new(const char *arguments)
{
    Booth *booth = calloc(1, sizeof *booth);
    ck_assert_ptr_nonnull(booth);
    stderr = fopen("said.txt", "w");  // A sanitizer still reports on the descriptor.
    parse(booth, arguments);
    must(programs_load(&booth->programs, &booth->options, &error));
    booth->cues.info = programs_widest(&booth->programs);
    must(player_cue(&booth->cues, NULL, &booth->options, &error));
    must(tapes_start(&booth->tapes, &booth->cues.input, &booth->options, &error));
    booth->inbox = inbox_new();
    StagePlan plan = {.rate = RATE,
                      .n_programs = booth->programs.n_programs,
                      .n_input_channels = booth->cues.info.n_inputs,
                      .ends_in_silence = booth->options.n_notes > 0,
                      .performance = &booth->cues.performance,
                      .inbox = booth->inbox,
                      .tapes = &booth->tapes};
    must(programs_choose(&booth->programs, plan.performance, plan.n_input_channels, 0, &plan.block, &error));
    must(stage_new(&plan, &booth->stage, &error));
    must(programs_start(&booth->programs, &booth->stage->deck, PERIOD, &error));
    return booth;
}

void booth_free(Booth *booth)
{
    programs_clear(&booth->programs);
    stage_free(booth->stage);
    tapes_clear(&booth->tapes);
    inbox_free(booth->inbox);
    player_clear(&booth->cues);
    options_clear(&booth->options);
    free(booth);
}

void booth_send(Booth *booth, int source, TwEvent event)
{
    source_send(&booth->inbox->sources[source], (Arrival){.event = event});
}

void booth_turn(Booth *booth, const char *name, float position)
{
    const int knob = knobs_find(&booth->programs.knobs, name);
    ck_assert_int_gt(knob, 0);
    source_send(&booth->inbox->sources[SOURCE_OSC],
                (Arrival){.event = tw_control_event(0, 0, position), .knob = knob});
}

void booth_block(Booth *booth, float stereo[static 2 * BLOCK])
{
    float input[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        input[i] = booth->input;
    Stage *stage = booth->stage;
    stage_process(stage, stage->plan.n_input_channels ? input : NULL, stereo, BLOCK,
                  1 + (double)stage->frame / RATE);
    while (tw_live_busy(programs_current(&booth->programs)->live) ||
           (stage->deck.leaving && tw_live_busy(stage->deck.leaving->live)))
        sched_yield();
}

Sound booth_play(Booth *booth, int n_blocks)
{
    const Sound sound = new_sound(RATE, 2, n_blocks * BLOCK);
    for (int i = 0; i < n_blocks; i++) {
        booth_block(booth, sound.samples + 2 * i * BLOCK);
        must(programs_tend(&booth->programs, NULL, &error));
    }
    return sound;
}

void booth_reload(Booth *booth)
{
    programs_reload(&booth->programs, NULL);
    programs_reload(&booth->programs, NULL);
}

const char *booth_said(void)
{
    fflush(stderr);
    return read_bytes("said.txt", NULL);
}
