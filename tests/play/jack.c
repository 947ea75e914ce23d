#include "tests/play/jack.h"

#include "base/clock.h"
#include "tests/support/process.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_SERVERS = 8,  // That JACK's registry in shared memory holds.
    MAX_WORDS = 32,
    NOT_FOUND = 127,
    PATIENCE_S = 120,
    SERVER_END_POLLS = 50,
    LONGEST_SOUND = 30 * RATE,
    STRIDE = RATE / 100,
    HEADER_BYTES = 4096,  // At most.
};

static const double POLL_S = 0.01;

static char name[64];
static pid_t server, player;

// A server that was killed keeps its place in the registry until another takes its name, so names are reused,
// each under a lock that the test and its server hold.
static void claim_name(void)
{
    for (int slot = 0;; slot = (slot + 1) % MAX_SERVERS) {
        snprintf(name, sizeof name, "tautwave-test-%u-%d", getuid(), slot);
        char path[128];
        snprintf(path, sizeof path, "/dev/shm/%s.lock", name);
        const int lock = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW, 0600);
        ck_assert_msg(lock >= 0, "cannot open %s", path);
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            return;
        close(lock);
        tw_clock_sleep(POLL_S);
    }
}

// ALSA gets a configuration with one useless device (PortAudio aborts on none), so that the machine's own
// sound cards and MIDI ports stay out of it.
static void isolate(void)
{
    claim_name();
    setenv("JACK_DEFAULT_SERVER", name, 1);
    setenv("JACK_NO_AUDIO_RESERVATION", "1", 1);
    setenv("JACK_NO_START_SERVER", "1", 1);
    write_text("alsa.conf", "pcm.none {type plug slave.pcm missing}\n");
    char path[PATH_MAX];
    ck_assert_ptr_nonnull(realpath("alsa.conf", path));
    setenv("ALSA_CONFIG_PATH", path, 1);
}

static bool has_ended(pid_t process)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)process, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

// A server would wait long for a client that has left without a word. Such clients leave semaphores behind
// too.
static void stop_server(void)
{
    if (server) {
        kill(server, SIGTERM);
        for (int i = 0; i < SERVER_END_POLLS && !has_ended(server); i++)
            tw_clock_sleep(POLL_S);
        kill(server, SIGKILL);
        process_wait(server, NULL);
    }
    server = 0;
    char pattern[128];
    snprintf(pattern, sizeof pattern, "/dev/shm/jack_sem.*_%s_*", name);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
}

// In a process group of its own, it ends tidily even when Check kills a failed test's. It stays in the
// session, as Linux shares the processors among sessions first, and heeds niceness only within each.
static void prepare(void)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

pid_t jack_client(const char *command)
{
    char text[256];
    snprintf(text, sizeof text, "%s", command);
    const char *words[MAX_WORDS + 1] = {strtok(text, " ")};
    for (int i = 1; i < MAX_WORDS && words[i - 1]; i++)
        words[i] = strtok(NULL, " ");
    return process_start(words, prepare);
}

TCase *jack_case(Suite *suite, const char *case_name)
{
    const char *const needed[] = {"jackd --version", "jack_midiseq", "jack_rec -h"};
    for (int i = 0; i < COUNT(needed); i++)
        if (process_wait(jack_client(needed[i]), NULL) == NOT_FOUND)
            test_skip("it needs jackd and JACK's example clients");
    TCase *tests = play_case(suite, case_name);
    tcase_add_checked_fixture(tests, isolate, stop_server);
    return tests;
}

void jack_run(const char *command)
{
    const double deadline_s = tw_clock_seconds() + PATIENCE_S;
    while (process_wait(jack_client(command), NULL) != 0) {
        ck_assert_msg(tw_clock_seconds() < deadline_s, "'%s' keeps failing", command);
        tw_clock_sleep(POLL_S);
    }
}

void jack_settle(void)
{
    jack_run("jack_lsp");
}

// It is synchronous and patient, so that on a busy machine it waits for its clients instead of skipping them.
pid_t jack_start(int period)
{
    char command[256];
    snprintf(command, sizeof command, "jackd -n %s -r -S -t 2000 -d dummy -r %d -p %d", name, RATE, period);
    server = jack_client(command);
    jack_settle();
    return server;
}

void end_process(pid_t process)
{
    kill(process, SIGTERM);
    process_wait(process, NULL);
}

const char *await_message(const char *text, int n_times)
{
    static char said[8192];
    for (const double deadline_s = tw_clock_seconds() + PATIENCE_S;; tw_clock_sleep(POLL_S)) {
        const bool is_over = has_ended(player);
        FILE *file = fopen("err.txt", "r");
        ck_assert_ptr_nonnull(file);
        said[fread(said, 1, sizeof said - 1, file)] = '\0';
        fclose(file);
        const char *next = said;
        for (int i = 0; next && i < n_times; i++)
            next = strstr(next, text) ? strstr(next, text) + strlen(text) : NULL;
        if (next)
            return next;
        ck_assert_msg(!is_over && tw_clock_seconds() < deadline_s, "it never said '%s', only: %.2000s", text,
                      said);
    }
}

pid_t play_start(const char *arguments)
{
    player = program_start(arguments, NULL);
    await_message("tautwave: playing ", 1);
    return player;
}

Sound await_recording(sf_count_t n_frames)
{
    for (const double deadline_s = tw_clock_seconds() + PATIENCE_S;; tw_clock_sleep(POLL_S)) {
        struct stat facts;
        if (stat("a.partial.wav", &facts) == 0 && facts.st_size > HEADER_BYTES + 8 * n_frames) {
            const Sound sound = read_sound("a.partial.wav");
            if (sound.info.frames >= n_frames)
                return sound;
        }
        ck_assert_msg(!has_ended(player) && tw_clock_seconds() < deadline_s, "the recording has stopped");
    }
}

// The first stride from `first` on that is silent, or that is not. Each look reads the whole file, so they
// grow rarer.
static sf_count_t await_stride(sf_count_t first, bool is_silent)
{
    Sound sound = {0};
    for (sf_count_t frame = first;; frame += STRIDE) {
        ck_assert_msg(frame - first < LONGEST_SOUND, "it never %s", is_silent ? "falls silent" : "sounds");
        if (frame + STRIDE > sound.info.frames)
            sound = await_recording(frame + RATE / 10 + (frame - first) / 4);
        if ((sound_peak(sound, frame, frame + STRIDE) == 0) == is_silent)
            return frame;
    }
}

sf_count_t await_sound(sf_count_t first, sf_count_t length)
{
    const sf_count_t near = await_stride(first, false);
    return next_sound(await_recording(near + STRIDE + length), near);
}

sf_count_t await_silence(sf_count_t first)
{
    return await_stride(first, true);
}

Outcome play_stop(pid_t process)
{
    kill(process, SIGINT);
    const Outcome outcome = program_wait(process);
    ck_assert_msg(outcome.status == 0, "status %d: %.2000s", outcome.status, outcome.err);
    return outcome;
}

Sound jack_record(int seconds)
{
    char command[256];
    snprintf(command, sizeof command,
             "jack_rec -f heard.wav -d %d -b 32 -B 262144 tautwave:out_0 tautwave:out_1", seconds);
    jack_run(command);
    return read_sound("heard.wav");
}
