// Which effects the studio look chooses.
#include "effect_shots.h"

// One renderer judges each scene in turn.
static void assert_look(lr_renderer *renderer, lr_render_desc wanted, const lr_render_desc *plain)
{
    lr_render_desc studio = *plain;
    studio.look = LR_LOOK_STUDIO;
    shot shots[3];
    const lr_render_desc *descs[] = {&studio, &wanted, plain};
    for (int i = 0; i < 3; i++)
        assert_true(lr_renderer_capture(renderer, descs[i],
                                        &(lr_sensor_arrays){WIDTH, HEIGHT, .color = &shots[i].colors[0][0][0]}, NULL));
    assert_int_equal(count_unlike(&shots[0], &shots[1], 0), 0);
    assert_true(count_unlike(&shots[0], &shots[2], 0) > 20);
}

static void the_studio_look_follows_what_the_scene_holds(void **state)
{
    fixture *f = *state;
    const lr_render_desc plain = desc_from(f, (lr_vec3){4, -8, 6}, (lr_vec3){0});
    lr_renderer *renderer = lr_renderer_create(f->root, &plain, NULL);
    lr_render_desc wanted = plain;
    add_terrace(f->root);
    add_panes(f->root, 2, false, true);
    wanted.eye_dome = wanted.depth_peeling = true;
    assert_look(renderer, wanted, &plain);

    // A part with flat faces.
    empty(f);
    lr_add_child(f->root, lr_box_create(f->context, (lr_vec3){2, 2, 2}));
    lr_add_child(f->root, lr_box_create(f->context, (lr_vec3){3, 3, 1}));
    wanted.environment = LR_ENVIRONMENT_STUDIO;
    wanted.environment_intensity = 0.6;
    wanted.shadows = wanted.ambient_occlusion = wanted.feature_edges = true;
    assert_look(renderer, wanted, &plain);

    // It keeps a light of its own.
    lr_add_child(f->root, lr_light_create(f->context, NULL));
    lr_render_desc own = wanted;
    own.environment = LR_ENVIRONMENT_NONE;
    own.environment_intensity = 1;
    own.shadows = false;
    assert_look(renderer, own, &plain);

    // A scan.
    empty(f);
    float heights[16 * 16];
    for (int i = 0; i < 16 * 16; i++) heights[i] = 0.3f * sinf((float)(i * i));
    lr_add_child(f->root, lr_height_field_create(f->context, heights, 16, 16, (lr_vec2){4, 4}));
    wanted.feature_edges = false;
    assert_look(renderer, wanted, &plain);
    lr_release(renderer);
}

static void the_studio_look_sees_tiles_in_the_first_picture(void **state)
{
    fixture *f = *state;
    lr_node *part = lr_group_create(f->context);
    lr_add_child(part, lr_box_create(f->context, (lr_vec3){2, 2, 2}));
    lr_add_child(part, lr_box_create(f->context, (lr_vec3){3, 3, 1}));
    assert_true(lr_save(part, temporary_path("part.osgb"), NULL, NULL));
    const char *paged = write_temporary_text("paged.osg", "PagedLOD { Center 0 0 0 Radius 3 RangeList 1 { 0 100 }\n"
                                                          "FileNameList 1 { part.osgb } num_children 0 }");
    assert_non_null(lr_add_child(f->root, lr_load(f->context, paged, NULL, NULL)));
    const lr_render_desc plain = desc_from(f, (lr_vec3){4, -8, 6}, (lr_vec3){0});
    lr_render_desc wanted = plain;
    wanted.environment = LR_ENVIRONMENT_STUDIO;
    wanted.environment_intensity = 0.6;
    wanted.shadows = wanted.ambient_occlusion = true;
    lr_renderer *renderer = lr_renderer_create(f->root, &plain, NULL);
    assert_look(renderer, wanted, &plain);
    lr_release(renderer);
}

static bool draw_with_effects(lr_context *context, void *user)
{
    (void)user;
    lr_node *root = lr_group_create(context), *glass = lr_box_create(context, (lr_vec3){1, 3, 1});
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU;
    desc.width = desc.height = 24;
    desc.ambient_occlusion = desc.depth_peeling = desc.feature_edges = desc.shadows = true;
    desc.look = LR_LOOK_STUDIO;
    lr_light_desc lamp = lr_default_light_desc();
    lamp.light.position = (lr_vec4){0, -1.2, 0.7, 1};
    return lr_add_child(root, lr_light_create(context, &lamp)) &&
           lr_add_child(root, lr_section_create(lr_box_create(context, (lr_vec3){2, 2, 2}), (lr_vec4){0, 1, 0, 0})) &&
           lr_add_child(root, glass) && lr_state_set_transparent(lr_node_state(glass)) && lr_render(root, &desc, NULL);
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(draw_with_effects, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_CPU(the_studio_look_follows_what_the_scene_holds),
        ON_CPU(the_studio_look_sees_tiles_in_the_first_picture),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
