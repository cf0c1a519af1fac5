// Opening a .gltf or .glb file, and reading the members of its JSON.
#include "formats/gltf/document.h"
#include "base/cursor.h"
#include "base/text.h"

static const char *const known_extensions[] = {"KHR_materials_unlit",
                                               "KHR_texture_transform",
                                               "KHR_lights_punctual",
                                               "KHR_mesh_quantization",
                                               "EXT_meshopt_compression",
                                               "KHR_materials_emissive_strength",
                                               "EXT_texture_webp",
                                               "EXT_mesh_gpu_instancing",
                                               "KHR_draco_mesh_compression",
                                               "CESIUM_RTC",
                                               "KHR_materials_ior",
                                               "KHR_materials_specular",
                                               "KHR_materials_clearcoat",
                                               "KHR_materials_sheen",
                                               "KHR_materials_transmission",
                                               "KHR_materials_volume",
                                               "KHR_materials_dispersion",
                                               "KHR_materials_anisotropy",
                                               "KHR_materials_iridescence",
                                               "KHR_materials_variants",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_node_visibility",
                                               "KHR_animation_pointer"};

// These describe features, and change nothing in a picture.
static const char *const metadata_extensions[] = {"EXT_mesh_features", "EXT_instance_features",
                                                  "EXT_structural_metadata"};

static bool fail_at_byte(lr_error *error, const lr_cursor *cursor, const char *cause)
{
    lr_fail(error, LR_ERROR_DAMAGED, "%s", cause);
    return lr_error_at(error, "byte", lr_cursor_offset(cursor));
}

static bool split_chunks(lr_gltf *gltf, lr_bytes *json)
{
    lr_error *error = gltf->reader->error;
    lr_cursor cursor = lr_cursor_over(*json);
    if (lr_cursor_u32(&cursor) != LR_GLB_MAGIC) return true;
    uint32_t version = lr_cursor_u32(&cursor), length = lr_cursor_u32(&cursor);
    if (!cursor.overrun && version != 2)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "this is version %u of .glb, and larch reads version 2", version);
    if (cursor.overrun || length > json->size || length < lr_cursor_offset(&cursor))
        return fail_at_byte(error, &cursor, "the file is not as long as its header says");
    cursor.end = cursor.start + length;
    *json = (lr_bytes){0};
    while (lr_cursor_left(&cursor)) {
        uint32_t size = lr_cursor_u32(&cursor), type = lr_cursor_u32(&cursor);
        lr_bytes chunk = {lr_cursor_take(&cursor, size, 1), size};
        if (cursor.overrun) return fail_at_byte(error, &cursor, "a chunk is cut short");
        if (type == LR_GLB_JSON && !json->data) *json = chunk;
        if (type == LR_GLB_BINARY && !gltf->binary.data) gltf->binary = chunk;
    }
    while (json->size && !json->data[json->size - 1]) json->size--; // Some writers pad with zeros.
    return json->data || fail_at_byte(error, &cursor, "there is no JSON chunk");
}

