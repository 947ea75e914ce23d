#include "audio_io/jack_period.h"

#include "audio_io/drivers.h"

#include <dlfcn.h>
#include <portaudio.h>

enum {
    NO_START_SERVER = 1  // Of JackOptions.
};

// PortAudio may have been built without JACK, so its functions are looked up by name.
typedef union JackFunction {
    void *symbol;
    TwJackPeriod *(*open)(const char *name, int options, int *status, ...);
    uint32_t (*buffer_size)(TwJackPeriod *);
    int (*close)(TwJackPeriod *);
} JackFunction;

static JackFunction find(const char *name)
{
    return (JackFunction){dlsym(RTLD_DEFAULT, name)};
}

TwJackPeriod *tw_jack_period_open(TwAudioDevice device)
{
    const JackFunction function = find("jack_client_open");
    if (!function.symbol || Pa_GetHostApiInfo(Pa_GetDeviceInfo(device.number)->hostApi)->type != paJACK)
        return NULL;
    const int saved = tw_drivers_hush();
    int status;
    TwJackPeriod *client = function.open("tautwave-period", NO_START_SERVER, &status);
    tw_drivers_unhush(saved);
    return client;
}

int tw_jack_period_frames(TwJackPeriod *client)
{
    return client ? (int)find("jack_get_buffer_size").buffer_size(client) : 0;
}

void tw_jack_period_close(TwJackPeriod *client)
{
    if (client)
        find("jack_client_close").close(client);
}
