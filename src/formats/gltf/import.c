// A glTF file's scene and its nodes.
#include "formats/gltf/import.h"
#include "base/number.h"
#include "formats/gltf/gltf.h"
#include "math/matrix.h"
#include <string.h>

void *lr_gltf_hold(lr_gltf_import *import, lr_gltf_item place, void *object)
{
    if (lr_gltf_check(&import->file, place, object) && LR_PUSH(import->file.context, &import->held, object))
        return object;
    lr_release(object);
    lr_gltf_fail_memory(&import->file);
    return NULL;
}

static bool place_node(lr_gltf *file, lr_gltf_item item, lr_node *node)
{
    lr_mat4 matrix;
    if (lr_gltf_numbers(file, item, "matrix", matrix.m, 16)) return lr_transform_set_matrix(node, matrix);
    double t[3] = {0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    lr_gltf_numbers(file, item, "translation", t, 3);
    lr_gltf_numbers(file, item, "rotation", r, 4);
    lr_gltf_numbers(file, item, "scale", s, 3);
    lr_quat rotation = lr_quat_normalize((lr_quat){r[0], r[1], r[2], r[3]});
    return lr_transform_set_pose(node, (lr_pose){{t[0], t[1], t[2]}, rotation, {s[0], s[1], s[2]}});
}

static bool set_properties(lr_gltf_item item, lr_node *node)
{
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(item.json, "extras"), name, value)
    {
        char number[LR_NUMBER_TEXT_SIZE];
        lr_format_double(number, json_real_value(value));
        const char *text = json_is_real(value) ? number : json_string_value(value);
        if (json_is_boolean(value)) text = json_is_true(value) ? "true" : "false";
        if (text && *name && !lr_node_set_property(node, name, text)) return false;
    }
    return true;
}

static bool add_contents(lr_gltf_import *import, lr_gltf_item item, lr_node *node)
{
    lr_gltf *file = &import->file;
    lr_gltf_item mesh = lr_gltf_optional(file, item, "mesh", "meshes"),
                 camera = lr_gltf_optional(file, item, "camera", "cameras");
    lr_gltf_item light = lr_gltf_optional(file, lr_gltf_extension(item, "KHR_lights_punctual"), "light", "lights");
    const lr_gltf_primitive *primitives = mesh.json ? lr_gltf_import_mesh(import, mesh) : NULL;
    size_t count = primitives ? json_array_size(json_object_get(mesh.json, "primitives")) : 0;
    if (!lr_gltf_spend(file, count, sizeof(lr_node))) return false;
    for (size_t i = 0; i < count; i++)
        if (primitives[i].node && !lr_add_child(node, lr_gltf_import_instance(import, item, mesh, i))) return false;
    if (camera.json && !lr_add_child(node, lr_gltf_import_camera(import, camera))) return false;
    lr_node *lamp = light.json ? lr_gltf_import_light(import, light) : NULL;
    return !lamp || lr_add_child(node, lamp);
}

static lr_node *create_lod(lr_gltf *file, lr_gltf_item choice)
{
    double sphere[4] = {0, 0, 0, -1};
    lr_gltf_numbers(file, choice, "sphere", sphere, 4);
    lr_lod_desc desc = {
        .measure = json_is_true(json_object_get(choice.json, "pixels")) ? LR_LOD_PIXELS : LR_LOD_DISTANCE,
        .sphere_source =
            (lr_sphere_source)LR_MIN(lr_gltf_size(file, choice, "sphereSource"), LR_SPHERE_GIVEN_AND_CHILDREN),
        .sphere = {{sphere[0], sphere[1], sphere[2]}, sphere[3]}};
    return lr_lod_create(file->context, &desc);
}

// larch writes a switch or an LOD as a node that has only the chosen children, and lists them all in its extras.
static lr_gltf_item choice_of(const lr_gltf_import *import, lr_gltf_item item)
{
    return import->own_extras ? lr_gltf_member(lr_gltf_member(item, "extras"), "larch") : (lr_gltf_item){0};
}

static lr_node *create_node(lr_gltf_import *import, lr_gltf_item item)
{
    lr_gltf *file = &import->file;
    lr_gltf_item choice = choice_of(import, item);
    if (choice.json)
        return lr_gltf_hold(import, item,
                            json_object_get(choice.json, "pixels") ? create_lod(file, choice)
                                                                   : lr_switch_create(file->context));
    lr_node *node = lr_gltf_hold(import, item, lr_transform_create(file->context));
    return node && lr_gltf_check(file, item, place_node(file, item, node) && add_contents(import, item, node)) ? node
                                                                                                               : NULL;
}

static bool set_slot(lr_gltf_item option, lr_node *node, size_t index)
{
    if (node->kind == LR_NODE_SWITCH)
        return lr_switch_set(node, index, json_is_true(json_object_get(option.json, "on")));
    return lr_lod_set_range(node, index, lr_gltf_number(option, "min", 0), lr_gltf_number(option, "max", INFINITY));
}

static bool add_node(lr_gltf_import *import, lr_node *parent, lr_gltf_item item, bool mirrored);

