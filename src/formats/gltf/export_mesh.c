// Mesh nodes as glTF meshes. Those that were the primitives of one glTF mesh become one again.
#include "formats/gltf/export.h"
#include "math/matrix.h"
#include <string.h>

// Its shape is NULL if there is nothing to draw.
static lr_gltf_part export_part(lr_gltf_export *export, const lr_stop *stop)
{
    lr_exported_surface surface;
    lr_gltf_mapping mappings[LR_SURFACE_MAPS];
    lr_find_surface(&export->walk, stop, &surface);
    surface.material.unlit |= export->options.unlit;
    surface.shape.faces_normals &= !surface.material.unlit;
    surface.shape.clockwise ^= stop->mirrored;
    lr_gltf_texcoords texcoords =
        lr_gltf_plan_texcoords(&surface, lr_mesh_of(stop->node), !export->options.unlit, mappings);
    const lr_gltf_shape *shape = lr_gltf_export_shape(export, stop->node, &surface, &texcoords);
    if (!shape) return (lr_gltf_part){0};
    const int material = lr_gltf_export_material(export, &surface, mappings,
                                                 lr_gltf_driven_state(export, stop->node->state, stop->parent));
    return (lr_gltf_part){shape, lr_gltf_notes(export, stop->node->leftovers),
                          lr_gltf_export_variants(export, stop, &texcoords), material};
}

static int write_mesh(lr_gltf_export *export, const lr_node *first, const lr_gltf_part *parts, size_t count)
{
    lr_gltf_output *output = &export->output;
    json_t *mesh = json_object();
    lr_gltf_set_text(output, mesh, "name", first->name);
    if (lr_deformer_of(first)) lr_gltf_export_morph_weights(export, mesh, lr_deformer_of(first));
    for (const lr_gltf_part *part = parts; part < parts + count; part++) {
        lr_gltf_apply_notes(export, mesh, json_object_get(part->notes, "mesh"));
        for (size_t i = 0; i < json_array_size(part->shape->primitives); i++) {
            json_t *primitive = json_copy(json_array_get(part->shape->primitives, i));
            lr_gltf_set_index(output, primitive, "material", (int)part->material);
            if (part->variants)
                lr_gltf_set(output, lr_gltf_use_extension(output, primitive, "KHR_materials_variants"), "mappings",
                            json_incref(part->variants));
            lr_gltf_apply_notes(export, primitive, part->notes);
            lr_gltf_annex_primitive(export, first, primitive);
            lr_gltf_append(output, mesh, "primitives", primitive);
        }
    }
    return lr_gltf_append(output, output->root, "meshes", mesh);
}

void lr_gltf_close_mesh(lr_gltf_export *export)
{
    const lr_gltf_part *parts = export->open_mesh.parts.items;
    const lr_node *first = export->open_mesh.first;
    size_t count = export->open_mesh.parts.count;
    if (!count) return;
    export->open_mesh.parts.count = 0;
    uint64_t name = lr_pointer_key(lr_gltf_entry(export, &export->meshes, lr_text_key(lr_node_name(first), 0)));
    lr_map_value *entry = lr_gltf_entry(export, &export->meshes, (lr_bytes_key){parts, count * sizeof *parts, name});
    if (lr_gltf_index_in(entry) == LR_GLTF_UNSEEN) lr_gltf_keep_index(entry, write_mesh(export, first, parts, count));
    lr_gltf_set_index(&export->output, lr_gltf_node_at(export, export->open_mesh.node), "mesh",
                      lr_gltf_index_in(entry));
}

static void add_part(lr_gltf_export *export, lr_gltf_part part)
{
    export->output.failed |= !LR_PUSH(export->output.context, &export->open_mesh.parts, part);
}

void lr_gltf_open_mesh(lr_gltf_export *export, const lr_stop *stop, int node)
{
    lr_gltf_close_mesh(export);
    lr_gltf_part part = export_part(export, stop);
    if (!part.shape) return;
    if (lr_length(part.shape->origin) > 0) {
        lr_mat4 offset = lr_mat4_translation(part.shape->origin);
        node = lr_gltf_set_matrix(export, lr_gltf_add_node(export, node), &offset);
    }
    export->open_mesh.first = stop->node;
    export->open_mesh.node = node;
    add_part(export, part);
    lr_gltf_annex_instances(export, stop->node, node);
    const lr_deformer *deformer = lr_deformer_of(stop->node);
    if (!deformer) return;
    lr_gltf_copy copy = {
        .node = stop->node, .outer = node, .inner = node, .skinned = deformer->skin, .origin = part.shape->origin};
    for (const lr_stop *above = stop; deformer->skin && above; above = above->parent)
        if (above->node == deformer->skin->root->node) copy.skin_root = above->mark;
    export->output.failed |= !LR_PUSH(export->output.context, &export->copies, copy);
}

bool lr_gltf_join_mesh(lr_gltf_export *export, const lr_stop *stop, int node)
{
    const lr_node *first = export->open_mesh.first;
    if (!export->open_mesh.parts.count || export->open_mesh.node != node ||
        strcmp(lr_node_name(first), lr_node_name(stop->node)) != 0 ||
        !lr_gltf_deform_alike(lr_deformer_of(first), lr_deformer_of(stop->node)))
        return false;
    lr_gltf_part part = export_part(export, stop);
    if (part.shape && lr_length(part.shape->origin) > 0) return false;
    if (part.shape) add_part(export, part);
    return true;
}
