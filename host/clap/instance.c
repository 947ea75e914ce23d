#include "host/clap/instance.h"

#include "base/bytes.h"

#include <string.h>

enum {
    READ_BYTES = 16384
};

static void write_log(void *context, Severity severity, const char *line)
{
    const Instance *self = context;
    if (self->log)
        self->log->log(self->host, (int32_t)severity + 1, line);
}

static void relabel(void *context)
{
    Instance *self = context;
    if (self->plugin)
        params_outdate(self);
}

// A new label follows, which brings the main thread here.
static void restart(void *context)
{
    ((Instance *)context)->wants_restart = true;
}

// Qtractor restarts a plugin within the request, so it is made from the main thread, with no lock held.
static void tell_host(Instance *self)
{
    params_relabel(self);
    if (atomic_exchange(&self->wants_restart, false) && self->is_active)
        self->host->request_restart(self->host);
}

static uint32_t number_of(void *context, const char *source)
{
    return menu_number(&((const Instance *)context)->menu, source);
}

static bool init(const clap_plugin_t *clap)
{
    Instance *self = clap->plugin_data;
    self->log = self->host->get_extension(self->host, LOG_EXTENSION);
    self->menu = menu_read(self->kind);
    self->plugin = plugin_new(self->kind, (PluginHost){self, write_log, relabel, restart, number_of});
    Label label;
    if (!self->plugin || !plugin_label(self->plugin, &label))
        return false;
    self->number = self->first_number = label.number;
    return true;
}

static void destroy(const clap_plugin_t *clap)
{
    Instance *self = clap->plugin_data;
    self->is_label_new = true;  // So that it asks for no more callbacks.
    plugin_free(self->plugin);
    menu_clear(&self->menu);
    free(self);
}

static bool activate(const clap_plugin_t *clap, double rate, uint32_t least_frames, uint32_t most_frames)
{
    (void)least_frames;
    Instance *self = clap->plugin_data;
    notes_lift_all(self);
    self->wants_restart = false;
    self->is_active = plugin_activate(self->plugin, rate, most_frames);
    const clap_host_latency_t *latency = self->host->get_extension(self->host, CLAP_EXT_LATENCY);
    const uint32_t before = self->told_latency;
    self->told_latency = (uint32_t)plugin_latency(self->plugin);
    if (latency && self->told_latency != before)
        latency->changed(self->host);
    return self->is_active;
}

static void deactivate(const clap_plugin_t *clap)
{
    Instance *self = clap->plugin_data;
    plugin_deactivate(self->plugin);
    self->is_active = false;
}

static bool start_processing(const clap_plugin_t *clap)
{
    return ((const Instance *)clap->plugin_data)->is_active;
}

static void stop_processing(const clap_plugin_t *clap)
{
    (void)clap;
}

static void reset(const clap_plugin_t *clap)
{
    Instance *self = clap->plugin_data;
    notes_lift_all(self);
    plugin_reset(self->plugin, self->is_offline);
}

// A lone channel stands for both.
static float *channel_of(const clap_audio_buffer_t *ports, uint32_t n_ports, uint32_t side)
{
    if (n_ports == 0 || !ports->data32 || ports->channel_count == 0)
        return NULL;
    return ports->data32[side < ports->channel_count ? side : 0];
}

static clap_process_status process(const clap_plugin_t *clap, const clap_process_t *block)
{
    Instance *self = clap->plugin_data;
    Buffers buffers = {.n_frames = block->frames_count};
    for (uint32_t side = 0; side < 2; side++) {
        buffers.input[side] = channel_of(block->audio_inputs, block->audio_inputs_count, side);
        buffers.output[side] = channel_of(block->audio_outputs, block->audio_outputs_count, side);
        if (!buffers.output[side] && buffers.n_frames > 0)
            return CLAP_PROCESS_ERROR;
    }
    plugin_begin(self->plugin, buffers, self->is_offline);
    const clap_input_events_t *in = block->in_events;
    for (uint32_t i = 0, n_events = in ? in->size(in) : 0; i < n_events; i++) {
        const clap_event_header_t *event = in->get(in, i);
        if (event->space_id != CLAP_CORE_EVENT_SPACE_ID)
            continue;
        notes_take(self, block, event);
        params_take(self, event, true);
    }
    plugin_end(self->plugin);
    notes_tell_ends(self, block);
    if (block->audio_outputs_count > 0)
        block->audio_outputs->constant_mask = 0;
    return CLAP_PROCESS_CONTINUE;
}

static void on_main_thread(const clap_plugin_t *clap)
{
    Instance *self = clap->plugin_data;
    if (self->is_label_new)
        tell_host(self);
}

static uint32_t count_audio_ports(const clap_plugin_t *clap, bool is_input)
{
    return !is_input || ((const Instance *)clap->plugin_data)->kind == PLUGIN_EFFECT;
}

static bool get_audio_port(const clap_plugin_t *clap, uint32_t index, bool is_input,
                           clap_audio_port_info_t *info)
{
    *info = (clap_audio_port_info_t){.name = "Main",
                                     .flags = CLAP_AUDIO_PORT_IS_MAIN,
                                     .channel_count = 2,
                                     .port_type = CLAP_PORT_STEREO,
                                     .in_place_pair = count_audio_ports(clap, true) ? 0 : CLAP_INVALID_ID};
    return index < count_audio_ports(clap, is_input);
}

