// .osg files as people and old programs wrote them.
#include "loading.h"

#include <locale.h>
#include <stdlib.h>

static lr_node *load_text(lr_context *context, const char *text)
{
    return must_load(context, write_temporary_text("scene.osg", text), NULL);
}

static void assert_refused(lr_context *context, const char *text, const char *place, const char *cause)
{
    lr_error error = must_not_load(context, write_temporary_text("bad.osg", text), NULL);
    assert_contains(error.file, "bad.osg");
    assert_string_equal(error.place, place);
    assert_contains(error.message, cause);
}

static void every_sample_is_understood(void **state)
{
    const char *names[] = {"nodes", "geometry", "shapes", "states", "simulation", "text", "motion"};
    for (size_t i = 0; i < LR_COUNT_OF(names); i++) {
        must_load(*state, data_path(formatted("dotosg/%s.osg", names[i])), NULL);
        const char *warnings = take_warnings(*state);
        if (strstr(warnings, "is skipped")) fail_msg("%s: %s", names[i], warnings);
    }
}

static void untidy_text_gives_the_same_scene(void **state)
{
    const char *texts[] = {
        "\xEF\xBB\xBF" TRIANGLE "\r\n\x1A",
        "# It's a comment\r\nosg::Geode{// So is this\r\nGeometry{" TRIANGLE_FIELDS "}}\n# The end",
        "Geode { Geometry { VertexArray 3\n{ 0 0 0  1,0 0x0 0  0.0f 0 +1e0 } Primitives 9 { DrawArrays TRIANGLES 0 3 } "
        "} }",
        "Geode { Geometry { " TRIANGLE_FIELDS " TexCoordArray Vec2Array 3 { 0 0 1 0 0 1 } } }",
    };
    for (size_t i = 0; i < LR_COUNT_OF(texts); i++) {
        lr_totals totals = totals_of(load_text(*state, texts[i]));
        assert_true(totals.triangles == 1 && totals.box.max.x == 1 && totals.box.max.z == 1);
        assert_string_equal(take_warnings(*state), "");
    }
    uint16_t wide[sizeof TRIANGLE] = {0xFEFF};
    for (size_t i = 1; i < sizeof TRIANGLE; i++) wide[i] = (uint16_t)TRIANGLE[i - 1];
    assert_int_equal(totals_of(must_load(*state, write_temporary("wide.osg", wide, sizeof wide), NULL)).triangles, 1);
    assert_string_equal(lr_node_name(load_text(*state, "Group { name 'a\\'b {\\\\c\\d' }")), "a'b {\\c\\d");
}

