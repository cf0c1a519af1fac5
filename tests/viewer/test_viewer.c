// The viewer as a program uses it: its own loop, handlers and dropped files.
#include "base/object.h"
#include "support/desktop.h"
#include "support/models.h"

#include <math.h>
#include <string.h>

static const lr_color red = {1, 0, 0, 1};

typedef struct diary {
    lr_event events[64];
    size_t count;
    int taken_key;
} diary;

static bool note_event(lr_viewer *viewer, const lr_event *event, void *user)
{
    (void)viewer;
    diary *notes = user;
    if (notes->count < 64 && event->kind != LR_EVENT_MOVE && !event->plain_key) notes->events[notes->count++] = *event;
    return notes->taken_key && event->key == notes->taken_key;
}

static void step(lr_viewer *viewer, int times)
{
    lr_error error;
    for (int i = 0; i < times; i++)
        if (!lr_viewer_step(viewer, 0.01, &error)) fail_msg("%s", error.message);
}

static lr_viewer *open_viewer(lr_context *context, lr_node *scene, lr_backend_kind backend)
{
    lr_viewer_desc desc = lr_default_viewer_desc();
    desc.render = front_view(backend);
    desc.help = "x  nothing";
    lr_error error;
    lr_viewer *viewer = lr_viewer_create(context, scene, &desc, &error);
    if (!viewer) fail_msg("%s", error.message);
    step(viewer, 3);
    return viewer;
}

static void press(lr_viewer *viewer, int key) { lr_viewer_send(viewer, &(lr_event){.kind = LR_EVENT_KEY, .key = key}); }
static uint64_t frames_of(lr_viewer *viewer) { return lr_renderer_statistics(lr_viewer_renderer(viewer)).frames; }

static void handlers_see_real_events_latest_first(void **state)
{
    lr_viewer *viewer = open_viewer(*state, create_cards(*state), LR_BACKEND_AUTO);
    diary early = {0}, late = {.taken_key = 'w'};
    assert_true(lr_viewer_add_handler(viewer, note_event, &early) && lr_viewer_add_handler(viewer, note_event, &late));
    xdotool("mousemove 105 34 windowfocus %s key w X Page_Up click 3 click 4 key Escape", window_id());
    for (int i = 0; i < 3000 && lr_viewer_is_open(viewer); i++) step(viewer, 1);

    assert_true(late.count == early.count + 1 && late.events[0].key == 'w');
    assert_int_equal(lr_viewer_settings(viewer)->polygon_mode, LR_POLYGON_FILL);
    const lr_event *event = early.events;
    assert_true(event[0].key == 'X' && event[0].modifiers == LR_SHIFT && event[1].key == LR_KEY_PAGE_UP);
    assert_true(event[2].kind == LR_EVENT_PRESS && event[3].kind == LR_EVENT_RELEASE &&
                event[4].kind == LR_EVENT_CLICK);
    assert_true(event[4].button == LR_BUTTON_RIGHT && event[4].x == 105.5 && event[4].y == 85.5 && !event[4].modifiers);
    assert_true(event[5].kind == LR_EVENT_SCROLL && event[5].dy == 1 && event[6].key == LR_KEY_ESCAPE);

    lr_hit hit;
    lr_node *path[3];
    lr_renderer *renderer = lr_retain(lr_viewer_renderer(viewer));
    assert_true(lr_renderer_pick(renderer, event[4].x, event[4].y, &hit));
    assert_true(lr_renderer_path(renderer, hit.id, path, 3) == 3 && path[0] == lr_viewer_scene(viewer));
    lr_release(viewer);
    assert_false(lr_renderer_draw(renderer, NULL, NULL));
}

static bool note_key(lr_viewer *viewer, const lr_event *event, void *user)
{
    (void)viewer;
    diary *notes = user;
    if (notes->count < 64 && (event->key || event->plain_key)) notes->events[notes->count++] = *event;
    return false;
}

