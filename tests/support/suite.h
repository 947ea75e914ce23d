// What a test program defines, and how it skips.
#pragma once

#include <check.h>

// The program's tests. The shared main() runs them.
Suite *test_suite(void);

// Ends the program as skipped, saying why. Call it from test_suite().
_Noreturn void test_skip(const char *reason);
