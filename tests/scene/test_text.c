// Labels: layout, fallback, drawing, and their way through files. They need DejaVu Sans Mono and a Chinese font.
#include "math/bounds.h"
#include "scene/text/label.h"
#include "support/support.h"

#include <larch/larch.h>
#include <string.h>

// DejaVu Sans Mono's advance and the height of its capitals, in ems.
static const double advance = 1233.0 / 2048, capital = 1493.0 / 2048;

static lr_font *mono(lr_context *context) { return lr_font_create(context, "dejavusansmono.TTF"); }
static lr_box extent_of(lr_font *font, const char *text, const lr_text_desc *desc)
{
    return lr_text_extent(lr_text_create(font, text, desc));
}

// The view is 10 units high and wide, in 100 pixels, and looks down on the origin.
static lr_image *draw(lr_node *root, lr_backend_kind backend, double height)
{
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = backend, desc.width = desc.height = 100;
    desc.background = (lr_color){0, 0, 0, 1};
    desc.viewpoint = (lr_viewpoint){{0, 0, 20}, {0, 0, 0}, {0, 1, 0}, 30, .ortho_height = height};
    lr_error error = {0};
    lr_image *picture = lr_render(root, &desc, &error);
    assert_string_equal(error.message, "");
    return picture;
}

// Around the pixels whose red, or else green, is over half.
static lr_box inked(lr_image *picture, bool red)
{
    lr_box box = lr_empty_box();
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 100; x++) {
            lr_color color = lr_image_color_at(picture, x, y);
            if ((red ? color.r : color.g) > 0.5) lr_box_add_box(&box, &(lr_box){{x, y, 0}, {x + 1, y + 1, 0}});
        }
    return box;
}

static void finds_fonts(void **state)
{
    const char *file = lr_font_file(mono(*state));
    assert_contains(file, "/DejaVuSansMono.ttf");
    assert_string_equal(lr_font_file(lr_font_create(*state, file)), file);
    assert_string_equal(lr_font_file_for(mono(*state), 'a', NULL), file);
    const char *chinese = lr_font_file_for(mono(*state), 0x6A21, NULL);
    assert_true(*chinese && strcmp(chinese, file) != 0 && !*lr_font_file_for(mono(*state), 0x10FFFF, NULL));
    assert_contains(lr_font_file(lr_font_create(*state, "DejaVu Sans Mono:bold")), "Mono-Bold");
    assert_contains(lr_font_file(lr_font_create(*state, "fonts\\no such font.ttf")), "/");
    assert_contains(lr_font_file(lr_font_create(*state, write_temporary_text("broken.ttf", "no font"))), "/usr/");
    lr_error warning;
    assert_true(lr_take_warning(*state, &warning));
    assert_contains(warning.file, "broken.ttf");
}

static void falls_back_for_chinese(void **state)
{
    lr_font *font = mono(*state);
    assert_near(extent_of(font, "落叶松", NULL).max.x, 3, 0.1);
    assert_int_not_equal(lr_font_glyph(font, 0x677E, 0)->face, 0);
    assert_near(extent_of(font, "\xFF", NULL).max.y, extent_of(font, "\xEF\xBF\xBD", NULL).max.y, 0);
}

static void warns_once_of_characters_that_no_font_has(void **state)
{
    lr_font *font = mono(*state);
    assert_near(extent_of(font, "a\u200D\uFE0F\U000E0101b", NULL).max.x, extent_of(font, "ab", NULL).max.x, 0);
    lr_error warning;
    assert_false(lr_take_warning(*state, &warning));
    assert_true(lr_text_create(font, "\U0005ABCD", NULL) && lr_text_create(font, "\U0005ABCE", NULL));
    assert_true(lr_take_warning(*state, &warning));
    assert_int_equal(warning.code, LR_ERROR_FILE);
    assert_contains(warning.message, "U+5ABCD");
    assert_false(lr_take_warning(*state, &warning));
}

static void aligns_and_wraps(void **state)
{
    lr_font *font = mono(*state);
    lr_text_desc desc = lr_default_text_desc();
    desc.size = 10;
    lr_box box = extent_of(font, "HHHH\r\nH", &desc);
    assert_near(box.max.x, 40 * advance, 1);
    assert_near(box.max.y, 10 * capital, 1e-4);
    assert_near(box.min.y, -12, 1e-4);
    desc.align = LR_ALIGN_RIGHT, desc.anchor = LR_ANCHOR_MIDDLE;
    box = extent_of(font, "HHHH\nH", &desc);
    assert_near(box.max.x + box.min.y + box.max.y, 0, 1e-4);
    desc.anchor = LR_ANCHOR_LAST_BASELINE, desc.max_width = 60 * advance;
    box = extent_of(font, "HHH HHHH-HHHHHHHHH", &desc);
    assert_near(box.max.y, 36 + 10 * capital, 1e-4);
    assert_true(box.min.x >= -desc.max_width);
    desc.max_height = 13;
    assert_near(extent_of(font, "H\nH\nH", &desc).max.y, 12 + 10 * capital, 1e-4);
}

