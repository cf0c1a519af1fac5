// The installed fonts, through fontconfig, which is loaded only when a font must be looked for.
#pragma once

#include <larch/core.h>

typedef struct lr_system_fonts lr_system_fonts;

// Both last as long as the list.
typedef struct lr_font_source {
    const char *file;
    int index; // Of the face in the file.
} lr_font_source;

// The installed fonts, nearest first to a file's name or a pattern. Empty where there is no fontconfig. NULL when
// memory runs out.
lr_system_fonts *lr_system_fonts_create(lr_context *context, const char *name);
void lr_system_fonts_free(lr_context *context, lr_system_fonts *fonts);

// The next font from `*cursor` on that has outlines and the character, if that is not 0. False if there is none.
bool lr_system_fonts_next(const lr_system_fonts *fonts, uint32_t character, int *cursor, lr_font_source *source);
