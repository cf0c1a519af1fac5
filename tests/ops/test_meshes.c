// Shapes, normals, tangents and texture coordinates.
#include "support/refusal.h"

#include "math/matrix.h"

#include <larch/larch.h>

static lr_vec3 element(const lr_mesh *mesh, lr_attribute attribute, size_t vertex)
{
    lr_array array = lr_mesh_array(mesh, attribute);
    lr_vec4 v = lr_array_element(&array, vertex);
    return (lr_vec3){v.x, v.y, v.z};
}

// It is the true volume only if the surface is closed and every face looks outwards, as its normals must too.
static double volume_of(const lr_mesh *mesh)
{
    lr_primitives set = lr_mesh_primitives(mesh, 0);
    double volume = 0;
    for (size_t i = 0; i < set.count; i += 3) {
        lr_vec3 a = element(mesh, LR_POSITION, set.indices[i]), b = element(mesh, LR_POSITION, set.indices[i + 1]),
                c = element(mesh, LR_POSITION, set.indices[i + 2]);
        lr_vec3 face = lr_normalize(lr_cross(lr_subtract(b, a), lr_subtract(c, a)));
        assert_true(lr_dot(face, element(mesh, LR_NORMAL, set.indices[i])) > 0.9);
        volume += lr_dot(a, lr_cross(b, c)) / 6;
    }
    return volume;
}

static void solids_have_their_volumes(void **state)
{
    double volumes[] = {[LR_SHAPE_SPHERE] = 4 * LR_PI / 3,
                        [LR_SHAPE_TORUS] = 2 * LR_PI * LR_PI / 16,
                        [LR_SHAPE_BOX] = 1,
                        [LR_SHAPE_CYLINDER] = LR_PI,
                        [LR_SHAPE_CONE] = LR_PI / 3,
                        [LR_SHAPE_CAPSULE] = 7 * LR_PI / 3};
    for (lr_shape_kind kind = LR_SHAPE_SPHERE; kind <= LR_SHAPE_CAPSULE; kind++) {
        lr_shape_desc desc = lr_default_shape_desc(kind);
        assert_near(volume_of(lr_shape_mesh(*state, &desc)) / volumes[kind], 1, 0.025);
        desc.placement =
            lr_mat4_compose((lr_vec3){3, 4, 5}, lr_quat_from_axis((lr_vec3){1, 2, 3}, 40), (lr_vec3){-2, 2, 2});
        desc.parts ^= LR_SHAPE_INSIDE | LR_SHAPE_OUTSIDE;
        assert_near(volume_of(lr_shape_mesh(*state, &desc)) / volumes[kind], -8, 0.2);
    }
    lr_mesh *cone = lr_node_mesh(lr_cone_create(*state, 1, 4));
    assert_near(lr_mesh_box(cone).min.z, -1, 0);
    assert_near(element(cone, LR_POSITION, lr_mesh_primitives(cone, 0).indices[2]).z, 3, 0); // It starts at the tip.
    assert_near(lr_mesh_box(lr_node_mesh(lr_capsule_create(*state, 1, 4))).max.z, 3, 0);
    assert_refused(*state, lr_sphere_create(*state, 1, 2, 2), "too few");
    assert_refused(*state, lr_capsule_create(*state, -1, 1), "negative");
    assert_refused(*state, lr_cylinder_create(*state, NAN, 1), "not finite");
}

static void a_height_field_follows_its_samples(void **state)
{
    lr_shape_desc desc = lr_default_shape_desc(LR_SHAPE_HEIGHT_FIELD);
    desc.heights = (float[]){0, 1, 2, 0, 1, 2};
    desc.segments = 3;
    desc.rows = 2;
    desc.size = (lr_vec3){2, 4, 0};
    desc.skirt = 5;
    lr_mesh *mesh = lr_shape_mesh(*state, &desc);
    assert_int_equal(lr_mesh_triangle_count(mesh), 4 + 12);
    assert_near(lr_distance(element(mesh, LR_POSITION, 5), (lr_vec3){1, 2, 2}), 0, 0);
    assert_near(element(mesh, LR_NORMAL, 1).x, -sqrt(0.5), 1e-7);
    assert_near(lr_mesh_box(mesh).min.z, -5, 0);
}

