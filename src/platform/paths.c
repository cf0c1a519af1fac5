// The parts of a path, on any system.
#include "platform/paths.h"

bool lr_is_separator(char c) { return c && strchr(LR_SEPARATORS, c); }

size_t lr_root_length(const char *path)
{
    size_t volume = lr_volume_length(path);
    return volume + lr_is_separator(path[volume]);
}

const char *lr_last_part(const char *path)
{
    const char *start = path + lr_root_length(path), *part = path + strlen(path);
    while (part > start && !lr_is_separator(part[-1])) part--;
    return part;
}
