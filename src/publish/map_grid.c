// Laying a map's pixels over a scene, and looking down on some of them.
#include "formats/format.h"
#include "formats/levels.h"
#include "publish/maps.h"

enum { LONGEST_SIDE = 1 << 24 };

// Of a pixel: an edge that lies on the grid, but for rounding, adds no row.
#define SLACK 1e-3

lr_map_desc lr_default_map_desc(void) { return (lr_map_desc){.render = lr_default_render_desc()}; }

typedef struct altitude_search {
    const lr_mat4 *to_map;
    double altitude;
} altitude_search;

// A finer tile may hold a mast that its root lacks. An LOD by distance would choose a coarser level for a higher eye.
static lr_next rise_above_tile(const lr_visit *visit, void *user)
{
    altitude_search *search = user;
    const lr_lod_desc *lod = lr_node_desc(visit->node, LR_NODE_LOD);
    if (!lod || !lod->paged || lod->measure != LR_LOD_PIXELS) return LR_CONTINUE;
    lr_mat4 to_map = lr_mat4_multiply(*search->to_map, visit->world);
    lr_sphere own = lr_node_bound(visit->node), sphere = lr_sphere_transform(&own, &to_map);
    if (!lr_sphere_is_empty(&sphere)) search->altitude = fmax(search->altitude, sphere.center.z + sphere.radius);
    return LR_SKIP_CHILDREN;
}

bool lr_plan_map(lr_node *scene, lr_mat4 to_map, const lr_map_desc *given, lr_map_grid *grid, lr_error *error)
{
    if (!scene) return lr_fail_null(error, "scene to map");
    const lr_map_desc desc = given ? *given : lr_default_map_desc();
    if (!grid || !(desc.gsd >= 0 && desc.gsd < INFINITY) ||
        (desc.gsd == 0 && LR_MIN(desc.render.width, desc.render.height) < 1))
        return lr_fail(error, LR_ERROR_ARGUMENT, "a map needs a grid to fill, and the size of a pixel or of the whole");
    if (desc.render.ambient_occlusion || desc.render.look)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "a map is drawn in pieces, whose seams would show with ambient occlusion or a look");
    lr_box box;
    if (!lr_measure_paged(scene, &to_map, false, &box, error)) return false;
    if (lr_box_is_empty(&box)) return lr_fail(error, LR_ERROR_FILE, "holds nothing to draw");
    altitude_search search = {&to_map, box.max.z + fmax(box.max.z - box.min.z, 1)};
    if (!lr_visit_paths(scene, rise_above_tile, &search)) return lr_fail_as_refused(error, lr_context_of(scene));

    lr_vec3 size = lr_subtract(box.max, box.min);
    double gsd = desc.gsd > 0 ? desc.gsd : fmax(fmax(size.x / desc.render.width, size.y / desc.render.height), 1e-9);
    double first_column = floor(box.min.x / gsd + SLACK), top_row = ceil(box.max.y / gsd - SLACK);
    double width = fmax(ceil(box.max.x / gsd - SLACK) - first_column, 1);
    double height = fmax(top_row - floor(box.min.y / gsd + SLACK), 1);
    if (!(width <= LONGEST_SIDE && height <= LONGEST_SIDE))
        return lr_fail(error, LR_ERROR_ARGUMENT, "a gsd of %g would give %.3g by %.3g pixels, and a side may have %d",
                       gsd, width, height, LONGEST_SIDE);
    *grid = (lr_map_grid){gsd, first_column * gsd, top_row * gsd, (int)width, (int)height, search.altitude, to_map};
    return true;
}

void lr_aim_at_map(lr_render_desc *desc, const lr_map_grid *grid, lr_rect pixels)
{
    lr_mat4 to_scene = lr_mat4_identity();
    lr_mat4_invert(grid->to_map, &to_scene);
    desc->width = pixels.width;
    desc->height = pixels.height;
    desc->view_count = 0;
    desc->stereo = LR_STEREO_NONE;
    desc->small_feature = 0;
    // Round pixel sizes fall just on tiles' thresholds, where rounding would give neighbouring pieces different levels.
    desc->lod_scale = 0.99;
    lr_vec3 eye = {grid->left + (pixels.x + pixels.width / 2.0) * grid->gsd,
                   grid->top - (pixels.y + pixels.height / 2.0) * grid->gsd, grid->altitude};
    lr_viewpoint *viewpoint = &desc->viewpoint;
    *viewpoint = lr_default_viewpoint();
    viewpoint->eye = lr_affine_point(&to_scene, eye);
    viewpoint->center = lr_subtract(viewpoint->eye, lr_mat4_column(&to_scene, 2));
    viewpoint->up = lr_mat4_column(&to_scene, 1);
    viewpoint->ortho_height = pixels.height * grid->gsd;
}

lr_image *lr_renderer_map_picture(lr_renderer *renderer, lr_map_grid grid, lr_rect pixels, const lr_render_desc *given,
                                  lr_error *error)
{
    lr_render_desc desc = given ? *given : lr_default_render_desc();
    lr_aim_at_map(&desc, &grid, pixels);
    return lr_renderer_picture(renderer, &desc, error);
}
