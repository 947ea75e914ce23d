#include "engine/preset/message.h"

#include "base/error.h"

#include <string.h>

enum {
    QUOTED_BYTES = 60,
    LISTED_BYTES = 420,
};

void tw_text_add(TwText *text, const char *format, ...)
{
    const size_t used = strlen(text->chars);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->chars + used, sizeof text->chars - used, format, arguments);
    va_end(arguments);
}

TwText tw_quote(const char *text)
{
    size_t length = strnlen(text, QUOTED_BYTES);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)  // Inside a UTF-8 character.
        length--;
    TwText quoted = {0};
    tw_text_add(&quoted, "'%.*s%s'", (int)length, text, text[length] ? "..." : "");
    return quoted;
}

void tw_hint_add(TwHint *hint, const char *name)
{
    if (tw_is_better_guess(hint->written, name, hint->nearest))
        hint->nearest = name;
    if (strlen(hint->names.chars) + strlen(name) > LISTED_BYTES)
        hint->shortened = true;
    else
        tw_text_add(&hint->names, "%s%s", hint->names.chars[0] ? ", " : "", name);
}

TwText tw_hint_text(const TwHint *hint)
{
    TwText text = hint->names;
    if (!text.chars[0])
        tw_text_add(&text, "(none)");
    if (hint->shortened)
        tw_text_add(&text, " and more");
    if (hint->nearest)
        tw_text_add(&text, "; did you mean %s?", hint->nearest);
    return text;
}

locale_t tw_locale_use_c(void)
{
    locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return c ? uselocale(c) : c;
}

void tw_locale_restore(locale_t previous)
{
    if (previous)
        freelocale(uselocale(previous));
}

void tw_explain_at(TwError *error, TwMark mark, const char *format, ...)
{
    if (!error)
        return;
    char problem[sizeof error->message];
    locale_t previous = tw_locale_use_c();
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    tw_locale_restore(previous);

    TwText place = {0};
    tw_text_add(&place, "%.300s", mark.origin ? mark.origin : "preset");
    if (mark.line > 0)
        tw_text_add(&place, ":%d:%d", mark.line, mark.column);
    if (mark.path && mark.path[0])
        tw_text_add(&place, ": %s", mark.path);
    tw_explain(error, "%s: %s", place.chars, problem);
    tw_make_printable(error->message, '?');
}