static void runs_in_other_directions(void **state)
{
    lr_font *font = mono(*state);
    lr_text_desc desc = lr_default_text_desc();
    desc.direction = LR_RIGHT_TO_LEFT;
    lr_text_create(font, "ab", &desc);
    assert_near(font->placed.items[0].x - font->placed.items[1].x, advance, 1e-5);
    desc.direction = LR_TOP_TO_BOTTOM;
    lr_box box = extent_of(font, "落叶松", &desc);
    assert_true(box.min.y < -2.5 && box.max.x < 1.2);
}

// The latest layout, from the left, has the glyphs that these characters have on their own.
static void assert_glyphs(lr_font *font, const uint32_t *characters)
{
    size_t count = 0;
    for (; characters[count]; count++) {
        const lr_placed_glyph *placed = &font->placed.items[count];
        assert_int_equal(placed->glyph->index, lr_font_glyph(font, characters[count], 0)->index);
        if (count && placed->y == placed[-1].y) assert_true(placed->x > placed[-1].x);
    }
    assert_int_equal(font->placed.count, count);
}

static void shapes_and_orders_arabic_and_hebrew(void **state)
{
    lr_font *font = lr_font_create(*state, "DejaVuSans.ttf");
    lr_text_desc desc = lr_default_text_desc();
    // "Salaam" is a first seen, lam and alef as one, and a lone meem. Its presentation forms stay as they are given.
    lr_text_create(font, "\u0633\u0644\u0627\u0645", &desc);
    assert_glyphs(font, U"\u0645\uFEFC\uFEB3");
    lr_text_create(font, "\uFEE1\uFEFC\uFEB3 \u0661", &desc);
    assert_glyphs(font, U"\uFEE1\uFEFC\uFEB3 \u0661");

    lr_text_create(font, "\u05D0\u05D1 (12)\r\n\nab \u05D0\u05D1!", &desc);
    assert_glyphs(font, U"(12) \u05D1\u05D0ab \u05D1\u05D0!");
    desc.direction = LR_RIGHT_TO_LEFT;
    lr_text_create(font, "ab \u05D0\u05D1!", &desc);
    assert_glyphs(font, U"!\u05D1\u05D0 ab");
    desc.max_width = 1.5;
    lr_text_create(font, "\u05D0\u05D1 \u05D2\u05D3", &desc);
    assert_glyphs(font, U"\u05D1\u05D0\u05D3\u05D2");
    assert_true(font->placed.items[0].y > font->placed.items[2].y);

    // A word is joined throughout, however long it is.
    char word[2 * 1500 + 1] = "";
    for (size_t i = 0; i + 1 < sizeof word; i += 2) memcpy(word + i, "\u0628", 3);
    lr_text_create(font, word, NULL);
    assert_int_equal(font->placed.count, 1500);
    for (size_t i = 1; i + 1 < 1500; i++)
        assert_int_equal(font->placed.items[i].glyph->index, lr_font_glyph(font, 0xFE92, 0)->index);
    assert_false(lr_take_warning(*state, NULL));
}

static void stays_sharp_and_outlined(void **state)
{
    lr_text_desc desc = lr_default_text_desc();
    desc.size = 10, desc.align = LR_ALIGN_CENTER, desc.anchor = LR_ANCHOR_MIDDLE;
    desc.color = (lr_color){1, 1, 0, 1}, desc.outline_color = (lr_color){0, 1, 0, 1}, desc.outline = 0.05;
    lr_node *label = lr_text_create(mono(*state), "H", &desc);
    for (lr_backend_kind backend = LR_BACKEND_GL; backend <= LR_BACKEND_CPU; backend++) {
        lr_image *picture = draw(label, backend, 10);
        assert_near(inked(picture, true).max.y, 50 + 50 * capital, 1);
        assert_near(inked(picture, false).max.y, 55 + 50 * capital, 1.1);
        int soft = 0;
        for (int x = 0; x < 100; x++) soft += fabs(lr_image_color_at(picture, x, 70).r - 0.5) < 0.45;
        assert_in_range(soft, 0, 6);
    }
}

