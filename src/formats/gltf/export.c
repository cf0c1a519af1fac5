// Writing a scene as glTF: the files, and the tree of nodes.
#include "formats/gltf/export.h"
#include "math/matrix.h"
#include <float.h>
#include <string.h>

static const lr_mat4 z_up_to_y_up = {{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1}};

// A node that its parent does not list. Loading puts the scene's root above the first level, and meshes under the last.
static int add_unlisted(lr_gltf_export *export, int parent)
{
    lr_gltf_output *output = &export->output;
    int level = parent >= 0 && (size_t)parent < export->places.count ? export->places.items[parent].level + 1 : 1;
    if (level >= LR_MAX_DEPTH && !output->failed)
        output->failed = !lr_fail(export->walk.writer->error, LR_ERROR_LIMIT,
                                  "the file would be nested deeper than the limit of %d levels", LR_MAX_DEPTH);
    output->failed |= !LR_PUSH(output->context, &export->places, (struct lr_gltf_place){parent, level});
    return lr_gltf_append(output, output->root, "nodes", json_object());
}

int lr_gltf_add_node(lr_gltf_export *export, int parent)
{
    int index = add_unlisted(export, parent);
    if (parent != LR_GLTF_NONE)
        lr_gltf_append(&export->output, lr_gltf_node_at(export, parent), "children", json_integer(index));
    return index;
}

static bool chooses(const lr_node *node)
{
    return node->kind == LR_NODE_SWITCH || node->kind == LR_NODE_LOD || node->kind == LR_NODE_SEQUENCE ||
           (node->kind == LR_NODE_CAMERA && !(node->flags & LR_NODE_VIEWPOINT));
}

static json_t *choice_of(lr_gltf_export *export, int node)
{
    lr_gltf_output *output = &export->output;
    return lr_gltf_object(output, lr_gltf_object(output, lr_gltf_node_at(export, node), "extras"), "larch");
}

// Children that are not chosen stay outside the scene, where other programs ignore them and larch finds them again.
static void list_option(lr_gltf_export *export, const lr_stop *stop, int index)
{
    const lr_node *parent = stop->parent->node;
    json_t *option;
    if (parent->kind == LR_NODE_LOD) {
        const lr_slot *slot = &parent->slots[stop->index];
        option = json_pack("{si,sf,sf}", "node", index, "min", fmin(fmax(slot->range.min, -FLT_MAX), FLT_MAX), "max",
                           fmin(fmax(slot->range.max, -FLT_MAX), FLT_MAX));
        if (stop->chosen && LR_NODE_DATA(const lr_lod_desc, parent)->paged) {
            // What is paged in later is left out, so this child stands in for it.
            bool pixels = LR_NODE_DATA(const lr_lod_desc, parent)->measure == LR_LOD_PIXELS;
            lr_gltf_set(&export->output, option, pixels ? "max" : "min", json_real(pixels ? FLT_MAX : 0));
        }
    } else {
        option = json_pack("{si,sb}", "node", index, "on", stop->chosen);
    }
    lr_gltf_append(&export->output, choice_of(export, stop->parent->mark), "children", option);
}

static void describe_lod(lr_gltf_export *export, int index, const lr_lod_desc *desc)
{
    lr_gltf_output *output = &export->output;
    json_t *choice = choice_of(export, index);
    lr_sphere sphere = desc->sphere;
    lr_gltf_set(output, choice, "pixels", json_boolean(desc->measure == LR_LOD_PIXELS));
    lr_gltf_set_index(output, choice, "sphereSource", (int)desc->sphere_source);
    lr_gltf_set_numbers(output, choice, "sphere",
                        (double[]){sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius}, 4);
}

static void describe_node(lr_gltf_export *export, int index, const lr_node *node)
{
    lr_gltf_output *output = &export->output;
    json_t *json = lr_gltf_node_at(export, index);
    bool named_inside = node->kind == LR_NODE_LIGHT || node->flags & LR_NODE_VIEWPOINT;
    if (!named_inside || node->child_count) lr_gltf_set_text(output, json, "name", node->name);
    lr_gltf_export_extras(export, json, node, chooses(node));
    lr_gltf_export_visibility(export, node, index);
}

static void follow_path(lr_gltf_export *export, int index, const lr_node *node)
{
    export->output.failed |= !LR_PUSH(export->output.context, &export->movers, (struct lr_gltf_mover){node, index});
    lr_gltf_set_pose(export, index, lr_gltf_path_pose(node, 0));
}

