#include "tests/plugins/clap_host.h"

#include "base/bytes.h"

#include <stdio.h>

enum {
    MOST_EVENTS = 4096,
    STREAM_PIECE = 1000,  // A stream may take or give less than it is asked to.
};

typedef union Event {
    clap_event_header_t header;
    clap_event_note_expression_t expression;
    clap_event_param_value_t value;
    clap_event_midi_sysex_t sysex;
} Event;

typedef struct ClapHost {
    clap_host_t clap;
    const clap_plugin_t *plugin;
    const ClapRender *render;
    bool is_offline, is_activating;
    atomic_bool wants_callback;
    Event events[MOST_EVENTS];
    uint32_t n_events;
    uint8_t sysex[HOST_EVENT_BYTES];
    size_t n_sysex_bytes;
} ClapHost;

const clap_plugin_t *clap_of(const Host *host)
{
    return ((const ClapHost *)host->own)->plugin;
}

static const void *extension(const Host *host, const char *id)
{
    const void *found = clap_of(host)->get_extension(clap_of(host), id);
    HOST_CHECK(found);
    return found;
}

static void log_line(const clap_host_t *clap, int32_t severity, const char *line)
{
    host_log(clap->host_data, severity == 3, line);
}

static void latency_changed(const clap_host_t *clap)
{
    Host *host = clap->host_data;
    HOST_CHECK(((ClapHost *)host->own)->is_activating);
    const clap_plugin_latency_t *latency = extension(host, CLAP_EXT_LATENCY);
    host->latency = (int)latency->get(clap_of(host));
}

static void rescan(const clap_host_t *clap, clap_param_rescan_flags flags)
{
    HOST_CHECK(!(flags & CLAP_PARAM_RESCAN_ALL));
    ((Host *)clap->host_data)->n_rescans++;
}

static const void *get_extension(const clap_host_t *clap, const char *id)
{
    (void)clap;
    static const ClapHostLog log = {log_line};
    static const clap_host_latency_t latency = {latency_changed};
    static const clap_host_params_t params = {.rescan = rescan};
    if (strcmp(id, LOG_EXTENSION) == 0)
        return &log;
    if (strcmp(id, CLAP_EXT_PARAMS) == 0)
        return &params;
    return strcmp(id, CLAP_EXT_LATENCY) == 0 ? &latency : NULL;
}

static void request_restart(const clap_host_t *clap)
{
    Host *host = clap->host_data;
    host->n_restarts++;
    HOST_CHECK(!host->restarts_at_once || host_activate(host));
}

static void request_callback(const clap_host_t *clap)
{
    ((ClapHost *)((Host *)clap->host_data)->own)->wants_callback = true;
}

void clap_idle(Host *host)
{
    ClapHost *self = host->own;
    if (atomic_exchange(&self->wants_callback, false))
        self->plugin->on_main_thread(self->plugin);
}

static void open_plugin(Host *host, const void *entry_point)
{
    const clap_plugin_entry_t *entry = entry_point;
    ClapHost *self = host->own = calloc(1, sizeof *self);
    HOST_CHECK(self && entry->init(""));
    self->clap = (clap_host_t){
        CLAP_VERSION_INIT, host, "Test", "", "", "1", get_extension, request_restart, request_callback,
        request_callback};
    const clap_plugin_factory_t *factory = entry->get_factory(CLAP_PLUGIN_FACTORY_ID);
    self->plugin =
        factory->create_plugin(factory, &self->clap, factory->get_plugin_descriptor(factory, host->kind)->id);
    HOST_CHECK(self->plugin && self->plugin->init(self->plugin));
    self->render = extension(host, RENDER_EXTENSION);
}

static void close_plugin(Host *host)
{
    clap_of(host)->destroy(clap_of(host));
    free(host->own);
}

static bool activate(Host *host)
{
    ClapHost *self = host->own;
    self->is_activating = true;
    const bool is_active = self->plugin->activate(self->plugin, host->rate, 0, host->period);
    self->is_activating = false;
    return is_active && self->plugin->start_processing(self->plugin);
}

static void deactivate(Host *host)
{
    clap_of(host)->stop_processing(clap_of(host));
    clap_of(host)->deactivate(clap_of(host));
}

static bool choose(Host *host, const char *source)
{
    const ClapPresetLoad *load = extension(host, PRESET_LOAD_EXTENSION);
    return strchr(source, '/') ? load->from_location(clap_of(host), LOCATION_FILE, source, NULL)
                               : load->from_location(clap_of(host), LOCATION_PLUGIN, NULL, source);
}

static int64_t write_piece(const clap_ostream_t *stream, const void *bytes, uint64_t n_bytes)
{
    n_bytes = n_bytes < STREAM_PIECE ? n_bytes : STREAM_PIECE;
    tw_put_bytes(stream->ctx, bytes, n_bytes);
    return (int64_t)n_bytes;
}

