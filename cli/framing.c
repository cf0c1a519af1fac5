#include "framing.h"

#include <math.h>

static const double degree = 3.14159265358979323846 / 180;

typedef struct box_search {
    lr_mat4 outer;
    lr_box box;
} box_search;

lr_vec3 box_corner(lr_box box, int corner)
{
    return (lr_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                     corner & 4 ? box.max.z : box.min.z};
}

static void add_box(box_search *search, lr_box box, lr_mat4 world)
{
    world = lr_mat4_multiply(search->outer, world);
    lr_vec3 *min = &search->box.min, *max = &search->box.max;
    for (int corner = 0; corner < 8 && box.min.x <= box.max.x; corner++) {
        lr_vec3 p = lr_mat4_point(world, box_corner(box, corner));
        *min = (lr_vec3){fmin(min->x, p.x), fmin(min->y, p.y), fmin(min->z, p.z)};
        *max = (lr_vec3){fmax(max->x, p.x), fmax(max->y, p.y), fmax(max->z, p.z)};
    }
}

static lr_box box_of_sphere(lr_sphere sphere)
{
    lr_vec3 reach = {sphere.radius, sphere.radius, sphere.radius};
    return (lr_box){lr_vec3_subtract(sphere.center, reach), lr_vec3_add(sphere.center, reach)};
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

lr_box shown_box(lr_node *node, lr_mat4 world)
{
    box_search search = {world, {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    lr_visit_paths(node, add_node, &search);
    if (search.box.min.x > search.box.max.x) add_box(&search, box_of_sphere(lr_node_bound(node)), lr_mat4_identity());
    return search.box;
}

lr_viewpoint turned_to(lr_viewpoint viewpoint, standard_view view)
{
    // Straight down would leave the picture's own up undefined.
    static const double angles[][2] = {{35, 25}, {0, 0}, {180, 0}, {90, 0}, {-90, 0}, {0, 89.9999}, {0, -89.9999}};
    viewpoint.eye = viewpoint.center;
    lr_viewpoint front = lr_viewpoint_frame(viewpoint, (lr_sphere){.radius = 1}, 1);
    lr_vec3 right = lr_vec3_cross(viewpoint.up, front.eye);
    lr_vec3 raised = lr_quat_rotate(lr_quat_from_axis(right, -angles[view][1]), front.eye);
    viewpoint.eye =
        lr_vec3_add(viewpoint.center, lr_quat_rotate(lr_quat_from_axis(viewpoint.up, angles[view][0]), raised));
    return viewpoint;
}

double height_for_distance(const lr_viewpoint *viewpoint) { return 2 * tan(viewpoint->fov * degree / 2); }

lr_viewpoint fitted_view(lr_viewpoint viewpoint, lr_box box, double aspect, double margin)
{
    const lr_vec3 diagonal = lr_vec3_subtract(box.max, box.min);
    const lr_sphere sphere = {lr_vec3_lerp(box.min, box.max, 0.5), lr_vec3_length(diagonal) / 2};
    viewpoint = lr_viewpoint_frame(viewpoint, sphere, aspect);
    if (!(sphere.radius > 0 && isfinite(sphere.radius)) || viewpoint.intrinsics.fx > 0) return viewpoint;

    const lr_vec3 back = lr_vec3_normalize(lr_vec3_subtract(viewpoint.eye, viewpoint.center));
    const lr_mat4 to_eye = lr_mat4_look_at(back, (lr_vec3){0, 0, 0}, viewpoint.up);
    const bool orthographic = viewpoint.ortho_height > 0;
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        lr_vec3 p = lr_mat4_direction(to_eye, lr_vec3_subtract(box_corner(box, corner), sphere.center));
        double height = 2 * margin * fmax(fabs(p.y), fabs(p.x) / aspect);
        distance = fmax(distance, height / height_for_distance(&viewpoint) + (orthographic ? 0 : p.z));
    }
    if (orthographic && distance > 0) viewpoint.ortho_height = distance * height_for_distance(&viewpoint);
    viewpoint.eye = lr_vec3_add(sphere.center, lr_vec3_scale(back, fmax(distance, margin * sphere.radius)));
    return viewpoint;
}
