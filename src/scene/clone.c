// Cloning a subtree: first the nodes, then their components, and last the states and meshes that they no longer share.
#include "scene/clone.h"

#include "base/error.h"
#include "base/map.h"
#include "scene/kind.h"
#include "scene/variants.h"

#include <larch/image.h>

typedef struct node_pair {
    const lr_node *original;
    lr_node *copy;
} node_pair;

struct lr_cloning {
    lr_context *context;
    lr_map copies; // By the original's id. Each holds a reference.
    LR_LIST(node_pair) nodes;
    bool has_render_targets;
};

void *lr_copy_of(const lr_cloning *cloning, const void *original)
{
    const lr_map_value *known = original ? lr_map_find(&cloning->copies, ((const lr_object *)original)->id) : NULL;
    return known ? known->pointer : NULL;
}

void *lr_note_copy(lr_cloning *cloning, const void *original, void *copy)
{
    if (!copy) return NULL;
    lr_map_value *place = lr_map_insert(cloning->context, &cloning->copies, ((const lr_object *)original)->id);
    if (place) return place->pointer = copy;
    lr_release(copy);
    return lr_refuse_memory(cloning->context), NULL;
}

const lr_node *lr_cloned_root(const lr_cloning *cloning) { return cloning->nodes.items[0].original; }

bool lr_clone_state_too(lr_cloning *cloning, const lr_state *state)
{
    return !state || lr_copy_of(cloning, state) || lr_note_copy(cloning, state, lr_state_clone(state));
}

bool lr_clone_mesh_too(lr_cloning *cloning, const lr_mesh *mesh)
{
    return !mesh || lr_copy_of(cloning, mesh) || lr_note_copy(cloning, mesh, lr_mesh_clone(mesh));
}

bool lr_share_component(const lr_component *component, lr_node *copy, lr_cloning *cloning)
{
    (void)cloning;
    return lr_node_add_component(copy, (lr_component *)component);
}

void *lr_duplicate_component(const lr_component *component, size_t size, lr_node *node)
{
    lr_component *copy = lr_node_attach(node, lr_class_of(component), size);
    if (copy) memcpy(copy + 1, component + 1, size - sizeof *copy);
    return copy;
}

void *lr_duplicate_part(lr_context *context, const void *items, size_t count, size_t size, bool *whole)
{
    void *copy = items ? lr_duplicate(context, items, count, size) : NULL;
    if (items && !copy) *whole = lr_refuse_memory(context);
    return copy;
}

// Two cameras that drew into one image would each spoil the other's picture.
static bool replace_render_target(lr_cloning *cloning, lr_image **image)
{
    if (!*image) return true;
    cloning->has_render_targets = true;
    lr_image *copy = lr_copy_of(cloning, *image);
    if (!copy) {
        lr_image_info info = lr_image_describe(*image);
        copy = lr_image_create_target(cloning->context, info.width, info.height, info.format);
        if (!lr_note_copy(cloning, *image, copy) || !lr_image_set_name(copy, lr_image_name(*image))) return false;
    }
    lr_release(*image);
    *image = lr_retain(copy);
    return true;
}

// All but its children and its components.
static lr_node *clone_one_node(lr_cloning *cloning, const lr_node *node)
{
    lr_node *copy = lr_note_copy(cloning, node, lr_node_copy(node));
    if (!copy || !lr_copy_extras(copy, node)) return NULL;
    if (!LR_PUSH(cloning->context, &cloning->nodes, (node_pair){node, copy}))
        return lr_refuse_memory(cloning->context), NULL;
    if (node->kind != LR_NODE_CAMERA) return copy;
    lr_camera_desc *camera = LR_NODE_DATA(lr_camera_desc, copy);
    bool replaced =
        replace_render_target(cloning, &camera->color_image) && replace_render_target(cloning, &camera->depth_image);
    for (int i = 0; replaced && i < LR_MAX_EXTRA_COLORS; i++)
        replaced = replace_render_target(cloning, &camera->extra_color_images[i]);
    return replaced ? copy : NULL;
}

// Its child comes and goes with the view, and the copy of a child would stay for ever.
static bool is_paged(const lr_node *node)
{
    const lr_proxy_desc *proxy = lr_node_desc(node, LR_NODE_PROXY);
    return proxy && proxy->loading == LR_PROXY_WHEN_SEEN && proxy->file[0];
}

