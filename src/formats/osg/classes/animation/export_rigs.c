// Writes skins and morphs. OpenSceneGraph wants an unbroken chain of bones from a skeleton to each joint, and keeps
// inverse bind matrices in the bones, where larch keeps them in the skins.
#include "formats/osg/classes/animation/export.h"
#include "math/matrix.h"
#include "math/vector.h"

static bool can_be_bone(const lr_node *node)
{
    return node->kind == LR_NODE_GROUP ||
           (node->kind == LR_NODE_TRANSFORM && !lr_transform_of(node)->path && !lr_transform_of(node)->absolute);
}

// The node's skin, if it can be written.
static lr_skin *writable_skin(lr_node *node)
{
    const lr_deformer *deformer = lr_deformer_of(node);
    lr_skin *skin = deformer ? deformer->skin : NULL;
    if (!skin || !lr_skin_locate(skin, node, 0) || !can_be_bone(skin->root->node)) return NULL;
    for (size_t i = 0; i < skin->joint_count; i++)
        for (uint32_t hop = skin->joint_hops[i]; hop && hop != LR_NO_HOP; hop = skin->hops.items[hop].parent)
            if (!can_be_bone(skin->hops.items[hop].node)) return NULL;
    return skin;
}

static lr_next cast_bones(const lr_visit *visit, void *user)
{
    const lr_skin *skin = writable_skin(visit->node);
    lr_osg_role *role = skin ? lr_osg_role_of(user, skin->root->node) : NULL;
    if (!role) return LR_CONTINUE;
    role->skeleton = true;
    role->in_order = skin->carried;
    for (size_t i = 0; i < skin->joint_count; i++)
        for (uint32_t hop = skin->joint_hops[i]; hop && hop != LR_NO_HOP; hop = skin->hops.items[hop].parent) {
            if (!(role = lr_osg_role_of(user, skin->hops.items[hop].node)) || role->bone) break;
            role->bone = true;
            role->in_order = skin->carried;
        }
    return LR_CONTINUE;
}

static bool nearly_equal(const lr_mat4 *a, const lr_mat4 *b)
{
    for (size_t i = 0; i < 16; i++)
        if (fabs(a->m[i] - b->m[i]) > 1e-6 * (fabs(a->m[i]) + lr_mat4_largest_scale(a))) return false;
    return true;
}

// The name of a bone that moves with the joint and has this inverse bind matrix.
static const char *bone_for(lr_osg_export *export, const lr_node *skeleton, const lr_node *joint, lr_mat4 inverse_bind)
{
    lr_osg_role *role = lr_osg_role_of(export, joint);
    if (!role) return "";
    if (role->inverse_bind && nearly_equal(role->inverse_bind, &inverse_bind)) return role->bone_name;
    const char *name = lr_osg_unique_name(export, skeleton, lr_node_name(joint));
    if (role->bone && !role->inverse_bind) {
        role->inverse_bind = lr_osg_of_numbers(export->document, LR_OSG_DOUBLE, inverse_bind.m, 16).numbers;
        return role->bone_name = name;
    }
    lr_osg_object *object = CREATE("osgAnimation::Bone");
    SET_STRING("Name", name);
    SET_VECTOR("InvBindMatrixInSkeletonSpace", inverse_bind);
    SET_OBJECT("UpdateCallback", lr_osg_export_still_bone(export, lr_mat4_identity()));
    lr_osg_push(export->document, &role->extra_bones, lr_osg_of_object(object));
    return name;
}

static bool split_corners(lr_osg_export *export, const lr_geometry *geometry, lr_osg_vertices *vertices)
{
    const lr_part *part = geometry->parts;
    if (geometry->part_count != 1 || part->topology != LR_TOPOLOGY_TRIANGLES || !part->index_count) return true;
    const uint32_t *corners =
        lr_osg_of_numbers(export->document, LR_OSG_UINT32, part->indices, part->index_count).numbers;
    lr_mesh *split = corners ? lr_mesh_gather(vertices->mesh, corners, part->index_count) : NULL;
    if (!split || !lr_mesh_add(split, LR_TRIANGLES, NULL, part->index_count) ||
        !LR_PUSH(export->context, &export->faceted, split))
        return lr_release(split), false;
    *vertices = (lr_osg_vertices){split, corners};
    return true;
}

static lr_osg_vertices vertices_of(lr_osg_export *export, const lr_node *node)
{
    lr_osg_role *role = lr_osg_needs_flat_normals(node) ? lr_osg_role_of(export, node) : NULL;
    if (!role) return (lr_osg_vertices){lr_mesh_of(node), NULL};
    if (role->vertices.mesh) return role->vertices;
    role->vertices.mesh = lr_mesh_of(node);
    lr_geometry *geometry = lr_geometry_create(lr_deformer_of(node)->rest);
    export->document->failed |= !geometry || !split_corners(export, geometry, &role->vertices);
    lr_geometry_free(export->context, geometry);
    return role->vertices;
}

