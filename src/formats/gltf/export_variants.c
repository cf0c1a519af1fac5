// KHR_materials_variants.
#include "formats/gltf/export.h"
#include "scene/variants.h"
#include <string.h>

static int variant_index(lr_gltf_export *export, const char *name)
{
    lr_gltf_output *output = &export->output;
    lr_map_value *entry = lr_gltf_entry(export, &export->variants, lr_text_key(name, 0));
    if (lr_gltf_index_in(entry) != LR_GLTF_UNSEEN) return lr_gltf_index_in(entry);
    return lr_gltf_keep_index(
        entry, lr_gltf_append(output, lr_gltf_use_extension(output, output->root, "KHR_materials_variants"), "variants",
                              json_pack("{ss}", "name", lr_gltf_valid_text(output, name))));
}

static lr_next list_names(const lr_visit *visit, void *user)
{
    lr_gltf_export *export = user;
    const lr_variants *variants = visit->node->extras ? lr_variants_of(visit->node) : NULL;
    for (size_t i = 0; variants && i < variants->list.count; i++) {
        variant_index(export, variants->list.items[i].name);
        if (variants->list.items[i].state && visit->node->kind != LR_NODE_MESH)
            lr_writer_warn(export->walk.writer, "the variants of nodes other than meshes are left out");
    }
    return LR_CONTINUE;
}

void lr_gltf_export_variant_names(lr_gltf_export *export, lr_node *root)
{
    export->output.failed |= !lr_visit_nodes(root, list_names, export);
}

// The primitive's vertices serve all its materials, so a variant cannot have coordinates baked for it.
static int variant_material(lr_gltf_export *export, const lr_stop *stop, const lr_state *state,
                            const lr_gltf_texcoords *texcoords)
{
    lr_stop restyled;
    lr_exported_surface surface;
    lr_gltf_mapping mappings[LR_SURFACE_MAPS];
    if (!lr_restyle_stop(&export->walk, stop, state ? state : &(lr_state){0}, &restyled)) {
        export->output.failed = true;
        return LR_GLTF_NONE;
    }
    lr_find_surface(&export->walk, &restyled, &surface);
    lr_settings_free(export->output.context, &restyled.settings);
    const lr_gltf_texcoords own = lr_gltf_plan_texcoords(&surface, lr_mesh_of(stop->node), true, mappings);
    for (int i = 0; i < surface.shape.coordinate_count; i++) {
        const uint8_t source = own.sources[mappings[i].set],
                      *found = memchr(texcoords->sources, source, texcoords->count);
        if (!found || source >= LR_MAX_TEXCOORDS) {
            lr_writer_warn(export->walk.writer, "variants that need texture coordinates of their own are left out");
            return LR_GLTF_NONE;
        }
        mappings[i].set = (int)(found - texcoords->sources);
    }
    return lr_gltf_export_material(export, &surface, mappings, lr_gltf_driven_state(export, state, stop->parent));
}

// Takes over `numbers`.
static void add_mapping(lr_gltf_export *export, json_t *list, int material, json_t *numbers)
{
    if (material == LR_GLTF_NONE) return json_decref(numbers);
    export->output.failed |=
        json_array_append_new(list, json_pack("{si,so}", "material", material, "variants", numbers)) != 0;
}

// The file's variants in which the node has its own state.
static json_t *others_than(lr_gltf_export *export, const lr_variants *variants)
{
    json_t *numbers = json_array();
    for (lr_dictionary_entry *entry = export->variants.first; entry; entry = entry->next) {
        const lr_variant *variant = lr_find_variant(variants, entry->key.bytes);
        if (!variant || !variant->state)
            export->output.failed |= json_array_append_new(numbers, json_integer(lr_gltf_index_in(&entry->value))) != 0;
    }
    return numbers;
}

json_t *lr_gltf_export_variants(lr_gltf_export *export, const lr_stop *stop, const lr_gltf_texcoords *texcoords)
{
    const lr_variants *variants = export->options.unlit ? NULL : lr_variants_of(stop->node);
    json_t *list = variants ? json_array() : NULL;
    if (!variants || (export->output.failed |= json_array_append_new(export->kept, list) != 0)) return NULL;
    for (const lr_variant *variant = variants->list.items; variant < variants->list.items + variants->list.count;
         variant++)
        if (variant->state)
            add_mapping(export, list, variant_material(export, stop, variant->state, texcoords),
                        json_pack("[i]", variant_index(export, variant->name)));
    // The chosen state is written as the default, so the variants that left the node alone must now name its own.
    json_t *others = variants->is_selected ? others_than(export, variants) : NULL;
    add_mapping(export, list,
                json_array_size(others) ? variant_material(export, stop, variants->own, texcoords) : LR_GLTF_NONE,
                others);
    if (!json_array_size(list)) return NULL;
    const uint64_t text = lr_gltf_scope_of(export, list);
    lr_map_value *entry = lr_gltf_entry(export, &export->mappings, (lr_bytes_key){&text, sizeof text, 0});
    return !entry ? NULL : entry->pointer ? entry->pointer : (entry->pointer = list);
}
