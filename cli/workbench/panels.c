// The panels. Each takes a strip from the part of the window that is still free, whose y counts downwards.
#include "workbench.h"

#include "../report.h"

#include <math.h>
#include <string.h>
#include <widgets.h>

// In ems.
enum { TREE_WIDTH = 20, PROPERTIES_HEIGHT = 17, WARNINGS_HEIGHT = 8, CLIP_WIDTH = 11, BUTTON_WIDTH = 4 };

static void choose_key(workbench *bench, int key, int modifiers)
{
    bench->chosen_key = (lr_event){.kind = LR_EVENT_KEY, .key = key, .modifiers = modifiers};
}

static void build_menu_item(workbench *bench, const command *item)
{
    const bool starts_group = *item->label == '-';
    if (starts_group) ui_separator();
    if (ui_menu_item(item->label + starts_group, item->key_name, item->is_on && item->is_on(bench)))
        choose_key(bench, item->key, item->modifiers);
}

static void build_menus(workbench *bench, lr_rect *free)
{
    free->y = ui_begin_menu_bar();
    free->height -= free->y;
    for (const command *item = workbench_commands; item->key;) {
        const char *menu = item->menu;
        const bool open = ui_begin_menu(menu);
        for (; item->key && strcmp(item->menu, menu) == 0; item++)
            if (open && item->label) build_menu_item(bench, item);
        if (open) ui_end_menu();
    }
    const documents *shown = &bench->documents;
    char text[sizeof(printable)];
    if (shown->warnings.count) {
        snprintf(text, sizeof text, "%zu warning%s###warnings", shown->warnings.count,
                 shown->warnings.count > 1 ? "s" : "");
        if (ui_button(text, true, 0)) choose_key(bench, 'e', 0);
    }
    const char *file = shown->files.count ? shown->files.items[0] : "Drop a scene on this window.";
    snprintf(text, sizeof text, "   %s%s", *lr_last_part(file) ? lr_last_part(file) : file,
             shown->files.count > 1 ? " and more" : "");
    ui_text(UI_DIM, printable_name(text).text);
    ui_end_menu_bar();
}

static ui_row row_at(void *user, size_t index)
{
    static printable name;
    const workbench *bench = user;
    const outliner *tree = &bench->outliner;
    const tree_row *row = &(*tree->search ? &tree->matches : &tree->rows)->items[index];
    name = printable_name(lr_node_name(row->node));
    return (ui_row){.text = name.text,
                    .note_text = lr_node_kind_name(lr_node_kind_of(row->node)),
                    .depth = row->depth,
                    .has_children = !*tree->search && lr_child_count(row->node),
                    .open = row->open,
                    .selected = row->node == selected_node(bench),
                    .hidden = !lr_node_mask(row->node)};
}

static void build_tree(workbench *bench)
{
    outliner *tree = &bench->outliner;
    const row_list *rows = *tree->search ? &tree->matches : &tree->rows;
    size_t index = *tree->search ? SIZE_MAX : tree->row_to_show;
    if (!*tree->search) tree->row_to_show = SIZE_MAX;
    if (!rows->count) ui_text(UI_DIM, "No name has that in it.");
    switch (ui_tree(rows->count, row_at, bench, &index)) {
    case UI_FOLD: fold_row(tree, index); break;
    case UI_SELECT: select_row(bench, index); break;
    case UI_ACTIVATE: choose_key(bench, LR_KEY_ENTER, 0); break;
    case UI_HIDE: toggle_hiding(tree, rows->items[index].node); break;
    case UI_NOTHING: break;
    }
}

static void build_scene_panel(workbench *bench, lr_rect *free)
{
    outliner *tree = &bench->outliner;
    const int width = (int)fmin(TREE_WIDTH * ui_em(), free->width / 2.0);
    ui_begin_panel("scene", (lr_rect){free->x, free->y, width, free->height});
    if (ui_search_field(tree->search, sizeof tree->search, bench->focus_search)) search_tree(bench);
    bench->focus_search = false;
    ui_begin_part("tree", -(int)fmin(PROPERTIES_HEIGHT * ui_em(), free->height * 0.45));
    build_tree(bench);
    ui_end_part();
    ui_separator();
    ui_begin_part("properties", 0);
    if (!tree->properties.count) list_properties(bench);
    for (size_t i = 0; i < tree->properties.count; i += 2)
        ui_property(tree->properties.items[i], tree->properties.items[i + 1]);
    ui_end_part();
    ui_end_panel();
    free->x += width;
    free->width -= width;
}

static void begin_foot(const char *id, int height, lr_rect *free)
{
    free->height -= height;
    ui_begin_panel(id, (lr_rect){free->x, free->y + free->height, free->width, height});
}

static const char *clip_name(void *user, size_t index)
{
    static printable name;
    name = printable_name(lr_animation_name(((workbench *)user)->clips[index]));
    if (!*name.text) snprintf(name.text, sizeof name.text, "Clip %zu", index);
    return name.text;
}

