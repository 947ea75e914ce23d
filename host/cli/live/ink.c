#include "host/cli/live/ink.h"

#include "host/cli/message.h"

#include <curses.h>
#include <langinfo.h>
#include <string.h>

enum {
    MAX_TEXT = 2048,
    FIRST_PICTURE_PAIR = INK_BAD + 1,
    N_PLAIN_COLOURS = 5,
    BACKGROUND = -1,
};

// Cyan through blue, dark grey and red to yellow: of the 256 colours, and of the eight.
static const short RICH_COLOURS[N_SHADES] = {159, 45, 33, 26, 19, 17, 234, 52, 124, 160, 202, 214, 228};
static const short PLAIN_COLOURS[N_PLAIN_COLOURS] = {COLOR_CYAN, COLOR_BLUE, COLOR_BLACK, COLOR_RED,
                                                     COLOR_YELLOW};
static const char WITHOUT_COLOUR[] = "@%#*+:.:+*#%@ ";  // By shade.

static bool has_pairs_for(int n_colours)
{
    return COLOR_PAIRS >= FIRST_PICTURE_PAIR + n_colours * (n_colours + 1);
}

// How many colours pictures have.
static int count_colours(void)
{
    if (COLORS >= 256 && has_pairs_for(N_SHADES))
        return N_SHADES;
    return COLORS >= 8 && has_pairs_for(N_PLAIN_COLOURS) ? N_PLAIN_COLOURS : 0;
}

static bool has_blocks(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

// A `back` of n_colours is the terminal's background.
static short pair_of(int front, int back, int n_colours)
{
    return (short)(FIRST_PICTURE_PAIR + front * (n_colours + 1) + back);
}

void ink_start(void)
{
    if (!has_colors() || start_color() == ERR)
        return;
    const short background = use_default_colors() == OK ? BACKGROUND : COLOR_BLACK;
    init_pair(INK_GOOD, COLOR_GREEN, background);
    init_pair(INK_WARNING, COLOR_YELLOW, background);
    init_pair(INK_BAD, COLOR_RED, background);
    const int n_colours = count_colours();
    const short *colours = n_colours == N_SHADES ? RICH_COLOURS : PLAIN_COLOURS;
    for (int front = 0; front < n_colours; front++) {
        for (int back = 0; back < n_colours; back++)
            init_pair(pair_of(front, back, n_colours), colours[front], colours[back]);
        init_pair(pair_of(front, n_colours, n_colours), colours[front], background);
    }
}

static void choose_ink(WINDOW *window, Ink ink)
{
    const attr_t weight = ink == INK_STRONG ? A_BOLD : ink == INK_FAINT ? A_DIM : A_NORMAL;
    (void)wattr_set(window, weight, (short)(ink < INK_STRONG ? ink : INK_PLAIN), NULL);
}

void ink_text(Area area, Ink ink, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    blank_controls(text);

    const int n_columns = area.n_columns < COLS - area.column ? area.n_columns : COLS - area.column;
    WINDOW *window = area.n_rows > 0 && n_columns > 0
                         ? derwin(stdscr, area.n_rows, n_columns, area.row, area.column)
                         : NULL;
    if (!window)
        return;
    choose_ink(window, ink);
    waddstr(window, text);
    delwin(window);
}

static void put(int row, int column, wchar_t character, short pair)
{
    cchar_t cell;
    setcchar(&cell, (wchar_t[]){character, 0}, A_NORMAL, pair, NULL);
    mvadd_wchnstr(row, column, &cell, 1);
}

void ink_bar(Area area, Ink ink, float fraction)
{
    const wchar_t *characters = has_blocks() ? L"\u00B7\u25A0" : L".#";
    for (int i = 0; i < area.n_columns; i++) {
        const bool is_filled = (float)i + 0.5f < fraction * (float)area.n_columns;
        put(area.row, area.column + i, characters[is_filled], (short)(is_filled ? ink : INK_PLAIN));
    }
}

static int colour_of(int shade, int n_colours)
{
    return shade == NO_SHADE ? n_colours : (shade * (n_colours - 1) + DARKEST_SHADE) / (N_SHADES - 1);
}

static void put_pixels(int row, int column, int upper, int lower)
{
    const int n_colours = count_colours();
    const int front = upper == NO_SHADE ? lower : upper, back = upper == NO_SHADE ? upper : lower;
    if (front == NO_SHADE)
        return;
    const int colour = colour_of(front, n_colours);
    if (n_colours == 0)
        put(row, column, WITHOUT_COLOUR[front], INK_PLAIN);
    else if (has_blocks())
        put(row, column, upper == NO_SHADE ? L'\u2584' : L'\u2580',
            pair_of(colour, colour_of(back, n_colours), n_colours));
    else
        put(row, column, L' ', pair_of(colour, colour, n_colours));
}

void ink_picture(Area area, const TwPicture *picture, float full_scale)
{
    const Canvas canvas = canvas_fit(picture, full_scale, area.n_columns, 2 * area.n_rows);
    for (int y = 0; y < area.n_rows; y++)
        for (int x = 0; x < area.n_columns; x++)
            put_pixels(area.row + y, area.column + x, canvas_shade(&canvas, x, 2 * y),
                       canvas_shade(&canvas, x, 2 * y + 1));
}