static bool parse(lr_gltf *gltf, lr_bytes json)
{
    json_error_t problem;
    if (json.size && memchr(json.data, 0, json.size)) // The parser would overlook one that follows a number.
        return lr_fail(gltf->reader->error, LR_ERROR_DAMAGED, "the JSON is damaged: it has a zero byte");
    gltf->root = json_loadb((const char *)json.data, json.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    if (gltf->root) return true;
    lr_fail(gltf->reader->error, LR_ERROR_DAMAGED, "the JSON is damaged: %s", problem.text);
    return lr_error_at(gltf->reader->error, "line", (uint64_t)LR_MAX(problem.line, 1));
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    while (count && strcmp(name, names[count - 1]) != 0) count--;
    return count;
}

// The first name of the list, from `start` on, that larch does not know.
static const char *next_unknown_extension(lr_gltf *gltf, const char *list, size_t *start)
{
    while (*start < lr_gltf_count(gltf, list)) {
        const char *name = json_string_value(lr_gltf_at(gltf, list, (*start)++).json);
        if (!name || is_among(name, known_extensions, LR_COUNT_OF(known_extensions))) continue;
        if (!is_among(name, metadata_extensions, LR_COUNT_OF(metadata_extensions))) return name;
        gltf->has_metadata = true;
    }
    return NULL;
}

static bool check_requirements(lr_gltf *gltf)
{
    lr_error *error = gltf->reader->error;
    lr_gltf_item asset = lr_gltf_member((lr_gltf_item){.json = gltf->root}, "asset");
    const char *version = lr_gltf_text(asset, "version"), *least = lr_gltf_text(asset, "minVersion");
    if (!*version) return lr_fail(error, LR_ERROR_DAMAGED, "this is not glTF: it has no asset.version");
    if (strncmp(version, "2.", 2) != 0)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "this is glTF %s, and larch reads 2.0", version);
    if (*least && strcmp(least, "2.0") > 0)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "the file requires glTF %s, and larch reads 2.0", least);
    size_t required = 0, used = 0;
    const char *name = next_unknown_extension(gltf, "extensionsRequired", &required);
    // Many tiles of 3D Tiles 1.0 require this one, and look right with only their colours.
    if (name && !strcmp(name, "KHR_techniques_webgl"))
        name = next_unknown_extension(gltf, "extensionsRequired", &required);
    if (name)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "the file requires the extension %s, which larch lacks", name);
    while ((name = next_unknown_extension(gltf, "extensionsUsed", &used)))
        lr_reader_warn(gltf->reader, LR_ERROR_UNSUPPORTED, "the extension %s is ignored", name);
    return true;
}

bool lr_gltf_open(lr_gltf *gltf, lr_reader *reader)
{
    *gltf = (lr_gltf){.reader = reader,
                      .context = reader->context,
                      .arena.context = reader->context,
                      .unpacked_limit = lr_reader_unpacked_limit(reader, reader->file.size),
                      .unstored_limit = lr_reader_growth_limit(reader, reader->file.size)};
    lr_bytes json = reader->bytes;
    if (!split_chunks(gltf, &json) || !parse(gltf, json) || !check_requirements(gltf)) return false;
    gltf->buffers = lr_gltf_allocate(gltf, lr_gltf_count(gltf, "buffers"), sizeof(lr_bytes));
    gltf->views = lr_gltf_allocate(gltf, lr_gltf_count(gltf, "bufferViews"), sizeof(lr_bytes));
    return lr_gltf_find_extras(gltf, json);
}

void lr_gltf_close(lr_gltf *gltf)
{
    for (size_t i = 0; i < gltf->files.count; i++) lr_origin_close(gltf->reader->origin, &gltf->files.items[i]);
    LR_LIST_FREE(gltf->context, &gltf->files);
    lr_map_free(gltf->context, &gltf->extras);
    lr_map_free(gltf->context, &gltf->members);
    lr_arena_free(&gltf->arena);
    json_decref(gltf->root);
}

static bool fail_at(lr_gltf *gltf, lr_gltf_item place)
{
    lr_error *error = gltf->reader->error;
    if (place.list) lr_print(error->place, sizeof error->place, "%s[%zu]", place.list, place.index);
    gltf->failed = true;
    return false;
}

bool lr_gltf_fail(lr_gltf *gltf, lr_gltf_item place, const char *format, ...)
{
    if (gltf->failed) return false;
    va_list arguments;
    va_start(arguments, format);
    lr_fail_with_list(gltf->reader->error, LR_ERROR_DAMAGED, format, arguments);
    va_end(arguments);
    return fail_at(gltf, place);
}

bool lr_gltf_fail_memory(lr_gltf *gltf)
{
    if (!gltf->failed) lr_fail_memory(gltf->reader->error);
    gltf->failed = true;
    return false;
}

bool lr_gltf_check(lr_gltf *gltf, lr_gltf_item place, bool done)
{
    if (done || gltf->failed) return !gltf->failed;
    lr_error *error = gltf->reader->error;
    lr_fail_as_refused(error, gltf->context);
    if (error->code == LR_ERROR_ARGUMENT) error->code = LR_ERROR_DAMAGED;
    return fail_at(gltf, place);
}

static bool spend(lr_gltf *gltf, size_t count, size_t size, uint64_t *spent, uint64_t limit)
{
    if (gltf->failed) return false;
    if (size && count > (limit - *spent) / size) {
        gltf->failed = true;
        return lr_fail(gltf->reader->error, LR_ERROR_LIMIT, "the file unpacks to more than the limit of %llu bytes",
                       (unsigned long long)limit);
    }
    if (size && count > PTRDIFF_MAX / size) return lr_gltf_fail_memory(gltf); // The limit may be past 32 bits.
    *spent += count * size;
    return true;
}

