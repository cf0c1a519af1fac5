// Lines along creases, boundaries and silhouettes. Each item gets a mesh of the edges that it shows from where the eye
// is, drawn in its own state as a marking. So they are true lines, which multisampling smooths and clip planes cut.
#include "base/threads.h"
#include "view/planner.h"

enum { EDGED = LR_SURFACE_SOLID | LR_SURFACE_GLASS | LR_SURFACE_TRANSPARENT, EDGES_IN_A_TASK = 64 * 256 };

// In pixels. Lines are pulled towards the eye, and silhouettes lifted outwards, to stand clear of their faces.
#define PULL 2.5
#define LIFT 0.5

// Between these sizes in pixels a mesh's lines fade, or what is far away would be all lines.
#define LEAST_SIZE 16
#define FULL_SIZE 48

// A shader may move the vertices. Text and particles have no edges, but a section's caps do.
static bool may_have_edges(const lr_view_state *view, size_t position)
{
    const lr_resolved_state *state = lr_state_at(view, position);
    const lr_item *item = lr_item_at(view, position);
    return state->kind & EDGED && !state->has_shader &&
           (item->mesh < view->scene->meshes.count || lr_item_mesh(view, item)->layout.capped_plane);
}

bool lr_ask_for_edges(lr_view_state *view)
{
    const lr_span items = view->cameras.items[0].items;
    for (uint32_t i = items.first; view->findings.params.effects.feature_edges && i < items.first + items.count; i++) {
        const lr_item *item = lr_item_at(view, i);
        if (item->mesh < view->scene->meshes.count && !lr_item_mesh(view, item)->edges && may_have_edges(view, i) &&
            !LR_PUSH(view->context, &view->findings.without_edges, item->draw))
            return false;
    }
    return true;
}

static void mark_edges(const lr_view_state *view, lr_environment_record *twin, uint32_t number)
{
    (void)view, (void)number;
    twin->values.marking = LR_MARKING_EDGES;
    twin->values.marking_color = (lr_color){0.04f, 0.04f, 0.05f, 0.85f};
}

bool lr_prepare_edges(lr_view_state *view)
{
    return lr_make_twins(view, view->findings.params.effects.feature_edges ? EDGED : 0, 1, mark_edges,
                         &view->edge_twins);
}

// An item, and how it is seen.
typedef struct outlined {
    lr_item item;
    const lr_feature_edges *edges;
    lr_mat4 model_view;
    float opacity;
    float eye[4];    // In the mesh's space. w is 0 in an orthographic view.
    bool shows[2];   // The faces that turn away from it, and those that turn towards it.
    uint64_t *drawn; // A bit for each edge.
} outlined;

typedef struct outlining {
    lr_view_state *view;
    lr_screen_space space;
    LR_LIST(outlined) items;
    LR_LIST(lr_span) tasks; // An index among those, and in place of a count its first edge.
    LR_LIST(lr_feature_edges *) of_caps;
} outlining;

// Leaves on cards and the like have their shape in a texture, and not in the mesh.
static bool has_holes(const lr_pipeline *pipeline)
{
    if (!pipeline->raster.blend && !lr_settings_on(&pipeline->settings, LR_MODE_ALPHA_TEST, 0)) return false;
    for (const lr_sampler *at = pipeline->samplers; at < pipeline->samplers + pipeline->sampler_count; at++)
        if (at->unit >= 0 && lr_pixel_has_alpha(at->texture.images[0]->format)) return true;
    return false;
}

// The lines of faces that a solid hides are left out, or they would show through its thin walls.
static void choose_sides(const lr_view_state *view, const lr_pipeline *pipeline, const lr_geometry *geometry,
                         outlined *o)
{
    const lr_raster *raster = &pipeline->raster;
    const bool flips = lr_mat4_determinant3(&o->model_view) < 0;
    const bool front = !(flips ^ raster->clockwise ^ view->cameras.items[0].camera.mirrored);
    bool outside = o->eye[3] == 0;
    for (int k = 0; k < 3; k++) outside |= o->eye[k] < geometry->box_min[k] || o->eye[k] > geometry->box_max[k];
    o->shows[front] = !raster->cull_front;
    o->shows[!front] = !raster->cull_back;
    if (o->shows[true] && o->edges->solid && pipeline->plain && outside) o->shows[false] = false;
}

