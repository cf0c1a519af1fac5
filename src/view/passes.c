// Plans a frame's passes. Every pass starts here: for each view, those of its cameras in their order, each after the
// shadow maps that it reads.
#include "image/image.h"
#include "spatial/radix_sort.h"
#include "view/planner.h"

enum { CLEAR_ALL = LR_CLEAR_COLOR | LR_CLEAR_DEPTH | LR_CLEAR_STENCIL, COLOR = 1 << LR_OUTPUT_COLOR };

// One that covers its target, and as yet clears and draws nothing.
static lr_pass pass_to(lr_render_target target)
{
    lr_pass pass = {.target = target,
                    .region = {0, 0, target.width, target.height},
                    .viewport = {0, 0, target.width, target.height},
                    .clear_depth = 1,
                    .projection = lr_mat4_identity(),
                    .view = lr_mat4_identity(),
                    .depth_range = {0, 1},
                    .line_scale = 1};
    for (int i = 0; i < LR_OUTPUT_COUNT; i++) pass.outputs |= (target.outputs[i] != NULL) << i;
    return pass;
}

static lr_render_target target_of_images(lr_texture_record *color, lr_texture_record *depth, lr_depth_format format)
{
    const lr_image *image = (color ? color : depth)->images[0];
    return (lr_render_target){{[LR_OUTPUT_COLOR] = color}, depth, format, image->width, image->height, .samples = 1};
}

lr_pass lr_pass_to_image(lr_texture_record *image, lr_output output, lr_depth_format depth_format)
{
    lr_render_target target = target_of_images(image, NULL, depth_format);
    target.outputs[LR_OUTPUT_COLOR] = NULL;
    target.outputs[output] = image;
    return pass_to(target);
}

static bool plan_shadow_tile(lr_planner *planner, lr_view_state *view, size_t index, int place)
{
    const lr_shadow_map *map = &view->shadow_maps.items[index];
    const lr_shadow_tile *tile = &view->shadow_tiles.items[map->tiles.first + place];
    lr_pass pass = pass_to(target_of_images(NULL, view->shadow_targets.items[index], LR_FIXED_DEPTH));
    pass.region = (lr_rect){place % map->columns * map->side, place / map->columns * map->side, map->side, map->side};
    pass.viewport = (lr_rect){0, 0, map->side, map->side};
    pass.clear = LR_CLEAR_DEPTH;
    pass.projection = tile->projection;
    pass.view = tile->view;
    if (!lr_add_pass(planner, &pass)) return false;
    for (uint32_t i = 0; i < tile->groups.count; i++) {
        const lr_caster_group *group = &view->caster_groups.items[tile->groups.first + i];
        if (!lr_group_items(planner, view, group->items) ||
            !lr_add_batches(planner, view, group->items, group->environment))
            return false;
    }
    return true;
}

// Gives each of the view's shadow maps an image, and hands those to the environments that read them.
static bool attach_shadow_maps(lr_planner *planner, lr_view_state *view)
{
    if (!LR_GROW_ZEROED(view->context, &view->shadow_targets, view->shadow_maps.count)) return false;
    for (size_t i = 0; i < view->shadow_maps.count; i++) {
        const lr_shadow_map *map = &view->shadow_maps.items[i];
        if (!lr_use_attachment(planner, &view->shadow_targets.items[i], map->columns * map->side, map->rows * map->side,
                               LR_PIXELS_DEPTH))
            return false;
    }
    for (size_t i = 0; i < view->environments.count; i++) {
        lr_view_environment *environment = &view->environments.items[i];
        for (int light = 0; light < LR_MAX_LIGHTS; light++)
            if (environment->record.values.lights_shadowed >> light & 1)
                environment->record.textures[light] = view->shadow_targets.items[environment->shadow_maps[light]];
    }
    return true;
}

static bool attach_camera_images(lr_planner *planner, const lr_view_state *view)
{
    for (size_t i = 1; i < view->cameras.count; i++) {
        const lr_camera_state *camera = &view->cameras.items[i];
        lr_camera_images *images = &planner->camera_images.items[camera->subtree];
        if (!lr_use_image(planner, &images->color, camera->desc->color_image) ||
            !lr_use_image(planner, &images->depth, camera->desc->depth_image))
            return false;
        for (int k = 0; k < LR_MAX_EXTRA_COLORS; k++)
            if (!lr_use_image(planner, &images->extra_colors[k], camera->desc->extra_color_images[k])) return false;
    }
    return true;
}

void lr_look_through(lr_pass *pass, const lr_camera_state *camera)
{
    pass->viewport = camera->camera.viewport;
    pass->projection = camera->camera.projection;
    pass->view = camera->camera.view;
    pass->line_scale = (float)camera->camera.pixel_scale;
    pass->usual_near_depth = camera->usual_near_depth;
}

