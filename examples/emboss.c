// Bump mapping by offset textures, in three passes or by multitexture, beside true normal mapping.
#include "support/emboss.h"
#include "support/props.h"

const example_option EMBOSS_OPTIONS[] = {
    {"--base", "FILE", "the colour picture"},
    {"--heights", "FILE", "the height picture"},
    {"--logo", "FILE", "a logo's colours"},
    {"--alpha", "FILE", "that logo's alpha"},
    {"--spin", "DEGREES", "in a second, about y, to start with (20)"},
    {0},
};

static const lr_vec4 LIGHT = {0, 0, 2, 1}; // In eye space.

// The cube alone, with a light for the normal map to follow.
static lr_node *create_plain(const emboss_scene *scene, lr_node *cube, lr_filter filter)
{
    lr_light_desc lamp = lr_default_light_desc();
    lamp.light.position = LIGHT;
    lamp.absolute = true;
    lr_node *lit = lr_light_create(lr_context_of(cube), &lamp);
    lr_add_child(lit, cube);

    lr_texture base = lr_default_texture(scene->base);
    base.min_filter = filter;
    base.mag_filter = filter == LR_NEAREST ? LR_NEAREST : LR_LINEAR;
    if (!scene->relief_alone) lr_state_set_texture(lr_node_state(lit), 0, &base);
    if (scene->mode == NORMAL_MAP) {
        lr_image *normals = lr_image_normals_from_heights(scene->heights, 4);
        lr_set_normal_map(lit, normals);
        lr_release(normals);
        lr_state_set_color(lr_node_state(lit), (lr_color){1, 1, 1, 1});
        lr_state_enable(lr_node_state(lit), LR_MODE_LIGHTING, true);
    }
    return lit;
}

void emboss_dress(emboss_scene *scene)
{
    static const lr_filter FILTERS[] = {LR_NEAREST, LR_LINEAR, LR_LINEAR_MIPMAP_LINEAR};
    lr_node *cube = lr_box_create(lr_context_of(scene->root), (lr_vec3){2, 2, 2});
    lr_mesh_set_color(lr_node_mesh(cube), (lr_color){1, 1, 1, 1});

    lr_emboss_desc emboss = lr_default_emboss_desc(scene->heights);
    emboss.base = scene->base;
    emboss.light = LIGHT;
    emboss.filter = FILTERS[scene->filter];
    emboss.method = scene->mode == THREE_PASSES ? LR_EMBOSS_THREE_PASSES : LR_EMBOSS_MULTITEXTURE;
    lr_node *look =
        scene->mode <= MULTITEXTURE ? lr_emboss_create(cube, &emboss) : create_plain(scene, cube, emboss.filter);
    if (scene->mode <= MULTITEXTURE) lr_switch_set(look, LR_EMBOSS_BASE, !scene->relief_alone);

    lr_node *spinner = lr_find(scene->root, "spinner");
    if (lr_child_count(spinner)) lr_remove_child_at(spinner, 0);
    lr_add_child(spinner, look);
    lr_release(look);
    lr_release(cube);
}

static void spin(lr_node *spinner, double time, void *user)
{
    emboss_scene *scene = user;
    scene->angles.x += scene->spin.x * (time - scene->time);
    scene->angles.y += scene->spin.y * (time - scene->time);
    scene->time = time;
    lr_quat about_x = lr_quat_from_axis((lr_vec3){1, 0, 0}, scene->angles.x),
            about_y = lr_quat_from_axis((lr_vec3){0, 1, 0}, scene->angles.y);
    lr_transform_set_pose(spinner, (lr_pose){{0, 0, -scene->depth}, lr_quat_multiply(about_x, about_y), {1, 1, 1}});
}

static bool on_key(lr_viewer *viewer, const lr_event *event, void *user)
{
    (void)viewer;
    emboss_scene *scene = user;
    switch (event->key) {
    case LR_KEY_UP: scene->spin.x -= 10; return true;
    case LR_KEY_DOWN: scene->spin.x += 10; return true;
    case LR_KEY_LEFT: scene->spin.y -= 10; return true;
    case LR_KEY_RIGHT: scene->spin.y += 10; return true;
    case LR_KEY_PAGE_UP: scene->depth += 0.2; return true;
    case LR_KEY_PAGE_DOWN: scene->depth -= 0.2; return true;
    case ' ': scene->mode = (scene->mode + 1) % MODE_COUNT; break;
    case 'f': scene->filter = (scene->filter + 1) % 3; break;
    case 'e': scene->relief_alone = !scene->relief_alone; break;
    default: return false;
    }
    emboss_dress(scene);
    return true;
}

static void add_logo(lr_node *root, lr_image *colors, lr_image *alpha, bool on_right)
{
    lr_node *overlay = lr_add_child(root, lr_overlay_create(lr_context_of(root), (lr_vec2){on_right, 0}));
    lr_state_set_depth(lr_node_state(overlay), LR_ALWAYS, false);
    int x = on_right ? -lr_image_describe(colors).width : 16;
    lr_add_child(overlay, lr_picture_create(lr_image_join_alpha(colors, alpha), x, on_right ? 0 : 16));
}

void emboss_create(emboss_scene *scene, example *app)
{
    *scene = (emboss_scene){.root = lr_background_create(app->context, (lr_color){0, 0, 0, 1}),
                            .base = example_image(app, "--base", prop_bricks),
                            .heights = example_image(app, "--heights", prop_brick_heights),
                            .spin = {0, example_number(app, "--spin", 20)},
                            .filter = 1,
                            .angles = {25, 35},
                            .depth = 6};
    lr_state_enable(lr_node_state(scene->root), LR_MODE_LIGHTING, false);
    lr_node *spinner = lr_add_child(scene->root, lr_transform_create(app->context));
    lr_node_set_name(spinner, "spinner");
    lr_node_on_update(spinner, spin, scene);
    spin(spinner, 0, scene);
    emboss_dress(scene);
    add_logo(scene->root, prop_badge_colors(app->context), prop_badge_alpha(app->context), false);
    add_logo(scene->root, example_image(app, "--logo", prop_logo_colors),
             example_image(app, "--alpha", prop_logo_alpha), true);

    app->view.render.width = 640;
    app->view.render.height = 480;
    app->view.render.viewpoint = (lr_viewpoint){.center = {0, 0, -6}, .up = {0, 1, 0}, .fov = 45};
    app->view.help = "Space  three passes, multitexture, no bumps, normal map\ne  the relief alone\nf  filters\n"
                     "Arrows  spin\nPage Up, Page Down  move the cube";
    app->view.on_event = on_key;
    app->view.user = scene;
}

#ifndef EMBOSS_WITHOUT_MAIN
int main(int argc, char **argv)
{
    example app = example_start(argc, argv, "emboss: bump mapping by offset textures", EMBOSS_OPTIONS);
    emboss_scene scene;
    emboss_create(&scene, &app);
    return example_finish(&app, scene.root);
}
#endif