static size_t source_of(lr_osg_vertices vertices, size_t vertex)
{
    return vertices.corners ? vertices.corners[vertex] : vertex;
}

static size_t count_weights(const lr_skin *skin, lr_osg_vertices vertices)
{
    size_t count = 0;
    for (size_t vertex = 0; skin && vertex < vertices.mesh->vertex_count; vertex++)
        count += skin->starts[source_of(vertices, vertex) + 1] - skin->starts[source_of(vertices, vertex)];
    return count;
}

// For each joint, its pairs of a vertex and a weight.
static lr_osg_value *weights_by_joint(lr_osg_export *export, const lr_skin *skin, lr_osg_vertices vertices)
{
    size_t vertex_count = vertices.mesh->vertex_count;
    lr_osg_value *lists = lr_osg_of_list(export->document, NULL, skin->joint_count).items;
    double *pairs = lr_osg_allocate(export->document, count_weights(skin, vertices) + 1, 2 * sizeof *pairs);
    if (!lists || !pairs) return NULL;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint32_t *start = &skin->starts[source_of(vertices, vertex)];
        for (size_t i = start[0]; i < start[1]; i++) lists[skin->influences[i].joint].count += 2;
    }
    for (size_t joint = 0; joint < skin->joint_count; joint++) {
        size_t count = lists[joint].count;
        lists[joint] = lr_osg_of_packed(LR_OSG_DOUBLE, pairs, 0);
        pairs += count;
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const uint32_t *start = &skin->starts[source_of(vertices, vertex)];
        for (size_t i = start[0]; i < start[1]; i++) {
            lr_osg_value *list = &lists[skin->influences[i].joint];
            double *pair = (double *)list->numbers + list->count;
            pair[0] = (double)vertex, pair[1] = skin->influences[i].weight;
            list->count += 2;
        }
    }
    return lists;
}

// The nearest skeleton above a node, and the node's matrix under it.
static const lr_node *skeleton_above(const lr_osg_export *export, const lr_visit *visit, lr_mat4 *place)
{
    *place = lr_mat4_identity();
    for (size_t depth = visit->depth; depth--;) {
        const lr_osg_role *role = lr_osg_find_role(export, visit->path[depth]);
        if (role && role->skeleton && !role->bone) return visit->path[depth];
        *place = lr_mat4_multiply(lr_transform_matrix(visit->path[depth], 0), *place);
    }
    return NULL;
}

static lr_next cast_rig(const lr_visit *visit, void *user)
{
    lr_osg_export *export = user;
    const lr_skin *skin = writable_skin(visit->node);
    lr_mat4 place, to_mesh;
    const lr_node *skeleton = skin ? skeleton_above(export, visit, &place) : NULL;
    if (!skeleton || (skeleton != skin->root->node && !lr_osg_find_role(export, skin->root->node)->bone))
        return LR_CONTINUE;
    if (!lr_mat4_invert(skin->carried && skeleton == skin->root->node ? skin->place : place, &to_mesh))
        return LR_CONTINUE;
    lr_osg_role *role = lr_osg_role_of(export, visit->node);
    const lr_osg_value *lists = weights_by_joint(export, skin, vertices_of(export, visit->node));
    for (size_t i = 0; role && lists && i < skin->joint_count; i++) {
        if (!lists[i].count || skin->joint_hops[i] == LR_NO_HOP) continue;
        const char *name =
            bone_for(export, skeleton, lr_skin_joint(skin, i), lr_mat4_multiply(skin->inverse_binds[i], to_mesh));
        lr_osg_push(export->document, &role->influences, RECORD(STRING(name), lists[i]));
    }
    return lr_osg_export_stopped(export) ? LR_STOP : LR_CONTINUE;
}

void lr_osg_plan_skeletons(lr_osg_export *export, lr_node *root)
{
    if (!lr_visit_nodes(root, cast_bones, export) ||
        (!lr_osg_export_stopped(export) && !lr_visit_nodes(root, cast_rig, export)))
        export->document->failed = true;
}

// Three floats for each vertex: the rest values plus the morph's offsets, if any. NULL if the mesh has no such values.
static float *morphed_values(lr_osg_export *export, const lr_deformer *deformer, lr_osg_vertices vertices,
                             const lr_morph *morph, int stream)
{
    const lr_float4 *rest = deformer->sources[stream];
    const float *offsets = morph ? morph->offsets[stream] : NULL;
    float *values = rest ? lr_osg_allocate(export->document, vertices.mesh->vertex_count, 3 * sizeof *values) : NULL;
    for (size_t i = 0; values && i < vertices.mesh->vertex_count; i++) {
        size_t source = source_of(vertices, i);
        lr_store3(values + 3 * i, rest[source] + (offsets ? lr_load4(offsets + 3 * source) : lr_splat4(0)));
    }
    return values;
}

