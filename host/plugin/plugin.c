#include "base/error.h"
#include "host/plugin/inside.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *plugin_first_source(PluginKind kind)
{
    return kind == PLUGIN_EFFECT ? "plate-reverb" : "piano";
}

static TwStatus read_patch(const Plugin *plugin, const char *source, Patch **patch, TwError *error)
{
    TwPreset *preset;
    *patch = NULL;
    TwStatus status = patch_read_preset(source, &preset, error);
    if (!status)
        status = patch_new(preset, plugin->setup.kind, patch, error);
    if (!status && plugin->host.number_of)
        (*patch)->number = plugin->host.number_of(plugin->host.context, source);
    return status;
}

Plugin *plugin_new(PluginKind kind, PluginHost host)
{
    Plugin *plugin = calloc(1, sizeof *plugin);
    if (!plugin)
        return NULL;
    plugin->host = host;
    plugin->setup.kind = kind;
    pthread_mutex_init(&plugin->lock, NULL);
    for (int i = 0; i < MOST_PARAMETERS; i++)
        plugin->values[i] = parameters[i].usual;
    plugin->process.tunings = tw_tunings_new();
    plugin->stored = calloc(1, sizeof *plugin->stored);
    if (!plugin->process.tunings || !plugin->stored || !latest_init(&plugin->sources, PATH_MAX) ||
        !latest_init(&plugin->restored, sizeof(Declarations)) ||
        !latest_init(&plugin->declared, sizeof(Declarations)) ||
        read_patch(plugin, plugin_first_source(kind), &plugin->first, NULL)) {
        plugin_free(plugin);
        return NULL;
    }
    plugin->sound = patch_hold(plugin->first);
    plugin->wanted = patch_hold(plugin->first);
    sounds_relabel(plugin);
    return plugin;
}

static void forget_what_was_asked(Plugin *plugin)
{
    latest_take(&plugin->sources);
}

void plugin_free(Plugin *plugin)
{
    if (!plugin)
        return;
    pthread_mutex_lock(&plugin->lock);
    forget_what_was_asked(plugin);
    pthread_mutex_unlock(&plugin->lock);
    plugin_deactivate(plugin);
    patch_drop(plugin->first);
    patch_drop(plugin->sound);
    patch_drop(plugin->wanted);
    free(plugin->unread);
    free(plugin->stored);
    latest_clear(&plugin->sources);
    latest_clear(&plugin->restored);
    latest_clear(&plugin->declared);
    tw_tunings_free(plugin->process.tunings);
    pthread_mutex_destroy(&plugin->lock);
    free(plugin);
}

static void forget_unread(Plugin *plugin)
{
    free(plugin->unread);
    plugin->unread = NULL;
}

static TwStatus choose(Plugin *plugin, const char *source, TwError *error)
{
    Patch *patch;
    TwStatus status = read_patch(plugin, source, &patch, error);
    if (!status)
        status = sounds_pick(plugin, patch, error);
    if (status)
        plugin_log(plugin, SEVERITY_ERROR, "keeping the old sound: %s", error->message);
    else
        forget_unread(plugin);
    patch_drop(patch);
    sounds_relabel(plugin);
    return status;
}

static void choose_what_was_asked(Plugin *plugin)
{
    TwError error;
    if (latest_take(&plugin->sources))
        choose(plugin, latest_item(&plugin->sources), &error);
}

// Some hosts activate a plugin from their audio thread, whose priority is not for tuning presets.
static void *serve(void *argument)
{
    Plugin *plugin = argument;
    pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0});
    for (tw_worker_sleep(&plugin->loader); !tw_worker_stopping(&plugin->loader);
         tw_worker_sleep(&plugin->loader)) {
        const unsigned asked = plugin->asked;
        pthread_mutex_lock(&plugin->lock);
        choose_what_was_asked(plugin);
        sounds_tend(plugin);
        const BounceWish wish = atomic_exchange(&plugin->bounce_wish, BOUNCE_NONE);
        if (wish != BOUNCE_NONE)
            sounds_prepare_bounce(plugin, wish);
        pthread_mutex_unlock(&plugin->lock);
        plugin->served = asked;
    }
    return NULL;
}

static TwStatus start(Plugin *plugin, TwError *error)
{
    TwStatus status = process_open(plugin, error);
    if (status)
        return status;
    status = sounds_start(plugin, error);
    if (!status && !tw_worker_start(&plugin->loader, serve, plugin))
        status = TW_FAIL(error, TW_NO_MEMORY, "no thread could be started");
    if (status)
        sounds_stop(plugin);
    return status;
}

