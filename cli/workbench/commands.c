// One table gives the workbench its keys and its menus.
#include "workbench.h"

#include <widgets.h>

const char workbench_help[] = "The menus list every command and its key.";

enum { KEY_F2 = LR_KEY_F1 + 1, KEY_F5 = LR_KEY_F1 + 4 };

#define FLAG(name) ((int)offsetof(workbench, name))

static void toggle(workbench *bench, int flag)
{
    bool *on = (bool *)((char *)bench + flag);
    *on = !*on;
}

static void toggle_grid(workbench *bench, int flag)
{
    toggle(bench, flag);
    arrange_grid(bench);
}

static void toggle_measuring(workbench *bench, int flag)
{
    toggle(bench, flag);
    bench->end_count = 0;
}

static void start_search(workbench *bench, int unused)
{
    (void)unused;
    bench->show_panels = bench->show_tree = bench->focus_search = true;
}

static void select_parent(workbench *bench, int unused)
{
    (void)unused;
    const outliner *tree = &bench->outliner;
    if (tree->path_length > 1) select_path(bench, tree->path, tree->path_length - 1);
}

static void hide_selection(workbench *bench, int unused)
{
    (void)unused;
    if (selected_node(bench)) toggle_hiding(&bench->outliner, selected_node(bench));
}

static void next_cut(workbench *bench, int unused)
{
    (void)unused;
    cut_across(bench, (bench->cut_axis + 1) % (NO_CUT + 1));
}

static void flip_cut(workbench *bench, int flag)
{
    toggle(bench, flag);
    arrange_section(bench);
}

static void next_clip(workbench *bench, int unused)
{
    (void)unused;
    if (bench->clip_count) play_clip(bench, (bench->clip + 1) % bench->clip_count);
}

static void step_clip(workbench *bench, int frames)
{
    if (bench->clip_count) seek_clip(bench, clip_time(bench) + frames / 30.0);
}

#define SETTING(name) ((int)offsetof(lr_render_desc, name))

static void toggle_setting(workbench *bench, int offset)
{
    bool *on = (bool *)((char *)lr_viewer_settings(bench->viewer) + offset);
    *on = !*on;
}

static bool is_studio(const workbench *bench) { return lr_viewer_settings(bench->viewer)->look == LR_LOOK_STUDIO; }

static void toggle_look(workbench *bench, int unused)
{
    (void)unused;
    lr_viewer_settings(bench->viewer)->look = is_studio(bench) ? LR_LOOK_PLAIN : LR_LOOK_STUDIO;
}

static bool has_tree(const workbench *bench) { return bench->show_tree; }
static bool has_warnings(const workbench *bench) { return bench->show_warnings; }
static bool has_grid(const workbench *bench) { return bench->show_grid; }
static bool has_axes(const workbench *bench) { return bench->show_axes; }
static bool is_measuring(const workbench *bench) { return bench->measuring; }
static bool is_cut(const workbench *bench) { return bench->cut_axis != NO_CUT; }
static bool is_orthographic(const workbench *bench) { return current_viewpoint(bench).ortho_height > 0; }
static bool is_paused(const workbench *bench) { return lr_viewer_is_paused(bench->viewer); }
static bool is_lit(const workbench *bench) { return lr_viewer_settings(bench->viewer)->lighting; }
static bool is_textured(const workbench *bench) { return lr_viewer_settings(bench->viewer)->textures; }
static bool has_shadows(const workbench *bench) { return lr_viewer_settings(bench->viewer)->shadows; }
static bool is_occluded(const workbench *bench) { return lr_viewer_settings(bench->viewer)->ambient_occlusion; }
static bool is_peeled(const workbench *bench) { return lr_viewer_settings(bench->viewer)->depth_peeling; }
static bool has_edges(const workbench *bench) { return lr_viewer_settings(bench->viewer)->feature_edges; }
static bool has_dome(const workbench *bench) { return lr_viewer_settings(bench->viewer)->eye_dome; }