// For what the walk places by rules of its own: billboards, auto-transforms, cameras and absolute transforms.
static lr_mat4 offset_from_parent(const lr_stop *stop)
{
    lr_mat4 outer = stop->parent ? stop->parent->world : lr_mat4_identity(), inverse;
    bool same = true;
    for (int i = 0; i < 16; i++) same &= outer.m[i] == stop->world.m[i];
    return !same && lr_mat4_invert(outer, &inverse) ? lr_mat4_multiply(inverse, stop->world) : lr_mat4_identity();
}

// Returns the node for the children.
static int place_node(lr_gltf_export *export, const lr_stop *stop, int index)
{
    const lr_transform *transform = stop->node->kind == LR_NODE_TRANSFORM ? lr_transform_of(stop->node) : NULL;
    if (!transform || transform->absolute || (stop->parent && stop->parent->node->kind == LR_NODE_BILLBOARD)) {
        lr_mat4 matrix = offset_from_parent(stop);
        int inner = lr_gltf_set_matrix(export, index, &matrix);
        return chooses(stop->node) && !lr_mat4_is_identity(&matrix) ? lr_gltf_add_node(export, inner) : inner;
    }
    const lr_target *target = lr_target_find(stop->node);
    if (transform->path) {
        follow_path(export, index, stop->node);
    } else if (transform->pose) {
        lr_gltf_set_pose(export, index, *transform->pose);
    } else if (lr_target_moves(target)) { // Channels replace the parts of one pose.
        lr_pose pose;
        lr_mat4_decompose(transform->matrix, &pose.position, &pose.rotation, &pose.scale);
        lr_gltf_set_pose(export, index, pose);
    } else {
        return lr_gltf_set_matrix(export, index, &transform->matrix);
    }
    if (lr_length(transform->pivot) == 0 || (transform->path && transform->inverse_path)) return index;
    lr_mat4 offset = lr_mat4_translation(lr_scale(transform->pivot, -1));
    return lr_gltf_set_matrix(export, lr_gltf_add_node(export, index), &offset);
}

static bool drives_morphs(const lr_node *node)
{
    const lr_target *target = lr_target_find(node);
    for (size_t i = 0; target && i < target->dials.count; i++)
        if (target->dials.items[i].kind == LR_DIAL_MORPH) return true;
    return false;
}

static bool may_join_parent(const lr_stop *stop)
{
    const lr_node *node = stop->node, *parent = stop->parent ? stop->parent->node : NULL;
    if (!parent || !stop->parent->parent || (parent->kind != LR_NODE_GROUP && parent->kind != LR_NODE_TRANSFORM))
        return false;
    if (!(node->flags & LR_NODE_PART_OF_PARENT)) return stop->index == 0 && node->kind == LR_NODE_MESH && !node->extras;
    return !node->child_count && !lr_node_property_name(node, 0) && !lr_gltf_has_visibility(node) &&
           !drives_morphs(node);
}

// A plain node's first mesh needs no node of its own: the mesh keeps the name. Nor does what had none in its file.
static bool join_parent(lr_gltf_export *export, const lr_stop *stop)
{
    if (!may_join_parent(stop)) return false;
    int parent = stop->parent->mark;
    const json_t *json = lr_gltf_node_at(export, parent);
    if (stop->node->kind == LR_NODE_MESH && lr_gltf_join_mesh(export, stop, parent)) return true;
    lr_gltf_close_mesh(export);
    if (stop->node->kind == LR_NODE_MESH) {
        if (json_object_get(json, "mesh")) return false;
        lr_gltf_open_mesh(export, stop, parent);
        return true;
    }
    bool is_camera = stop->node->kind == LR_NODE_CAMERA;
    if (lr_gltf_follow_path(json, is_camera ? "camera" : "extensions/KHR_lights_punctual") ||
        !lr_gltf_is_unchanged_view(export, stop->node))
        return false;
    lr_gltf_export_view(export, stop, parent);
    return true;
}

// As the root of a scene that was read from glTF does. It needs no node, since the two turns cancel.
static bool only_turns_upright(const lr_node *root)
{
    if (root->kind != LR_NODE_TRANSFORM || lr_transform_of(root)->path || lr_transform_of(root)->pose) return false;
    if (lr_target_moves(lr_target_find(root)) || lr_gltf_has_visibility(root)) return false;
    lr_mat4 product = lr_mat4_multiply(z_up_to_y_up, lr_transform_of(root)->matrix);
    return lr_mat4_is_identity(&product);
}

