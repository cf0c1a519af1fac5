// Making equal states one, and equal meshes one.
#include "base/error.h"
#include "ops/optimize.h"
#include "scene/variants.h"

#include <string.h>

static size_t size_of(const lr_mesh *mesh, const lr_mesh_buffer *buffer)
{
    return lr_element_size(buffer) * (buffer->overall ? 1 : mesh->vertex_count);
}

static uint64_t hash_mesh(const lr_mesh *mesh)
{
    uint64_t hash = mesh->index_count ? lr_hash(mesh->indices->bytes, mesh->index_count * sizeof(uint32_t), 0) : 0;
    for (uint32_t s = 0; s < mesh->set_count; s++)
        hash = lr_hash((uint32_t[]){mesh->sets[s].mode, mesh->sets[s].first, mesh->sets[s].count}, 3 * sizeof(uint32_t),
                       hash);
    for (int i = 0; i < __builtin_popcount(mesh->present); i++)
        hash = lr_hash(mesh->buffers[i].blob->bytes, size_of(mesh, &mesh->buffers[i]), hash);
    return hash;
}

static bool meshes_equal(const lr_mesh *a, const lr_mesh *b)
{
    if (a->present != b->present || a->vertex_count != b->vertex_count || a->set_count != b->set_count ||
        a->index_count != b->index_count)
        return false;
    for (uint32_t s = 0; s < a->set_count; s++) {
        const lr_primitive_set *p = &a->sets[s], *q = &b->sets[s];
        if (p->mode != q->mode || p->indexed != q->indexed || p->first != q->first || p->count != q->count ||
            p->instances != q->instances)
            return false;
    }
    for (int i = 0; i < __builtin_popcount(a->present); i++) {
        const lr_mesh_buffer *p = &a->buffers[i], *q = &b->buffers[i];
        if (!lr_same_layout(p, q) || memcmp(p->blob->bytes, q->blob->bytes, size_of(a, p)) != 0) return false;
    }
    return a->index_count == 0 || memcmp(a->indices->bytes, b->indices->bytes, a->index_count * sizeof(uint32_t)) == 0;
}

static const char *name_of(const lr_state *state) { return state->name ? state->name : ""; }

static bool is_equal_state(lr_map_value known, const void *wanted)
{
    const lr_state *a = known.pointer, *b = wanted;
    return lr_settings_equal(&a->settings, &b->settings) && strcmp(name_of(a), name_of(b)) == 0;
}

static bool is_equal_mesh(lr_map_value known, const void *wanted) { return meshes_equal(known.pointer, wanted); }

static bool share_state(lr_table *firsts, lr_node *node)
{
    lr_context *context = node->object.context;
    lr_state *state = node->state;
    if (lr_leftovers_matter(state->leftovers)) return true;
    uint64_t hash = lr_hash(name_of(state), strlen(name_of(state)), lr_settings_hash(&state->settings));
    lr_map_value *first = lr_table_insert(context, firsts, hash, is_equal_state, state);
    if (!first) return lr_refuse_memory(context);
    if (first->pointer)
        lr_node_set_state(node, first->pointer);
    else
        first->pointer = state;
    return true;
}

// `choices` remembers each old mesh's replacement, so that one with many nodes is read only once.
static bool share_mesh(lr_table *firsts, lr_map *choices, lr_node *node)
{
    lr_context *context = node->object.context;
    lr_mesh *mesh = lr_mesh_of(node);
    lr_map_value *choice = lr_map_insert(context, choices, mesh->object.id);
    if (!choice) return lr_refuse_memory(context);
    if (!choice->pointer) {
        lr_map_value *first = lr_table_insert(context, firsts, hash_mesh(mesh), is_equal_mesh, mesh);
        if (!first) return lr_refuse_memory(context);
        if (!first->pointer) first->pointer = mesh;
        choice->pointer = first->pointer;
    }
    return choice->pointer == mesh || lr_node_set_mesh(node, choice->pointer);
}

// A program may find a named node, or be called for one, and edit its state: that must not reach other nodes.
static bool may_be_edited(const lr_node *node)
{
    return node->name || node->flags & LR_NODE_DYNAMIC || (node->extras && node->extras->components.count);
}

// Channels and programs reach a state through one of its nodes, and all the others must follow.
static bool list_editable_states(const lr_survey *survey, lr_map *editable)
{
    bool fits = true;
    for (size_t i = 0; fits && i < survey->nodes.count; i++) {
        const lr_node *node = survey->nodes.items[i];
        if (!may_be_edited(node)) continue;
        lr_state *const *state = &node->state;
        for (size_t k = 0; fits && state; state = lr_variant_state_at(node, k++))
            fits = !*state || lr_map_insert(survey->context, editable, (*state)->object.id);
    }
    return fits || lr_refuse_memory(survey->context);
}

bool lr_share_equals(const lr_survey *survey)
{
    lr_table states = {0}, meshes = {0};
    lr_map choices = {0}, editable = {0};
    bool done = list_editable_states(survey, &editable);
    for (size_t i = 0; done && i < survey->nodes.count; i++) {
        lr_node *node = survey->nodes.items[i];
        // Meshes are drawn in groups by their state objects, so sharing one changes their order.
        bool ordered = lr_usage_of(survey, node).cautions & LR_ORDER_BELOW;
        if (node->state && !ordered && !lr_map_find(&editable, node->state->object.id))
            done = share_state(&states, node);
        if (done && node->kind == LR_NODE_MESH && !(lr_usage_of(survey, lr_mesh_of(node)).cautions & LR_KEEP_VERTICES))
            done = share_mesh(&meshes, &choices, node);
    }
    lr_map_free(survey->context, &states.map);
    lr_map_free(survey->context, &meshes.map);
    lr_map_free(survey->context, &choices);
    lr_map_free(survey->context, &editable);
    return done;
}
