#include "fixture.h"

lr_mesh *square_mesh(lr_context *context, float half)
{
    const float positions[] = {-half, -half, 0, half, -half, 0, half, half, 0, -half, half, 0};
    const float texcoords[] = {0, 0, 1, 0, 1, 1, 0, 1};
    lr_mesh *mesh = lr_mesh_create(context);
    if (lr_mesh_set_floats(mesh, LR_POSITION, positions, 4, 3) &&
        lr_mesh_set_floats(mesh, LR_TEXCOORD0, texcoords, 4, 2) && lr_mesh_add(mesh, LR_QUADS, NULL, 4))
        return mesh;
    lr_release(mesh);
    return NULL;
}

lr_node *square_node(lr_context *context, float half)
{
    lr_mesh *mesh = square_mesh(context, half);
    lr_node *node = lr_mesh_node_create(mesh);
    lr_release(mesh);
    return node;
}

lr_node *add_at(lr_node *parent, lr_node *child, double x, double y, double z)
{
    lr_node *transform = lr_place(child, lr_mat4_translation((lr_vec3){x, y, z})),
            *added = lr_add_child(parent, transform);
    lr_release(transform);
    return added;
}

test_view view_from(double height)
{
    test_view view = default_view(200, 200);
    view.params.view = lr_mat4_translation((lr_vec3){0, 0, -height});
    view.params.projection = lr_mat4_perspective(90, 1, 1, 1000);
    view.params.outputs |= 1u << LR_OUTPUT_ID;
    return view;
}

const lr_draw_list *build_at(lr_frame *frame, const test_view *view, double time)
{
    lr_error error;
    const lr_draw_list *list = lr_frame_update(frame, time, &error) ? build_view(frame, view, &error) : NULL;
    if (!list) fail_msg("%s", error.message);
    return list;
}

lr_node *node_of(const lr_frame *frame, const lr_draw_list *list, size_t instance)
{
    lr_node *path[LR_MAX_DEPTH];
    size_t length = lr_compiled_node_path(lr_frame_scene(frame), list->ids[instance], path, LR_MAX_DEPTH);
    assert_true(length > 0);
    return path[length - 1];
}

lr_vec3 origin_of(const lr_draw_list *list, size_t instance)
{
    const lr_instance *matrix = &list->instances[instance];
    return (lr_vec3){matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]};
}

const char *drawn_names(lr_frame *frame, const test_view *view, double time)
{
    const lr_draw_list *list = build_at(frame, view, time);
    const char *names = "";
    for (const lr_mesh_draw *draw = list->draws; draw < list->draws + list->draw_count; draw++)
        for (size_t i = 0; i < draw->instance_count; i++) {
            const char *name = lr_node_name(node_of(frame, list, draw->first_instance + i));
            if (*name) names = formatted("%s%s", names, name);
        }
    return names;
}

lr_node *add_named(lr_node *parent, const char *name, double z)
{
    lr_node *node = square_node(lr_context_of(parent), 1);
    lr_node_set_name(node, name);
    add_at(parent, node, 0, 0, z);
    lr_release(node);
    return node;
}

static void forget_mesh(lr_backend *backend, lr_mesh_record *record)
{
    assert_ptr_equal(record->resident, backend);
    ((counting_backend *)backend)->meshes--;
}

static void forget_texture(lr_backend *backend, lr_texture_record *record)
{
    assert_ptr_equal(record->resident, backend);
    ((counting_backend *)backend)->textures--;
}

static void forget_pipeline(lr_backend *backend, lr_pipeline_record *record)
{
    assert_ptr_equal(record->resident, backend);
    ((counting_backend *)backend)->pipelines--;
}

counting_backend make_counting_backend(void)
{
    static const lr_backend_class type = {
        .forget_mesh = forget_mesh, .forget_texture = forget_texture, .forget_pipeline = forget_pipeline};
    return (counting_backend){.base = {&type}};
}

static int make_resident(void **resident, counting_backend *backend)
{
    int fresh = !*resident;
    *resident = backend;
    return fresh;
}

void count_records(counting_backend *backend, const lr_draw_list *list)
{
    for (size_t i = 0; i < list->new_texture_count; i++)
        backend->textures += make_resident(&list->new_textures[i]->resident, backend);
    for (size_t i = 0; i < list->draw_count; i++) {
        backend->meshes += make_resident(&list->draws[i].mesh->resident, backend);
        backend->pipelines += make_resident(&state_of_draw(list, i)->pipeline->resident, backend);
    }
}

uint32_t roll(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 32) * limit >> 32);
}

double between(uint64_t *seed, double low, double high) { return low + (high - low) * roll(seed, 1 << 30) / (1 << 30); }
