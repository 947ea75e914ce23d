// The program on real PortAudio, with a dummy JACK server of the test's own. Any failure fails the test.
#pragma once

#include "tests/play/files.h"

// With a block and a back end, nothing is measured first.
#define PLAY "play --block 128 --backend cpu --threads 1 "

// Skips the test program if JACK's server or example clients are missing. Its tests start without a server.
TCase *jack_case(Suite *suite, const char *name);

// Starts the server, which ends with the test, and returns its process.
pid_t jack_start(int period);

// Waits until the server answers; call it between two runs of the program. On a busy machine the first may
// give up closing its clients, and the server then waits up to 40 s for them. So end other clients before it.
void jack_settle(void);

// Starts one of JACK's programs, whose arguments are the text's words.
pid_t jack_client(const char *command);

// Runs one to a good end, as often as it takes while a port that it needs has yet to appear.
void jack_run(const char *command);

// Sends SIGTERM and waits.
void end_process(pid_t process);

// Starts the program, and waits until it plays.
pid_t play_start(const char *arguments);

// Waits until the program has said that so many times, and returns what follows the last.
const char *await_message(const char *text, int n_times);

// These follow a program that records into a.wav or a.flac. A busy machine stretches the server's time, so
// tests wait for what has been played, and never for the clock.

// Returns the recording so far, once it has that many frames.
Sound await_recording(sf_count_t n_frames);

// Returns the first frame from `first` on that is not silent, once `length` more have been recorded.
sf_count_t await_sound(sf_count_t first, sf_count_t length);

// Returns a frame from `first` on at which 10 ms of silence begin.
sf_count_t await_silence(sf_count_t first);

// Sends Ctrl-C, after which the program must succeed.
Outcome play_stop(pid_t process);

// That many seconds of the program's output, through jack_rec.
Sound jack_record(int seconds);
