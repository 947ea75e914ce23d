#include "engine/room/linings.h"

#include "base/error.h"
#include "engine/preset/message.h"
#include "engine/room/branches.h"

#include <math.h>
#include <stdlib.h>

static bool alike(const TwSurface *a, const TwSurface *b)
{
    bool same = a->open == b->open;
    for (int octave = 0; octave < TW_OCTAVES; octave++)
        same = same && a->absorption[octave] == b->absorption[octave];
    return same;
}

static int first_alike(const TwSurfaces *surfaces, int index)
{
    int first = 0;
    while (!alike(&surfaces->items[first], &surfaces->items[index]))
        first++;
    return first;
}

static bool needs_branches(const TwSurface *surface, const TwFitRange *range)
{
    for (int octave = 1; octave < range->n_octaves; octave++)
        if (surface->absorption[octave] != surface->absorption[0])
            return true;
    return false;
}

// Returns how many; -1 if memory ran out.
static int choose_branches(const TwSurfaces *surfaces, const TwFitRange *range,
                           TwFitBranch chosen[TW_MAX_BRANCHES])
{
    TwFitTarget *targets = malloc((size_t)surfaces->n_items * sizeof *targets);
    if (!targets)
        return -1;
    int n_targets = 0;
    for (int i = 0; i < surfaces->n_items; i++)
        if (needs_branches(&surfaces->items[i], range) && first_alike(surfaces, i) == i)
            targets[n_targets++] = tw_fit_target(range, surfaces->items[i].absorption);
    const int n_branches = tw_choose_branches(range, targets, n_targets, chosen);
    free(targets);
    return n_branches;
}

static TwLining line(const TwSurface *surface, const TwFitRange *range, const TwFitBranches *branches)
{
    TwLining lining = {.open = surface->open};
    for (int octave = 0; octave < TW_OCTAVES; octave++)
        lining.absorption[octave] = surface->open ? 1 : fmin(surface->absorption[octave], TW_MOST_ABSORPTION);
    if (surface->open)
        return lining;
    lining.admittance.flat = tw_admittance_for(surface->absorption[0]);
    if (needs_branches(surface, range)) {
        const TwFit fit = tw_fit_fully(range, branches, surface->absorption);
        lining.admittance = fit.admittance;
        for (int octave = 0; octave < range->n_octaves; octave++)
            lining.absorption[octave] = fit.absorption[octave + 1];
    }
    return lining;
}

// The octave of the valid band that is furthest beyond its tolerance; -1 if none is. A flat figure is met
// exactly, or is out of reach.
static int worst_octave(const TwSurface *surface, const TwLining *lining, const TwFitRange *range,
                        double valid_hz)
{
    if (!needs_branches(surface, range))
        return lining->absorption[0] < surface->absorption[0] && !surface->material ? 0 : -1;
    int worst = -1;
    double most = 1;
    for (int octave = 0; octave < range->n_octaves && tw_octave_hz(octave) <= valid_hz; octave++) {
        const double asked = surface->absorption[octave];
        const double off = fabs(lining->absorption[octave] - asked) / tw_fit_tolerance(asked);
        if (off > most) {
            most = off;
            worst = octave;
        }
    }
    return worst;
}

static void name_surface(TwText *text, const TwSurface *surface)
{
    tw_text_add(text, "%s%s", text->chars[0] ? "; " : "", tw_quote(surface->name).chars);
    if (surface->material && strcmp(surface->material, surface->name) != 0)
        tw_text_add(text, " (%s)", surface->material);
}

static void caution_misfits(const TwSurfaces *surfaces, const TwFitRange *range, double valid_hz,
                            TwAcoustics *acoustics)
{
    TwText misfits = {0};
    TwMark mark = surfaces->mark;
    bool too_absorbing = false, too_steep = false;
    for (int i = 0; i < surfaces->n_items; i++) {
        const TwSurface *surface = &surfaces->items[i];
        const int octave = worst_octave(surface, &acoustics->linings[i], range, valid_hz);
        if (octave < 0)
            continue;
        mark = misfits.chars[0] ? mark : surface->mark;
        name_surface(&misfits, surface);
        tw_text_add(&misfits, " absorbs %.2f at %g Hz, not %.2f", acoustics->linings[i].absorption[octave],
                    tw_octave_hz(octave), surface->absorption[octave]);
        *(surface->absorption[octave] > TW_MOST_ABSORPTION ? &too_absorbing : &too_steep) = true;
    }
    if (misfits.chars[0])
        tw_explain_at(&acoustics->caution, mark, "the walls cannot fit this, as %s%s%s: %s",
                      too_steep ? "they cannot change so steeply between octaves" : "",
                      too_steep && too_absorbing ? ", and " : "",
                      too_absorbing ? "none absorbs more than 0.95 (for free air, write `open`)" : "",
                      misfits.chars);
}

static void caution_assumed(const TwSurfaces *surfaces, TwAcoustics *acoustics)
{
    TwHint names = {.written = ""};
    double absorption = 0;
    for (const TwSurface *surface = surfaces->items; surface < surfaces->items + surfaces->n_items;
         surface++) {
        if (surface->assumed && strcmp(surface->name, "default") != 0) {
            tw_hint_add(&names, tw_quote(surface->name).chars);
            absorption = surface->absorption[0];
        }
    }
    TwError caution = {""};
    if (surfaces->names_missed)
        tw_explain_at(&caution, surfaces->mark,
                      "materials lose their names in this model's format; export it as glTF, or give one "
                      "absorption for all");
    else if (names.names.chars[0])
        tw_explain_at(&caution, surfaces->mark, "left out, so the model's unknown materials absorb %g: %s%s",
                      absorption, names.names.chars, names.shortened ? " and more" : "");
    tw_explain_also(&acoustics->caution, &caution);
}

TwStatus tw_fit_linings(const TwSurfaces *surfaces, const TwRoomGrid *grid, TwAcoustics *acoustics,
                        TwError *error)
{
    const TwFitRange range = tw_fit_range(grid->rate, grid->valid_hz);
    TwFitBranch chosen[TW_MAX_BRANCHES];
    TwFitBranches branches = {.n_items = choose_branches(surfaces, &range, chosen)};
    TwLining *linings = branches.n_items >= 0 ? calloc((size_t)surfaces->n_items, sizeof *linings) : NULL;
    if (!linings)
        return TW_OUT_OF_MEMORY(error);

    acoustics->air.n_branches = branches.n_items;
    for (int i = 0; i < branches.n_items; i++) {
        const double t = (float)tan(M_PI * chosen[i].resonance.hz / grid->rate),
                     quality = chosen[i].resonance.quality;
        acoustics->air.branches[i] = (TwBranch){(float)t, (float)(1 / (1 + t * t + t / quality))};
        acoustics->qualities[i] = quality;
        branches.items[i] = &chosen[i];
    }
    for (int i = 0; i < surfaces->n_items; i++) {
        const int first = first_alike(surfaces, i);
        linings[i] = first < i ? linings[first] : line(&surfaces->items[i], &range, &branches);
    }
    acoustics->linings = linings;
    acoustics->n_linings = surfaces->n_items;
    locale_t previous = tw_locale_use_c();
    caution_misfits(surfaces, &range, grid->valid_hz, acoustics);
    caution_assumed(surfaces, acoustics);
    tw_locale_restore(previous);
    return TW_OK;
}
