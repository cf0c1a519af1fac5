// The cameras that a view reaches, with their matrices and viewports.
#include "frame/builder.h"
#include "image/image.h"

static lr_rect viewport_of(const lr_camera_desc *desc, const lr_eye *outer)
{
    const lr_image *target = desc->color_image ? desc->color_image : desc->depth_image;
    if (desc->viewport.width > 0) return desc->viewport;
    return target && desc->order != LR_CAMERA_NESTED ? (lr_rect){0, 0, target->width, target->height} : outer->viewport;
}

static lr_mat4 combine(const lr_camera_desc *desc, lr_mat4 outer, lr_mat4 own)
{
    if (desc->absolute) return own;
    return desc->apply_after ? lr_mat4_multiply(own, outer) : lr_mat4_multiply(outer, own);
}

// The origin falls on a pixel's corner, so that texels can meet pixels exactly.
static lr_mat4 pixel_projection(lr_vec2 anchor, lr_rect viewport)
{
    double left = -floor(anchor.x * viewport.width), bottom = -floor(anchor.y * viewport.height);
    return lr_mat4_orthographic(left, left + viewport.width, bottom, bottom + viewport.height, -1, 1);
}

static lr_eye eye_of_camera(const lr_frame *frame, const lr_site *site, const lr_eye *outer)
{
    const lr_builder *builder = frame->builder;
    const lr_camera_desc *desc = LR_NODE_DATA(lr_camera_desc, site->node);
    lr_mat4 model_view = lr_model_view(frame, outer, site->parent);
    lr_rect viewport = viewport_of(desc, outer);
    return (lr_eye){
        .desc = desc,
        .layer = site->record,
        .outer = (uint32_t)(outer - builder->eyes.items),
        .stage = desc->order == LR_CAMERA_NESTED ? outer->stage : (uint32_t)builder->eyes.count,
        .view = desc->keep_view ? model_view : combine(desc, model_view, desc->view),
        .projection = desc->pixels ? pixel_projection(desc->anchor, viewport)
                                   : combine(desc, outer->projection, desc->projection),
        .viewport = viewport,
        .mask = outer->mask & desc->mask,
        .fit_depth = desc->fit_depth,
        .lod_scale = outer->lod_scale,
    };
}

bool lr_find_eyes(lr_frame *frame)
{
    lr_builder *builder = frame->builder;
    const lr_frame_view *view = &builder->view;
    const lr_indices *cameras = &frame->scene.rosters[LR_ROSTER_CAMERAS].sites;
    if (!LR_RESERVE(frame->context, &builder->eyes, cameras->count + 1)) return false;
    builder->eyes.count = 1;
    builder->eyes.items[0] = (lr_eye){.layer = LR_ROOT_LAYER,
                                      .view = view->view,
                                      .projection = view->projection,
                                      .viewport = {0, 0, view->width, view->height},
                                      .mask = view->mask,
                                      .fit_depth = view->fit_depth,
                                      .lod_scale = view->lod_scale};
    for (size_t i = 0; i < cameras->count; i++) {
        const lr_site *site = lr_site_at(frame, cameras->items[i]);
        const lr_eye *outer = lr_eye_of(frame, lr_site_at(frame, site->parent)->chain);
        lr_layer *layer = &frame->scene.layers.items[site->record];
        layer->eye = LR_NO_EYE;
        if (!outer || !lr_gate_is_open(frame, outer, outer->mask, site->gate)) continue;
        lr_eye eye = eye_of_camera(frame, site, outer);
        if (eye.viewport.width <= 0 || eye.viewport.height <= 0) continue;
        if (!lr_set_target(frame, &layer->targets[0], eye.desc->color_image) ||
            !lr_set_target(frame, &layer->targets[1], eye.desc->depth_image))
            return false;
        layer->eye = (uint32_t)builder->eyes.count;
        builder->eyes.items[builder->eyes.count++] = eye;
    }
    return true;
}

// The margins are OpenSceneGraph's.
void lr_fit_depth(lr_mat4 *projection, double nearest, double farthest)
{
    double *m = projection->m;
    if (!(nearest <= farthest)) return;
    if (fabs(m[3]) < 1e-6 && fabs(m[7]) < 1e-6 && fabs(m[11]) < 1e-6) {
        double margin = fmax(0.02 * (farthest - nearest), 1), span = farthest - nearest + 2 * margin;
        m[10] = -2 / span;
        m[14] = -(farthest + nearest) / span;
        return;
    }
    double planes[2] = {fmax(0.98 * nearest, 0.0005 * farthest), 1.02 * farthest}, ends[2];
    for (int i = 0; i < 2; i++) ends[i] = (m[14] - planes[i] * m[10]) / (m[15] - planes[i] * m[11]);
    double scale = fabs(2 / (ends[1] - ends[0])), middle = (ends[0] + ends[1]) / 2;
    if (!isfinite(scale * middle)) return;
    for (int column = 0; column < 4; column++)
        m[4 * column + 2] = (m[4 * column + 2] - middle * m[4 * column + 3]) * scale;
}
