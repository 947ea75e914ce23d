#include "audio_io/midi_stream.h"

#include "base/midi.h"

void tw_midi_split(const uint8_t *bytes, size_t n_bytes, TwMidiCallback *callback, void *user)
{
    uint8_t message[TW_MAX_SYSEX_BYTES];
    size_t length = 0;  // 0 while data is skipped.
    for (size_t i = 0; i < n_bytes; i++) {
        const uint8_t byte = bytes[i];
        if (byte >= FIRST_REAL_TIME)
            continue;
        if (byte > MOST_DATA) {
            if (length > 0 && message[0] == SYSTEM_EXCLUSIVE)
                callback(user, message, length);
            message[0] = byte;
            message[2] = 0;
            length = byte <= SYSTEM_EXCLUSIVE;
        } else if (length == sizeof message) {
            length = 0;
        } else if (length > 0) {
            message[length++] = byte;
            if (message[0] != SYSTEM_EXCLUSIVE && length > count_data_bytes(message[0])) {
                callback(user, message, 3);
                length = 1;  // Its status runs on.
            }
        }
    }
}
