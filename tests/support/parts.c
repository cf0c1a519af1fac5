#include "support/parts.h"

#include "support/support.h"

#include <string.h>

bool has_part(const char *option) { return !strstr(ABSENT_PARTS, option); }

void skip_without(const char *option)
{
    if (!has_part(option)) skip();
}