static void keys_go_down_and_up_and_make_chords(void **state)
{
    lr_viewer *viewer = open_viewer(*state, create_cards(*state), LR_BACKEND_CPU);
    diary notes = {0};
    lr_viewer_add_handler(viewer, note_key, &notes);
    xdotool("mousemove 20 20 windowfocus %s keydown shift keydown q keyup shift mousedown 3", window_id());
    for (int i = 0; i < 3000 && !lr_viewer_is_button_down(viewer, LR_BUTTON_RIGHT); i++) step(viewer, 1);
    assert_true(lr_viewer_is_key_down(viewer, 'q') && !lr_viewer_is_key_down(viewer, LR_KEY_SHIFT));
    assert_true(lr_viewer_pointer_position(viewer).x == 20.5 && lr_viewer_pointer_position(viewer).y == 99.5);
    const lr_event *event = notes.events;
    assert_true(event[0].kind == LR_EVENT_KEY_DOWN && event[0].plain_key == LR_KEY_SHIFT && !event[0].key);
    assert_true(event[1].kind == LR_EVENT_KEY_DOWN && event[1].plain_key == 'q' && event[2].key == 'Q');

    xdotool("mouseup 3 keyup q");
    for (int i = 0; i < 3000 && lr_viewer_is_key_down(viewer, 'q'); i++) step(viewer, 1);
    assert_true(event[notes.count - 1].kind == LR_EVENT_KEY_UP && event[notes.count - 1].plain_key == 'q');
    assert_false(lr_viewer_is_button_down(viewer, LR_BUTTON_RIGHT));

    diary typed = {0};
    lr_viewer_add_handler(viewer, note_event, &typed);
    xdotool("key ctrl+z alt+x ctrl+shift+z ctrl+w Escape");
    for (int i = 0; i < 3000 && lr_viewer_is_open(viewer); i++) step(viewer, 1);
    const int chords[][2] = {{'z', LR_CONTROL}, {'x', LR_ALT}, {'z', LR_CONTROL | LR_SHIFT}, {'w', LR_CONTROL}};
    assert_int_equal(typed.count, 5);
    for (int i = 0; i < 4; i++)
        assert_true(typed.events[i].key == chords[i][0] && typed.events[i].modifiers == chords[i][1]);
    assert_int_equal(lr_viewer_settings(viewer)->polygon_mode, LR_POLYGON_FILL);
}

static void placed_windows_share_a_scene_and_a_clock(void **state)
{
    lr_node *cards = create_cards(*state);
    lr_viewer_desc desc = lr_default_viewer_desc();
    lr_viewer *viewers[2];
    for (int i = 0; i < 2; i++) {
        desc.render = front_view(i ? LR_BACKEND_GL : LR_BACKEND_CPU);
        desc.render.time = 5 * (1 - i);
        desc.left = 30 + 200 * i;
        desc.top = 40;
        assert_non_null(viewers[i] = lr_viewer_create(*state, cards, &desc, NULL));
    }
    assert_true(lr_step_viewers(viewers, 2, 0, NULL));
    lr_node_set_mask(lr_find(cards, "near"), 0);
    assert_true(lr_step_viewers(viewers, 2, INFINITY, NULL));
    for (int i = 0; i < 2; i++) {
        assert_pixel(lr_renderer_read(lr_viewer_renderer(viewers[i]), NULL), 96, 76, red);
        assert_true(lr_viewer_place(viewers[i]).x == 30 + 200 * i && lr_viewer_place(viewers[i]).y == 40);
    }
    double time = lr_viewer_settings(viewers[0])->time;
    assert_true(time > 5 && lr_viewer_settings(viewers[1])->time == time);

    lr_viewer_close(viewers[0]);
    assert_true(lr_viewer_set_place(viewers[1], (lr_rect){300, 200, 64, 48}));
    for (int i = 0; i < 500 && lr_viewer_settings(viewers[1])->width != 64; i++)
        lr_step_viewers(viewers, 2, 0.01, NULL);
    assert_true(lr_viewer_place(viewers[1]).x == 300 && lr_viewer_settings(viewers[1])->height == 48);
}

static void frames_are_drawn_only_while_something_changes(void **state)
{
    lr_node *cards = create_cards(*state), *near = lr_find(cards, "near");
    lr_viewer *viewer = open_viewer(*state, cards, LR_BACKEND_CPU);
    uint64_t frames = frames_of(viewer);
    step(viewer, 3);
    assert_int_equal(frames_of(viewer), frames);

    lr_node_set_mask(near, 0);
    step(viewer, 3);
    assert_int_equal(frames_of(viewer), frames + 1);
    assert_pixel(capture_window(*state), 96, 76, red);

    lr_transform_follow(lr_find(cards, "far"), lr_path_spin(*state, (lr_vec3){0, 0, 1}, 90), 1, 0);
    step(viewer, 3);
    assert_int_equal(frames_of(viewer), frames + 4);

    press(viewer, 'p');
    double time = lr_viewer_settings(viewer)->time;
    step(viewer, 3);
    assert_true(time > 0 && lr_viewer_settings(viewer)->time == time && frames_of(viewer) == frames + 5);
}

