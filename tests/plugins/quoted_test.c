// Presets' names in the Turtle and the C that the build writes.
#include "host/plugin/quoted.h"
#include "tests/support/suite.h"

#include <stdlib.h>

START_TEST(a_name_stays_inside_its_string)
{
    const bool is_c = _i;
    char *text = NULL;
    size_t n_bytes = 0;
    FILE *file = open_memstream(&text, &n_bytes);
    put_quoted(file, "\" .\n<a> \u00E9?\\", is_c);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(text, is_c ? "\"\\\" . <a> \u00E9\\?\\\\\"" : "\"\\\" . <a> \u00E9?\\\\\"");
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = plain_suite("quoted", &tests);
    tcase_add_loop_test(tests, a_name_stays_inside_its_string, 0, 2);
    return suite;
}
