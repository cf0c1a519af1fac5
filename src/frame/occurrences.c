// Occurrences: their meshes, their boxes, and the spheres by which they are culled as small features.
#include "frame/compiled.h"
#include "scene/bound.h"

// A node with more meshes than this is never a small feature, so that editing one of them stays cheap.
enum { MOST_MESHES_IN_A_FEATURE = 32 };

static lr_occurrence *occurrence_of(const lr_frame *frame, const lr_site *site)
{
    return &frame->scene.occurrences.items[site->record];
}

static lr_vec3 origin_of(const lr_frame *frame, const lr_site *site)
{
    if (!(site->traits & LR_TRAIT_OWN_SPACE)) return (lr_vec3){0, 0, 0};
    return lr_mesh_origin(&frame->scene.meshes.items[occurrence_of(frame, site)->mesh]);
}

// Where a deferred proxy's scene will be: in its own sphere, or else in its LOD's. Empty if neither is given.
static lr_box box_of_proxy(const lr_frame *frame, const lr_site *site)
{
    const lr_proxy_desc *proxy = &lr_proxy_of(site->node)->desc;
    const lr_site *parent = lr_site_at(frame, site->parent);
    lr_box box = lr_empty_box();
    if (proxy->sphere_source != LR_SPHERE_OF_CHILDREN) lr_box_add_sphere(&box, &proxy->sphere);
    if (lr_box_is_empty(&box) && parent->kind == LR_NODE_LOD) {
        const lr_lod_desc *lod = LR_NODE_DATA(lr_lod_desc, parent->node);
        if (lod->sphere_source != LR_SPHERE_OF_CHILDREN) lr_box_add_sphere(&box, &lod->sphere);
    }
    return box;
}

static uint32_t flags_of_mesh(const lr_node *node)
{
    uint32_t flags = node->flags & LR_NODE_NO_CULLING ? LR_OCCURRENCE_UNCULLED | LR_OCCURRENCE_LOOSE : 0;
    for (size_t i = 0; node->extras && i < node->extras->components.count; i++) {
        const lr_component_class *type = lr_class_of(node->extras->components.items[i]);
        if (type->generate) flags |= LR_OCCURRENCE_GENERATED;
        if (type->place) flags |= LR_OCCURRENCE_PLACED | LR_OCCURRENCE_LOOSE;
    }
    return flags;
}

// However a billboard's own child turns, it stays within a sphere.
static bool turns_in_place(const lr_frame *frame, const lr_site *site)
{
    const lr_site *parent = lr_site_at(frame, site->parent);
    return parent->kind == LR_NODE_BILLBOARD && !(lr_site_at(frame, parent->parent)->flags & LR_SITE_ANCHORED) &&
           !(site->traits & LR_TRAIT_OWN_SPACE);
}

static void set_box(lr_occurrence *occurrence, const lr_box *box, lr_vec3 origin)
{
    bool empty = lr_box_is_empty(box);
    lr_vec3 center = empty ? (lr_vec3){0, 0, 0} : lr_subtract(lr_box_center(box), origin);
    lr_vec3 extent = empty ? (lr_vec3){-1, -1, -1} : lr_scale(lr_subtract(box->max, box->min), 0.5);
    double centers[3] = {center.x, center.y, center.z}, extents[3] = {extent.x, extent.y, extent.z};
    for (int axis = 0; axis < 3; axis++) {
        occurrence->center[axis] = (float)centers[axis];
        occurrence->extent[axis] = (float)(extents[axis] + (fabs(centers[axis]) + extents[axis]) * 0x1p-23);
    }
}

