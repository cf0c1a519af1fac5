// Shapes, each made of patches: grids of vertices that a function places.
#include "base/error.h"
#include "base/list.h"
#include "math/matrix.h"
#include "scene/mesh.h"

#include <larch/shapes.h>

typedef struct vertex {
    lr_vec3 position, normal;
    lr_vec2 texcoord;
} vertex;

// u runs along the columns and v along the rows, from 0 to 1, anticlockwise as seen from outside.
typedef vertex (*surface_fn)(const lr_shape_desc *desc, int side, double u, double v);

typedef struct patch {
    surface_fn surface;
    int side, columns, rows;
    lr_shape_parts part;
    bool pinched_first, pinched_last; // That row of vertices is one point.
} patch;

// The seam's two columns get the very same positions.
static lr_vec2 on_circle(double turns)
{
    double angle = turns < 1 ? 2 * LR_PI * turns : 0;
    return (lr_vec2){cos(angle), sin(angle)};
}

static vertex revolved(double u, double v, double radius, double z, lr_vec2 normal)
{
    lr_vec2 way = on_circle(u);
    return (vertex){{way.x * radius, way.y * radius, z}, {way.x * normal.x, way.y * normal.x, normal.y}, {u, v}};
}

// Side 0 is a whole sphere, and -1 and 1 are a capsule's ends.
static vertex on_sphere(const lr_shape_desc *desc, int side, double u, double v)
{
    if (side) v = (v + (side > 0)) / 2;
    lr_vec2 normal = {v > 0 && v < 1 ? sin(LR_PI * v) : 0, v == 0.5 ? 0 : -cos(LR_PI * v)};
    return revolved(u, v, desc->radius * normal.x, desc->radius * normal.y + side * desc->height / 2, normal);
}

static vertex on_torus(const lr_shape_desc *desc, int side, double u, double v)
{
    (void)side;
    lr_vec2 normal = on_circle(v);
    return revolved(u, v, desc->radius + desc->tube_radius * normal.x, desc->tube_radius * normal.y, normal);
}

static double base_of(const lr_shape_desc *desc) { return -desc->height / (desc->kind == LR_SHAPE_CONE ? 4 : 2); }

// A cone's normals lean less than its side does, as OpenSceneGraph's do, so that its files look the same.
static vertex on_wall(const lr_shape_desc *desc, int side, double u, double v)
{
    double z = base_of(desc) + desc->height * v, slant = hypot(desc->radius, desc->height);
    if (!side) return revolved(u, v, desc->radius, z, (lr_vec2){1, 0});
    return revolved(u, v, desc->radius * (1 - v), z, (lr_vec2){1, slant > 0 ? desc->radius / slant : 0});
}

static vertex on_lid(const lr_shape_desc *desc, int side, double u, double v)
{
    double out = side > 0 ? 1 - v : v;
    vertex point = revolved(u, v, desc->radius * out, base_of(desc) + (side > 0) * desc->height, (lr_vec2){0, side});
    lr_vec2 way = on_circle(u);
    point.texcoord = (lr_vec2){(1 + way.x * out) / 2, (1 + way.y * out) / 2};
    return point;
}

enum { BOX_TOP = 4, BOX_BOTTOM, QUAD };

static vertex on_face(const lr_shape_desc *desc, int side, double u, double v)
{
    static const lr_vec3 RIGHT[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}};
    lr_vec3 right = RIGHT[side], up = side < BOX_TOP ? (lr_vec3){0, 0, 1} : (lr_vec3){0, 1, 0},
            out = lr_cross(right, up);
    lr_vec3 at = lr_add(lr_add(lr_scale(right, u - 0.5), lr_scale(up, v - 0.5)), lr_scale(out, side == QUAD ? 0 : 0.5));
    return (vertex){{at.x * desc->size.x, at.y * desc->size.y, at.z * desc->size.z}, out, {u, v}};
}

static double height_at(const lr_shape_desc *desc, int column, int row)
{
    return desc->heights[(size_t)row * (size_t)desc->segments + (size_t)column];
}

static vertex on_field(const lr_shape_desc *desc, int side, double u, double v)
{
    (void)side;
    int last_x = desc->segments - 1, last_y = desc->rows - 1, x = (int)lround(u * last_x), y = (int)lround(v * last_y);
    int left = LR_MAX(x - 1, 0), right = LR_MIN(x + 1, last_x), below = LR_MAX(y - 1, 0), above = LR_MIN(y + 1, last_y);
    lr_vec3 along_x = {desc->size.x * (right - left) / last_x, 0, height_at(desc, right, y) - height_at(desc, left, y)};
    lr_vec3 along_y = {0, desc->size.y * (above - below) / last_y,
                       height_at(desc, x, above) - height_at(desc, x, below)};
    return (vertex){{desc->size.x * (u - 0.5), desc->size.y * (v - 0.5), height_at(desc, x, y)},
                    lr_cross(along_x, along_y),
                    {u, v}};
}

