// See draw_lists.h.
#include "draw_lists.h"

test_view view_from(double height)
{
    test_view view = plain_view(200, 200);
    view.params.view = lr_mat4_translation((lr_vec3){0, 0, -height});
    view.params.projection = lr_mat4_perspective(90, 1, 1, 1000);
    view.params.outputs |= 1u << LR_OUTPUT_ID;
    return view;
}

lr_node *node_of(const fixture *f, const lr_draw_list *list, size_t instance)
{
    lr_node *node = node_with_id(f, list->ids[instance]);
    assert_non_null(node);
    return node;
}

const lr_batch_state *state_of_draw(const lr_draw_list *list, size_t index)
{
    const lr_batch *batch = list->batches;
    while (index >= batch->first_draw + batch->draw_count) batch++;
    return &list->states[batch->state];
}

lr_vec3 origin_of(const lr_draw_list *list, size_t instance)
{
    const lr_instance *matrix = &list->instances[instance];
    return (lr_vec3){matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]};
}

const char *drawn_names(fixture *f, double time)
{
    const lr_draw_list *list = build_at(f, time);
    const char *names = "";
    for (const lr_mesh_draw *mesh_draw = list->draws; mesh_draw < list->draws + list->draw_count; mesh_draw++)
        for (size_t i = 0; i < mesh_draw->instance_count; i++) {
            const char *name = lr_node_name(node_of(f, list, mesh_draw->first_instance + i));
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

// It lives on the test's stack.
static void destroy_nothing(lr_backend *backend) { (void)backend; }

counting_backend make_counting_backend(void)
{
    static const lr_backend_class type = {.forget_mesh = forget_mesh,
                                          .forget_texture = forget_texture,
                                          .forget_pipeline = forget_pipeline,
                                          .destroy = destroy_nothing};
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
