// How the system spells paths. A resolved path has only slashes, and starts with its root: "/", or on Windows "C:/" or
// "//server/share/".
#pragma once

#include <larch/private/files.h>
#include <string.h>

#ifdef _WIN32
enum { LR_HAS_VOLUMES = true };
#else
enum { LR_HAS_VOLUMES = false };
#endif

// Whether it starts with a network share, as in \\server\share.
static inline bool lr_is_on_share(const char *path)
{
    return LR_HAS_VOLUMES && lr_is_separator(path[0]) && lr_is_separator(path[1]) && path[2] &&
           !lr_is_separator(path[2]);
}

// The length of the drive or the share that the path starts with, or 0.
static inline size_t lr_volume_length(const char *path)
{
    if (LR_HAS_VOLUMES && (path[0] | 32) >= 'a' && (path[0] | 32) <= 'z' && path[1] == ':') return 2;
    if (!lr_is_on_share(path)) return 0;
    size_t server = 2 + strcspn(path + 2, LR_SEPARATORS);
    return path[server] ? server + 1 + strcspn(path + server + 1, LR_SEPARATORS) : server;
}

// The length of what names the folder that the last part is in. It is 0 for a bare name.
static inline size_t lr_folder_length(const char *path)
{
    size_t length = (size_t)(lr_last_part(path) - path);
    return length > lr_root_length(path) ? length - 1 : length;
}

// Where the system ignores letter case, gives the last part of an existing path the case that it is stored in.
void lr_take_stored_case(char *path);
