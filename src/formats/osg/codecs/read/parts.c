// Reads what has a layout of its own instead of fields: images, and the arrays and primitive sets of older files.
#include "base/base64.h"
#include "formats/osg/codecs/read/input.h"

static void read_pixel_description(lr_osg_input *in, lr_osg_object *image)
{
    lr_osg_document *document = in->document;
    lr_osg_set_number(document, image, "Origin", lr_osg_read_integer(in, "Origin"));
    lr_osg_read_label(in, "Size");
    lr_osg_set(document, image, "Size", lr_osg_read_packed(in, LR_OSG_INT32, 3));
    lr_osg_set_number(document, image, "InternalTextureFormat", lr_osg_read_integer(in, "InternalTextureFormat"));
    lr_osg_set_number(document, image, "PixelFormat", lr_osg_read_integer(in, "PixelFormat"));
    lr_osg_set_number(document, image, "DataType", lr_osg_read_integer(in, "DataType"));
    lr_osg_set_number(document, image, "Packing", lr_osg_read_integer(in, "Packing"));
    lr_osg_read_integer(in, "AllocationMode");
}

static lr_osg_value read_counted_numbers(lr_osg_input *in, lr_osg_kind kind)
{
    return lr_osg_read_packed(in, kind, lr_osg_read_integer(in, NULL));
}

// Each level is one string of base64.
static void read_text_pixels(lr_osg_input *in, lr_osg_object *image)
{
    lr_osg_word levels[32];
    size_t count = lr_osg_read_integer(in, "Data"), length = 0, size = 0;
    if (count > LR_COUNT_OF(levels)) lr_osg_reject(in, LR_ERROR_DAMAGED, "an image has %zu levels", count);
    lr_osg_open_block(in);
    if (lr_osg_stopped(in)) return;
    for (size_t i = 0; i < count; i++) length += (levels[i] = lr_osg_read_quoted(in)).length;
    lr_osg_close_block(in);
    uint8_t *bytes = lr_osg_allocate(in->document, length - length / 4, 1);
    for (size_t i = 0; i < count && !lr_osg_stopped(in); i++) {
        if (i) lr_osg_append(in->document, image, "Mipmaps", lr_osg_of_number((double)size));
        size_t decoded = lr_base64_decode(levels[i].text, levels[i].length, bytes + size);
        if (decoded > UINT32_MAX - size)
            lr_osg_reject(in, LR_ERROR_DAMAGED, "an image's data is not base64");
        else
            size += decoded;
    }
    lr_osg_set(in->document, image, "Data", lr_osg_of_packed(LR_OSG_UINT8, bytes, (uint32_t)size));
}

static void read_pixels(lr_osg_input *in, lr_osg_object *image)
{
    read_pixel_description(in, image);
    if (in->text) {
        read_text_pixels(in, image);
        return;
    }
    lr_osg_set(in->document, image, "Data", read_counted_numbers(in, LR_OSG_UINT8));
    lr_osg_set(in->document, image, "Mipmaps", read_counted_numbers(in, LR_OSG_UINT32));
    lr_osg_set_number(in->document, image, "Swapped", in->cursor.swapped);
}

lr_osg_object *lr_osg_read_image(lr_osg_input *in)
{
    if (in->text ? lr_osg_accept(in, "ClassName") : in->version >= 95) lr_osg_read_word(in);
    uint32_t id = lr_osg_read_integer(in, "UniqueID");
    lr_osg_object *image = lr_osg_recall(&in->objects, id);
    if (image || lr_osg_stopped(in) || !(image = lr_osg_create(in->document, "osg::Image"))) return image;
    lr_osg_register(in, &in->objects, id, image);

    lr_osg_read_label(in, "FileName");
    lr_osg_set(in->document, image, "FileName", lr_osg_read_string(in));
    uint32_t hint = lr_osg_read_integer(in, "WriteHint");
    if (hint) lr_osg_set_number(in->document, image, "WriteHint", hint);
    uint32_t storage = lr_osg_read_integer(in, NULL);
    if (storage == LR_OSG_STORED_PIXELS) read_pixels(in, image);
    if (storage == LR_OSG_STORED_FILE && !in->text)
        lr_osg_set(in->document, image, "File", read_counted_numbers(in, LR_OSG_UINT8));

    lr_osg_object base = {0};
    lr_osg_read_base_fields(in, &base);
    for (size_t i = 0; i < base.count; i++) lr_osg_set_key(in->document, image, base.values[i].key, base.values[i]);
    return image;
}

static lr_osg_value read_elements(lr_osg_input *in, lr_osg_kind kind, size_t components)
{
    size_t count = lr_osg_read_integer(in, NULL);
    lr_osg_open_block(in);
    lr_osg_value numbers = lr_osg_read_packed(in, kind, count * components);
    lr_osg_close_block(in);
    return numbers;
}

