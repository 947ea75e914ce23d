#include "audio_io/drivers.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    NANOSECONDS = 1000000000,
    PATIENCE_NS = 300000000,  // For audio and for MIDI, so that both fit in the second after Ctrl-C.
};

typedef void AlsaHandler(const char *file, int line, const char *function, int code, const char *format, ...);
typedef void JackHandler(const char *message);

static void ignore_alsa(const char *file, int line, const char *function, int code, const char *format, ...)
{
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

static void ignore_jack(const char *message)
{
    (void)message;
}

// PortAudio and RtMidi may have been built without either library, so these are looked up by name.
static void replace_handlers(void)
{
    union {
        void *symbol;
        int (*alsa)(AlsaHandler *);
        void (*jack)(JackHandler *);
    } set = {dlsym(RTLD_DEFAULT, "snd_lib_error_set_handler")};
    if (set.symbol)
        set.alsa(ignore_alsa);
    const char *const names[] = {"jack_set_error_function", "jack_set_info_function"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        set.symbol = dlsym(RTLD_DEFAULT, names[i]);
        if (set.symbol)
            set.jack(ignore_jack);
    }
}

int tw_drivers_hush(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, replace_handlers);
    const int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int nowhere = saved < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    return saved;
}

void tw_drivers_unhush(int saved)
{
    if (saved < 0)
        return;
    dup2(saved, STDERR_FILENO);
    close(saved);
}

bool tw_drivers_close(void *(*close)(void *), void *object)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, close, object) != 0)
        return false;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + PATIENCE_NS) / NANOSECONDS;
    deadline.tv_nsec = (deadline.tv_nsec + PATIENCE_NS) % NANOSECONDS;
    const bool is_closed = pthread_timedjoin_np(thread, NULL, &deadline) == 0;
    if (!is_closed)
        pthread_detach(thread);
    return is_closed;
}
