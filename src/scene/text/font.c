// Finds a font's faces, and keeps each glyph once it has been measured and drawn.
#include "scene/text/font.h"

#include "base/error.h"
#include "base/path.h"
#include "base/text.h"
#include "scene/text/faces.h"
#include "scene/text/shaping.h"

#include <string.h>

enum { MOST_GLYPHS = 65536 };

static void dispose(lr_object *object)
{
    lr_font *font = (lr_font *)object;
    lr_shaper_free(object->context, font->shaper);
    lr_faces_end(font);
    for (size_t i = 0; i < font->faces.count; i++)
        if (!font->faces.items[i].in_arena) lr_file_close(object->context, &font->faces.items[i].bytes);
    LR_LIST_FREE(object->context, &font->faces);
    LR_LIST_FREE(object->context, &font->placed);
    lr_installed_fonts_free(font->system);
    lr_map_free(object->context, &font->glyphs);
    lr_map_free(object->context, &font->fields);
    lr_release(font->atlas.image);
    lr_arena_free(&font->arena);
}

static const lr_class font_class = {"font", dispose};

// The face's number, or -1 if the file holds none with outlines.
static int open_face(lr_font *font, lr_font_source source, lr_bytes given, lr_error *error)
{
    lr_context *context = font->object.context;
    for (size_t i = 0; i < font->faces.count; i++)
        if (font->faces.items[i].index == source.index && !strcmp(font->faces.items[i].file, source.file))
            return (int)i;
    lr_face_file made = {.bytes = given, .in_arena = given.data, .index = source.index};
    if (given.data)
        made.bytes.data = (const uint8_t *)lr_arena_copy_substring(&font->arena, (const char *)given.data, given.size);
    made.file = lr_arena_copy_substring(&font->arena, source.file, strlen(source.file));
    font->starved |=
        !made.file || (given.data && !made.bytes.data) || !LR_RESERVE(context, &font->faces, font->faces.count + 1);
    if (font->starved) return -1;
    if (!made.in_arena && !lr_file_open(context, source.file, &made.bytes, error)) {
        font->starved = error->code == LR_ERROR_MEMORY;
        return -1;
    }
    if (lr_face_open(font, &made, error)) {
        font->faces.items[font->faces.count] = made;
        return (int)font->faces.count++;
    }
    if (!made.in_arena) lr_file_close(context, &made.bytes);
    return -1;
}