// The first pass of a camera that owns its passes.
static lr_pass opening_pass(const lr_planner *planner, const lr_view_state *view, const lr_camera_state *owner)
{
    const lr_view_params *params = &view->findings.params;
    const lr_camera_desc *desc = owner->desc;
    const lr_camera_images *images = &planner->camera_images.items[owner->subtree];
    const bool reversed = view->reversed_depth && !images->depth;
    lr_pass pass = pass_to(lr_draws_into_images(owner) ? target_of_images(images->color, images->depth,
                                                                          reversed ? LR_FLOAT_DEPTH : LR_FIXED_DEPTH)
                                                       : planner->picture);
    if (pass.target.is_picture) {
        pass.region = params->viewport;
        pass.locked_channels = params->locked_channels;
    } else {
        memcpy(pass.target.extra_colors, images->extra_colors, sizeof images->extra_colors);
    }
    pass.outputs = view->environments.items[owner->environment].record.values.outputs;
    lr_look_through(&pass, owner);
    pass.reversed_depth = reversed;

    lr_clear_desc clear = desc ? desc->clear : (lr_clear_desc){params->background, CLEAR_ALL};
    if (owner->clear) clear = *LR_NODE_DATA(lr_clear_desc, lr_node_instance_at(view->scene, owner->clear)->node);
    pass.clear = clear.buffers & CLEAR_ALL;
    pass.clear_color = clear.color;
    if (desc) {
        pass.clear_depth = (float)desc->clear_depth;
        pass.clear_stencil = desc->clear_stencil;
    } else {
        pass.clear_color.a = params->background.a;
        if (params->overlay) pass.clear &= ~LR_CLEAR_COLOR;
        if (params->transparent) pass.clear_color = (lr_color){0, 0, 0, 0};
    }
    return pass;
}

bool lr_add_items(lr_planner *planner, lr_view_state *view, const lr_camera_state *camera, lr_span items,
                  uint32_t environment)
{
    return camera->split ? lr_add_sliced_batches(planner, view, camera, items, environment)
                         : lr_add_batches(planner, view, items, environment);
}

// Adds the opening pass. Before it come the images that effects read, and after its clearing the backdrop.
static bool open_passes(lr_planner *planner, lr_view_state *view, const lr_camera_state *owner, lr_pass *pass)
{
    const lr_view_params *params = &view->findings.params;
    if (owner->desc) return lr_add_pass(planner, pass);
    if (!lr_plan_darkening(planner, view, *pass) || !lr_plan_behind_glass(planner, view, *pass) ||
        !lr_plan_layer_bounds(planner, view, *pass) || !lr_add_pass(planner, pass))
        return false;
    if (!params->light.shown || params->transparent || !(pass->clear & LR_CLEAR_COLOR) || !(pass->outputs & COLOR))
        return true;
    pass->clear = 0;
    return lr_plan_backdrop(planner, view, pass, owner->environment) && lr_add_pass(planner, pass);
}

static bool is_peeled(const lr_view_state *view, size_t position)
{
    return view->layer_twins && lr_state_at(view, position)->kind == LR_SURFACE_TRANSPARENT;
}

// Nested cameras' items are sorted among the owner's, so each run of one camera's items is a pass. A run that is peeled
// lies in one bin.
static uint32_t end_of_run(const lr_view_state *view, const lr_camera_state *owner, uint32_t first, uint32_t limit)
{
    if (!owner->has_nested && !view->layer_twins) return limit;
    const lr_destination *leader = &lr_state_at(view, first)->destination;
    const bool peeled = is_peeled(view, first);
    uint32_t end = first + 1;
    while (end < limit && lr_state_at(view, end)->destination.subtree == leader->subtree &&
           is_peeled(view, end) == peeled && (!peeled || lr_share_a_bin(leader, &lr_state_at(view, end)->destination)))
        end++;
    return end;
}

// The owner's first items join its opening pass, which is then the latest.
static bool plan_runs(lr_planner *planner, lr_view_state *view, const lr_camera_state *owner, lr_pass pass,
                      uint32_t first, uint32_t limit, bool joins)
{
    for (uint32_t end; first < limit; first = end, joins = false) {
        end = end_of_run(view, owner, first, limit);
        const lr_camera_state *camera = lr_camera_of_subtree(view, lr_state_at(view, first)->destination.subtree);
        const lr_span run = {first, end - first};
        lr_look_through(&pass, camera);
        if (is_peeled(view, first) ? !lr_plan_layers(planner, view, pass, run)
                                   : !(((joins && camera == owner) || lr_add_pass(planner, &pass)) &&
                                       lr_add_items(planner, view, camera, run, LR_NO_ENVIRONMENT)))
            return false;
    }
    return true;
}

