// Whether a site shows in a view: masks, switches, sequences and LODs. Only the gates of what is in sight are asked.
#include "frame/builder.h"
#include "scene/bound.h"

static lr_detail *settled_detail(lr_frame *frame, lr_site *lod);

static lr_sphere sphere_in_array(void *spheres, size_t index) { return ((const lr_sphere *)spheres)[index]; }

// It goes down to the next LODs, which remember theirs. `animated` is set if it meets a path.
static lr_sphere sphere_of_site(lr_frame *frame, lr_site *site, bool *animated)
{
    const lr_lod_desc *lod = site->kind == LR_NODE_LOD ? LR_NODE_DATA(lr_lod_desc, site->node) : NULL;
    bool given = lod && lod->sphere_source == LR_SPHERE_GIVEN && lod->sphere.radius >= 0;
    lr_builder *builder = frame->builder;
    size_t base = builder->spheres.count, count = given ? 0 : site->child_count;
    lr_sphere children = lr_empty_sphere();
    builder->starved |= !LR_RESIZE(frame->context, &builder->spheres, base + count);
    for (size_t i = 0; i < count && !builder->starved; i++) {
        lr_site *child = lr_site_at(frame, lr_site_children(site)[i]);
        const lr_detail *detail = child->kind == LR_NODE_LOD ? settled_detail(frame, child) : NULL;
        lr_sphere sphere = detail ? detail->sphere : sphere_of_site(frame, child, animated);
        builder->spheres.items[base + i] = sphere;
        *animated |= detail && detail->animated;
    }
    if (count && !builder->starved)
        children = lr_children_sphere(site->node, sphere_in_array, builder->spheres.items + base);
    builder->spheres.count = base;
    *animated |= !!(site->traits & LR_TRAIT_PATH);
    lr_mat4 matrix = lr_transform_matrix(site->node, frame->time);
    return lr_node_sphere(site->node, children, &matrix);
}

static lr_detail *settled_detail(lr_frame *frame, lr_site *lod)
{
    lr_detail *detail = &frame->scene.details.items[lod->record];
    if (detail->known && (!detail->animated || detail->time == frame->time)) return detail;
    detail->animated = false;
    detail->sphere = sphere_of_site(frame, lod, &detail->animated);
    detail->time = frame->time;
    detail->known = true;
    return detail;
}

// A measure at which the finest child shows.
static double finest_measure(const lr_node *node)
{
    bool by_size = LR_NODE_DATA(lr_lod_desc, node)->measure == LR_LOD_PIXELS;
    double measure = by_size ? 0 : INFINITY;
    for (uint32_t i = 0; i < node->child_count; i++)
        measure = by_size ? fmax(measure, node->slots[i].range.min) : fmin(measure, node->slots[i].range.min);
    return measure;
}

// A size is that which the LOD would have straight ahead, as far away as the volume is.
static double measure_from_volume(const lr_eye *eye, const lr_node *lod, const lr_mat4 *model_view)
{
    const lr_lod_desc *desc = LR_NODE_DATA(lr_lod_desc, lod);
    lr_mat4 inverse;
    if (!lr_mat4_invert(*model_view, &inverse)) return NAN;
    lr_vec3 position = lr_mat4_column(&inverse, 3), behind = lr_normalize(lr_mat4_column(&inverse, 2));
    double distance = lr_rounded_box_distance(lod->extras->lod_volume, position);
    if (desc->measure == LR_LOD_DISTANCE) return distance * eye->lod_scale;
    lr_sphere ahead = {lr_subtract(position, lr_scale(behind, distance)), desc->sphere.radius};
    return fmin(fabs(lr_size_on_screen(eye, model_view, ahead)) / eye->lod_scale, 1e30);
}

static double measure_in_view(lr_frame *frame, const lr_eye *eye, uint32_t index)
{
    lr_site *site = lr_site_at(frame, index);
    const lr_lod_desc *desc = LR_NODE_DATA(lr_lod_desc, site->node);
    lr_mat4 model_view = lr_model_view(frame, eye, index), inverse;
    if (site->node->extras && site->node->extras->lod_volume) return measure_from_volume(eye, site->node, &model_view);
    if (desc->measure == LR_LOD_PIXELS)
        return fmin(fabs(lr_size_on_screen(eye, &model_view, settled_detail(frame, site)->sphere)) / eye->lod_scale,
                    1e30);
    lr_vec3 center =
        desc->sphere_source == LR_SPHERE_OF_CHILDREN ? settled_detail(frame, site)->sphere.center : desc->sphere.center;
    return lr_mat4_invert(model_view, &inverse) ? lr_distance(center, lr_mat4_column(&inverse, 3)) * eye->lod_scale
                                                : NAN;
}

static bool is_absent(const lr_node *node) { return node->kind == LR_NODE_PROXY && node->child_count == 0; }

static bool is_lost(const lr_node *node) { return is_absent(node) && lr_proxy_of(node)->failed; }

static bool is_in_range(const lr_node *lod, uint32_t child, double measure)
{
    return lod->slots[child].range.min <= measure && measure < lod->slots[child].range.max;
}

// For a wanted child that is absent, the nearest earlier one that is there stands in, or else the first later one.
// If the wanted one cannot be loaded, the one before it is wanted instead.
static bool stands_in(const lr_node *lod, uint32_t child, double measure)
{
    bool absent = is_absent(lod->children[child]), wanted_before = false;
    for (uint32_t i = child + 1; i < lod->child_count && (absent ? is_lost : is_absent)(lod->children[i]); i++)
        if (is_in_range(lod, i, measure)) return true;
    for (uint32_t i = 0; i < child && !absent; i++) {
        if (!is_absent(lod->children[i])) return false;
        wanted_before |= is_in_range(lod, i, measure);
    }
    return wanted_before;
}

static bool lod_shows(lr_frame *frame, const lr_eye *eye, uint32_t index, uint32_t child)
{
    const lr_site *site = lr_site_at(frame, index);
    lr_detail *detail = &frame->scene.details.items[site->record];
    if (detail->serial != frame->serial) {
        bool finest = !eye || (frame->builder->picking && LR_NODE_DATA(lr_lod_desc, site->node)->paged);
        detail->measure = finest ? finest_measure(site->node) : measure_in_view(frame, eye, index);
        detail->serial = frame->serial;
    }
    return is_in_range(site->node, child, detail->measure) || stands_in(site->node, child, detail->measure);
}

static bool is_chosen(lr_frame *frame, const lr_eye *eye, const lr_gate *gate, uint32_t chooser)
{
    const lr_site *site = lr_site_at(frame, chooser);
    switch (site->kind) {
    case LR_NODE_SWITCH: return gate->slot.on;
    case LR_NODE_SEQUENCE: return lr_sequence_child_at(site->node, frame->time) == (int)gate->child_index;
    case LR_NODE_LOD: return lod_shows(frame, eye, chooser, gate->child_index);
    default: return true;
    }
}

bool lr_gate_is_open(lr_frame *frame, const lr_eye *eye, uint32_t mask, uint32_t index)
{
    if (!index) return true;
    lr_gate *gate = &frame->scene.gates.items[index];
    if (gate->serial == frame->serial) return gate->open;
    const lr_site *site = lr_site_at(frame, gate->site);
    gate->serial = frame->serial;
    gate->sighted = false;
    gate->open = lr_gate_is_open(frame, eye, mask, gate->parent) &&
                 (!(site->traits & LR_TRAIT_MASKED) || site->node->mask & mask) &&
                 is_chosen(frame, eye, gate, site->parent);
    return gate->open;
}
