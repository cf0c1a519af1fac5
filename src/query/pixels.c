// From a pixel to the segment that it shows.
#include "query/query.h"

bool lr_segment_under_pixel(const lr_view_camera *camera, double x, double y, lr_segment *segment)
{
    lr_mat4 from_clip, from_eye;
    if (!lr_mat4_invert(camera->projection, &from_clip) || !lr_mat4_invert(camera->view, &from_eye)) return false;
    // A far plane that was given may be at infinity, so the segment stops just short of it.
    const double depths[2] = {-1, camera->fit_depth ? 1 : 1 - 1e-9};
    lr_vec3 ends[2];
    for (int i = 0; i < 2; i++) {
        lr_vec3 clip = {2 * x / camera->viewport.width - 1, 2 * y / camera->viewport.height - 1, depths[i]};
        ends[i] = lr_mat4_point(from_clip, clip);
    }
    // Fitted planes hold only what was drawn, and finer tiles may lie beyond them.
    lr_vec3 way = lr_subtract(ends[1], ends[0]);
    bool perspective = camera->projection.m[11] != 0;
    for (int i = 0; i < 2 && camera->fit_depth; i++)
        ends[i] = perspective ? lr_scale(ends[i], i ? 2 : 0.5) : lr_add(ends[i], lr_scale(way, i ? 1 : -1));
    *segment = (lr_segment){lr_affine_point(&from_eye, ends[0]), lr_affine_point(&from_eye, ends[1])};
    return true;
}