// OpenSceneGraph 3.6 writes a text's characters as an object, though it reads them in the old style.
static bool is_object_next(lr_osg_input *in)
{
    if (in->text) return lr_osg_word_is(lr_osg_peek(in), "osg::UIntArray");
    return lr_cursor_left(&in->cursor) >= 8 && !memcmp(in->cursor.next + 4, "osg:", 4);
}

lr_osg_object *lr_osg_read_array(lr_osg_input *in)
{
    if (is_object_next(in)) return lr_osg_read_object(in);
    uint32_t id = lr_osg_read_integer(in, "ArrayID");
    lr_osg_object *array = lr_osg_recall(&in->arrays, id);
    if (array) return array;
    uint32_t number = lr_osg_read_named(in, lr_osg_array_names);
    if (number >= LR_OSG_ARRAY_CLASSES) lr_osg_reject(in, LR_ERROR_DAMAGED, "unknown array type %u", number);
    if (lr_osg_stopped(in)) return NULL;
    const lr_osg_array_class *class = &lr_osg_array_classes[number];
    array = lr_osg_create(in->document, class->name);
    lr_osg_set(in->document, array, "vector", read_elements(in, class->kind, class->components));
    lr_osg_register(in, &in->arrays, id, array);
    return array;
}

static lr_osg_object *read_optional_array(lr_osg_input *in, const char *label)
{
    lr_osg_read_label(in, label);
    return lr_osg_read_bool(in) ? lr_osg_read_array(in) : NULL;
}

// One array may be bound differently in two slots, so each slot gets an object of its own over the same numbers.
lr_osg_object *lr_osg_read_slot(lr_osg_input *in)
{
    lr_osg_object *shared = read_optional_array(in, "Array"), *indices = read_optional_array(in, "Indices");
    lr_osg_read_label(in, "Binding");
    int32_t binding = (int32_t)lr_osg_read_named(in, LR_OSG_BINDING_NAMES);
    bool normalize = lr_osg_read_integer(in, "Normalize");
    if (!shared) return NULL;
    bool bound = shared->count > 1;
    if (bound && lr_osg_get_integer(shared, "Binding") == binding && lr_osg_get_object(shared, "Indices") == indices)
        return shared;
    lr_osg_object *array = bound ? lr_osg_instance(in->document, shared->type) : shared;
    lr_osg_set(in->document, array, "vector", lr_osg_peek_field(shared, "vector"));
    lr_osg_set_number(in->document, array, "Binding", binding);
    if (normalize) lr_osg_set_number(in->document, array, "Normalize", 1);
    if (indices) lr_osg_set_object(in->document, array, "Indices", indices);
    return array;
}

lr_osg_object *lr_osg_read_primitive(lr_osg_input *in)
{
    static const char names[] = "DrawArrays=50 DrawArraysLength DrawElementsUByte DrawElementsUShort DrawElementsUInt";
    static const char modes[] =
        "GL_POINTS GL_LINES GL_LINE_LOOP GL_LINE_STRIP GL_TRIANGLES GL_TRIANGLE_STRIP "
        "GL_TRIANGLE_FAN GL_QUADS GL_QUAD_STRIP GL_POLYGON GL_LINES_ADJACENCY GL_LINE_STRIP_ADJACENCY "
        "GL_TRIANGLES_ADJACENCY GL_TRIANGLE_STRIP_ADJACENCY GL_PATCHES GL_LINES_ADJACENCY_EXT=10 "
        "GL_LINE_STRIP_ADJACENCY_EXT GL_TRIANGLES_ADJACENCY_EXT GL_TRIANGLE_STRIP_ADJACENCY_EXT";
    static const lr_osg_array_class classes[] = {
        {"osg::DrawArrays", LR_OSG_NOTHING, 0},      {"osg::DrawArrayLengths", LR_OSG_INT32, 1},
        {"osg::DrawElementsUByte", LR_OSG_UINT8, 1}, {"osg::DrawElementsUShort", LR_OSG_UINT16, 1},
        {"osg::DrawElementsUInt", LR_OSG_UINT32, 1},
    };
    uint32_t number = lr_osg_read_named(in, names), index = number - 50;
    if (index >= LR_COUNT_OF(classes)) lr_osg_reject(in, LR_ERROR_DAMAGED, "unknown primitive set type %u", number);
    if (lr_osg_stopped(in)) return NULL;

    lr_osg_document *document = in->document;
    lr_osg_object *set = lr_osg_create(document, classes[index].name);
    lr_osg_set_number(document, set, "Mode", lr_osg_read_named(in, modes));
    uint32_t instances = in->version >= 97 ? lr_osg_read_integer(in, NULL) : 0;
    if (instances) lr_osg_set_number(document, set, "NumInstances", instances);
    if (index < 2) lr_osg_set_number(document, set, "First", (int32_t)lr_osg_read_integer(in, NULL));
    if (index == 0)
        lr_osg_set_number(document, set, "Count", (int32_t)lr_osg_read_integer(in, NULL));
    else
        lr_osg_set(document, set, "vector", read_elements(in, classes[index].kind, 1));
    return set;
}
