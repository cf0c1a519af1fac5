// The context fixture and the assertions that cmocka lacks.
#include "support/support.h"

#include <math.h>
#include <string.h>

int create_context(void **state)
{
    *state = lr_context_create(NULL);
    return *state ? 0 : -1;
}

int destroy_context(void **state)
{
    lr_context_destroy(*state);
    return 0;
}

void check_near(double actual, double expected, double tolerance, const char *name, const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.17g, not within %g of %.17g\n", name, actual, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part)) return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "", part);
    _fail(file, line);
}
