// Shadow maps for directional and spot lights, each fitted to the part of the scene that its stage sees.
#include "frame/builder.h"
#include "image/image.h"

#define WIDEST_SPOT 75.0 // Degrees from the axis. One flat map cannot cover a half-space.

// A light's view: x and y are slopes for a spot, and z is the depth.
typedef struct fitting {
    lr_mat4 from_eye;
    bool spot;
    lr_box box;
} fitting;

static lr_mat4 matrix_of_instance(const lr_instance *instance)
{
    lr_mat4 matrix = {.m[15] = 1};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) matrix.m[4 * column + row] = instance->rows[row][column];
    return matrix;
}

// Adds a box in the light's space. For a spot, one that reaches beside or behind the lamp may need every slope.
static void cover(lr_box *covered, const lr_box *box, bool spot)
{
    lr_vec3 low = {box->min.x, box->min.y, -box->max.z}, high = {box->max.x, box->max.y, -box->min.z};
    if (spot) {
        if (!(high.z > 0)) return;
        double close = fmax(low.z, high.z * 1e-9);
        low.x /= low.x < 0 ? close : high.z;
        low.y /= low.y < 0 ? close : high.z;
        high.x /= high.x > 0 ? close : high.z;
        high.y /= high.y > 0 ? close : high.z;
    }
    lr_box_add_box(covered, &(lr_box){low, high});
}

static void narrow(lr_box *box, const lr_box *limit)
{
    box->min =
        (lr_vec3){fmax(box->min.x, limit->min.x), fmax(box->min.y, limit->min.y), fmax(box->min.z, limit->min.z)};
    box->max =
        (lr_vec3){fmin(box->max.x, limit->max.x), fmin(box->max.y, limit->max.y), fmin(box->max.z, limit->max.z)};
}

static lr_box cover_receivers(const lr_frame *frame, const fitting *fit)
{
    const lr_builder *builder = frame->builder;
    lr_box covered = lr_empty_box();
    for (size_t i = 0; i < builder->order.count; i++) {
        uint32_t item = builder->order.items[i];
        const lr_occurrence *occurrence = &frame->scene.occurrences.items[builder->items.items[item].occurrence];
        if (occurrence->extent[0] < 0 || !lr_style_of(frame, occurrence->chain)->receives_shadow) continue;
        lr_vec3 center = lr_vec3_of_floats(occurrence->center), extent = lr_vec3_of_floats(occurrence->extent);
        lr_mat4 matrix = lr_mat4_multiply(fit->from_eye, matrix_of_instance(&builder->matrices.items[item]));
        lr_box box = lr_box_transform(&(lr_box){lr_subtract(center, extent), lr_add(center, extent)}, &matrix);
        cover(&covered, &box, fit->spot);
    }
    return covered;
}

static void narrow_to_frustum(fitting *fit, const lr_eye *stage)
{
    lr_mat4 inverse;
    if (!lr_mat4_invert(stage->projection, &inverse)) return;
    const lr_box clip_space = {{-1, -1, -1}, {1, 1, 1}};
    lr_box frustum = lr_empty_box(), covered = lr_empty_box();
    for (int corner = 0; corner < 8; corner++) {
        lr_vec3 point = lr_mat4_point(inverse, lr_box_corner(&clip_space, corner));
        if (!lr_is_finite(point)) return;
        lr_box_add_point(&frustum, lr_affine_point(&fit->from_eye, point));
    }
    cover(&covered, &frustum, fit->spot);
    narrow(&fit->box, &covered);
}