bool plugin_activate(Plugin *plugin, double rate, uint32_t period)
{
    plugin_deactivate(plugin);
    if (!(rate >= TW_MIN_RATE && rate <= TW_MAX_RATE)) {
        plugin_log(plugin, SEVERITY_ERROR, "cannot play at %.0f Hz; the rate must be from %d to %d", rate,
                   TW_MIN_RATE, TW_MAX_RATE);
        return false;
    }
    pthread_mutex_lock(&plugin->lock);
    plugin->setup.rate = (int)lround(rate);
    plugin->setup.period = period == 0 || period > TW_MAX_BLOCK ? TW_MAX_BLOCK : (int)period;
    plugin->loader = (TwWorker){0};
    plugin->served = plugin->asked;
    TwError error;
    const bool started = plugin->is_active = start(plugin, &error) == TW_OK;
    if (!started) {
        process_close(plugin);
        plugin_log(plugin, SEVERITY_ERROR, "cannot play: %s", error.message);
    }
    sounds_relabel(plugin);
    pthread_mutex_unlock(&plugin->lock);
    return started;
}

void plugin_deactivate(Plugin *plugin)
{
    if (!plugin->is_active)
        return;
    tw_worker_stop(&plugin->loader);
    pthread_mutex_lock(&plugin->lock);
    choose_what_was_asked(plugin);  // While there is still a rate to try it at.
    plugin->is_active = false;
    sounds_stop(plugin);
    process_close(plugin);
    pthread_mutex_unlock(&plugin->lock);
}

TwStatus plugin_choose(Plugin *plugin, const char *source, TwError *error)
{
    pthread_mutex_lock(&plugin->lock);
    forget_what_was_asked(plugin);
    const TwStatus status = choose(plugin, source, error);
    pthread_mutex_unlock(&plugin->lock);
    return status;
}

static void *copy_of(const void *bytes, size_t n_bytes)
{
    void *copy = malloc(n_bytes);
    return copy ? memcpy(copy, bytes, n_bytes) : NULL;
}

static void restore_declarations(Plugin *plugin, TwBytes bytes)
{
    Declarations *stored = plugin->stored;
    stored->n_restores++;
    stored->n_bytes = bytes.n_bytes;
    memcpy(stored->bytes, bytes.bytes, bytes.n_bytes);
    memcpy(latest_draft(&plugin->restored), stored, offsetof(Declarations, bytes) + bytes.n_bytes);
    latest_post(&plugin->restored);
}

// Those of the last restore, until the audio thread has added them to its own.
static TwBytes current_declarations(Plugin *plugin)
{
    latest_take(&plugin->declared);
    const Declarations *heard = latest_item(&plugin->declared);
    const Declarations *current = heard->n_restores == plugin->stored->n_restores ? heard : plugin->stored;
    return (TwBytes){current->bytes, current->n_bytes, false};
}

static bool restore(Plugin *plugin, const void *bytes, size_t n_bytes)
{
    State state;
    Patch *patch;
    TwError error;
    if (n_bytes == 0) {
        plugin_log(plugin, SEVERITY_ERROR, "keeping the old sound: the state is empty");
        return false;
    }
    forget_unread(plugin);
    if (state_read(bytes, n_bytes, &state, &error) ||
        patch_new(state.preset, plugin->setup.kind, &patch, &error)) {
        plugin_log(plugin, SEVERITY_ERROR,
                   "keeping the old sound: %s. The state will be saved back unchanged", error.message);
        plugin->unread = copy_of(bytes, n_bytes);
        plugin->n_unread = n_bytes;
        plugin->unread_number = state.number;
        return false;
    }
    restore_declarations(plugin, state.declarations);
    const bool is_of_use = sounds_restore(plugin, patch, &state);
    patch_drop(patch);
    return is_of_use;
}

bool plugin_restore(Plugin *plugin, const void *bytes, size_t n_bytes)
{
    pthread_mutex_lock(&plugin->lock);
    forget_what_was_asked(plugin);
    const bool is_of_use = restore(plugin, bytes, n_bytes);
    sounds_relabel(plugin);
    pthread_mutex_unlock(&plugin->lock);
    return is_of_use;
}

void *plugin_save(Plugin *plugin, size_t *n_bytes)
{
    pthread_mutex_lock(&plugin->lock);
    choose_what_was_asked(plugin);
    State state = {.preset = plugin->wanted->preset,
                   .number = plugin->wanted->number,
                   .n_values = plugin->host.number_of ? count_parameters(plugin->setup.kind) : 0,
                   .declarations = current_declarations(plugin)};
    for (int i = 0; i < state.n_values; i++)
        state.values[i] = plugin->values[i];
    *n_bytes = plugin->n_unread;
    void *bytes = plugin->unread ? copy_of(plugin->unread, *n_bytes) : state_write(&state, n_bytes);
    pthread_mutex_unlock(&plugin->lock);
    return bytes;
}

bool plugin_label(Plugin *plugin, Label *label)
{
    if (atomic_flag_test_and_set(&plugin->label_is_taken))
        return false;
    *label = plugin->label;
    atomic_flag_clear(&plugin->label_is_taken);
    return true;
}

unsigned plugin_label_edition(const Plugin *plugin)
{
    return plugin->label_edition;
}

int plugin_latency(const Plugin *plugin)
{
    return plugin->reported_latency;
}

float plugin_value(const Plugin *plugin, int parameter)
{
    return plugin->values[parameter];
}

void plugin_put_value(Plugin *plugin, int parameter, double value)
{
    plugin->values[parameter] = parameter_bounded(parameter, value);
}