static vertex on_skirt(const lr_shape_desc *desc, int side, double u, double v)
{
    lr_vec2 rim[] = {{u, 0}, {1, u}, {1 - u, 1}, {0, 1 - u}};
    vertex point = on_field(desc, 0, rim[side].x, rim[side].y);
    point.position.z -= desc->skirt * (1 - v);
    return point;
}

enum { MOST_PATCHES = 6 };

static int list_patches(const lr_shape_desc *desc, patch *list)
{
    int around = desc->segments, rows = desc->rows, half = (rows + 1) / 2, count = 0;
    patch wall = {on_wall, 0, around, 1, LR_SHAPE_BODY, false, false};
    patch bottom = {on_lid, -1, around, 1, LR_SHAPE_BOTTOM, true, false};
    switch (desc->kind) {
    case LR_SHAPE_SPHERE: list[count++] = (patch){on_sphere, 0, around, rows, LR_SHAPE_BODY, true, true}; break;
    case LR_SHAPE_TORUS: list[count++] = (patch){on_torus, 0, around, rows, LR_SHAPE_BODY, false, false}; break;
    case LR_SHAPE_QUAD: list[count++] = (patch){on_face, QUAD, 1, 1, LR_SHAPE_BODY, false, false}; break;
    case LR_SHAPE_BOX:
        for (; count < QUAD; count++)
            list[count] = (patch){on_face,
                                  count,
                                  1,
                                  1,
                                  count < BOX_TOP ? LR_SHAPE_BODY : count == BOX_TOP ? LR_SHAPE_TOP : LR_SHAPE_BOTTOM,
                                  false,
                                  false};
        break;
    case LR_SHAPE_CYLINDER:
        list[count++] = wall;
        list[count++] = (patch){on_lid, 1, around, 1, LR_SHAPE_TOP, false, true};
        list[count++] = bottom;
        break;
    case LR_SHAPE_CONE:
        list[count++] = (patch){on_wall, 1, around, rows, LR_SHAPE_BODY, false, true};
        list[count++] = bottom;
        break;
    case LR_SHAPE_CAPSULE:
        list[count++] = wall;
        list[count++] = (patch){on_sphere, 1, around, half, LR_SHAPE_TOP, false, true};
        list[count++] = (patch){on_sphere, -1, around, half, LR_SHAPE_BOTTOM, true, false};
        break;
    case LR_SHAPE_HEIGHT_FIELD:
        list[count++] = (patch){on_field, 0, around - 1, rows - 1, LR_SHAPE_BODY, false, false};
        for (int side = 0; desc->skirt != 0 && side < 4; side++)
            list[count++] = (patch){on_skirt, side, (side % 2 ? rows : around) - 1, 1, LR_SHAPE_BODY, false, false};
    }
    return count;
}

typedef struct builder {
    const lr_shape_desc *desc;
    lr_mat4 normal_matrix;
    float *positions, *normals, *texcoords; // All NULL while counting.
    uint32_t *indices;
    size_t vertex_count, index_count;
} builder;

static void add_vertex(builder *build, vertex point, bool inside)
{
    size_t at = build->vertex_count++;
    lr_vec3 normal = lr_normalize(lr_affine_direction(&build->normal_matrix, point.normal));
    lr_vec3_to_floats(lr_affine_point(&build->desc->placement, point.position), build->positions + 3 * at);
    lr_vec3_to_floats(lr_scale(normal, inside ? -1 : 1), build->normals + 3 * at);
    build->texcoords[2 * at] = (float)(point.texcoord.x * build->desc->repeats);
    build->texcoords[2 * at + 1] = (float)(point.texcoord.y * build->desc->repeats);
}

static void add_triangle(builder *build, size_t a, size_t b, size_t c, bool reversed)
{
    build->indices[build->index_count++] = (uint32_t)(reversed ? b : a);
    build->indices[build->index_count++] = (uint32_t)(reversed ? a : b);
    build->indices[build->index_count++] = (uint32_t)c;
}