static int add_under(lr_gltf_export *export, int parent)
{
    int index = lr_gltf_add_node(export, parent);
    if (parent == LR_GLTF_NONE) lr_gltf_append(&export->output, export->scene, "nodes", json_integer(index));
    return index;
}

static int export_node(lr_gltf_export *export, lr_stop *stop, int parent)
{
    const lr_node *node = stop->node;
    int index = stop->chosen ? add_under(export, parent) : add_unlisted(export, parent);
    if (stop->parent && chooses(stop->parent->node)) list_option(export, stop, index);
    describe_node(export, index, node);
    stop->mark = place_node(export, stop, index);
    if (node->kind == LR_NODE_MESH)
        lr_gltf_open_mesh(export, stop, stop->mark);
    else if (lr_target_find(node))
        export->output.failed |= !LR_PUSH(export->output.context, &export->copies,
                                          (lr_gltf_copy){.node = node, .outer = index, .inner = stop->mark});
    if (node->kind == LR_NODE_LOD) describe_lod(export, stop->mark, LR_NODE_DATA(const lr_lod_desc, node));
    lr_gltf_export_view(export, stop, stop->mark);
    if (!stop->chosen)
        lr_writer_warn(export->walk.writer,
                       "other programs see only the finest level of each LOD, and the children that are switched on");
    return index;
}

static void export_root(lr_gltf_export *export, lr_stop *stop)
{
    if (only_turns_upright(stop->node)) {
        lr_gltf_set_text(&export->output, export->scene, "name", stop->node->name);
        lr_gltf_export_extras(export, export->scene, stop->node, false);
        stop->mark = LR_GLTF_NONE;
        return;
    }
    int upright = add_under(export, LR_GLTF_NONE);
    lr_gltf_set_numbers(&export->output, lr_gltf_node_at(export, upright), "matrix", z_up_to_y_up.m, 16);
    export_node(export, stop, upright);
}

// Scenes share the nodes at their tops. One scene that has a node twice needs two copies.
static void export_top_node(lr_gltf_export *export, lr_stop *stop)
{
    uint64_t key = lr_pointer_key(stop->node);
    int index = lr_gltf_recall(&export->top_nodes, key);
    stop->skips_children = index != LR_GLTF_UNSEEN && index < export->first_node;
    if (stop->skips_children)
        lr_gltf_append(&export->output, export->scene, "nodes", json_integer(index));
    else
        lr_gltf_remember(export, &export->top_nodes, key, export_node(export, stop, LR_GLTF_NONE));
}

static bool visit(lr_walk *walk, lr_stop *stop)
{
    lr_gltf_export *export = (lr_gltf_export *)walk;
    lr_gltf_note_source(export, stop->node);
    if (!stop->parent)
        export_root(export, stop);
    else if (stop->parent->mark == LR_GLTF_NONE && export->other_scenes.count)
        export_top_node(export, stop);
    else if (!join_parent(export, stop))
        export_node(export, stop, stop->parent->mark);
    return !export->output.failed || (!walk->writer->error->code && lr_fail_memory(walk->writer->error));
}

// Where it is no scene, its nodes are written all the same.
static bool export_scene(lr_gltf_export *export, lr_writer *writer, lr_node *root, bool is_scene)
{
    lr_gltf_output *output = &export->output;
    export->walk = (lr_walk){.writer = writer,
                             .visit = visit,
                             .own_leftovers = &lr_gltf_annotation_class,
                             .keeps_other_scenes = true,
                             .keeps_layers = true,
                             .keeps_hidden = export->is_whole_file ? lr_gltf_has_visibility : NULL,
                             .stand_ins = &export->stand_ins};
    lr_gltf_find_driven_states(export, root);
    lr_gltf_export_variant_names(export, root);
    export->bound.radius = -1;
    export->first_node = (int)json_array_size(json_object_get(output->root, "nodes"));
    export->scene = json_object();
    if (is_scene)
        lr_gltf_append(output, output->root, "scenes", export->scene);
    else
        output->failed |= json_array_append_new(export->kept, export->scene) != 0;
    if (output->failed) return lr_fail_memory(writer->error);
    if (export->options.loss.lossy && !lr_gltf_measure_scales(export, root)) return false;
    if (!lr_walk_scene(&export->walk, root)) return false;
    lr_gltf_close_mesh(export);
    return true;
}

// The scene that is shown has been written first.
static void restore_scene_order(lr_gltf_output *output, const lr_other_scenes *others)
{
    json_t *scenes = json_object_get(output->root, "scenes");
    size_t index = others ? others->own_index : 0;
    if (index)
        output->failed |=
            json_array_insert(scenes, index + 1, json_array_get(scenes, 0)) || json_array_remove(scenes, 0);
    lr_gltf_set_index(output, output->root, "scene", (int)index);
}