// Feature edges come after the last surface that can hide them, so that those that are transparent lie over them.
static uint32_t place_of_edges(const lr_view_state *view, lr_span items)
{
    uint32_t end = items.first + items.count;
    while (end > items.first && !(lr_state_at(view, end - 1)->kind & (LR_SURFACE_SOLID | LR_SURFACE_GLASS))) end--;
    return end;
}

static bool plan_items(lr_planner *planner, lr_view_state *view, const lr_camera_state *owner)
{
    lr_pass pass = opening_pass(planner, view, owner);
    if (!lr_sort_items(planner, view, owner) || !open_passes(planner, view, owner, &pass)) return false;
    pass.clear = 0;
    const bool has_edges = !owner->desc && view->edge_twins;
    const uint32_t limit = owner->items.first + owner->items.count;
    const uint32_t pause = has_edges ? place_of_edges(view, owner->items) : limit;
    return plan_runs(planner, view, owner, pass, owner->items.first, pause, true) &&
           (!has_edges || lr_plan_edges(planner, view, pass)) &&
           plan_runs(planner, view, owner, pass, pause, limit, false) &&
           (owner->desc || lr_plan_layer_depths(planner, view, pass)) &&
           lr_plan_markings(planner, view, owner->owner, pass);
}

static bool plan_camera(lr_planner *planner, lr_view_state *view, uint32_t owner);

// Recursion is bounded by the depth of the scene.
static bool plan_inner_cameras(lr_planner *planner, lr_view_state *view, uint32_t owner, lr_camera_order order)
{
    uint32_t end = owner + 1, count = 0;
    while (lr_is_under_camera(view, end, owner)) end++;
    if (end == owner + 1) return true;
    uint64_t *words = lr_arena_allocate(&view->arena, 2 * (size_t)(end - owner), sizeof *words);
    if (!words) return false;
    for (uint32_t index = owner + 1; index < end; index++) {
        const lr_camera_state *camera = &view->cameras.items[index];
        if (camera->desc->order == order && view->cameras.items[camera->outer].owner == owner)
            words[count++] = lr_sort_word((uint32_t)camera->desc->order_number ^ 1u << 31, index);
    }
    lr_radix_sort(words, words + count, count);
    for (uint32_t i = 0; i < count; i++)
        if (!plan_camera(planner, view, (uint32_t)words[i])) return false;
    return true;
}

static bool plan_camera(lr_planner *planner, lr_view_state *view, uint32_t owner)
{
    if (!plan_inner_cameras(planner, view, owner, LR_CAMERA_BEFORE)) return false;
    lr_span maps = view->cameras.items[owner].shadow_maps;
    for (uint32_t i = maps.first; i < maps.first + maps.count; i++)
        for (int place = 0; place < (int)view->shadow_maps.items[i].tiles.count; place++)
            if (!plan_shadow_tile(planner, view, i, place)) return false;
    return plan_items(planner, view, &view->cameras.items[owner]) &&
           plan_inner_cameras(planner, view, owner, LR_CAMERA_AFTER);
}

// A clear node may spare buffers, to keep what an earlier camera drew. The last frame must not show through.
static bool plan_initial_clear(lr_planner *planner, const lr_view_state *view)
{
    lr_camera_state own = view->cameras.items[0];
    if (!own.clear) return true;
    const uint32_t cleared = opening_pass(planner, view, &own).clear;
    own.clear = 0;
    lr_pass pass = opening_pass(planner, view, &own);
    return pass.clear == cleared || lr_add_pass(planner, &pass);
}

// A picture without a background is blended as the programs that show it will blend it.
static void allow_linear_blending(const lr_planner *planner, lr_view_state *view)
{
    const lr_texture_record *colors = planner->picture.outputs[LR_OUTPUT_COLOR];
    if (!colors || !colors->images[0]->blends_linearly || view->findings.params.transparent) return;
    for (lr_view_environment *at = view->environments.items, *end = at + view->environments.count; at < end; at++)
        at->key.view.blends_linearly = at->record.values.view.blends_linearly = at->key.alpha_is_coverage;
}

// Each one's twins keep what the ones before have done to the environments.
static bool prepare_effects(lr_planner *planner, lr_view_state *view)
{
    return lr_prepare_darkening(planner, view) && lr_prepare_glass(planner, view) && lr_prepare_layers(planner, view) &&
           lr_prepare_edges(view);
}

static bool plan_view(lr_planner *planner, lr_view_state *view)
{
    planner->is_surrounded = false;
    allow_linear_blending(planner, view);
    return attach_camera_images(planner, view) && attach_shadow_maps(planner, view) && prepare_effects(planner, view) &&
           plan_initial_clear(planner, view) && plan_camera(planner, view, 0) &&
           (!planner->is_surrounded || lr_attach_surroundings(planner, view));
}

