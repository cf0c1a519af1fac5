// Unrolling a subtree into sites, and removing them again. Recursion is bounded by LR_MAX_DEPTH.
#include "frame/compiled.h"

// Sharing is what lets a small graph have 2^60 paths, so they are counted only once this much of it has been met.
enum { REPEATS_BEFORE_COUNTING = 1 << 18 };

uint32_t *lr_entry_for(lr_frame *frame, const void *object)
{
    lr_indices *table = &frame->scene.by_object;
    size_t id = ((const lr_object *)object)->id;
    if (id >= table->count) {
        if (!LR_RESERVE(frame->context, table, id + 1)) return NULL;
        size_t count = LR_MIN(table->capacity, id + 1024);
        memset(table->items + table->count, 0, (count - table->count) * sizeof *table->items);
        table->count = count;
    }
    return &table->items[id];
}

static bool has_double_positions(const lr_mesh *mesh)
{
    return mesh->present & 1u << LR_POSITION && mesh->buffers[0].type == LR_DOUBLE;
}

static uint8_t scope_traits(lr_scope scope) { return scope == LR_SCOPE_CHILDREN ? LR_TRAIT_SCOPED : 0; }

static uint8_t traits_of_kind(const lr_node *node)
{
    switch (node->kind) {
    case LR_NODE_MESH: return has_double_positions(lr_mesh_of(node)) ? LR_TRAIT_OWN_SPACE : 0;
    case LR_NODE_TRANSFORM:
        return LR_TRAIT_OWN_SPACE | (lr_transform_of(node)->path ? LR_TRAIT_PATH : 0) |
               (lr_transform_of(node)->absolute ? LR_TRAIT_ABSOLUTE : 0);
    case LR_NODE_LIGHT: return scope_traits(LR_NODE_DATA(lr_light_desc, node)->scope);
    case LR_NODE_PROJECTOR: return scope_traits(LR_NODE_DATA(lr_projector_desc, node)->scope);
    case LR_NODE_CLIP: return scope_traits(LR_NODE_DATA(lr_clip_desc, node)->scope);
    case LR_NODE_CAMERA: return node->flags & LR_NODE_VIEWPOINT ? 0 : LR_TRAIT_CAMERA;
    case LR_NODE_PROXY: return lr_proxy_of(node)->desc.loading == LR_PROXY_WHEN_SEEN ? LR_TRAIT_DEFERRED : 0;
    default: return 0;
    }
}

uint8_t lr_traits_of(const lr_node *node)
{
    uint8_t traits = traits_of_kind(node) | (node->mask != UINT32_MAX ? LR_TRAIT_MASKED : 0);
    for (size_t i = 0; node->extras && i < node->extras->components.count; i++) {
        const lr_component_class *type = lr_class_of(node->extras->components.items[i]);
        if (type->update || type->finish || type->work || type->is_moving) traits |= LR_TRAIT_LIVE;
    }
    return traits;
}

bool lr_reserve_site_children(lr_frame *frame, lr_site *site, size_t count)
{
    if (count <= (size_t)1 << site->capacity_bits) return true;
    int bits = 64 - __builtin_clzll(count - 1);
    uint32_t *many = lr_reallocate(frame->context, site->capacity_bits ? site->children.many : NULL, (size_t)1 << bits,
                                   sizeof *many);
    if (!many) return false;
    if (!site->capacity_bits) many[0] = site->children.only;
    site->children.many = many;
    site->capacity_bits = (uint8_t)bits;
    return true;
}

static bool adopt_node(lr_frame *frame, uint32_t index, lr_node *node)
{
    lr_compiled *scene = &frame->scene;
    uint32_t *first = lr_entry_for(frame, node);
    if (!first) return false;
    bool repeated = *first;
    if (!repeated) ((lr_node *)lr_retain(node))->flags |= LR_NODE_WATCHED;
    lr_site_at(frame, index)->node = node;
    LR_LINK(&scene->sites, twins, first, index);

    uint64_t paths;
    if (repeated && ++scene->repeats == REPEATS_BEFORE_COUNTING) frame->refused = !lr_count_paths(frame->root, &paths);
    return !frame->refused;
}

static bool add_gate(lr_frame *frame, uint32_t index, uint32_t child_index)
{
    lr_site *site = lr_site_at(frame, index);
    const lr_node *parent = lr_site_at(frame, site->parent)->node;
    bool chosen = parent && parent->slots;
    if (!chosen && !(site->traits & LR_TRAIT_MASKED)) return true;
    uint32_t gate = LR_TAKE_SLOT(frame->context, &frame->scene.gates);
    if (!gate) return false;
    frame->scene.gates.items[gate] = (lr_gate){.site = index, .child_index = child_index, .parent = site->gate};
    if (chosen) frame->scene.gates.items[gate].slot = parent->slots[child_index];
    site->gate = gate;
    return true;
}

static bool add_space(lr_frame *frame, uint32_t index)
{
    lr_site *site = lr_site_at(frame, index);
    if (site->traits & LR_TRAIT_PATH) site->flags |= LR_SITE_ANIMATED;
    if (site->traits & LR_TRAIT_CAMERA) site->flags &= ~LR_SITE_ANCHORED;
    if (lr_is_anchor(site)) site->flags |= LR_SITE_ANCHORED;
    if (lr_is_anchor(site) || site->traits & LR_TRAIT_CAMERA) site->space = 0;
    if (!(site->traits & LR_TRAIT_OWN_SPACE)) return true;
    if (!(site->space = LR_TAKE_SLOT(frame->context, &frame->scene.spaces))) return false;
    if (site->kind == LR_NODE_TRANSFORM) lr_compute_space(frame, index);
    return true;
}