static void dropped_files_replace_the_scene_unless_they_are_bad(void **state)
{
    const char *files[] = {write_temporary_text("bad.osgb", "bad"), temporary_path("toy.osgb")};
    assert_true(lr_save(create_toy(*state), files[1], NULL, NULL));
    lr_viewer *viewer = open_viewer(*state, NULL, LR_BACKEND_CPU);
    lr_node *empty = lr_viewer_scene(viewer);
    lr_viewer_send(viewer, &(lr_event){.kind = LR_EVENT_DROP, .files = files, .file_count = 1});
    lr_error warning;
    assert_true(lr_take_warning(*state, &warning) && strstr(warning.file, "bad.osgb") &&
                lr_viewer_scene(viewer) == empty);

    lr_viewer_send(viewer, &(lr_event){.kind = LR_EVENT_DROP, .files = files + 1, .file_count = 1});
    step(viewer, 1);
    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    desc.viewpoint.eye = desc.viewpoint.center;
    assert_true(share_differing(capture_window(*state), must_render(lr_viewer_scene(viewer), &desc), 0) == 0);
    assert_contains(xdotool("getwindowname %s", window_id()), "toy.osgb");
}

static void tiles_arrive_while_time_stands_still(void **state)
{
    lr_node *cards = create_cards(*state);
    lr_proxy_desc proxy = {temporary_path("tile.osgb"), LR_PROXY_WHEN_SEEN, LR_SPHERE_GIVEN, {.radius = 3}};
    assert_true(lr_save(cards, proxy.file, NULL, NULL));
    lr_viewer *viewer = open_viewer(*state, NULL, LR_BACKEND_CPU);
    press(viewer, 'p');
    lr_add_child(lr_viewer_scene(viewer), lr_proxy_create(*state, &proxy));
    for (int i = 0; i < 3000 && !lr_renderer_statistics(lr_viewer_renderer(viewer)).tiles_loaded; i++) step(viewer, 1);
    step(viewer, 2);
    lr_render_desc desc = front_view(LR_BACKEND_CPU);
    assert_true(share_differing(capture_window(*state), must_render(cards, &desc), 0) == 0);
}

static void the_panels_stay_whole_in_wireframe(void **state)
{
    lr_viewer *viewer = open_viewer(*state, NULL, LR_BACKEND_CPU);
    press(viewer, 'h');
    step(viewer, 1);
    lr_image *help = capture_window(*state);
    for (const char *key = "wtl"; *key; key++) press(viewer, *key);
    step(viewer, 1);
    assert_true(share_differing(capture_window(*state), help, 0) == 0);
    press(viewer, 'h');
    step(viewer, 1);
    assert_true(share_differing(capture_window(*state), help, 0) > 0.3);
}

static void f_fills_the_screen_and_goes_back(void **state)
{
    lr_viewer *viewer = open_viewer(*state, create_cards(*state), LR_BACKEND_CPU);
    const int widths[] = {desktop_width(), 160};
    for (int i = 0; i < 2; i++) {
        press(viewer, 'f');
        for (int tries = 0; tries < 500 && lr_viewer_settings(viewer)->width != widths[i]; tries++) step(viewer, 1);
        assert_int_equal(lr_viewer_settings(viewer)->width, widths[i]);
    }
}

static bool release_on_key(lr_viewer *viewer, const lr_event *event, void *released)
{
    if (event->kind != LR_EVENT_KEY) return false;
    *(bool *)released = true;
    lr_release(viewer);
    return false;
}

static void release_on_update(lr_node *node, double time, void *viewer)
{
    (void)time;
    lr_node_on_update(node, NULL, NULL);
    lr_release(viewer);
}

static void a_callback_may_release_its_viewer(void **state)
{
    lr_node *cards = create_cards(*state);
    size_t living = lr_living_objects(*state);
    for (int way = 0; way < 4; way++) {
        lr_viewer *viewer = open_viewer(*state, cards, LR_BACKEND_GL);
        bool released = false;
        if (way < 2)
            lr_viewer_add_handler(viewer, release_on_key, &released);
        else
            lr_node_on_update(cards, release_on_update, viewer);
        if (way == 0) lr_viewer_send(viewer, &(lr_event){.kind = LR_EVENT_KEY, .key = 'w'});
        if (way == 1) xdotool("mousemove 20 20 key w");
        while (way == 1 && !released) step(viewer, 1);
        while (way == 2 && lr_living_objects(*state) > living) step(viewer, 1);
        if (way == 3) assert_true(lr_renderer_draw(lr_viewer_renderer(viewer), NULL, NULL));
        assert_int_equal(lr_living_objects(*state), living);
    }
}

