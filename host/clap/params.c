// The core's parameters, and then one that picks a preset from the menu. That is automatable too, since some
// hosts show no other kind.
#include "base/text.h"
#include "host/clap/instance.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Label label_of(const Instance *self)
{
    Label label;
    while (!plugin_label(self->plugin, &label))
        sched_yield();
    return label;
}

// A restored preset keeps the number that it was saved with, whatever is there in today's menu. So a host
// that restores the parameter as well does not replace it.
static uint32_t number_of(const Instance *self, const Label *label)
{
    return label->number < self->menu.n_choices ? label->number : self->menu.n_choices;
}

static bool is_parameter(const Instance *self, clap_id id)
{
    return id < (clap_id)count_parameters(self->kind);
}

static uint32_t count(const clap_plugin_t *clap)
{
    const Instance *self = clap->plugin_data;
    return (uint32_t)count_parameters(self->kind) + 1;
}

static bool get_info(const clap_plugin_t *clap, uint32_t index, clap_param_info_t *info)
{
    const Instance *self = clap->plugin_data;
    if (!is_parameter(self, index)) {
        *info = (clap_param_info_t){.id = PRESET_PARAMETER,
                                    .flags = CLAP_PARAM_IS_STEPPED | CLAP_PARAM_IS_AUTOMATABLE,
                                    .name = "Preset",
                                    .max_value = self->menu.n_choices,
                                    .default_value = self->first_number};
        return index == count(clap) - 1;
    }
    const Parameter *parameter = &parameters[index];
    *info = (clap_param_info_t){.id = index,
                                .flags = CLAP_PARAM_IS_AUTOMATABLE,
                                .min_value = parameter->least,
                                .max_value = parameter->most,
                                .default_value = parameter->usual};
    const Label label = label_of(self);
    const char *own = index < N_CONTROLS ? label.controls[index] : "";
    snprintf(info->name, sizeof info->name, "%s%s%s", parameter->name, *own ? ": " : "", own);
    return true;
}

static bool get_value(const clap_plugin_t *clap, clap_id id, double *value)
{
    const Instance *self = clap->plugin_data;
    if (id == PRESET_PARAMETER)
        *value = self->number;
    else if (is_parameter(self, id))
        *value = plugin_value(self->plugin, (int)id);
    return id == PRESET_PARAMETER || is_parameter(self, id);
}

static uint32_t choice_at(const Instance *self, double value)
{
    return (uint32_t)fmin(fmax(value, 0), self->menu.n_choices);
}

static bool value_to_text(const clap_plugin_t *clap, clap_id id, double value, char *text, uint32_t size)
{
    const Instance *self = clap->plugin_data;
    if (id == PRESET_PARAMETER) {
        const Label label = label_of(self);
        const uint32_t number = choice_at(self, value);
        const bool is_other =
            number == number_of(self, &label) && menu_number(&self->menu, label.source) != number;
        const char *name =
            is_other || (number == 0 && label.number == 0) ? label.name : menu_name(&self->menu, number);
        snprintf(text, size, "%s", name ? name : "-");
        if (size > 0)
            tw_make_printable(text,
                              '?');  // It must be UTF-8, whatever a file's name is and wherever it is cut.
    } else if (id == PARAMETER_GAIN) {
        snprintf(text, size, "%.1f dB", value);
    } else {
        snprintf(text, size, "%.1f %%", 100 * value);
    }
    return id == PRESET_PARAMETER || is_parameter(self, id);
}

// Either a point or a comma, whichever the locale has.
static bool read_number(const char *text, double *value)
{
    char copy[64], *end;
    snprintf(copy, sizeof copy, "%s", text);
    char *mark = strpbrk(copy, ".,");
    *value = strtod(copy, &end);
    if (mark && end <= mark) {
        *mark = *mark == '.' ? ',' : '.';
        *value = strtod(copy, &end);
    }
    return end != copy && isfinite(*value);
}

static bool text_to_value(const clap_plugin_t *clap, clap_id id, const char *text, double *value)
{
    const Instance *self = clap->plugin_data;
    if (id == PRESET_PARAMETER) {
        const Label label = label_of(self);
        const uint32_t listed = menu_number(&self->menu, text);
        const bool is_current = listed == 0 && strcmp(text, label.name) == 0;
        *value = is_current ? number_of(self, &label) : listed;
        return is_current || listed > 0 || strcmp(text, "-") == 0;
    }
    if (!is_parameter(self, id) || !read_number(text, value))
        return false;
    *value = parameter_bounded((int)id, id == PARAMETER_GAIN ? *value : *value / 100);
    return true;
}

// While the plugin is not active, this is the main thread. A host must hear of a value that is not taken.
static void pick(Instance *self, uint32_t number)
{
    const char *source = menu_source(&self->menu, number);
    if (!source && number != self->number)
        params_outdate(self);
    if (!source || atomic_exchange(&self->number, number) == number)
        return;
    self->has_picked = true;
    TwError error;
    if (self->is_active)
        plugin_ask(self->plugin, source, strlen(source));
    else
        plugin_choose(self->plugin, source, &error);
}

void params_take(Instance *self, const clap_event_header_t *event, bool is_in_block)
{
    if (event->type != CLAP_EVENT_PARAM_VALUE)
        return;
    const clap_event_param_value_t *change = (const clap_event_param_value_t *)event;
    if (change->param_id == PRESET_PARAMETER)
        pick(self, choice_at(self, change->value));
    else if (is_parameter(self, change->param_id) && is_in_block)
        plugin_automate(self->plugin, event->time, (int)change->param_id, change->value);
    else if (is_parameter(self, change->param_id))
        plugin_put_value(self->plugin, (int)change->param_id, change->value);
}

static void flush(const clap_plugin_t *clap, const clap_input_events_t *in, const clap_output_events_t *out)
{
    (void)out;
    for (uint32_t i = 0, n_events = in->size(in); i < n_events; i++)
        if (in->get(in, i)->space_id == CLAP_CORE_EVENT_SPACE_ID)
            params_take(clap->plugin_data, in->get(in, i), false);
}

void params_outdate(Instance *self)
{
    if (!atomic_exchange(&self->is_label_new, true))
        self->host->request_callback(self->host);
}

void params_relabel(Instance *self)
{
    const clap_host_t *host = self->host;
    self->is_label_new = false;
    const Label label = label_of(self);
    self->number = number_of(self, &label);
    const clap_host_params_t *params = host->get_extension(host, CLAP_EXT_PARAMS);
    if (params)
        params->rescan(host, CLAP_PARAM_RESCAN_VALUES | CLAP_PARAM_RESCAN_TEXT | CLAP_PARAM_RESCAN_INFO);
    const clap_host_state_t *state = host->get_extension(host, CLAP_EXT_STATE);
    if (atomic_exchange(&self->has_picked, false) && state)
        state->mark_dirty(host);
}

const clap_plugin_params_t params_extension = {count,         get_info,      get_value,
                                               value_to_text, text_to_value, flush};
