// Interns resolved states, and their materials apart from them. So states that differ only in colour share their
// pipelines, and changing a colour writes one row of the material table.
#include "compiled/compiler.h"
#include "scene/entry.h"
#include "shading/glsl/shader_pipeline.h"

// With more materials than this, a batch for each costs more than having every instance look up its own.
enum { MOST_MATERIALS_IN_BATCHES = 16 };

typedef struct state_key {
    const lr_compiled *scene;
    const lr_settings *settings;
    const lr_destination *destination;
    const lr_shader *shader;
    const lr_entry *material;
} state_key;

typedef struct material_key {
    const lr_compiled *scene;
    lr_entry *entry;
    uint32_t resolved;
} material_key;

// A user's shader reads the material as uniforms, so under one its values stay a part of the state.
static bool is_in_table(const state_key *key, const lr_entry *entry)
{
    return !key->shader && key->material && entry->setting == key->material->setting;
}

// All that a pipeline, or inheritance, depends on in a material.
static uint64_t material_class(const lr_entry *entry)
{
    return (uint64_t)lr_material_traits(entry->setting, entry->value) << 16 | entry->setting << 8 | entry->priority;
}

static uint64_t hash_state(const state_key *key)
{
    uint64_t sum = 0; // Each entry's hash covers its key, so their order adds nothing.
    for (uint32_t i = 0; i < key->settings->count; i++) {
        const lr_entry *entry = key->settings->entries[i];
        sum += is_in_table(key, entry) ? material_class(entry) : entry->hash;
    }
    return lr_hash(key->destination, sizeof *key->destination, sum);
}

static bool is_same_state(lr_map_value value, const void *wanted)
{
    const state_key *key = wanted;
    const lr_resolved_state *state = &key->scene->resolved_states.items[value.number];
    if (state->settings.count != key->settings->count ||
        memcmp(&state->destination, key->destination, sizeof *key->destination) != 0)
        return false;
    for (uint32_t i = 0; i < state->settings.count; i++) {
        const lr_entry *a = key->settings->entries[i], *b = state->settings.entries[i];
        bool by_class = is_in_table(key, a) && is_in_table(key, b);
        if (by_class ? material_class(a) != material_class(b) : !lr_entries_equal(a, b)) return false;
    }
    return true;
}

// The shader may be NULL.
// A depth range that runs backwards, a shader that reads or writes depths, and one whose vertices cannot be clipped to
// a slice: because later stages make them, or because it declares its own built-in outputs.
static bool needs_usual_depths(const state_key *key)
{
    const lr_depth *depth = lr_settings_value(key->settings, LR_SETTING_DEPTH, 0);
    const lr_shader_desc *desc = key->shader ? lr_shader_desc_of(key->shader) : NULL;
    for (size_t i = 0; desc && i < desc->source_count; i++)
        if (desc->sources[i].stage > LR_STAGE_FRAGMENT) return true;
    return depth->range_near > depth->range_far || lr_shader_has_text(key->shader, "gl_FragDepth") ||
           lr_shader_has_text(key->shader, "gl_FragCoord.z") || lr_shader_has_text(key->shader, "gl_FragCoord.xyz") ||
           lr_shader_has_text(key->shader, "gl_PerVertex") || lr_shader_has_text(key->shader, "gl_ClipDistance");
}

static lr_surface_kind kind_of(const state_key *key)
{
    const lr_settings *settings = key->settings;
    const lr_depth *depth = lr_settings_value(settings, LR_SETTING_DEPTH, 0);
    if (key->destination->subtree != LR_ROOT_SUBTREE || key->destination->edges_pass ||
        !lr_settings_on(settings, LR_MODE_DEPTH_TEST, 0) ||
        (depth->compare != LR_LESS && depth->compare != LR_LESS_OR_EQUAL) || depth->range_near != 0 ||
        depth->range_far != 1)
        return LR_SURFACE_OTHER;
    if (key->destination->sort == LR_SORT_FAR_TO_NEAR && lr_settings_on(settings, LR_MODE_BLEND, 0))
        return key->shader || lr_settings_on(settings, LR_MODE_STENCIL_TEST, 0) ? LR_SURFACE_OTHER
                                                                                : LR_SURFACE_TRANSPARENT;
    return !depth->write ? LR_SURFACE_OTHER : lr_transmits(settings) ? LR_SURFACE_GLASS : LR_SURFACE_SOLID;
}

static uint32_t find_state(lr_compiled *scene, const state_key *key)
{
    uint64_t hash = hash_state(key);
    lr_map_value *found = lr_table_insert(scene->context, &scene->state_table, hash, is_same_state, key);
    if (!found || found->number) return found ? (uint32_t)found->number : 0;
    if (!LR_RESERVE(scene->context, &scene->idle_states, scene->resolved_states.count + 2)) return 0;
    uint32_t index = LR_TAKE_SLOT(scene->context, &scene->resolved_states);
    if (!index) return 0;
    lr_resolved_state *state = &scene->resolved_states.items[index];
    *state =
        (lr_resolved_state){.hash = hash,
                            .destination = *key->destination,
                            .kind = (uint8_t)kind_of(key),
                            .has_shader = key->shader,
                            .wants_opengl = key->shader && !lr_shader_suits_programs(lr_shader_desc_of(key->shader)),
                            .reads_clock = lr_shader_has_text(key->shader, "osg_Frame") ||
                                           lr_shader_has_text(key->shader, "osg_SimulationTime"),
                            .needs_usual_depths = needs_usual_depths(key),
                            .blends_linearly = lr_blends_linearly(key->settings),
                            .transmits = lr_transmits(key->settings),
                            .casts_shadow = lr_settings_on(key->settings, LR_MODE_CAST_SHADOW, 0),
                            .receives_shadow = lr_settings_on(key->settings, LR_MODE_RECEIVE_SHADOW, 0)};
    scene->shader_count += state->has_shader;
    scene->opengl_shader_count += state->wants_opengl;
    scene->edges_count += state->destination.edges_pass;
    scene->clock_count += state->reads_clock;
    scene->linear_blend_count += state->blends_linearly;
    scene->transmit_count += state->transmits;
    scene->usual_depth_count += state->needs_usual_depths;
    found->number = index;
    return lr_settings_copy(scene->context, key->settings, &state->settings) ? index : 0;
}

