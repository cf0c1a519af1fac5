// Skins and morph targets in glTF's terms.
#include "base/text.h"
#include "formats/gltf/export.h"
#include "math/vector.h"
#include <string.h>

// Every vertex has room for as many joints as the one with the most.
enum { MOST_INFLUENCES = 32 };

// Gives a vertex's strongest joints first, since many programs read only four. glTF has no joint twice for one vertex,
// and no vertex without a joint: the spare one after the skin's own stays with the mesh.
static size_t order_influences(const lr_skin *skin, size_t vertex, lr_influence sorted[MOST_INFLUENCES + 1])
{
    size_t count = 0;
    for (uint32_t i = skin->starts[vertex]; i < skin->starts[vertex + 1]; i++) {
        lr_influence next = skin->influences[i];
        size_t place = 0;
        while (place < count && sorted[place].joint != next.joint) place++;
        if (place < count)
            next.weight += sorted[place].weight;
        else if (next.weight > 0)
            count = LR_MIN(count + 1, MOST_INFLUENCES);
        else
            continue;
        for (; place && sorted[place - 1].weight < next.weight; place--) sorted[place] = sorted[place - 1];
        sorted[place] = next;
    }
    if (!count) sorted[count++] = (lr_influence){skin->joint_count, 1};
    return count;
}

static void add_influence_set(lr_gltf_output *output, json_t *attributes, size_t set, const uint16_t *joints,
                              const float *weights, size_t count)
{
    char name[32];
    lr_print(name, sizeof name, "JOINTS_%zu", set);
    lr_gltf_set_index(output, attributes, name, lr_gltf_add_joints(output, joints, count));
    lr_print(name, sizeof name, "WEIGHTS_%zu", set);
    lr_gltf_set_index(output, attributes, name, lr_gltf_add_floats(output, weights, count, 4, LR_GLTF_VERTICES));
}

void lr_gltf_export_influences(lr_gltf_export *export, json_t *attributes, const lr_gltf_vertices *vertices,
                               const lr_skin *skin)
{
    lr_gltf_output *output = &export->output;
    size_t most = 1, each = 4 * vertices->count;
    for (size_t i = 0; i < vertices->count; i++) {
        const uint32_t *start = &skin->starts[lr_gltf_source(vertices->sources, i)];
        most = LR_MAX(most, start[1] - start[0]);
    }
    if (most > MOST_INFLUENCES)
        lr_writer_warn(export->walk.writer, "each vertex keeps only its %d strongest joints", MOST_INFLUENCES);
    size_t sets = (LR_MIN(most, MOST_INFLUENCES) + 3) / 4;
    uint16_t *joints = lr_gltf_scratch(output, each, sets * sizeof *joints);
    float *weights = lr_gltf_scratch(output, each, sets * sizeof *weights);
    if (!joints || !weights) return;
    for (size_t i = 0; i < vertices->count; i++) {
        lr_influence sorted[MOST_INFLUENCES + 1];
        size_t count = order_influences(skin, lr_gltf_source(vertices->sources, i), sorted);
        double sum = 0;
        for (size_t k = 0; k < count; k++) sum += sorted[k].weight;
        for (size_t k = 0; k < 4 * sets; k++) {
            size_t at = k / 4 * each + 4 * i + k % 4;
            joints[at] = k < count ? (uint16_t)sorted[k].joint : 0;
            weights[at] = k < count ? (float)(sorted[k].weight / sum) : 0;
        }
    }
    for (size_t set = 0; set < sets; set++)
        add_influence_set(output, attributes, set, joints + set * each, weights + set * each, vertices->count);
}

static int write_offsets(lr_gltf_export *export, const lr_gltf_vertices *vertices, const float *offsets, bool positions)
{
    float *values = lr_gltf_scratch(&export->output, vertices->count, 3 * sizeof(float));
    for (size_t i = 0; values && i < vertices->count; i++) {
        size_t source = lr_gltf_source(positions ? vertices->sources : vertices->shading, i);
        for (size_t c = 0; c < 3; c++)
            values[3 * i + c] = offsets && isfinite(offsets[3 * source + c]) ? offsets[3 * source + c] : 0;
    }
    return lr_gltf_add_floats(&export->output, values, vertices->count, 3,
                              positions ? LR_GLTF_POSITIONS : LR_GLTF_VERTICES);
}

