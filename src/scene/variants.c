// Variants, and the choice among them.
#include "scene/variants.h"

#include "base/dictionary.h"
#include "base/error.h"
#include "scene/clone.h"
#include <larch/visit.h>

static void dispose_variants(lr_object *object)
{
    lr_variants *variants = (lr_variants *)object;
    for (size_t i = 0; i < variants->list.count; i++) {
        lr_free(object->context, variants->list.items[i].name);
        lr_release(variants->list.items[i].state);
    }
    LR_LIST_FREE(object->context, &variants->list);
    lr_map_free(object->context, &variants->places.map);
    lr_release(variants->own);
}

typedef struct wanted_name {
    const lr_variants *variants;
    const char *name;
} wanted_name;

static bool has_name(lr_map_value place, const void *user)
{
    const wanted_name *wanted = user;
    return place.number && !strcmp(wanted->variants->list.items[place.number - 1].name, wanted->name);
}

static uint64_t hash_of(const char *name) { return lr_hash(name, strlen(name), 0); }

lr_variant *lr_find_variant(const lr_variants *variants, const char *name)
{
    const lr_map_value *place =
        variants && name ? lr_table_find(&variants->places, hash_of(name), has_name, &(wanted_name){variants, name})
                         : NULL;
    return place ? &variants->list.items[place->number - 1] : NULL;
}

static bool append(lr_variants *variants, const char *name, lr_state *state)
{
    lr_context *context = variants->component.object.context;
    char *copy = lr_copy_string(context, name);
    lr_map_value *place =
        copy && LR_RESERVE(context, &variants->list, variants->list.count + 1)
            ? lr_table_insert(context, &variants->places, hash_of(name), has_name, &(wanted_name){variants, name})
            : NULL;
    if (!place) {
        lr_free(context, copy);
        return lr_refuse_memory(context);
    }
    variants->list.items[variants->list.count++] = (lr_variant){copy, lr_retain(state)};
    place->number = variants->list.count;
    return true;
}

static bool clone_variants(const lr_component *component, lr_node *copy, lr_cloning *cloning)
{
    (void)cloning;
    const lr_variants *original = (const lr_variants *)component;
    lr_variants *made = lr_duplicate_component(component, sizeof *made, copy);
    if (!made) return false;
    memset(&made->list, 0, sizeof made->list);
    made->places = (lr_table){0};
    lr_retain(made->own);
    for (size_t i = 0; i < original->list.count; i++)
        if (!append(made, original->list.items[i].name, original->list.items[i].state)) return false;
    return true;
}

static const lr_component_class variants_class = {
    {"list of variants", dispose_variants}, .clone = clone_variants, .ignores_mesh = true};

lr_variants *lr_variants_of(const lr_node *node) { return lr_node_component(node, &variants_class); }

lr_state *lr_state_without_variant(const lr_node *node)
{
    const lr_variants *variants = lr_variants_of(node);
    return variants && variants->is_selected ? variants->own : node->state;
}

lr_state **lr_variant_state_at(const lr_node *node, size_t index)
{
    lr_variants *variants = node->extras ? lr_variants_of(node) : NULL;
    if (!variants || index > variants->list.count) return NULL;
    return index ? &variants->list.items[index - 1].state : &variants->own;
}

bool lr_node_add_variant(lr_node *node, const char *name, lr_state *state)
{
    if (!node) return false;
    lr_context *context = node->object.context;
    if (!name || (state && state->object.context != context))
        return lr_refuse(context, LR_ERROR_ARGUMENT, "a variant needs a name, and a state from its node's context");
    lr_variants *variants = lr_variants_of(node);
    if (!variants && !(variants = lr_node_attach(node, &variants_class, sizeof *variants))) return false;
    lr_variant *known = lr_find_variant(variants, name);
    if (!known && variants->list.count == LR_MAX_VARIANTS)
        return lr_refuse(context, LR_ERROR_LIMIT, "a node may have %d variants", LR_MAX_VARIANTS);
    if (!known) return append(variants, name, state);
    lr_retain(state);
    lr_release(known->state);
    known->state = state;
    return true;
}

typedef struct listing {
    const char **names;
    size_t capacity, count;
    lr_dictionary seen;
    bool failed;
} listing;

static lr_next list_own(const lr_visit *visit, void *user)
{
    listing *all = user;
    const lr_variants *variants = lr_variants_of(visit->node);
    for (size_t i = 0; variants && i < variants->list.count; i++) {
        const char *name = variants->list.items[i].name;
        lr_map_value *seen = lr_dictionary_insert(visit->node->object.context, &all->seen, lr_text_key(name, 0));
        if ((all->failed = !seen)) return LR_STOP;
        if (seen->number++) continue;
        if (all->count < all->capacity) all->names[all->count] = name;
        all->count++;
    }
    return LR_CONTINUE;
}

size_t lr_list_variants(lr_node *root, const char **names, size_t capacity)
{
    if (!root) return 0;
    listing all = {names, .capacity = names ? capacity : 0};
    const bool walked = lr_visit_nodes(root, list_own, &all);
    lr_dictionary_free(root->object.context, &all.seen);
    if (all.failed) lr_refuse_memory(root->object.context);
    return walked && !all.failed ? all.count : 0;
}

typedef struct request {
    const char *name;
    bool found, refused;
} request;

static lr_next look_for(const lr_visit *visit, void *user)
{
    request *asked = user;
    asked->found = lr_find_variant(lr_variants_of(visit->node), asked->name);
    return asked->found ? LR_STOP : LR_CONTINUE;
}

static lr_next select_own(const lr_visit *visit, void *user)
{
    request *asked = user;
    lr_variants *variants = lr_variants_of(visit->node);
    if (!variants) return LR_CONTINUE;
    const lr_variant *chosen = lr_find_variant(variants, asked->name);
    lr_state *own = lr_retain(lr_state_without_variant(visit->node)), *other = chosen ? chosen->state : NULL;
    if (!(asked->refused = !lr_node_set_state(visit->node, other ? other : own))) {
        lr_release(variants->own);
        variants->own = other ? lr_retain(own) : NULL;
        variants->is_selected = other;
    }
    lr_release(own);
    return asked->refused ? LR_STOP : LR_CONTINUE;
}

bool lr_select_variant(lr_node *root, const char *name)
{
    request asked = {.name = name};
    if (!root || (!lr_visit_nodes(root, look_for, &asked) && !asked.found)) return false;
    if (name && !asked.found)
        return lr_refuse(root->object.context, LR_ERROR_ARGUMENT, "the scene has no variant \"%s\"", name);
    return lr_visit_nodes(root, select_own, &asked) && !asked.refused;
}
