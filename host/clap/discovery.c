// The shipped presets and the user's folder, for a host's own browser.
#include "host/clap/instance.h"
#include "host/plugin/patch.h"

#include <stdlib.h>
#include <string.h>

static const ClapProviderDescriptor descriptor = {CLAP_VERSION_INIT, "tautwave.presets", "Tautwave presets",
                                                  "Tautwave"};

static bool init(const ClapProvider *provider)
{
    const ClapIndexer *indexer = provider->data;
    char folder[PATH_MAX];
    indexer->declare_filetype(indexer, &(ClapFileType){"Tautwave preset", "", "yaml"});
    indexer->declare_filetype(indexer, &(ClapFileType){"Tautwave preset", "", "yml"});
    indexer->declare_location(indexer, &(ClapLocation){FACTORY_CONTENT, "Shipped", LOCATION_PLUGIN, NULL});
    if (menu_folder(folder))
        indexer->declare_location(indexer, &(ClapLocation){USER_CONTENT, "User", LOCATION_FILE, folder});
    return true;
}

static void destroy(const ClapProvider *provider)
{
    free((void *)provider);
}

static bool describe(const ClapReceiver *receiver, const Listed *listed)
{
    if (!receiver->begin_preset(receiver, listed->name, listed->source))
        return false;
    if (listed->suits[PLUGIN_INSTRUMENT])
        receiver->add_plugin_id(receiver, &(ClapPluginId){"clap", INSTRUMENT_ID});
    if (listed->suits[PLUGIN_EFFECT])
        receiver->add_plugin_id(receiver, &(ClapPluginId){"clap", EFFECT_ID});
    receiver->set_description(receiver, listed->description);
    return true;
}

// A file holds one preset, which CLAP gives neither a name nor a key.
static bool describe_file(const ClapReceiver *receiver, const char *path)
{
    TwPreset *preset;
    TwError error;
    if (patch_read_preset(path, &preset, &error)) {
        receiver->on_error(receiver, 0, error.message);
        return false;
    }
    const TwPresetInfo info = tw_preset_info(preset);
    describe(receiver, &(Listed){.description = tw_preset_description(preset),
                                 .suits = {info.takes_notes, info.takes_input}});
    tw_preset_free(preset);
    return true;
}

static bool get_metadata(const ClapProvider *provider, uint32_t kind, const char *location,
                         const ClapReceiver *receiver)
{
    (void)provider;
    if (kind == LOCATION_FILE)
        return describe_file(receiver, location);
    for (const Listed *listed = catalogue; listed->source && describe(receiver, listed);)
        listed++;
    return true;
}

static const void *get_extension(const ClapProvider *provider, const char *id)
{
    (void)provider;
    (void)id;
    return NULL;
}

static uint32_t count(const ClapDiscovery *factory)
{
    (void)factory;
    return 1;
}

static const ClapProviderDescriptor *get_descriptor(const ClapDiscovery *factory, uint32_t index)
{
    return index < count(factory) ? &descriptor : NULL;
}

static const ClapProvider *create(const ClapDiscovery *factory, const ClapIndexer *indexer, const char *id)
{
    (void)factory;
    ClapProvider *provider = strcmp(id, descriptor.id) == 0 ? malloc(sizeof *provider) : NULL;
    if (provider)
        *provider = (ClapProvider){&descriptor, indexer, init, destroy, get_metadata, get_extension};
    return provider;
}

const ClapDiscovery discovery_factory = {count, get_descriptor, create};
