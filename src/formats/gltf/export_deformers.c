// Skins and morph targets in glTF's terms.
#include "formats/gltf/export.h"
#include "math/vector.h"
#include <string.h>

// glTF has no vertex without a joint, and no joint twice for one vertex. The spare joint stays with the mesh.
static void tidy_influences(uint16_t joints[4], float weights[4], uint16_t spare)
{
    for (int i = 1; i < 4; i++) {
        for (int j = 0; j < i; j++) {
            if (joints[j] != joints[i] || weights[j] == 0) continue;
            weights[j] += weights[i];
            weights[i] = 0;
        }
        if (weights[i] == 0) joints[i] = 0;
    }
    if (weights[0] > 0) return;
    joints[0] = spare;
    weights[0] = 1;
}

void lr_gltf_export_influences(lr_gltf_export *export, json_t *attributes, const lr_gltf_vertices *vertices,
                               const lr_skin *skin)
{
    lr_gltf_output *output = &export->output;
    uint16_t *joints = lr_gltf_scratch(output, vertices->count, 4 * sizeof *joints);
    float *weights = lr_gltf_scratch(output, vertices->count, 4 * sizeof *weights);
    for (size_t i = 0; joints && weights && i < vertices->count; i++) {
        lr_skin_strongest(skin, lr_gltf_source(vertices->sources, i), joints + 4 * i, weights + 4 * i);
        tidy_influences(joints + 4 * i, weights + 4 * i, (uint16_t)skin->joint_count);
        const uint32_t *start = &skin->starts[lr_gltf_source(vertices->sources, i)];
        if (start[1] - start[0] > 4)
            lr_writer_warn(export->walk.writer, "each vertex keeps only its four strongest joints");
    }
    lr_gltf_set_index(output, attributes, "JOINTS_0", lr_gltf_add_joints(output, joints, vertices->count));
    lr_gltf_set_index(output, attributes, "WEIGHTS_0",
                      lr_gltf_add_floats(output, weights, vertices->count, 4, LR_GLTF_VERTICES));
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
        lr_gltf_append(&export->output, primitive, "targets", target);
    }
}

void lr_gltf_export_morph_weights(lr_gltf_export *export, json_t *mesh, const lr_deformer *deformer)
{
    lr_gltf_output *output = &export->output;
    for (size_t i = 0; i < deformer->morphs.count; i++) {
        const lr_morph *morph = &deformer->morphs.items[i];
        lr_gltf_append(output, mesh, "weights", json_real(morph->weight));
        lr_gltf_append(output, lr_gltf_object(output, mesh, "extras"), "targetNames",
                       json_string(lr_gltf_valid_text(output, morph->name ? morph->name : "")));
    }
}

static bool needs_spare_joint(const lr_deformer *deformer)
{
    for (size_t i = 0; i < deformer->rest->vertex_count; i++)
        if (deformer->skin->starts[i] == deformer->skin->starts[i + 1]) return true;
    return false;
}

// Nodes are numbered parents first, so the copy of a joint that belongs to this skin is the first after its root.
static int find_joint(lr_gltf_export *export, const lr_gltf_copy *mesh, const lr_node *joint, lr_map *used)
{
    const lr_gltf_copy *copy = lr_gltf_find_copy(export, joint, mesh->skin_root);
    if (!copy) return lr_gltf_add_node(export, mesh->inner);
    if (lr_gltf_recall(used, (uint64_t)copy->inner) != LR_GLTF_UNSEEN) return lr_gltf_add_node(export, copy->inner);
    return lr_gltf_remember(export, used, (uint64_t)copy->inner, copy->inner);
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
    lr_gltf_set_index(output, json, "inverseBindMatrices",
                      lr_gltf_add_floats(output, matrices, count, 16, LR_GLTF_VALUES));
    lr_gltf_set_index(output, lr_gltf_node_at(export, mesh->outer), "skin",
                      lr_gltf_append(output, output->root, "skins", json));
}