// Reads the node afresh, and returns the flags that the occurrence should have.
static uint32_t describe(lr_frame *frame, uint32_t index)
{
    const lr_site *site = lr_site_at(frame, index);
    uint32_t flags;
    lr_box box;
    if (site->kind == LR_NODE_MESH) {
        flags = flags_of_mesh(site->node) | LR_OCCURRENCE_UNSEEN;
        box = flags & LR_OCCURRENCE_PLACED ? lr_mesh_box(lr_mesh_of(site->node)) : lr_mesh_node_box(site->node);
        if (site->traits & LR_TRAIT_OWN_SPACE) lr_compute_space(frame, index);
    } else {
        box = box_of_proxy(frame, site);
        flags = LR_OCCURRENCE_PROXY | (lr_box_is_empty(&box) ? LR_OCCURRENCE_UNCULLED | LR_OCCURRENCE_LOOSE : 0);
    }
    if (site->flags & LR_SITE_ANCHORED)
        flags |= LR_OCCURRENCE_ANCHORED | (turns_in_place(frame, site) ? 0 : LR_OCCURRENCE_LOOSE);
    set_box(occurrence_of(frame, site), &box, origin_of(frame, site));
    return flags;
}

void lr_bound_occurrence(lr_frame *frame, uint32_t index)
{
    const lr_compiled *scene = &frame->scene;
    const lr_occurrence *occurrence = &scene->occurrences.items[index];
    const float *c = occurrence->center, *e = occurrence->extent;
    lr_double2 center[2] = {{c[0], c[1]}, {c[2], 1}};
    lr_float4 extent = {e[0], e[1], e[2]};
    const lr_affine *space = &scene->spaces.items[occurrence->space];
    if ((occurrence->flags & (LR_OCCURRENCE_ANCHORED | LR_OCCURRENCE_LOOSE)) == LR_OCCURRENCE_ANCHORED) {
        const lr_site *billboard = lr_site_at(frame, lr_site_at(frame, occurrence->site)->parent);
        lr_vec3 pivot = scene->gates.items[occurrence->gate].slot.position;
        float reach = (float)(lr_length(lr_vec3_of_floats(c)) + lr_length(lr_vec3_of_floats(e)));
        center[0] = (lr_double2){pivot.x, pivot.y};
        center[1][0] = pivot.z;
        extent = (lr_float4){reach, reach, reach};
        space = &scene->spaces.items[lr_site_at(frame, billboard->parent)->space];
    }
    lr_float4 middle = {0}, half = {0};
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        lr_double2 terms = space->rows[row][0] * center[0] + space->rows[row][1] * center[1];
        lr_float4 reach = lr_abs4(lr_affine_float_row(space, row)) * extent;
        middle[row] = (float)(terms[0] + terms[1]);
        half[row] = reach[0] + reach[1] + reach[2];
    }
    scene->boxes.items[index] = e[0] < 0 ? lr_empty_float_box() : lr_float_box_around(middle, half);
}

static bool use_mesh(lr_frame *frame, uint32_t index, lr_mesh *mesh, bool flatten)
{
    lr_compiled *scene = &frame->scene;
    uint32_t slot = lr_intern_mesh(frame, mesh);
    if (!slot) return false;
    scene->occurrences.items[index].mesh = slot;
    LR_LINK(&scene->sharers, of_mesh, &scene->meshes.items[slot].first_user, index);
    return !flatten || lr_flatten_mesh(frame, &scene->meshes.items[slot]);
}

static void leave_mesh(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    uint32_t mesh = scene->occurrences.items[index].mesh;
    if (!mesh) return;
    lr_mesh_slot *slot = &scene->meshes.items[mesh];
    LR_UNLINK(&scene->sharers, of_mesh, &slot->first_user, index);
    if (slot->first_user || slot->idle) return;
    slot->idle = true;
    scene->idle_meshes.items[scene->idle_meshes.count++] = mesh;
}

bool lr_add_occurrence(lr_frame *frame, uint32_t site_index)
{
    lr_compiled *scene = &frame->scene;
    lr_site *site = lr_site_at(frame, site_index);
    uint32_t index = site->record = LR_TAKE_SLOT(frame->context, &scene->occurrences);
    size_t count = scene->occurrences.count;
    if (!index || !LR_RESIZE(frame->context, &scene->boxes, count) ||
        !LR_RESIZE(frame->context, &scene->links, count) || !LR_RESIZE(frame->context, &scene->sharers, count))
        return false;
    lr_occurrence *occurrence = occurrence_of(frame, site);
    *occurrence = (lr_occurrence){
        .site = site_index, .space = site->space, .feature[3] = INFINITY, .chain = site->chain, .gate = site->gate};
    if (site->kind == LR_NODE_MESH &&
        !use_mesh(frame, index, lr_mesh_of(site->node), site->traits & LR_TRAIT_OWN_SPACE))
        return false;
    occurrence->flags = describe(frame, site_index);
    scene->proxy_count += site->kind == LR_NODE_PROXY;
    lr_bound_occurrence(frame, index);
    return lr_layer_add(frame, index);
}