// A camera's own state is outside its stage, so that the state's bin does not apply within.
static bool add_chains(lr_frame *frame, uint32_t index)
{
    lr_site *site = lr_site_at(frame, index);
    if (site->node->state && !(site->chain = lr_extend_chain(frame, site->chain, site->node->state, 0))) return false;
    if (!(site->traits & (LR_TRAIT_CAMERA | LR_TRAIT_SCOPED))) return true;
    return (site->chain = lr_extend_chain(frame, site->chain, NULL, index));
}

static bool add_record(lr_frame *frame, uint32_t index)
{
    lr_site *site = lr_site_at(frame, index);
    if (site->kind == LR_NODE_LOD) return (site->record = LR_TAKE_SLOT(frame->context, &frame->scene.details));
    if (site->traits & LR_TRAIT_PATH && !(lr_site_at(frame, site->parent)->flags & LR_SITE_ANIMATED)) {
        if (!(site->record = LR_TAKE_SLOT(frame->context, &frame->scene.tracks))) return false;
        frame->scene.tracks.items[site->record].site = index;
    }
    if (!(site->traits & LR_TRAIT_CAMERA)) return true;
    if (!(site->record = LR_TAKE_SLOT(frame->context, &frame->scene.layers))) return false;
    frame->scene.layers.items[site->record].site = index;
    return true;
}

bool lr_compile_child(lr_frame *frame, uint32_t parent, uint32_t child_index)
{
    uint32_t index = LR_TAKE_SLOT(frame->context, &frame->scene.sites);
    if (!index) return false;
    lr_site *site = lr_site_at(frame, index), *above = lr_site_at(frame, parent);
    lr_node *node = parent ? above->node->children[child_index] : frame->root;
    *site = (lr_site){.parent = parent,
                      .space = above->space,
                      .gate = above->traits & LR_TRAIT_CAMERA ? 0 : above->gate,
                      .chain = above->chain,
                      .kind = node->kind,
                      .traits = lr_traits_of(node),
                      .flags = (above->flags & (LR_SITE_ANCHORED | LR_SITE_ANIMATED | LR_SITE_PAGED)) |
                               (above->traits & LR_TRAIT_DEFERRED ? LR_SITE_PAGED : 0),
                      .depth = (uint16_t)(above->depth + 1)};
    lr_site_children(above)[child_index] = index;
    frame->scene.fixed_churn += !(site->flags & LR_SITE_PAGED);
    if (site->depth > LR_MAX_DEPTH) {
        frame->refused = true;
        return lr_refuse(frame->context, LR_ERROR_LIMIT, "the scene is nested more than %d deep", LR_MAX_DEPTH);
    }
    if (!adopt_node(frame, index, node) || !add_gate(frame, index, child_index) || !add_space(frame, index) ||
        !add_record(frame, index) || !add_chains(frame, index) || !lr_enrol(frame, index))
        return false;
    if ((site->kind == LR_NODE_MESH || site->traits & LR_TRAIT_DEFERRED) && !lr_add_occurrence(frame, index))
        return false;

    if (!lr_reserve_site_children(frame, site, node->child_count)) return false;
    site->child_count = node->child_count;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (!lr_compile_child(frame, index, i)) return false;
    if (node->child_count) lr_size_features(frame, index);
    return true;
}

void lr_remove_site(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    lr_site *site = lr_site_at(frame, index);
    const uint32_t *children = lr_site_children(site);
    for (uint32_t i = site->child_count; i-- > 0;)
        if (children[i]) lr_remove_site(frame, children[i]);
    if (site->capacity_bits) lr_free(frame->context, site->children.many);

    lr_withdraw(frame, index);
    scene->fixed_churn += !(site->flags & LR_SITE_PAGED);
    if (site->kind == LR_NODE_MESH || site->traits & LR_TRAIT_DEFERRED) lr_remove_occurrence(frame, site->record);
    if (site->kind == LR_NODE_LOD) LR_FREE_SLOT(&scene->details, site->record);
    if (site->kind == LR_NODE_TRANSFORM && site->record) LR_FREE_SLOT(&scene->tracks, site->record);
    if (site->traits & LR_TRAIT_CAMERA) lr_free_layer(frame, site->record);
    if (site->traits & LR_TRAIT_OWN_SPACE) LR_FREE_SLOT(&scene->spaces, site->space);
    if (site->gate && scene->gates.items[site->gate].site == index) LR_FREE_SLOT(&scene->gates, site->gate);
    for (uint32_t chain = site->chain, outer; chain != lr_site_at(frame, site->parent)->chain; chain = outer) {
        outer = scene->chains.items[chain].parent;
        lr_release_chain(frame, chain);
    }
    uint32_t *first = &scene->by_object.items[site->node->object.id];
    LR_UNLINK(&scene->sites, twins, first, index);
    if (!*first) lr_release(site->node);
    LR_FREE_SLOT(&scene->sites, index);
}
