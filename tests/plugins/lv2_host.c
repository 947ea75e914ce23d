#include "tests/plugins/lv2_host.h"

#include "host/lv2/names.h"

#include <lv2/atom/forge.h>
#include <lv2/atom/util.h>
#include <lv2/buf-size/buf-size.h>
#include <lv2/log/log.h>
#include <lv2/midi/midi.h>
#include <lv2/patch/patch.h>
#include <lv2/state/state.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_URIS = 64,
    NOTICE_BYTES = 8192,
};

typedef struct Lv2Host {
    const LV2_Descriptor *descriptor;
    const LV2_State_Interface *state;
    LV2_Handle plugin;
    const char *uris[MOST_URIS];  // Those of this host and of the plugin are all literals.
    LV2_URID_Map map;
    LV2_Log_Log log;
    LV2_Atom_Forge forge;
    LV2_Atom_Forge_Frame sequence;
    LV2_URID midi;
    float controls[MOST_PORTS];
    _Alignas(8) uint8_t events[HOST_EVENT_BYTES], notices[NOTICE_BYTES];
} Lv2Host;

// What is stored under one key.
typedef struct Property {
    LV2_URID key, type;
    Blob value;
} Property;

static LV2_URID map_uri(LV2_URID_Map_Handle handle, const char *uri)
{
    Lv2Host *self = handle;
    LV2_URID id = 1;
    for (; self->uris[id] && strcmp(self->uris[id], uri) != 0; id++)
        HOST_CHECK(id + 1 < MOST_URIS);
    if (!self->uris[id])
        self->uris[id] = uri;
    return id;
}

__attribute__((format(printf, 3, 4))) static int log_line(LV2_Log_Handle handle, LV2_URID type,
                                                          const char *format, ...)
{
    Host *host = handle;
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    host_log(host, type == map_uri(host->own, LV2_LOG__Error), line);
    return length;
}

static void begin_events(Lv2Host *self)
{
    lv2_atom_forge_set_buffer(&self->forge, self->events, sizeof self->events);
    lv2_atom_forge_sequence_head(&self->forge, &self->sequence, 0);
}

static void connect_ports(Host *host, Lv2Host *self)
{
    void *ports[MOST_PORTS] = {[PORT_EVENTS] = self->events,       [PORT_NOTICES] = self->notices,
                               [PORT_OUTPUTS] = host->channels[0], [PORT_OUTPUTS + 1] = host->channels[1],
                               [PORT_INPUTS] = host->channels[0],  [PORT_INPUTS + 1] = host->channels[1]};
    for (int i = 0; i < MOST_PARAMETERS; i++)
        self->controls[PORT_PARAMETERS + i] = parameters[i].usual;
    const uint32_t n_ports = host->kind == PLUGIN_EFFECT ? MOST_PORTS : PORT_PARAMETERS + PARAMETER_MIX;
    for (uint32_t port = 0; port < n_ports; port++)
        self->descriptor->connect_port(self->plugin, port, ports[port] ? ports[port] : &self->controls[port]);
}

static void open_plugin(Host *host, const void *entry)
{
    Lv2Host *self = host->own = calloc(1, sizeof *self);
    HOST_CHECK(self);
    LV2_Descriptor_Function describe;
    memcpy(&describe, &entry, sizeof describe);
    self->descriptor = describe(host->kind);
    self->state = self->descriptor->extension_data(LV2_STATE__interface);
    self->map = (LV2_URID_Map){self, map_uri};
    self->log = (LV2_Log_Log){.handle = host, .printf = log_line};
    self->midi = map_uri(self, LV2_MIDI__MidiEvent);
    lv2_atom_forge_init(&self->forge, &self->map);
    const int32_t longest = LONGEST_CALL;
    LV2_Options_Option options[] = {{.key = map_uri(self, LV2_BUF_SIZE__nominalBlockLength),
                                     .size = 4,
                                     .type = self->forge.Int,
                                     .value = &host->period},
                                    {.key = map_uri(self, LV2_BUF_SIZE__maxBlockLength),
                                     .size = 4,
                                     .type = self->forge.Int,
                                     .value = &longest},
                                    {0}};
    const LV2_Feature *const features[] = {&(LV2_Feature){LV2_URID__map, &self->map},
                                           &(LV2_Feature){LV2_LOG__log, &self->log},
                                           &(LV2_Feature){LV2_OPTIONS__options, options}, NULL};
    self->plugin = self->descriptor->instantiate(self->descriptor, host->rate, "", features);
    HOST_CHECK(self->plugin);
    connect_ports(host, self);
    begin_events(self);
}

static void close_plugin(Host *host)
{
    Lv2Host *self = host->own;
    self->descriptor->cleanup(self->plugin);
    free(self);
}

static bool activate(Host *host)
{
    const Lv2Host *self = host->own;
    self->descriptor->activate(self->plugin);
    return true;
}

static void deactivate(Host *host)
{
    const Lv2Host *self = host->own;
    self->descriptor->deactivate(self->plugin);
}

static const void *retrieve(LV2_State_Handle handle, uint32_t key, size_t *n_bytes, uint32_t *type,
                            uint32_t *flags)
{
    const Property *property = handle;
    *n_bytes = property->value.n_bytes;
    *type = property->type;
    *flags = LV2_STATE_IS_POD;
    return key == property->key ? property->value.bytes : NULL;
}

