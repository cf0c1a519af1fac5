// Finds where values stand in a file's JSON text. The parser keeps numbers as doubles, which would round an id.
#include "formats/gltf/document.h"
#include <string.h>

// The text has been parsed, so it is well formed, and no deeper than the parser allows.
typedef struct scanner {
    lr_gltf *gltf;
    const char *at, *end;
} scanner;

static bool is_json_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

// Gives the next character that is neither a space nor a separator.
static char skip_to_token(scanner *in)
{
    while (is_json_space(*in->at) || *in->at == ',' || *in->at == ':') in->at++;
    return *in->at;
}

// From the opening quotation mark to the closing one.
static const char *end_of_string(const char *at)
{
    for (at++; *at != '"'; at++) at += *at == '\\';
    return at;
}

static json_t *scan_key(scanner *in, const json_t *object, bool *is_extras)
{
    const char *start = in->at;
    in->at = end_of_string(start) + 1;
    size_t size = (size_t)(in->at - start);
    json_t *unescaped = memchr(start, '\\', size) ? json_loadb(start, size, JSON_DECODE_ANY, NULL) : NULL;
    const char *key = unescaped ? json_string_value(unescaped) : start + 1;
    size = unescaped ? json_string_length(unescaped) : size - 2;
    *is_extras = size == strlen("extras") && !memcmp(key, "extras", size);
    json_t *member = json_object_getn(object, key, size);
    json_decref(unescaped);
    return member;
}

// Of members with one key the parser keeps the last, so a later span replaces an earlier one.
static void note_span(scanner *in, const json_t *json, const char *start, bool is_extras)
{
    lr_gltf *gltf = in->gltf;
    if (!json) return;
    lr_map_value *entry = lr_map_insert(gltf->context, &gltf->spans, lr_pointer_key(json));
    if (entry && !entry->pointer) entry->pointer = lr_gltf_allocate(gltf, 1, sizeof(lr_gltf_span));
    if (entry && entry->pointer)
        *(lr_gltf_span *)entry->pointer = (lr_gltf_span){start, (size_t)(in->at - start), is_extras};
    else
        lr_gltf_fail_memory(gltf);
}

// `inside` counts the levels from the "extras" that the value is, or is in, and is 0 outside any.
static void scan_value(scanner *in, const json_t *json, int inside) // NOLINT(misc-no-recursion)
{
    const char first = skip_to_token(in), *start = in->at;
    if (first == '{' || first == '[') {
        in->at++;
        for (size_t i = 0; skip_to_token(in) != (first == '{' ? '}' : ']'); i++) {
            bool is_extras = false;
            const json_t *member = first == '{' ? scan_key(in, json, &is_extras) : json_array_get(json, i);
            scan_value(in, member, inside ? inside + 1 + (first == '[') : is_extras);
        }
        in->at++;
    } else if (first == '"') {
        in->at = end_of_string(start) + 1;
    } else {
        while (in->at < in->end && !strchr(" \t\r\n,]}", *in->at)) in->at++;
    }
    if (inside == 1 || inside == 2) note_span(in, json, start, inside == 1);
}

bool lr_gltf_find_spans(lr_gltf *gltf, lr_bytes json)
{
    scan_value(&(scanner){gltf, (const char *)json.data, (const char *)json.data + json.size}, gltf->root, 0);
    return !gltf->failed;
}

const char *lr_gltf_source_text(lr_gltf *gltf, const json_t *json)
{
    const lr_map_value *entry = lr_map_find(&gltf->spans, lr_pointer_key(json));
    if (!entry || gltf->failed) return "null";
    lr_gltf_span *span = entry->pointer;
    char *text = lr_gltf_allocate(gltf, span->size + 1, 1), *to = text;
    if (!text) return "null";
    span->is_unread_extras = false;
    for (const char *at = span->start, *next; at < span->start + span->size; at = next) {
        next = (*at == '"' ? end_of_string(at) : at) + 1;
        if (!is_json_space(*at)) to = (char *)memcpy(to, at, (size_t)(next - at)) + (next - at);
    }
    return text;
}

bool lr_gltf_has_unread_extras(const lr_gltf *gltf)
{
    size_t cursor = 0;
    for (const lr_map_value *entry; (entry = lr_map_next(&gltf->spans, &cursor, NULL));)
        if (((const lr_gltf_span *)entry->pointer)->is_unread_extras) return true;
    return false;
}