static lr_node *clone_nodes(lr_cloning *cloning, const lr_node *node, size_t depth)
{
    lr_node *copy = lr_copy_of(cloning, node);
    if (copy) return copy;
    if (depth > LR_MAX_DEPTH) return lr_refuse_depth(cloning->context), NULL;
    size_t count = is_paged(node) ? 0 : node->child_count;
    if (!(copy = clone_one_node(cloning, node)) || !lr_node_reserve_children(copy, count)) return NULL;
    for (size_t i = 0; i < count; i++) {
        lr_node *child = clone_nodes(cloning, node->children[i], depth + 1);
        if (!child || !lr_add_child(copy, child)) return NULL;
        if (node->slots) copy->slots[i] = node->slots[i];
    }
    return copy;
}

lr_node *lr_clone_subtree(lr_cloning *cloning, const lr_node *root) { return clone_nodes(cloning, root, 0); }

// A hook may add to the list of nodes.
static bool clone_components(lr_cloning *cloning)
{
    for (size_t i = 0; i < cloning->nodes.count; i++) {
        const node_pair pair = cloning->nodes.items[i];
        for (size_t k = 0; pair.original->extras && k < pair.original->extras->components.count; k++) {
            const lr_component *component = pair.original->extras->components.items[k];
            const lr_component_class *type = lr_class_of(component);
            if (!type->clone)
                return lr_refuse(cloning->context, LR_ERROR_UNSUPPORTED, "a %s cannot be cloned", type->base.name);
            if (!type->clone(component, pair.copy, cloning)) return false;
        }
    }
    return true;
}

static bool show_copied_render_targets(lr_cloning *cloning, const lr_state *state)
{
    for (int unit = 0; state && unit < LR_MAX_TEXTURE_UNITS; unit++) {
        const lr_texture *shown = lr_state_get(state, LR_SETTING_TEXTURE, unit);
        if (!shown) continue;
        lr_texture texture = *shown;
        bool changed = false;
        for (size_t face = 0; face < LR_COUNT_OF(texture.images); face++) {
            lr_image *copy = lr_copy_of(cloning, texture.images[face]);
            if (copy) texture.images[face] = copy, changed = true;
        }
        if (changed && !(lr_clone_state_too(cloning, state) &&
                         lr_state_set(lr_copy_of(cloning, state), LR_SETTING_TEXTURE, unit, &texture)))
            return false;
    }
    return true;
}

// Lends the state that a copy is to have in place of this one, which may be NULL. False if refused.
static bool choose_state(lr_cloning *cloning, lr_state *state, bool is_owned, lr_state **chosen)
{
    if ((is_owned && !lr_clone_state_too(cloning, state)) ||
        (cloning->has_render_targets && !show_copied_render_targets(cloning, state)))
        return false;
    lr_state *copy = lr_copy_of(cloning, state);
    *chosen = copy ? copy : state;
    return true;
}

static bool give_own_states_and_meshes(lr_cloning *cloning, lr_clone_parts parts)
{
    for (size_t i = 0; i < cloning->nodes.count; i++) {
        lr_node *copy = cloning->nodes.items[i].copy;
        const lr_mesh *mesh = copy->kind == LR_NODE_MESH ? lr_mesh_of(copy) : NULL;
        // A mirror's front face is rewritten when an animated scale above it changes its sign.
        const bool owns_state = parts & LR_CLONE_STATES || copy->flags & LR_NODE_MIRRORS;
        lr_state *state, **place;
        if (!choose_state(cloning, copy->state, owns_state, &state) ||
            (parts & LR_CLONE_MESHES && !lr_clone_mesh_too(cloning, mesh)))
            return false;
        if (state != copy->state) lr_node_set_state(copy, state);
        if (lr_copy_of(cloning, mesh)) lr_node_set_mesh(copy, lr_copy_of(cloning, mesh));
        for (size_t k = 0; (place = lr_variant_state_at(copy, k)); k++) {
            if (!choose_state(cloning, *place, owns_state, &state)) return false;
            lr_retain(state);
            lr_release(*place);
            *place = state;
        }
    }
    return true;
}

lr_node *lr_clone(lr_node *root, lr_clone_parts parts)
{
    if (!root) return NULL;
    lr_cloning cloning = {.context = root->object.context};
    if (parts & ~(unsigned)LR_CLONE_DEEP)
        return lr_refuse(cloning.context, LR_ERROR_ARGUMENT, "%d is not a set of lr_clone_parts", parts), NULL;
    lr_node *copy = lr_clone_subtree(&cloning, root);
    copy = copy && clone_components(&cloning) && give_own_states_and_meshes(&cloning, parts) ? lr_retain(copy) : NULL;

    size_t cursor = 0;
    for (lr_map_value *made; (made = lr_map_next(&cloning.copies, &cursor, NULL));) lr_release(made->pointer);
    lr_map_free(cloning.context, &cloning.copies);
    LR_LIST_FREE(cloning.context, &cloning.nodes);
    return copy;
}