static bool add_children(lr_gltf_import *import, lr_node *node, lr_gltf_item children, bool mirrored)
{
    lr_gltf *file = &import->file;
    bool chooses = node->kind != LR_NODE_TRANSFORM;
    for (size_t i = 0; i < json_array_size(children.json); i++) {
        lr_gltf_item element = lr_gltf_element(children, i);
        lr_gltf_item child = chooses ? lr_gltf_require(file, element, "node", "nodes")
                                     : lr_gltf_follow(file, element, element.json, "nodes");
        if (file->failed || !add_node(import, node, child, mirrored)) return false;
        if (chooses && !lr_gltf_check(file, element, set_slot(element, node, i))) return false;
    }
    return true;
}

static bool add_node(lr_gltf_import *import, lr_node *parent, lr_gltf_item item, bool mirrored)
{
    lr_gltf *file = &import->file;
    if (import->nodes[item.index]) return lr_gltf_fail(file, item, "it has two parents, or is its own ancestor");
    lr_node *node = import->nodes[item.index] = create_node(import, item);
    if (!node) return false;
    bool done =
        lr_node_set_name(node, lr_gltf_text(item, "name")) && set_properties(item, node) && lr_add_child(parent, node);
    lr_mat4 matrix = lr_transform_matrix(node, 0);
    if (done && lr_mat4_determinant3(&matrix) < 0) { // In glTF, a mirror keeps front faces in front.
        mirrored = !mirrored;
        done = lr_state_set_front_face(lr_node_state(node), mirrored ? LR_CLOCKWISE : LR_ANTICLOCKWISE);
    }
    if (!lr_gltf_check(file, item, done)) return false;
    file->failed =
        !lr_reader_progress(file->reader, item.index, lr_gltf_count(file, "nodes")) || !lr_reader_descend(file->reader);
    if (file->failed) return false;
    lr_gltf_item choice = choice_of(import, item);
    done = add_children(import, node, lr_gltf_member(choice.json ? choice : item, "children"), mirrored);
    lr_reader_ascend(file->reader);
    return done;
}

// A file without scenes is a library, whose nodes are all shown.
static bool add_parentless_nodes(lr_gltf_import *import, lr_node *root)
{
    lr_gltf *file = &import->file;
    size_t count = lr_gltf_count(file, "nodes");
    bool *has_parent = lr_gltf_allocate(file, count, sizeof(bool));
    for (size_t i = 0; i < count && !file->failed; i++) {
        lr_gltf_item children = lr_gltf_member(lr_gltf_at(file, "nodes", i), "children");
        for (size_t j = 0; j < json_array_size(children.json); j++)
            has_parent[lr_gltf_follow(file, children, json_array_get(children.json, j), "nodes").index] = true;
    }
    for (size_t i = 0; i < count && !file->failed; i++)
        if (!has_parent[i]) add_node(import, root, lr_gltf_at(file, "nodes", i), false);
    return !file->failed;
}

static lr_node *import_scene(lr_gltf_import *import)
{
    static const lr_mat4 y_up_to_z_up = {{1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1}};
    lr_gltf *file = &import->file;
    lr_gltf_item top = {.json = file->root}, scene = lr_gltf_optional(file, top, "scene", "scenes");
    if (!scene.json) scene = lr_gltf_at(file, "scenes", 0);
    if (lr_gltf_count(file, "scenes") > 1)
        lr_reader_warn(file->reader, LR_ERROR_UNSUPPORTED, "of several scenes, only the default one is read");
    import->own_extras = !strncmp(lr_gltf_text(lr_gltf_member(top, "asset"), "generator"), "larch ", 6);
    import->nodes = lr_gltf_allocate(file, lr_gltf_count(file, "nodes"), sizeof(void *));
    import->meshes = lr_gltf_allocate(file, lr_gltf_count(file, "meshes"), sizeof(void *));
    import->materials = lr_gltf_allocate(file, lr_gltf_count(file, "materials") + 1, 2 * sizeof(void *));
    import->images = lr_gltf_allocate(file, lr_gltf_count(file, "images"), sizeof(void *));
    import->attributes = lr_gltf_allocate(file, lr_gltf_count(file, "accessors"), 2 * sizeof(void *));
    lr_node *root = lr_gltf_hold(import, scene, lr_transform_create(file->context));
    bool done = root &&
                lr_gltf_check(file, scene,
                              lr_transform_set_matrix(root, y_up_to_z_up) &&
                                  lr_node_set_name(root, lr_gltf_text(scene, "name"))) &&
                (scene.json ? add_children(import, root, lr_gltf_member(scene, "nodes"), false)
                            : add_parentless_nodes(import, root)) &&
                lr_gltf_import_animation(import, root);
    return done ? lr_retain(root) : NULL;
}

lr_node *lr_read_gltf(lr_reader *reader)
{
    lr_gltf_import import = {0};
    lr_node *root = lr_gltf_open(&import.file, reader) ? import_scene(&import) : NULL;
    size_t attribute_count = import.attributes ? 2 * lr_gltf_count(&import.file, "accessors") : 0;
    for (size_t i = 0; i < attribute_count; i++) lr_blob_release(reader->context, import.attributes[i]);
    for (size_t i = 0; i < import.held.count; i++) lr_release(import.held.items[i]);
    LR_LIST_FREE(reader->context, &import.held);
    lr_gltf_close(&import.file);
    return root;
}