void lr_free_resolved_state(lr_compiled *scene, uint32_t index)
{
    lr_resolved_state *state = &scene->resolved_states.items[index];
    scene->listener.state_freed(scene->listener.user, index);
    lr_settings_free(scene->context, &state->settings);
    lr_table_remove(&scene->state_table, state->hash, (lr_map_value){.number = index});
    scene->shader_count -= state->has_shader;
    scene->opengl_shader_count -= state->wants_opengl;
    scene->edges_count -= state->destination.edges_pass;
    scene->clock_count -= state->reads_clock;
    scene->linear_blend_count -= state->blends_linearly;
    scene->transmit_count -= state->transmits;
    scene->usual_depth_count -= state->needs_usual_depths;
    LR_FREE_SLOT(&scene->resolved_states, index);
}

// Meshes that are sorted by depth cannot be grouped by material, so there even two would break up the batches.
static void count_materials(lr_compiled *scene, lr_resolved_state *state, uint32_t count)
{
    scene->varying_count -= state->materials_vary;
    state->material_count = count;
    state->materials_vary = count > (state->destination.sort == LR_SORT_BY_STATE ? MOST_MATERIALS_IN_BATCHES : 1);
    scene->varying_count += state->materials_vary;
}

static uint64_t hash_material(const lr_entry *entry, uint32_t resolved) { return (entry ? entry->hash : 0) + resolved; }

static bool is_same_material(lr_map_value value, const void *wanted)
{
    const material_key *key = wanted;
    const lr_material_slot *slot = &key->scene->materials.items[value.number];
    return slot->resolved == key->resolved && (!key->entry || lr_entries_equal(slot->entry, key->entry));
}

static bool write_row(lr_compiled *scene, uint32_t index, const lr_settings *settings)
{
    size_t count = scene->materials.count;
    if (!LR_RESIZE(scene->context, &scene->material_rows, count) ||
        !LR_RESERVE(scene->context, &scene->changed_materials, count))
        return false;
    if (count == 2) scene->material_rows.items[0] = (lr_material_row){0};
    scene->material_rows.items[index] = lr_material_row_of(settings);
    lr_indices *changed = &scene->changed_materials;
    scene->all_materials_changed |= changed->count == count;
    if (!scene->all_materials_changed) changed->items[changed->count++] = index;
    return true;
}

uint32_t lr_intern_state(lr_compiled *scene, const lr_settings *settings, const lr_destination *destination)
{
    const lr_shader *shader = lr_settings_shader(settings);
    lr_entry *material = (lr_entry *)lr_settings_material(settings);
    material_key key = {scene, material,
                        find_state(scene, &(state_key){scene, settings, destination, shader, material})};
    if (!key.resolved) return 0;
    lr_map_value *found = lr_table_insert(scene->context, &scene->material_table,
                                          hash_material(key.entry, key.resolved), is_same_material, &key);
    if (!found) return 0;
    if (!found->number) {
        uint32_t index = LR_TAKE_SLOT(scene->context, &scene->materials);
        if (!index || !write_row(scene, index, settings)) return 0;
        scene->materials.items[index] =
            (lr_material_slot){key.entry ? lr_entry_retain(key.entry) : NULL, 0, key.resolved};
        lr_resolved_state *state = &scene->resolved_states.items[key.resolved];
        count_materials(scene, state, state->material_count + 1);
        found->number = index;
    }
    scene->materials.items[found->number].references++;
    return (uint32_t)found->number;
}

void lr_release_material(lr_compiled *scene, uint32_t index)
{
    lr_material_slot *slot = &scene->materials.items[index];
    if (--slot->references) return;
    lr_resolved_state *state = &scene->resolved_states.items[slot->resolved];
    count_materials(scene, state, state->material_count - 1);
    if (!state->material_count && !state->idle) {
        state->idle = true;
        scene->idle_states.items[scene->idle_states.count++] = slot->resolved;
    }
    lr_table_remove(&scene->material_table, hash_material(slot->entry, slot->resolved),
                    (lr_map_value){.number = index});
    if (slot->entry) lr_entry_release(scene->context, slot->entry);
    LR_FREE_SLOT(&scene->materials, index);
}

lr_material_table lr_compiled_take_materials(lr_compiled *scene)
{
    lr_material_table table = {scene->material_rows.items,
                               scene->all_materials_changed ? NULL : scene->changed_materials.items,
                               (uint32_t)scene->material_rows.count, (uint32_t)scene->changed_materials.count};
    scene->changed_materials.count = 0;
    scene->all_materials_changed = false;
    return table;
}
