// Scenes and checks for the tests of exchange formats.
#include "exchange.h"
#include <string.h>

lr_node *exchange_square(lr_context *context, const char *name)
{
    lr_mesh *mesh = lr_mesh_create(context);
    lr_mesh_set_floats(mesh, LR_POSITION, (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 4, 3);
    lr_mesh_set_floats(mesh, LR_TEXCOORD0, (float[]){0, 0, 1, 0, 1, 1, 0, 1}, 4, 2);
    lr_mesh_set_array(mesh, LR_NORMAL,
                      (lr_array){.data = (float[]){0, 0, 2}, .count = 1, .components = 3, .binding = LR_OVERALL});
    lr_mesh_add(mesh, LR_QUADS, NULL, 4);
    lr_node *node = lr_mesh_node_create(mesh);
    assert_true(lr_node_set_name(node, name));
    return node;
}

static lr_node *bending_square(lr_context *context)
{
    lr_node *rig = lr_group_create(context), *joint = lr_add_child(rig, lr_transform_create(context));
    lr_node *square = lr_add_child(rig, exchange_square(context, "bending"));
    lr_mesh_set_floats(lr_node_mesh(square), LR_JOINTS, (float[16]){0}, 4, 4);
    lr_mesh_set_floats(lr_node_mesh(square), LR_WEIGHTS, (float[16]){[8] = 1, [12] = 1}, 4, 4);
    assert_true(lr_node_add_morph(square, &(lr_morph_desc){.name = "dent", .positions = (float[12]){0, 0, -20}}));
    assert_true(lr_node_set_skin(square, &(lr_skin_desc){.root = rig, .joints = &joint, .joint_count = 1}));
    lr_animation *clip = lr_add_animation(rig, "bend");
    lr_channel lift = {.node = joint, .times = (float[]){0, 2}, .values = (float[]){0, 0, 0, 0, 0, 30}, .key_count = 2};
    lr_channel dent = {.node = square,
                       .property = LR_ANIMATE_MORPHS,
                       .times = lift.times,
                       .values = (float[]){0, 1},
                       .key_count = 2,
                       .morph_count = 1};
    assert_true(lr_animation_add_channel(clip, &lift) && lr_animation_add_channel(clip, &dent));
    return rig;
}

lr_node *exchange_scene(lr_context *context)
{
    lr_node *root = lr_group_create(context), *square = exchange_square(context, "square");
    lr_state_set_image(lr_node_state(square), lr_image_load(context, data_path("images/rgba.png"), NULL));
    lr_add_child(root, square);
    lr_node *mover = lr_add_child(root, lr_place(square, lr_mat4_identity()));
    lr_transform_follow(mover, lr_path_spin(context, (lr_vec3){0, 0, 1}, 90), 1, 0);
    lr_add_child(root, lr_place(bending_square(context), lr_mat4_translation((lr_vec3){3, 0, 0})));
    assert_non_null(lr_add_child(root, lr_light_create(context, NULL)));
    return root;
}

lr_node *exchange_round_trip(lr_node *scene, const char *name, const lr_save_desc *desc)
{
    lr_error error;
    const char *path = temporary_path(name);
    lr_node *loaded = lr_save(scene, path, desc, &error) ? lr_load(lr_context_of(scene), path, NULL, &error) : NULL;
    if (!loaded) fail_msg("%s: %s: %s", name, error.place, error.message);
    return loaded;
}

static lr_next stop_at_mesh(const lr_visit *visit, void *found)
{
    *(lr_node **)found = visit->node;
    return lr_node_mesh(visit->node) ? LR_STOP : LR_CONTINUE;
}

lr_node *exchange_first_mesh(lr_node *root)
{
    lr_node *found = NULL;
    lr_visit_nodes(root, stop_at_mesh, (void *)&found);
    assert_non_null(lr_node_mesh(found));
    return found;
}

void exchange_assert_extent(lr_node *scene, uint64_t triangles, lr_box box, double tolerance)
{
    lr_totals totals;
    assert_true(lr_measure(scene, &totals));
    assert_int_equal(totals.triangles, triangles);
    assert_near(lr_vec3_length(lr_vec3_subtract(totals.box.min, box.min)), 0, tolerance);
    assert_near(lr_vec3_length(lr_vec3_subtract(totals.box.max, box.max)), 0, tolerance);
}

void exchange_assert_same_triangles(lr_node *a, lr_node *b, double tolerance)
{
    lr_totals totals;
    assert_true(lr_measure(a, &totals));
    exchange_assert_extent(b, totals.triangles, totals.box, tolerance);
}
