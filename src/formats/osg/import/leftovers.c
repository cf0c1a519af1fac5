// Finds the fields that an import did not take, and copies them out of the document.
#include "formats/osg/extras/leftovers.h"
#include "formats/osg/classes/classes.h"
#include "formats/osg/document/records.h"
#include "formats/osg/extras/amendments.h"

// Saving recurses through them. A chain of callbacks is the deepest that makes sense.
enum { TALLEST = 300 };

// One object's leftovers in the making. Their entries are on top of the import's stacks.
struct lr_osg_survey {
    lr_osg_import *import;
    lr_osg_object *object;
    size_t first_byte, first_held;
    bool significant, has_user_data, lossy;
    uint16_t height;
};

static void dispose(lr_object *object)
{
    lr_osg_leftovers *leftovers = (lr_osg_leftovers *)object;
    for (size_t i = 0; i < leftovers->held_count; i++) lr_release(leftovers->held[i]);
    lr_release(leftovers->image);
}

const lr_class lr_osg_leftovers_class = {"leftovers", dispose};

static lr_osg_survey begin_survey(lr_osg_import *import, lr_osg_object *object)
{
    return (lr_osg_survey){import, object, .first_byte = import->entries.count, .first_held = import->held.count};
}

static lr_osg_leftovers *create_leftovers(const lr_osg_survey *survey, size_t size)
{
    lr_osg_import *import = survey->import;
    size_t held = import->held.count - survey->first_held;
    lr_osg_leftovers *made =
        lr_object_create(import->context, &lr_osg_leftovers_class, sizeof *made + size + held * sizeof(void *));
    if (!made) return lr_osg_import_fail_memory(import), NULL;
    made->base.significant = survey->significant;
    made->base.has_user_data = survey->has_user_data;
    made->class_name = survey->object->type->unknown ? "osg::Group" : survey->object->type->description.name;
    made->saved_as = survey->object->type->description.saved_as;
    made->only_hints = !survey->lossy;
    made->height = survey->height + 1;
    made->size = size;
    made->held = (void **)(void *)(made->entries + size);
    if (size) memcpy(made->entries, import->entries.items + survey->first_byte, size);
    while (made->held_count < held) {
        made->held[made->held_count] = lr_retain(import->held.items[survey->first_held + made->held_count]);
        made->held_count++;
    }
    return lr_osg_keep(import, made);
}

// Most files repeat a few hints on every object, so equal leftovers are one, unless they must stay `distinct`.
static lr_osg_leftovers *end_survey(const lr_osg_survey *survey, bool distinct)
{
    lr_osg_import *import = survey->import;
    size_t size = import->entries.count - survey->first_byte;
    lr_osg_leftovers *made = NULL;
    if (!import->failed && distinct) {
        made = create_leftovers(survey, size);
    } else if (!import->failed && size) {
        lr_bytes_key key = {import->entries.items + survey->first_byte, size, lr_pointer_key(survey->object->type)};
        lr_map_value *known = lr_dictionary_insert(import->context, &import->leftovers, key);
        if (!known) lr_osg_import_fail_memory(import);
        if (known) made = known->pointer = known->pointer ? known->pointer : create_leftovers(survey, size);
    }
    import->entries.count = survey->first_byte;
    import->held.count = survey->first_held;
    return made;
}

static void put_bytes(lr_osg_survey *survey, const void *bytes, size_t size)
{
    lr_byte_list *list = &survey->import->entries;
    size_t padded = (size + 7) & ~(size_t)7;
    if (!size) return;
    if (!LR_RESERVE(survey->import->context, list, list->count + padded)) {
        lr_osg_import_fail_memory(survey->import);
        return;
    }
    memset(list->items + list->count + padded - 8, 0, 8);
    memcpy(list->items + list->count, bytes, size);
    list->count += padded;
}

static void put_entry(lr_osg_survey *survey, const lr_osg_field *field, lr_osg_action action, uint32_t place)
{
    survey->lossy |= !field->hint && action != LR_OSG_DESCEND;
    survey->has_user_data |= lr_osg_is(survey->object, "osg::UserDataContainer") && !field->hint;
    survey->significant |= survey->has_user_data;
    put_bytes(survey, &(lr_osg_entry){field, place, action}, sizeof(lr_osg_entry));
}

static void put_reference(lr_osg_survey *survey, lr_osg_leftovers *inner)
{
    lr_osg_value value = lr_osg_of_object((void *)inner);
    put_bytes(survey, &value, sizeof value);
    if (!inner) return;
    survey->height = LR_MAX(survey->height, inner->height);
    if (!LR_PUSH(survey->import->context, &survey->import->held, inner)) lr_osg_import_fail_memory(survey->import);
}

