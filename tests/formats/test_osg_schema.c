// The class tables compile, and random objects of every class survive both spellings.
#include "base/memory.h"
#include "formats/job.h"
#include "formats/osg/codecs/stream.h"
#include "formats/osg/document/type.h"

#include "support/support.h"

#define EACH_CLASS(class)                                                         \
    for (const lr_osg_class *const *table = lr_osg_class_tables; *table; table++) \
        for (const lr_osg_class *class = *table; class->name; class ++)

static lr_osg_type *type_of(lr_osg_document *document, const lr_osg_class *class)
{
    lr_osg_type *type = lr_osg_type_named(document, class->name, strlen(class->name));
    if (!type) fail_msg("%s does not compile", class->name);
    return type;
}

static void claim_key(lr_context *context, lr_map *names, const char *name)
{
    lr_map_value *slot = lr_map_insert(context, names, lr_osg_key_of(name, strlen(name)));
    if (slot->pointer) assert_string_equal(slot->pointer, name);
    slot->pointer = (void *)name;
}

static void names_have_their_own_keys(void **state)
{
    lr_map fields = {0}, classes = {0};
    EACH_CLASS(class)
    {
        size_t before = classes.count;
        claim_key(*state, &classes, class->name);
        if (classes.count == before) fail_msg("%s is in the tables twice", class->name);
        for (const lr_osg_field *field = class->fields; field && field->name; field++) {
            claim_key(*state, &fields, field->name);
            if (field->spelling) claim_key(*state, &fields, field->spelling);
        }
    }
    assert_int_equal(lr_osg_key("TextureAttributeList"), lr_osg_key_of("TextureAttributeList", 20));
    lr_map_free(*state, &fields);
    lr_map_free(*state, &classes);
}

static void initial_values_fit_their_layouts(void **state)
{
    lr_osg_document document = {.arena.context = *state};
    EACH_CLASS(class)
    {
        const lr_osg_type *type = type_of(&document, class);
        for (const lr_osg_member *member = type->members; member < type->members + type->member_count; member++) {
            if (!member->initial.kind || !member->layout.numbers) continue;
            if (member->initial.kind == LR_OSG_STRING || member->initial.count != member->layout.numbers)
                fail_msg("%s: %s has a wrong initial value", class->name, member->field->name);
        }
    }
    lr_osg_document_free(&document);
}

typedef struct maker {
    lr_osg_document *document;
    uint64_t seed;
    lr_osg_object *shared;
} maker;

static unsigned roll(maker *m, unsigned sides)
{
    m->seed = m->seed * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(m->seed >> 33) % sides;
}

static double random_number(maker *m, const lr_osg_step *step)
{
    if (step->selects) return roll(m, 2 + (step->spelling != LR_OSG_SPELL_BOOL));
    if (step->spelling == LR_OSG_SPELL_BOOL) return roll(m, 2);
    if (step->spelling < LR_OSG_SPELL_NAME)
        return step->kind >= LR_OSG_FLOAT ? roll(m, 9999) / 64.0 - 50 : roll(m, 100);
    lr_osg_name name = {.rest = step->text, .value = -1}, chosen = {0};
    for (unsigned left = 1 + roll(m, 8); left && lr_osg_next_name(&name); left--) chosen = name;
    return (double)chosen.value;
}

static lr_osg_value random_rows(maker *m, const lr_osg_step *first, const lr_osg_step *end, size_t rows)
{
    lr_osg_value numbers = {0};
    while (rows--)
        for (const lr_osg_step *step = first; step != end; step = step->next)
            for (size_t i = 0; i < step->count; i++)
                lr_osg_push(m->document, &numbers, lr_osg_of_number(random_number(m, step)));
    return numbers;
}

static lr_osg_value random_layout(maker *m, const lr_osg_sequence *layout);

static lr_osg_value random_image(maker *m)
{
    lr_osg_object *image = lr_osg_create(m->document, "osg::Image");
    lr_osg_set_string(m->document, image, "FileName", "a picture.png");
    lr_osg_set_doubles(m->document, image, "Size", ((double[]){2, 1, 1}), 3);
    lr_osg_set(m->document, image, "Data", lr_osg_of_packed(LR_OSG_UINT8, "twelve bytes", 12));
    lr_osg_set_number(m->document, image, "Mipmaps", 8);
    return lr_osg_of_object(image);
}