// False if the light falls on nothing that is seen. The map is upright in the world, so it stays still as the eye
// turns.
static bool fit_light(const lr_frame *frame, const lr_eye *stage, const lr_light *light, fitting *fit)
{
    lr_vec3 place = {light->position.x, light->position.y, light->position.z};
    fit->spot = light->position.w != 0;
    lr_vec3 lamp = lr_scale(place, fit->spot ? 1 / light->position.w : 0);
    lr_vec3 way = lr_normalize(fit->spot ? light->direction : lr_scale(place, -1));
    if (!(lr_length(way) > 0)) return false;
    lr_vec3 up = lr_normalize(lr_mat4_column(&stage->view, 2));
    if (fabs(lr_dot(up, way)) > 0.99) up = lr_mat4_column(&stage->view, 1);
    fit->from_eye = lr_mat4_look_at(lamp, lr_add(lamp, way), up);
    fit->box = cover_receivers(frame, fit);
    narrow_to_frustum(fit, stage);
    double slope = tan(lr_radians(fmin(light->spot_cutoff, WIDEST_SPOT)));
    if (fit->spot) narrow(&fit->box, &(lr_box){{-slope, -slope, 0}, {slope, slope, INFINITY}});
    return fit->box.min.x < fit->box.max.x && fit->box.min.y < fit->box.max.y;
}

static lr_mat4 projection_of(const fitting *fit, double nearest, double farthest)
{
    const lr_box *box = &fit->box;
    lr_mat4 matrix = lr_mat4_orthographic(box->min.x, box->max.x, box->min.y, box->max.y, nearest, farthest);
    if (!fit->spot) return matrix;
    double *m = matrix.m;
    m[8] = -m[12];
    m[9] = -m[13];
    m[10] = (nearest + farthest) / (nearest - farthest);
    m[11] = -1;
    m[12] = m[13] = m[15] = 0;
    m[14] = 2 * nearest * farthest / (nearest - farthest);
    return matrix;
}

// A light that shines on its children alone is blocked by them alone: a mirror's copy must not shade the original.
static void keep_casters_in_scope(lr_frame *frame, size_t first, uint32_t source)
{
    lr_builder *builder = frame->builder;
    if (!(lr_site_at(frame, source)->traits & LR_TRAIT_SCOPED)) return;
    size_t count = first;
    for (size_t i = first; i < builder->order.count; i++) {
        uint32_t scope = lr_style_at(frame, i)->destination.scope;
        while (scope && scope != source)
            scope = lr_style_of(frame, lr_site_at(frame, lr_site_at(frame, scope)->parent)->chain)->destination.scope;
        if (scope) builder->order.items[count++] = builder->order.items[i];
    }
    builder->order.count = count;
}

static bool make_target(lr_frame *frame, lr_shadow_map *map, int side)
{
    if (map->target && map->target->images[0]->width == side) return true;
    lr_image *image = lr_image_create_target(frame->context, side, side, LR_PIXELS_DEPTH);
    bool made = image && lr_set_target(frame, &map->target, image);
    lr_release(image);
    return made;
}

// A caster keeps its clip planes, since what they cut away casts no shadow.
static bool environment_for_caster(lr_frame *frame, const lr_style *style, const lr_mat4 *to_eye, uint32_t *index)
{
    lr_builder *builder = frame->builder;
    uint32_t lit;
    if (!lr_environment_for(frame, &style->destination, &lit)) return false;
    *index = builder->notes.items[lit].caster;
    if (builder->notes.items[lit].caster_map == builder->shadow_count) return true;
    if (!lr_add_environment(frame, LR_NO_ENVIRONMENT, index)) return false;
    const lr_environment *original = &builder->environments.items[lit];
    lr_environment *environment = &builder->environments.items[*index];
    environment->depth_only = true;
    environment->planes_given = original->planes_given;
    environment->planes_on = original->planes_on;
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
        environment->planes[i] = lr_plane_transform(original->planes[i], to_eye);
    builder->notes.items[*index].key = lr_environment_key_of(environment);
    builder->notes.items[lit].caster = *index;
    builder->notes.items[lit].caster_map = builder->shadow_count;
    return true;
}

static bool add_casters(lr_frame *frame, size_t first, const lr_mat4 *from_eye)
{
    lr_mat4 to_eye = lr_mat4_identity();
    lr_mat4_invert(*from_eye, &to_eye);
    for (size_t count = frame->builder->order.count, end; first < count; first = end) {
        const lr_style *style = lr_style_at(frame, first);
        for (end = first + 1; end < count && lr_style_at(frame, end)->destination.scope == style->destination.scope;)
            end++;
        uint32_t environment;
        if (!environment_for_caster(frame, style, &to_eye, &environment) ||
            !lr_add_batches(frame, first, end - first, environment))
            return false;
    }
    return true;
}

