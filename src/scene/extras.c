// What few nodes have: components, an update callback, properties, a label and a user's pointer.
#include "base/error.h"
#include "base/text.h"
#include "math/bounds.h"
#include "scene/clone.h"
#include "scene/kind.h"

#include <inttypes.h>
#include <larch/sensor.h>
#include <stdlib.h>
#include <string.h>

lr_node_extras *lr_node_extras_of(lr_node *node)
{
    if (!node) return NULL;
    if (node->extras) return node->extras;
    node->extras = lr_allocate(node->object.context, 1, sizeof *node->extras);
    if (node->extras)
        *node->extras = (lr_node_extras){.initial_sphere = lr_empty_sphere(), .initial_box = lr_empty_box()};
    else
        lr_refuse_memory(node->object.context);
    return node->extras;
}

bool lr_copy_extras(lr_node *copy, const lr_node *node)
{
    if (!node->extras) return true;
    lr_node_extras *extras = lr_node_extras_of(copy);
    if (!extras) return false;
    *extras = *node->extras;
    extras->ids = (lr_id_table){0};
    memset(&extras->components, 0, sizeof extras->components);
    memset(&extras->properties, 0, sizeof extras->properties);
    lr_context *context = node->object.context;
    bool whole = true;
    extras->lod_volume = lr_duplicate_part(context, extras->lod_volume, 1, sizeof *extras->lod_volume, &whole);
    for (size_t i = 0; whole && i < node->extras->properties.count; i++) {
        const lr_property *property = &node->extras->properties.items[i];
        whole = lr_node_append_property(copy, property->name, property->value, property->is_json);
    }
    return whole || lr_refuse_memory(context);
}

static void free_property(lr_context *context, const lr_property *property)
{
    lr_free(context, property->name);
    lr_free(context, property->value);
}

void lr_dispose_extras(lr_node *node)
{
    lr_context *context = node->object.context;
    lr_node_extras *extras = node->extras;
    if (!extras) return;
    for (size_t i = 0; i < extras->components.count; i++) lr_release(extras->components.items[i]);
    for (size_t i = 0; i < extras->properties.count; i++) free_property(context, &extras->properties.items[i]);
    LR_LIST_FREE(context, &extras->components);
    LR_LIST_FREE(context, &extras->properties);
    lr_free(context, extras->lod_volume);
    lr_map_free(context, &extras->ids.entries);
    lr_free(context, extras);
    node->extras = NULL;
}

bool lr_node_add_component(lr_node *node, lr_component *component)
{
    lr_node_extras *extras = component ? lr_node_extras_of(node) : NULL;
    if (!extras) return false;
    if (!LR_PUSH(node->object.context, &extras->components, component)) return lr_refuse_memory(node->object.context);
    lr_retain(component);
    lr_node_changed(node, LR_CHANGED_NODE, 0);
    return true;
}

void *lr_node_attach(lr_node *node, const lr_component_class *type, size_t size)
{
    lr_component *component = node ? lr_object_create(node->object.context, &type->base, size) : NULL;
    bool added = lr_node_add_component(node, component);
    lr_release(component);
    return added ? component : NULL;
}

void lr_node_remove_component(lr_node *node, lr_component *component)
{
    for (size_t i = 0; node->extras && i < node->extras->components.count; i++) {
        lr_component **place = &node->extras->components.items[i];
        if (*place != component) continue;
        memmove(place, place + 1, (--node->extras->components.count - i) * sizeof(lr_component *));
        lr_node_changed(node, LR_CHANGED_NODE, 0);
        lr_release(component);
        return;
    }
}

void *lr_node_component(const lr_node *node, const lr_component_class *type)
{
    for (size_t i = 0; node && node->extras && i < node->extras->components.count; i++)
        if (lr_class_of(node->extras->components.items[i]) == type) return node->extras->components.items[i];
    return NULL;
}

bool lr_node_needs_its_vertices(const lr_node *node)
{
    for (size_t i = 0; node->extras && i < node->extras->components.count; i++)
        if (!lr_class_of(node->extras->components.items[i])->ignores_mesh) return true;
    return false;
}

typedef struct callback {
    lr_component component;
    lr_update_fn update;
    void *user;
    double time;          // Of its latest run, or NAN.
    uint64_t turn;        // That run's.
    bool ran_for_picking; // No frame has used that run yet.
} callback;

