// A MIDI file, whose events are then played on small strings; and the same bytes as a cable's.
#include "audio_io/midi_stream.h"
#include "host/cli/performance.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static const TwInstrument *strings(void)
{
    static const char text[] =
        "{voices: 3, bodies: {wire: {type: string, pitch: key, max_cells: 8, release: 0.1}},"
        " exciters: {hammer: {type: mallet, body: wire, keys: [0..63]}, hair: {type: bow, body: wire, keys: "
        "[64..127]}},"
        " controls: {ring: {cc: 1, set: {bodies.wire.decay: [0.25, 4]}}}}";
    static TwInstrument *instrument;
    if (!instrument) {
        TwPreset *preset;
        PROMISE(tw_preset_parse(text, strlen(text), "strings", NULL, 0, &preset, NULL) == TW_OK);
        PROMISE(tw_instrument_new(preset, TW_MIN_RATE, &instrument, NULL) == TW_OK);
        tw_preset_free(preset);
    }
    return instrument;
}

static void perform(const TwSong *song)
{
    Performance performance;
    const Score score = {.song = song, .channels = ALL_MIDI_CHANNELS};
    PROMISE(performance_arrange(&performance, &score, TW_MIN_RATE, NULL) == TW_OK);
    promise_sound(strings(), performance.events, performance.n_events);
    performance_clear(&performance);
}

static void promise_message(void *user, const uint8_t *bytes, size_t n_bytes)
{
    (void)user;
    PROMISE(bytes[0] == 0xf0 || (bytes[0] >= 0x80 && bytes[0] < 0xf0 && n_bytes == 3));
    for (size_t i = 1; i < n_bytes; i++)
        PROMISE(bytes[i] < 0x80);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t n_bytes)
{
    tw_midi_split(bytes, n_bytes, promise_message, NULL);
    TwSong song;
    TwError error;
    if (tw_song_parse(bytes, n_bytes, "song", &song, &error) != TW_OK) {
        promise_text(error.message);
        PROMISE(song.n_events == 0);
        return 0;
    }
    for (size_t i = 0; i < song.n_events; i++) {
        const TwSongEvent event = song.events[i];
        PROMISE(event.time_s >= (i > 0 ? song.events[i - 1].time_s : 0) && event.time_s <= song.length_s);
        PROMISE(event.status >= 0x80 && event.data1 < 0x80 && event.data2 < 0x80);
    }
    if (song.length_s <= MAX_SECONDS)
        perform(&song);
    tw_song_clear(&song);
    return 0;
}
