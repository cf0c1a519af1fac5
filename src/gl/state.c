// OpenGL's fixed stages: for a whole list, for a pass, and for a pipeline.
#include "gl/device.h"

#include <string.h>

static void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

// Lets clears and copies reach everything.
void lr_gl_unmask(lr_gl *gl)
{
    gl->bound.has_raster = false;
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(UINT32_MAX);
}

static void cut_to(lr_rect box)
{
    glEnable(GL_SCISSOR_TEST);
    glScissor(box.x, box.y, LR_MAX(box.width, 0), LR_MAX(box.height, 0));
}

void lr_gl_begin_pass(lr_gl *gl, const lr_pass *pass)
{
    lr_rect box = pass->viewport;
    lr_color color = pass->clear_color;
    glViewport(box.x, box.y, box.width, box.height);
    gl->bound.shifted = false;
    lr_gl_unmask(gl);
    if (!pass->clear) return;
    cut_to(box);
    if (pass->clear & LR_CLEAR_COLOR) glClearBufferfv(GL_COLOR, 0, (float[]){color.r, color.g, color.b, color.a});
    glClearDepth(pass->clear_depth);
    glClearStencil(pass->clear_stencil);
    glClear(pass->clear & (LR_CLEAR_DEPTH | LR_CLEAR_STENCIL));
}

static void apply_stencil(GLenum face, const lr_stencil *stencil)
{
    glStencilFuncSeparate(face, stencil->compare, stencil->reference, stencil->compare_mask);
    glStencilOpSeparate(face, stencil->on_stencil_fail, stencil->on_depth_fail, stencil->on_pass);
    glStencilMaskSeparate(face, stencil->write_mask);
}

static void apply_polygons(const lr_gl *gl, const lr_raster *raster)
{
    enable(GL_CULL_FACE, raster->cull_front || raster->cull_back);
    glCullFace(!raster->cull_front ? GL_BACK : raster->cull_back ? GL_FRONT_AND_BACK : GL_FRONT);
    glFrontFace(raster->clockwise ? GL_CW : GL_CCW);
    glPolygonMode(GL_FRONT_AND_BACK, raster->polygon_modes.front);
    enable(GL_POLYGON_OFFSET_FILL, raster->offset_fill);
    enable(GL_POLYGON_OFFSET_LINE, raster->offset_line);
    enable(GL_POLYGON_OFFSET_POINT, raster->offset_point);
    glPolygonOffset(raster->offset.factor, raster->offset.units);
    glLineWidth(LR_CLAMP(raster->line_width, 1, gl->max_line_width));
}

static void apply_colors(const lr_raster *raster)
{
    lr_color_mask mask = raster->color_mask;
    glColorMask(mask.r, mask.g, mask.b, mask.a);
    enable(GL_BLEND, raster->blend);
    if (!raster->blend) return;
    lr_blend factors = raster->factors;
    glBlendFuncSeparate(factors.source, factors.destination, factors.source_alpha, factors.destination_alpha);
    glBlendEquationSeparate(raster->equations.color, raster->equations.alpha);
    glBlendColor(raster->blend_color.r, raster->blend_color.g, raster->blend_color.b, raster->blend_color.a);
}

// Classic OpenGL rounds a point that lies halfway between two places upwards, and the core profile's squares go down.
// A shift of one step of the rasterizer's grid, where viewports take fractions, restores the rule.
static void shift_points(lr_gl *gl, lr_rect box, bool points)
{
    if (gl->bound.shifted == points || !gl->fine_viewports) return;
    float shift = (gl->bound.shifted = points) ? 1.0f / 256 : 0;
    glViewportIndexedf(0, (float)box.x + shift, (float)box.y + shift, (float)box.width, (float)box.height);
}

void lr_gl_apply_raster(lr_gl *gl, const lr_pass *pass, const lr_pipeline *pipeline)
{
    const lr_raster *raster = &pipeline->raster;
    shift_points(gl, pass->viewport, pipeline->topology == LR_TOPOLOGY_POINTS);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): its padding is zeroed.
    if (gl->bound.has_raster && memcmp(&gl->bound.raster, raster, sizeof *raster) == 0) return;
    memcpy(&gl->bound.raster, raster, sizeof *raster);
    gl->bound.has_raster = true;
    enable(GL_DEPTH_TEST, raster->depth_test);
    enable(GL_DEPTH_CLAMP, raster->depth_clamp);
    glDepthFunc(raster->depth.compare);
    glDepthMask(raster->depth.write);
    glDepthRange(raster->depth.range_near, raster->depth.range_far);
    enable(GL_STENCIL_TEST, raster->stencil_test);
    if (raster->stencil_test) {
        apply_stencil(GL_FRONT, &raster->stencils.front);
        apply_stencil(GL_BACK, &raster->stencils.back);
    }
    if (raster->scissor_test)
        cut_to(raster->scissor);
    else
        glDisable(GL_SCISSOR_TEST);
    apply_polygons(gl, raster);
    apply_colors(raster);
    if (gl->screen.has_ids) glColorMaski(1, pass->main && raster->depth.write, GL_FALSE, GL_FALSE, GL_FALSE);
}
