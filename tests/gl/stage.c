// The stage of the picture tests.
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

lr_mesh *create_square(lr_context *context, float half_side, float z)
{
    const float h = half_side, positions[] = {-h, -h, z, h, -h, z, h, h, z, -h, h, z};
    const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, coordinates[] = {0, 0, 1, 0, 1, 1, 0, 1};
    lr_mesh *mesh = lr_mesh_create(context);
    bool made = lr_mesh_set_floats(mesh, LR_POSITION, positions, 4, 3) &&
                lr_mesh_set_floats(mesh, LR_NORMAL, normals, 4, 3) &&
                lr_mesh_set_floats(mesh, LR_TEXCOORD0, coordinates, 4, 2) && lr_mesh_add(mesh, LR_QUADS, NULL, 4);
    return made ? mesh : NULL;
}

lr_node *add_square(stage *s, lr_node *parent, float half_side, float z, lr_color color)
{
    lr_mesh *mesh = create_square(s->context, half_side, z);
    lr_mesh_set_color(mesh, color);
    lr_node *node = lr_add_child(parent, lr_mesh_node_create(mesh));
    assert_true(lr_state_enable(lr_node_state(node), LR_MODE_LIGHTING, false));
    return node;
}

int create_stage(void **state)
{
    stage *s = *state = calloc(1, sizeof *s);
    s->context = lr_context_create(NULL);
    s->root = lr_group_create(s->context);
    s->mesh = create_square(s->context, 1, 0);
    s->square = lr_add_child(s->root, lr_mesh_node_create(s->mesh));
    s->state = lr_node_state(s->square);
    s->desc = lr_default_render_desc();
    s->desc.width = s->desc.height = SIDE;
    s->desc.background = (lr_color){0, 0, 0, 1};
    s->desc.viewpoint =
        (lr_viewpoint){.eye = {0, 0, 5}, .up = {0, 1, 0}, .fov = 30, .ortho_height = 2, .z_near = 1, .z_far = 9};
    return !s->state;
}

int destroy_stage(void **state)
{
    stage *s = *state;
    lr_context_destroy(s->context);
    free(s);
    return 0;
}

// A driver reads its environment once, so each version has a process of its own.
int run_on_both_versions(const struct CMUnitTest *tests, size_t count)
{
    pid_t child = fork();
    if (child == 0) exit(_cmocka_run_group_tests("newest", tests, count, NULL, NULL));
    int status = 1;
    waitpid(child, &status, 0);
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
    setenv("MESA_EXTENSION_OVERRIDE",
           "-GL_ARB_multi_draw_indirect -GL_ARB_draw_indirect -GL_ARB_base_instance "
           "-GL_ARB_buffer_storage -GL_ARB_shading_language_420pack "
           "-GL_ARB_texture_filter_anisotropic -GL_EXT_texture_filter_anisotropic -GL_EXT_texture_compression_s3tc",
           1);
    return _cmocka_run_group_tests("3.3", tests, count, NULL, NULL) || status;
}

void unlit(stage *s, lr_color color)
{
    assert_true(lr_state_enable(s->state, LR_MODE_LIGHTING, false) && lr_mesh_set_color(s->mesh, color));
}

lr_texture set_texels(stage *s, int unit, int width, int height, const uint8_t *rgba)
{
    lr_texture texture = lr_default_texture(lr_image_create(s->context, width, height, LR_PIXELS_RGBA, rgba));
    texture.min_filter = texture.mag_filter = LR_NEAREST;
    texture.texcoords = 0;
    assert_true(lr_state_set_texture(s->state, unit, &texture));
    return texture;
}

void draw(stage *s)
{
    for (int i = 0; i < (s->gl_only ? 1 : 2); i++) {
        lr_error error = {0};
        char text[2048];
        s->desc.backend = i ? LR_BACKEND_CPU : LR_BACKEND_GL;
        if (!s->renderers[i]) s->renderers[i] = lr_renderer_create(s->root, &s->desc, &error);
        lr_release(s->pictures[i]);
        s->pictures[i] = s->renderers[i] ? lr_renderer_picture(s->renderers[i], &s->desc, &error) : NULL;
        if (!s->pictures[i]) fail_msg("%s", lr_error_text(&error, text, sizeof text));
    }
}

lr_color pixel_of(const stage *s, int backend, double x, double y)
{
    return lr_image_color_at(s->pictures[backend], (int)((x + 1) * SIDE / 2), (int)((y + 1) * SIDE / 2));
}

void check_pixel(const stage *s, double x, double y, lr_color color, double tolerance, const char *file, int line)
{
    for (int i = 0; i < (s->gl_only ? 1 : 2); i++) {
        lr_color found = pixel_of(s, i, x, y);
        check_near(found.r, color.r, tolerance, i ? "red on the CPU" : "red on OpenGL", file, line);
        check_near(found.g, color.g, tolerance, i ? "green on the CPU" : "green on OpenGL", file, line);
        check_near(found.b, color.b, tolerance, i ? "blue on the CPU" : "blue on OpenGL", file, line);
    }
}

int count_lit(const stage *s)
{
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        lr_color color = lr_image_color_at(s->pictures[0], i % SIDE, i / SIDE);
        count += color.r + color.g + color.b > 0;
    }
    return count;
}

lr_node *node_at(const stage *s, int x, int y)
{
    lr_node *path[8];
    const uint32_t *ids = lr_image_pixels(s->pictures[0]);
    size_t length = lr_renderer_path(s->renderers[0], ids[y * SIDE + x], path, 8);
    return length ? path[length - 1] : NULL;
}
