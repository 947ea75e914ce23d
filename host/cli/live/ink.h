// Text, bars and pictures on the curses screen, in as many colours as the terminal has.
#pragma once

#include "host/cli/live/canvas.h"

typedef struct Area {
    int row, column, n_rows, n_columns;
} Area;

typedef enum Ink {
    INK_PLAIN,
    INK_GOOD,
    INK_WARNING,
    INK_BAD,
    INK_STRONG,
    INK_FAINT,
} Ink;

// After curses has started.
void ink_start(void);

// The text wraps within the area and is cut at its end, or at the screen's. Control characters are blanked.
__attribute__((format(printf, 3, 4))) void ink_text(Area area, Ink ink, const char *format, ...);

// Filled from the left, by a fraction from 0 to 1.
void ink_bar(Area area, Ink ink, float fraction);

// Two pixels to a character, one above the other.
void ink_picture(Area area, const TwPicture *picture, float full_scale);
