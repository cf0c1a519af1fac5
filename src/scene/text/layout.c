// Breaks text into lines, and places its glyphs. There is no shaping: each character is one glyph.
#include "base/text.h"
#include "math/bounds.h"
#include "scene/text/label.h"

#include <string.h>

// Controls, and Unicode's marks of direction, joiners, variation selectors and tags. Many fonts have no glyph for them.
static bool is_invisible(uint32_t character)
{
    static const uint32_t ranges[][2] = {{0, 0x1F},        {0x7F, 0x9F},     {0x200B, 0x200F}, {0x202A, 0x202E},
                                         {0x2060, 0x206F}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE0FFF}};
    for (size_t i = 0; i < LR_COUNT_OF(ranges) && character >= ranges[i][0]; i++)
        if (character <= ranges[i][1]) return true;
    return false;
}

static bool decode(lr_font *font, const char *text, int hinting)
{
    const char *end = text + strlen(text);
    font->placed.count = 0;
    if (!LR_RESERVE(font->object.context, &font->placed, (size_t)(end - text)))
        return lr_refuse_memory(font->object.context);
    while (text < end) {
        uint32_t character = 0;
        size_t length = lr_utf8_decode(text, end, &character);
        text += length ? length : 1;
        if (!length) character = 0xFFFD;
        if (character == '\t') character = ' ';
        if (character != '\n' && is_invisible(character)) continue;
        const lr_glyph *glyph = lr_font_glyph(font, character == '\n' ? ' ' : character, hinting);
        if (!glyph) return false;
        font->placed.items[font->placed.count++] = (lr_placed_glyph){.glyph = glyph, .character = character};
    }
    return true;
}

// A line is the glyphs from `first` up to `end`. Until it is placed, each one's x is its distance along the line.
typedef struct line {
    size_t first, end;
    float length;
} line;

static float advance_of(const lr_glyph *glyph, const lr_text_desc *desc)
{
    return desc->direction == LR_TOP_TO_BOTTOM ? glyph->vertical_advance : glyph->advance;
}

// Where a line that overflows at `end` is better broken: before spaces, or after a hyphen.
static size_t better_break(const lr_placed_glyph *glyphs, size_t first, size_t end)
{
    for (size_t i = end; i > first; i--)
        if (glyphs[i - 1].character == '-' || (glyphs[i].character == ' ' && glyphs[i - 1].character != ' ')) return i;
    return end;
}

static line measure_line(lr_font *font, const lr_text_desc *desc, size_t first)
{
    lr_placed_glyph *glyphs = font->placed.items;
    bool column = desc->direction == LR_TOP_TO_BOTTOM, forward = desc->direction == LR_LEFT_TO_RIGHT;
    double room = column ? desc->max_height / desc->size : desc->max_width / (desc->size * desc->stretch);
    size_t end = first;
    for (float pen = 0; end < font->placed.count && glyphs[end].character != '\n'; end++) {
        const lr_glyph *glyph = glyphs[end].glyph, *before = end > first ? glyphs[end - 1].glyph : NULL;
        if (before && !column)
            pen += lr_font_kerning(font, forward ? before : glyph, forward ? glyph : before, desc->hinting);
        if (before && room > 0 && pen + (column ? 0 : glyph->right - glyph->left) > room) {
            end = better_break(glyphs, first, end);
            break;
        }
        glyphs[end].x = pen;
        pen += advance_of(glyph, desc);
    }
    return (line){first, end, end > first ? glyphs[end - 1].x + advance_of(glyphs[end - 1].glyph, desc) : 0};
}

// From 0 at the top to 1 at the bottom.
static float depth_of(lr_text_anchor anchor) { return (const float[]){0, 0, 0.5f, 1, 1}[anchor]; }

// `across` is the distance from the first line.
static lr_placed_glyph place(lr_placed_glyph placed, const lr_text_desc *desc, float length, float across)
{
    float along = placed.x, share = (float)desc->align / 2;
    if (desc->direction == LR_TOP_TO_BOTTOM) {
        placed.x = across + placed.glyph->vertical_x;
        placed.y = length * depth_of(desc->anchor) - along + placed.glyph->vertical_y;
    } else {
        if (desc->direction == LR_RIGHT_TO_LEFT) along = length - along - placed.glyph->advance;
        placed.x = along - length * share;
        placed.y = -across;
    }
    return placed;
}

static size_t start_of_next(const lr_font *font, size_t end)
{
    while (end < font->placed.count && font->placed.items[end].character == ' ') end++;
    return end + (end < font->placed.count && font->placed.items[end].character == '\n');
}

static void align(lr_font *font, const lr_text_desc *desc, double last_baseline, lr_box *extent)
{
    lr_vec3 offset = {extent->min.x + (extent->max.x - extent->min.x) * desc->align / 2, 0, 0};
    if (desc->anchor == LR_ANCHOR_LAST_BASELINE)
        offset.y = last_baseline;
    else if (desc->anchor != LR_ANCHOR_BASELINE)
        offset.y = extent->max.y - (extent->max.y - extent->min.y) * depth_of(desc->anchor);
    for (size_t i = 0; i < font->placed.count; i++) {
        font->placed.items[i].x -= (float)offset.x;
        font->placed.items[i].y -= (float)offset.y;
    }
    *extent = (lr_box){lr_subtract(extent->min, offset), lr_subtract(extent->max, offset)};
}

bool lr_lay_out(lr_font *font, const char *text, const lr_text_desc *desc, lr_box *extent)
{
    if (!decode(font, text, desc->hinting)) return false;
    bool column = desc->direction == LR_TOP_TO_BOTTOM;
    double limit = column ? 0 : desc->max_height / desc->size, across = 0;
    size_t kept = 0;
    *extent = (lr_box){0};
    for (size_t first = 0, lines = 0; first < font->placed.count; lines++) {
        if (limit > 0 && (double)lines * desc->line_height > limit) break;
        across = (double)lines * desc->line_height;
        line next = measure_line(font, desc, first);
        first = start_of_next(font, next.end);
        for (size_t i = next.first; i < next.end; i++) {
            lr_placed_glyph at = font->placed.items[kept++] =
                place(font->placed.items[i], desc, next.length, (float)across);
            lr_box_add_point(extent, (lr_vec3){at.x + at.glyph->left, at.y + at.glyph->bottom, 0});
            lr_box_add_point(extent, (lr_vec3){at.x + at.glyph->right, at.y + at.glyph->top, 0});
        }
    }
    font->placed.count = kept;
    align(font, desc, column ? 0 : -across, extent);
    return true;
}