static uint32_t count_note_ports(const clap_plugin_t *clap, bool is_input)
{
    return is_input && ((const Instance *)clap->plugin_data)->kind == PLUGIN_INSTRUMENT;
}

static bool get_note_port(const clap_plugin_t *clap, uint32_t index, bool is_input,
                          clap_note_port_info_t *info)
{
    *info = (clap_note_port_info_t){.supported_dialects = CLAP_NOTE_DIALECT_CLAP | CLAP_NOTE_DIALECT_MIDI |
                                                          CLAP_NOTE_DIALECT_MIDI_MPE,
                                    .preferred_dialect = CLAP_NOTE_DIALECT_CLAP,
                                    .name = "Notes"};
    return index < count_note_ports(clap, is_input);
}

static uint32_t get_latency(const clap_plugin_t *clap)
{
    return ((const Instance *)clap->plugin_data)->told_latency;
}

static bool needs_real_time(const clap_plugin_t *clap)
{
    (void)clap;
    return false;
}

static bool set_render_mode(const clap_plugin_t *clap, int32_t mode)
{
    if (mode != RENDER_OFFLINE && mode != RENDER_REALTIME)
        return false;
    ((Instance *)clap->plugin_data)->is_offline = mode == RENDER_OFFLINE;
    return true;
}

static bool save(const clap_plugin_t *clap, const clap_ostream_t *stream)
{
    size_t n_bytes, n_written = 0;
    char *bytes = plugin_save(((Instance *)clap->plugin_data)->plugin, &n_bytes);
    if (!bytes)
        return false;
    for (int64_t n;
         n_written < n_bytes && (n = stream->write(stream, bytes + n_written, n_bytes - n_written)) > 0;)
        n_written += (size_t)n;
    free(bytes);
    return n_written == n_bytes;
}

static bool load(const clap_plugin_t *clap, const clap_istream_t *stream)
{
    Instance *self = clap->plugin_data;
    TwWriter all = {0};
    char piece[READ_BYTES];
    int64_t n = 0;
    while (!all.failed && (n = stream->read(stream, piece, sizeof piece)) > 0)
        tw_put_bytes(&all, piece, (size_t)n);
    if (n < 0 || all.failed)
        write_log(self, SEVERITY_ERROR, "keeping the old sound: the host could not give the whole state");
    const bool loaded = n == 0 && plugin_restore(self->plugin, all.bytes, all.n_bytes);
    free(all.bytes);
    tell_host(self);
    return loaded;
}

static const void *host_extension(const clap_host_t *host, const char *id, const char *draft)
{
    const void *extension = host->get_extension(host, id);
    return extension ? extension : host->get_extension(host, draft);
}

// The controls go back to where they change nothing.
static bool load_preset(const clap_plugin_t *clap, uint32_t kind, const char *location, const char *key)
{
    Instance *self = clap->plugin_data;
    const char *source = kind == LOCATION_FILE ? location : key;
    TwError error = {"no preset was named"};
    const bool loaded = source && plugin_choose(self->plugin, source, &error) == TW_OK;
    for (int i = 0; loaded && i < N_CONTROLS; i++)
        plugin_put_value(self->plugin, i, parameters[i].usual);
    if (loaded)
        self->has_picked = true;
    tell_host(self);
    const ClapHostPresetLoad *host = host_extension(self->host, PRESET_LOAD_EXTENSION, PRESET_LOAD_DRAFT);
    if (host && loaded)
        host->loaded(self->host, kind, location, kind == LOCATION_FILE ? NULL : key);
    else if (host)
        host->on_error(self->host, kind, location, key, 0, error.message);
    return loaded;
}

static const void *get_extension(const clap_plugin_t *clap, const char *id)
{
    (void)clap;
    static const clap_plugin_audio_ports_t audio_ports = {count_audio_ports, get_audio_port};
    static const clap_plugin_note_ports_t note_ports = {count_note_ports, get_note_port};
    static const clap_plugin_latency_t latency = {get_latency};
    static const clap_plugin_state_t state = {save, load};
    static const ClapRender render = {needs_real_time, set_render_mode};
    static const ClapPresetLoad preset_load = {load_preset};
    static const struct {
        const char *id;
        const void *extension;
    } extensions[] = {
        {CLAP_EXT_AUDIO_PORTS, &audio_ports},
        {CLAP_EXT_NOTE_PORTS, &note_ports},
        {CLAP_EXT_LATENCY, &latency},
        {CLAP_EXT_PARAMS, &params_extension},
        {CLAP_EXT_STATE, &state},
        {RENDER_EXTENSION, &render},
        {PRESET_LOAD_EXTENSION, &preset_load},
        {PRESET_LOAD_DRAFT, &preset_load},
    };
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (strcmp(id, extensions[i].id) == 0)
            return extensions[i].extension;
    return NULL;
}

const clap_plugin_t *instance_new(const clap_plugin_descriptor_t *descriptor, PluginKind kind,
                                  const clap_host_t *host)
{
    Instance *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->clap = (clap_plugin_t){
        descriptor,      self,  init,    destroy,       activate,      deactivate, start_processing,
        stop_processing, reset, process, get_extension, on_main_thread};
    self->host = host;
    self->kind = kind;
    memset(self->note_ids, -1, sizeof self->note_ids);
    return &self->clap;
}
