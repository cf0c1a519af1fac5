// The panels and keys of `larch view`, with a real mouse in a real window. Each test waits until the part of the window
// that no panel covers is just what the renderer draws, smoothed, for the scene that it expects.
#include "support/desktop.h"
#include "support/models.h"
#include "support/parts.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// The pointer's y counts downwards, and a picture's upwards.
enum { WIDTH = 800, HEIGHT = 500, FIRST_ROW = 70, TREE = 300, ROW = 21, EYE = 281, FOOT = HEIGHT - 18 };

static const lr_rect open_part = {305, 130, 385, 340}, tree_part = {0, 230, 300, 210},
                     properties_part = {0, 0, 300, 200}, axes_part = {700, 5, 95, 95}, foot_part = {0, 0, 690, 37},
                     menu_part = {0, HEIGHT - 25, WIDTH, 25};

static const char *backend_name = "cpu";

typedef struct session {
    lr_context *context;
    lr_node *scene;
    lr_render_desc desc;
    lr_view_desc beside_tree;
    program viewer;
} session;

static session current;

static lr_node *create_block(lr_context *context, const char *name, lr_vec3 place, lr_color color)
{
    lr_node *box = lr_box_create(context, (lr_vec3){2, 2, 2}), *block = lr_place(box, lr_mat4_translation(place));
    lr_state_set_color(lr_node_state(box), color);
    lr_node_set_name(block, name);
    return block;
}

// Their box reaches from (-1, -1, -3) to (1, 1, 3).
static lr_node *create_blocks(lr_context *context, lr_color upper)
{
    lr_node *root = lr_group_create(context);
    lr_add_child(root, create_block(context, "Upper ##%s", (lr_vec3){0, 0, 2}, upper));
    lr_add_child(root, create_block(context, "Lower", (lr_vec3){0, 0, -2}, (lr_color){0, 1, 0, 1}));
    return root;
}

// Seen from a direction, the box's corners come to within 1.2 of the picture's edge.
static lr_viewpoint fitted(lr_vec3 center, lr_vec3 half, double right_degrees, double up_degrees)
{
    const lr_vec3 back =
        lr_quat_rotate(lr_quat_from_axis((lr_vec3){0, 0, 1}, right_degrees),
                       lr_quat_rotate(lr_quat_from_axis((lr_vec3){1, 0, 0}, -up_degrees), (lr_vec3){0, -1, 0}));
    const int width = current.desc.view_count ? WIDTH - TREE : WIDTH;
    lr_viewpoint viewpoint = lr_default_viewpoint();
    viewpoint.center = center;
    for (double near = 0, far = 100; far - near > 1e-12;) {
        const double distance = (near + far) / 2;
        viewpoint.eye = lr_vec3_add(center, lr_vec3_scale(back, distance));
        bool fits = true;
        for (int i = 0; i < 8; i++) {
            lr_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
            lr_vec3 pixel = lr_viewpoint_project(viewpoint, width, HEIGHT, lr_vec3_add(center, corner));
            fits &= pixel.z > 0 && 1.2 * fmax(fabs(2 * pixel.x / width - 1), fabs(2 * pixel.y / HEIGHT - 1)) <= 1;
        }
        *(fits ? &far : &near) = distance;
    }
    return viewpoint;
}

static lr_viewpoint whole_from(double right_degrees, double up_degrees)
{
    return fitted((lr_vec3){0, 0, 0}, (lr_vec3){1, 1, 3}, right_degrees, up_degrees);
}

static int count_differing(lr_image *a, lr_image *b, lr_rect part)
{
    const uint8_t *first = lr_image_pixels(a), *second = lr_image_pixels(b);
    int count = 0;
    for (size_t y = (size_t)part.y; y < (size_t)part.y + (size_t)part.height; y++)
        for (size_t i = 3 * (y * WIDTH + (size_t)part.x), end = i + 3 * (size_t)part.width; i < end; i++)
            count += abs(first[i] - second[i]) > 2;
    return count;
}

