// Reduces settings to the raster state around the program.
#include "shading/structure.h"

#include <string.h>

#define SETTING(type, setting) (*(const type *)lr_settings_value(settings, LR_SETTING_##setting, 0))
#define MODE(mode) lr_settings_on(settings, LR_MODE_##mode, 0)

// Light points leave the built-in program premultiplied, so that one function serves those that cover and those that
// add.
static lr_blend factors_of(const lr_pipeline_desc *desc)
{
    const lr_settings *settings = desc->settings;
    if (!desc->layout.spots) return SETTING(lr_blend, BLEND);
    const bool has_shader = lr_settings_shader(settings);
    return (lr_blend){has_shader ? LR_SRC_ALPHA : LR_ONE, LR_ONE_MINUS_SRC_ALPHA, LR_ONE, LR_ONE_MINUS_SRC_ALPHA};
}

static void describe_blending(const lr_pipeline_desc *desc, lr_raster *raster)
{
    const lr_settings *settings = desc->settings;
    lr_blend factors = factors_of(desc);
    lr_blend_equations equations = SETTING(lr_blend_equations, BLEND_EQUATION);
    if (desc->environment.alpha_is_coverage) {
        // Only a surface that lets less of the background through covers more of the pixel.
        bool hides = factors.destination == LR_ONE_MINUS_SRC_ALPHA || factors.destination == LR_ONE;
        factors.source_alpha = hides ? LR_ONE : LR_ZERO;
        factors.destination_alpha = hides ? LR_ONE_MINUS_SRC_ALPHA : LR_ONE;
        equations.alpha = LR_BLEND_ADD;
    }
    raster->blend = true;
    raster->linear_blend = desc->environment.view.blends_linearly && !desc->environment.marking &&
                           !desc->layout.spots && lr_blends_linearly(settings);
    raster->factors = factors;
    raster->equations = equations;
    raster->blend_color = SETTING(lr_color, BLEND_COLOR);
}

static void describe_polygons(const lr_settings *settings, lr_raster *raster)
{
    lr_face culled = SETTING(lr_face, CULL_FACE);
    raster->cull_front = MODE(CULL_FACE) && culled != LR_BACK;
    raster->cull_back = MODE(CULL_FACE) && culled != LR_FRONT;
    raster->clockwise = SETTING(lr_winding, FRONT_FACE) == LR_CLOCKWISE;

    lr_polygon_modes modes = SETTING(lr_polygon_modes, POLYGON_MODE);
    if (raster->cull_front) modes.front = modes.back;
    if (raster->cull_back) modes.back = modes.front;
    raster->polygon_modes = modes;

    lr_polygon_offset offset = SETTING(lr_polygon_offset, POLYGON_OFFSET);
    if (offset.factor == 0 && offset.units == 0) return;
    raster->offset_fill = MODE(OFFSET_FILL);
    raster->offset_line = MODE(OFFSET_LINE);
    raster->offset_point = MODE(OFFSET_POINT);
    if (raster->offset_fill || raster->offset_line || raster->offset_point) raster->offset = offset;
}

void lr_describe_raster(const lr_pipeline_desc *desc, lr_raster *raster)
{
    const lr_settings *settings = desc->settings;
    const lr_depth *depth = &SETTING(lr_depth, DEPTH);
    const bool has_color = desc->environment.outputs >> LR_OUTPUT_COLOR & 1;
    memset(raster, 0, sizeof *raster);
    raster->depth_test = MODE(DEPTH_TEST);
    raster->depth_clamp = MODE(DEPTH_CLAMP);
    raster->depth.compare = raster->depth_test ? depth->compare : LR_ALWAYS;
    raster->depth.write = raster->depth_test && depth->write && !desc->layout.spots;
    raster->depth.range_near = depth->range_near;
    raster->depth.range_far = depth->range_far;
    if (has_color) raster->color_mask = SETTING(lr_color_mask, COLOR_MASK);

    raster->factors = (lr_blend){LR_ONE, LR_ZERO, LR_ONE, LR_ZERO};
    raster->equations = (lr_blend_equations){LR_BLEND_ADD, LR_BLEND_ADD};
    if ((MODE(BLEND) || desc->layout.spots) && has_color) describe_blending(desc, raster);

    raster->stencil_test = MODE(STENCIL_TEST);
    lr_stencil neutral = lr_default_stencil();
    raster->stencils = raster->stencil_test ? SETTING(lr_stencils, STENCIL) : (lr_stencils){neutral, neutral};
    const lr_rect *scissor = lr_settings_find(settings, LR_SETTING_SCISSOR, 0);
    raster->scissor_test = scissor && MODE(SCISSOR_TEST);
    if (raster->scissor_test) raster->scissor = *scissor;

    raster->polygon_modes = (lr_polygon_modes){LR_POLYGON_FILL, LR_POLYGON_FILL};
    if (desc->layout.topology == LR_TOPOLOGY_TRIANGLES) describe_polygons(settings, raster);
    bool has_lines = desc->layout.topology == LR_TOPOLOGY_LINES || raster->polygon_modes.front == LR_POLYGON_LINES ||
                     raster->polygon_modes.back == LR_POLYGON_LINES;
    raster->line_width = has_lines ? SETTING(float, LINE_WIDTH) : 1;
    lr_describe_edges(desc, raster);
    lr_describe_marking(desc, raster);
    lr_describe_peeling_raster(desc, raster);
}