static bool restore_property(Lv2Host *self, const char *key, LV2_URID type, Blob value)
{
    Property property = {map_uri(self, key), type, value};
    return self->state->restore(self->plugin, retrieve, &property, 0, (const LV2_Feature *const[]){NULL}) ==
           LV2_STATE_SUCCESS;
}

static bool choose(Host *host, const char *source)
{
    Lv2Host *self = host->own;
    const bool is_file = strchr(source, '/');
    return restore_property(self, is_file ? FILE_URI : SHIPPED_URI,
                            is_file ? self->forge.Path : self->forge.String,
                            (Blob){(void *)source, strlen(source) + 1});
}

static bool restore(Host *host, Blob state)
{
    Lv2Host *self = host->own;
    return restore_property(self, STATE_URI, self->forge.Chunk, state);
}

static LV2_State_Status store(LV2_State_Handle handle, uint32_t key, const void *bytes, size_t n_bytes,
                              uint32_t type, uint32_t flags)
{
    Property *property = handle;
    HOST_CHECK(key == property->key && type == property->type && !property->value.bytes);
    HOST_CHECK(flags == (LV2_STATE_IS_POD | LV2_STATE_IS_PORTABLE));
    property->value = (Blob){malloc(n_bytes + 1), n_bytes};
    HOST_CHECK(property->value.bytes);
    memcpy(property->value.bytes, bytes, n_bytes);
    return LV2_STATE_SUCCESS;
}

static Blob save(Host *host)
{
    Lv2Host *self = host->own;
    Property property = {.key = map_uri(self, STATE_URI), .type = self->forge.Chunk};
    HOST_CHECK(self->state->save(self->plugin, store, &property, 0, (const LV2_Feature *const[]){NULL}) ==
               LV2_STATE_SUCCESS);
    return property.value;
}

static void ask(Host *host, const char *path)
{
    Lv2Host *self = host->own;
    LV2_Atom_Forge_Frame object;
    lv2_atom_forge_frame_time(&self->forge, 0);
    lv2_atom_forge_object(&self->forge, &object, 0, map_uri(self, LV2_PATCH__Set));
    lv2_atom_forge_key(&self->forge, map_uri(self, LV2_PATCH__property));
    lv2_atom_forge_urid(&self->forge, map_uri(self, FILE_URI));
    lv2_atom_forge_key(&self->forge, map_uri(self, LV2_PATCH__value));
    HOST_CHECK(lv2_atom_forge_path(&self->forge, path, (uint32_t)strlen(path)));
    lv2_atom_forge_pop(&self->forge, &object);
}

static void send(Host *host, uint32_t frame, const uint8_t *midi, size_t n_bytes)
{
    Lv2Host *self = host->own;
    lv2_atom_forge_frame_time(&self->forge, frame);
    lv2_atom_forge_atom(&self->forge, (uint32_t)n_bytes, self->midi);
    HOST_CHECK(lv2_atom_forge_write(&self->forge, midi, (uint32_t)n_bytes));
}

// A port has one value for the whole block.
static void set(Host *host, uint32_t frame, int parameter, float value)
{
    HOST_CHECK(frame == 0);
    ((Lv2Host *)host->own)->controls[PORT_PARAMETERS + parameter] = value;
}

static void take_notices(Host *host, Lv2Host *self)
{
    LV2_ATOM_SEQUENCE_FOREACH((const LV2_Atom_Sequence *)self->notices, event)
    {
        const LV2_Atom *path = NULL;
        lv2_atom_object_get((const LV2_Atom_Object *)&event->body, map_uri(self, LV2_PATCH__value), &path, 0);
        HOST_CHECK(!path || (path->type == self->forge.Path && path->size <= sizeof host->told));
        if (path)
            memcpy(host->told, LV2_ATOM_BODY_CONST(path), path->size);
    }
}

uint32_t lv2_set_option(Host *host, LV2_Options_Context context, const char *key, const int32_t *value)
{
    Lv2Host *self = host->own;
    const LV2_Options_Interface *interface = self->descriptor->extension_data(LV2_OPTIONS__interface);
    const LV2_Options_Option options[] = {
        {context, 0, map_uri(self, key), sizeof *value, self->forge.Int, value}, {0}};
    return interface->set(self->plugin, options);
}

static void run(Host *host, uint32_t n_frames)
{
    Lv2Host *self = host->own;
    LV2_Atom *notices = (LV2_Atom *)self->notices;
    *notices = (LV2_Atom){NOTICE_BYTES - sizeof *notices, self->forge.Chunk};
    self->controls[PORT_FREEWHEEL] = host->is_bouncing;
    self->descriptor->run(self->plugin, n_frames);
    HOST_CHECK(notices->type == self->forge.Sequence);
    take_notices(host, self);
    host->latency = (int)self->controls[PORT_LATENCY];
    begin_events(self);
}

const Format lv2_format = {"LV2",
                           "lv2_descriptor",
                           "lv2/tautwave.lv2/tautwave.so",
                           open_plugin,
                           close_plugin,
                           activate,
                           deactivate,
                           choose,
                           ask,
                           save,
                           restore,
                           send,
                           set,
                           run};