// OpenSceneGraph makes such an object itself, and this one differs in nothing.
static bool goes_without_saying(const lr_osg_object *object)
{
    if (!object->type->description.implied) return false;
    for (const lr_osg_value *value = object->values; value && value < object->values + object->count; value++) {
        const lr_osg_member *member = lr_osg_member_of(object->type, value->key);
        if (member && !member->field->hint && !member->field->modelled && !lr_osg_is_initial(member, *value))
            return false;
    }
    return true;
}

// The first callback of a chain that the scene did not take.
static lr_osg_object *first_left(lr_osg_object *callback)
{
    for (int i = 0; callback && (callback->taken || goes_without_saying(callback)); i++)
        callback = i < TALLEST ? lr_osg_object_of(lr_osg_peek_field(callback, "NestedCallback")) : NULL;
    return callback;
}

// Since version 77, user data lies in a container.
static inline void move_user_data(lr_osg_document *document, lr_osg_object *object)
{
    lr_osg_value data = lr_osg_own_value(object, lr_osg_key("UserData"));
    if (!data.kind || lr_osg_is(object, "osg::UserDataContainer")) return;
    lr_osg_set(document, lr_osg_user_container(document, object), "UserData", data);
    lr_osg_set(document, object, "UserData", (lr_osg_value){0});
}

// NOLINTBEGIN(misc-no-recursion): lr_reader_descend limits the depth.

// Whole objects ------------------------------------------------------------------------------------------------------

static lr_osg_leftovers *copy_whole(lr_osg_survey *outer, lr_osg_object *object);

static void put_value(lr_osg_survey *survey, lr_osg_value value)
{
    if (value.kind == LR_OSG_OBJECT) {
        put_reference(survey, copy_whole(survey, value.object));
        return;
    }
    lr_osg_value head = {.kind = value.kind, .count = value.count};
    if (value.kind == LR_OSG_NUMBER) head.number = value.number;
    put_bytes(survey, &head, sizeof head);
    if (value.kind == LR_OSG_STRING) put_bytes(survey, value.string, (size_t)value.count + 1);
    if (value.kind >= LR_OSG_INT8) put_bytes(survey, value.numbers, value.count * lr_osg_size_of(value.kind));
    for (size_t i = 0; value.kind == LR_OSG_LIST && i < value.count; i++) put_value(survey, value.items[i]);
}

static void put_field(lr_osg_survey *survey, const lr_osg_field *field, lr_osg_action action, lr_osg_value value)
{
    size_t held = survey->import->held.count;
    put_entry(survey, field, action, 0);
    put_value(survey, value);
    survey->significant |= survey->import->held.count > held && !field->hint;
}

static void put_all_fields(lr_osg_survey *survey)
{
    lr_osg_object *object = survey->object;
    move_user_data(survey->import->document, object);
    for (size_t i = 0; i < object->count; i++) {
        lr_osg_value value = object->values[i];
        const lr_osg_member *member = lr_osg_member_of(object->type, value.key);
        if (value.key == lr_osg_key("NestedCallback")) value = lr_osg_of_object(first_left(lr_osg_object_of(value)));
        if (value.kind && member)
            put_field(survey, member->field, LR_OSG_FILL, value);
        else if (value.kind)
            lr_reader_warn(survey->import->reader, LR_ERROR_UNSUPPORTED, "an unused %s is kept only in part",
                           lr_osg_class_name(object));
    }
}

static lr_osg_leftovers *refuse_whole(const lr_osg_survey *outer, const lr_osg_object *object)
{
    lr_reader_warn(outer->import->reader, LR_ERROR_UNSUPPORTED, "%s: the %s that it refers to is not kept",
                   lr_osg_class_name(outer->object), lr_osg_class_name(object));
    return NULL;
}

// A node cannot be kept, since a copy would be cut off from the scene, and a reference could close a cycle.
static lr_osg_leftovers *copy_whole(lr_osg_survey *outer, lr_osg_object *object)
{
    lr_osg_import *import = outer->import;
    lr_osg_note_loss(import, object);
    if (object->type->unknown || import->failed) return NULL;
    if (object->copying || lr_osg_is_node(object)) return refuse_whole(outer, object);
    const lr_map_value *known = lr_map_find(&import->copies, lr_pointer_key(object));
    lr_osg_leftovers *copy = known ? known->pointer : NULL;
    if (copy) return copy->height < TALLEST ? copy : refuse_whole(outer, object);
    if (!lr_reader_descend(import->reader)) return lr_osg_import_failed(import), NULL;

    lr_osg_survey survey = begin_survey(import, object);
    object->copying = true;
    lr_image *image = lr_osg_import_image(import, object);
    if (!image) put_all_fields(&survey);
    object->copying = false;
    lr_reader_ascend(import->reader);
    if (!(copy = end_survey(&survey, true))) return NULL;
    copy->image = lr_retain(image);
    lr_map_value *slot = lr_map_insert(import->context, &import->copies, lr_pointer_key(object));
    if (!slot) return lr_osg_import_fail_memory(import), NULL;
    slot->pointer = copy;
    return copy->height < TALLEST ? copy : refuse_whole(outer, object);
}