bool lr_refresh_occurrence(lr_frame *frame, uint32_t site_index)
{
    const lr_site *site = lr_site_at(frame, site_index);
    lr_occurrence *occurrence = occurrence_of(frame, site);
    if (site->kind == LR_NODE_MESH) {
        leave_mesh(frame, site->record);
        if (!use_mesh(frame, site->record, lr_mesh_of(site->node), site->traits & LR_TRAIT_OWN_SPACE)) return false;
    }
    uint32_t flags = describe(frame, site_index);
    bool same = !((flags ^ occurrence->flags) & LR_OCCURRENCE_LOOSE);
    if (!same) lr_layer_remove(frame, site->record);
    occurrence->flags = flags | (same ? occurrence->flags & LR_OCCURRENCE_ARRIVING : 0);
    lr_bound_occurrence(frame, site->record);
    return same ? lr_layer_move(frame, site->record) : lr_layer_add(frame, site->record);
}

void lr_remove_occurrence(lr_frame *frame, uint32_t index)
{
    lr_layer_remove(frame, index);
    leave_mesh(frame, index);
    frame->scene.proxy_count -= !frame->scene.occurrences.items[index].mesh;
    LR_FREE_SLOT(&frame->scene.occurrences, index);
}

static lr_sphere sphere_of_mesh_child(void *parent, size_t child)
{
    lr_box box = lr_mesh_node_box(((const lr_node *)parent)->children[child]);
    return lr_sphere_of_box(&box);
}

// OpenSceneGraph tests every node but a drawable. A sphere is smaller than those around it, so the innermost decides.
static lr_sphere feature_of(const lr_frame *frame, lr_site *parent)
{
    const lr_sphere none = {.radius = INFINITY};
    lr_node *node = parent->node;
    if (node->flags & LR_NODE_NO_CULLING || parent->traits & (LR_TRAIT_CAMERA | LR_TRAIT_ABSOLUTE)) return none;
    if (parent->kind == LR_NODE_BILLBOARD && parent->child_count > 1) return none;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const lr_site *child = lr_site_at(frame, lr_site_children(parent)[i]);
        if (child->kind != LR_NODE_MESH ||
            occurrence_of(frame, child)->flags & (LR_OCCURRENCE_UNCULLED | LR_OCCURRENCE_PLACED))
            return none;
    }
    lr_sphere sphere =
        parent->child_count == 1 ? sphere_of_mesh_child(node, 0) : lr_children_sphere(node, sphere_of_mesh_child, node);
    if (node->extras) lr_sphere_add_sphere(&sphere, &node->extras->initial_sphere);
    return sphere.radius > 0 ? sphere : none;
}

void lr_size_features(lr_frame *frame, uint32_t index)
{
    lr_site *parent = lr_site_at(frame, index);
    bool few = parent->child_count <= MOST_MESHES_IN_A_FEATURE;
    if (!index || !(few || parent->has_features)) return;
    lr_sphere sphere = few ? feature_of(frame, parent) : (lr_sphere){.radius = INFINITY};
    if (isinf(sphere.radius) && !parent->has_features) return;
    parent->has_features = !isinf(sphere.radius);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const lr_site *child = lr_site_at(frame, lr_site_children(parent)[i]);
        if (child->kind != LR_NODE_MESH) continue;
        lr_vec3 center = lr_subtract(sphere.center, origin_of(frame, child));
        float feature[4] = {(float)center.x, (float)center.y, (float)center.z, (float)sphere.radius};
        memcpy(occurrence_of(frame, child)->feature, feature, sizeof feature);
    }
}
