// The moves of a viewpoint.
#include "support/models.h"

#include <larch/framing.h>
#include <math.h>

static const lr_viewpoint start = {.eye = {0, -10, 0}, .up = {0, 0, 1}, .fov = 90};

static void assert_at(lr_vec3 point, double x, double y, double z)
{
    assert_near(lr_vec3_length(lr_vec3_subtract(point, (lr_vec3){x, y, z})), 0, 1e-9);
}

static void moves_go_the_way_that_they_are_named(void **state)
{
    (void)state;
    assert_at(lr_viewpoint_orbit(start, 90, 0).eye, 10, 0, 0);
    assert_at(lr_viewpoint_orbit(start, 0, 30).eye, 0, -sqrt(75), 5);
    assert_at(lr_viewpoint_turn(start, 90, 0).center, 10, -10, 0);
    assert_at(lr_viewpoint_turn(start, 0, 30).center, 0, sqrt(75) - 10, 5);
    assert_at(lr_viewpoint_pan(start, 0.5, 0.25).center, 10, 0, 5);
    assert_at(lr_viewpoint_zoom(start, 0.5).eye, 0, -5, 0);
    assert_at(lr_viewpoint_walk(lr_viewpoint_turn(start, 0, 45), 1, 2, 3).eye, 2, -9, 3);

    lr_pose pose = {{1, 2, 3}, lr_quat_from_axis((lr_vec3){1, 0, 0}, 90), {1, 1, 1}};
    assert_at(lr_viewpoint_at_pose(start, pose).center, 1, 12, 3);
    assert_at(lr_viewpoint_at_pose(start, pose).up, 0, 0, 1);
}

static void no_run_of_moves_loses_the_view(void **state)
{
    (void)state;
    lr_viewpoint viewpoint = lr_viewpoint_walk(start, 4e6, 5e5, 0);
    for (int i = 0; i < 2000; i++) viewpoint = lr_viewpoint_orbit(lr_viewpoint_zoom(viewpoint, 0.5), 0, 40);
    lr_vec3 back = lr_vec3_subtract(viewpoint.eye, viewpoint.center);
    assert_true(back.z > 0 && back.y < 0);
    for (int i = 0; i < 2000; i++) viewpoint = lr_viewpoint_zoom(viewpoint, 2);
    assert_true(isfinite(lr_vec3_length(viewpoint.eye)));
}

static void framing_fits_the_narrower_side(void **state)
{
    (void)state;
    lr_sphere sphere = {{1, 2, 3}, 2};
    assert_at(lr_viewpoint_frame(start, sphere, 2).eye, 1, 2 - 2.02 * sqrt(2), 3);
    assert_at(lr_viewpoint_frame(start, sphere, 0.5).eye, 1, 2 - 2.02 * sqrt(5), 3);
    assert_at(lr_viewpoint_frame((lr_viewpoint){.up = {0, 1, 0}, .fov = 60}, sphere, 1).eye, 1, 2, 3 + 4.04);
    assert_near(
        lr_viewpoint_frame((lr_viewpoint){.up = {0, 0, 1}, .fov = 60, .ortho_height = 1}, sphere, 0.5).ortho_height,
        8.08, 1e-9);
    assert_at(lr_viewpoint_frame(start, (lr_sphere){.radius = -1}, 1).center, 0, 0, 0);
}

static void a_standard_view_fits_a_box(void **state)
{
    (void)state;
    assert_at(lr_viewpoint_look_from(start, LR_FROM_RIGHT).eye, 1, 0, 0);
    assert_at(lr_viewpoint_look_from((lr_viewpoint){.up = {0, 1, 0}}, LR_FROM_BACK).eye, 0, 0, -1);
    assert_at(lr_viewpoint_look_from(start, (lr_standard_view)7).eye, 0, -10, 0);
    lr_viewpoint posed = start;
    posed.pose = lr_viewpoint_world_matrix(start);
    assert_at(lr_viewpoint_look_from(posed, LR_FROM_LEFT).eye, -1, 0, 0);

    const lr_box box = {{-3, -1, 4}, {5, 1, 6}};
    assert_at(lr_viewpoint_fit(start, box, 1, 1).eye, 1, -5, 5);
    assert_at(lr_viewpoint_fit(start, box, 0.5, 2).eye, 1, -17, 5);
    assert_at(lr_viewpoint_fit(start, box, 4, 1).eye, 1, -sqrt(18), 5);
    assert_true(isfinite(lr_viewpoint_fit(start, box, 0, 1).eye.y));
    assert_at(lr_viewpoint_fit(start, lr_node_shown_box(NULL, lr_mat4_identity()), 1, 1).center, 0, 0, 0);
}

static void the_shown_box_leaves_out_what_is_masked(void **state)
{
    lr_node *scene = lr_group_create(*state);
    lr_add_child(scene, lr_box_create(*state, (lr_vec3){2, 4, 6}));
    lr_node_set_mask(lr_add_child(scene, lr_box_create(*state, (lr_vec3){9, 9, 9})), 0);
    const lr_box box = lr_node_shown_box(scene, lr_mat4_translation((lr_vec3){1, 0, 0}));
    assert_at(box.min, 0, -2, -3);
    assert_at(box.max, 2, 2, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_go_the_way_that_they_are_named), cmocka_unit_test(no_run_of_moves_loses_the_view),
        cmocka_unit_test(framing_fits_the_narrower_side),       cmocka_unit_test(a_standard_view_fits_a_box),
        CONTEXT_TEST(the_shown_box_leaves_out_what_is_masked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