// NULL for coordinates that are baked.
static const char *name_of_other(lr_gltf_export *export, const lr_gltf_vertices *vertices, lr_attribute attribute)
{
    if (attribute == LR_COLOR) return "COLOR_0";
    if (attribute >= LR_GENERIC0) return lr_gltf_custom_name(export, vertices, attribute);
    const uint8_t *sources = vertices->texcoords->sources;
    const uint8_t *source = memchr(sources, (int)attribute - LR_TEXCOORD0, vertices->texcoords->count);
    char *name = source ? lr_gltf_scratch(&export->output, sizeof "TEXCOORD_12", 1) : NULL;
    if (name) lr_print(name, sizeof "TEXCOORD_12", "TEXCOORD_%d", (int)(source - sources));
    return name;
}

static void write_other_offsets(lr_gltf_export *export, json_t *target, const json_t *attributes,
                                const lr_gltf_vertices *vertices, const lr_morph *morph)
{
    for (lr_attribute attribute = 0; attribute < LR_ATTRIBUTE_COUNT; attribute++) {
        const float *offsets = morph->other_offsets[attribute];
        const char *name = offsets ? name_of_other(export, vertices, attribute) : NULL;
        if (!name || !json_object_get(attributes, name)) continue;
        size_t width = lr_geometry_stream(vertices->geometry, attribute)->components;
        bool texcoords = attribute >= LR_TEXCOORD0 && attribute < LR_GENERIC0;
        float *values = lr_gltf_scratch(&export->output, vertices->count, width * sizeof *values);
        for (size_t i = 0; values && i < vertices->count; i++) {
            memcpy(values + i * width, offsets + lr_gltf_source(vertices->sources, i) * width, width * sizeof *values);
            if (texcoords) values[i * width + 1] *= -1; // glTF's images start at the top.
        }
        lr_gltf_set_index(&export->output, target, name,
                          lr_gltf_add_floats(&export->output, values, vertices->count, (int)width, LR_GLTF_VERTICES));
    }
}

void lr_gltf_export_targets(lr_gltf_export *export, json_t *primitive, const lr_gltf_vertices *vertices,
                            const lr_deformer *deformer)
{
    static const char *const names[LR_DEFORM_STREAMS] = {"POSITION", "NORMAL", "TANGENT"};
    for (size_t i = 0; i < deformer->morphs.count; i++) {
        json_t *target = json_object();
        for (int stream = 0; stream < LR_DEFORM_STREAMS; stream++) {
            const float *offsets = deformer->morphs.items[i].offsets[stream];
            bool positions = stream == LR_DEFORM_POSITIONS;
            if (positions || (offsets && json_object_get(json_object_get(primitive, "attributes"), names[stream])))
                lr_gltf_set_index(&export->output, target, names[stream],
                                  write_offsets(export, vertices, offsets, positions));
        }
        write_other_offsets(export, target, json_object_get(primitive, "attributes"), vertices,
                            &deformer->morphs.items[i]);
        lr_gltf_append(&export->output, primitive, "targets", target);
    }
}

void lr_gltf_export_morph_weights(lr_gltf_export *export, json_t *mesh, const lr_deformer *deformer)
{
    lr_gltf_output *output = &export->output;
    bool has_names = false;
    for (size_t i = 0; i < deformer->morphs.count; i++) has_names |= *deformer->morphs.items[i].name != 0;
    for (size_t i = 0; i < deformer->morphs.count; i++) {
        const lr_morph *morph = &deformer->morphs.items[i];
        lr_gltf_append(output, mesh, "weights", json_real(lr_gltf_short_number(morph->weight)));
        if (has_names)
            lr_gltf_append(output, lr_gltf_object(output, mesh, "extras"), "targetNames",
                           json_string(lr_gltf_valid_text(output, morph->name)));
    }
}

static bool needs_spare_joint(const lr_deformer *deformer)
{
    for (size_t i = 0; i < deformer->rest->vertex_count; i++)
        if (deformer->skin->starts[i] == deformer->skin->starts[i + 1]) return true;
    return false;
}

