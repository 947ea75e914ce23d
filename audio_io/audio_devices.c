#include "audio_io/audio_devices.h"

#include "audio_io/drivers.h"
#include "audio_io/list_number.h"
#include "base/error.h"

#include <math.h>
#include <pa_jack.h>
#include <portaudio.h>
#include <strings.h>

#pragma weak PaJack_SetClientName  // PortAudio may have been built without JACK.

const char *tw_audio_error_text(int code)
{
    const char *own = code == paUnanticipatedHostError ? Pa_GetLastHostErrorInfo()->errorText : "";
    return *own ? own : Pa_GetErrorText(code);
}

TwStatus tw_audio_devices_start(TwError *error)
{
    if (PaJack_SetClientName)
        PaJack_SetClientName("tautwave");
    const int saved = tw_drivers_hush();
    const PaError code = Pa_Initialize();
    tw_drivers_unhush(saved);
    return code ? TW_FAIL(error, TW_NO_DEVICE, "cannot start PortAudio: %s", tw_audio_error_text(code))
                : TW_OK;
}

static void *terminate(void *unused)
{
    Pa_Terminate();
    return unused;
}

void tw_audio_devices_stop(void)
{
    tw_drivers_close(terminate, NULL);
}

int tw_audio_device_count(void)
{
    return Pa_GetDeviceCount();
}

// PortAudio's own is that of the first API with any device, which may be a microphone alone.
static int default_output(void)
{
    int number = Pa_GetDefaultOutputDevice();
    for (int api = 0; number == paNoDevice && api < Pa_GetHostApiCount(); api++)
        number = Pa_GetHostApiInfo(api)->defaultOutputDevice;
    return number;
}

TwAudioDevice tw_audio_device(int number)
{
    const PaDeviceInfo *info = Pa_GetDeviceInfo(number);
    return (TwAudioDevice){
        .number = number,
        .name = info->name,
        .api = Pa_GetHostApiInfo(info->hostApi)->name,
        .n_inputs = info->maxInputChannels,
        .n_outputs = info->maxOutputChannels,
        .rate = (int)lround(info->defaultSampleRate),
        .is_default = number == default_output(),
    };
}

static TwStatus find_by_name(const char *wanted, int *number, TwError *error)
{
    int found = paNoDevice, other = paNoDevice;
    for (*number = 0; *number < tw_audio_device_count(); ++*number) {
        const TwAudioDevice device = tw_audio_device(*number);
        if (device.n_outputs > 0 && strcasecmp(device.name, wanted) == 0)
            return TW_OK;
        if (device.n_outputs > 0 && strcasestr(device.name, wanted))
            *(found == paNoDevice ? &found : &other) = *number;
    }
    *number = found;
    if (other == paNoDevice)
        return TW_OK;
    return TW_FAIL(error, TW_NO_DEVICE,
                   "'%s' is part of several audio devices' names: %d is %s, and %d is %s", wanted, found,
                   tw_audio_device(found).name, other, tw_audio_device(other).name);
}

TwStatus tw_audio_find_output(const char *wanted, TwAudioDevice *device, TwError *error)
{
    int number = wanted ? tw_list_number(wanted) : default_output();
    if (wanted && number < 0 && find_by_name(wanted, &number, error))
        return TW_NO_DEVICE;
    if (number >= 0 && number < tw_audio_device_count() && tw_audio_device(number).n_outputs > 0) {
        *device = tw_audio_device(number);
        return TW_OK;
    }
    if (wanted)
        return TW_FAIL(error, TW_NO_DEVICE, "there is no audio output '%s' (see 'tautwave list devices')",
                       wanted);
    return TW_FAIL(
        error, TW_NO_DEVICE,
        "there is no audio output: no free sound card and no JACK server ('tautwave render' writes "
        "a file without one)");
}

TwAudioDevice tw_audio_input_for(TwAudioDevice output)
{
    const int usual = Pa_GetHostApiInfo(Pa_GetDeviceInfo(output.number)->hostApi)->defaultInputDevice;
    return output.n_inputs > 0 || usual == paNoDevice ? output : tw_audio_device(usual);
}