// Picking shares the run of a frame at the same time, whichever of the two comes first. So do windows.
static void call_back(lr_component *component, const lr_tick *tick)
{
    callback *self = (callback *)component;
    const bool shared = tick->shares_since && self->turn > tick->shares_since;
    const bool has_run = tick->time == self->time && (tick->for_picking || self->ran_for_picking || shared);
    if (!has_run || (self->ran_for_picking && !tick->for_picking)) self->turn = tick->turn;
    self->ran_for_picking = tick->for_picking && (!has_run || self->ran_for_picking);
    self->time = tick->time;
    if (!has_run) self->update(tick->node, tick->time, self->user);
}

static bool clone_callback(const lr_component *component, lr_node *copy, lr_cloning *cloning)
{
    (void)cloning;
    const callback *self = (const callback *)component;
    return lr_node_on_update(copy, self->update, self->user);
}

static const lr_component_class CALLBACK = {
    .base = {"update callback", NULL}, .update = call_back, .clone = clone_callback};

bool lr_node_on_update(lr_node *node, lr_update_fn update, void *user)
{
    if (!node) return false;
    lr_component *old = lr_node_component(node, &CALLBACK);
    if (update) {
        callback *fresh = lr_node_attach(node, &CALLBACK, sizeof *fresh);
        if (!fresh) return false;
        fresh->update = update;
        fresh->user = user;
        fresh->time = NAN;
    }
    if (old) lr_node_remove_component(node, old);
    return true;
}

lr_update_fn lr_node_update_callback(const lr_node *node, void **user)
{
    const callback *own = lr_node_component(node, &CALLBACK);
    if (user) *user = own ? own->user : NULL;
    return own ? own->update : NULL;
}

bool lr_node_set_user_pointer(lr_node *node, void *pointer)
{
    lr_node_extras *extras = lr_node_extras_of(node);
    if (extras) extras->user_pointer = pointer;
    return extras;
}

void *lr_node_user_pointer(const lr_node *node) { return node && node->extras ? node->extras->user_pointer : NULL; }

static lr_property *find_property(const lr_node *node, const char *name)
{
    for (size_t i = 0; node && name && node->extras && i < node->extras->properties.count; i++)
        if (strcmp(node->extras->properties.items[i].name, name) == 0) return &node->extras->properties.items[i];
    return NULL;
}

bool lr_node_append_property(lr_node *node, const char *name, const char *value, bool is_json)
{
    lr_context *context = node->object.context;
    lr_property added = {lr_copy_string(context, name), lr_copy_string(context, value), is_json};
    if (added.name && added.value && lr_node_extras_of(node) && LR_PUSH(context, &node->extras->properties, added))
        return true;
    free_property(context, &added);
    return false;
}

static bool store_property(lr_node *node, const char *name, const char *value)
{
    lr_node_extras *extras = lr_node_extras_of(node);
    if (!extras) return false;
    lr_context *context = node->object.context;
    if (!name) return lr_refuse(context, LR_ERROR_ARGUMENT, "a property needs a name");
    lr_property *old = find_property(node, name);
    if (!value) {
        if (!old) return true;
        free_property(context, old);
        memmove(old, old + 1, (size_t)(extras->properties.items + --extras->properties.count - old) * sizeof *old);
        return true;
    }
    lr_property fresh = {.name = lr_copy_string(context, name), .value = lr_copy_string(context, value)};
    if (!fresh.name || !fresh.value || (!old && !LR_PUSH(context, &extras->properties, fresh))) {
        free_property(context, &fresh);
        return lr_refuse_memory(context);
    }
    if (old) {
        free_property(context, old);
        *old = fresh;
    }
    return true;
}

static const char label_property[] = "larch:label";

bool lr_node_set_property(lr_node *node, const char *name, const char *value)
{
    if (!store_property(node, name, value)) return false;
    if (strcmp(name, label_property) == 0) lr_node_changed(node, LR_CHANGED_LABEL, 0);
    return true;
}

bool lr_node_set_label(lr_node *node, uint32_t label)
{
    char digits[16];
    lr_print(digits, sizeof digits, "%" PRIu32, label);
    return node && (label == lr_node_label(node) || lr_node_set_property(node, label_property, label ? digits : NULL));
}

uint32_t lr_node_label(const lr_node *node)
{
    const char *digits = lr_node_property(node, label_property);
    return digits ? (uint32_t)strtoul(digits, NULL, 10) : 0;
}

const char *lr_node_property(const lr_node *node, const char *name)
{
    const lr_property *property = find_property(node, name);
    return property ? property->value : NULL;
}

const char *lr_node_property_name(const lr_node *node, size_t index)
{
    return node && node->extras && index < node->extras->properties.count ? node->extras->properties.items[index].name
                                                                          : NULL;
}
