// The workbench's life, its loop, and the pointer's part in it.
#include "workbench.h"

#include "../report.h"
#include "../scene.h"

#include <larch/extras/imgui.h>
#include <stdlib.h>
#include <widgets.h>

enum { RESTING_SAMPLES = 4, PICK_PIXELS = 3 };

workbench *create_workbench(const cli_request *request)
{
    workbench *bench = checked(calloc(1, sizeof *bench));
    bench->request = request;
    bench->cut_axis = NO_CUT;
    bench->show_panels = bench->show_axes = true;
    open_documents(bench, (const char *const *)request->inputs, (size_t)request->input_count);
    bench->documents.wanted = bench->documents.are_new = false;
    copy_reports_to(keep_warning, &bench->documents);
    return bench;
}

static void take_model(workbench *bench, lr_node *model)
{
    lr_release(bench->model);
    lr_release(bench->section);
    bench->model = model;
    bench->section = NULL;
    bench->end_count = 0;
    find_clips(bench);
    bench->box = lr_node_shown_box(model, lr_mat4_identity());
}

void show_model(workbench *bench, lr_node *model, bool is_new)
{
    lr_node *old_model = lr_retain(bench->model);
    if (is_new) {
        clear_outliner(bench);
        bench->cut_axis = NO_CUT;
        bench->clip = bench->clip_count = 0;
        lr_viewer_settings(bench->viewer)->time = 0;
    }
    take_model(bench, model);
    arrange_section(bench);
    if (is_new && lr_viewer_set_scene(bench->viewer, bench->stage)) take_opening_view(bench);
    if (!is_new) follow_reloaded_node(bench);
    arrange_grid(bench);
    if (is_new)
        start_outliner(bench);
    else
        carry_outliner_over(bench, old_model);
    lr_release(old_model);
}

// The distance is printed too, where it can be copied.
static void add_ruler_end(workbench *bench, lr_vec3 point)
{
    bench->end_count %= 2;
    bench->ends[bench->end_count++] = point;
    if (bench->end_count < 2) return;
    char text[DISTANCE_SIZE];
    describe_distance(bench, text);
    printf("distance %s\n", text);
    fflush(stdout);
}

// A pick finds the finest tile, which may not be drawn. This gives what is drawn there and is nearest to it in the
// tree.
static uint32_t drawn_for(lr_renderer *renderer, const lr_hit *hit, lr_vec2 pixel)
{
    lr_node *own[LR_MAX_DEPTH + 1], *other[LR_MAX_DEPTH + 1];
    const size_t length = lr_renderer_path(renderer, hit->id, own, COUNT_OF(own));
    size_t count, longest = 0;
    const lr_hit *drawn =
        lr_renderer_select_box(renderer, (lr_vec2){pixel.x - PICK_PIXELS, pixel.y - PICK_PIXELS},
                               (lr_vec2){pixel.x + PICK_PIXELS, pixel.y + PICK_PIXELS}, NULL, &count, NULL);
    uint32_t id = hit->id;
    for (size_t i = 0; i < count; i++) {
        const size_t other_length = lr_renderer_path(renderer, drawn[i].id, other, COUNT_OF(other));
        size_t shared = 0;
        while (shared < length && shared < other_length && own[shared] == other[shared]) shared++;
        if (shared > longest) longest = shared, id = drawn[i].id;
    }
    return id;
}

// The viewer goes on to show the point's coordinates.
static bool take_click(workbench *bench, const lr_event *event)
{
    lr_renderer *renderer = lr_viewer_renderer(bench->viewer);
    lr_pick_desc desc = lr_default_pick_desc();
    desc.radius = PICK_PIXELS * lr_viewer_scale(bench->viewer);
    lr_hit hit;
    if (!lr_renderer_pick_with(renderer, event->x, event->y, &desc, &hit, NULL)) return false;
    if (bench->measuring) {
        if (hit.node) add_ruler_end(bench, hit.point);
        return true;
    }
    if (event->kind == LR_EVENT_DOUBLE_CLICK) return false;
    if (lr_renderer_statistics(renderer).tiles_loaded)
        hit.id = drawn_for(renderer, &hit, (lr_vec2){event->x, event->y});
    lr_node *path[LR_MAX_DEPTH + 1];
    size_t length = lr_renderer_path(renderer, hit.id, path, COUNT_OF(path)), first = 0;
    while (first < length && path[first] != bench->model) first++;
    select_path(bench, path + first, length - first);
    return !hit.node;
}

static bool on_event(lr_viewer *viewer, const lr_event *event, void *user)
{
    (void)viewer;
    workbench *bench = user;
    switch (event->kind) {
    case LR_EVENT_KEY: return run_key(bench, event);
    case LR_EVENT_SCROLL: return zoom_to_pointer(bench, event);
    case LR_EVENT_CLICK:
    case LR_EVENT_DOUBLE_CLICK: return event->button == LR_BUTTON_LEFT && take_click(bench, event);
    case LR_EVENT_DROP:
        if (event->file_count) open_documents(bench, event->files, event->file_count);
        return true;
    default: return false;
    }
}

static bool on_frame(lr_viewer *viewer, double time, void *user)
{
    (void)viewer, (void)time;
    const workbench *bench = user;
    checked(lr_imgui_update(bench->imgui) ? bench->imgui : NULL);
    return false;
}

lr_viewer *open_workbench(workbench *bench, lr_node *model, lr_viewer_desc desc, lr_error *error)
{
    lr_context *context = main_context(bench->request);
    take_model(bench, model ? model : checked(lr_group_create(context)));
    bench->stage = checked(lr_group_create(context));
    checked(lr_add_child(bench->stage, bench->model));
    desc.help = workbench_help;
    desc.on_event = on_event;
    desc.on_frame = on_frame;
    desc.user = bench;
    desc.resting_samples = RESTING_SAMPLES;
    if (!(bench->viewer = lr_viewer_create(context, bench->stage, &desc, error))) return NULL;
    bench->imgui = checked(lr_imgui_create(bench->viewer, build_panels, bench));
    ui_use_style(lr_viewer_scale(bench->viewer));
    const cli_request *request = bench->request;
    if (!request->eye.given && !request->center.given && !request->follow) take_opening_view(bench);
    start_outliner(bench);
    watch_documents(bench);
    return bench->viewer;
}

bool step_workbench(workbench *bench, lr_error *error)
{
    const double seconds = check_documents(bench);
    if (bench->documents.wanted) {
        lr_viewer_say(bench->viewer, "Loading...");
        if (!lr_viewer_step(bench->viewer, 0, error)) return false;
        lr_viewer_say(bench->viewer, "");
        load_documents(bench);
    }
    if (!lr_viewer_step(bench->viewer, seconds, error)) return false;
    const lr_event chosen = bench->chosen_key;
    bench->chosen_key.key = 0;
    if (chosen.key) lr_viewer_send(bench->viewer, &chosen);
    return true;
}

void destroy_workbench(workbench *bench)
{
    copy_reports_to(NULL, NULL);
    if (bench->viewer) clear_outliner(bench);
    lr_imgui_destroy(bench->imgui);
    free_documents(&bench->documents);
    free((void *)bench->clips);
    lr_release(bench->section);
    lr_release(bench->model);
    lr_release(bench->stage);
    free(bench);
}