static void a_decimal_comma_locale_changes_nothing(void **state)
{
    const char *source = write_temporary_text(
        "locales/source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    // It warns of the categories that are left out, so its status says nothing.
    assert_int_not_equal(
        system(formatted("localedef -c -i '%s' '%s' 2>/dev/null", source, temporary_path("locales/comma"))), -1);
    const char *text = "MatrixTransform { Matrix { 1.5e-30 0 0 0  0 1 0 0  0 0 1 0  0 0 0.25 1 } " TRIANGLE " }";
    assert_true(lr_save(load_text(*state, text), temporary_path("plain.osgt"), NULL, NULL));

    setenv("LOCPATH", temporary_path("locales"), 1);
    if (!setlocale(LC_NUMERIC, "comma")) skip();
    assert_string_equal(formatted("%.1f", 0.5), "0,5");
    assert_true(lr_save(load_text(*state, text), temporary_path("comma.osgt"), NULL, NULL));
    setlocale(LC_NUMERIC, "C");
    assert_contains(read_whole_file(temporary_path("comma.osgt"), NULL), "1.5e-30");
    assert_string_equal(read_whole_file(temporary_path("comma.osgt"), NULL),
                        read_whole_file(temporary_path("plain.osgt"), NULL));
}

static void the_oldest_spellings_are_read(void **state)
{
    lr_node *scene = load_text(
        *state, "DCS { Type STATIC Matrix { DataVariance DYNAMIC 1 0 0 0 0 1 0 0 0 0 1 0 0 0 5 1 }"
                " GeoState { transparency ON texgening ON Transparency { } Texture { } Material { transparency 0.5 } }"
                " Switch { name choice value 1 Group { } LOD { Ranges 2 { 0 50 } " TRIANGLE " } } }");
    assert_string_equal(take_warnings(*state), "");
    assert_near(totals_of(scene).box.max.z, 6, 0);
    assert_false(lr_switch_is_on(lr_find(scene, "choice"), 0));
    assert_true(lr_switch_is_on(lr_find(scene, "choice"), 1));
}

static void each_use_of_an_array_has_its_own_indices(void **state)
{
    lr_node *scene = load_text(
        *state, "Geode { Geometry { Primitives 1 { DrawArrays TRIANGLES 0 3 }"
                " VertexArray UniqueID v Vec3Array 4 { 0 0 0 1 0 0 0 0 1 0 7 0 } VertexIndices IntArray 3 { 0 1 3 } }"
                " Geometry { Primitives 1 { DrawArrays TRIANGLES 0 3 } VertexArray Use v } }");
    assert_near(totals_of(lr_child(scene, 0)).box.max.y, 7, 0);
    assert_near(totals_of(lr_child(scene, 1)).box.max.y, 0, 0);
}

static void what_is_unknown_is_named_and_the_rest_is_kept(void **state)
{
    lr_node *scene = load_text(
        *state,
        "acme::Turret { barrels 2 " TRIANGLE " }\n}\n"
        "Group { glow 1 2 3\n nodeMask high\n Use nothing\n Fog { }\n StateSet { acme::Paint { } } " TRIANGLE " }");
    assert_int_equal(totals_of(scene).triangles, 2);
    const char *warnings = take_warnings(*state);
    const char *expected[] = {"acme::Turret",  "closing brace",          "'glow' in osg::Group", "'nodeMask'",
                              "'Use nothing'", "osg::Fog in osg::Group", "acme::Paint"};
    for (size_t i = 0; i < LR_COUNT_OF(expected); i++) assert_contains(warnings, expected[i]);
    assert_null(strstr(warnings, "'2'"));
}

static void an_image_sequence_shows_its_first_image(void **state)
{
    write_temporary_image("first.tga");
    lr_node *scene = load_text(
        *state, "Group { StateSet { Texture2D { ImageSequence { Length 2 FileNames { first.tga second.tga } } } } }");
    assert_int_equal(totals_of(scene).images, 1);
    assert_string_equal(take_warnings(*state), "an image sequence shows only its first image\n");
}

static void damage_is_placed_and_named(void **state)
{
    assert_refused(*state, "Group {\n  Group {\n  }\n", "line 3", "cut short");
    assert_refused(*state, "Group { }\nGro", "line 2", "cut short");
    assert_refused(*state, "Group {\n name \"open }\n", "line 2", "closing quote");
    assert_refused(*state, "Geometry {\n VertexArray Vec3Array 1 {\n 0 O 0 } }", "line 3", "'O' stands where a number");
    assert_refused(*state, "Geometry { VertexArray Vec5Array 0 { } }", "line 1", "'Vec5Array' is no kind of array");
    assert_refused(*state, "Geometry { UniqueID g VertexArray Use g }", "line 1", "used as an array");
    assert_refused(*state, "Geometry { Primitives 1 { DrawArrays BLOBS 0 3 } }", "line 1", "lacks its mode");
    assert_refused(*state, "Group { StateSet { textureUnit 4000000000 { } } }", "line 1", "limit of 255");
    assert_refused(*state, "Group {\n nodeMask\xC2\xA0 1 }", "line 2", "no-break space");
    assert_refused(*state, "Material { }", "line 1", "no node");
    assert_refused(*state, "Group { UniqueID a Group { Use a } }", "", "cycle");
}

static void nesting_has_a_limit(void **state)
{
    static char text[3000 * 8];
    for (size_t depth = 2000; depth < 3000; depth += 900) {
        memset(text, 0, sizeof text);
        for (size_t i = 0; i < depth; i++) strcpy(text + 6 * i, "Group{");
        memset(text + 6 * depth, '}', depth);
        if (depth == 2000)
            assert_int_equal(totals_of(load_text(*state, text)).nodes, 2000);
        else
            assert_refused(*state, text, "line 1", "nesting limit of 2048");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_sample_is_understood),
        CONTEXT_TEST(untidy_text_gives_the_same_scene),
        CONTEXT_TEST(a_decimal_comma_locale_changes_nothing),
        CONTEXT_TEST(the_oldest_spellings_are_read),
        CONTEXT_TEST(each_use_of_an_array_has_its_own_indices),
        CONTEXT_TEST(what_is_unknown_is_named_and_the_rest_is_kept),
        CONTEXT_TEST(an_image_sequence_shows_its_first_image),
        CONTEXT_TEST(damage_is_placed_and_named),
        CONTEXT_TEST(nesting_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