// Parts --------------------------------------------------------------------------------------------------------------

static lr_osg_leftovers *survey_part(lr_osg_import *import, lr_osg_object *part);

static bool is_unread_array(const lr_osg_object *object)
{
    lr_osg_value numbers = lr_osg_components(object) ? lr_osg_peek_field(object, "vector") : (lr_osg_value){0};
    return numbers.count && !numbers.read;
}

// Whether the scene has nothing that stands for an object, in a field that it read.
static bool is_left(const lr_osg_object *owner, const lr_osg_object *part)
{
    if (part->taken || part->type->unknown || lr_osg_is(part, "osg::UserDataContainer")) return false;
    if (lr_osg_is(owner, "osg::UserDataContainer")) return !lr_osg_is_amendment(part);
    return lr_osg_is(owner, "osg::StateSet") || is_unread_array(part);
}

// A node or a state set in the scene has leftovers of its own.
static bool stands_apart(const lr_osg_object *object)
{
    return object && object->mark && (lr_osg_is_node(object) || lr_osg_is(object, "osg::StateSet"));
}

// The parts of one field.
typedef struct part_walk {
    lr_osg_survey *survey;
    const lr_osg_field *field;
    lr_osg_value list;
    uint32_t item, position;
} part_walk;

static void put_part(part_walk *walk, lr_osg_object *part)
{
    lr_osg_survey *survey = walk->survey;
    lr_osg_leftovers *inner = survey_part(survey->import, part);
    uint32_t position = walk->position++;
    if (!inner || (inner->height >= TALLEST && !refuse_whole(survey, part))) return;
    put_entry(survey, walk->field, LR_OSG_DESCEND, lr_osg_part_place(walk->field, part, walk->item, position));
    put_value(survey, lr_osg_part_label(part, walk->list));
    put_reference(survey, inner);
    survey->significant |= inner->base.significant;
    survey->has_user_data |= inner->base.has_user_data;
    survey->lossy |= !inner->only_hints;
}

// Surveys the objects that the scene took. Gives the value with only the others, each in its record, or nothing.
static lr_osg_value sift(part_walk *walk, lr_osg_value value, bool outermost)
{
    lr_osg_value left = {0};
    if (value.kind == LR_OSG_OBJECT) {
        if (is_left(walk->survey->object, value.object)) return value;
        if (!stands_apart(value.object)) put_part(walk, value.object);
    }
    for (uint32_t i = 0; value.kind == LR_OSG_LIST && i < value.count; i++) {
        if (outermost) walk->item = i;
        if (value.items[i].kind != LR_OSG_OBJECT && value.items[i].kind != LR_OSG_LIST) continue;
        lr_osg_value item = sift(walk, value.items[i], false);
        if (!item.kind) continue;
        if (item.kind == LR_OSG_OBJECT && !outermost) return value;
        if (outermost && walk->field->indexed)
            lr_osg_put(walk->survey->import->document, &left, i, item);
        else
            lr_osg_push(walk->survey->import->document, &left, item);
    }
    return left;
}

static void survey_callbacks(part_walk *walk, lr_osg_object *first)
{
    lr_osg_object *callback = first;
    for (int i = 0; callback && i < TALLEST; i++) {
        if (callback->taken) put_part(walk, callback);
        callback = lr_osg_object_of(lr_osg_peek_field(callback, "NestedCallback"));
    }
    if ((callback = first_left(first))) put_field(walk->survey, walk->field, LR_OSG_MERGE, lr_osg_of_object(callback));
}

static void survey_field(lr_osg_survey *survey, const lr_osg_member *member, lr_osg_value value)
{
    const lr_osg_field *field = member->field;
    lr_osg_object *object = lr_osg_object_of(value);
    part_walk walk = {survey, field, value, 0, 0};
    bool holds_user_data = lr_osg_is(object, "osg::UserDataContainer") || value.key == lr_osg_key("UserObjects") ||
                           value.key == lr_osg_key("UserData");
    if (lr_osg_is_callback(object) && !holds_user_data) {
        survey_callbacks(&walk, object);
    } else if (object && (object->type->unknown || goes_without_saying(object))) {
        lr_osg_note_loss(survey->import, object);
    } else if (holds_user_data || (value.read && !field->carried)) {
        lr_osg_value left = sift(&walk, value, true);
        if (left.kind) put_field(survey, field, object ? LR_OSG_FILL : LR_OSG_MERGE, left);
    } else if (!lr_osg_is_initial(member, value)) {
        put_field(survey, field, LR_OSG_FILL, value);
    }
}