static float *flat_normals(lr_osg_export *export, const float *corners, size_t count)
{
    float *normals = corners ? lr_osg_allocate(export->document, count, 3 * sizeof *normals) : NULL;
    for (size_t i = 0; normals && i < 3 * count; i += 9) {
        lr_vec3 a = lr_vec3_of_floats(corners + i), b = lr_vec3_of_floats(corners + i + 3),
                c = lr_vec3_of_floats(corners + i + 6);
        lr_vec3 normal = lr_normalize(lr_cross(lr_subtract(b, a), lr_subtract(c, a)));
        for (size_t k = 0; k < 9; k += 3) lr_vec3_to_floats(normal, normals + i + k);
    }
    return normals;
}

static lr_osg_value export_vectors(lr_osg_export *export, const float *values, size_t count)
{
    if (!values) return (lr_osg_value){0};
    lr_osg_object *object =
        lr_osg_create_array(export->document, lr_osg_of_packed(LR_OSG_FLOAT, values, (uint32_t)(3 * count)), 3);
    SET("Binding", LR_OSG_BIND_PER_VERTEX);
    return lr_osg_of_object(object);
}

// OpenSceneGraph deforms only arrays of three floats for each vertex.
static void set_vectors(lr_osg_export *export, const lr_deformer *deformer, lr_osg_vertices vertices,
                        const lr_morph *morph, lr_osg_object *object)
{
    size_t count = vertices.mesh->vertex_count;
    const float *positions = morphed_values(export, deformer, vertices, morph, LR_DEFORM_POSITIONS);
    const float *normals = vertices.corners ? flat_normals(export, positions, count)
                                            : morphed_values(export, deformer, vertices, morph, LR_DEFORM_NORMALS);
    SET_VALUE("VertexArray", export_vectors(export, positions, count));
    SET_VALUE("NormalArray", export_vectors(export, normals, count));
}

static lr_osg_object *export_source(lr_osg_export *export, const lr_deformer *deformer, lr_osg_vertices vertices)
{
    lr_osg_object *object = CREATE(deformer->morphs.count ? "osgAnimation::MorphGeometry" : "osg::Geometry");
    lr_osg_export_mesh(export, vertices.mesh, object);
    set_vectors(export, deformer, vertices, NULL, object);
    uint64_t each = LR_OSG_DEFORMED_COST + LR_OSG_MORPH_COST * deformer->morphs.count;
    lr_osg_charge(export, LR_OSG_ANIMATION_NUMBERS,
                  vertices.mesh->vertex_count * each + LR_OSG_WEIGHT_COST * count_weights(deformer->skin, vertices));
    for (size_t i = 0; i < deformer->morphs.count; i++) {
        const lr_morph *morph = &deformer->morphs.items[i];
        lr_osg_object *target = CREATE("osg::Geometry");
        lr_osg_set_string(export->document, target, "Name", morph->name);
        set_vectors(export, deformer, vertices, morph, target);
        APPEND("MorphTargets", RECORD(lr_osg_of_number(morph->weight), lr_osg_of_object(target)));
    }
    SET("UseDisplayList", false);
    SET("UseVertexBufferObjects", true);
    return object;
}

lr_osg_object *lr_osg_export_deformed(lr_osg_export *export, const lr_node *node)
{
    const lr_deformer *deformer = lr_deformer_of(node);
    lr_osg_vertices vertices = vertices_of(export, node);
    const lr_osg_role *role = lr_osg_find_role(export, node);
    if (lr_osg_needs_flat_normals(node) && !vertices.corners)
        lr_writer_warn(export->writer, "OpenSceneGraph lights deformed lines and points evenly, and faces among them");
    if (deformer->other_attributes) lr_writer_warn(export->writer, "morphs change only positions and normals");
    if (!deformer->skin) return export_source(export, deformer, vertices);
    if (!role || !role->influences.count) {
        lr_writer_warn(export->writer,
                       "a skin is saved in its present pose, since its joints cannot be made into one skeleton");
        return NULL;
    }
    lr_osg_object *source = export_source(export, deformer, vertices);
    lr_osg_set_object(export->document, source, "StateSet", lr_osg_export_state(export, node->state));
    lr_osg_object *object = lr_osg_export_mesh(export, vertices.mesh, CREATE("osgAnimation::RigGeometry"));
    SET_VALUE("VertexArray", lr_osg_get(source, "VertexArray"));
    SET_VALUE("NormalArray", lr_osg_get(source, "NormalArray"));
    SET_OBJECT("SourceGeometry", source);
    SET_VALUE("InfluenceMap", role->influences);
    SET("SupportsDisplayList", false);
    SET("UseDisplayList", false);
    SET("UseVertexBufferObjects", true);
    return object;
}
