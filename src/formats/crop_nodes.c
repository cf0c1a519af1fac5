// Cropping a graph in place. A node with several parents is copied first, since each may put it somewhere else.
#include "formats/crop.h"
#include "formats/levels.h"
#include "scene/bound.h"
#include "spatial/region.h"

typedef struct cropper {
    lr_context *context;
    const lr_cropping *cropping;
    lr_map parents; // By a node's id: how many it has in the scene.
    bool out_of_memory;
    size_t depth;
} cropper;

static bool crop_node(cropper *job, lr_node *node, const lr_mat4 *outer, bool *is_left);

static lr_next count_as_parent(const lr_visit *visit, void *user)
{
    cropper *job = user;
    for (size_t i = 0; i < visit->node->child_count && !job->out_of_memory; i++) {
        lr_map_value *count = lr_map_insert(job->context, &job->parents, visit->node->children[i]->object.id);
        if (count) count->number++;
        job->out_of_memory = !count;
    }
    return job->out_of_memory ? LR_STOP : LR_CONTINUE;
}

static bool count_parents(cropper *job, lr_node *root)
{
    return lr_visit_nodes(root, count_as_parent, job) && (!job->out_of_memory || lr_refuse_memory(job->context));
}

// By the volume that culling goes by. A node that has none may be anywhere.
static lr_overlap overlap_of(const cropper *job, lr_node *node, const lr_mat4 *outer)
{
    const lr_rounded_box *volume = node->extras ? node->extras->lod_volume : NULL;
    lr_box box = lr_empty_box();
    lr_sphere sphere = volume ? lr_empty_sphere() : lr_node_bound(node);
    sphere = lr_sphere_transform(&sphere, outer);
    lr_box_add_sphere(&box, &sphere);
    for (int corner = 0; volume && corner < 8; corner++) {
        sphere = (lr_sphere){volume->center, volume->radius};
        for (int k = 0; k < 3; k++)
            sphere.center = lr_add(sphere.center, lr_scale(volume->half_axes[k], corner >> k & 1 ? 1 : -1));
        sphere = lr_sphere_transform(&sphere, outer);
        lr_box_add_sphere(&box, &sphere);
    }
    const lr_crop_region *region = job->cropping->region;
    return !region ? LR_INSIDE_REGION : lr_box_is_empty(&box) ? LR_ACROSS_BORDER : lr_region_overlap(region, &box, 0);
}

static bool holds_center_of(const cropper *job, lr_node *node, const lr_mat4 *outer)
{
    return lr_region_holds(job->cropping->region, lr_affine_point(outer, lr_node_bound(node).center), 0);
}

static bool crop_mesh(const cropper *job, lr_node *node, const lr_mat4 *outer, bool *is_left)
{
    lr_mesh *mesh = lr_mesh_of(node);
    if (lr_node_needs_its_vertices(node)) return *is_left = holds_center_of(job, node, outer), true;
    lr_mesh *kept = lr_cut_mesh(mesh, job->cropping->region, outer);
    bool done = kept && (kept == mesh || lr_node_set_mesh(node, kept));
    *is_left = done && kept->vertex_count;
    if (kept != mesh && node->extras) node->extras->initial_box = lr_empty_box();
    lr_release(kept);
    return done;
}

static bool crop_proxy(const cropper *job, lr_node *node, const lr_mat4 *outer)
{
    lr_proxy *proxy = lr_proxy_of(node);
    lr_cropping inner = {job->cropping->region, *outer, LR_MAX(job->cropping->max_depth - 1, 0)};
    lr_origin *origin = lr_origin_with_cropping(job->context, proxy->origin, &inner);
    if (!origin) return lr_refuse_memory(job->context);
    lr_release(proxy->origin);
    proxy->origin = origin;
    return true;
}

// An LOD chooses its level by its sphere, which must not shrink with its meshes.
static bool fix_sphere(lr_node *lod)
{
    lr_lod_desc desc = *LR_NODE_DATA(const lr_lod_desc, lod);
    lr_sphere sphere = lr_node_bound(lod);
    if (lr_sphere_is_empty(&sphere)) return true;
    if (desc.sphere_source != LR_SPHERE_OF_CHILDREN && lr_sphere_is_empty(&desc.sphere))
        sphere = (lr_sphere){desc.sphere.center, sphere.radius + lr_distance(sphere.center, desc.sphere.center)};
    desc.sphere_source = LR_SPHERE_GIVEN;
    desc.sphere = sphere;
    return lr_node_set_desc(lod, LR_NODE_LOD, &desc);
}