// A file's name becomes a pattern by its stem: "arial.ttf" asks for Arial, and "Roboto-Bold.ttf" for "Roboto:Bold".
static void search_system(lr_font *font)
{
    if (font->system) return;
    const char *name = *font->name ? lr_path_name(font->name) : "sans";
    const bool is_file = strchr(name, '.') && !strchr(name, ':');
    char stem[256];
    lr_print(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    char *dash = strchr(stem, '-');
    if (dash) *dash = ':';
    font->system = lr_installed_fonts_create(is_file ? name : NULL, is_file ? stem : name);
    font->starved |= !font->system;
}

static int open_installed_face(lr_font *font, uint32_t character)
{
    search_system(font);
    lr_font_source source;
    lr_error error;
    int face = -1, cursor = 0;
    while (face < 0 && !font->starved && lr_installed_fonts_next(font->system, character, &cursor, &source))
        face = open_face(font, source, (lr_bytes){0}, &error);
    return face;
}

lr_font *lr_font_create_named(lr_context *context, const char *name, const char *path, lr_bytes contents)
{
    lr_font *font = lr_object_create(context, &font_class, sizeof *font);
    if (!font) return NULL;
    font->arena.context = context;
    font->name = lr_arena_copy_substring(&font->arena, name, strlen(name));
    bool started = font->name && lr_faces_start(font);
    lr_error error;
    if (started && path && open_face(font, (lr_font_source){path, 0}, contents, &error) < 0 && !font->starved)
        lr_warn(context, error.code, path, "%s, so another font stands in", error.message);
    if (started && !font->faces.count && lr_check_text_is_built(NULL) && open_installed_face(font, 0) < 0 &&
        !font->starved)
        lr_warn(context, LR_ERROR_FILE, NULL, "no font is installed, so text is not drawn");
    font->saved_name = path && font->faces.count ? lr_font_file(font) : font->name;
    if (started && !font->starved) return font;
    lr_release(font);
    lr_refuse_memory(context);
    return NULL;
}

lr_font *lr_font_create(lr_context *context, const char *name)
{
    if (!context) return NULL;
    lr_error error;
    if (!lr_check_text_is_built(&error)) return lr_report(context, &error, NULL), NULL;
    bool is_file = name && lr_file_kind_of(name, NULL) == LR_FILE_REGULAR;
    lr_font *font = lr_font_create_named(context, name ? name : "", is_file ? name : NULL, (lr_bytes){0});
    if (font) font->saved_name = lr_font_file(font);
    return font;
}

const char *lr_font_file(const lr_font *font) { return font && font->faces.count ? font->faces.items[0].file : ""; }

lr_bytes lr_font_bytes(const lr_font *font) { return font->faces.items[0].bytes; }

bool lr_font_needs_its_file(lr_font *font)
{
    if (!font->faces.count || font->saved_name != lr_font_file(font)) return false;
    search_system(font);
    lr_font_source best;
    return !font->system || !lr_installed_fonts_next(font->system, 0, &(int){0}, &best) ||
           !lr_equal_ignoring_case(lr_path_name(best.file), lr_path_name(font->saved_name));
}

// With none that has it, the glyph stays the first face's mark for a missing character.
static void choose_face(lr_font *font, uint32_t character, lr_glyph *glyph)
{
    glyph->index = lr_face_glyph_index(&font->faces.items[0], character);
    int face = glyph->index ? -1 : open_installed_face(font, character);
    if (face < 0 && !glyph->index && !font->starved && !font->first_missing) font->first_missing = character;
    if (face < 0) return;
    glyph->face = (uint32_t)face;
    glyph->index = lr_face_glyph_index(&font->faces.items[face], character);
}

const char *lr_font_file_for(lr_font *font, uint32_t character, int *face)
{
    lr_glyph glyph = {0};
    if (font && font->faces.count) choose_face(font, character, &glyph);
    if (face) *face = glyph.index ? font->faces.items[glyph.face].index : 0;
    return glyph.index ? font->faces.items[glyph.face].file : "";
}

void lr_font_report_missing(lr_font *font, const char *text)
{
    if (font->left_unshaped && !font->warned_of_unshaped) {
        font->warned_of_unshaped = true;
        lr_warn(font->object.context, LR_ERROR_UNSUPPORTED, NULL,
                "HarfBuzz or FriBidi is not installed, so letters are neither joined nor put in order in \"%s\"", text);
    }
    if (!font->first_missing || font->warned_of_missing) return;
    font->warned_of_missing = true;
    lr_warn(font->object.context, LR_ERROR_FILE, NULL,
            "no installed font has the character U+%04X, so a box stands for it and for any other that is missing",
            (unsigned)font->first_missing);
}

// A cell is 8 pixels by 12, of which 2 are below the baseline.
static void fit_cell(lr_glyph *glyph)
{
    glyph->left = 0, glyph->right = glyph->advance = 8.0f / 12;
    glyph->bottom = -2.0f / 12, glyph->top = 10.0f / 12;
    glyph->vertical_advance = 1;
}

static void *remember(lr_font *font, lr_map *map, uint64_t key, void *made)
{
    lr_map_value *slot = font->starved ? NULL : lr_map_insert(font->object.context, map, key);
    return slot ? slot->pointer = made : NULL;
}

static lr_glyph_field *field_of(lr_font *font, const lr_glyph *glyph)
{
    uint64_t key = (uint64_t)glyph->face << 32 | glyph->index;
    const lr_map_value *known = lr_map_find(&font->fields, key);
    if (known) return known->pointer;
    lr_glyph_field *field = lr_arena_allocate_zeroed(&font->arena, 1, sizeof *field);
    if (!field || (font->faces.count && !lr_draw_glyph_field(font, glyph, field))) return NULL;
    return remember(font, &font->fields, key, field);
}

// A key with this bit holds a face and an index, in place of a character.
static const uint64_t INDEXED = 1ull << 63;

static const lr_glyph *find_glyph(lr_font *font, uint64_t key, uint32_t face, int hinting)
{
    const lr_map_value *known = lr_map_find(&font->glyphs, key);
    if (known) return known->pointer;
    if (font->glyphs.count == MOST_GLYPHS)
        return lr_refuse(font->object.context, LR_ERROR_LIMIT, "a font may show %d different characters", MOST_GLYPHS),
               NULL;
    font->starved = false;
    lr_glyph *glyph = lr_arena_allocate_zeroed(&font->arena, 1, sizeof *glyph);
    if (glyph && font->faces.count) {
        if (key & INDEXED)
            *glyph = (lr_glyph){.face = face, .index = (uint32_t)key};
        else
            choose_face(font, (uint32_t)key, glyph);
        lr_measure_glyph(font, hinting, glyph);
    }
    if (glyph && font->in_cells && !(key & INDEXED)) fit_cell(glyph);
    if (glyph) glyph->field = field_of(font, glyph);
    if (glyph && glyph->field && remember(font, &font->glyphs, key, glyph)) return glyph;
    lr_refuse_memory(font->object.context);
    return NULL;
}

const lr_glyph *lr_font_glyph(lr_font *font, uint32_t character, int hinting)
{
    return find_glyph(font, (uint64_t)hinting << 32 | character, 0, hinting);
}

const lr_glyph *lr_font_indexed_glyph(lr_font *font, uint32_t face, uint32_t index, int hinting)
{
    return find_glyph(font, INDEXED | (uint64_t)face << 44 | (uint64_t)hinting << 32 | index, face, hinting);
}
