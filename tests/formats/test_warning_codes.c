// A warning's code tells its cause.
#include "support/parts.h"
#include "support/support.h"

#include <larch/larch.h>

static void assert_first_warning(lr_context *context, lr_error_code code, const char *part)
{
    lr_error warning;
    char text[2048];
    assert_true(lr_take_warning(context, &warning));
    assert_contains(lr_error_text(&warning, text, sizeof text), part);
    assert_int_equal(warning.code, code);
    while (lr_take_warning(context, NULL)) continue;
}

static const char *textured(const char *image)
{
    return formatted("Group { StateSet { textureUnit 0 { Texture2D { file \"%s\" } } } }", image);
}

static void readers_name_the_cause(void **state)
{
    write_temporary_text("cut.png", "\x89PNG\r\n\x1A\n");
    write_temporary_text("odd.xcf", "gimp xcf v011");
    const char *plane = "ClipPlane { clipPlaneNum 30 plane 0 0 1 0 }";
    const struct {
        const char *scene;
        lr_error_code code;
        const char *part;
    } cases[] = {
        {textured("absent.png"), LR_ERROR_FILE, "absent.png"},
        {textured("cut.png"), LR_ERROR_DAMAGED, "cut.png"},
        {textured("odd.xcf"), LR_ERROR_UNSUPPORTED, "odd.xcf"},
        {"Group { num_children 1 Use nobody }", LR_ERROR_DAMAGED, "nobody"},
        {"Group { num_children 1 acme::Gadget { } }", LR_ERROR_UNSUPPORTED, "Gadget"},
        {formatted("ClipNode { %s }", plane), LR_ERROR_LIMIT, "clip planes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_non_null(lr_load(*state, write_temporary_text("scene.osg", cases[i].scene), NULL, NULL));
        assert_first_warning(*state, cases[i].code, cases[i].part);
    }
}

static void writers_and_fonts_name_the_cause(void **state)
{
    lr_node *box = lr_box_create(*state, (lr_vec3){1, 1, 1});
    lr_state_set_image(lr_node_state(box), lr_image_create(*state, 1, 1, LR_PIXELS_RGB, NULL));
    assert_true(lr_save(box, temporary_path("box.stl"), NULL, NULL));
    lr_error warning;
    assert_true(lr_take_warning(*state, &warning));
    do assert_int_equal(warning.code, LR_ERROR_UNSUPPORTED);
    while (lr_take_warning(*state, &warning));

    if (!has_part("LARCH_TEXT")) return;
    assert_non_null(lr_font_create(*state, write_temporary_text("broken.ttf", "no font")));
    assert_first_warning(*state, LR_ERROR_DAMAGED, "broken.ttf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {CONTEXT_TEST(readers_name_the_cause),
                                       CONTEXT_TEST(writers_and_fonts_name_the_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
