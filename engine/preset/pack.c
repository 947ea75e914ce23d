// Projects hold these bytes, so a layout that has been released must open for ever. In the terms of
// base/bytes.h:
//
//     pack        the version, 1; the origin, as a text; the YAML, as a run; a count of files, and each file;
//                 a count of settings, and a text for each
//     file        its name as the preset writes it, as a text; its Contents; those, as a run
//     triangles   the counts of materials and of triangles; nine floats and a material for each triangle;
//                 a text for each material
#include "engine/preset/pack.h"

#include "base/error.h"
#include "engine/import/stored.h"

enum {
    PACK_VERSION = 1,
    MOST_FILES = TW_MAX_BODIES + 2,
};

typedef enum Contents {
    CONTENTS_BYTES,
    CONTENTS_TRIANGLES,
} Contents;

struct TwPack {
    struct {
        const char *name;
        uint32_t contents;
        TwBytes bytes;
    } files[MOST_FILES];
    size_t n_files;
};

typedef struct Listing {
    struct {
        const TwFile *file;
        const TwTriangles *triangles;
    } items[MOST_FILES];
    size_t n_items;
} Listing;

static void list_file(Listing *listing, const TwFile *file, const TwTriangles *triangles)
{
    if (!file->name)
        return;
    for (size_t i = 0; i < listing->n_items; i++)
        if (strcmp(listing->items[i].file->name, file->name) == 0 &&
            !listing->items[i].triangles == !triangles)
            return;
    listing->items[listing->n_items].file = file;
    listing->items[listing->n_items++].triangles = triangles;
}

static void put_file(TwWriter *writer, const TwFile *file, const TwTriangles *triangles)
{
    tw_put_text(writer, file->name);
    tw_put_number(writer, triangles ? CONTENTS_TRIANGLES : CONTENTS_BYTES);
    if (!triangles) {
        tw_put_run(writer, file->bytes, file->n_bytes);
        return;
    }
    TwWriter stored = {0};
    tw_triangles_store(triangles, &stored);
    if (stored.failed)
        tw_writer_fail(writer);
    tw_put_run(writer, stored.bytes, stored.n_bytes);
    free(stored.bytes);
}

void *tw_preset_pack(const TwPreset *preset, size_t *n_bytes)
{
    Listing listing = {0};
    list_file(&listing, &preset->tuning.scale, NULL);
    list_file(&listing, &preset->tuning.map, NULL);
    for (int i = 0; i < preset->n_bodies; i++)
        list_file(&listing, &preset->bodies[i].file, preset->bodies[i].triangles);

    TwWriter writer = {0};
    tw_put_number(&writer, PACK_VERSION);
    tw_put_text(&writer, preset->source.name);
    tw_put_run(&writer, preset->source.bytes, preset->source.n_bytes);
    tw_put_number(&writer, listing.n_items);
    for (size_t i = 0; i < listing.n_items; i++)
        put_file(&writer, listing.items[i].file, listing.items[i].triangles);
    tw_put_number(&writer, preset->n_settings);
    for (size_t i = 0; i < preset->n_settings; i++)
        tw_put_text(&writer, preset->settings[i]);
    *n_bytes = writer.n_bytes;
    return writer.bytes;
}

static void take_files(TwBytes *rest, TwPack *pack)
{
    const size_t n_files = tw_take_number(rest);
    rest->failed |= n_files > MOST_FILES;
    for (pack->n_files = 0; pack->n_files < n_files && !rest->failed; pack->n_files++) {
        pack->files[pack->n_files].name = tw_take_text(rest);
        pack->files[pack->n_files].contents = tw_take_number(rest);
        pack->files[pack->n_files].bytes = tw_take_run(rest);
    }
}

// For free(); NULL if memory runs out.
static const char **take_settings(TwBytes *rest, size_t *n_settings)
{
    *n_settings = tw_take_number(rest);
    rest->failed |= *n_settings > rest->n_bytes;
    const char **settings = calloc(rest->failed ? 1 : *n_settings + 1, sizeof *settings);
    for (size_t i = 0; settings && !rest->failed && i < *n_settings; i++)
        settings[i] = tw_take_text(rest);
    return settings;
}

TwStatus tw_preset_unpack(const void *bytes, size_t n_bytes, TwPreset **preset, TwError *error)
{
    if (!preset)
        return TW_FAIL(error, TW_BAD_ARGUMENT, "there is nowhere to put the preset");
    *preset = NULL;
    TwBytes rest = {bytes, n_bytes, !bytes};
    const uint32_t version = tw_take_number(&rest);
    if (version > PACK_VERSION)
        return TW_FAIL(error, TW_BAD_FILE,
                       "the preset was packed by a later release of Tautwave, or is damaged");
    const char *origin = tw_take_text(&rest);
    const TwBytes text = tw_take_run(&rest);
    TwPack pack;
    take_files(&rest, &pack);
    size_t n_settings;
    const char **settings = take_settings(&rest, &n_settings);
    if (!settings)
        return TW_OUT_OF_MEMORY(error);
    const TwStatus status = version == 0 || rest.failed || rest.n_bytes > 0
                                ? TW_FAIL(error, TW_BAD_FILE, "the packed preset is damaged")
                                : tw_preset_read((const char *)text.bytes, text.n_bytes, origin, settings,
                                                 n_settings, &pack, preset, error);
    free(settings);
    return status;
}

static TwBytes find_file(const TwPack *pack, const char *name, Contents contents)
{
    for (size_t i = 0; i < pack->n_files; i++)
        if (pack->files[i].contents == contents && strcmp(pack->files[i].name, name) == 0)
            return pack->files[i].bytes;
    return (TwBytes){.failed = true};
}

bool tw_pack_read_file(TwReader *reader, TwFile *file, int max_megabytes)
{
    const TwBytes found = find_file(reader->pack, file->name, CONTENTS_BYTES);
    if (found.failed || found.n_bytes > (size_t)max_megabytes << 20)
        return TW_REJECT(reader, file->mark, "the packed copy of \"%s\" is missing or damaged", file->name);
    unsigned char *bytes = tw_reader_allocate(reader, found.n_bytes + 1, 1);
    if (!bytes)
        return false;
    file->bytes = memcpy(bytes, found.bytes, found.n_bytes);
    file->n_bytes = found.n_bytes;
    return true;
}

TwStatus tw_pack_read_model(const TwPack *pack, const char *name, TwTriangles **triangles, TwError *error)
{
    const TwStatus status = tw_triangles_restore(find_file(pack, name, CONTENTS_TRIANGLES), triangles);
    return status == TW_OK ? TW_OK
                           : TW_FAIL(error, status, "the packed copy of \"%s\" is missing or damaged", name);
}