static float opacity_of(const outlining *all, const outlined *o, const lr_geometry *geometry)
{
    const lr_vec3 diagonal = lr_subtract(lr_vec3_of_floats(geometry->box_max), lr_vec3_of_floats(geometry->box_min));
    const double pixel = all->space.pixel_size[0] * fmaxf(o->item.nearest, 0) + all->space.pixel_size[1];
    const double size =
        lr_length(lr_affine_direction(&o->model_view, diagonal)) / (pixel * all->view->findings.params.pixel_scale);
    return (float)fmin((size - LEAST_SIZE) / (FULL_SIZE - LEAST_SIZE), 1);
}

static bool add_outlined(lr_planner *planner, outlining *all, size_t position)
{
    lr_view_state *view = all->view;
    const lr_item *item = lr_item_at(view, position);
    const lr_mesh_slot *mesh = lr_item_mesh(view, item);
    const lr_pipeline_record *record =
        lr_pipeline_for(planner, view, item->state, mesh->layout, lr_memo_at(planner, view, position)->environment);
    if (!record) return false;
    const lr_affine to_eye = lr_affine_of(&view->cameras.items[0].camera.view);
    const lr_instance instance = lr_instance_of_item(view, &to_eye, item);
    outlined o = {*item, mesh->edges, .model_view = lr_instance_matrix(&instance)};
    o.opacity = opacity_of(all, &o, mesh->record->geometry);
    lr_mat4 to_mesh;
    if (record->pipeline->raster.polygon_modes.front != LR_POLYGON_FILL || has_holes(record->pipeline) ||
        o.opacity <= 0 || !lr_mat4_invert(o.model_view, &to_mesh))
        return true;
    if (!o.edges) {
        if (!LR_RESERVE(view->context, &all->of_caps, all->of_caps.count + 1)) return false;
        o.edges = all->of_caps.items[all->of_caps.count++] =
            lr_find_feature_edges(view->context, mesh->record->geometry);
        if (!o.edges) return false;
    }
    if (!o.edges->count) return true;
    o.eye[3] = all->space.pixel_size[0] != 0;
    lr_vec3_to_floats(lr_mat4_column(&to_mesh, o.eye[3] != 0 ? 3 : 2), o.eye);
    choose_sides(view, record->pipeline, mesh->record->geometry, &o);
    if (!(o.drawn = lr_arena_allocate_zeroed(&view->arena, (o.edges->count + 63) / 64, sizeof *o.drawn))) return false;
    for (uint32_t first = 0; first < o.edges->count; first += EDGES_IN_A_TASK)
        if (!LR_PUSH(view->context, &all->tasks, (lr_span){(uint32_t)all->items.count, first})) return false;
    return LR_PUSH(view->context, &all->items, o);
}

static const lr_geometry *geometry_of(const outlining *all, const outlined *o)
{
    return lr_item_mesh(all->view, &o->item)->record->geometry;
}

static inline void find_facings(const outlined *o, const lr_stream *positions, const lr_feature_edge *edge,
                                bool towards[2])
{
    const float *at = lr_stream_at(positions, edge->ends[0]);
    const float x = o->eye[0] - at[0] * o->eye[3], y = o->eye[1] - at[1] * o->eye[3], z = o->eye[2] - at[2] * o->eye[3];
    for (int k = 0; k < 2; k++)
        towards[k] =
            (float)edge->normals[k][0] * x + (float)edge->normals[k][1] * y + (float)edge->normals[k][2] * z > 0;
}

static void choose_edges(void *user, size_t index, int worker)
{
    (void)worker;
    const outlining *all = user;
    const lr_span task = all->tasks.items[index];
    const outlined o = all->items.items[task.first];
    const lr_stream positions = geometry_of(all, &o)->streams[0];
    // Which edges show cannot be foreseen, so this has no branches.
    for (uint32_t i = task.count, end = LR_MIN(i + EDGES_IN_A_TASK, o.edges->count); i < end; i++) {
        const lr_feature_edge *edge = &o.edges->items[i];
        bool towards[2];
        find_facings(&o, &positions, edge, towards);
        const int shows = (towards[0] != towards[1]) | (edge->sharp & (edge->two_sided | o.shows[towards[0]]));
        o.drawn[i / 64] |= (uint64_t)shows << i % 64;
    }
}

// In perspective, shrinking towards the eye leaves a line where it is on the screen.
static lr_mat4 pull_of(const outlining *all)
{
    const double pixels = PULL * fmax(all->view->findings.params.pixel_scale, 1);
    const double scale = fmax(1 - pixels * all->space.pixel_size[0], 0.5);
    return lr_mat4_compose((lr_vec3){0, 0, pixels * all->space.pixel_size[1]}, (lr_quat){0, 0, 0, 1},
                           (lr_vec3){scale, scale, scale});
}

