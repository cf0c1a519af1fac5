// Remembering what has been written, so that equal things are written once.
#include "formats/gltf/export.h"

int lr_gltf_recall(const lr_map *map, uint64_t key)
{
    const lr_map_value *known = lr_map_find(map, key);
    return known ? lr_gltf_index_in(known) : LR_GLTF_UNSEEN;
}

int lr_gltf_remember(lr_gltf_export *export, lr_map *map, uint64_t key, int index)
{
    lr_map_value *entry = lr_map_insert(export->output.context, map, key);
    if (entry) lr_gltf_keep_index(entry, index);
    export->output.failed |= !entry;
    return index;
}

lr_map_value *lr_gltf_entry(lr_gltf_export *export, lr_dictionary *dictionary, lr_bytes_key key)
{
    lr_map_value *entry = export->output.failed ? NULL : lr_dictionary_insert(export->output.context, dictionary, key);
    export->output.failed |= !entry;
    return entry;
}

static lr_map_value *entry_of_json(lr_gltf_export *export, const json_t *json, uint64_t scope)
{
    size_t size = json_dumpb(json, NULL, 0, JSON_COMPACT);
    char *text = lr_allocate(export->output.context, size + 1, 1);
    export->output.failed |= !size || !text || json_dumpb(json, text, size, JSON_COMPACT) != size;
    lr_map_value *entry = lr_gltf_entry(export, &export->texts, (lr_bytes_key){text, size, scope});
    lr_free(export->output.context, text);
    return entry;
}

uint64_t lr_gltf_scope_of(lr_gltf_export *export, const json_t *json)
{
    return json ? lr_pointer_key(entry_of_json(export, json, 0)) : 0;
}

int lr_gltf_append_once(lr_gltf_export *export, json_t *owner, const char *list, json_t *value)
{
    uint64_t scope = lr_pointer_key(lr_gltf_entry(export, &export->texts, lr_text_key(list, 0)));
    lr_map_value *entry = entry_of_json(export, value, scope);
    if (lr_gltf_index_in(entry) == LR_GLTF_UNSEEN)
        return lr_gltf_keep_index(entry, lr_gltf_append(&export->output, owner, list, value));
    json_decref(value);
    return lr_gltf_index_in(entry);
}
