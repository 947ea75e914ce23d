// The map's ladders, drawn side by side.
#include "host/cli/map/map.h"
#include "host/cli/view/axes.h"
#include "host/cli/view/picture_file.h"

#include <math.h>

enum {
    COLUMNS = 3,
    PANEL_WIDTH = 380,
    PANEL_HEIGHT = 330,
    LEGEND_HEIGHT = 40,
};

static const uint32_t COLOURS[AS_CHOSEN] = {LINE_COLOUR, 0x932a7c, 0xe0714f};

typedef struct Panel {
    Box plot;
    Axis cells, time;
} Panel;

static double along(Axis axis, double value)
{
    return log(value / axis.first) / log(axis.last / axis.first);
}

static double y_of(const Panel *panel, double step_us)
{
    return panel->plot.y + (1 - along(panel->time, step_us)) * (panel->plot.height - 1);
}

static void widen(Axis *axis, double value)
{
    axis->first = value > 0 ? fmin(axis->first, value / 1.3) : axis->first;
    axis->last = fmax(axis->last, value * 1.3);
}

static Panel panel_of(const Map *map, const Place *first, int index)
{
    const int column = index % COLUMNS, row = index / COLUMNS;
    Panel panel = {{column * PANEL_WIDTH + 70, LEGEND_HEIGHT + row * PANEL_HEIGHT + 30, PANEL_WIDTH - 90,
                    PANEL_HEIGHT - 80},
                   {"cells", INFINITY, 0, true},
                   {"microseconds a step", INFINITY, 0, true}};
    widen(&panel.time, block_period_us(1, map->options->rate));
    for (const Place *place = first; place < end_of_part(map, first); place++) {
        widen(&panel.cells, specimen_cells(&place->specimen));
        for (Way way = 0; way < AS_CHOSEN; way++)
            widen(&panel.time, place->ways[way].step_us);
    }
    return panel;
}

static void stroke(cairo_t *paper, Way way)
{
    paper_colour(paper, COLOURS[way]);
    cairo_set_line_width(paper, 2);
    cairo_stroke(paper);
}

static void draw_ladder(cairo_t *paper, const Map *map, const Place *first, const Panel *panel)
{
    const Box plot = panel->plot;
    const double real_time = y_of(panel, block_period_us(1, map->options->rate));
    const Specimen *specimen = &first->specimen;
    if (specimen->voices > 1)
        paper_text(paper, plot.x, plot.y - 14, AT_LEFT, HEADING, "%d ever larger %s", specimen->voices,
                   specimen->name);
    else
        paper_text(paper, plot.x, plot.y - 14, AT_LEFT, HEADING, "%s %s",
                   specimen->voices > 0 ? "Many" : "One", specimen->name);
    draw_axis(paper, plot, BOTTOM, panel->cells);
    draw_axis(paper, plot, LEFT, panel->time);
    paper_rule(paper, plot.x, real_time, plot.x + plot.width - 1, real_time);
    paper_text(paper, plot.x + 4, real_time - 8, AT_LEFT, SMALL, "real time");
    for (Way way = 0; way < AS_CHOSEN; way++) {
        cairo_new_path(paper);
        for (const Place *place = first; place < end_of_part(map, first); place++)
            if (place->ways[way].step_us > 0)
                cairo_line_to(
                    paper, plot.x + along(panel->cells, specimen_cells(&place->specimen)) * (plot.width - 1),
                    y_of(panel, place->ways[way].step_us));
        stroke(paper, way);
    }
}

static void draw_legend(cairo_t *paper, const Map *map)
{
    for (Way way = 0; way < AS_CHOSEN; way++) {
        if (!*map->hardware[way])
            continue;
        const double x = (int)way * PANEL_WIDTH + 70, y = LEGEND_HEIGHT / 2.0;
        cairo_move_to(paper, x, y);
        cairo_line_to(paper, x + 24, y);
        stroke(paper, way);
        paper_text(paper, x + 32, y, AT_LEFT, PLAIN, "%s: %s", WAY_NAMES[way], map->hardware[way]);
    }
}

TwStatus draw_map(const Map *map, const TwStagedFile *file, TwError *error)
{
    const Place *end = map->places + map->n_places;
    int n_panels = 0;
    for (const Place *first = map->places; first < end; first = end_of_part(map, first))
        n_panels += first->on_ladder;
    const int height = LEGEND_HEIGHT + (n_panels + COLUMNS - 1) / COLUMNS * PANEL_HEIGHT;
    cairo_t *paper = paper_new(COLUMNS * PANEL_WIDTH, height);
    draw_legend(paper, map);
    int index = 0;
    for (const Place *first = map->places; first < end; first = end_of_part(map, first)) {
        if (!first->on_ladder)
            continue;
        const Panel panel = panel_of(map, first, index++);
        draw_ladder(paper, map, first, &panel);
    }
    TwStatus status = paper_check(paper, error);
    if (!status)
        status = write_png(file, paper, height, error);
    paper_free(paper);
    return status;
}