// Just inside a silhouette the surface is far nearer, and would hide half of the line. So that is moved outwards.
static void place_line(const outlining *all, const outlined *o, const lr_stream *positions, const lr_feature_edge *edge,
                       float ends[2][3])
{
    bool towards[2];
    find_facings(o, positions, edge, towards);
    for (int k = 0; k < 2; k++) memcpy(ends[k], lr_stream_at(positions, edge->ends[k]), sizeof *ends);
    if (towards[0] == towards[1]) return;
    const int16_t(*n)[3] = edge->normals;
    const lr_vec3 outwards = {n[0][0] + n[1][0], n[0][1] + n[1][1], n[0][2] + n[1][2]};
    const double length = lr_length(lr_affine_direction(&o->model_view, outwards));
    const double pixels = (edge->hollow ? -LIFT : LIFT) * all->view->findings.params.pixel_scale;
    for (int k = 0; k < 2 && length > 0; k++) {
        const lr_vec3 at = lr_vec3_of_floats(ends[k]);
        const double size = all->space.pixel_size[1] - all->space.pixel_size[0] * lr_affine_point(&o->model_view, at).z;
        lr_vec3_to_floats(lr_add(at, lr_scale(outwards, pixels * size / length)), ends[k]);
    }
}

static bool add_lines(const outlining *all, const outlined *o, const lr_mat4 *pull)
{
    lr_view_state *view = all->view;
    const lr_geometry *source = geometry_of(all, o);
    const size_t words = (o->edges->count + 63) / 64;
    size_t count = 0;
    for (size_t i = 0; i < words; i++) count += 2 * (size_t)__builtin_popcountll(o->drawn[i]);
    if (!count) return true;
    float(*ends)[3] = lr_arena_allocate_zeroed(&view->arena, count + 2, sizeof *ends), (*next)[3] = ends; // With slack.
    if (!ends) return false;
    for (size_t i = 0; i < words; i++)
        for (uint64_t left = o->drawn[i]; left; left &= left - 1, next += 2)
            place_line(all, o, source->streams, &o->edges->items[64 * i + (size_t)__builtin_ctzll(left)], next);
    lr_color *color = lr_arena_allocate_zeroed(&view->arena, 2, sizeof *color);
    lr_geometry *lines = lr_geometry_of_corners(LR_TOPOLOGY_LINES, *ends, color, (uint32_t)count, &view->arena);
    if (!color || !lines) return false;
    color->a = o->opacity;
    lines->streams[1].stride = 0;
    lines->constant = 1u << LR_COLOR;
    lines->capped_plane = source->capped_plane;
    lr_item item = o->item;
    if (!lr_use_generated(view, lines, &item) || !lr_add_item(view, item) ||
        !LR_RESIZE(view->context, &view->matrices, view->items.count))
        return false;
    const lr_mat4 pulled = lr_mat4_multiply(*pull, o->model_view);
    lr_give_own_matrix(view, &view->items.items[view->items.count - 1], &pulled);
    return true;
}

static bool list_lines(lr_planner *planner, outlining *all)
{
    const lr_span items = all->view->cameras.items[0].items;
    for (uint32_t i = items.first; i < items.first + items.count; i++)
        if (may_have_edges(all->view, i) && !add_outlined(planner, all, i)) return false;
    lr_parallel_for(planner->context, all->tasks.count, choose_edges, all);
    const lr_mat4 pull = pull_of(all);
    for (size_t i = 0; i < all->items.count; i++)
        if (!add_lines(all, &all->items.items[i], &pull)) return false;
    return true;
}

bool lr_plan_edges(lr_planner *planner, lr_view_state *view, lr_pass pass)
{
    outlining all = {view, .space = lr_screen_space_of(view)};
    const uint32_t first = (uint32_t)view->order.count;
    const bool listed = list_lines(planner, &all);
    for (size_t i = 0; i < all.of_caps.count; i++) lr_free(view->context, all.of_caps.items[i]);
    LR_LIST_FREE(view->context, &all.of_caps);
    LR_LIST_FREE(view->context, &all.tasks);
    LR_LIST_FREE(view->context, &all.items);
    const lr_span lines = {first, (uint32_t)view->order.count - first};
    return listed && lr_add_twin_passes(planner, view, pass, lines, view->edge_twins, 0);
}