bool lr_gltf_spend(lr_gltf *gltf, size_t count, size_t size)
{
    return spend(gltf, count, size, &gltf->unpacked, gltf->unpacked_limit);
}

bool lr_gltf_spend_unstored(lr_gltf *gltf, size_t count, size_t size)
{
    return spend(gltf, count, size, &gltf->unstored, gltf->unstored_limit);
}

void *lr_gltf_allocate(lr_gltf *gltf, size_t count, size_t size)
{
    if (!lr_gltf_spend(gltf, count, size)) return NULL;
    void *memory = lr_arena_allocate_zeroed(&gltf->arena, count, size);
    if (!memory) lr_gltf_fail_memory(gltf);
    return memory;
}

// Lights are the one list that lives in an extension.
static json_t *list_of(const lr_gltf *gltf, const char *list)
{
    lr_gltf_item owner = {.json = gltf->root};
    if (!strcmp(list, "lights")) owner = lr_gltf_extension(owner, "KHR_lights_punctual");
    return json_object_get(owner.json, list);
}

size_t lr_gltf_count(const lr_gltf *gltf, const char *list) { return json_array_size(list_of(gltf, list)); }

lr_gltf_item lr_gltf_at(const lr_gltf *gltf, const char *list, size_t index)
{
    return (lr_gltf_item){json_array_get(list_of(gltf, list), index), list, index};
}

static bool is_size(const json_t *json)
{
    double value = json_real_value(json);
    return json_is_real(json) && value >= 0 && value <= UINT32_MAX && value == (uint32_t)value;
}

lr_gltf_item lr_gltf_follow(lr_gltf *gltf, lr_gltf_item from, const json_t *reference, const char *list)
{
    if (!reference || gltf->failed) return (lr_gltf_item){0};
    lr_gltf_item item = lr_gltf_at(gltf, list, is_size(reference) ? (size_t)json_real_value(reference) : SIZE_MAX);
    if (json_is_object(item.json)) return item;
    lr_gltf_fail(gltf, from, "it refers to one of the %s that is not there", list);
    return (lr_gltf_item){0};
}

lr_gltf_item lr_gltf_require(lr_gltf *gltf, lr_gltf_item from, const char *key, const char *list)
{
    const json_t *reference = json_object_get(from.json, key);
    if (!reference) lr_gltf_fail(gltf, from, "it has no \"%s\"", key);
    return lr_gltf_follow(gltf, from, reference, list);
}

lr_gltf_item lr_gltf_member(lr_gltf_item item, const char *key)
{
    item.json = json_object_get(item.json, key);
    return item;
}

lr_gltf_item lr_gltf_extension(lr_gltf_item item, const char *name)
{
    return lr_gltf_member(lr_gltf_member(item, "extensions"), name);
}

size_t lr_gltf_size(lr_gltf *gltf, lr_gltf_item item, const char *key)
{
    const json_t *member = json_object_get(item.json, key);
    if (is_size(member)) return (size_t)json_real_value(member);
    if (member) lr_gltf_fail(gltf, item, "its \"%s\" is not a whole number in range", key);
    return 0;
}

double lr_gltf_number(lr_gltf_item item, const char *key, double absent)
{
    const json_t *member = json_object_get(item.json, key);
    return json_is_real(member) ? json_real_value(member) : absent;
}

const char *lr_gltf_text(lr_gltf_item item, const char *key)
{
    const char *text = json_string_value(json_object_get(item.json, key));
    return text ? text : "";
}

bool lr_gltf_numbers(lr_gltf *gltf, lr_gltf_item item, const char *key, double *values, size_t count)
{
    const json_t *member = json_object_get(item.json, key);
    if (!member) return false;
    bool valid = json_array_size(member) == count;
    for (size_t i = 0; valid && i < count; i++) valid = json_is_real(json_array_get(member, i));
    if (!valid) return lr_gltf_fail(gltf, item, "its \"%s\" is not a list of %zu numbers", key, count);
    for (size_t i = 0; i < count; i++) values[i] = json_real_value(json_array_get(member, i));
    return true;
}
