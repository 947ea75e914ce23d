#include "host/cli/rooms.h"

#include "host/cli/json.h"
#include "host/cli/message.h"

#include <inttypes.h>
#include <math.h>

static const double LONG_RENDER_S = 5;

typedef struct Amount {
    char text[32];
} Amount;

static Amount name_time(double seconds)
{
    Amount amount;
    if (seconds < 120)
        snprintf(amount.text, sizeof amount.text, "%.*g s", seconds < 99 ? 2 : 3, seconds);
    else if (seconds < 7200)
        snprintf(amount.text, sizeof amount.text, "%.0f minutes", seconds / 60);
    else
        snprintf(amount.text, sizeof amount.text, "%.0f hours", seconds / 3600);
    return amount;
}

static Amount name_bytes(uint64_t bytes)
{
    Amount amount;
    const bool is_large = bytes >= 1000000000;
    snprintf(amount.text, sizeof amount.text, "%.1f %s", (double)bytes / (is_large ? 1e9 : 1e6),
             is_large ? "GB" : "MB");
    return amount;
}

void print_room(const TwRoomInfo *room, int rate)
{
    printf("  air           %" PRIu64 " cells, %.4g m^3, within %.4g m^2\n", room->air_cells, room->volume_m3,
           room->area_m2);
    printf("  own rate      %d Hz%s, with a latency of %d frames (%.1f ms)\n", room->rate,
           room->rate == rate ? " (the engine's, which it cannot exceed)" : "", room->latency_frames,
           1e3 * room->latency_frames / rate);
    printf("  decay         ");
    for (int octave = 0; octave < TW_DECAY_OCTAVES; octave++) {
        if (isfinite(room->decay_s[octave]))
            printf("%s%.2f", octave ? ", " : "", room->decay_s[octave]);
        else
            printf("%sendless", octave ? ", " : "");
    }
    printf(" s, by octaves from 125 Hz\n");
    printf("  memory        %s on a CPU, %s on a GPU\n", name_bytes(room->cpu_bytes).text,
           name_bytes(room->gpu_bytes).text);
    printf("  expected time %s on one core, %s on an H100, for a second of sound\n",
           name_time(room->core_seconds).text, name_time(room->gpu_seconds).text);
}

void json_add_room(cJSON *body, const TwRoomInfo *room)
{
    const JsonNumber numbers[] = {
        {"rate", room->rate},
        {"latency_frames", room->latency_frames},
        {"air_cells", (double)room->air_cells},
        {"volume_m3", room->volume_m3},
        {"area_m2", room->area_m2},
        {"ringing_s", room->ringing_s},
        {"cpu_memory_bytes", (double)room->cpu_bytes},
        {"gpu_memory_bytes", (double)room->gpu_bytes},
        {"expected_core_seconds", room->core_seconds},
        {"expected_gpu_seconds", room->gpu_seconds},
        {0},
    };
    json_add_numbers(body, numbers);
    cJSON_AddItemToObject(body, "decay_s", cJSON_CreateDoubleArray(room->decay_s, TW_DECAY_OCTAVES));
}

TwRoomInfo heaviest_room(const TwInstrument *instrument)
{
    TwRoomInfo heaviest = {0};
    for (int i = 0, n_bodies = tw_instrument_info(instrument).n_bodies; i < n_bodies; i++) {
        const TwRoomInfo room = tw_instrument_room(instrument, i);
        if (room.core_seconds > heaviest.core_seconds)
            heaviest = room;
    }
    return heaviest;
}

// Until the room has died away after all that is played.
static double seconds_of_sound(const Player *player, const TwRoomInfo *room)
{
    const double n_played =
        fmax((double)player->performance.end_frame, (double)input_expected_frames(&player->input));
    return n_played / player->info.rate + fmin(room->ringing_s, MAX_TAIL_SECONDS);
}

void say_long_render(const Player *player, double seconds)
{
    const TwEngineInfo engine = tw_engine_info(player->engine);
    const bool on_gpu = engine.backend == TW_BACKEND_CUDA;
    for (int i = 0; i < player->info.n_bodies; i++) {
        const TwRoomInfo room = tw_instrument_room(player->instrument, i);
        const double sound_s = seconds > 0 ? seconds : seconds_of_sound(player, &room);
        const double expected_s = sound_s * (on_gpu ? room.gpu_seconds : room.core_seconds / engine.threads);
        TwBodyInfo body;
        if (expected_s >= LONG_RENDER_S && !tw_instrument_grid(player->instrument, i, &body, NULL))
            say("room '%s' is valid to %.0f Hz; expect about %s for %s of sound%s", body.name, body.valid_hz,
                name_time(expected_s).text, name_time(sound_s).text, on_gpu ? " on an H100" : "");
    }
}