static void normals_split_only_at_creases(void **state)
{
    lr_node *ball = lr_sphere_create(*state, 1, 24, 12), *box = lr_box_create(*state, (lr_vec3){1, 1, 1});
    lr_mesh *mesh = lr_node_mesh(ball);
    assert_true(lr_generate_normals(ball, 40));
    assert_int_equal(lr_mesh_vertex_count(mesh), 25 * 13);
    lr_primitives set = lr_mesh_primitives(mesh, 0);
    for (size_t i = 0; i < set.count; i++)
        assert_true(lr_dot(element(mesh, LR_NORMAL, set.indices[i]), element(mesh, LR_POSITION, set.indices[i])) >
                    0.999);
    assert_true(lr_generate_normals(ball, 0) && lr_mesh_vertex_count(mesh) > 1000);
    assert_near(volume_of(mesh), 4.07, 0.02);

    assert_true(lr_generate_normals(box, 89));
    assert_near(element(lr_node_mesh(box), LR_NORMAL, 0).y, -1, 0);
    assert_true(lr_generate_normals(box, 91));
    assert_near(element(lr_node_mesh(box), LR_NORMAL, 0).y, -sqrt(1 / 3.0), 1e-6);
    assert_refused(*state, lr_generate_normals(box, NAN), "crease");
}

static void tangents_follow_s_and_know_a_mirrored_t(void **state)
{
    lr_node *quad = lr_quad_create(*state, 2, 2, 1);
    assert_true(lr_mesh_set_floats(lr_node_mesh(quad), LR_TEXCOORD0 + 1, (float[]){0, 0, 0, 1, 1, 0, 1, 1}, 4, 2));
    for (int set = 0; set < 2; set++) {
        assert_true(lr_generate_tangents(quad, set));
        lr_array tangents = lr_mesh_array(lr_node_mesh(quad), LR_TANGENT);
        lr_vec4 tangent = lr_array_element(&tangents, 3);
        assert_near(set ? tangent.y : tangent.x, 1, 1e-7);
        assert_near(tangent.w, set ? -1 : 1, 0);
    }
}

static void the_box_mapping_goes_by_the_size_of_the_normal_and_not_its_sign(void **state)
{
    lr_mesh *mesh = lr_mesh_create(*state);
    lr_node *node = lr_mesh_node_create(mesh);
    lr_mesh_set_floats(mesh, LR_POSITION, (float[]){2, 4, 6, 2, 2, 4, 6, 2, 2, 4, 6, 2}, 3, 4);
    lr_mesh_set_floats(mesh, LR_NORMAL, (float[]){-0.9f, 0.3f, 0.1f, 0.3f, -0.9f, 0.1f, 0.3f, 0.1f, -0.9f}, 3, 3);
    lr_mesh_add(mesh, LR_POINTS, NULL, 3);
    assert_true(lr_generate_texcoords(node, NULL));
    lr_vec3 expected[] = {{20, 30, 0}, {10, 30, 0}, {10, 20, 0}};
    for (size_t v = 0; v < 3; v++) assert_near(lr_distance(element(mesh, LR_TEXCOORD0, v), expected[v]), 0, 0);
}

static void the_box_mapping_scales_by_the_bound_and_needs_no_normals(void **state)
{
    lr_node *quad = lr_quad_create(*state, 6, 8, 1);
    lr_mesh_set_array(lr_node_mesh(quad), LR_NORMAL, (lr_array){0});
    assert_true(lr_generate_texcoords(quad, NULL));
    assert_near(lr_distance(element(lr_node_mesh(quad), LR_TEXCOORD0, 3), (lr_vec3){3, 4, 0}), 0, 1e-6);
}

