#include "tests/live/player.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

Player player_new(Take take, TwLiveConfig config)
{
    config.engine.n_input_channels = take.config.n_input_channels;
    take.config = config.engine;
    Player player = {.take = take, .instrument = rig_instrument(&take)};
    TwError error = {""};
    ck_assert_msg(tw_live_new(player.instrument, &config, &player.live, &error) == TW_OK, "%s",
                  error.message);
    player.latency = tw_live_info(player.live).latency_frames;
    const int rate = tw_instrument_info(player.instrument).rate;
    const size_t n_frames = (size_t)lround(take.seconds * rate);
    player.heard = (Sound){
        .samples = calloc(2 * n_frames, sizeof(float)), .n_frames = n_frames, .n_channels = 2, .rate = rate};
    ck_assert_ptr_nonnull(player.heard.samples);
    return player;
}

void player_free(Player *player)
{
    tw_live_free(player->live);
    tw_instrument_free(player->instrument);
    sound_free(&player->heard);
}

TwStatus player_call(Player *player, size_t n_frames)
{
    enum {
        MOST_EVENTS = 16
    };
    const Take *take = &player->take;
    TwEvent events[MOST_EVENTS];
    size_t n_events = 0;
    for (; player->next_event < take->n_events &&
           take->events[player->next_event].frame < player->now + n_frames;
         n_events++) {
        ck_assert_uint_lt(n_events, MOST_EVENTS);
        events[n_events] = take->events[player->next_event++];
        events[n_events].frame -= (uint32_t)player->now;
    }
    if (player->now + n_frames > player->heard.n_frames)
        ck_abort_msg("the take is too short");
    const float *input =
        take->input ? take->input + player->now * (size_t)take->config.n_input_channels : NULL;
    float *stereo = player->heard.samples + 2 * player->now;
    player->now += n_frames;
    return tw_live_process(player->live, events, n_events, input, stereo, n_frames);
}

void player_wait(Player *player)
{
    while (tw_live_busy(player->live))
        sched_yield();
}

void player_run(Player *player, size_t until, size_t block)
{
    while (player->now < until) {
        player_wait(player);
        if (player_call(player, until - player->now < block ? until - player->now : block) != TW_OK)
            ck_abort_msg("a call failed at frame %zu", player->now);
    }
    player_wait(player);
}

void expect_render(const Player *player, size_t from)
{
    Sound render = rig_render(&player->take);
    const size_t latency = (size_t)player->latency, n_channels = (size_t)render.n_channels;
    ck_assert_double_gt(
        measure_peak(clip_of(&player->heard, (double)from / render.rate, (double)player->now / render.rate)),
        1e-5);
    for (size_t i = 2 * from; i < 2 * player->now; i++) {
        const float wanted =
            i / 2 < latency ? 0 : render.samples[(i / 2 - latency) * n_channels + i % n_channels];
        if (player->heard.samples[i] != wanted)
            ck_abort_msg("frame %zu is %g, and %g in the render", i / 2, player->heard.samples[i], wanted);
    }
    sound_free(&render);
}
