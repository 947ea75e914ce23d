// `tautwave list devices`
#include "audio_io/audio_devices.h"
#include "audio_io/midi_ports.h"
#include "host/cli/commands.h"
#include "host/cli/json.h"
#include "host/cli/message.h"

static cJSON *add_entry(cJSON *list, int number, const char *name, const char *api)
{
    cJSON *entry = json_append_object(list);
    cJSON_AddNumberToObject(entry, "number", number);
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "api", api);
    return entry;
}

static void print_json(const TwMidiPorts *midi)
{
    cJSON *report = json_report_new(), *list = cJSON_AddArrayToObject(report, "audio");
    for (int i = 0; i < tw_audio_device_count(); i++) {
        const TwAudioDevice device = tw_audio_device(i);
        cJSON *entry = add_entry(list, i, device.name, device.api);
        json_add_numbers(entry, (const JsonNumber[]){{"inputs", device.n_inputs},
                                                     {"outputs", device.n_outputs},
                                                     {"rate", device.rate},
                                                     {0}});
        cJSON_AddBoolToObject(entry, "default", device.is_default);
    }
    list = cJSON_AddArrayToObject(report, "midi");
    for (int i = 0; i < midi->n_ports; i++)
        add_entry(list, i, midi->ports[i].name, midi->ports[i].api);
    json_report_end(report, true);
}

static void print_text(const TwMidiPorts *midi)
{
    print_line("Audio devices, for --device:%s", tw_audio_device_count() ? "" : " none");
    for (int i = 0; i < tw_audio_device_count(); i++) {
        const TwAudioDevice device = tw_audio_device(i);
        print_line("%4d  %s (%s): %d in, %d out, %d Hz%s", i, device.name, device.api, device.n_inputs,
                   device.n_outputs, device.rate, device.is_default ? ", the default" : "");
    }
    print_line("MIDI ports, for --midi:%s", midi->n_ports ? "" : " none");
    for (int i = 0; i < midi->n_ports; i++)
        print_line("%4d  %s (%s)", i, midi->ports[i].name, midi->ports[i].api);
}

TwStatus run_list_devices(const Options *options, TwError *error)
{
    const TwStatus status = tw_audio_devices_start(error);
    if (status)
        return status;
    TwMidiPorts midi = {0};
    tw_midi_ports_scan(&midi);
    if (options->json)
        print_json(&midi);
    else
        print_text(&midi);
    tw_midi_ports_clear(&midi);
    tw_audio_devices_stop();
    return TW_OK;
}