// Rounding may move a sample or two across an edge.
static lr_image *wait_for_part(session *s, lr_image *picture, lr_rect part, bool same)
{
    for (time_t start = time(NULL);; usleep(20000)) {
        lr_image *now = capture_window(s->context);
        const int count = count_differing(now, picture, part);
        if ((count < 20) == same) return now;
        if (time(NULL) - start > 30) fail_msg("%d values differ in the part at %d, %d", count, part.x, part.y);
        lr_release(now);
    }
}

// The picture must be a new one.
static lr_image *expect_picture(session *s, const char *action, lr_image *picture)
{
    assert_true(count_differing(capture_window(s->context), picture, open_part) >= 20);
    if (action) xdotool("%s", action);
    return wait_for_part(s, picture, open_part, true);
}

static lr_image *expect(session *s, const char *action)
{
    return expect_picture(s, action, must_render(s->scene, &s->desc));
}

static lr_image *expect_outline(session *s, const char *action, lr_node *node)
{
    lr_renderer *renderer = lr_renderer_create(s->scene, &s->desc, NULL);
    assert_true(lr_renderer_highlight(renderer, &node, 1, NULL));
    return expect_picture(s, action, lr_renderer_picture(renderer, &s->desc, NULL));
}

// Gives the picture from before.
static lr_image *expect_change(session *s, const char *action, lr_rect part)
{
    lr_image *before = wait_until_still(s->context);
    xdotool("%s", action);
    wait_for_part(s, before, part, false);
    return before;
}

static void expect_toggle(session *s, const char *action, lr_rect part)
{
    lr_image *before = expect_change(s, action, part);
    xdotool("%s", action);
    wait_for_part(s, before, part, true);
}

// The scene moves over, with the same viewpoint.
static void open_tree(session *s, const char *action)
{
    s->beside_tree = lr_default_view_desc();
    s->beside_tree.viewport = (lr_rect){TREE, 0, WIDTH - TREE, HEIGHT};
    s->beside_tree.viewpoint = s->desc.viewpoint;
    s->desc.views = &s->beside_tree;
    s->desc.view_count = 1;
    expect(s, action);
}

static const char *click(int x, int y) { return formatted("mousemove %d %d click 1", x, y); }

static void save(session *s, lr_node *scene, const char *name)
{
    assert_true(lr_save(scene, temporary_path(name), NULL, NULL));
    s->scene = lr_load(s->context, temporary_path(name), NULL, NULL);
}

static session *open_scene(void **state, lr_node *scene, const char *name)
{
    session s = current = (session){.context = *state, .desc = lr_default_render_desc()};
    save(&s, scene, name);
    s.desc.backend = strcmp(backend_name, "gl") == 0 ? LR_BACKEND_GL : LR_BACKEND_CPU;
    s.desc.width = WIDTH;
    s.desc.height = HEIGHT;
    s.desc.samples = 4;
    s.desc.viewpoint = whole_from(35, 25);
    s.viewer = open_window(s.context,
                           WORDS(build_path("larch"), "view", name, "--size", "800x500", "--backend", backend_name));
    current = s;
    return &current;
}

static session *open_blocks(void **state)
{
    session *s = open_scene(state, create_blocks(*state, (lr_color){1, 0, 0, 1}), "b.osgb");
    wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
    return s;
}

static outcome finish(session *s)
{
    outcome result = close_window(s->viewer);
    s->viewer.process = 0;
    assert_int_equal(result.status, 0);
    return result;
}