static void keeps_its_size_in_pixels(void **state)
{
    lr_text_desc desc = lr_default_text_desc();
    desc.size = 30, desc.in_pixels = desc.face_screen = true;
    lr_node *label = lr_text_create(mono(*state), "H", &desc);
    lr_node *root =
        lr_place(label, lr_mat4_compose((lr_vec3){0}, lr_quat_from_axis((lr_vec3){1, 1, 0}, 70), (lr_vec3){3, 3, 3}));
    assert_near(inked(draw(root, LR_BACKEND_CPU, 10), true).max.y, 50 + 30 * capital, 1);
    assert_near(inked(draw(root, LR_BACKEND_CPU, 0), true).max.y, 50 + 30 * capital, 1);
    desc.in_pixels = false, desc.size = 4, desc.max_pixels = 20;
    assert_true(lr_text_set_desc(label, &desc));
    assert_near(inked(draw(root, LR_BACKEND_CPU, 10), true).max.y, 50 + 20 * capital, 1);
    desc.face_screen = false, desc.max_pixels = 0;
    assert_true(lr_text_set_desc(label, &desc));
    assert_near(inked(draw(label, LR_BACKEND_CPU, 10), true).max.y, 50 + 40 * capital, 1);
}

static void old_labels_outlive_a_full_page(void **state)
{
    lr_font *font = mono(*state);
    lr_node *first = lr_text_create(font, "H", NULL), *second = lr_text_create(font, "", NULL);
    const void *before = lr_image_pixels(draw(first, LR_BACKEND_CPU, 2));
    char many[3 * 100 + 1] = "";
    for (size_t i = 0; i < 100; i++)
        memcpy(many + 3 * i, (char[]){'\xE5', (char)(0xA0 + i / 50), (char)(0x80 + i % 50)}, 3);
    assert_true(lr_text_set(second, many) && font->atlas.page > 1 && lr_text_set(second, "H"));
    assert_memory_equal(lr_image_pixels(draw(first, LR_BACKEND_CPU, 2)), before, 30000);
    assert_near(inked(draw(second, LR_BACKEND_CPU, 2), true).max.y, 50 + 50 * capital, 1);
}

static void survives_files(void **state)
{
    lr_font *font = mono(*state);
    lr_node *root = lr_group_create(*state);
    const char *texts[] = {"say \"a\\b\"\nH", "é 松", "H"};
    for (int i = 0; i < 3; i++) {
        lr_text_desc desc = lr_default_text_desc();
        desc.position.y = 3 - 3 * i, desc.align = i, desc.anchor = 2 * i, desc.stretch = 0.5;
        desc.shadow = (lr_vec2){-0.125 * i, 0.125}, desc.shadow_color.r = 1, desc.outline = i == 1 ? 0.0625 : 0;
        desc.background = (lr_color){0, 0, 1, (float)i / 2}, desc.border = (lr_color){0, 1, 0, (float)i / 2};
        desc.in_pixels = i == 2, desc.size = i == 2 ? 16 : 2;
        lr_node_set_name(lr_add_child(root, lr_text_create(font, texts[i], &desc)), formatted("%d", i));
    }
    lr_state_enable(lr_node_state(lr_child(root, 0)), LR_MODE_DEPTH_TEST, false);
    for (int binary = 0; binary < 2; binary++) {
        lr_error error = {0};
        const char *path = temporary_path(binary ? "labels.osgb" : "labels.osgt");
        lr_node *copy = lr_save(root, path, NULL, &error) ? lr_load(*state, path, NULL, &error) : NULL;
        lr_take_warning(*state, &error);
        assert_string_equal(error.message, "");
        for (int i = 0; i < 3; i++) assert_string_equal(lr_text_string(lr_find(copy, formatted("%d", i))), texts[i]);
        assert_memory_equal(lr_image_pixels(draw(copy, LR_BACKEND_CPU, 10)),
                            lr_image_pixels(draw(root, LR_BACKEND_CPU, 10)), 30000);
    }
}

static void reads_what_a_file_leaves_out(void **state)
{
    const char *text =
        "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\nosgText::Text { UniqueID 1\n"
        "CharacterSize 12 1\nText TRUE \"caf\xE9\"\nAxisAlignment YZ_PLANE\nColorGradientMode OVERALL\n}\n";
    lr_node *label = lr_load(*state, write_temporary_text("bare.osgt", text), NULL, NULL);
    assert_string_equal(lr_text_string(label), "café");
    assert_near(lr_distance(lr_text_extent(label).max, (lr_vec3){32, 10, 0}), 0, 1e-4);
    assert_near(lr_quat_rotate(lr_text_desc_of(label)->rotation, (lr_vec3){1, 0, 0}).y, 1, 1e-9);
    assert_near(lr_text_desc_of(label)->color.r, 0.5, 0);
}

