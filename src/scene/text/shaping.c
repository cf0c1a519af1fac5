// FriBidi finds each character's direction (Unicode's annex 9), and HarfBuzz shapes each run of one direction, script
// and face.
#include "scene/text/shaping.h"

#include "base/error.h"
#include "base/library.h"

#include <fribidi/fribidi.h>
#include <harfbuzz/hb.h>

// clang-format off
#define HARFBUZZ_FUNCTIONS(X) \
    X(hb_blob_create) X(hb_blob_destroy) X(hb_face_create) X(hb_face_destroy) X(hb_face_get_upem) X(hb_font_create) \
    X(hb_font_destroy) X(hb_font_get_face) X(hb_buffer_create) X(hb_buffer_destroy) X(hb_buffer_clear_contents) \
    X(hb_buffer_add_utf32) X(hb_buffer_set_direction) X(hb_buffer_set_script) X(hb_buffer_set_flags) \
    X(hb_buffer_reverse) X(hb_buffer_allocation_successful) X(hb_buffer_get_glyph_infos) \
    X(hb_buffer_get_glyph_positions) X(hb_shape) X(hb_unicode_funcs_get_default) X(hb_unicode_script)
#define FRIBIDI_FUNCTIONS(X) \
    X(fribidi_get_bidi_types) X(fribidi_get_bracket_types) X(fribidi_get_par_embedding_levels_ex)
// clang-format on

typedef struct lr_shaper {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    HARFBUZZ_FUNCTIONS(DECLARE)
    FRIBIDI_FUNCTIONS(DECLARE)
    hb_buffer_t *buffer;
    LR_LIST(hb_font_t *) fonts; // By the number of the face. NULL until it is first shaped.
} lr_shaper;

// HarfBuzz takes quadratic time for a pile of marks, so a long run ends at a space, or failing that at twice this
// length.
enum { LONG_RUN = 512 };

// Characters that are shaped together.
typedef struct text_run {
    size_t first, end;
    FriBidiLevel level; // Odd from right to left.
    hb_script_t script;
    uint32_t face;
} text_run;

typedef uint32_t character_range[2];

static bool is_among(uint32_t character, const character_range *sorted, size_t count)
{
    for (size_t i = 0; i < count && character >= sorted[i][0]; i++)
        if (character <= sorted[i][1]) return true;
    return false;
}

bool lr_is_invisible(uint32_t character)
{
    static const character_range ranges[] = {{0x200B, 0x200F}, {0x202A, 0x202E}, {0x2060, 0x206F},
                                             {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}, {0xE0000, 0xE0FFF}};
    return is_among(character, ranges, LR_COUNT_OF(ranges));
}

bool lr_needs_shaping(const uint32_t *characters, size_t count, lr_text_direction direction)
{
    // Hebrew to Myanmar, Tagalog to the Vedic marks, the overrides of direction, and the same kinds in later blocks.
    static const character_range complex[] = {{0x590, 0x109F},  {0x1700, 0x1CFF},   {0x202D, 0x202E},  {0xA800, 0xABFF},
                                              {0xFB1D, 0xFDFF}, {0x10800, 0x11FFF}, {0x1E800, 0x1EFFF}};
    bool needed = false;
    for (size_t i = 0; i < count; i++) {
        // Arabic's presentation forms are the mark of a text that was joined and reversed for a renderer that cannot.
        if (characters[i] >= 0xFE70 && characters[i] <= 0xFEFC) return false;
        needed = needed || is_among(characters[i], complex, LR_COUNT_OF(complex));
    }
    return needed && direction != LR_TOP_TO_BOTTOM;
}

static bool load_libraries(lr_shaper *shaper)
{
#define LOAD(name) &&lr_library_function(library, #name, (void *)&shaper->name, NULL)
    void *library = lr_library_open("harfbuzz", 0, NULL);
    if (!(library HARFBUZZ_FUNCTIONS(LOAD))) return false;
    library = lr_library_open("fribidi", 0, NULL);
    return library FRIBIDI_FUNCTIONS(LOAD);
}