static void keys_and_menus_give_the_standard_views(void **state)
{
    session *s = open_blocks(state);
    const struct {
        const char *action;
        double right, up;
    } views[] = {{"key 6", 0, 0},
                 {"key 8", 0, 89.9999},
                 {"key 7", 90, 0},
                 {"key ctrl+8", 0, -89.9999},
                 {"key ctrl+6", 180, 0},
                 {"key 9", 35, 25},
                 {"key ctrl+7", -90, 0},
                 {"key space", 35, 25},
                 {"mousemove 130 12 click 1 key Escape click 1 mousemove 150 107 click 1", 0, 0}};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        s->desc.viewpoint = whole_from(views[i].right, views[i].up);
        expect(s, views[i].action);
    }
    s->desc.viewpoint.ortho_height = -2 * s->desc.viewpoint.eye.y * tan(M_PI / 12);
    expect(s, "key o");
    s->desc.viewpoint.ortho_height = 0;
    expect(s, "key o");
    assert_string_equal(finish(s).err, "");
}

static void the_wheel_zooms_to_the_pointer(void **state)
{
    session *s = open_blocks(state);
    lr_renderer *renderer = lr_renderer_create(s->scene, &s->desc, NULL);
    lr_hit hit;
    assert_true(lr_renderer_draw(renderer, &s->desc, NULL) && lr_renderer_pick(renderer, 430.5, HEIGHT - 120.5, &hit));
    lr_viewpoint *viewpoint = &s->desc.viewpoint;
    viewpoint->eye = lr_vec3_lerp(hit.point, viewpoint->eye, pow(1.15, -3));
    viewpoint->center = lr_vec3_lerp(hit.point, viewpoint->center, pow(1.15, -3));
    expect(s, "mousemove 430 120 click --repeat 3 --delay 1 4");

    open_tree(s, "key Tab");
    s->beside_tree.viewpoint.eye = lr_vec3_lerp(hit.point, viewpoint->eye, 1.15);
    s->beside_tree.viewpoint.center = lr_vec3_lerp(hit.point, viewpoint->center, 1.15);
    expect(s, "mousemove 580 120 click 5");
    finish(s);
}

static void a_screenshot_has_no_gap_for_the_tree(void **state)
{
    session *s = open_blocks(state);
    lr_image *whole = must_render(s->scene, &s->desc);
    open_tree(s, "key Tab");
    remove(temporary_path("larch-001.png"));
    lr_image *before = expect_change(s, "key c", (lr_rect){TREE, 0, 300, 37});
    wait_for_part(s, before, open_part, true);
    assert_near(share_differing(load_picture(s->context, temporary_path("larch-001.png")), whole, 2), 0, 1e-4);
    finish(s);
}

// Without their glyphs, the two names would be the same row of marks.
static void names_show_in_chinese(void **state)
{
    lr_node *blocks = create_blocks(*state, (lr_color){1, 0, 0, 1});
    lr_node_set_name(blocks, "模型");
    session *s = open_scene(state, blocks, "b.osgb");
    open_tree(s, "key Tab");
    lr_image *first = wait_until_still(s->context);
    lr_node_set_name(blocks, "建筑");
    save(s, blocks, "b.osgb");
    wait_for_part(s, first, tree_part, false);
    assert_string_equal(finish(s).err, "");
}

static void a_click_selects_the_tile_that_is_drawn(void **state)
{
    lr_node *fine = create_blocks(*state, (lr_color){0, 0, 1, 1});
    lr_proxy_desc proxy = {temporary_path("fine.osgb"), LR_PROXY_WHEN_SEEN, LR_SPHERE_GIVEN, {.radius = 0.5}};
    assert_true(lr_save(fine, proxy.file, NULL, NULL));
    lr_node *lod =
        lr_lod_create(*state, &(lr_lod_desc){.paged = true, .sphere_source = LR_SPHERE_GIVEN, .sphere.radius = 4});
    assert_non_null(lr_lod_add(lod, create_blocks(*state, (lr_color){1, 0, 0, 1}), 2, 1e6));
    assert_non_null(lr_lod_add(lod, lr_proxy_create(*state, &proxy), 0, 2));
    session *s = open_scene(state, lod, "b.osgb");
    wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
    expect_outline(s, click(400, 370), lr_find(s->scene, "Lower"));
    xdotool("key Escape");
    assert_string_equal(finish(s).err, "");
    remove(proxy.file);
}

