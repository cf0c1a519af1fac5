#include "fonts.h"

#include <imgui_internal.h>

static ImFontConfig config_of(float pixels)
{
    ImFontConfig config;
    config.SizePixels = pixels;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;
    return config;
}

// Dear ImGui reads fewer kinds of font than FreeType does, and one that it cannot would fail the whole atlas.
static bool is_readable(ImFontConfig config)
{
    static const ImWchar space[] = {' ', ' ', 0};
    bool known = false;
    for (const char *tag : {"\0\1\0\0", "true", "OTTO", "ttcf"})
        known |= config.FontDataSize >= 4 && memcmp(config.FontData, tag, 4) == 0;
    config.FontDataOwnedByAtlas = config.MergeMode = false;
    config.DstFont = nullptr;
    config.GlyphRanges = space;
    ImFontAtlas trial;
    return known && trial.AddFont(&config) && trial.Build();
}

static bool add_file(const char *file, ImFontConfig config)
{
    size_t size = 0;
    config.FontData = ImFileLoadToMemory(file, "rb", &size);
    config.FontDataSize = (int)size;
    if (is_readable(config)) return ImGui::GetIO().Fonts->AddFont(&config);
    IM_FREE(config.FontData);
    return false;
}

void lr_panel_fonts::start(lr_context *context, float pixels)
{
    // Latin, Greek, Cyrillic, and punctuation.
    static const ImWchar ranges[] = {0x20, 0x24F, 0x370, 0x52F, 0x1E00, 0x1EFF, 0x2010, 0x2027, 0xFFFD, 0xFFFD, 0};
    ImFontConfig config = config_of(pixels);
    config.GlyphRanges = ranges;
    system = lr_font_create(context, nullptr);
    if (!add_file(lr_font_file_for(system, 'a', &config.FontNo), config)) ImGui::GetIO().Fonts->AddFontDefault(&config);
}

void lr_panel_fonts::ask_for(const char *text)
{
    const ImFont *font = ImGui::GetIO().Fonts->Fonts[0];
    for (const char *end = text + strlen(text); text < end;) {
        unsigned character;
        text += ImTextCharFromUtf8(&character, text, end);
        const auto code = (ImWchar)character;
        if (code > '~' && !font->FindGlyphNoFallback(code) && asked.insert(code).second) wanted.push_back(code);
    }
}

bool lr_panel_fonts::add_wanted()
{
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    bool added = false;
    for (const ImWchar character : wanted) {
        ImFontConfig config = config_of(atlas->ConfigData[0].SizePixels);
        config.MergeMode = true;
        config.DstFont = atlas->Fonts[0];
        const char *file = lr_font_file_for(system, character, &config.FontNo);
        auto [place, is_new] = stand_ins.try_emplace({file, config.FontNo}, stand_in{-1, {0}});
        stand_in &font = place->second;
        if (is_new && add_file(file, config)) font.config = atlas->ConfigData.Size - 1;
        if (font.config < 0) continue;
        font.ranges.insert(font.ranges.end() - 1, 2, character);
        atlas->ConfigData[font.config].GlyphRanges = font.ranges.data();
        added = true;
    }
    wanted.clear();
    return added;
}