bool lr_shaper_start(lr_font *font)
{
    lr_shaper shaper = {0};
    if (font->shaper || !load_libraries(&shaper)) return true;
    font->shaper = lr_duplicate(font->object.context, &shaper, 1, sizeof shaper);
    if (!font->shaper) return lr_refuse_memory(font->object.context);
    font->shaper->buffer = shaper.hb_buffer_create();
    shaper.hb_buffer_set_flags(font->shaper->buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    return true;
}

void lr_shaper_free(lr_context *context, lr_shaper *shaper)
{
    if (!shaper) return;
    for (size_t i = 0; i < shaper->fonts.count; i++) shaper->hb_font_destroy(shaper->fonts.items[i]);
    shaper->hb_buffer_destroy(shaper->buffer);
    LR_LIST_FREE(context, &shaper->fonts);
    lr_free(context, shaper);
}

// It measures in the face's own units. NULL when memory runs out.
static hb_font_t *shaping_font(lr_font *font, uint32_t number)
{
    lr_shaper *shaper = font->shaper;
    if (!LR_GROW_ZEROED(font->object.context, &shaper->fonts, (size_t)number + 1)) return NULL;
    if (!shaper->fonts.items[number]) {
        const lr_face_file *file = &font->faces.items[number];
        hb_blob_t *blob = shaper->hb_blob_create((const char *)file->bytes.data, (unsigned)file->bytes.size,
                                                 HB_MEMORY_MODE_READONLY, NULL, NULL);
        hb_face_t *face = shaper->hb_face_create(blob, (unsigned)file->index);
        shaper->fonts.items[number] = shaper->hb_font_create(face);
        shaper->hb_face_destroy(face);
        shaper->hb_blob_destroy(blob);
    }
    return shaper->fonts.items[number];
}

// The rest of the paragraph tells HarfBuzz how the run's ends join.
static bool shape_run(lr_font *font, const uint32_t *paragraph, size_t count, text_run run, int hinting)
{
    const lr_shaper *shaper = font->shaper;
    hb_buffer_t *buffer = shaper->buffer;
    hb_font_t *face = shaping_font(font, run.face);
    if (!face) return lr_refuse_memory(font->object.context);
    shaper->hb_buffer_clear_contents(buffer);
    shaper->hb_buffer_add_utf32(buffer, paragraph, (int)count, (unsigned)run.first, (int)(run.end - run.first));
    shaper->hb_buffer_set_direction(buffer, run.level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    shaper->hb_buffer_set_script(buffer, run.script);
    shaper->hb_shape(face, buffer, NULL, 0);
    if (run.level % 2) shaper->hb_buffer_reverse(buffer);

    unsigned length;
    const hb_glyph_info_t *shaped = shaper->hb_buffer_get_glyph_infos(buffer, &length);
    const hb_glyph_position_t *positions = shaper->hb_buffer_get_glyph_positions(buffer, NULL);
    if (!shaper->hb_buffer_allocation_successful(buffer) ||
        !LR_RESERVE(font->object.context, &font->placed, font->placed.count + length))
        return lr_refuse_memory(font->object.context);
    float unit = 1 / (float)shaper->hb_face_get_upem(shaper->hb_font_get_face(face));
    for (unsigned i = 0; i < length; i++) {
        const lr_glyph *glyph = lr_font_indexed_glyph(font, run.face, shaped[i].codepoint, hinting);
        if (!glyph) return false;
        font->placed.items[font->placed.count++] =
            (lr_placed_glyph){.glyph = glyph,
                              .character = paragraph[shaped[i].cluster],
                              .advance = (float)positions[i].x_advance * unit,
                              .x_offset = (float)positions[i].x_offset * unit,
                              .y_offset = (float)positions[i].y_offset * unit,
                              .level = (uint8_t)run.level,
                              .in_cluster = i && shaped[i].cluster == shaped[i - 1].cluster};
    }
    return true;
}

static bool shape_runs(lr_font *font, const uint32_t *paragraph, const FriBidiLevel *levels, size_t count, int hinting)
{
    const lr_shaper *shaper = font->shaper;
    text_run run = {.script = HB_SCRIPT_COMMON};
    for (size_t i = 0; i < count; run.end = ++i) {
        if (i - run.first >= LONG_RUN && (paragraph[i] == ' ' || (i - run.first) / 2 >= LONG_RUN)) {
            if (!shape_run(font, paragraph, count, run, hinting)) return false;
            run.first = i;
        }
        if (lr_is_invisible(paragraph[i])) continue; // A joiner stays with the letter before it.
        const lr_glyph *glyph = lr_font_glyph(font, paragraph[i], hinting);
        if (!glyph) return false;
        hb_script_t script = shaper->hb_unicode_script(shaper->hb_unicode_funcs_get_default(), paragraph[i]);
        if (script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED) script = run.script;
        if (levels[i] != run.level || glyph->face != run.face ||
            (script != run.script && run.script != HB_SCRIPT_COMMON)) {
            if (!shape_run(font, paragraph, count, run, hinting)) return false;
            run = (text_run){.first = i, .level = levels[i], .face = glyph->face};
        }
        run.script = script;
    }
    return shape_run(font, paragraph, count, run, hinting);
}

bool lr_shape_paragraph(lr_font *font, const uint32_t *characters, size_t count, const lr_text_desc *desc)
{
    if (!count) return true;
    lr_context *context = font->object.context;
    const lr_shaper *shaper = font->shaper;
    FriBidiCharType *types = lr_allocate(context, count, sizeof *types);
    FriBidiBracketType *brackets = lr_allocate(context, count, sizeof *brackets);
    FriBidiLevel *levels = lr_allocate(context, count, sizeof *levels);
    bool resolved = types && brackets && levels;
    if (resolved) {
        FriBidiParType direction = desc->direction == LR_RIGHT_TO_LEFT ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_ON;
        shaper->fribidi_get_bidi_types(characters, (int)count, types);
        shaper->fribidi_get_bracket_types(characters, (int)count, types, brackets);
        resolved = shaper->fribidi_get_par_embedding_levels_ex(types, brackets, (int)count, &direction, levels);
    }
    bool shaped = resolved ? shape_runs(font, characters, levels, count, desc->hinting) : lr_refuse_memory(context);
    lr_free(context, types);
    lr_free(context, brackets);
    lr_free(context, levels);
    return shaped;
}

// Rule L2: from the highest level down to 1, each stretch at that level or above is reversed.
void lr_reorder_line(lr_placed_glyph *glyphs, size_t count)
{
    int highest = 0;
    for (size_t i = 0; i < count; i++) highest = LR_MAX(highest, glyphs[i].level);
    for (int level = highest; level > 0; level--)
        for (size_t first = 0, end = 0; first < count; first = ++end) {
            while (end < count && glyphs[end].level >= level) end++;
            for (size_t left = first, right = end; left + 1 < right; left++, right--) {
                lr_placed_glyph held = glyphs[left];
                glyphs[left] = glyphs[right - 1];
                glyphs[right - 1] = held;
            }
        }
}
