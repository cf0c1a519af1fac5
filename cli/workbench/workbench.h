// What `larch view` adds to the library's window: panels, tools, and the files that it shows.
#pragma once

#include "../files.h"
#include "../options.h"
#include "../system/system.h"

typedef struct tree_row {
    lr_node *node; // Holds a reference, since paging may take it out of the scene.
    int depth;
    bool open;
} tree_row;

typedef struct row_list {
    tree_row *items;
    size_t count, capacity;
} row_list;

typedef struct hidden_node {
    lr_node *node; // Holds a reference.
    uint32_t mask; // That it had.
} hidden_node;

// The tree, with what is selected and hidden in it.
typedef struct outliner {
    row_list rows;    // Those that no folded node holds, in order.
    row_list matches; // Of the search.
    char search[128];
    size_t row_to_show;              // SIZE_MAX for none.
    lr_node *path[LR_MAX_DEPTH + 1]; // From the model to the selection. Holds references.
    size_t path_length;
    name_list properties; // Of the selection, or else of the model: a name, and then its value. Listed when shown.
    hidden_node *hidden;
    size_t hidden_count;
} outliner;

typedef struct documents {
    name_list files;                // Shown together.
    lr_file_status *loaded, *found; // Of each, when it was loaded and when it was last looked at.
    double next_look;
    folder_watch *watch;
    bool wanted, are_new; // They have yet to be loaded, and not merely again.
    name_list warnings;
} documents;

enum { NO_CUT = 3 };

typedef struct workbench {
    const cli_request *request;
    lr_viewer *viewer;
    struct lr_imgui *imgui;
    lr_node *stage; // The viewer's scene: the model or its section, and then any grid.
    lr_node *model, *section;
    lr_box box; // Of the model as it was loaded.
    documents documents;
    outliner outliner;

    lr_animation **clips;
    size_t clip_count, clip; // The last is the one that plays.

    int cut_axis;
    bool cut_flipped;
    double cut_position;

    bool measuring;
    int end_count;
    lr_vec3 ends[2];

    bool show_panels, show_tree, show_warnings, show_grid, show_axes, focus_search;
    lr_event chosen_key; // Which a menu or a button stands for. It is sent between frames.
} workbench;

// Shows the inputs, which are loaded as `model`, or else NULL. The first starts to collect warnings, so it comes before
// the loading. A build without LARCH_IMGUI gives NULL, and the plain window.
workbench *create_workbench(const cli_request *request);
lr_viewer *open_workbench(workbench *bench, lr_node *model, lr_viewer_desc desc, lr_error *error);
bool step_workbench(workbench *bench, lr_error *error);
void destroy_workbench(workbench *bench);

// workbench.c. Takes over the reference. A model that is not new keeps the camera.
void show_model(workbench *bench, lr_node *model, bool is_new);

// commands.c
typedef struct command {
    const char *menu, *label; // With no label it is in no menu. "-" before a label starts a group.
    int key, modifiers;
    const char *key_name;
    void (*run)(workbench *bench, int argument); // NULL for one of the viewer's own keys.
    int argument;
    bool (*is_on)(const workbench *bench);
} command;

extern const command workbench_commands[]; // Ends with one that has no key.
extern const char workbench_help[];
bool run_key(workbench *bench, const lr_event *event);

// documents.c
void open_documents(workbench *bench, const char *const *files, size_t count);
void open_neighbour(workbench *bench, int step);
void reload_documents(workbench *bench, int unused);
void load_documents(workbench *bench);
void free_documents(documents *shown);

// For copy_reports_to, with the documents as its user.
void keep_warning(void *user, const char *text);

// From now on a change beside the files wakes the viewer.
void watch_documents(workbench *bench);

// Follows each step. Asks for a reload if a file has changed, and returns the longest that the next step may wait.
double check_documents(workbench *bench);

// camera.c
lr_viewpoint current_viewpoint(const workbench *bench);
lr_rect scene_viewport(const workbench *bench);
void start_scene_at(workbench *bench, int left); // It fills the window from that pixel to the right.
void follow_reloaded_node(workbench *bench);
void take_opening_view(workbench *bench);
void look_from(workbench *bench, int view);
void fit_selection(workbench *bench, int unused);
void toggle_orthographic(workbench *bench, int unused);
bool zoom_to_pointer(workbench *bench, const lr_event *event);

// stage.c
void arrange_grid(workbench *bench);
void arrange_section(workbench *bench);
void cut_across(workbench *bench, int axis);
void slide_cut(workbench *bench, int steps);
lr_vec2 cut_range(const workbench *bench);

// clips.c
void find_clips(workbench *bench);
void play_clip(workbench *bench, size_t index);
double clip_time(const workbench *bench);
void seek_clip(workbench *bench, double seconds);

// outliner.c
void clear_outliner(workbench *bench);
void start_outliner(workbench *bench);

// In place of those two, once the model has been reloaded. What was selected or hidden in the old model stays so.
void carry_outliner_over(workbench *bench, lr_node *old_model);

void fold_row(outliner *tree, size_t index);
void search_tree(workbench *bench);
void select_row(workbench *bench, size_t index);
void select_path(workbench *bench, lr_node *const *path, size_t length);
void toggle_hiding(outliner *tree, lr_node *node);
void isolate_selection(workbench *bench, int unused);
void show_all(workbench *bench, int unused);
lr_node *selected_node(const workbench *bench); // Or NULL.
lr_box selection_box(const workbench *bench);   // With no selection, the model's.

// counterparts.c. The first gives the length, or 0 if the path's end has no counterpart in the model.
size_t find_counterpart_path(lr_node *const *path, size_t length, lr_node *model, lr_node **found);
typedef void counterpart_fn(lr_node *old_node, lr_node *counterpart, void *user);
void visit_counterparts(lr_node *old_model, lr_node *model, counterpart_fn *take, void *user);

// properties.c
enum { DISTANCE_SIZE = 160 };
void list_properties(workbench *bench);
void describe_distance(const workbench *bench, char text[DISTANCE_SIZE]);
int decimals_of(const workbench *bench); // For lengths: 3, or more in a small model.

// panels.c. An lr_imgui_fn, whose user is the workbench.
void build_panels(lr_viewer *viewer, void *user);
