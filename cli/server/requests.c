// From a request to a file of the site.
#include "requests.h"

#include "../files.h"
#include "../options.h"
#include "../system/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *media_type_of(const char *path)
{
    static const char *const types[][2] = {
        {".json", "application/json"}, {".glb", "model/gltf-binary"}, {".gltf", "model/gltf+json"},
        {".html", "text/html"},        {".js", "text/javascript"},    {".css", "text/css"},
        {".wasm", "application/wasm"}, {".png", "image/png"},         {".jpg", "image/jpeg"},
        {".jpeg", "image/jpeg"},       {".webp", "image/webp"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (has_suffix(path, types[i][0])) return types[i][1];
    return "application/octet-stream";
}

// Refusing a leading dot rules out ".." and hidden files such as .git at once.
static bool open_under(const char *folder, const char *root, const char *path, lr_file_handle *file)
{
    if (path[0] != '/') return false;
    for (const char *c = path; *c; c++)
        if (lr_is_separator(c[0]) && c[1] == '.') return false;
    // Two slashes after "/" would name a server.
    char *joined = format_text("%s/./%s", strcmp(folder, "/") != 0 ? folder : "", path),
         *resolved = resolve_path(joined);
    bool is_open = resolved && lies_under(resolved, root) && lr_file_handle_open(resolved, file) == 0;
    free(resolved);
    free(joined);
    return is_open;
}

bool open_served_file(const web_site *site, const char *path, served_file *file)
{
    size_t length = strlen(CESIUM_PREFIX);
    lr_file_handle input;
    bool is_open = site->cesium && strncmp(path, CESIUM_PREFIX, length) == 0
                       ? open_under(site->cesium, site->cesium, path + length - 1, &input)
                       : open_under(site->folder, site->root, path, &input);
    if (!is_open) return false;
    if (input.status.kind != LR_FILE_REGULAR) return lr_file_handle_close(&input), false;
    FILE *stream = stream_of_file(&input);
    if (!stream) return false;
    char start[3];
    bool is_gzip = fread(start, sizeof start, 1, stream) && memcmp(start, "\x1F\x8B\x08", sizeof start) == 0;
    rewind(stream);
    *file =
        (served_file){stream, input.status.size, media_type_of(path), .is_gzip = is_gzip && !has_suffix(path, "gz")};
    snprintf(file->version, sizeof file->version, "\"%" PRIx64 "-%" PRIx64 "-%" PRIx64 "\"", input.status.size,
             input.status.time, input.status.inode);
    return true;
}

bool is_expected_host(const web_site *site, const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(host, names[i], length) == 0 && (!host[length] || host[length] == ':')) return true;
    }
    return !host || site->host;
}
