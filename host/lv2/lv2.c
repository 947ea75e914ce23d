// The LV2 adapter.
#include "host/lv2/names.h"
#include "host/plugin/plugin.h"

#include <lv2/atom/forge.h>
#include <lv2/atom/util.h>
#include <lv2/buf-size/buf-size.h>
#include <lv2/core/lv2_util.h>
#include <lv2/log/log.h>
#include <lv2/midi/midi.h>
#include <lv2/options/options.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>
#include <stdlib.h>

enum {
    USUAL_PERIOD = 1024,  // Of a host that does not say.
    NOTICE_BYTES = 128,   // Besides its path.
};

typedef struct Uris {
    LV2_URID midi, get, set, property, value, file, shipped, state, changed, nominal_length, most_length;
    LV2_URID severities[SEVERITY_ERROR + 1];
} Uris;

typedef struct Instance {
    Plugin *plugin;
    PluginKind kind;
    double rate;
    uint32_t period;
    bool has_nominal_period, is_active;
    const LV2_Log_Log *log;
    Uris uris;
    LV2_Atom_Forge forge;
    void *ports[MOST_PORTS];
    unsigned told_edition;  // Of the label.
    bool has_asked;         // For a file, since the host was last told.
} Instance;

static void write_log(void *context, Severity severity, const char *line)
{
    const Instance *self = context;
    if (self->log)
        self->log->printf(self->log->handle, self->uris.severities[severity], "Tautwave: %s\n", line);
}

static Uris map_uris(const LV2_URID_Map *map)
{
#define MAP(uri) map->map(map->handle, uri)
    return (Uris){.midi = MAP(LV2_MIDI__MidiEvent),
                  .get = MAP(LV2_PATCH__Get),
                  .set = MAP(LV2_PATCH__Set),
                  .property = MAP(LV2_PATCH__property),
                  .value = MAP(LV2_PATCH__value),
                  .file = MAP(FILE_URI),
                  .shipped = MAP(SHIPPED_URI),
                  .state = MAP(STATE_URI),
                  .changed = MAP(LV2_STATE__StateChanged),
                  .nominal_length = MAP(LV2_BUF_SIZE__nominalBlockLength),
                  .most_length = MAP(LV2_BUF_SIZE__maxBlockLength),
                  .severities = {MAP(LV2_LOG__Note), MAP(LV2_LOG__Warning), MAP(LV2_LOG__Error)}};
#undef MAP
}

static LV2_Options_Status read_option(Instance *self, const LV2_Options_Option *option)
{
    const bool is_nominal = option->key == self->uris.nominal_length;
    if (option->context != LV2_OPTIONS_INSTANCE)
        return LV2_OPTIONS_ERR_BAD_SUBJECT;
    if (!is_nominal && option->key != self->uris.most_length)
        return LV2_OPTIONS_ERR_BAD_KEY;
    const int32_t *length = option->value;
    if (option->type != self->forge.Int || !length || *length <= 0)
        return LV2_OPTIONS_ERR_BAD_VALUE;
    if (is_nominal || !self->has_nominal_period) {
        self->period = (uint32_t)*length;
        self->has_nominal_period = is_nominal;
    }
    return LV2_OPTIONS_SUCCESS;
}

static uint32_t read_options(Instance *self, const LV2_Options_Option *options)
{
    uint32_t status = LV2_OPTIONS_SUCCESS;
    for (const LV2_Options_Option *option = options; option && option->key; option++)
        status |= read_option(self, option);
    return status;
}

static LV2_Handle instantiate(const LV2_Descriptor *descriptor, double rate, const char *bundle,
                              const LV2_Feature *const *features)
{
    (void)bundle;
    LV2_URID_Map *map = lv2_features_data(features, LV2_URID__map);
    Instance *self = map ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (Instance){.kind = strcmp(descriptor->URI, EFFECT_URI) == 0 ? PLUGIN_EFFECT : PLUGIN_INSTRUMENT,
                       .rate = rate,
                       .period = USUAL_PERIOD,
                       .log = lv2_features_data(features, LV2_LOG__log),
                       .uris = map_uris(map)};
    lv2_atom_forge_init(&self->forge, map);
    read_options(self, lv2_features_data(features, LV2_OPTIONS__options));
    self->plugin = plugin_new(self->kind, (PluginHost){.context = self, .log = write_log});
    if (self->plugin)
        return self;
    free(self);
    return NULL;
}

