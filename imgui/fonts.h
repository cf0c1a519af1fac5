// The panels' font: the system's sans-serif, and other installed fonts for the characters that it lacks.
#pragma once

#include <imgui.h>
#include <larch/text.h>
#include <map>
#include <set>
#include <string>
#include <vector>

struct lr_panel_fonts {
    struct stand_in {
        int config; // Its index among the atlas's, or -1 for a file that Dear ImGui cannot read.
        std::vector<ImWchar> ranges;
    };

    lr_font *system;
    std::map<std::pair<std::string, int>, stand_in> stand_ins; // By file and face.
    std::set<ImWchar> asked;
    std::vector<ImWchar> wanted; // Those of them that have yet to be looked for.

    // Each acts on the atlas of Dear ImGui's current context.
    void start(lr_context *context, float pixels);
    void ask_for(const char *text);
    bool add_wanted(); // Between frames. Returns whether the atlas must be built again.
};