static void clicks_select_and_keys_hide(void **state)
{
    session *s = open_blocks(state);
    lr_node *upper = lr_child(s->scene, 0), *lower = lr_child(s->scene, 1);
    expect_outline(s, click(400, 120), upper);
    expect_outline(s, "key BackSpace BackSpace BackSpace", s->scene);
    expect(s, click(600, 250));
    expect_outline(s, click(400, 370), lower);
    lr_node_set_mask(upper, 0);
    expect(s, "key i Escape");
    lr_node_set_mask(upper, UINT32_MAX);
    lr_node_set_mask(lower, 0);
    expect(s, formatted("key u %s key Delete Escape", click(410, 380)));
    lr_node_set_mask(lower, UINT32_MAX);
    expect_outline(s, formatted("key u %s", click(400, 120)), upper);
    s->desc.viewpoint = fitted((lr_vec3){0, 0, 2}, (lr_vec3){1, 1, 1}, 35, 25);
    expect(s, "key Return Escape");
    assert_string_equal(finish(s).err, "");
}

static void the_tree_folds_selects_hides_and_searches(void **state)
{
    session *s = open_blocks(state);
    lr_node *upper = lr_child(s->scene, 0), *lower = lr_child(s->scene, 1);
    open_tree(s, "key Tab");
    lr_image *whole = wait_until_still(s->context);
    expect_outline(s, click(150, FIRST_ROW + 2 * ROW), lower);
    wait_for_part(s, whole, properties_part, false);
    // Opening the first block moves the second down a row.
    xdotool("%s key Escape", click(27, FIRST_ROW + ROW));
    lr_node_set_mask(lower, 0);
    expect(s, click(EYE, FIRST_ROW + 3 * ROW));
    lr_node_set_mask(lower, UINT32_MAX);
    expect(s, "click 1");

    // The viewer's own `l` and `w` are typed, and do not act.
    expect_outline(s, formatted("key slash l o w Return %s", click(150, FIRST_ROW)), lower);
    expect_outline(s, formatted("key ctrl+f ctrl+a numbersign percent Return %s", click(120, FIRST_ROW)), upper);
    s->beside_tree.viewpoint = fitted((lr_vec3){0, 0, 2}, (lr_vec3){1, 1, 1}, 35, 25);
    expect_outline(s, "mousemove 180 70 click --repeat 2 --delay 1 1", upper);
    xdotool("key Escape");
    assert_string_equal(finish(s).err, "");
}

static void the_grid_the_axes_and_the_panels_come_and_go(void **state)
{
    session *s = open_blocks(state);
    expect_toggle(s, "key g", open_part);
    expect_toggle(s, "key x", axes_part);
    expect_toggle(s, "key F2", menu_part);
    expect_toggle(s, "key e", foot_part);

    // The panels keep their look when the scene's changes, and are in no screenshot.
    lr_image *before = wait_until_still(s->context);
    s->desc.polygon_mode = LR_POLYGON_LINES;
    s->desc.textures = false;
    remove(temporary_path("larch-001.png"));
    assert_int_equal(count_differing(expect(s, "key w t c"), before, menu_part), 0);
    assert_near(
        share_differing(load_picture(s->context, temporary_path("larch-001.png")), must_render(s->scene, &s->desc), 2),
        0, 1e-4);
    finish(s);
}

static void a_section_slides_and_flips(void **state)
{
    session *s = open_blocks(state);
    lr_node *model = s->scene, *section = s->scene = lr_section_create(model, (lr_vec4){-1, 0, 0, 0});
    expect(s, "key k");
    const struct {
        const char *action;
        lr_vec4 plane;
    } steps[] = {
        {"key bracketright bracketright bracketright bracketleft", {-1, 0, 0, 0.08}},
        {"key v", {1, 0, 0, -0.08}},
        {"key k", {0, 1, 0, 0}},
        {click(80, FOOT), {-1, 0, 0, 0}},
        {click(245, FOOT), {1, 0, 0, 0}},
        {"mousemove 500 482 keydown ctrl click 1 keyup ctrl key period 5 Return", {1, 0, 0, -0.5}},
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        lr_section_set_plane(section, steps[i].plane);
        expect(s, steps[i].action);
    }
    s->scene = model;
    expect(s, click(195, FOOT));
    assert_string_equal(finish(s).err, "");
}