static bool crop_child(cropper *job, lr_node *parent, size_t index, const lr_mat4 *inner, bool *is_left)
{
    lr_node *child = parent->children[index];
    if (parent->kind == LR_NODE_BILLBOARD && job->cropping->region)
        return *is_left =
                   lr_region_holds(job->cropping->region, lr_affine_point(inner, parent->slots[index].position), 0),
               true;
    lr_map_value *parents = lr_map_find(&job->parents, child->object.id);
    if (parents->number == 1) return crop_node(job, child, inner, is_left);
    lr_overlap overlap = overlap_of(job, child, inner);
    *is_left = overlap != LR_OUTSIDE_REGION;
    if (!*is_left || (overlap == LR_INSIDE_REGION && !job->cropping->max_depth)) return true;

    lr_node *copy = lr_clone(child, LR_CLONE_SHALLOW);
    cropper own = {job->context, job->cropping, .depth = job->depth};
    bool done = copy && count_parents(&own, copy) && crop_node(&own, copy, inner, is_left) &&
                lr_replace_child(parent, index, copy);
    lr_map_free(job->context, &own.parents);
    lr_release(copy);
    return done;
}

// Where the numbers of children have a meaning, as in a switch, one that goes leaves an empty group.
static bool crop_children(cropper *job, lr_node *node, const lr_mat4 *inner, bool *is_left)
{
    size_t count = node->child_count, kept = 0;
    bool done = true, any = false;
    for (size_t i = 0; done && i < count; i++) {
        bool stays = false;
        done = crop_child(job, node, i, inner, &stays);
        any |= stays;
        if (!done || (!stays && !node->slots)) continue;
        lr_node *child = stays ? lr_retain(node->children[i]) : lr_group_create(job->context);
        done = child && (child == node->children[kept] || lr_replace_child(node, kept, child));
        kept++;
        lr_release(child);
    }
    while (done && node->child_count > kept) done = lr_remove_child_at(node, node->child_count - 1);
    bool acts_itself = node->kind >= LR_NODE_LIGHT || (node->extras && node->extras->components.count);
    *is_left = any || !count || acts_itself;
    return done;
}

static bool crop_node(cropper *job, lr_node *node, const lr_mat4 *outer, bool *is_left)
{
    const lr_cropping *cropping = job->cropping;
    *is_left = true;
    if (lr_node_is_absolute(node)) return true;
    if (node->kind == LR_NODE_MESH) return !cropping->region || crop_mesh(job, node, outer, is_left);
    if (node->kind == LR_NODE_AUTO_TRANSFORM)
        return *is_left = !cropping->region || holds_center_of(job, node, outer), true;
    bool is_paged = node->kind == LR_NODE_PROXY && lr_proxy_of(node)->desc.loading == LR_PROXY_WHEN_SEEN;
    if (is_paged && !node->child_count && cropping->max_depth == 1) return *is_left = false, true;
    if ((is_paged || node->kind == LR_NODE_LOD) && overlap_of(job, node, outer) == LR_OUTSIDE_REGION)
        return *is_left = false, true;
    if (is_paged && !crop_proxy(job, node, outer)) return false;
    if (node->kind == LR_NODE_LOD &&
        !((!cropping->region || fix_sphere(node)) && (cropping->max_depth != 1 || lr_end_at_loaded_levels(node))))
        return false;
    if (job->depth == LR_MAX_DEPTH) return lr_refuse_depth(job->context);
    lr_mat4 inner = lr_mat4_multiply(*outer, lr_transform_matrix(node, 0));
    job->depth++;
    bool done = crop_children(job, node, &inner, is_left);
    job->depth--;
    return done;
}

bool lr_apply_cropping(lr_node *scene, const lr_cropping *cropping, lr_error *error)
{
    cropper job = {lr_context_of(scene), cropping, .depth = 0};
    uint64_t paths;
    bool is_left = true;
    bool done = lr_count_paths(scene, &paths) && count_parents(&job, scene) &&
                crop_node(&job, scene, &cropping->to_region, &is_left);
    // The root has no parent to take it out.
    while (done && !is_left && scene->child_count) done = lr_remove_child_at(scene, scene->child_count - 1);
    if (done && !is_left && scene->kind == LR_NODE_PROXY) lr_proxy_of(scene)->desc.loading = LR_PROXY_NEVER;
    lr_map_free(job.context, &job.parents);
    return done || lr_fail_as_refused(error, job.context);
}
