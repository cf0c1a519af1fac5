// Asks fontconfig for the installed fonts that are most like a name.
#include "scene/text/system_fonts.h"

#include "base/library.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X) \
    X(FcNameParse) X(FcConfigSubstitute) X(FcDefaultSubstitute) X(FcFontSort) X(FcConfigGetFonts) X(FcPatternDestroy) \
    X(FcFontSetDestroy) X(FcPatternGetString) X(FcPatternGetInteger) X(FcPatternGetBool) X(FcPatternGetCharSet) \
    X(FcCharSetHasChar) X(FcInitLoadConfigAndFonts) X(FcConfigDestroy)
// clang-format on

struct lr_system_fonts {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    FUNCTIONS(DECLARE)
    FcConfig *config;       // Its own, since the shared one can never be freed.
    const FcPattern *named; // The installed file with the name that was asked for. It comes first.
    FcFontSet *sorted;
};

static bool load_fontconfig(lr_system_fonts *fonts)
{
    void *library = lr_library_open("fontconfig", 1, NULL);
#define LOAD(name) &&lr_library_function(library, #name, (void *)&fonts->name, NULL)
    return library FUNCTIONS(LOAD);
}

static const char *file_of(const lr_system_fonts *fonts, const FcPattern *font)
{
    FcChar8 *file = NULL;
    return fonts->FcPatternGetString(font, FC_FILE, 0, &file) == FcResultMatch ? (const char *)file : "";
}

static const FcPattern *find_file(const lr_system_fonts *fonts, const char *name)
{
    const FcFontSet *all = fonts->FcConfigGetFonts(fonts->config, FcSetSystem);
    for (int i = 0; all && i < all->nfont; i++)
        if (lr_equal_ignoring_case(lr_path_name(file_of(fonts, all->fonts[i])), name)) return all->fonts[i];
    return NULL;
}

// A file's name becomes a pattern by its stem: "arial.ttf" asks for Arial, and "Roboto-Bold.ttf" for "Roboto:Bold".
static void pattern_of_file(const char *name, char *pattern, size_t size)
{
    lr_print(pattern, size, "%.*s", (int)strcspn(name, "."), name);
    char *dash = strchr(pattern, '-');
    if (dash) *dash = ':';
}

lr_system_fonts *lr_system_fonts_create(lr_context *context, const char *name)
{
    lr_system_fonts *fonts = lr_allocate_zeroed(context, 1, sizeof *fonts);
    if (!fonts || !load_fontconfig(fonts)) return fonts;
    if (!(fonts->config = fonts->FcInitLoadConfigAndFonts())) return fonts;
    char stem[256];
    name = lr_path_name(name);
    if (strchr(name, '.') && !strchr(name, ':')) {
        fonts->named = find_file(fonts, name);
        pattern_of_file(name, stem, sizeof stem);
        name = stem;
    }
    FcPattern *pattern = fonts->FcNameParse((const FcChar8 *)name);
    if (!pattern) pattern = fonts->FcNameParse((const FcChar8 *)"sans");
    if (!pattern) return fonts;
    fonts->FcConfigSubstitute(fonts->config, pattern, FcMatchPattern);
    fonts->FcDefaultSubstitute(pattern);
    fonts->sorted = fonts->FcFontSort(fonts->config, pattern, FcFalse, NULL, &(FcResult){0});
    fonts->FcPatternDestroy(pattern);
    return fonts;
}

void lr_system_fonts_free(lr_context *context, lr_system_fonts *fonts)
{
    if (fonts && fonts->sorted) fonts->FcFontSetDestroy(fonts->sorted);
    if (fonts && fonts->config) fonts->FcConfigDestroy(fonts->config);
    lr_free(context, fonts);
}

static bool serves(const lr_system_fonts *fonts, const FcPattern *font, uint32_t character)
{
    FcBool outline = FcFalse;
    FcCharSet *characters = NULL;
    if (!font || fonts->FcPatternGetBool(font, FC_OUTLINE, 0, &outline) != FcResultMatch || !outline) return false;
    return !character || (fonts->FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
                          fonts->FcCharSetHasChar(characters, character));
}

bool lr_system_fonts_next(const lr_system_fonts *fonts, uint32_t character, int *cursor, lr_font_source *source)
{
    while (fonts->sorted && *cursor <= fonts->sorted->nfont) {
        const FcPattern *font = *cursor ? fonts->sorted->fonts[*cursor - 1] : fonts->named;
        ++*cursor;
        if (!serves(fonts, font, character)) continue;
        *source = (lr_font_source){file_of(fonts, font), 0};
        fonts->FcPatternGetInteger(font, FC_INDEX, 0, &source->index);
        return true;
    }
    return false;
}
