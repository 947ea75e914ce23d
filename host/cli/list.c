// `tautwave list presets`
#include "host/cli/commands.h"
#include "host/cli/json.h"
#include "host/cli/message.h"

// Adds the preset to `list`, or prints it if that is NULL.
static TwStatus list_preset(const char *name, cJSON *list, TwError *error)
{
    TwPreset *preset;
    const TwStatus status = tw_preset_load(name, NULL, 0, &preset, error);
    if (status)
        return status;
    if (list) {
        cJSON *entry = json_append_object(list);
        cJSON_AddStringToObject(entry, "name", name);
        cJSON_AddStringToObject(entry, "description", tw_preset_description(preset));
    } else {
        print_line("%-16s %s", name, tw_preset_description(preset));
    }
    tw_preset_free(preset);
    return TW_OK;
}

TwStatus run_list_presets(const Options *options, TwError *error)
{
    cJSON *report = options->json ? json_report_new() : NULL;
    cJSON *list = report ? cJSON_AddArrayToObject(report, "presets") : NULL;
    TwStatus status = TW_OK;
    for (size_t i = 0; !status && tw_shipped_preset(i); i++)
        status = list_preset(tw_shipped_preset(i), list, error);
    json_report_end(report, status == TW_OK);
    return status;
}
