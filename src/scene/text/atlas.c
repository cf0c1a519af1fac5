// Packs glyphs' fields, row by row, into the image that a font's labels share.
#include "base/error.h"
#include "scene/text/font.h"

#include <larch/image.h>
#include <string.h>

// A page of the largest size holds about 4000 Chinese characters.
enum { FIRST_SIZE = 512, LARGEST_SIZE = 4096, SOLID_SIZE = 2 * LR_ATLAS_SOLID };

static bool turn_page(lr_font *font)
{
    lr_atlas *atlas = &font->atlas;
    int size = atlas->image ? LR_MIN(2 * atlas->size, LARGEST_SIZE) : FIRST_SIZE;
    lr_image *image = lr_image_create(font->object.context, size, size, LR_PIXELS_LUMINANCE, NULL);
    uint8_t *texels = lr_image_edit(image);
    if (!texels) {
        lr_release(image);
        return false;
    }
    for (size_t row = 0; row < SOLID_SIZE; row++) memset(texels + row * (size_t)size, 255, SOLID_SIZE);
    lr_release(atlas->image);
    *atlas = (lr_atlas){image, atlas->page + 1, size, .x = SOLID_SIZE + 1, .row_height = SOLID_SIZE};
    return true;
}

static bool put(lr_atlas *atlas, lr_glyph_field *field)
{
    if (atlas->x + field->width > atlas->size) {
        atlas->y += atlas->row_height + 1;
        atlas->x = atlas->row_height = 0;
    }
    if (field->width > atlas->size || atlas->y + field->height > atlas->size) return false;
    uint8_t *corner = (uint8_t *)lr_image_edit(atlas->image) + (size_t)atlas->y * (size_t)atlas->size + atlas->x;
    for (size_t row = 0, width = (size_t)field->width; row < (size_t)field->height; row++)
        memcpy(corner + row * (size_t)atlas->size, field->texels + row * width, width);
    field->page = atlas->page, field->x = atlas->x, field->y = atlas->y;
    atlas->x += field->width + 1;
    atlas->row_height = LR_MAX(atlas->row_height, field->height);
    return true;
}

static bool put_placed(lr_font *font)
{
    for (size_t i = 0; i < font->placed.count; i++) {
        lr_glyph_field *field = font->placed.items[i].glyph->field;
        if (field->width && field->page != font->atlas.page && !put(&font->atlas, field)) return false;
    }
    return true;
}

bool lr_atlas_hold_placed(lr_font *font)
{
    if (font->atlas.image && put_placed(font)) return true;
    do {
        if (!turn_page(font)) return false;
        if (put_placed(font)) return true;
    } while (font->atlas.size < LARGEST_SIZE);
    return lr_refuse(font->object.context, LR_ERROR_LIMIT,
                     "the label has more different characters than an atlas holds");
}
