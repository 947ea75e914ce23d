// What RtMidi may hand over, with this file in its place.
#include "audio_io/midi_ports.h"
#include "base/clock.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <rtmidi_c.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static RtMidiCCallback hand_over;
static void *hand_over_user;
static atomic_bool is_closed, is_amid_a_message, was_freed_too_soon;
static char heard[256];

RtMidiInPtr rtmidi_in_create(enum RtMidiApi api, const char *clientName, unsigned queueSizeLimit)
{
    (void)api, (void)clientName, (void)queueSizeLimit;
    static struct RtMidiWrapper client = {.ok = true};
    return &client;
}

enum RtMidiApi rtmidi_in_get_current_api(RtMidiPtr device)
{
    (void)device;
    return RTMIDI_API_LINUX_ALSA;
}

void rtmidi_in_ignore_types(RtMidiInPtr device, bool midiSysex, bool midiTime, bool midiSense)
{
    (void)device, (void)midiSysex, (void)midiTime, (void)midiSense;
}

void rtmidi_in_set_callback(RtMidiInPtr device, RtMidiCCallback callback, void *userData)
{
    (void)device;
    hand_over = callback;
    hand_over_user = userData;
}

unsigned rtmidi_get_port_count(RtMidiPtr device)
{
    (void)device;
    return 1;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
int rtmidi_get_port_name(RtMidiPtr device, unsigned portNumber, char *bufOut, int *bufLen)
{
    (void)device, (void)portNumber;
    return snprintf(bufOut, (size_t)*bufLen, "Keys");
}

void rtmidi_open_port(RtMidiPtr device, unsigned portNumber, const char *portName)
{
    (void)device, (void)portNumber, (void)portName;
}

void rtmidi_close_port(RtMidiPtr device)
{
    (void)device;
    is_closed = true;
}

void rtmidi_in_free(RtMidiInPtr device)
{
    (void)device;
    was_freed_too_soon = is_amid_a_message;
}

static void write_down(void *user, const uint8_t *bytes, size_t n_bytes)
{
    (void)user;
    for (size_t i = 0; i < n_bytes; i++) {
        const size_t length = strlen(heard);
        snprintf(heard + length, sizeof heard - length, i + 1 < n_bytes ? "%02X" : "%02X ", bytes[i]);
    }
}

static TwMidiInput *open_keys(TwMidiCallback *callback)
{
    TwMidiInput *input = tw_midi_input_open(&(TwMidiPort){.name = "Keys"}, callback, NULL);
    ck_assert_ptr_nonnull(input);
    return input;
}

#define BYTES(text) (const unsigned char *)(text), sizeof(text) - 1

static const struct {
    const unsigned char *bytes;
    size_t n_bytes;
    const char *messages;
} DELIVERIES[] = {
    {BYTES("\x90\x3C\x64"), "903C64 "},
    // ALSA's events for a registered parameter, and for a controller of 14 bits.
    {BYTES("\xB0\x65\x00\xB0\x64\x06\xB0\x06\x0F\xB0\x26\x00"), "B06500 B06406 B0060F B02600 "},
    {BYTES("\xB1\x07\x40\x27\x01"), "B10740 B12701 "},
    // A clock amid an exclusive message, and a note's end in place of its end.
    {BYTES("\xF0\x7F\x7F\xF8\x04\x03\xF7"), "F07F7F0403 "},
    {BYTES("\xF0\x7E\x01\x80\x3C\x40"), "F07E01 803C40 "},
    // Only the program is whole, and a channel's.
    {BYTES("\x3C\x90\x3C\xF2\x01\x02\xF7\xC0\x05\x90\x3C"), "C00500 "},
    {NULL, 0, ""},
};

START_TEST(a_delivery_may_hold_any_number_of_messages)
{
    TwMidiInput *input = open_keys(write_down);
    hand_over(0, DELIVERIES[_i].bytes, DELIVERIES[_i].n_bytes, hand_over_user);
    tw_midi_input_close(input);
    ck_assert_str_eq(heard, DELIVERIES[_i].messages);
}
END_TEST

START_TEST(a_long_dump_is_skipped)
{
    unsigned char bytes[2000] = {0xF0, [1997] = 0xF7, 0xD0, 0x01};
    TwMidiInput *input = open_keys(write_down);
    hand_over(0, bytes, sizeof bytes, hand_over_user);
    tw_midi_input_close(input);
    ck_assert_str_eq(heard, "D00100 ");
}
END_TEST

static void outlast_the_port(void *user, const uint8_t *bytes, size_t n_bytes)
{
    (void)user, (void)bytes, (void)n_bytes;
    is_amid_a_message = true;
    while (!is_closed)
        tw_clock_sleep(0.001);
    tw_clock_sleep(0.02);
    is_amid_a_message = false;
}

static void *send_a_note(void *unused)
{
    hand_over(0, BYTES("\x90\x3C\x64"), hand_over_user);
    return unused;
}

START_TEST(closing_waits_for_a_message_in_hand)
{
    TwMidiInput *input = open_keys(outlast_the_port);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, send_a_note, NULL), 0);
    while (!is_amid_a_message)
        tw_clock_sleep(0.001);
    tw_midi_input_close(input);
    pthread_join(thread, NULL);
    ck_assert(!was_freed_too_soon);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests;
    Suite *suite = plain_suite("midi_ports", &tests);
    tcase_add_loop_test(tests, a_delivery_may_hold_any_number_of_messages, 0, COUNT(DELIVERIES));
    tcase_add_test(tests, a_long_dump_is_skipped);
    tcase_add_test(tests, closing_waits_for_a_message_in_hand);
    return suite;
}