static void refuses_wrong_calls(void **state)
{
    lr_node *label = lr_text_create(mono(*state), "kept", NULL);
    lr_text_desc wrong[] = {lr_default_text_desc(), lr_default_text_desc(), lr_default_text_desc(),
                            lr_default_text_desc()};
    wrong[0].size = 0, wrong[1].outline = 1, wrong[2].position.x = NAN, wrong[3].anchor = 9;
    for (size_t i = 0; i < LR_COUNT_OF(wrong); i++) assert_false(lr_text_set_desc(label, &wrong[i]));
    assert_false(lr_text_set(label, NULL) || lr_text_set(lr_group_create(*state), "x"));
    assert_contains(lr_last_error(*state).message, "not a label");
    assert_false(lr_text_set(label, formatted("%*s", LR_MAX_TEXT_BYTES + 1, "")));
    assert_string_equal(lr_text_string(label), "kept");
}

static bool build_save_and_load(lr_context *context, void *file)
{
    lr_text_desc desc = lr_default_text_desc();
    desc.face_screen = true;
    const char *path = temporary_path("starved.osgb");
    lr_node *label = lr_text_create(lr_font_create(context, file), "I", &desc);
    lr_node *copy = label && lr_save(label, path, NULL, NULL) ? lr_load(context, path, NULL, NULL) : NULL;
    if (copy) assert_int_equal(lr_mesh_vertex_count(lr_node_mesh(label)), 4);
    return copy;
}

static bool shape(lr_context *context, void *file)
{
    return lr_text_create(lr_font_create(context, file), "\u0644\u0627", NULL);
}

static void survives_any_allocation_failing(void **state)
{
    fail_each_allocation(shape, (void *)lr_font_file(mono(*state)));
    fail_each_allocation(build_save_and_load, (void *)lr_font_file(mono(*state)));
}

// The volume that a closed mesh's triangles enclose, which is right only if all face outwards and none is missing.
static double volume_of(const lr_node *label)
{
    lr_geometry *geometry = lr_geometry_create(lr_node_mesh(label));
    double volume = 0;
    for (uint32_t i = 0; i < geometry->parts[0].index_count; i += 3) {
        lr_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = lr_vec3_of_floats(lr_stream_at(geometry->streams, geometry->parts[0].indices[i + k]));
        volume += lr_dot(corners[0], lr_cross(corners[1], corners[2])) / 6;
    }
    lr_geometry_free(lr_context_of(label), geometry);
    return volume;
}

static double inked_area(lr_node *label)
{
    lr_image *picture = draw(label, LR_BACKEND_CPU, 10);
    double area = 0;
    for (int i = 0; i < 100 * 100; i++) area += lr_image_color_at(picture, i % 100, i / 100).r / 100;
    return area;
}

static void solid_glyphs_are_their_flat_shapes_with_a_depth(void **state)
{
    lr_text_desc desc = lr_default_text_desc();
    desc.size = 4, desc.position = (lr_vec3){-4.8, 1, 3};
    lr_node *label = lr_text_create(mono(*state), "B8%@\ng0 i", &desc);
    const double area = inked_area(label);
    desc.depth = 2;
    assert_true(lr_text_set_desc(label, &desc));
    assert_true(lr_state_enable(lr_node_state(label), LR_MODE_LIGHTING, false));
    assert_near(inked_area(label), area, 0.04 * area);
    assert_near(volume_of(label), 2 * area, 0.08 * area);

    assert_true(lr_save(label, temporary_path("solid.osgb"), NULL, NULL));
    assert_near(volume_of(lr_load(*state, temporary_path("solid.osgb"), NULL, NULL)), volume_of(label), 1e-3);
    desc.depth = 0;
    assert_true(lr_text_set_desc(label, &desc));
    assert_near(inked_area(label), area, 0);
}

static bool build_solid(lr_context *context, void *font_file)
{
    lr_text_desc desc = lr_default_text_desc();
    desc.depth = 1;
    return lr_text_create(lr_font_create(context, font_file), "8", &desc);
}

static void solids_survive_any_allocation_failing(void **state)
{
    fail_each_allocation(build_solid, (void *)lr_font_file(mono(*state)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(finds_fonts),
        CONTEXT_TEST(falls_back_for_chinese),
        CONTEXT_TEST(warns_once_of_characters_that_no_font_has),
        CONTEXT_TEST(aligns_and_wraps),
        CONTEXT_TEST(runs_in_other_directions),
        CONTEXT_TEST(shapes_and_orders_arabic_and_hebrew),
        CONTEXT_TEST(stays_sharp_and_outlined),
        CONTEXT_TEST(keeps_its_size_in_pixels),
        CONTEXT_TEST(old_labels_outlive_a_full_page),
        CONTEXT_TEST(solid_glyphs_are_their_flat_shapes_with_a_depth),
        CONTEXT_TEST(solids_survive_any_allocation_failing),
        CONTEXT_TEST(survives_files),
        CONTEXT_TEST(reads_what_a_file_leaves_out),
        CONTEXT_TEST(refuses_wrong_calls),
        CONTEXT_TEST(survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