static bool build(lr_gltf_export *export, lr_writer *writer, lr_node *scene)
{
    lr_gltf_output_start(&export->output, writer->context, export->options.compress || export->options.loss.lossy);
    if (!lr_settle_loss(&export->options.loss, writer->error)) return false;
    export->kept = json_array();
    if (!export_scene(export, writer, scene, true)) return false;
    for (size_t i = 0; i < export->other_scenes.count; i++) {
        const lr_other_scenes *others = export->other_scenes.items[i];
        for (size_t j = 0; j < others->scenes.count; j++)
            if (!export_scene(export, writer, others->scenes.items[j].root, others->scenes.items[j].is_scene))
                return false;
    }
    restore_scene_order(&export->output, export->other_scenes.count ? lr_other_scenes_of(scene) : NULL);
    lr_gltf_export_animation(export, scene);
    lr_gltf_export_paths(export);
    lr_gltf_apply_file_notes(export);
    lr_gltf_annex_features(export);
    return lr_gltf_recode_images(export);
}

static void free_export(lr_gltf_export *export)
{
    lr_context *context = export->output.context;
    lr_dictionary *dictionaries[] = {&export->shapes, &export->meshes, &export->materials, &export->images,
                                     &export->skins,  &export->texts,  &export->variants,  &export->mappings};
    lr_map *maps[] = {&export->notes, &export->top_nodes, &export->sources, &export->scales, &export->driven};
    for (size_t i = 0; i < LR_COUNT_OF(dictionaries); i++) lr_dictionary_free(context, dictionaries[i]);
    for (size_t i = 0; i < LR_COUNT_OF(maps); i++) lr_map_free(context, maps[i]);
    for (size_t i = 0; i < export->geometries.count; i++) lr_geometry_free(context, export->geometries.items[i]);
    LR_LIST_FREE(context, &export->geometries);
    lr_free_stand_ins(context, &export->stand_ins);
    LR_LIST_FREE(context, &export->movers);
    LR_LIST_FREE(context, &export->places);
    LR_LIST_FREE(context, &export->copies);
    LR_LIST_FREE(context, &export->open_mesh.parts);
    LR_LIST_FREE(context, &export->other_scenes);
    lr_gltf_free_recodings(export);
    json_decref(export->kept);
    lr_gltf_output_free(&export->output);
}

bool lr_write_glb(lr_writer *writer, lr_node *scene)
{
    lr_gltf_export export = {.options = {.compress = writer->desc.compress, .loss = LR_LOSS_OF(&writer->desc)},
                             .is_whole_file = true};
    const lr_piece_list *pieces = &export.output.pieces;
    bool done = build(&export, writer, scene) && lr_gltf_finish_binary(&export.output, writer->error) &&
                lr_writer_finish(writer, pieces->items, pieces->count);
    free_export(&export);
    return done;
}

bool lr_write_gltf(lr_writer *writer, lr_node *scene)
{
    lr_gltf_export export = {.options = {.compress = writer->desc.compress, .loss = LR_LOSS_OF(&writer->desc)},
                             .is_whole_file = true,
                             .separate_images = true};
    const lr_piece_list *pieces = &export.output.pieces;
    const char *buffer = NULL;
    lr_bytes text;
    bool done = build(&export, writer, scene) &&
                (!pieces->count || (buffer = lr_writer_add_file(writer, "bin", pieces->items, pieces->count))) &&
                lr_gltf_finish_text(&export.output, buffer, &text, writer->error) && lr_writer_finish(writer, &text, 1);
    free_export(&export);
    return done;
}

bool lr_encode_glb(lr_node *scene, const char *name, lr_glb_options options, lr_byte_list *file, lr_error *error)
{
    lr_context *context = lr_context_of(scene);
    lr_error failure = {LR_OK};
    lr_writer writer = {.context = context, .path = name, .error = &failure};
    lr_gltf_export export = {.options = options};
    const lr_piece_list *pieces = &export.output.pieces;
    bool done = build(&export, &writer, scene) && lr_gltf_finish_binary(&export.output, &failure);
    for (size_t i = 0; done && i < pieces->count; i++)
        done = lr_append_bytes(context, file, pieces->items[i].data, pieces->items[i].size) || lr_fail_memory(&failure);
    free_export(&export);
    lr_dictionary_free(context, &writer.warned);
    if (!done && error) *error = failure;
    return done || lr_error_in_file(error, name);
}
