// `tautwave list presets` and `tautwave list materials`
#include "host/cli/commands.h"
#include "host/cli/json.h"
#include "host/cli/message.h"

// Adds the preset to `list`, or prints it if that is NULL.
static TwStatus list_preset(const char *name, cJSON *list, TwError *error)
{
    TwPreset *preset;
    const TwStatus status = tw_preset_load_shipped(name, &preset, error);
    if (status)
        return status;
    if (list) {
        cJSON *entry = json_append_object(list);
        cJSON_AddStringToObject(entry, "name", name);
        cJSON_AddStringToObject(entry, "description", tw_preset_description(preset));
    } else {
        print_line("%-16s %s", name, tw_preset_description(preset));
    }
    tw_preset_free(preset);
    return TW_OK;
}

TwStatus run_list_presets(const Options *options, TwError *error)
{
    cJSON *report = options->json ? json_report_new() : NULL;
    cJSON *list = report ? cJSON_AddArrayToObject(report, "presets") : NULL;
    TwStatus status = TW_OK;
    for (size_t i = 0; !status && tw_shipped_preset(i); i++)
        status = list_preset(tw_shipped_preset(i), list, error);
    json_report_end(report, status == TW_OK);
    return status;
}

static void print_materials(void)
{
    printf("Solids, for `material`:\n  %-22s %8s %8s %8s\n", "", "GPa", "kg/m^3", "Poisson");
    for (size_t i = 0; tw_solid_material(i).name; i++) {
        const TwSolidMaterial solid = tw_solid_material(i);
        printf("  %-22s %8g %8g %8.2f", solid.name, solid.youngs_modulus / 1e9, solid.density, solid.poisson);
        if (solid.youngs_modulus_across > 0)
            printf("  %g GPa across the grain, %g in shear", solid.youngs_modulus_across / 1e9,
                   solid.shear_modulus / 1e9);
        putchar('\n');
    }
    printf("\nSurfaces, for `absorption`, by octaves from 125 Hz; the last repeats:\n");
    for (size_t i = 0; tw_surface_material(i).name; i++) {
        const TwSurfaceMaterial surface = tw_surface_material(i);
        printf("  %-22s", surface.name);
        for (int octave = 0; octave < surface.n_octaves; octave++)
            printf(" %.2f", surface.absorption[octave]);
        printf("%*s%s\n", 5 * (TW_DECAY_OCTAVES - surface.n_octaves), "", surface.description);
    }
}

static void add_materials(cJSON *report)
{
    cJSON *solids = cJSON_AddArrayToObject(report, "solids"),
          *surfaces = cJSON_AddArrayToObject(report, "surfaces");
    for (size_t i = 0; tw_solid_material(i).name; i++) {
        const TwSolidMaterial solid = tw_solid_material(i);
        cJSON *entry = json_append_object(solids);
        cJSON_AddStringToObject(entry, "name", solid.name);
        json_add_numbers(entry, (const JsonNumber[]){{"youngs_modulus", solid.youngs_modulus},
                                                     {"density", solid.density},
                                                     {"poisson", solid.poisson},
                                                     {0}});
        if (solid.youngs_modulus_across > 0)
            json_add_numbers(entry,
                             (const JsonNumber[]){{"youngs_modulus_across", solid.youngs_modulus_across},
                                                  {"shear_modulus", solid.shear_modulus},
                                                  {0}});
    }
    for (size_t i = 0; tw_surface_material(i).name; i++) {
        const TwSurfaceMaterial surface = tw_surface_material(i);
        cJSON *entry = json_append_object(surfaces);
        cJSON_AddStringToObject(entry, "name", surface.name);
        cJSON_AddStringToObject(entry, "description", surface.description);
        cJSON_AddItemToObject(entry, "absorption",
                              cJSON_CreateDoubleArray(surface.absorption, surface.n_octaves));
    }
}

TwStatus run_list_materials(const Options *options, TwError *error)
{
    (void)error;
    cJSON *report = options->json ? json_report_new() : NULL;
    if (report)
        add_materials(report);
    else
        print_materials();
    json_report_end(report, true);
    return TW_OK;
}
