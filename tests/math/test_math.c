// Properties of matrices, quaternions and bounds, on seeded inputs.
#include "base/map.h"
#include "math/bounds.h"
#include "support/support.h"

enum { TRIALS = 500 };
#define assert_close(a, b) assert_near(a, b, 1e-9)

static double random_number(void)
{
    static uint64_t count;
    count++;
    return (double)(int64_t)lr_hash(&count, sizeof count, 0) * 0x1p-63;
}

static lr_vec3 random_vector(void) { return (lr_vec3){random_number(), random_number(), random_number()}; }
static lr_quat random_rotation(void) { return lr_quat_from_axis(random_vector(), 360 * random_number()); }

static lr_mat4 random_affine(void)
{
    return lr_mat4_compose(random_vector(), random_rotation(), (lr_vec3){random_number() < 0 ? -2 : 2, 0.5, 3});
}

static void assert_same_vector(lr_vec3 a, lr_vec3 b) { assert_close(lr_vec3_length(lr_vec3_subtract(a, b)), 0); }

static void assert_same_matrix(lr_mat4 a, lr_mat4 b)
{
    for (int i = 0; i < 16; i++) assert_close(a.m[i], b.m[i]);
}

static void products_apply_the_right_side_first(void **state)
{
    (void)state;
    lr_mat4 turn = lr_mat4_rotation((lr_vec3){0, 0, 5}, 90), move = lr_mat4_translation((lr_vec3){1, 0, 0});
    lr_mat4 both = lr_mat4_multiply(turn, lr_mat4_multiply(move, lr_mat4_scaling((lr_vec3){2, 2, 2})));
    assert_same_vector(lr_mat4_point(both, (lr_vec3){1, 0, 0}), (lr_vec3){0, 3, 0});
    assert_same_vector(lr_mat4_direction(both, (lr_vec3){1, 0, 0}), (lr_vec3){0, 2, 0});
    lr_quat a = random_rotation(), b = random_rotation();
    lr_vec3 v = random_vector();
    assert_same_vector(lr_quat_rotate(lr_quat_multiply(a, b), v), lr_quat_rotate(a, lr_quat_rotate(b, v)));
}

static void inverses_undo(void **state)
{
    (void)state;
    lr_mat4 inverse;
    for (int i = 0; i < TRIALS; i++) {
        lr_mat4 matrix = random_affine();
        if (i % 2) matrix = lr_mat4_multiply(lr_mat4_perspective(40, 1.5, 1, 10), matrix);
        assert_true(lr_mat4_invert(matrix, &inverse));
        assert_same_matrix(lr_mat4_multiply(matrix, inverse), lr_mat4_identity());
        assert_true(i % 2 || inverse.m[15] == 1);
    }
    assert_false(lr_mat4_invert(lr_mat4_scaling((lr_vec3){1, 0, 1}), &inverse));
    assert_false(lr_mat4_invert(lr_mat4_scaling((lr_vec3){1, NAN, 1}), &inverse));
    assert_true(lr_mat4_invert(lr_mat4_identity(), &inverse) && lr_mat4_is_identity(&inverse));
}

static void parts_compose_again(void **state)
{
    (void)state;
    lr_vec3 translation, scale;
    lr_quat rotation;
    for (int i = 0; i < TRIALS; i++) {
        lr_mat4 matrix = lr_mat4_multiply(random_affine(), lr_mat4_scaling((lr_vec3){i % 2, i % 3 != 0, i % 5 != 0}));
        assert_true(lr_mat4_decompose(matrix, &translation, &rotation, &scale));
        assert_same_matrix(lr_mat4_compose(translation, rotation, scale), matrix);
    }
    lr_mat4 shear = lr_mat4_identity();
    shear.m[4] = 0.5;
    assert_false(lr_mat4_decompose(shear, &translation, &rotation, &scale));
}