static bool draw_map(lr_frame *frame, const lr_eye *stage, fitting *fit, lr_shadow_map *map)
{
    lr_builder *builder = frame->builder;
    int side = LR_MAX(stage->viewport.width, stage->viewport.height) > 512 ? 2048 : 1024;
    // The filter reaches a few texels past what it shades.
    lr_vec3 sides = lr_subtract(fit->box.max, fit->box.min), margin = {4 * sides.x / side, 4 * sides.y / side, 0};
    fit->box = (lr_box){lr_subtract(fit->box.min, margin), lr_add(fit->box.max, margin)};

    size_t items = builder->items.count, first = builder->order.count;
    lr_lens lens = {stage, &fit->from_eye, projection_of(fit, 1, 2), {0, 0, side, side}, .small_feature = 1};
    if (!make_target(frame, map, side) || !lr_cull(frame, &lens)) return false;
    keep_casters_in_scope(frame, first, map->source);

    double nearest = fmin(lens.nearest, fit->box.min.z), farthest = fit->box.max.z;
    double slack = 0.01 * fmax(farthest - nearest, fit->spot ? farthest : sides.x);
    lr_mat4 projection =
        projection_of(fit, fit->spot ? fmax(0.99 * nearest, farthest / 1000) : nearest - slack, farthest + slack);
    lr_mat4 to_map = lr_mat4_compose((lr_vec3){0.5, 0.5, 0.5}, (lr_quat){0, 0, 0, 1}, (lr_vec3){0.5, 0.5, 0.5});
    map->shadow = (lr_shadow){lr_mat4_multiply(to_map, lr_mat4_multiply(projection, fit->from_eye)),
                              (float)(fmax(sides.x, sides.y) / (side - 8)), 1.0f / (float)side, map->target->images[0]};
    lr_pass pass = {.depth = map->target,
                    .viewport = lens.viewport,
                    .clear = LR_CLEAR_DEPTH,
                    .clear_depth = 1,
                    .projection = projection,
                    .view = lr_mat4_multiply(fit->from_eye, stage->view)};
    bool drawn = lr_group_items(frame, first) && lr_add_pass(frame, pass) && add_casters(frame, first, &fit->from_eye);
    builder->items.count = items;
    builder->order.count = first;
    return drawn;
}

static bool shadow_light(lr_frame *frame, const lr_eye *stage, uint32_t environment, int light)
{
    lr_builder *builder = frame->builder;
    uint32_t source = builder->notes.items[environment].sources[light];
    size_t index = 0;
    while (index < builder->shadow_count && (builder->shadow_maps.items[index].stage != stage->stage ||
                                             builder->shadow_maps.items[index].source != source))
        index++;
    if (index == builder->shadow_count) {
        fitting fit;
        if (!fit_light(frame, stage, &builder->environments.items[environment].lights[light], &fit)) return true;
        if (index == builder->shadow_maps.count && !LR_PUSH(frame->context, &builder->shadow_maps, (lr_shadow_map){0}))
            return false;
        lr_shadow_map *map = &builder->shadow_maps.items[builder->shadow_count++];
        map->stage = stage->stage;
        map->source = source;
        if (!draw_map(frame, stage, &fit, map)) return false;
    }
    builder->environments.items[environment].shadows[light] = builder->shadow_maps.items[index].shadow;
    builder->environments.items[environment].lights_shadowed |= 1u << light;
    builder->shadow_targets.items[environment * LR_MAX_LIGHTS + light] = builder->shadow_maps.items[index].target;
    return true;
}

bool lr_finish_environment(lr_frame *frame, const lr_eye *stage, uint32_t environment)
{
    lr_builder *builder = frame->builder;
    if (builder->notes.items[environment].finished) return true;
    for (int light = 0; light < LR_MAX_LIGHTS && !builder->environments.items[environment].depth_only; light++)
        if (builder->notes.items[environment].casting >> light & 1 && !shadow_light(frame, stage, environment, light))
            return false;
    builder->notes.items[environment].finished = true;
    builder->notes.items[environment].key = lr_environment_key_of(&builder->environments.items[environment]);
    return true;
}