static Blob save(Host *host)
{
    const clap_plugin_state_t *state = extension(host, CLAP_EXT_STATE);
    TwWriter writer = {0};
    HOST_CHECK(state->save(clap_of(host), &(clap_ostream_t){&writer, write_piece}));
    return (Blob){writer.bytes, writer.n_bytes};
}

static int64_t read_piece(const clap_istream_t *stream, void *bytes, uint64_t n_bytes)
{
    TwBytes *rest = stream->ctx;
    n_bytes = n_bytes < STREAM_PIECE ? n_bytes : STREAM_PIECE;
    const TwBytes piece = tw_take_bytes(rest, n_bytes < rest->n_bytes ? n_bytes : rest->n_bytes);
    if (piece.n_bytes > 0)
        memcpy(bytes, piece.bytes, piece.n_bytes);
    return (int64_t)piece.n_bytes;
}

static bool restore(Host *host, Blob blob)
{
    const clap_plugin_state_t *state = extension(host, CLAP_EXT_STATE);
    return state->load(clap_of(host),
                       &(clap_istream_t){&(TwBytes){blob.bytes, blob.n_bytes, false}, read_piece});
}

void clap_send(Host *host, const clap_event_header_t *event)
{
    ClapHost *self = host->own;
    HOST_CHECK(self->n_events < MOST_EVENTS && event->size <= sizeof(Event));
    memcpy(&self->events[self->n_events++], event, event->size);
}

static void send(Host *host, uint32_t frame, const uint8_t *midi, size_t n_bytes)
{
    ClapHost *self = host->own;
    if (midi[0] != 0xF0) {
        clap_event_midi_t event = {.header = {sizeof event, frame, .type = CLAP_EVENT_MIDI}};
        memcpy(event.data, midi, n_bytes);
        clap_send(host, &event.header);
        return;
    }
    HOST_CHECK(self->n_sysex_bytes + n_bytes <= sizeof self->sysex);
    const clap_event_midi_sysex_t event = {{sizeof event, frame, .type = CLAP_EVENT_MIDI_SYSEX},
                                           0,
                                           memcpy(self->sysex + self->n_sysex_bytes, midi, n_bytes),
                                           (uint32_t)n_bytes};
    self->n_sysex_bytes += n_bytes;
    clap_send(host, &event.header);
}

static void set(Host *host, uint32_t frame, int parameter, float value)
{
    const clap_event_param_value_t event = {{sizeof event, frame, .type = CLAP_EVENT_PARAM_VALUE},
                                            (clap_id)parameter,
                                            NULL,
                                            -1,
                                            -1,
                                            -1,
                                            -1,
                                            value};
    clap_send(host, &event.header);
}

static void ask(Host *host, const char *path)
{
    const clap_plugin_params_t *params = extension(host, CLAP_EXT_PARAMS);
    double number;
    HOST_CHECK(params->text_to_value(clap_of(host), PRESET_PARAMETER, basename(path), &number));
    set(host, 0, PRESET_PARAMETER, (float)number);
}

static uint32_t count_events(const clap_input_events_t *list)
{
    return ((const ClapHost *)list->ctx)->n_events;
}

static const clap_event_header_t *get_event(const clap_input_events_t *list, uint32_t index)
{
    return &((const ClapHost *)list->ctx)->events[index].header;
}

// It is full once `told` is.
static bool take_event(const clap_output_events_t *list, const clap_event_header_t *event)
{
    Host *host = list->ctx;
    const clap_event_note_t *note = (const clap_event_note_t *)event;
    HOST_CHECK(event->type == CLAP_EVENT_NOTE_END && event->size == sizeof *note);
    const size_t length = strlen(host->told), room = sizeof host->told - length;
    return (size_t)snprintf(host->told + length, room, "%d:%d ", note->note_id, note->key) < room;
}

static void run(Host *host, uint32_t n_frames)
{
    ClapHost *self = host->own;
    if (self->is_offline != host->is_bouncing)
        HOST_CHECK(self->render->set(self->plugin, host->is_bouncing ? RENDER_OFFLINE : RENDER_REALTIME));
    self->is_offline = host->is_bouncing;
    clap_audio_buffer_t audio = {.data32 = (float *[]){host->channels[0], host->channels[1]},
                                 .channel_count = 2};
    const clap_process_t block = {.steady_time = -1,
                                  .frames_count = n_frames,
                                  .audio_inputs = &audio,
                                  .audio_outputs = &audio,
                                  .audio_inputs_count = host->kind == PLUGIN_EFFECT,
                                  .audio_outputs_count = 1,
                                  .in_events = &(clap_input_events_t){self, count_events, get_event},
                                  .out_events = &(clap_output_events_t){host, take_event}};
    HOST_CHECK(self->plugin->process(self->plugin, &block) == CLAP_PROCESS_CONTINUE);
    self->n_sysex_bytes = self->n_events = 0;
}

const Format clap_format = {"CLAP",      "clap_entry", "clap/tautwave.clap",
                            open_plugin, close_plugin, activate,
                            deactivate,  choose,       ask,
                            save,        restore,      send,
                            set,         run};
