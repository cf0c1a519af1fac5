// Reads a field of an .osg object by the layout that the class tables give it.
#include "formats/osg/codecs/dotosg/rules.h"

#include "base/text.h"

enum { MOST_NUMBERS = 16, LONGEST_CHAIN = 256 };

static bool spells(const char *word, size_t length, const char *name)
{
    for (size_t i = 0;; i++, name++) {
        while (i < length && word[i] == '_') i++;
        while (*name == '_') name++;
        if (i == length || !*name) return i == length && !*name;
        if (lr_lower_case(word[i]) != lr_lower_case(*name)) return false;
    }
}

const lr_osg_member *lr_dotosg_member_named(const lr_osg_object *object, const char *word, size_t length)
{
    // From the end, so that a class's own field hides its base's, and a newer layout an older one.
    for (size_t i = object->type->member_count; i--;)
        if (spells(word, length, object->type->members[i].field->name)) return &object->type->members[i];
    return NULL;
}

// The first step that gives a value, looking into what is optional.
static const lr_osg_step *first_item(const lr_osg_sequence *layout)
{
    const lr_osg_step *step = layout->first;
    while (step && (step->operation < LR_OSG_STEP_NUMBERS || step->operation == LR_OSG_STEP_OPTIONAL))
        step = step->operation == LR_OSG_STEP_OPTIONAL ? step->body.first : step->next;
    return step;
}

// A field that has too few numbers keeps its old ones for the rest.
static bool read_numbers(lr_dotosg *in, lr_osg_object *object, const lr_osg_member *member, size_t first, size_t most)
{
    double numbers[MOST_NUMBERS];
    size_t count = 0;
    bool in_block = most > 1 && lr_dotosg_upcoming(in) == '{' && lr_dotosg_enter(in);
    while (in_block ? lr_dotosg_more(in) : count < most) {
        if (count < most && lr_dotosg_value(in, first_item(&member->layout)->text, &numbers[count]))
            count++;
        else if (!in_block)
            break;
        else if (lr_dotosg_accept(in, "DataVariance") || lr_dotosg_accept(in, "UniqueID"))
            lr_dotosg_token(in); // A matrix was once an object.
        else
            lr_dotosg_pass_over(in, object);
    }
    if (count)
        lr_osg_set_part(in->document, object, member->initial.key, member->layout.numbers, first, numbers, count);
    return count > 0 || in_block;
}

// Several callbacks in one block nest, each in the one before.
static void add_to_field(lr_dotosg *in, lr_osg_object *object, uint32_t key, lr_osg_object *added)
{
    lr_osg_object *holder = lr_osg_object_of(lr_osg_peek_key(object, key));
    for (int depth = 0; holder && lr_osg_field_of(holder, "NestedCallback") && depth < LONGEST_CHAIN; depth++) {
        object = holder;
        key = lr_osg_key("NestedCallback");
        holder = lr_osg_get_object(holder, "NestedCallback");
    }
    if (holder)
        lr_reader_warn(in->reader, LR_ERROR_DAMAGED, "a second %s in one place is skipped", lr_osg_class_name(added));
    if (!holder) lr_osg_set_key(in->document, object, key, lr_osg_of_object(added));
}

static bool read_objects(lr_dotosg *in, lr_osg_object *object, uint32_t key)
{
    lr_osg_object *inner;
    if (!lr_dotosg_enter(in)) {
        if (!lr_dotosg_object(in, &inner)) return false;
        lr_osg_set_key(in->document, object, key, lr_osg_of_object(inner));
        return true;
    }
    while (lr_dotosg_more(in)) {
        if (!lr_dotosg_object(in, &inner))
            lr_dotosg_pass_over(in, object);
        else if (inner)
            add_to_field(in, object, key, inner);
    }
    return true;
}

static bool read_list(lr_dotosg *in, const lr_osg_sequence *row, lr_osg_value *list)
{
    if (row->numbers) *list = lr_dotosg_rows(in, LR_OSG_DOUBLE, row->numbers, NULL);
    return row->numbers;
}

bool lr_dotosg_read_member(lr_dotosg *in, lr_osg_object *object, const lr_osg_member *member)
{
    const lr_osg_step *step = first_item(&member->layout);
    size_t numbers = member->layout.numbers;
    if (numbers) return numbers <= MOST_NUMBERS && read_numbers(in, object, member, 0, numbers);
    if (!step || member->layout.items != 1) return false;

    lr_osg_value value = {0};
    switch (step->operation) {
    case LR_OSG_STEP_OBJECT: return read_objects(in, object, member->initial.key);
    case LR_OSG_STEP_STRING:
    case LR_OSG_STEP_WORD: value = lr_dotosg_string(in); break;
    case LR_OSG_STEP_IMAGE: value = lr_osg_of_object(lr_osg_named_image(in->document, lr_dotosg_string(in))); break;
    case LR_OSG_STEP_COUNTED:
        if (!read_list(in, &step->body, &value)) return false;
        break;
    default: return false;
    }
    lr_osg_set_key(in->document, object, member->initial.key, value);
    return true;
}

bool lr_dotosg_read_fields(lr_dotosg *in, lr_osg_object *object, const char *target)
{
    if (!*target) lr_dotosg_token(in);
    for (const char *start = in->next; *target;) {
        size_t length = strcspn(target, " +[");
        const lr_osg_member *member = lr_dotosg_member_named(object, target, length);
        target += length;
        bool part = *target == '[';
        if (!member || !(part ? read_numbers(in, object, member, (size_t)(target[1] - '0'), 1)
                              : lr_dotosg_read_member(in, object, member)))
            return false;
        target += part ? 3 : 0;
        if (*target == '+' && !in->failed) in->next = start;
        start = in->next;
        target += *target != 0;
    }
    return true;
}

bool lr_dotosg_append_row(lr_dotosg *in, lr_osg_object *object, const char *target)
{
    double row[MOST_NUMBERS];
    size_t length = first_item(&lr_dotosg_member_named(object, target, strlen(target))->layout)->body.numbers;
    if (lr_dotosg_numbers(in, row, length) < length) return false;
    for (size_t i = 0; i < length; i++) lr_osg_append(in->document, object, target, lr_osg_of_number(row[i]));
    return true;
}