// clang-format off
const command workbench_commands[] = {
    {"File", "Next in the folder", 'n', 0, "N", open_neighbour, 1, NULL},
    {"File", "Previous", 'b', 0, "B", open_neighbour, -1, NULL},
    {"File", "Reload", 'r', 0, "R", reload_documents, 0, NULL},
    {"File", NULL, KEY_F5, 0, NULL, reload_documents, 0, NULL},
    {"File", "-Warnings", 'e', 0, "E", toggle, FLAG(show_warnings), has_warnings},
    {"File", "Save a screenshot", 'c', 0, "C", NULL, 0, NULL},

    {"Scene", "Tree and properties", LR_KEY_TAB, 0, "Tab", toggle, FLAG(show_tree), has_tree},
    {"Scene", "Search", 'f', LR_CONTROL, "Ctrl+F", start_search, 0, NULL},
    {"Scene", NULL, '/', 0, NULL, start_search, 0, NULL},
    {"Scene", "-Select the parent", LR_KEY_BACKSPACE, 0, "Backspace", select_parent, 0, NULL},
    {"Scene", "Hide or show the selection", LR_KEY_DELETE, 0, "Delete", hide_selection, 0, NULL},
    {"Scene", "Hide all else", 'i', 0, "I", isolate_selection, 0, NULL},
    {"Scene", "Show all", 'u', 0, "U", show_all, 0, NULL},

    {"Camera", "Fit the selection, or all", LR_KEY_ENTER, 0, "Enter", fit_selection, 0, NULL},
    {"Camera", "Back to the start", ' ', 0, "Space", NULL, 0, NULL},
    {"Camera", "Orthographic", 'o', 0, "O", toggle_orthographic, 0, is_orthographic},
    {"Camera", "-Front", '6', 0, "6", look_from, LR_FROM_FRONT, NULL},
    {"Camera", "Back", '6', LR_CONTROL, "Ctrl+6", look_from, LR_FROM_BACK, NULL},
    {"Camera", "Right", '7', 0, "7", look_from, LR_FROM_RIGHT, NULL},
    {"Camera", "Left", '7', LR_CONTROL, "Ctrl+7", look_from, LR_FROM_LEFT, NULL},
    {"Camera", "Top", '8', 0, "8", look_from, LR_FROM_TOP, NULL},
    {"Camera", "Bottom", '8', LR_CONTROL, "Ctrl+8", look_from, LR_FROM_BOTTOM, NULL},
    {"Camera", "Three-quarter", '9', 0, "9", look_from, LR_FROM_THREE_QUARTER, NULL},

    {"View", "Grid", 'g', 0, "G", toggle_grid, FLAG(show_grid), has_grid},
    {"View", "Axes", 'x', 0, "X", toggle, FLAG(show_axes), has_axes},
    {"View", "-Filled, wires, points", 'w', 0, "W", NULL, 0, NULL},
    {"View", "Lighting", 'l', 0, "L", NULL, 0, is_lit},
    {"View", "Textures", 't', 0, "T", NULL, 0, is_textured},
    {"View", "Shadows", 'd', 0, "D", NULL, 0, has_shadows},
    {"View", "-Studio look", 'l', LR_CONTROL, "Ctrl+L", toggle_look, 0, is_studio},
    {"View", "Ambient occlusion", '1', LR_CONTROL, "Ctrl+1", toggle_setting, SETTING(ambient_occlusion), is_occluded},
    {"View", "Depth peeling", '2', LR_CONTROL, "Ctrl+2", toggle_setting, SETTING(depth_peeling), is_peeled},
    {"View", "Feature edges", '3', LR_CONTROL, "Ctrl+3", toggle_setting, SETTING(feature_edges), has_edges},
    {"View", "Eye-dome lighting", '4', LR_CONTROL, "Ctrl+4", toggle_setting, SETTING(eye_dome), has_dome},
    {"View", "-Statistics", 's', 0, "S", NULL, 0, NULL},
    {"View", "Help", 'h', 0, "H", NULL, 0, NULL},
    {"View", "Full screen", 'f', 0, "F", NULL, 0, NULL},
    {"View", "Hide or show the panels", KEY_F2, 0, "F2", toggle, FLAG(show_panels), NULL},

    {"Tools", "Measure", 'm', 0, "M", toggle_measuring, FLAG(measuring), is_measuring},
    {"Tools", "-Section across x, y, z", 'k', 0, "K", next_cut, 0, is_cut},
    {"Tools", "Keep the other side", 'v', 0, "V", flip_cut, FLAG(cut_flipped), NULL},
    {"Tools", "Slide it down", '[', 0, "[", slide_cut, -1, NULL},
    {"Tools", "Slide it up", ']', 0, "]", slide_cut, 1, NULL},
    {"Tools", "-Pause", 'p', 0, "P", NULL, 0, is_paused},
    {"Tools", "Next clip", 'j', 0, "J", next_clip, 0, NULL},
    {"Tools", "Step back", ',', 0, ",", step_clip, -1, NULL},
    {"Tools", "Step forward", '.', 0, ".", step_clip, 1, NULL},
    {0},
};
// clang-format on

// Escape closes the window only when it has nothing else to end.
static bool escape(workbench *bench)
{
    if (ui_close_menus()) return true;
    if (bench->measuring)
        toggle_measuring(bench, FLAG(measuring));
    else if (selected_node(bench))
        select_path(bench, NULL, 0);
    else
        return false;
    return true;
}

bool run_key(workbench *bench, const lr_event *event)
{
    if (event->key == LR_KEY_ESCAPE) return escape(bench);
    const int key = event->key >= 'A' && event->key <= 'Z' ? event->key - 'A' + 'a' : event->key;
    // The viewer's screenshot has no tree, so the scene takes its place until the panels are next built.
    if (key == 'c') start_scene_at(bench, 0);
    for (const command *known = workbench_commands; known->key; known++) {
        if (known->key != key || known->modifiers != (event->modifiers & ~LR_SHIFT) || !known->run) continue;
        known->run(bench, known->argument);
        return true;
    }
    return false;
}
