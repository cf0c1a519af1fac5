// Degree-of-freedom transforms.
#include "scene/dof.h"
#include "support/support.h"

static lr_dof at_rest(void)
{
    lr_dof dof = {.put = lr_mat4_identity(), .inverse_put = lr_mat4_identity()};
    for (size_t i = 0; i < 3; i++) dof.freedoms[LR_DOF_SCALE_X + i].start = 1;
    return dof;
}

static void assert_moves(const lr_dof *dof, double time, lr_vec3 from, lr_vec3 to)
{
    assert_true(lr_distance(lr_mat4_point(lr_dof_matrix(dof, time), from), to) < 1e-9);
}

static void a_limited_freedom_turns_back(void **state)
{
    (void)state;
    lr_dof dof = at_rest();
    dof.freedoms[LR_DOF_MOVE_X] = (lr_freedom){.start = 1, .speed = 2, .min = 0, .max = 4};
    assert_moves(&dof, 2, (lr_vec3){0}, (lr_vec3){5, 0, 0});
    dof.freedoms[LR_DOF_MOVE_X].limited = true;
    assert_moves(&dof, 2, (lr_vec3){0}, (lr_vec3){3, 0, 0});
}

static void it_turns_about_the_joint_in_its_order(void **state)
{
    (void)state;
    lr_dof dof = at_rest();
    dof.put = lr_mat4_translation((lr_vec3){-5, 0, 0});
    dof.inverse_put = lr_mat4_translation((lr_vec3){5, 0, 0});
    dof.freedoms[LR_DOF_PITCH].start = dof.freedoms[LR_DOF_HEADING].start = LR_PI / 2;
    assert_moves(&dof, 0, (lr_vec3){6, 0, 0}, (lr_vec3){5, 0, 1});
    dof.order = LR_DOF_HPR;
    assert_moves(&dof, 0, (lr_vec3){6, 0, 0}, (lr_vec3){5, 1, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limited_freedom_turns_back),
        cmocka_unit_test(it_turns_about_the_joint_in_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