static double longest_step_in_s(const lr_mesh *mesh)
{
    lr_primitives set = lr_mesh_primitives(mesh, 0);
    double longest = 0;
    for (size_t i = 0; i < set.count; i++)
        longest = fmax(longest, fabs(element(mesh, LR_TEXCOORD0, set.indices[i]).x -
                                     element(mesh, LR_TEXCOORD0, set.indices[i - i % 3]).x));
    return longest;
}

static void splitting_leaves_no_smeared_triangle(void **state)
{
    for (lr_mapping mapping = LR_MAPPING_BOX; mapping <= LR_MAPPING_SPHERICAL; mapping++) {
        lr_node *ball = lr_sphere_create(*state, 1, 40, 20);
        assert_true(lr_generate_texcoords(ball, &(lr_texcoord_desc){mapping, 0, 1, false}));
        assert_int_equal(longest_step_in_s(lr_node_mesh(ball)) > 1, mapping == LR_MAPPING_BOX);
        assert_true(lr_generate_texcoords(ball, &(lr_texcoord_desc){mapping, 0, 1, true}));
        assert_true(longest_step_in_s(lr_node_mesh(ball)) < 0.25);
    }
}

static bool run_every_operation(lr_context *context, void *user)
{
    (void)user;
    lr_node *ball = lr_sphere_create(context, 1, 5, 3), *root = lr_fit(ball, 2);
    lr_image *heights = lr_image_create(context, 2, 2, LR_PIXELS_LUMINANCE, NULL);
    lr_emboss_desc emboss = lr_default_emboss_desc(heights);
    return heights && lr_generate_normals(root, 10) &&
           lr_generate_texcoords(root, &(lr_texcoord_desc){.split = true}) && lr_emboss_create(root, &emboss) &&
           lr_set_normal_map(root, heights) && lr_spotlight_create(root, NULL) &&
           lr_mirror_create(root, (lr_vec4){0, 0, 1, 0}) &&
           lr_add_child(lr_overlay_create(context, (lr_vec2){0}), lr_picture_create(heights, 0, 0)) &&
           lr_add_child(
               root, lr_place(lr_box_create(context, (lr_vec3){1, 1, 1}), lr_mat4_translation((lr_vec3){1, 0, 0}))) &&
           lr_optimize(root, NULL);
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(run_every_operation, NULL);
}

static void tangents_part_at_a_mirror_seam(void **state)
{
    lr_mesh *mesh = lr_mesh_create(*state);
    lr_mesh_set_floats(mesh, LR_POSITION, (float[]){0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0}, 4, 3);
    lr_mesh_set_floats(mesh, LR_NORMAL, (float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 4, 3);
    lr_mesh_set_floats(mesh, LR_TEXCOORD0, (float[]){0, 0, 0, 1, 1, 0, 1, 0}, 4, 2);
    lr_mesh_add(mesh, LR_TRIANGLES, (uint32_t[]){2, 0, 1, 0, 3, 1}, 6);
    assert_true(lr_generate_tangents(lr_mesh_node_create(mesh), 0));
    lr_array tangents = lr_mesh_array(mesh, LR_TANGENT);
    for (size_t corner = 0; corner < 6; corner++) {
        lr_vec4 tangent = lr_array_element(&tangents, lr_mesh_primitives(mesh, 0).indices[corner]);
        assert_near(tangent.x, corner < 3 ? -1 : 1, 1e-6);
        assert_near(tangent.w, corner < 3 ? -1 : 1, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(tangents_part_at_a_mirror_seam),
        CONTEXT_TEST(solids_have_their_volumes),
        CONTEXT_TEST(a_height_field_follows_its_samples),
        CONTEXT_TEST(normals_split_only_at_creases),
        CONTEXT_TEST(tangents_follow_s_and_know_a_mirrored_t),
        CONTEXT_TEST(the_box_mapping_goes_by_the_size_of_the_normal_and_not_its_sign),
        CONTEXT_TEST(the_box_mapping_scales_by_the_bound_and_needs_no_normals),
        CONTEXT_TEST(splitting_leaves_no_smeared_triangle),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