// Views need not cover the picture, nor all want the same outputs. What none of them draws is 0.
static bool plan_blank_picture(lr_planner *planner, lr_view_state *const *views, size_t count)
{
    const lr_view_params *first = &views[0]->findings.params;
    if (count == 1 && !first->overlay && first->viewport.width == planner->picture.width &&
        first->viewport.height == planner->picture.height)
        return true;
    lr_pass pass = pass_to(planner->picture);
    pass.clear = LR_CLEAR_COLOR;
    return lr_add_pass(planner, &pass);
}

// The picture gets an attachment for each output that some view wants.
static bool attach_picture(lr_planner *planner, const lr_picture_params *params, lr_view_state *const *views,
                           size_t count)
{
    lr_texture_record **own = planner->picture_outputs[params->aside];
    uint32_t outputs = 0;
    bool reversed = false;
    for (size_t i = 0; i < count; i++) {
        outputs |= views[i]->findings.params.outputs;
        reversed |= views[i]->reversed_depth;
    }
    planner->has_ids = outputs >> LR_OUTPUT_ID & 1;
    planner->picture = (lr_render_target){.depth_format = reversed ? LR_FLOAT_DEPTH : LR_FIXED_DEPTH,
                                          .width = params->width,
                                          .height = params->height,
                                          .samples = outputs == COLOR ? LR_MAX(params->samples, 1) : 1,
                                          .is_picture = true};
    const lr_pixel_format formats[] = {[LR_OUTPUT_COLOR] = params->color_format,
                                       [LR_OUTPUT_ID] = LR_PIXELS_ID,
                                       [LR_OUTPUT_NORMAL] = LR_PIXELS_RGB_FLOAT,
                                       [LR_OUTPUT_DISTANCE] = LR_PIXELS_FLOAT};
    const bool linear = views[0]->scene->linear_blend_count && params->color_format == LR_PIXELS_RGBA;
    if (outputs & COLOR && own[LR_OUTPUT_COLOR] && own[LR_OUTPUT_COLOR]->images[0]->blends_linearly != linear)
        lr_use_image(planner, &own[LR_OUTPUT_COLOR], NULL);
    for (int i = 0; i < LR_OUTPUT_COUNT; i++) {
        if (!(outputs >> i & 1)) continue;
        if (!lr_use_attachment(planner, &own[i], params->width, params->height, formats[i])) return false;
        own[i]->images[0]->blends_linearly = linear && i == LR_OUTPUT_COLOR;
        planner->picture.outputs[i] = own[i];
    }
    return true;
}

static bool begin_list(lr_planner *planner, const lr_compiled *scene)
{
    return lr_begin_batches(planner, scene) &&
           LR_GROW_ZEROED(planner->context, &planner->states, scene->resolved_states.count) &&
           LR_GROW_ZEROED(planner->context, &planner->camera_images, scene->subtrees.count);
}

const lr_draw_list *lr_plan_passes(lr_planner *planner, const lr_compiled *scene, lr_material_table materials,
                                   const lr_picture_params *picture, lr_view_state *const *views, size_t count)
{
    if (!begin_list(planner, scene) || !attach_picture(planner, picture, views, count) ||
        !plan_blank_picture(planner, views, count))
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!plan_view(planner, views[i])) return NULL;
    planner->list = (lr_draw_list){.time = scene->time,
                                   .time_step = planner->list.serial ? scene->time - planner->list.time : 0,
                                   .serial = planner->list.serial + 1,
                                   .passes = planner->passes.items,
                                   .batches = planner->batches.items,
                                   .states = planner->batch_states.items,
                                   .draws = planner->draws.items,
                                   .instances = planner->instances.items,
                                   .placements = planner->has_placements ? planner->placements.items : NULL,
                                   .ids = planner->has_ids ? planner->ids.items : NULL,
                                   .material_rows = planner->has_material_rows ? planner->material_rows.items : NULL,
                                   .pass_count = (uint32_t)planner->passes.count,
                                   .batch_count = (uint32_t)planner->batches.count,
                                   .state_count = (uint32_t)planner->batch_states.count,
                                   .draw_count = (uint32_t)planner->draws.count,
                                   .instance_count = planner->instance_count,
                                   .matrix_count = (uint32_t)planner->instances.count,
                                   .transforms = lr_transforms_of(scene),
                                   .awaited = picture->awaited,
                                   .materials = materials,
                                   .readbacks = picture->readbacks,
                                   .new_textures = planner->new_textures.items,
                                   .new_texture_count = (uint32_t)planner->new_textures.count};
    planner->new_textures.count = 0;
    return &planner->list;
}
