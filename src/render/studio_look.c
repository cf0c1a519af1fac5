// Judges which light and effects suit a scene, by what it holds and not by its format.
#include "render/frame.h"

#include <larch/particles.h>

// Every frame judges anew, so it looks at no more than so many meshes, and at the edges of so many triangles.
enum { MOST_MESHES = 2048, MOST_TRIANGLES = 1 << 20 };

// Many of a designed shape's edges lie flat between two faces, and some are sharp. A scan lacks the first kind, and a
// smooth sculpture the second.
#define LEAST_FLAT_SHARE 0.15
#define LEAST_SHARP_SHARE 0.005

#define STUDIO_SHARE 0.6

typedef struct census {
    size_t triangles, lit, bare; // The last are lit, rigid and untextured.
    bool has_particles;
    uint32_t examples[MOST_MESHES]; // Draw instances of bare meshes.
    size_t example_count, example_triangles;
} census;

static bool is_lit(const lr_settings *settings)
{
    const lr_pbr_material *physical = lr_settings_find(settings, LR_SETTING_PBR, 0);
    return lr_settings_on(settings, LR_MODE_LIGHTING, 0) && !(physical && physical->unlit);
}

static bool is_textured(const lr_settings *settings)
{
    for (int unit = 0; unit < LR_MAX_TEXTURE_UNITS; unit++)
        if (lr_settings_texture(settings, unit)) return true;
    return false;
}

static void count_mesh(const lr_compiled *scene, const lr_mesh_slot *slot, census *found)
{
    const lr_draw_instance *draw = lr_draw_instance_at(scene, slot->first_user);
    const lr_resolved_state *state = lr_resolved_state_of(scene, draw->state_path);
    const lr_node *node = lr_node_instance_at(scene, draw->instance)->node;
    if (state->kind == LR_SURFACE_OTHER) return;
    found->has_particles |= lr_particles_desc_of(node) != NULL;
    if (draw->flags & (LR_DRAW_GENERATED | LR_DRAW_PLACED)) return;
    const size_t triangles = lr_mesh_triangle_count(slot->mesh);
    found->triangles += triangles;
    if (!triangles || state->has_shader || !is_lit(&state->settings)) return;
    found->lit += triangles;
    if (is_textured(&state->settings) || (node->extras && node->extras->components.count)) return;
    found->bare += triangles;
    if (found->example_triangles + triangles > MOST_TRIANGLES) return;
    found->example_triangles += triangles;
    found->examples[found->example_count++] = slot->first_user;
}

static bool has_own_lights(const lr_compiled *scene)
{
    const lr_indices *instances = &scene->lists[LR_POSITIONAL_NODES].instances;
    for (size_t i = 0; i < instances->count; i++) {
        const lr_node_instance *instance = lr_node_instance_at(scene, instances->items[i]);
        if (instance->kind == LR_NODE_LIGHT &&
            lr_resolved_state_of(scene, instance->state_path)->destination.subtree == LR_ROOT_SUBTREE)
            return true;
    }
    return false;
}

static bool looks_designed(const lr_compiled *scene, const census *found)
{
    size_t flat = 0, sharp = 0, all = 0;
    for (size_t i = 0; i < found->example_count; i++) {
        const lr_feature_edges *edges = scene->meshes.items[lr_draw_instance_at(scene, found->examples[i])->mesh].edges;
        flat += edges->flat_count;
        sharp += edges->sharp_count;
        all += edges->flat_count + edges->count;
    }
    return (double)flat > LEAST_FLAT_SHARE * (double)all && (double)sharp > LEAST_SHARP_SHARE * (double)all;
}

bool lr_add_studio_look(lr_compiled *scene, lr_render_desc *desc)
{
    desc->eye_dome = true; // It costs nothing where there are no points.
    census found = {0};
    for (size_t i = 1, step = scene->meshes.count / MOST_MESHES + 1; i < scene->meshes.count; i += step)
        if (scene->meshes.items[i].mesh && scene->meshes.items[i].first_user)
            count_mesh(scene, &scene->meshes.items[i], &found);
    // Smoke has many layers, whose order hardly shows.
    desc->depth_peeling |= !found.has_particles;
    if (!desc->lighting || 2 * found.lit <= found.triangles) return true;
    desc->ambient_occlusion = true;
    if (!has_own_lights(scene)) {
        // The studio and the sun would each light the scene fully.
        if (!desc->environment && !desc->environment_image) {
            desc->environment = LR_ENVIRONMENT_STUDIO;
            desc->environment_intensity *= STUDIO_SHARE;
        }
        desc->shadows = true;
    }
    // Lines would show the borders of tiles.
    if (scene->proxy_count || 2 * found.bare <= found.triangles) return true;
    if (!lr_compiled_find_edges(scene, found.examples, found.example_count)) return false;
    desc->feature_edges |= looks_designed(scene, &found);
    return true;
}