static void cleanup(LV2_Handle handle)
{
    Instance *self = handle;
    plugin_free(self->plugin);
    free(self);
}

static void connect_port(LV2_Handle handle, uint32_t port, void *data)
{
    if (port < MOST_PORTS)
        ((Instance *)handle)->ports[port] = data;
}

static void activate(LV2_Handle handle)
{
    Instance *self = handle;
    self->is_active = true;
    plugin_activate(self->plugin, self->rate, self->period);
}

static void deactivate(LV2_Handle handle)
{
    Instance *self = handle;
    self->is_active = false;
    plugin_deactivate(self->plugin);
}

static void take_message(Instance *self, const LV2_Atom_Object *message)
{
    if (message->body.otype == self->uris.get)
        self->told_edition = 0;
    if (message->body.otype != self->uris.set)
        return;
    const LV2_Atom *property = NULL, *value = NULL;
    lv2_atom_object_get(message, self->uris.property, &property, self->uris.value, &value, 0);
    if (!property || property->type != self->forge.URID ||
        ((const LV2_Atom_URID *)property)->body != self->uris.file || !value ||
        (value->type != self->forge.Path && value->type != self->forge.String))
        return;
    const char *path = LV2_ATOM_BODY_CONST(value);
    const size_t length = strnlen(path, value->size);
    if (length == 0)
        return;
    plugin_ask(self->plugin, path, length);
    self->has_asked = true;
}

static void take_events(Instance *self, const LV2_Atom_Sequence *events)
{
    LV2_ATOM_SEQUENCE_FOREACH(events, event)
    {
        const uint32_t frame = event->time.frames > 0 ? (uint32_t)event->time.frames : 0;
        if (event->body.type == self->uris.midi)
            plugin_midi(self->plugin, frame, LV2_ATOM_BODY_CONST(&event->body), event->body.size);
        else if (lv2_atom_forge_is_object_type(&self->forge, event->body.type))
            take_message(self, (const LV2_Atom_Object *)&event->body);
    }
}

// A path for the host must be absolute, so a shipped preset has none.
static void tell_file(Instance *self)
{
    LV2_Atom_Forge *forge = &self->forge;
    LV2_Atom_Forge_Frame object;
    const unsigned edition = plugin_label_edition(self->plugin);
    Label label;
    if (edition == self->told_edition || !plugin_label(self->plugin, &label) ||
        forge->offset + NOTICE_BYTES + strlen(label.source) > forge->size)
        return;
    lv2_atom_forge_frame_time(forge, 0);
    lv2_atom_forge_object(forge, &object, 0, self->uris.set);
    lv2_atom_forge_key(forge, self->uris.property);
    lv2_atom_forge_urid(forge, self->uris.file);
    lv2_atom_forge_key(forge, self->uris.value);
    lv2_atom_forge_path(forge, label.source, label.source[0] == '/' ? (uint32_t)strlen(label.source) : 0);
    lv2_atom_forge_pop(forge, &object);
    if (self->has_asked) {
        lv2_atom_forge_frame_time(forge, 0);
        lv2_atom_forge_object(forge, &object, 0, self->uris.changed);
        lv2_atom_forge_pop(forge, &object);
    }
    self->told_edition = edition;
    self->has_asked = false;
}

static void give_notices(Instance *self, LV2_Atom_Sequence *notices)
{
    LV2_Atom_Forge_Frame sequence;
    lv2_atom_forge_set_buffer(&self->forge, (uint8_t *)notices, notices->atom.size);
    if (!lv2_atom_forge_sequence_head(&self->forge, &sequence, 0)) {
        notices->atom = (LV2_Atom){0};
        return;
    }
    tell_file(self);
    lv2_atom_forge_pop(&self->forge, &sequence);
}

static void run(LV2_Handle handle, uint32_t n_frames)
{
    Instance *self = handle;
    void *const *ports = self->ports;
    for (int i = 0; i < count_parameters(self->kind); i++) {
        const float *value = ports[PORT_PARAMETERS + i];
        if (value && *value != plugin_value(self->plugin, i))
            plugin_put_value(self->plugin, i, *value);
    }
    const Buffers buffers = {{ports[PORT_INPUTS], ports[PORT_INPUTS + 1]},
                             {ports[PORT_OUTPUTS], ports[PORT_OUTPUTS + 1]},
                             n_frames};
    plugin_begin(self->plugin, buffers, ports[PORT_FREEWHEEL] && *(const float *)ports[PORT_FREEWHEEL] > 0);
    if (ports[PORT_EVENTS])
        take_events(self, ports[PORT_EVENTS]);
    plugin_end(self->plugin);
    if (ports[PORT_NOTICES])
        give_notices(self, ports[PORT_NOTICES]);
    if (ports[PORT_LATENCY])
        *(float *)ports[PORT_LATENCY] = (float)plugin_latency(self->plugin);
}

