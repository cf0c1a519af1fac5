// Gives each light that casts shadows a map, for the part of the scene that its camera sees. passes.c draws them.
#include "view/shadow_maps.h"

// Adds none if the light falls on nothing that is seen.
static bool add_map(lr_view_state *view, lr_camera_state *owner, lr_light light, uint32_t source)
{
    const lr_shadow_params *params = &view->findings.params.shadows;
    const lr_rect viewport = owner->camera.viewport;
    const bool is_sun = light.position.w == 0;
    lr_shadow_map map = {source, LR_MAX(viewport.width, viewport.height) > 512 ? 2048 : 1024, .columns = 1, .rows = 1,
                         .tiles.first = (uint32_t)view->shadow_tiles.count};
    if (!(is_sun ? lr_map_sun : lr_map_lamp)(view, owner, &light, &map)) return false;
    if (!map.tiles.count) return true;
    for (int i = 0; i < 2; i++) {
        map.shadow.tile_step[i] = 1.0f / (float)(i ? map.rows : map.columns);
        map.shadow.texel_step[i] = map.shadow.tile_step[i] / (float)map.side;
    }
    map.shadow.softness = (float)params->softness;
    map.shadow.unlit_share = (float)params->on_unlit;
    if (params->softness > 0) map.shadow.kind |= LR_SHADOW_SOFT;
    if (params->on_unlit > 0 && is_sun) map.shadow.kind |= LR_SHADOW_ON_UNLIT;
    owner->shadow_maps.count++;
    return LR_PUSH(view->context, &view->shadow_maps, map);
}

// The environments of one camera share a map for each light.
static bool shadow_light(lr_view_state *view, lr_camera_state *owner, uint32_t index, int light)
{
    lr_view_environment *environment = &view->environments.items[index];
    uint32_t source = environment->sources[light], map = owner->shadow_maps.first;
    while (map < view->shadow_maps.count && view->shadow_maps.items[map].source != source) map++;
    if (map == view->shadow_maps.count) {
        if (!add_map(view, owner, environment->record.values.lights[light], source)) return false;
        if (map == view->shadow_maps.count) return true;
        environment = &view->environments.items[index]; // The casters' environments may have moved it.
    }
    environment->record.values.shadows[light] = view->shadow_maps.items[map].shadow;
    environment->record.values.lights_shadowed |= 1u << light;
    environment->shadow_maps[light] = map;
    return true;
}

static bool finish_environment(lr_view_state *view, lr_camera_state *owner, uint32_t index)
{
    const lr_view_environment *before = &view->environments.items[index];
    if (before->finished) return true;
    uint8_t casting = before->record.values.outputs >> LR_OUTPUT_COLOR & 1 ? before->casting : 0;
    for (int light = 0; light < LR_MAX_LIGHTS; light++)
        if (casting >> light & 1 && !shadow_light(view, owner, index, light)) return false;
    lr_view_environment *environment = &view->environments.items[index];
    environment->finished = true;
    environment->key = lr_environment_key_of(&environment->record.values);
    return true;
}

bool lr_finish_environments(lr_view_state *view, uint32_t owner)
{
    lr_camera_state *camera = &view->cameras.items[owner];
    camera->shadow_maps.first = (uint32_t)view->shadow_maps.count;
    // With no scoped node, every item has the first one's environment.
    uint32_t count = view->scene->scope_count ? camera->items.count : LR_MIN(camera->items.count, 1);
    for (uint32_t i = 0, last_scope = UINT32_MAX, index; i < count; i++) {
        const lr_destination *destination = &lr_state_at(view, camera->items.first + i)->destination;
        if (destination->scope == last_scope) continue;
        last_scope = destination->scope;
        if (!lr_environment_for(view, destination, &index) || !finish_environment(view, camera, index)) return false;
    }
    return true;
}
