// What the viewer's own keys do, and files that are dropped on it.
#include "viewer/viewer.h"

#include "base/text.h"
#include "image/encode.h"
#include <larch/tiles.h>

const char lr_action_help[] = "w             filled, wires, points\n"
                              "l, t          lighting, textures\n"
                              "a, d          antialiasing, shadows\n"
                              "s, h          statistics, help\n"
                              "p             pause\n"
                              "c             save a screenshot\n"
                              "f             full screen\n"
                              "Esc           close";

enum { SMOOTH_SAMPLES = 4, MOST_SCREENSHOTS = 9999, NAME_SIZE = 32 };

static void report(lr_viewer *viewer, const lr_error *error)
{
    char text[sizeof viewer->panels.message];
    lr_viewer_say(viewer, lr_error_text(error, text, sizeof text));
    lr_warn_of(viewer->object.context, error);
}

// Takes the first free name in the working folder.
static bool write_screenshot(lr_context *context, const lr_blob *file, char name[NAME_SIZE], lr_error *error)
{
    for (int number = 1; number <= MOST_SCREENSHOTS; number++) {
        lr_print(name, NAME_SIZE, "larch-%03d.png", number);
        if (lr_file_kind_of(name, NULL) != LR_FILE_ABSENT) continue;
        lr_creation creation = lr_file_create(context, name, &(lr_bytes){file->bytes, file->size}, 1, error);
        if (creation != LR_NAME_TAKEN) return creation == LR_CREATED;
    }
    return lr_fail(error, LR_ERROR_LIMIT, "this folder already holds %d screenshots", MOST_SCREENSHOTS);
}

static void take_screenshot(lr_viewer *viewer)
{
    lr_context *context = viewer->object.context;
    lr_error error;
    char name[NAME_SIZE];
    lr_render_desc desc = viewer->settings;
    desc.picture = LR_PICTURE_COLOR;
    // The next frame shows the panels again.
    if (viewer->panels.overlay) lr_node_set_mask(viewer->panels.overlay, 0);
    lr_image *picture = lr_renderer_picture(viewer->renderer, &desc, &error);
    lr_blob *file = picture ? lr_image_encode(picture, LR_IMAGE_PNG, &error) : NULL;
    if (file && write_screenshot(context, file, name, &error))
        lr_viewer_print(viewer, "Saved %s", name);
    else
        report(viewer, &error);
    lr_blob_release(context, file);
    lr_release(picture);
}

static lr_polygon_mode next_polygon_mode(lr_polygon_mode mode)
{
    return mode == LR_POLYGON_FILL ? LR_POLYGON_LINES : mode == LR_POLYGON_LINES ? LR_POLYGON_POINTS : LR_POLYGON_FILL;
}

static bool handle_key(lr_viewer *viewer, int key)
{
    lr_render_desc *settings = &viewer->settings;
    switch (key < 128 ? lr_lower_case((char)key) : key) {
    case 'w': settings->polygon_mode = next_polygon_mode(settings->polygon_mode); return true;
    case 'l': settings->lighting = !settings->lighting; return true;
    case 't': settings->textures = !settings->textures; return true;
    case 'a': settings->samples = settings->samples > 1 ? 1 : SMOOTH_SAMPLES; return true;
    case 'd': settings->shadows = !settings->shadows; return true;
    case 's': viewer->panels.show_statistics = !viewer->panels.show_statistics; return true;
    case LR_KEY_F1:
    case 'h': viewer->panels.show_help = !viewer->panels.show_help; return true;
    case 'p': viewer->paused = !viewer->paused; return true;
    case 'c': take_screenshot(viewer); return true;
    case 'f': lr_window_toggle_full_screen(&viewer->window); return true;
    case LR_KEY_ESCAPE: lr_viewer_close(viewer); return true;
    default: return false;
    }
}

// Shows together those of the files that load. With none, the scene stays.
static void open_dropped_files(lr_viewer *viewer, const lr_event *event)
{
    lr_context *context = viewer->object.context;
    lr_node *group = lr_group_create(context);
    const char *title = NULL;
    lr_error error;
    lr_viewer_say(viewer, "");
    for (size_t i = 0; i < event->file_count; i++) {
        lr_node *scene = lr_load(context, event->files[i], &viewer->load, &error);
        bool added = scene && lr_add_georeferenced(group, scene, &error);
        if (!added) report(viewer, &error);
        if (added && !title) title = event->files[i];
        lr_release(scene);
    }
    if (title && lr_viewer_set_scene(viewer, group)) {
        viewer->settings.time = 0;
        lr_window_set_title(&viewer->window, title);
    }
    lr_release(group);
}

bool lr_handle_action(lr_viewer *viewer, const lr_event *event)
{
    if (event->kind == LR_EVENT_KEY) return handle_key(viewer, event->key);
    if (event->kind == LR_EVENT_DROP) open_dropped_files(viewer, event);
    return event->kind == LR_EVENT_DROP;
}
