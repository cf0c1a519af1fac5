// The standard views, fitted to what a scene holds.
#include "render/render.h"

#include "math/bounds.h"
#include <larch/framing.h>
#include <larch/mesh.h>
#include <larch/tools.h>
#include <larch/visit.h>

typedef struct box_search {
    lr_mat4 outer;
    lr_box box;
} box_search;

static void add_box(box_search *search, lr_box box, lr_mat4 world)
{
    world = lr_mat4_multiply(search->outer, world);
    box = lr_box_transform(&box, &world);
    lr_box_add_box(&search->box, &box);
}

static lr_box box_of_sphere(lr_sphere sphere)
{
    lr_box box = lr_empty_box();
    lr_box_add_sphere(&box, &sphere);
    return box;
}

// A proxy that has no sphere lies within its LOD's, which counts only where no coarser level shows in its place.
static lr_sphere sphere_of_proxy(const lr_visit *visit)
{
    const lr_sphere own = lr_node_bound(visit->node);
    lr_node *parent = visit->depth ? visit->path[visit->depth - 1] : NULL;
    const bool alone = own.radius < 0 && parent && lr_node_kind_of(parent) == LR_NODE_LOD &&
                       lr_node_bound(lr_child(parent, 0)).radius < 0;
    return alone ? lr_node_bound(parent) : own;
}

// A proxy counts by its sphere only while it has nothing to show, as that is far higher than a tile of terrain.
static lr_next add_node(const lr_visit *visit, void *user)
{
    lr_node *node = visit->node;
    const lr_node_kind kind = lr_node_kind_of(node);
    if (!lr_node_mask(node) || kind == LR_NODE_CAMERA || lr_transform_absolute(node) || lr_node_sky(node) ||
        lr_node_grid(node))
        return LR_SKIP_CHILDREN;
    if (kind == LR_NODE_MESH) add_box(user, lr_mesh_box(lr_node_mesh(node)), visit->world);
    if (kind == LR_NODE_PROXY && !lr_child_count(node))
        add_box(user, box_of_sphere(sphere_of_proxy(visit)), visit->world);
    return LR_CONTINUE;
}

lr_box lr_node_shown_box(lr_node *node, lr_mat4 outer)
{
    box_search search = {outer, lr_empty_box()};
    lr_visit_paths(node, add_node, &search);
    if (lr_box_is_empty(&search.box)) add_box(&search, box_of_sphere(lr_node_bound(node)), lr_mat4_identity());
    return search.box;
}

lr_viewpoint lr_viewpoint_look_from(lr_viewpoint viewpoint, lr_standard_view side)
{
    // Degrees rightwards and upwards. Straight down would leave the picture's own up undefined.
    static const double angles[][2] = {{35, 25}, {0, 0}, {180, 0}, {90, 0}, {-90, 0}, {0, 89.9999}, {0, -89.9999}};
    viewpoint = lr_viewpoint_without_pose(viewpoint);
    if ((unsigned)side > LR_FROM_BOTTOM) return viewpoint;
    const lr_viewpoint unplaced = {.up = viewpoint.up, .fov = 90};
    const lr_vec3 front = lr_normalize(lr_viewpoint_frame(unplaced, (lr_sphere){.radius = 1}, 1).eye);
    const lr_vec3 raised = lr_quat_rotate(lr_quat_from_axis(lr_cross(viewpoint.up, front), -angles[side][1]), front);
    viewpoint.eye = lr_add(viewpoint.center, lr_quat_rotate(lr_quat_from_axis(viewpoint.up, angles[side][0]), raised));
    return viewpoint;
}

lr_viewpoint lr_viewpoint_fit(lr_viewpoint viewpoint, lr_box box, double aspect, double margin)
{
    const lr_sphere sphere = lr_sphere_of_box(&box);
    viewpoint = lr_viewpoint_frame(viewpoint, sphere, aspect);
    if (!(sphere.radius > 0 && isfinite(sphere.radius) && aspect > 0 && margin > 0) || viewpoint.intrinsics.fx > 0 ||
        lr_matrix_is_given(&viewpoint.projection))
        return viewpoint;

    const lr_vec3 back = lr_normalize(lr_subtract(viewpoint.eye, viewpoint.center));
    const lr_mat4 to_eye = lr_mat4_look_at(back, (lr_vec3){0, 0, 0}, viewpoint.up);
    const double height_for_distance = 2 * tan(lr_radians(viewpoint.fov / 2));
    const bool orthographic = viewpoint.ortho_height > 0;
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        const lr_vec3 p = lr_mat4_direction(to_eye, lr_subtract(lr_box_corner(&box, corner), sphere.center));
        const double height = 2 * margin * fmax(fabs(p.y), fabs(p.x) / aspect);
        distance = fmax(distance, height / height_for_distance + (orthographic ? 0 : p.z));
    }
    if (orthographic && distance > 0) viewpoint.ortho_height = distance * height_for_distance;
    viewpoint.eye = lr_add(sphere.center, lr_scale(back, fmax(distance, margin * sphere.radius)));
    return viewpoint;
}