static bool has_no_windows(void *viewer)
{
    lr_context *context = lr_context_of(viewer);
    lr_error error;
    bool refused = !lr_viewer_step(viewer, 0, NULL) && !lr_viewer_create(context, NULL, NULL, &error);
    lr_context_destroy(context);
    return refused && strstr(error.message, "forked");
}

static void a_window_stays_with_the_parent_of_a_fork(void **state)
{
    lr_node *cards = create_cards(*state);
    lr_render_desc desc = front_view(LR_BACKEND_GL);
    lr_viewer *viewer = open_viewer(*state, cards, desc.backend);
    assert_in_child(has_no_windows, viewer);
    step(viewer, 2);
    wait_for_picture(*state, must_render(cards, &desc));
}

static void a_window_and_a_headless_renderer_share_a_thread(void **state)
{
    lr_node *cards = create_cards(*state);
    lr_viewer *viewer = open_viewer(*state, cards, LR_BACKEND_GL);
    lr_render_desc desc = front_view(LR_BACKEND_GL);
    lr_node_set_mask(lr_find(cards, "near"), 0);
    lr_image *picture = must_render(cards, &desc);
    step(viewer, 2);
    wait_for_picture(*state, picture);
    assert_true(share_differing(lr_renderer_read(lr_viewer_renderer(viewer), NULL), picture, 0) == 0);
}

static bool view_briefly(lr_context *context, void *user)
{
    lr_viewer *viewer = lr_viewer_create(context, NULL, user, NULL);
    return lr_viewer_step(viewer, 0, NULL);
}

static void wrong_calls_and_failed_allocations_are_survived(void **state)
{
    lr_error error;
    lr_viewer_desc desc = lr_default_viewer_desc();
    desc.render = front_view(LR_BACKEND_CPU);
    fail_each_allocation(view_briefly, &desc);
    desc.walk_step = NAN;
    assert_false(lr_view(*state, NULL, &desc, &error));
    assert_contains(error.message, "walk_step");
    assert_false(lr_view(NULL, NULL, NULL, &error));
}

static void a_resting_view_is_smoothed_and_kept_under_the_overlay(void **state)
{
    lr_node *scene = create_toy(*state);
    lr_viewer_desc desc = lr_default_viewer_desc();
    desc.render = front_view(LR_BACKEND_CPU);
    desc.resting_samples = 4;
    lr_viewer *viewer = lr_viewer_create(*state, scene, &desc, NULL);
    for (int i = 0; i < 3000 && frames_of(viewer) < 2; i++) step(viewer, 1);
    desc.render.samples = 4;
    wait_for_picture(*state, must_render(scene, &desc.render));

    lr_image *dot = lr_image_create(*state, 1, 1, LR_PIXELS_RGB, (uint8_t[]){255, 0, 0});
    assert_non_null(lr_add_child(lr_viewer_overlay(viewer), lr_picture_create(dot, 3, 5)));
    lr_viewer_settings(viewer);
    step(viewer, 3);
    assert_pixel(capture_window(*state), 3, 5, red);
    assert_int_equal(frames_of(viewer), 2);

    lr_node_set_mask(scene, 0);
    step(viewer, 1);
    assert_int_equal(frames_of(viewer), 3);
    assert_pixel(capture_window(*state), 3, 5, red);
    assert_near(share_differing(capture_window(*state), must_render(scene, &desc.render), 0), 1.0 / (160 * 120), 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(handlers_see_real_events_latest_first),
        CONTEXT_TEST(keys_go_down_and_up_and_make_chords),
        CONTEXT_TEST(placed_windows_share_a_scene_and_a_clock),
        CONTEXT_TEST(frames_are_drawn_only_while_something_changes),
        CONTEXT_TEST(dropped_files_replace_the_scene_unless_they_are_bad),
        CONTEXT_TEST(tiles_arrive_while_time_stands_still),
        CONTEXT_TEST(the_panels_stay_whole_in_wireframe),
        CONTEXT_TEST(a_resting_view_is_smoothed_and_kept_under_the_overlay),
        CONTEXT_TEST(f_fills_the_screen_and_goes_back),
        CONTEXT_TEST(a_callback_may_release_its_viewer),
        CONTEXT_TEST(a_window_stays_with_the_parent_of_a_fork),
        CONTEXT_TEST(a_window_and_a_headless_renderer_share_a_thread),
        CONTEXT_TEST(wrong_calls_and_failed_allocations_are_survived),
    };
    return cmocka_run_group_tests(tests, start_desktop, NULL);
}
