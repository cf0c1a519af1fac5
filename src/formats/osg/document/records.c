// Values of a document that .osg and .ive both have to put together from parts.
#include "formats/osg/document/records.h"

#include "base/text.h"

void lr_osg_put(lr_osg_document *document, lr_osg_value *list, size_t index, lr_osg_value item)
{
    while (!document->failed && (list->kind != LR_OSG_LIST || list->count <= index))
        lr_osg_push(document, list, (lr_osg_value){0});
    if (!document->failed) list->items[index] = item;
}

void lr_osg_set_part(lr_osg_document *document, lr_osg_object *object, uint32_t key, size_t total, size_t first,
                     const double *numbers, size_t count)
{
    double whole[16];
    if (count < total) lr_osg_doubles(lr_osg_peek_key(object, key), 0, total, whole);
    memcpy(whole + first, numbers, count * sizeof *numbers);
    lr_osg_set_key(document, object, key,
                   total == 1 ? lr_osg_of_number(whole[0]) : lr_osg_of_numbers(document, LR_OSG_DOUBLE, whole, total));
}

const char *lr_osg_join_lines(lr_osg_document *document, lr_osg_value lines)
{
    size_t size = 1, length = 0;
    for (size_t i = 0; i < lines.count; i++) size += strlen(lr_osg_string(lines.items[i])) + 1;
    char *text = lr_osg_allocate(document, size, 1);
    if (!text) return NULL;
    for (size_t i = 0; i < lines.count; i++)
        length += lr_print(text + length, size - length, "%s\n", lr_osg_string(lines.items[i]));
    text[length] = 0;
    return text;
}

lr_osg_object *lr_osg_named_image(lr_osg_document *document, lr_osg_value name)
{
    lr_osg_object *image = name.count ? lr_osg_create(document, "osg::Image") : NULL;
    lr_osg_set(document, image, "FileName", name);
    return image;
}

void lr_osg_set_file_names(lr_osg_document *document, lr_osg_object *node, lr_osg_value names)
{
    if (lr_osg_is(node, "osg::PagedLOD"))
        lr_osg_set(document, node, "RangeDataList", LR_OSG_RECORD(document, names, (lr_osg_value){0}));
    else
        lr_osg_set(document, node, "FileNames", names);
}

void lr_osg_reset_user_center(lr_osg_document *document, lr_osg_object *node)
{
    static const double unbounded[] = {0, 0, 0, -1};
    lr_osg_set(document, node, "UserCenter", lr_osg_of_packed(LR_OSG_DOUBLE, unbounded, 4));
}

lr_osg_value lr_osg_of_characters(lr_osg_document *document, lr_osg_value characters)
{
    bool narrow = characters.kind == LR_OSG_UINT8;
    lr_osg_value text = narrow ? lr_osg_of_string(document, characters.numbers, characters.count)
                               : lr_osg_of_object(lr_osg_create_array(document, characters, 1));
    return LR_OSG_RECORD(document, lr_osg_of_number(narrow), text);
}

void lr_osg_add_attachment(lr_osg_document *document, lr_osg_object *camera, const lr_osg_attachment *attachment)
{
    enum { FORMAT_ONLY, IMAGE, TEXTURE };
    lr_osg_value no_samples = lr_osg_of_number(0), target = lr_osg_of_number(attachment->internal_format);
    int type = FORMAT_ONLY;
    if (attachment->texture) {
        type = TEXTURE;
        target = LR_OSG_RECORD(document, lr_osg_of_object(attachment->texture), lr_osg_of_number(attachment->level),
                               lr_osg_of_number(attachment->face), lr_osg_of_number(attachment->mipmaps), no_samples,
                               no_samples);
    } else if (attachment->image) {
        type = IMAGE;
        target = LR_OSG_RECORD(document, lr_osg_of_object(attachment->image), no_samples, no_samples);
    }
    lr_osg_append(document, camera, "BufferAttachmentMap",
                  LR_OSG_RECORD(document, lr_osg_of_number(attachment->component), lr_osg_of_number(type), target));
}

void lr_osg_add_light_point(lr_osg_document *document, lr_osg_object *node, const lr_osg_light_point *point)
{
    lr_osg_append(document, node, "LightPointList",
                  LR_OSG_RECORD(document, lr_osg_of_numbers(document, LR_OSG_DOUBLE, point->position, 3),
                                lr_osg_of_numbers(document, LR_OSG_DOUBLE, point->color, 4),
                                lr_osg_of_number(point->on), lr_osg_of_number(point->blending),
                                lr_osg_of_number(point->intensity), lr_osg_of_number(point->radius),
                                lr_osg_of_object(point->sector), lr_osg_of_object(point->blinks)));
}
