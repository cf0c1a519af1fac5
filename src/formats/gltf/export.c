// Writing a scene as glTF: the files, and the tree of nodes.
#include "formats/gltf/export.h"
#include "math/matrix.h"
#include <float.h>
#include <string.h>

static const lr_mat4 z_up_to_y_up = {{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1}};

int lr_gltf_recall(const lr_map *map, uint64_t key)
{
    const lr_map_value *known = lr_map_find(map, key);
    return known ? (int)known->number + LR_GLTF_UNSEEN : LR_GLTF_UNSEEN;
}

int lr_gltf_remember(lr_gltf_export *export, lr_map *map, uint64_t key, int index)
{
    lr_map_value *entry = lr_map_insert(export->output.context, map, key);
    if (entry) entry->number = (uint64_t)(index - LR_GLTF_UNSEEN);
    export->output.failed |= !entry;
    return index;
}

int lr_gltf_add_node(lr_gltf_export *export, int parent)
{
    lr_gltf_output *output = &export->output;
    int index = lr_gltf_append(output, output->root, "nodes", json_object());
    if (parent != LR_GLTF_NONE)
        lr_gltf_append(output, lr_gltf_node_at(export, parent), "children", json_integer(index));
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
    for (size_t i = 0; node->extras && i < node->extras->properties.count; i++) {
        const lr_property *property = &node->extras->properties.items[i];
        const char *name = lr_gltf_valid_text(output, property->name);
        if (strcmp(name, "larch") != 0)
            lr_gltf_set(output, lr_gltf_object(output, json, "extras"), name,
                        json_string(lr_gltf_valid_text(output, property->value)));
    }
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
    } else if (target && target->dials.count) { // Channels replace the parts of one pose.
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

static void add_mesh(lr_gltf_export *export, const lr_stop *stop, int index)
{
    lr_vec3 origin;
    int mesh = lr_gltf_export_mesh(export, stop, &origin);
    if (mesh != LR_GLTF_NONE && lr_length(origin) > 0) {
        lr_mat4 offset = lr_mat4_translation(origin);
        index = lr_gltf_set_matrix(export, lr_gltf_add_node(export, index), &offset);
    }
    lr_gltf_set_index(&export->output, lr_gltf_node_at(export, index), "mesh", mesh);
    const lr_deformer *deformer = lr_deformer_of(stop->node);
    if (!deformer || mesh == LR_GLTF_NONE) return;
    lr_gltf_copy copy = {
        .node = stop->node, .outer = index, .inner = index, .skinned = deformer->skin, .origin = origin};
    for (const lr_stop *above = stop; deformer->skin && above; above = above->parent)
        if (above->node == deformer->skin->root->node) copy.skin_root = above->mark;
    export->output.failed |= !LR_PUSH(export->output.context, &export->copies, copy);
}

// A plain node's first mesh needs no node of its own: the mesh keeps the name.
static bool joins_parent(const lr_stop *stop)
{
    const lr_node *parent = stop->parent ? stop->parent->node : NULL;
    return parent && stop->parent->parent && stop->index == 0 && stop->node->kind == LR_NODE_MESH &&
           !stop->node->extras && (parent->kind == LR_NODE_GROUP || parent->kind == LR_NODE_TRANSFORM);
}

// As the root of a scene that was read from glTF does. It needs no node, since the two turns cancel.
static bool only_turns_upright(const lr_node *root)
{
    if (root->kind != LR_NODE_TRANSFORM || lr_transform_of(root)->path || lr_transform_of(root)->pose ||
        lr_node_property_name(root, 0))
        return false;
    if (lr_target_find(root) && lr_target_find(root)->dials.count) return false;
    lr_mat4 product = lr_mat4_multiply(z_up_to_y_up, lr_transform_of(root)->matrix);
    return lr_mat4_is_identity(&product);
}

static int add_under(lr_gltf_export *export, int parent)
{
    int index = lr_gltf_add_node(export, parent);
    if (parent == LR_GLTF_NONE) lr_gltf_append(&export->output, export->scene, "nodes", json_integer(index));
    return index;
}

static void export_node(lr_gltf_export *export, lr_stop *stop, int parent)
{
    const lr_node *node = stop->node;
    int index = stop->chosen ? add_under(export, parent) : lr_gltf_add_node(export, LR_GLTF_NONE);
    if (stop->parent && chooses(stop->parent->node)) list_option(export, stop, index);
    describe_node(export, index, node);
    stop->mark = place_node(export, stop, index);
    if (node->kind == LR_NODE_MESH)
        add_mesh(export, stop, stop->mark);
    else if (lr_target_find(node))
        export->output.failed |= !LR_PUSH(export->output.context, &export->copies,
                                          (lr_gltf_copy){.node = node, .outer = index, .inner = stop->mark});
    if (node->kind == LR_NODE_LOD) describe_lod(export, stop->mark, LR_NODE_DATA(const lr_lod_desc, node));
    if (node->kind == LR_NODE_LIGHT) lr_gltf_export_light(export, stop);
    if (node->flags & LR_NODE_VIEWPOINT) lr_gltf_export_camera(export, stop);
    if (!stop->chosen)
        lr_writer_warn(export->walk.writer,
                       "other programs see only the finest level of each LOD, and the children that are switched on");
}

static bool visit(lr_walk *walk, lr_stop *stop)
{
    lr_gltf_export *export = (lr_gltf_export *)walk;
    if (joins_parent(stop)) {
        add_mesh(export, stop, stop->parent->mark);
    } else if (stop->parent) {
        export_node(export, stop, stop->parent->mark);
    } else if (only_turns_upright(stop->node)) {
        lr_gltf_set_text(&export->output, export->scene, "name", stop->node->name);
        stop->mark = LR_GLTF_NONE;
    } else {
        int upright = add_under(export, LR_GLTF_NONE);
        lr_gltf_set_numbers(&export->output, lr_gltf_node_at(export, upright), "matrix", z_up_to_y_up.m, 16);
        export_node(export, stop, upright);
    }
    return !export->output.failed || (!walk->writer->error->code && lr_fail_memory(walk->writer->error));
}

static bool build(lr_gltf_export *export, lr_writer *writer, lr_node *scene)
{
    lr_gltf_output *output = &export->output;
    lr_gltf_output_start(output, writer->context, export->options.compress);
    export->walk = (lr_walk){.writer = writer, .visit = visit};
    export->kept = json_array();
    export->scene = json_object();
    export->bound.radius = -1;
    lr_gltf_set_index(output, output->root, "scene", lr_gltf_append(output, output->root, "scenes", export->scene));
    if (output->failed) return lr_fail_memory(writer->error);
    if (!lr_walk_scene(&export->walk, scene)) return false;
    lr_gltf_export_animation(export, scene);
    lr_gltf_export_paths(export);
    return true;
}

static void free_export(lr_gltf_export *export)
{
    lr_context *context = export->output.context;
    lr_map *maps[] = {&export->shapes,   &export->meshes,   &export->materials,
                      &export->textures, &export->samplers, &export->images};
    for (size_t i = 0; i < LR_COUNT_OF(maps); i++) lr_map_free(context, maps[i]);
    for (size_t i = 0; i < export->geometries.count; i++) lr_geometry_free(context, export->geometries.items[i]);
    LR_LIST_FREE(context, &export->geometries);
    LR_LIST_FREE(context, &export->movers);
    LR_LIST_FREE(context, &export->copies);
    json_decref(export->kept);
    lr_gltf_output_free(&export->output);
}

bool lr_write_glb(lr_writer *writer, lr_node *scene)
{
    lr_gltf_export export = {.options.compress = writer->desc.compress};
    const lr_piece_list *pieces = &export.output.pieces;
    bool done = build(&export, writer, scene) && lr_gltf_finish_binary(&export.output, writer->error) &&
                lr_writer_finish(writer, pieces->items, pieces->count);
    free_export(&export);
    return done;
}

bool lr_write_gltf(lr_writer *writer, lr_node *scene)
{
    lr_gltf_export export = {.options.compress = writer->desc.compress, .separate_images = true};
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