static LV2_State_Status save(LV2_Handle handle, LV2_State_Store_Function store, LV2_State_Handle state,
                             uint32_t flags, const LV2_Feature *const *features)
{
    (void)flags;
    (void)features;
    const Instance *self = handle;
    size_t n_bytes;
    void *bytes = plugin_save(self->plugin, &n_bytes);
    const LV2_State_Status status = bytes ? store(state, self->uris.state, bytes, n_bytes, self->forge.Chunk,
                                                  LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE)
                                          : LV2_STATE_ERR_NO_SPACE;
    free(bytes);
    return status;
}

static bool choose_file(const Instance *self, const char *path, const LV2_Feature *const *features)
{
    const LV2_State_Map_Path *map = lv2_features_data(features, LV2_STATE__mapPath);
    const LV2_State_Free_Path *release = lv2_features_data(features, LV2_STATE__freePath);
    char *absolute = map ? map->absolute_path(map->handle, path) : NULL;
    TwError error;
    const bool chosen = plugin_choose(self->plugin, absolute ? absolute : path, &error) == TW_OK;
    if (absolute && release)
        release->free_path(release->handle, absolute);
    else
        free(absolute);
    return chosen;
}

// A project has only the first of the three keys. The others are for presets of the host's. With none, the
// host asks for the default.
static LV2_State_Status restore(LV2_Handle handle, LV2_State_Retrieve_Function retrieve,
                                LV2_State_Handle state, uint32_t flags, const LV2_Feature *const *features)
{
    const Instance *self = handle;
    size_t n_bytes;
    uint32_t type;
    const void *bytes = retrieve(state, self->uris.state, &n_bytes, &type, &flags);
    if (bytes)
        return plugin_restore(self->plugin, bytes, n_bytes) ? LV2_STATE_SUCCESS : LV2_STATE_ERR_UNKNOWN;
    const char *name = retrieve(state, self->uris.shipped, &n_bytes, &type, &flags);
    const char *text = name ? name : retrieve(state, self->uris.file, &n_bytes, &type, &flags);
    if (!text)
        name = plugin_first_source(self->kind);
    else if (!memchr(text, '\0', n_bytes) || (name && strchr(name, '/'))) {
        write_log(handle, SEVERITY_ERROR, "keeping the old sound: the host's preset is damaged");
        return LV2_STATE_ERR_BAD_TYPE;
    }
    TwError error;
    const bool chosen =
        name ? plugin_choose(self->plugin, name, &error) == TW_OK : choose_file(self, text, features);
    return chosen ? LV2_STATE_SUCCESS : LV2_STATE_ERR_UNKNOWN;
}

static uint32_t get_options(LV2_Handle handle, LV2_Options_Option *options)
{
    (void)handle;
    (void)options;
    return LV2_OPTIONS_ERR_BAD_KEY;
}

static uint32_t set_options(LV2_Handle handle, const LV2_Options_Option *options)
{
    Instance *self = handle;
    const uint32_t period = self->period;
    const uint32_t status = read_options(self, options);
    if (self->is_active && self->period != period)
        activate(self);
    return status;
}

static const void *extension_data(const char *uri)
{
    static const LV2_State_Interface state = {save, restore};
    static const LV2_Options_Interface options = {get_options, set_options};
    if (strcmp(uri, LV2_STATE__interface) == 0)
        return &state;
    return strcmp(uri, LV2_OPTIONS__interface) == 0 ? &options : NULL;
}

LV2_SYMBOL_EXPORT const LV2_Descriptor *lv2_descriptor(uint32_t index)
{
    static const LV2_Descriptor descriptors[N_PLUGIN_KINDS] = {
        {INSTRUMENT_URI, instantiate, connect_port, activate, run, deactivate, cleanup, extension_data},
        {EFFECT_URI, instantiate, connect_port, activate, run, deactivate, cleanup, extension_data},
    };
    return index < N_PLUGIN_KINDS ? &descriptors[index] : NULL;
}