static void add_patch(builder *build, const patch *grid, bool inside)
{
    size_t first = build->vertex_count, pitch = (size_t)grid->columns + 1;
    if (!build->indices) {
        build->vertex_count += pitch * ((size_t)grid->rows + 1);
        build->index_count +=
            (size_t)3 * (size_t)grid->columns * (size_t)(2 * grid->rows - grid->pinched_first - grid->pinched_last);
        return;
    }
    for (int row = 0; row <= grid->rows; row++)
        for (int column = 0; column <= grid->columns; column++)
            add_vertex(build,
                       grid->surface(build->desc, grid->side, (double)column / grid->columns, (double)row / grid->rows),
                       inside);

    bool reversed = inside != (lr_mat4_determinant3(&build->desc->placement) < 0);
    // A cone runs from its tip, as OpenSceneGraph's does: the order shows where it is blended.
    bool downwards = build->desc->kind == LR_SHAPE_CONE;
    for (int step = 0; step < grid->rows; step++)
        for (int column = 0; column < grid->columns; column++) {
            int row = downwards ? grid->rows - 1 - step : step;
            size_t low = first + (size_t)row * pitch + (size_t)column, high = low + pitch;
            if (!(grid->pinched_last && row == grid->rows - 1)) add_triangle(build, high, low, high + 1, reversed);
            if (!(grid->pinched_first && row == 0)) add_triangle(build, low, low + 1, high + 1, reversed);
        }
}

static void add_patches(builder *build)
{
    patch patches[MOST_PATCHES];
    int count = list_patches(build->desc, patches);
    build->vertex_count = build->index_count = 0;
    for (int inside = 0; inside < 2; inside++)
        for (int i = 0; i < count && build->desc->parts & (inside ? LR_SHAPE_INSIDE : LR_SHAPE_OUTSIDE); i++)
            if (build->desc->parts & patches[i].part) add_patch(build, &patches[i], inside);
}

static const char *problem_with(const lr_shape_desc *desc)
{
    bool field = desc->kind == LR_SHAPE_HEIGHT_FIELD;
    if ((unsigned)desc->kind > LR_SHAPE_HEIGHT_FIELD) return "its kind is unknown";
    if (!isfinite(desc->radius + desc->height + desc->tube_radius + desc->skirt + desc->repeats) ||
        !lr_is_finite(desc->size) || !lr_mat4_is_finite(&desc->placement))
        return "a number is not finite";
    if (desc->segments < (field ? 2 : 3) || desc->rows < (desc->kind == LR_SHAPE_CONE ? 1 : 2))
        return "it has too few segments or rows";
    if ((int64_t)desc->segments * desc->rows > 1 << 26) return "it has more than 2^26 segments times rows";
    if (field && !desc->heights) return "it has no heights";
    for (int i = 0; field && i < desc->segments * desc->rows; i++)
        if (!isfinite(desc->heights[i])) return "a height is not finite";
    return NULL;
}

lr_shape_desc lr_default_shape_desc(lr_shape_kind kind)
{
    return (lr_shape_desc){.kind = kind,
                           .radius = 1,
                           .height = 1,
                           .tube_radius = 0.25,
                           .size = {1, 1, 1},
                           .segments = 40,
                           .rows = kind == LR_SHAPE_CONE ? 10 : 20,
                           .repeats = 1,
                           .parts = LR_SHAPE_BODY | LR_SHAPE_TOP | LR_SHAPE_BOTTOM | LR_SHAPE_OUTSIDE,
                           .placement = lr_mat4_identity()};
}

lr_mesh *lr_shape_mesh(lr_context *context, const lr_shape_desc *desc)
{
    lr_shape_desc sphere = lr_default_shape_desc(LR_SHAPE_SPHERE);
    builder build = {.desc = desc ? desc : &sphere, .normal_matrix = lr_mat4_identity()};
    const char *problem = problem_with(build.desc);
    if (problem) {
        lr_refuse(context, LR_ERROR_ARGUMENT, "wrong shape: %s", problem);
        return NULL;
    }
    lr_mat4_invert(build.desc->placement, &build.normal_matrix);
    build.normal_matrix = lr_mat4_transpose(&build.normal_matrix);
    add_patches(&build);

    lr_mesh *mesh = lr_mesh_create(context);
    if (lr_mesh_reset(mesh, build.vertex_count) && (build.positions = lr_mesh_edit_floats(mesh, LR_POSITION, 3)) &&
        (build.normals = lr_mesh_edit_floats(mesh, LR_NORMAL, 3)) &&
        (build.texcoords = lr_mesh_edit_floats(mesh, LR_TEXCOORD0, 2)) &&
        (build.indices = lr_mesh_add_indices(mesh, LR_TRIANGLES, build.index_count))) {
        add_patches(&build);
        return mesh;
    }
    lr_release(mesh);
    return NULL;
}
