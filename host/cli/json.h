// Reports for scripts.
#pragma once

#include "host/cli/render_loop.h"

#include <cJSON.h>

// An empty report. If memory runs out while it is built, the program ends with a message rather than print
// one that lacks a key: build it when nothing is left to clean up.
cJSON *json_report_new(void);

typedef struct JsonNumber {
    const char *key;
    double value;  // One that is not finite becomes null.
} JsonNumber;

// `numbers` ends in one without a key.
void json_add_numbers(cJSON *object, const JsonNumber *numbers);

// Adds an empty object to an array and returns it.
cJSON *json_append_object(cJSON *array);

// Adds what computed a render, how much it computed and how long that took.
void json_add_render(cJSON *object, const Player *player, const RenderResult *result);

// Frees the report, which may be NULL, after printing it on standard output if it is complete.
void json_report_end(cJSON *report, bool is_complete);
