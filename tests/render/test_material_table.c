// Materials that share a batch, and are read from the table.
#include "square_pictures.h"

// Each cell is three pixels wide, and has a mesh and a colour of its own.
static lr_view_params build_palette(fixture *f, bool physical)
{
    for (int i = 0; i < 1024; i++) {
        lr_node *cell = add_square(f, 0.5f, (lr_vec3){i % 32 - 15.5, (i >> 5) - 15.5, 0}, color_of_cell(i));
        lr_pbr_material material = lr_default_pbr_material();
        material.base_color = color_of_cell(i);
        if (physical) lr_state_set_pbr_material(lr_node_state(cell), &material);
    }
    return from_above(16);
}

static void many_colours_make_one_batch(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = build_palette(f, false);
    assert_int_equal(draw_views(f, &view, 1)->batch_count, 1);
    for (int i = 0; i < 1024; i++) {
        const lr_color drawn = color_at(f, i % 32 * 3 + 1, i / 32 * 3 + 1);
        assert_near(drawn.r, color_of_cell(i).r, 0.003);
        assert_near(drawn.g, color_of_cell(i).g, 0.003);
    }
}

// With few enough materials left, each has a batch of its own, and other programs draw them.
static void a_lit_material_looks_the_same_from_the_table(void **state)
{
    fixture *f = square_picture(state);
    for (int physical = 0; physical < 2; physical++) {
        const lr_view_params view = build_palette(f, physical);
        for (size_t i = 0; i < 1024; i++)
            lr_state_enable(lr_node_state(lr_child(lr_child(f->root, i), 0)), LR_MODE_LIGHTING, true);
        assert_non_null(draw_views(f, &view, 1)->material_rows);
        keep_picture(f);
        for (size_t i = 1024; i-- > 0;)
            if (i % 100) lr_remove_child_at(f->root, i);
        assert_null(draw_views(f, &view, 1)->material_rows);
        for (int i = 0; i < 1024; i += 100)
            for (size_t k = 0, at = pixel(i % 32 * 3 + 1, i / 32 * 3 + 1); k < 3; k++)
                assert_near(f->drawn.colors[at] >> 8 * k & 255, f->kept.colors[at] >> 8 * k & 255, 1);
        while (lr_child_count(f->root)) lr_remove_child_at(f->root, 0);
    }
}

// Each light's terms for each face depend on the instance, and are more than OpenGL can pass to a fragment shader.
static void eight_lights_shade_each_pixel_of_a_material_from_the_table(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = build_palette(f, false);
    lr_light_desc light = lr_default_light_desc();
    light.light.ambient = light.light.diffuse = light.light.specular = (lr_color){0.04f, 0.04f, 0.04f, 1};
    light.light.position = (lr_vec4){0, 0, 1, 0};
    for (; light.number < LR_MAX_LIGHTS; light.number++) {
        light.shadows = light.number == 0;
        lr_add_child(f->root, lr_light_create(f->context, &light));
    }
    lr_state_set(lr_node_state(f->root), LR_SETTING_LIGHT_MODEL, 0, &(lr_light_model){.two_sided = true});
    for (int i = 0; i < 1024; i++) {
        lr_state *cell = lr_node_state(lr_child(lr_child(f->root, (size_t)i), 0));
        lr_materials faces = {lr_default_material(), lr_default_material()};
        faces.front.tracking = faces.back.tracking = LR_TRACK_NONE;
        faces.front.ambient = faces.front.diffuse = faces.front.specular = faces.back.specular = color_of_cell(i);
        lr_state_set(cell, LR_SETTING_MATERIAL, 0, &faces);
        lr_state_enable(cell, LR_MODE_LIGHTING, true);
    }
    assert_non_null(draw_views(f, &view, 1)->material_rows);
    for (int i = 0; i < 1024; i += 37)
        assert_near(color_at(f, i % 32 * 3 + 1, i / 32 * 3 + 1).r, 8 * 3 * 0.04 * color_of_cell(i).r, 0.005);
}

static void changing_a_colour_writes_one_row(void **state)
{
    fixture *f = square_picture(state);
    const lr_view_params view = build_palette(f, false);
    lr_state *corner = lr_node_state(lr_child(lr_child(f->root, 0), 0));
    for (int step = 0; step < 40; step++) {
        lr_state_set_color(corner, (lr_color){0, 0, (float)(100 + step) / 255, 1});
        f->allocations = 0;
        const lr_draw_list *list = draw_views(f, &view, 1);
        assert_int_equal(f->drawn.colors[pixel(1, 1)], 0xFF000000 | (100u + step) << 16);
        if (step < 4) continue;
        assert_int_equal(f->allocations, 0);
        assert_int_equal(list->materials.changed_count, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_BACKENDS(many_colours_make_one_batch),
        ON_BOTH_BACKENDS(a_lit_material_looks_the_same_from_the_table),
        ON_BOTH_BACKENDS(eight_lights_shade_each_pixel_of_a_material_from_the_table),
        ON_BOTH_BACKENDS(changing_a_colour_writes_one_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