static void turns_take_the_short_way(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        lr_vec3 from = random_vector(), to = i % 2 ? random_vector() : lr_vec3_scale(from, -2);
        assert_same_vector(lr_quat_rotate(lr_quat_between(from, to), lr_vec3_normalize(from)), lr_vec3_normalize(to));
    }
    lr_vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = lr_vec3_cross(x, y);
    lr_quat third = lr_quat_slerp(lr_quat_from_axis(z, 0), lr_quat_from_axis(z, 270), 1.0 / 3);
    assert_close(lr_vec3_dot(lr_quat_rotate(third, x), y), -0.5);
    assert_same_vector(lr_vec3_lerp(x, y, 0.5), lr_vec3_scale(lr_vec3_add(x, y), 0.5));
}

static void views_and_projections_are_opengls(void **state)
{
    (void)state;
    lr_vec3 up = {0, 0, 1}, origin = {0, 0, 0};
    assert_same_vector(lr_mat4_point(lr_mat4_look_at((lr_vec3){0, -5, 0}, origin, up), (lr_vec3){1, 0, 2}),
                       (lr_vec3){1, 2, -5});
    assert_same_vector(lr_mat4_point(lr_mat4_look_at(up, origin, up), (lr_vec3){1, 2, 0}), (lr_vec3){1, 2, -1});
    lr_mat4 perspective = lr_mat4_perspective(90, 2, 1, 10);
    assert_same_vector(lr_mat4_point(perspective, (lr_vec3){2, 1, -1}), (lr_vec3){1, 1, -1});
    assert_same_vector(lr_mat4_point(perspective, (lr_vec3){0, -10, -10}), (lr_vec3){0, -1, 1});
    assert_same_vector(lr_mat4_point(lr_mat4_orthographic(0, 4, 1, 3, 1, 9), (lr_vec3){4, 1, -9}), (lr_vec3){1, -1, 1});
    lr_mat4 lowered = lr_mat4_translation((lr_vec3){0, 0, -3});
    assert_close(lr_plane_transform((lr_vec4){0, 0, 1, 0}, &lowered).w, -3);
}

static void bounds_are_tight(void **state)
{
    (void)state;
    for (int i = 0; i < TRIALS; i++) {
        lr_box box = lr_empty_box(), corners = lr_empty_box();
        lr_mat4 matrix = random_affine();
        lr_sphere a = {random_vector(), fabs(random_number())}, b = {random_vector(), fabs(random_number())};
        lr_box_add_sphere(&box, &a);
        for (int corner = 0; corner < 8; corner++)
            lr_box_add_point(&corners, lr_affine_point(&matrix, lr_box_corner(&box, corner)));
        lr_box moved = lr_box_transform(&box, &matrix);
        assert_same_vector(moved.min, corners.min);
        assert_same_vector(moved.max, corners.max);
        assert_close(lr_sphere_of_box(&box).radius, a.radius * sqrt(3));
        assert_close(lr_sphere_transform(&a, &matrix).radius, a.radius * 3);

        lr_sphere both = lr_empty_sphere();
        lr_sphere_add_sphere(&both, &a);
        lr_sphere_add_sphere(&both, &b);
        assert_close(both.radius, fmax(lr_distance(both.center, a.center) + a.radius,
                                       lr_distance(both.center, b.center) + b.radius));
    }
}

static void nothing_grows_by_a_nan_or_by_what_is_empty(void **state)
{
    (void)state;
    lr_box box = lr_empty_box(), empty = lr_empty_box();
    lr_box_add_point(&box, (lr_vec3){1, NAN, 1});
    lr_box_add_box(&box, &empty);
    assert_true(lr_box_is_empty(&box));
    lr_sphere sphere = lr_sphere_of_box(&box);
    lr_sphere_add_sphere(&sphere, &(lr_sphere){{NAN, 0, 0}, 1});
    assert_true(lr_sphere_is_empty(&sphere));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_apply_the_right_side_first),
        cmocka_unit_test(inverses_undo),
        cmocka_unit_test(parts_compose_again),
        cmocka_unit_test(turns_take_the_short_way),
        cmocka_unit_test(views_and_projections_are_opengls),
        cmocka_unit_test(bounds_are_tight),
        cmocka_unit_test(nothing_grows_by_a_nan_or_by_what_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
