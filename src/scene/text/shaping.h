// Shaping: from characters to the glyphs of scripts that join, reorder or run from right to left.
#pragma once

#include "scene/text/font.h"

// Whether a text in a row needs more than one glyph for each character, in the order given.
bool lr_needs_shaping(const uint32_t *characters, size_t count, lr_text_direction direction);

// Opens HarfBuzz and FriBidi for the font, and leaves its `shaper` NULL if they are not installed. False if refused.
bool lr_shaper_start(lr_font *font);
void lr_shaper_free(lr_context *context, struct lr_shaper *shaper);

// Appends the glyphs of a paragraph to the font's `placed`, in the order of reading. False if refused.
bool lr_shape_paragraph(lr_font *font, const uint32_t *characters, size_t count, const lr_text_desc *desc);

// Turns a line from the order of reading to that from left to right.
void lr_reorder_line(lr_placed_glyph *glyphs, size_t count);

// Unicode's marks of direction, joiners, variation selectors and tags. Many fonts have no glyph for them.
bool lr_is_invisible(uint32_t character);
