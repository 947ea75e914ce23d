// A host of either format. What a plugin must never do ends the process, with a message.
#pragma once

#include "host/plugin/parameters.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LONGEST_CALL = 8192,
    HOST_EVENT_BYTES = 1 << 18,
};

typedef struct Blob {
    void *bytes;  // For free().
    size_t n_bytes;
} Blob;

typedef struct Host Host;

typedef struct Format {
    const char *name, *entry, *file;  // The file is in a build folder, or in an installed lib.
    void (*open)(Host *host, const void *entry);
    void (*close)(Host *host);
    bool (*activate)(Host *host);
    void (*deactivate)(Host *host);
    // A file or a shipped preset, as from the host's browser.
    bool (*choose)(Host *host, const char *source);
    // The same by way of the next block. For CLAP, a file must have been in the user's folder from the start.
    void (*ask)(Host *host, const char *path);
    Blob (*save)(Host *host);
    bool (*restore)(Host *host, Blob state);
    // These two are for the next block.
    void (*send)(Host *host, uint32_t frame, const uint8_t *midi, size_t n_bytes);
    void (*set)(Host *host, uint32_t frame, int parameter, float value);
    // The effect works in place.
    void (*run)(Host *host, uint32_t n_frames);
} Format;

extern const Format lv2_format, clap_format;

struct Host {
    const Format *format;
    void *own;  // The format's.
    PluginKind kind;
    double rate;
    uint32_t period;
    bool is_active, is_bouncing;
    bool restarts_at_once;  // Within a CLAP plugin's request.
    int latency;            // An LV2 plugin says it with each block.
    atomic_int n_restarts, n_errors;
    char told[1024];  // What the plugin has sent: CLAP's ends of notes as "id:key ", or LV2's last file.
    int n_rescans;    // Of CLAP's parameters.
    char log[8192];   // Read it with host_logged().
    pthread_mutex_t log_lock;
    float channels[2][LONGEST_CALL];
};

#define HOST_CHECK(condition) ((condition) ? (void)0 : host_fail(#condition, __FILE__, __LINE__))
_Noreturn void host_fail(const char *condition, const char *file, int line);

// `entry` is the address of what the format's file exports.
Host *host_new(const Format *format, const void *entry, PluginKind kind, double rate, uint32_t period);
void host_free(Host *host);

// It deactivates first, if need be.
bool host_activate(Host *host);

// Both are interleaved, and either may be NULL.
void host_run(Host *host, const float *input, float *stereo, uint32_t n_frames);

void host_send(Host *host, uint32_t frame, int status, int first, int second);

// For the formats.
void host_log(Host *host, bool is_error, const char *line);

bool host_logged(Host *host, const char *text);
