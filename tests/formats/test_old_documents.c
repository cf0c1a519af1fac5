// .osg and .ive give the same document. OpenSceneGraph 3.6.5's osgconv wrote each .ive in tests/data from the .osg of
// the same name, so each reader is held against OpenSceneGraph's reading of the other's file.
#include "formats/job.h"
#include "formats/osg/codecs/dotosg/dotosg.h"
#include "formats/osg/codecs/ive/ive.h"
#include "formats/osg/document/type.h"
#include "support/support.h"

#include <math.h>

static bool is_one_of(const char *name, const char *names) { return strstr(names, formatted(" %s ", name)) != NULL; }

// .ive holds none of the first few. The rest are filled in when it is written, or spelled another way.
static const char *const unequal_fields =
    " RenderingHint NewChildDefaultValue DatabasePath InternalFormat ShaderSource "
    "MaximumScale DrawBuffer ReadBuffer Image NegY ";

// NOLINTBEGIN(misc-no-recursion): the files are shallow.
static void assert_same_object(const lr_osg_object *a, const lr_osg_object *b);

static void assert_same_value(lr_osg_value a, lr_osg_value b, const char *name)
{
    if (a.kind == LR_OSG_OBJECT || b.kind == LR_OSG_OBJECT) {
        if (a.kind != b.kind) fail_msg("%s is in one file only", name);
        assert_same_object(lr_osg_object_of(a), lr_osg_object_of(b));
    } else if (a.kind == LR_OSG_STRING || b.kind == LR_OSG_STRING) {
        assert_string_equal(lr_osg_string(a), lr_osg_string(b));
    } else if (a.kind == LR_OSG_LIST && b.kind == LR_OSG_LIST) {
        // An attribute has no switches in .osg.
        size_t count = lr_osg_object_of(lr_osg_item(a, 0)) && a.count == 2 && a.items[1].kind == LR_OSG_NUMBER
                           ? 1
                           : LR_MAX(a.count, b.count);
        for (size_t i = 0; i < count; i++) assert_same_value(lr_osg_item(a, i), lr_osg_item(b, i), name);
    } else {
        for (size_t i = 0; i < LR_MAX(a.count, b.count); i++) {
            double first = lr_osg_number(a, i), second = lr_osg_number(b, i);
            if (fabs(first - second) > 1e-6 * fabs(first) + 1e-6)
                fail_msg("%s[%zu]: %g and %g", name, i, first, second);
        }
    }
}

static void assert_same_object(const lr_osg_object *a, const lr_osg_object *b)
{
    assert_string_equal(lr_osg_class_name(a), lr_osg_class_name(b));
    for (size_t i = 0; i < a->type->member_count; i++) {
        const char *name = a->type->members[i].field->name;
        bool built_in = (lr_osg_is(a, "osgSim::LightPointNode") || lr_osg_is(a, "osgText::Text")) &&
                        is_one_of(name, " StateSet SupportsDisplayList UseDisplayList UseVertexBufferObjects ");
        if (!strcmp(name, "RangeDataList")) // Its second item, the priorities, is not in .osg.
            assert_same_value(lr_osg_item(lr_osg_get(a, name), 0), lr_osg_item(lr_osg_get(b, name), 0), name);
        else if (!built_in && !is_one_of(name, unequal_fields))
            assert_same_value(lr_osg_get(a, name), lr_osg_get(b, name), formatted("%s %s", lr_osg_class_name(a), name));
    }
}
// NOLINTEND(misc-no-recursion)

static lr_osg_object *parse(lr_osg_document *document, const char *name, lr_byte_list *unpacked)
{
    lr_context *context = document->arena.context;
    lr_error error;
    lr_load_job job = {.finder.arena.context = context};
    lr_reader reader = {context, name, .error = &error, .job = &job};
    reader.bytes.data = (const uint8_t *)read_whole_file(data_path(name), &reader.bytes.size);
    reader.origin = lr_origin_create(context, name, &(lr_load_desc){0}, &error);
    lr_osg_object *root = unpacked ? lr_ive_parse(&reader, document, unpacked) : lr_dotosg_parse(&reader, document);
    if (!root || lr_take_warning(context, &error)) fail_msg("%s: %s: %s", name, error.place, error.message);
    return root;
}

static void both_spellings_agree(void **state)
{
    const char *pairs[][2] = {{"nodes", "nodes"},   {"geometry", "geometry"},     {"geometry", "compressed"},
                              {"states", "states"}, {"simulation", "simulation"}, {"states", "image-files"},
                              {"text", "text"}};
    for (size_t i = 0; i < LR_COUNT_OF(pairs); i++) {
        lr_osg_document document = {.arena.context = *state};
        lr_byte_list unpacked = {0};
        assert_same_object(parse(&document, formatted("dotosg/%s.osg", pairs[i][0]), NULL),
                           parse(&document, formatted("ive/%s.ive", pairs[i][1]), &unpacked));
        lr_osg_document_free(&document);
        LR_LIST_FREE(*state, &unpacked);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {CONTEXT_TEST(both_spellings_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