static inline bool may_be_carried(const lr_osg_type *type, lr_osg_value value)
{
    return type->carried >> value.key % 64 & 1;
}

// Whether the scene has all of an array or a primitive set. Most of a file is those, so they skip the survey.
static inline bool is_wholly_read(lr_osg_value part)
{
    const lr_osg_object *object = lr_osg_object_of(part);
    if (!object || !object->count) return false;
    for (const lr_osg_value *value = object->values; value < object->values + object->count; value++) {
        if (value->kind == LR_OSG_OBJECT
                ? !value->object->type->description.implied || value->object->count
                : !value->read || value->kind == LR_OSG_LIST || may_be_carried(object->type, *value))
            return false;
    }
    return !object->type->leave_count;
}

static inline bool needs_survey(const lr_osg_type *type, lr_osg_value value)
{
    if (!value.kind || value.key == lr_osg_key("Children")) return false;
    if (!value.read || may_be_carried(type, value)) return true;
    if (value.kind == LR_OSG_OBJECT) return !(type->is_node && is_wholly_read(value)) && !stands_apart(value.object);
    for (size_t i = 0; value.kind == LR_OSG_LIST && i < value.count; i++)
        if (!type->is_node || !is_wholly_read(value.items[i])) return true;
    return false;
}

static void survey_fields(lr_osg_survey *survey)
{
    lr_osg_object *object = survey->object;
    const lr_osg_type *type = object->type;
    move_user_data(survey->import->document, object);
    for (size_t i = 0; i < object->count; i++) {
        lr_osg_value value = object->values[i];
        const lr_osg_member *member = needs_survey(type, value) ? lr_osg_member_of(type, value.key) : NULL;
        if (member && !member->field->modelled) survey_field(survey, member, value);
    }
    for (size_t i = 0; i < type->leave_count; i++) type->leave[i](survey, object);
}

static lr_osg_leftovers *collect(lr_osg_import *import, lr_osg_object *part)
{
    if (import->failed || !lr_reader_descend(import->reader)) return lr_osg_import_failed(import), NULL;
    lr_osg_survey survey = begin_survey(import, part);
    survey_fields(&survey);
    lr_reader_ascend(import->reader);
    return end_survey(&survey, false);
}

// Most parts have one user, so the result is remembered only from the second. That also ends a cycle.
static lr_osg_leftovers *survey_part(lr_osg_import *import, lr_osg_object *part)
{
    if (part->type->unknown) return lr_osg_note_loss(import, part), NULL;
    if (!part->surveyed) return part->surveyed = true, collect(import, part);
    const lr_map_value *known = lr_map_find(&import->surveys, lr_pointer_key(part));
    if (known) return known->pointer;
    if (!lr_map_insert(import->context, &import->surveys, lr_pointer_key(part)))
        return lr_osg_import_fail_memory(import), NULL;
    lr_osg_leftovers *leftovers = collect(import, part);
    return lr_map_find(&import->surveys, lr_pointer_key(part))->pointer = leftovers;
}
// NOLINTEND(misc-no-recursion)

lr_osg_document *lr_osg_document_of(const lr_osg_survey *survey) { return survey->import->document; }

void lr_osg_leave(lr_osg_survey *survey, const char *name, lr_osg_value value)
{
    if (value.kind) put_field(survey, lr_osg_field_of(survey->object, name), LR_OSG_MERGE, value);
}

void lr_osg_leave_exact(lr_osg_survey *survey, const char *name, lr_osg_value approximation)
{
    lr_osg_value exact = lr_osg_peek_key(survey->object, lr_osg_key_of(name, strlen(name)));
    if (!exact.kind) exact = lr_osg_of_number(0);
    if (lr_osg_values_agree(exact, approximation)) return;
    put_field(survey, lr_osg_field_of(survey->object, name), LR_OSG_REFINE, approximation);
    put_value(survey, exact);
}

bool lr_osg_keep_node_leftovers(lr_osg_import *import, lr_osg_object *object, void *target)
{
    lr_node *node = target;
    const lr_osg_class *class = &object->type->description;
    lr_osg_survey survey = begin_survey(import, object);
    survey_fields(&survey);
    survey.significant |= class->saved_as != NULL;
    lr_osg_leftovers *leftovers = end_survey(&survey, class->saved_as);
    if (leftovers && class->makes_children) leftovers->children = lr_osg_digest_children(node);
    node->leftovers = lr_retain(leftovers);
    return !import->failed;
}

bool lr_osg_keep_state_leftovers(lr_osg_import *import, lr_osg_object *object, void *state)
{
    lr_osg_survey survey = begin_survey(import, object);
    survey_fields(&survey);
    ((lr_state *)state)->leftovers = lr_retain(end_survey(&survey, false));
    return !import->failed;
}
