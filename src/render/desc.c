// What a program asks a renderer to draw: the defaults, and the refusal of wrong values.
#include "render/render.h"

#include "base/error.h"

lr_render_desc lr_default_render_desc(void)
{
    lr_view_params view = lr_default_view_params(800, 600);
    return (lr_render_desc){
        .width = view.viewport.width,
        .height = view.viewport.height,
        .samples = 1,
        .viewpoint = lr_default_viewpoint(),
        .background = view.background,
        .mask = view.mask,
        .polygon_mode = LR_POLYGON_FILL,
        .lighting = true,
        .textures = true,
        .headlight = true,
        .lod_scale = view.lod_scale,
        .small_feature = view.small_feature,
        .pixel_scale = view.pixel_scale,
        .environment_intensity = view.light.intensity,
    };
}

lr_view_desc lr_default_view_desc(void)
{
    return (lr_view_desc){
        .viewpoint = lr_default_viewpoint(), .mask = UINT32_MAX, .headlight = true, .polygon_mode = LR_POLYGON_FILL};
}

lr_view_desc lr_view_in(const lr_render_desc *desc, size_t index)
{
    lr_view_desc view = desc->view_count ? desc->views[index] : lr_default_view_desc();
    if (!desc->view_count) view.viewpoint = desc->viewpoint;
    if (!view.viewport.width && !view.viewport.height) {
        view.viewport.width = desc->width;
        view.viewport.height = desc->height;
    }
    return view;
}

double lr_convergence_of(const lr_render_desc *desc, const lr_viewpoint *viewpoint)
{
    if (desc->convergence > 0) return desc->convergence;
    return lr_matrix_is_given(&viewpoint->pose) ? INFINITY : lr_distance(viewpoint->eye, viewpoint->center);
}

static const char *fault_of_look(lr_polygon_mode mode, lr_color background)
{
    if (mode < LR_POLYGON_POINTS || mode > LR_POLYGON_FILL) return "an unknown polygon mode";
    return isfinite(background.r + background.g + background.b + background.a) ? NULL
                                                                               : "a background that is not finite";
}

static const char *fault_of_light(const lr_render_desc *desc)
{
    if ((unsigned)desc->environment > LR_ENVIRONMENT_SKY) return "an unknown environment";
    if ((unsigned)desc->tone_mapping > LR_TONE_MAPPING_NONE) return "an unknown tone mapping";
    if ((unsigned)desc->look > LR_LOOK_STUDIO) return "an unknown look";
    if (!(desc->environment_intensity >= 0 && desc->environment_intensity <= 1e9))
        return "an environment_intensity that is not from 0 to 1e9";
    if (!isfinite(desc->environment_rotation)) return "an environment_rotation that is not finite";
    if (!(desc->environment_blur >= 0 && desc->environment_blur <= 1))
        return "an environment_blur that is not from 0 to 1";
    if (!(fabs(desc->exposure) <= 30)) return "an exposure that is not from -30 to 30";
    if (!lr_is_finite(desc->sun)) return "a sun that is not finite";
    if (!(desc->shadow_distance >= 0)) return "a negative shadow_distance";
    if (!(desc->shadow_softness >= 0 && desc->shadow_softness <= 1e9))
        return "a shadow_softness that is not from 0 to 1e9";
    if (!(desc->unlit_shadows >= 0 && desc->unlit_shadows <= 1)) return "an unlit_shadows that is not from 0 to 1";
    return NULL;
}

static const char *fault_of(const lr_render_desc *desc)
{
    if ((unsigned)desc->backend > LR_BACKEND_CPU) return "an unknown back end";
    if (desc->gpu < 0) return "a negative gpu";
    if (desc->gpu && desc->backend == LR_BACKEND_CPU) return "a gpu for the CPU back end";
    if ((unsigned)desc->picture > LR_PICTURE_NORMALS) return "an unknown kind of picture";
    if (!isfinite(desc->time)) return "a time that is not finite";
    if (!(desc->lod_scale > 0 && isfinite(desc->lod_scale))) return "an lod_scale that is not positive";
    if (!(desc->small_feature >= 0)) return "a negative small_feature";
    if (!(desc->pixel_scale > 0 && isfinite(desc->pixel_scale))) return "a pixel_scale that is not positive";
    if (desc->view_count && !desc->views) return "a view_count, and no views";
    if ((unsigned)desc->stereo > LR_STEREO_ANAGLYPH) return "an unknown kind of stereo";
    if (!(desc->convergence >= 0)) return "a negative convergence";
    if (!(desc->eye_separation >= 0 && isfinite(desc->eye_separation))) return "a negative or infinite eye_separation";
    return fault_of_light(desc) ? fault_of_light(desc) : fault_of_look(desc->polygon_mode, desc->background);
}

static bool check_viewport(const lr_render_desc *desc, size_t index, lr_rect box, lr_error *error)
{
    if (box.x < 0 || box.y < 0 || box.width < 1 || box.height < 1 || box.width > desc->width - box.x ||
        box.height > desc->height - box.y)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "the viewport of view %zu, %dx%d at (%d, %d), is empty or not within the picture of %dx%d",
                       index, box.width, box.height, box.x, box.y, desc->width, desc->height);
    return desc->stereo != LR_STEREO_SIDE_BY_SIDE || box.width > 1 ||
           lr_fail(error, LR_ERROR_ARGUMENT, "the viewport of view %zu is too narrow for two eyes", index);
}

bool lr_view_check(const lr_render_desc *desc, lr_view_desc view, size_t index, lr_error *error)
{
    const char *fault = lr_viewpoint_fault(&view.viewpoint);
    if (!fault && desc->stereo && desc->eye_separation == 0 && isinf(lr_convergence_of(desc, &view.viewpoint)))
        fault = "has parallel eyes, so stereo needs an eye_separation or a finite convergence";
    if (fault && !desc->view_count) return lr_fail(error, LR_ERROR_ARGUMENT, "the viewpoint %s", fault);
    if (fault) return lr_fail(error, LR_ERROR_ARGUMENT, "the viewpoint of view %zu %s", index, fault);
    if ((fault = fault_of_look(view.polygon_mode, view.background)))
        return lr_fail(error, LR_ERROR_ARGUMENT, "view %zu has %s", index, fault);
    return check_viewport(desc, index, view.viewport, error);
}

bool lr_render_desc_check(const lr_render_desc *desc, lr_error *error)
{
    if (LR_MIN(desc->width, desc->height) < 1 || LR_MAX(desc->width, desc->height) > LR_MAX_PICTURE_SIDE)
        return lr_fail(error, LR_ERROR_ARGUMENT, "each side of a picture must have 1 to %d pixels, not %dx%d",
                       LR_MAX_PICTURE_SIDE, desc->width, desc->height);
    if (desc->samples < 1 || desc->samples > LR_MAX_SAMPLES)
        return lr_fail(error, LR_ERROR_ARGUMENT, "a pixel must have 1 to %d samples, not %d", LR_MAX_SAMPLES,
                       desc->samples);
    if (fault_of(desc)) return lr_fail(error, LR_ERROR_ARGUMENT, "the render desc has %s", fault_of(desc));
    if (desc->view_count > LR_MAX_VIEWS)
        return lr_fail(error, LR_ERROR_LIMIT, "a picture may have %d views, not %zu", LR_MAX_VIEWS, desc->view_count);
    for (size_t i = 0; i < LR_MAX(desc->view_count, 1); i++)
        if (!lr_view_check(desc, lr_view_in(desc, i), i, error)) return false;
    return true;
}
