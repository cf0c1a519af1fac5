// Text. A label is a mesh node whose glyphs come from a distance field, so it stays sharp at any size.
#pragma once

#include "node.h"

// A typeface, and the glyphs that its labels share. Making or changing a label edits its font, so the rule for
// editing a scene holds for both: one thread at a time.
typedef struct lr_font lr_font;

// `name` is a font file's path, an installed file's name ("DejaVuSans.ttf"), or a fontconfig pattern ("monospace",
// "Noto Serif:bold"). NULL is the system's sans-serif. Other installed fonts stand in for one that is missing, and
// for each character that it lacks. With no font at all on the system, it warns, and labels are empty.
LR_API lr_font *lr_font_create(lr_context *context, const char *name);

// The file that is in use, or "". Lent.
LR_API const char *lr_font_file(const lr_font *font);

// The file that gives a character, which may be a stand-in's, or "" if none has it. `face` gets the font's index in a
// file that holds several. Lent.
LR_API const char *lr_font_file_for(lr_font *font, uint32_t character, int *face);

typedef enum lr_text_align { LR_ALIGN_LEFT, LR_ALIGN_CENTER, LR_ALIGN_RIGHT } lr_text_align;

typedef enum lr_text_anchor {
    LR_ANCHOR_BASELINE, // Of the first line.
    LR_ANCHOR_TOP,      // This and the next two are measured on the glyphs themselves.
    LR_ANCHOR_MIDDLE,
    LR_ANCHOR_BOTTOM,
    LR_ANCHOR_LAST_BASELINE,
} lr_text_anchor;

// Arabic and Hebrew run from right to left with either of the first two.
typedef enum lr_text_direction { LR_LEFT_TO_RIGHT, LR_RIGHT_TO_LEFT, LR_TOP_TO_BOTTOM } lr_text_direction;

// Lengths are in the node's units, or with `in_pixels` in pixels. Before `rotation`, text lies in the xy plane.
typedef struct lr_text_desc {
    lr_vec3 position; // Always in the node's units.
    lr_quat rotation;
    bool face_screen;   // The xy plane is the screen's, and no parent's scale applies.
    bool in_pixels;     // It keeps its size on the screen. Under a camera that counts pixels, neither flag is needed.
    double size;        // Of the font's em.
    double max_pixels;  // If positive, the em never grows larger than this on the screen.
    double stretch;     // 2 makes glyphs twice as wide.
    double line_height; // In ems.
    double max_width, max_height; // If positive, lines wrap at the first, and stop at the second.
    lr_text_align align;          // Which point of the text lies at its position, and how its lines line up.
    lr_text_anchor anchor;
    lr_text_direction direction;
    int hinting; // If positive, glyphs are spaced by whole pixels at this many to the em, as OpenSceneGraph does.
    lr_color color;
    double outline; // In ems, up to 0.12.
    lr_color outline_color;
    lr_vec2 shadow; // The offset, in ems, of a copy behind the text. Zeros: none.
    lr_color shadow_color;
    lr_color background, border; // Of a box around the text. With no alpha, each is left out.
    double margin;               // Between the text and that box.
    double depth; // If positive, the glyphs are solids that reach this far along -z: lit, opaque, and with no outline,
                  // shadow or box.
} lr_text_desc;

// White, with a size of 1, from the origin along +x.
LR_API lr_text_desc lr_default_text_desc(void);

enum { LR_MAX_TEXT_BYTES = 1 << 20, LR_MAX_HINTING = 1024, LR_MAX_SOLID_TEXT_VERTICES = 1 << 22 };

// `text` is UTF-8, and is copied. "\n" ends a line. Bytes that are not valid show as U+FFFD.
LR_API lr_node *lr_text_create(lr_font *font, const char *text, const lr_text_desc *desc);

// Each lays the label out again, unless nothing changes. They may be called in every frame.
LR_API bool lr_text_set(lr_node *label, const char *text);
LR_API bool lr_text_set_desc(lr_node *label, const lr_text_desc *desc);

// Lent until the label is next changed. NULL for a node that is not a label.
LR_API const char *lr_text_string(const lr_node *label);
LR_API const lr_text_desc *lr_text_desc_of(const lr_node *label);

// The box around the glyphs, from the label's position, before its rotation, in the units of its size.
LR_API lr_box lr_text_extent(const lr_node *label);