static lr_osg_value random_item(maker *m, const lr_osg_step *step, lr_osg_value selector)
{
    lr_osg_value list = {0};
    const lr_osg_sequence *chosen;
    switch (step->operation) {
    case LR_OSG_STEP_NUMBERS: return random_rows(m, step, step->next, 1);
    case LR_OSG_STEP_STRING: return lr_osg_of_string(m->document, "a \"b\" \\ { c\r\n}", 1 + roll(m, 14));
    case LR_OSG_STEP_WORD: return lr_osg_of_string(m->document, "word", 4);
    case LR_OSG_STEP_IMAGE: return random_image(m);
    case LR_OSG_STEP_ARRAY:
        return lr_osg_of_object(
            lr_osg_create_array(m->document, lr_osg_of_packed(LR_OSG_INT8, "abcdef", 6), 1 + (int)roll(m, 3)));
    case LR_OSG_STEP_OPTIONAL: return roll(m, 4) ? random_layout(m, &step->body) : list;
    case LR_OSG_STEP_CHOICE: return (chosen = lr_osg_chosen_case(step, selector)) ? random_layout(m, chosen) : list;
    case LR_OSG_STEP_COUNTED:
        if (step->body.numbers) return random_rows(m, step->body.first, NULL, 1 + roll(m, 20));
        for (unsigned left = 1 + roll(m, 3); left; left--)
            lr_osg_push(m->document, &list, random_layout(m, &step->body));
        return list;
    default: return lr_osg_of_object(roll(m, 2) ? m->shared : lr_osg_create(m->document, "osg::Node"));
    }
}

static lr_osg_value random_layout(maker *m, const lr_osg_sequence *layout)
{
    if (layout->numbers) return random_rows(m, layout->first, NULL, 1);
    lr_osg_value items = {0}, selector = {0};
    for (const lr_osg_step *step = layout->first; step; step = step->next) {
        if (step->operation < LR_OSG_STEP_NUMBERS) continue;
        lr_osg_value item = random_item(m, step, selector);
        if (step->selects) selector = item;
        lr_osg_push(m->document, &items, item);
    }
    return layout->items > 1 ? items : lr_osg_item(items, 0);
}

static lr_osg_object *random_objects(maker *m, int version)
{
    lr_osg_object *root = lr_osg_create(m->document, "osg::Group");
    m->shared = lr_osg_create(m->document, "osg::Geode");
    EACH_CLASS(class)
    {
        lr_osg_object *object = lr_osg_instance(m->document, type_of(m->document, class));
        assert_true(lr_osg_type_choose_members(m->document, object->type, version, NULL));
        for (size_t i = 0; i < object->type->stored_count; i++) {
            const lr_osg_member *member = &object->type->stored[i];
            if (roll(m, 4)) lr_osg_set_key(m->document, object, member->initial.key, random_layout(m, &member->layout));
        }
        lr_osg_append(m->document, root, "Children", lr_osg_of_object(object));
    }
    return root;
}

static void assert_same_objects(const lr_osg_object *a, const lr_osg_object *b);

static void assert_same_values(lr_osg_value a, lr_osg_value b)
{
    if (a.kind == LR_OSG_OBJECT) assert_same_objects(a.object, lr_osg_object_of(b));
    assert_string_equal(lr_osg_string(a), lr_osg_string(b));
    if (a.kind == LR_OSG_LIST && b.kind == LR_OSG_LIST)
        for (size_t i = 0; i < a.count; i++) assert_same_values(a.items[i], lr_osg_item(b, i));
    for (size_t i = 0; i < LR_MAX(a.count, b.count); i++) assert_true(lr_osg_number(a, i) == lr_osg_number(b, i));
}

static void assert_same_objects(const lr_osg_object *a, const lr_osg_object *b)
{
    assert_string_equal(lr_osg_class_name(a), lr_osg_class_name(b));
    for (size_t i = 0; i < a->count; i++) assert_same_values(a->values[i], lr_osg_get_key(b, a->values[i].key));
}

static void round_trip(lr_context *context, lr_osg_dialect dialect, uint64_t seed)
{
    lr_osg_document first = {.arena.context = context}, second = first;
    lr_osg_object *root = random_objects(&(maker){.document = &first, .seed = seed}, dialect.version);
    lr_byte_list bytes = {0}, unpacked = {0};
    lr_error error = {0};
    assert_true(lr_osg_write_stream(&first, root, dialect, &bytes, &error));
    lr_load_job job = {0};
    lr_reader reader = {
        .context = context, .path = "", .bytes = {bytes.items, bytes.count}, .error = &error, .job = &job};
    lr_osg_object *copy = lr_osg_read_stream(&reader, &second, &unpacked);
    if (!copy || lr_take_warning(context, &error)) fail_msg("%s: %s", error.place, error.message);
    assert_same_objects(root, copy);
    LR_LIST_FREE(context, &bytes);
    lr_osg_document_free(&first);
    lr_osg_document_free(&second);
}

static void every_class_survives_both_spellings(void **state)
{
    static const int versions[] = {112, 130, 146, 148, 149, 154, 156, 161, 161, 161, 202};
    for (size_t i = 0; i < 2 * LR_COUNT_OF(versions); i++)
        round_trip(*state, (lr_osg_dialect){.text = i % 2, .version = versions[i / 2]}, i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(names_have_their_own_keys),
        CONTEXT_TEST(initial_values_fit_their_layouts),
        CONTEXT_TEST(every_class_survives_both_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