static void build_time_line(workbench *bench, lr_rect *free)
{
    begin_foot("time line", ui_bar_height(), free);
    if (ui_button(lr_viewer_is_paused(bench->viewer) ? "Play###play" : "Pause###play", false, BUTTON_WIDTH * ui_em()))
        choose_key(bench, 'p', 0);
    ui_same_line();
    const size_t clip = ui_choice("##clip", CLIP_WIDTH * ui_em(), bench->clip, bench->clip_count, clip_name, bench);
    if (clip != bench->clip) play_clip(bench, clip);
    ui_same_line();
    const double duration = lr_animation_duration(bench->clips[clip]);
    double time = clip_time(bench);
    char format[64];
    snprintf(format, sizeof format, "%%.2f of %.2f s", fmin(duration, 1e12));
    if (ui_slider("##time", &time, 0, duration, format)) seek_clip(bench, time);
    ui_end_panel();
}

static void build_section_bar(workbench *bench, lr_rect *free)
{
    static const char *const labels[] = {"X", "Y", "Z", "Off"};
    begin_foot("section", ui_bar_height(), free);
    ui_text(UI_DIM, "Section");
    const int axis = bench->cut_axis;
    int chosen = axis;
    for (int i = 0; i <= NO_CUT; i++) {
        ui_same_line();
        if (ui_button(labels[i], i == axis, 2 * ui_em())) chosen = i;
    }
    ui_same_line();
    if (ui_button("Flip", false, 0)) choose_key(bench, 'v', 0);
    ui_same_line();
    const lr_vec2 range = cut_range(bench);
    char format[16];
    snprintf(format, sizeof format, "%%.%df", decimals_of(bench));
    if (ui_slider("##position", &bench->cut_position, range.x, range.y, format)) arrange_section(bench);
    if (chosen != axis) cut_across(bench, chosen);
    ui_end_panel();
}

static void build_measuring_bar(const workbench *bench, lr_rect *free)
{
    char text[DISTANCE_SIZE];
    describe_distance(bench, text);
    begin_foot("measure", ui_bar_height(), free);
    ui_text(UI_DIM, "Distance");
    ui_same_line();
    ui_text(UI_PLAIN, bench->end_count == 2 ? text
                      : bench->end_count    ? "Click the second point."
                                            : "Click the first point.");
    ui_end_panel();
}

static void build_warnings(const workbench *bench, lr_rect *free)
{
    const name_list *warnings = &bench->documents.warnings;
    begin_foot("warnings", WARNINGS_HEIGHT * ui_em(), free);
    ui_begin_part("list", 0);
    if (!warnings->count) ui_paragraph(UI_DIM, "There are no warnings.");
    for (size_t i = 0; i < warnings->count; i++) ui_paragraph(UI_WARNING, warnings->items[i]);
    ui_end_part();
    ui_end_panel();
}

static void draw_ruler(const workbench *bench)
{
    static const lr_color color = {0.3f, 1, 0.85f, 1};
    const lr_rect area = scene_viewport(bench);
    lr_vec2 ends[2];
    int shown = 0;
    for (int i = 0; i < bench->end_count; i++) {
        const lr_vec3 pixel = lr_viewpoint_project(current_viewpoint(bench), area.width, area.height, bench->ends[i]);
        if (pixel.z <= 0) continue;
        ends[shown] = (lr_vec2){area.x + pixel.x, area.height - pixel.y};
        ui_dot(ends[shown++], ui_em() / 4.0, color, "");
    }
    if (shown < 2) return;
    char text[32];
    snprintf(text, sizeof text, "%.*f", decimals_of(bench),
             lr_vec3_length(lr_vec3_subtract(bench->ends[1], bench->ends[0])));
    ui_line(ends[0], ends[1], color);
    ui_tag((lr_vec2){(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2 - 1.2 * ui_em()}, text);
}

// The farthest is drawn first.
static void draw_axes(const workbench *bench, lr_rect free)
{
    static const lr_color colors[] = {{1, 0.4f, 0.4f, 1}, {0.5f, 0.85f, 0.35f, 1}, {0.45f, 0.65f, 1, 1}};
    static const char *const names[] = {"X", "Y", "Z"};
    const lr_mat4 view = lr_viewpoint_view_matrix(current_viewpoint(bench));
    const double em = ui_em(), length = 2.3 * em;
    const lr_vec2 origin = {free.x + free.width - 3.5 * em, free.y + free.height - 3.5 * em};
    double depths[] = {view.m[2], view.m[6], view.m[10]};
    for (int drawn = 0; drawn < 3; drawn++) {
        size_t axis = depths[1] < depths[0];
        if (depths[2] < depths[axis]) axis = 2;
        depths[axis] = INFINITY;
        const lr_vec2 tip = {origin.x + length * view.m[4 * axis], origin.y - length * view.m[4 * axis + 1]};
        ui_line(origin, tip, colors[axis]);
        ui_dot(tip, 0.62 * em, colors[axis], names[axis]);
    }
}

void build_panels(lr_viewer *viewer, void *user)
{
    workbench *bench = user;
    const lr_render_desc *window = lr_viewer_settings(viewer);
    lr_rect free = {0, 0, window->width, window->height};
    if (bench->show_panels) {
        build_menus(bench, &free);
        if (bench->show_tree) build_scene_panel(bench, &free);
        if (bench->clip_count) build_time_line(bench, &free);
        if (bench->cut_axis != NO_CUT) build_section_bar(bench, &free);
        if (bench->measuring) build_measuring_bar(bench, &free);
        if (bench->show_warnings) build_warnings(bench, &free);
        if (bench->show_axes) draw_axes(bench, free);
    }
    start_scene_at(bench, free.x);
    draw_ruler(bench);
    free.y = window->height - free.y - free.height;
    lr_viewer_set_free_area(viewer, free);
}
