// Gathering glTF's names and extras, as annotations and as the properties of nodes.
#include "base/text.h"
#include "formats/gltf/import.h"
#include <string.h>

// A member in which there may be more to keep. A table of them ends with no key.
typedef struct member_rule {
    const char *key;  // "*" is every member of an object, or every element of a list.
    const char *list; // The member is an index into this list.
    const struct member_rule *inner;
} member_rule;

#define RULES(...)         \
    (const member_rule[])  \
    {                      \
        __VA_ARGS__, { 0 } \
    }
#define EXTENSION(name)                                    \
    {                                                      \
        .key = "extensions", .inner = RULES({.key = name}) \
    }

static const member_rule accessor[] = {{.key = "bufferView", .list = "bufferViews"}, {0}};
static const member_rule attributes[] = {{"*", "accessors", accessor}, {0}};
static const member_rule texture[] = {{.key = "sampler", .list = "samplers"}, {"source", "images", accessor}, {0}};
static const member_rule map[] = {{"index", "textures", texture}, EXTENSION("KHR_texture_transform"), {0}};
static const member_rule each[] = {{.key = "*"}, {0}}, variants[] = {{.key = "variants", .inner = each}, {0}};

static const member_rule *const rules_by_kind[] = {
    [LR_GLTF_PLAIN_OBJECT] = NULL,
    [LR_GLTF_BUFFER] = NULL,
    [LR_GLTF_FILE] = RULES({.key = "asset"}, {.key = "extensions",
                                              .inner = RULES({.key = "KHR_lights_punctual"},
                                                             {.key = "KHR_materials_variants", .inner = variants})}),
    [LR_GLTF_PRIMITIVE] = RULES({.key = "attributes", .inner = attributes}, {"indices", "accessors", accessor},
                                {.key = "targets", .inner = RULES({.key = "*", .inner = attributes})}),
    [LR_GLTF_MATERIAL] = RULES(
        {.key = "pbrMetallicRoughness",
         .inner = RULES({.key = "baseColorTexture", .inner = map}, {.key = "metallicRoughnessTexture", .inner = map})},
        {.key = "normalTexture", .inner = map}, {.key = "occlusionTexture", .inner = map},
        {.key = "emissiveTexture", .inner = map},
        {.key = "extensions", .inner = RULES({.key = "*", .inner = RULES({.key = "*", .inner = map})})}),
    [LR_GLTF_VIEW] = RULES({.key = "perspective"}, {.key = "orthographic"}, {.key = "spot"}),
    [LR_GLTF_SKIN] = RULES({"inverseBindMatrices", "accessors", accessor}),
    [LR_GLTF_CHANNEL] = RULES({.key = "target"}),
    [LR_GLTF_KEYS] = RULES({"input", "accessors", accessor}, {"output", "accessors", accessor}),
};

void lr_gltf_note(lr_gltf *file, json_t **notes, const char *key, json_t *value)
{
    if (!value) return;
    if (!*notes) *notes = json_object();
    if (json_object_set_new(*notes, key, value)) lr_gltf_fail_memory(file);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the rules.
static json_t *gather_object(lr_gltf *file, json_t *object, const member_rule *rules, bool with_name);

static json_t *gather_member(lr_gltf *file, json_t *member, const member_rule *rule)
{
    if (!rule->list) return gather_object(file, member, rule->inner, false);
    double index = json_is_real(member) ? json_real_value(member) : -1;
    if (index < 0 || index >= (double)lr_gltf_count(file, rule->list)) return NULL;
    return gather_object(file, lr_gltf_at(file, rule->list, (size_t)index).json, rule->inner, true);
}

// The notes on a list's elements are an object, by their numbers.
static void gather_all(lr_gltf *file, json_t **notes, json_t *owner, const member_rule *rule)
{
    const char *key;
    json_t *member;
    json_object_foreach(owner, key, member)
    {
        if (strcmp(key, "extras") != 0) lr_gltf_note(file, notes, key, gather_member(file, member, rule));
    }
    for (size_t i = 0; i < json_array_size(owner); i++) {
        char number[24];
        lr_print(number, sizeof number, "%zu", i);
        lr_gltf_note(file, notes, number, gather_member(file, json_array_get(owner, i), rule));
    }
}

static json_t *gather_object(lr_gltf *file, json_t *object, const member_rule *rules, bool with_name)
{
    if (!(json_is_object(object) || json_is_array(object)) || file->failed) return NULL;
    json_t *notes = NULL, *extras = json_object_get(object, "extras"), *name = json_object_get(object, "name");
    if (extras) lr_gltf_note(file, &notes, "extras", json_string(lr_gltf_extras_text(file, extras)));
    if (with_name && json_string_length(name) && lr_gltf_spend(file, json_string_length(name), 1))
        lr_gltf_note(file, &notes, "name", json_string(json_string_value(name)));
    for (const member_rule *rule = rules; rule && rule->key; rule++) {
        if (!strcmp(rule->key, "*"))
            gather_all(file, &notes, object, rule);
        else
            lr_gltf_note(file, &notes, rule->key, gather_member(file, json_object_get(object, rule->key), rule));
    }
    return notes;
}
// NOLINTEND(misc-no-recursion)

json_t *lr_gltf_gather_notes(lr_gltf *file, lr_gltf_item item, lr_gltf_object_kind kind)
{
    return gather_object(file, item.json, rules_by_kind[kind], kind == LR_GLTF_SKIN || kind == LR_GLTF_BUFFER);
}

const lr_class lr_gltf_annotation_class = {"glTF annotation", NULL};

bool lr_gltf_annotate(lr_gltf *file, lr_leftovers **leftovers, json_t *notes)
{
    size_t size = notes && !file->failed ? json_dumpb(notes, NULL, 0, JSON_COMPACT) : 0;
    lr_gltf_annotation *made = size && lr_gltf_spend(file, size, 1)
                                   ? lr_object_create(file->context, &lr_gltf_annotation_class, sizeof *made + size + 1)
                                   : NULL;
    if (made) *leftovers = &made->leftovers;
    if (made && json_dumpb(notes, made->text, size, JSON_COMPACT) == size) {
        made->leftovers.has_user_data = strstr(made->text, "\"extras\":") || strstr(made->text, "\"copyright\":");
        made->leftovers.significant =
            made->leftovers.has_user_data || json_object_get(notes, "custom") || json_object_get(notes, "source");
    } else if (notes) {
        lr_gltf_fail_memory(file);
    }
    json_decref(notes);
    return !file->failed;
}

// An object's keys are distinct, so there is no need to look for an old property of the name.
static bool add_property(lr_gltf *file, lr_node *node, const char *name, const json_t *value)
{
    const char *text = json_string_value(value);
    bool is_json = !text || strlen(text) != json_string_length(value);
    if (lr_node_append_property(node, name, is_json ? lr_gltf_member_text(file, value) : text, is_json))
        return !file->failed;
    return lr_gltf_fail_memory(file);
}

json_t *lr_gltf_import_extras(lr_gltf *file, lr_gltf_item item, lr_node *node, const json_t *skipped)
{
    json_t *extras = json_object_get(item.json, "extras"), *value;
    if (!json_object_size(extras)) return lr_gltf_gather_notes(file, item, LR_GLTF_PLAIN_OBJECT);
    const char *name;
    lr_gltf_open_extras(file, extras);
    json_object_foreach(extras, name, value)
    {
        if (value != skipped && !add_property(file, node, name, value)) break;
    }
    return NULL;
}