static void two_clicks_measure(void **state)
{
    session *s = open_blocks(state);
    s->desc.viewpoint = whole_from(0, 0);
    lr_image *before = expect(s, "key 6");
    xdotool("key m %s %s", click(400, 100), click(400, 400));
    wait_for_part(s, before, (lr_rect){390, 240, 20, 10}, false);
    wait_for_part(s, before, foot_part, false);
    expect(s, "key Escape");
    // The front faces are 6 high, and fill all but the margin.
    assert_string_equal(finish(s).out, "distance 4.3200    x 0.0000   y 0.0000   z -4.3200\n");
}

static void add_clip(lr_node *root, const char *name, float reach)
{
    const float times[] = {0, 100, 1000}, places[] = {0, 0, 2, 0, 0, 2, reach, 0, 2};
    lr_channel channel = {lr_child(root, 0), LR_ANIMATE_POSITION, .times = times, .values = places, .key_count = 3};
    assert_true(lr_animation_add_channel(lr_add_animation(root, name), &channel));
}

static void the_time_line_plays_seeks_and_chooses_clips(void **state)
{
    lr_node *blocks = create_blocks(*state, (lr_color){1, 0, 0, 1});
    add_clip(blocks, "right", 2);
    add_clip(blocks, "left", -1);
    session *s = open_scene(state, blocks, "moving.gltf");
    wait_for_part(s, capture_window(s->context), foot_part, false);
    xdotool("%s", click(40, FOOT));
    wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
    lr_image *paused = expect_change(s, "key period", foot_part);
    xdotool("key comma");
    wait_for_part(s, paused, foot_part, true);

    const char *to_the_end = "mousemove 500 482 mousedown 1 mousemove 799 482 mouseup 1";
    s->desc.time = 999.999;
    lr_play(s->scene, "right", NULL);
    expect(s, to_the_end);
    lr_play(s->scene, "left", NULL);
    expect(s, formatted("key j %s", to_the_end));
    lr_play(s->scene, "right", NULL);
    expect(s, formatted("%s %s %s", click(150, FOOT), click(150, FOOT - 48), to_the_end));
    assert_string_equal(finish(s).err, "");
}

static void files_are_reloaded_and_stepped_through(void **state)
{
    session *s = open_blocks(state);
    s->desc.viewpoint = whole_from(0, 0);
    lr_image *good = expect(s, "key 6");

    // A damaged file leaves the model in sight, under its error. The camera stays through a reload.
    write_temporary_text("b.osgb", "damaged");
    wait_for_part(s, good, (lr_rect){0, 80, 300, 40}, false);
    wait_for_part(s, good, open_part, true);
    save(s, create_blocks(s->context, (lr_color){0, 0, 1, 1}), "b.osgb");
    expect(s, NULL);
    wait_for_part(s, good, (lr_rect){0, 80, 300, 40}, true);
    for (int i = 0; i < 2; i++) {
        // A reload takes away the ruler.
        expect_change(s, formatted("%s%s %s", i ? "" : "key m ", click(400, 100), click(400, 400)),
                      (lr_rect){390, 240, 20, 10});
        expect(s, i ? "key F5 Escape" : "key r");
    }

    lr_node *blue = s->scene;
    save(s, create_blocks(s->context, (lr_color){1, 1, 0, 1}), "c.osgb");
    write_temporary_text("bb.txt", "no scene");
    s->desc.viewpoint = whole_from(35, 25);
    expect(s, "key n");
    s->scene = blue;
    expect(s, "key b");
    assert_contains(finish(s).err, "b.osgb");
}