bool lr_gltf_deform_alike(const lr_deformer *a, const lr_deformer *b)
{
    if (!a || !b) return a == b;
    bool alike = a->morphs.count == b->morphs.count;
    for (size_t i = 0; alike && i < a->morphs.count; i++)
        alike = a->morphs.items[i].weight == b->morphs.items[i].weight;
    if (!a->skin || !b->skin) return alike && a->skin == b->skin;
    size_t count = a->skin->joint_count;
    return alike && count == b->skin->joint_count &&
           !memcmp((const void *)a->skin->joints, (const void *)b->skin->joints, count * sizeof(lr_target *)) &&
           !memcmp((const void *)a->skin->inverse_binds, (const void *)b->skin->inverse_binds,
                   count * sizeof(lr_mat4)) &&
           (!needs_spare_joint(b) || needs_spare_joint(a));
}

// Nodes are numbered parents first, so the copy of a joint that belongs to this skin is the first after its root.
static int find_joint(lr_gltf_export *export, const lr_gltf_copy *mesh, const lr_node *joint, lr_map *used)
{
    const lr_gltf_copy *copy = lr_gltf_find_copy(export, joint, mesh->skin_root);
    if (!copy) return lr_gltf_add_node(export, mesh->inner);
    if (lr_gltf_recall(used, (uint64_t)copy->inner) != LR_GLTF_UNSEEN) return lr_gltf_add_node(export, copy->inner);
    return lr_gltf_remember(export, used, (uint64_t)copy->inner, copy->inner);
}

static int ancestor_at(const lr_gltf_export *export, int node, int level)
{
    while (export->places.items[node].level > LR_MAX(level, 1)) node = export->places.items[node].parent;
    return node;
}

// It must be above every joint, which an edit of the scene may have ended.
static int find_skeleton(const lr_gltf_export *export, const json_t *joints, const json_t *height)
{
    if (!height || !json_array_size(joints) || export->output.failed) return LR_GLTF_NONE;
    int first = (int)json_integer_value(json_array_get(joints, 0));
    int level = export->places.items[first].level - (int)json_integer_value(height);
    int skeleton = ancestor_at(export, first, level);
    for (size_t i = 1; i < json_array_size(joints); i++)
        if (ancestor_at(export, (int)json_integer_value(json_array_get(joints, i)), level) != skeleton)
            return LR_GLTF_NONE;
    return skeleton;
}

void lr_gltf_export_skin(lr_gltf_export *export, const lr_gltf_copy *mesh)
{
    lr_gltf_output *output = &export->output;
    const lr_deformer *deformer = lr_deformer_of(mesh->node);
    const lr_skin *skin = deformer->skin;
    size_t count = skin->joint_count + needs_spare_joint(deformer);
    float *matrices = lr_gltf_scratch(output, count, 16 * sizeof(float));
    json_t *json = json_object();
    lr_map used = {0};
    for (size_t i = 0; matrices && i < count; i++) {
        const lr_node *joint = i < skin->joint_count ? lr_skin_joint(skin, i) : NULL;
        lr_mat4 matrix =
            lr_mat4_multiply(joint ? skin->inverse_binds[i] : lr_mat4_identity(), lr_mat4_translation(mesh->origin));
        for (size_t k = 0; k < 16; k++) matrices[16 * i + k] = k % 4 == 3 ? (float)(k == 15) : (float)matrix.m[k];
        lr_gltf_append(output, json, "joints", json_integer(find_joint(export, mesh, joint, &used)));
    }
    lr_map_free(output->context, &used);
    const json_t *notes = json_object_get(lr_gltf_notes(export, mesh->node->leftovers), "skin");
    lr_gltf_set_index(output, json, "skeleton",
                      find_skeleton(export, json_object_get(json, "joints"), json_object_get(notes, "skeleton")));
    uint64_t scopes[] = {lr_gltf_scope_of(export, json), lr_gltf_scope_of(export, notes)};
    uint64_t scope = lr_pointer_key(lr_gltf_entry(export, &export->skins, (lr_bytes_key){scopes, sizeof scopes, 0}));
    lr_map_value *entry =
        lr_gltf_entry(export, &export->skins, (lr_bytes_key){matrices, count * 16 * sizeof(float), scope});
    if (lr_gltf_index_in(entry) == LR_GLTF_UNSEEN) {
        lr_gltf_set_index(output, json, "inverseBindMatrices",
                          lr_gltf_add_floats(output, matrices, count, 16, LR_GLTF_VALUES));
        lr_gltf_apply_notes(export, json, notes);
        lr_gltf_keep_index(entry, lr_gltf_append(output, output->root, "skins", json_incref(json)));
    }
    json_decref(json);
    lr_gltf_set_index(output, lr_gltf_node_at(export, mesh->outer), "skin", lr_gltf_index_in(entry));
}