static void a_reload_keeps_what_is_selected_and_hidden(void **state)
{
    session *s = open_blocks(state);
    lr_node *upper = lr_child(s->scene, 0), *lower = lr_child(s->scene, 1);
    lr_node_set_mask(lower, 0);
    expect_outline(s, formatted("%s key Delete %s", click(400, 370), click(400, 120)), upper);

    // Both move down the list of children.
    lr_node_set_mask(lower, UINT32_MAX);
    lr_insert_child(s->scene, 0, create_block(s->context, "New", (lr_vec3){3, 0, 0}, (lr_color){0, 0, 1, 1}));
    save(s, s->scene, "b.osgb");
    upper = lr_child(s->scene, 1), lower = lr_child(s->scene, 2);
    lr_node_set_mask(lower, 0);
    expect_outline(s, NULL, upper);
    lr_node_set_mask(lower, UINT32_MAX);
    expect_outline(s, "key u", upper);

    lr_node_set_name(upper, "Another");
    save(s, s->scene, "b.osgb");
    expect(s, NULL);
    assert_string_equal(finish(s).err, "");
}

static void warnings_are_counted_and_listed(void **state)
{
    session *s = open_blocks(state);
    lr_image *before = wait_until_still(s->context);
    write_temporary_text("ba.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    expect_change(s, "key n", open_part);
    expect_change(s, click(320, 12), (lr_rect){0, 80, 300, 40});
    lr_image *listed = wait_until_still(s->context);
    int amber = 0;
    for (int x = 0; x < 300; x++)
        for (int y = 90; y < 120; y++) amber += lr_image_color_at(listed, x, y).r > 0.8;
    assert_true(amber > 50);
    xdotool("key b");
    wait_for_part(s, before, (lr_rect){0, 0, WIDTH, 470}, true);
    assert_contains(finish(s).err, "absent.mtl");
    remove(temporary_path("ba.obj"));
}

static void the_next_file_need_not_have_the_variant(void **state)
{
    lr_node *blocks = create_blocks(*state, (lr_color){1, 0, 0, 1});
    lr_state *blue = lr_state_create(*state);
    assert_true(lr_state_set_color(blue, (lr_color){0, 0, 1, 1}));
    assert_true(lr_node_add_variant(lr_child(lr_child(blocks, 0), 0), "blue", blue));
    assert_true(lr_save(blocks, temporary_path("a.glb"), NULL, NULL));
    session *s = open_blocks(state);
    finish(s);
    s->viewer = open_window(s->context, WORDS(build_path("larch"), "view", "a.glb", "--variant", "blue", "--size",
                                              "800x500", "--backend", "cpu"));
    lr_node *chosen = lr_load(s->context, temporary_path("a.glb"), NULL, NULL);
    assert_true(lr_select_variant(chosen, "blue"));
    lr_image *first = must_render(chosen, &s->desc);
    wait_for_part(s, first, open_part, true);
    expect(s, "key n");
    expect_picture(s, "key b", first);
    assert_string_equal(finish(s).err, "");
    remove(temporary_path("a.glb"));
}

static void the_camera_follows_its_node_through_a_reload(void **state)
{
    session *s = open_blocks(state);
    finish(s);
    s->viewer = open_window(s->context, WORDS(build_path("larch"), "view", "b.osgb", "--follow", "Lower", "--eye",
                                              "0,-20,0", "--center", "0,0,0", "--size", "800x500", "--backend", "cpu"));
    for (int step = 0; step < 2; step++) {
        s->desc.viewpoint.eye = (lr_vec3){2 * step, -20, -2};
        s->desc.viewpoint.center = (lr_vec3){2 * step, 0, -2};
        wait_for_part(s, must_render(s->scene, &s->desc), open_part, true);
        lr_transform_set_position(lr_find(s->scene, "Lower"), (lr_vec3){2, 0, -2});
        if (!step) save(s, s->scene, "b.osgb");
    }
    finish(s);
}

// The line of its status that counts how often its first thread has gone to sleep.
static void read_sleeps(pid_t process, char line[64])
{
    FILE *status = fopen(formatted("/proc/%d/status", (int)process), "r");
    do assert_non_null(fgets(line, 64, status));
    while (strstr(line, "voluntary_ctxt_switches") != line);
    fclose(status);
}

static void keys_switch_the_effects_and_the_look_judges_each_file(void **state)
{
    lr_node *unlit = create_blocks(*state, (lr_color){0, 0, 1, 1});
    assert_true(lr_state_enable(lr_node_state(unlit), LR_MODE_LIGHTING, false));
    assert_true(lr_save(unlit, temporary_path("c.osgb"), NULL, NULL));
    session *s = open_blocks(state);
    s->desc.feature_edges = true;
    expect(s, "key ctrl+3");
    s->desc.feature_edges = false;
    s->desc.look = LR_LOOK_STUDIO;
    expect(s, "key ctrl+3 ctrl+l");
    s->desc.look = LR_LOOK_PLAIN; // Nothing suits the next file.
    expect_picture(s, "key n", must_render(unlit, &s->desc));
    assert_string_equal(finish(s).err, "");
    remove(temporary_path("c.osgb"));
}

static void a_still_window_uses_no_processor_time(void **state)
{
    session *s = open_blocks(state);
    lr_node *section = s->scene = lr_section_create(s->scene, (lr_vec4){-1, 0, 0, 0});
    expect_outline(s, formatted("%s key BackSpace BackSpace k", click(380, 120)), section);
    expect_change(s, "key s m e slash", tree_part);
    wait_until_still(s->context);
    usleep(1500000);
    char before[64], after[64];
    read_sleeps(s->viewer.process, before);
    long time = processor_time(s->viewer.process);
    usleep(1500000);
    read_sleeps(s->viewer.process, after);
    assert_string_equal(before, after);
    assert_in_range(processor_time(s->viewer.process) - time, 0, 1);
    xdotool("key Escape Escape Escape");
    finish(s);
}

// A test that has failed must not leave its window to the next.
static int clean_up(void **state)
{
    if (current.viewer.process && kill(current.viewer.process, SIGKILL) == 0) finish_program(current.viewer);
    current.viewer.process = 0;
    return destroy_context(state);
}

#define WINDOW_TEST(function) cmocka_unit_test_setup_teardown(function, create_context, clean_up)

int main(void)
{
    const struct CMUnitTest on_both[] = {
        WINDOW_TEST(the_tree_folds_selects_hides_and_searches),
        WINDOW_TEST(the_grid_the_axes_and_the_panels_come_and_go),
        WINDOW_TEST(a_still_window_uses_no_processor_time),
    };
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(keys_and_menus_give_the_standard_views),
        WINDOW_TEST(the_wheel_zooms_to_the_pointer),
        WINDOW_TEST(a_screenshot_has_no_gap_for_the_tree),
        WINDOW_TEST(names_show_in_chinese),
        WINDOW_TEST(a_click_selects_the_tile_that_is_drawn),
        WINDOW_TEST(the_camera_follows_its_node_through_a_reload),
        WINDOW_TEST(clicks_select_and_keys_hide),
        WINDOW_TEST(a_section_slides_and_flips),
        WINDOW_TEST(two_clicks_measure),
        WINDOW_TEST(the_time_line_plays_seeks_and_chooses_clips),
        WINDOW_TEST(files_are_reloaded_and_stepped_through),
        WINDOW_TEST(a_reload_keeps_what_is_selected_and_hidden),
        WINDOW_TEST(the_next_file_need_not_have_the_variant),
        WINDOW_TEST(keys_switch_the_effects_and_the_look_judges_each_file),
        WINDOW_TEST(warnings_are_counted_and_listed),
    };
    if (start_desktop(NULL) != 0) return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL) + cmocka_run_group_tests_name("cpu", on_both, NULL, NULL);
    backend_name = "gl";
    return failures + (has_part("LARCH_OPENGL") ? cmocka_run_group_tests_name("gl", on_both, NULL, NULL) : 0);
}
