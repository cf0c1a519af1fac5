// Living in a host that draws with OpenGL itself: neither changes what the other draws.
#include "support/desktop.h"
#include "support/models.h"
#include "viewer/toolkit.h"

#include <epoxy/gl.h>

enum { WIDTH = 160, HEIGHT = 120 };

typedef struct host {
    GLFWwindow *window;
    GLuint framebuffer;
} host;

static host open_host(int profile)
{
    assert_true(lr_toolkit_open(NULL));
    lr_glfw.glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    lr_glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    lr_glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    lr_glfw.glfwWindowHint(GLFW_OPENGL_PROFILE, profile);
    host own = {.window = lr_glfw.glfwCreateWindow(8, 8, "host", NULL, NULL)};
    assert_non_null(own.window);
    lr_glfw.glfwMakeContextCurrent(own.window);
    GLuint colors;
    glGenRenderbuffers(1, &colors);
    glBindRenderbuffer(GL_RENDERBUFFER, colors);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    glGenFramebuffers(1, &own.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, own.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colors);
    return own;
}

static lr_node *add_card(lr_node *scene, double x, double z)
{
    return lr_add_child(scene, create_card(lr_context_of(scene), "", 1, (lr_vec3){x, -2, z}, (lr_color){1, 1, 0, 1}));
}

// A texture, lines, wide points, and a shader that reads a unit with no texture.
static lr_node *create_scene(lr_context *context)
{
    lr_node *scene = lr_group_create(context);
    lr_add_child(scene, create_toy(context));
    lr_state_set(lr_node_state(add_card(scene, -2, 1)), LR_SETTING_POLYGON_MODE, 0,
                 &(lr_polygon_modes){LR_POLYGON_LINES, LR_POLYGON_LINES});
    lr_mesh *dots = lr_mesh_create(context);
    lr_mesh_set_floats(dots, LR_POSITION, (float[]){-2, -2, -1.5f, -1, -2, -1.5f}, 2, 3);
    lr_mesh_add_primitives(dots, (lr_primitives){.mode = LR_POINTS, .count = 2});
    lr_points points = lr_default_points();
    points.size = 9;
    lr_state_set(lr_node_state(lr_add_child(scene, lr_mesh_node_create(dots))), LR_SETTING_POINTS, 0, &points);
    lr_shader_source source = {
        LR_STAGE_FRAGMENT, "uniform sampler2D map; void main() { gl_FragColor = texture2D(map, vec2(0.5)); }", NULL};
    lr_state_set_shader(lr_node_state(add_card(scene, 2, 1.5)),
                        lr_shader_create(context, &(lr_shader_desc){.sources = &source, .source_count = 1}));
    return scene;
}

static void bind_red_texture(void)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){255, 0, 0, 255});
}

static void upset_core_state(void)
{
    const GLenum capabilities[] = {GL_BLEND,
                                   GL_CLIP_DISTANCE0,
                                   GL_COLOR_LOGIC_OP,
                                   GL_CULL_FACE,
                                   GL_DEPTH_CLAMP,
                                   GL_FRAMEBUFFER_SRGB,
                                   GL_LINE_SMOOTH,
                                   GL_POLYGON_SMOOTH,
                                   GL_PRIMITIVE_RESTART,
                                   GL_RASTERIZER_DISCARD,
                                   GL_SAMPLE_COVERAGE,
                                   GL_SAMPLE_MASK,
                                   GL_SAMPLE_SHADING,
                                   GL_SCISSOR_TEST,
                                   GL_STENCIL_TEST};
    const GLenum counts[] = {GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                             GL_PACK_SWAP_BYTES,   GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS};
    bind_red_texture();
    for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++) glEnable(capabilities[i]);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) glPixelStorei(counts[i], 3);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glSampleCoverage(0.25f, GL_FALSE);
    glSampleMaski(0, 1);
    glMinSampleShading(1);
    glPointParameterf(GL_POINT_FADE_THRESHOLD_SIZE, 20);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glDepthMask(GL_FALSE);
    glDepthRange(1, 0);
    glScissor(0, 0, 1, 1);
    glStencilFunc(GL_NEVER, 0, 0);
}

static void upset_classic_state(void)
{
    const GLenum capabilities[] = {GL_ALPHA_TEST,      GL_FOG,       GL_LIGHTING, GL_LINE_STIPPLE, GL_POINT_SMOOTH,
                                   GL_POLYGON_STIPPLE, GL_TEXTURE_2D};
    for (size_t i = 0; i < sizeof capabilities / sizeof *capabilities; i++) glEnable(capabilities[i]);
    glAlphaFunc(GL_NEVER, 0);
    glLineStipple(1, 0x3333);
    glPolygonStipple((GLubyte[512]){0});
    glPointParameterf(GL_POINT_SIZE_MAX, 2);
    glPixelTransferf(GL_RED_SCALE, 0.5f);
    glPixelTransferf(GL_DEPTH_BIAS, 0.1f);
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    glTexEnvf(GL_TEXTURE_FILTER_CONTROL, GL_TEXTURE_LOD_BIAS, 5);
    glShadeModel(GL_FLAT);
}

static void assert_setting(GLenum name, GLint expected)
{
    GLint value;
    glGetIntegerv(name, &value);
    assert_int_equal(value, expected);
}

static void check_upset_host(lr_context *context, int profile, lr_look look)
{
    lr_node *scene = create_scene(context);
    lr_render_desc desc = front_view(LR_BACKEND_GL);
    desc.samples = 4;
    desc.look = look;
    desc.ambient_occlusion = desc.feature_edges = desc.shadows = look == LR_LOOK_STUDIO;
    host own = open_host(profile);
    if (profile == GLFW_OPENGL_COMPAT_PROFILE) upset_classic_state();
    upset_core_state();
    assert_int_equal(glGetError(), GL_NO_ERROR);
    lr_renderer *renderer = lr_renderer_create_embedded(scene, NULL);
    for (desc.picture = LR_PICTURE_COLOR; desc.picture <= LR_PICTURE_DEPTH; desc.picture++)
        assert_memory_equal(lr_image_pixels(lr_renderer_picture(renderer, &desc, NULL)),
                            lr_image_pixels(must_render(scene, &desc)),
                            WIDTH * HEIGHT * (desc.picture == LR_PICTURE_COLOR ? 3 : 4));
    assert_true(lr_renderer_draw_into(renderer, &desc, own.framebuffer, NULL));
    lr_release(renderer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_setting(GL_CLIP_ORIGIN, GL_UPPER_LEFT);
    assert_setting(GL_CLIP_DEPTH_MODE, GL_ZERO_TO_ONE);
    assert_setting(GL_UNPACK_SKIP_PIXELS, 3);
    if (profile == GLFW_OPENGL_COMPAT_PROFILE) assert_setting(GL_ALPHA_TEST, GL_TRUE);
    lr_glfw.glfwDestroyWindow(own.window);
}

static void a_hosts_state_never_changes_the_picture(void **state)
{
    check_upset_host(*state, GLFW_OPENGL_CORE_PROFILE, LR_LOOK_PLAIN);
    check_upset_host(*state, GLFW_OPENGL_COMPAT_PROFILE, LR_LOOK_PLAIN);
    check_upset_host(*state, GLFW_OPENGL_COMPAT_PROFILE, LR_LOOK_STUDIO);
}

static void an_embedded_renderer_draws_into_the_hosts_framebuffer(void **state)
{
    lr_node *scene = create_scene(*state);
    lr_render_desc desc = front_view(LR_BACKEND_GL);
    desc.samples = 4;
    host own = open_host(GLFW_OPENGL_CORE_PROFILE);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_RASTERIZER_DISCARD);
    lr_renderer *renderer = lr_renderer_create_embedded(scene, NULL);
    assert_true(lr_renderer_draw_into(renderer, &desc, own.framebuffer, NULL));
    lr_image *picture = lr_image_create(*state, WIDTH, HEIGHT, LR_PIXELS_RGB, NULL);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, lr_image_edit(picture));
    assert_true(share_differing(picture, must_render(scene, &desc), 0) == 0);
    lr_release(renderer);
    lr_glfw.glfwDestroyWindow(own.window);
}

static void a_hosts_feedback_and_query_objects_are_left_alone(void **state)
{
    const lr_render_desc desc = front_view(LR_BACKEND_GL);
    host own = open_host(GLFW_OPENGL_CORE_PROFILE);
    GLuint feedback, buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, 64, NULL, GL_STATIC_COPY);
    glCreateTransformFeedbacks(1, &feedback);
    glTransformFeedbackBufferBase(feedback, 0, buffer);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    lr_renderer *renderer = lr_renderer_create_embedded(create_toy(*state), NULL);
    assert_true(lr_renderer_draw(renderer, &desc, NULL));
    const lr_statistics statistics = lr_renderer_statistics(renderer);
    assert_true(statistics.device_ms > 0 && statistics.device_ms <= statistics.draw_ms);
    GLint attached;
    glGetTransformFeedbacki_v(feedback, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &attached);
    assert_int_equal(attached, buffer);
    lr_release(renderer);
    lr_glfw.glfwDestroyWindow(own.window);
}

static void a_long_view_leaves_the_host_the_usual_depths(void **state)
{
    lr_render_desc desc = front_view(LR_BACKEND_GL);
    desc.viewpoint.eye = (lr_vec3){0, 0, 1};
    desc.viewpoint.center = (lr_vec3){0, 5, 0};
    host own = open_host(GLFW_OPENGL_CORE_PROFILE);
    lr_renderer *renderer = lr_renderer_create_embedded(lr_quad_create(*state, 9000, 9000, 1), NULL);
    assert_true(lr_renderer_draw_into(renderer, &desc, own.framebuffer, NULL));
    assert_setting(GL_CLIP_DEPTH_MODE, GL_NEGATIVE_ONE_TO_ONE);
    assert_setting(GL_DEPTH_FUNC, GL_LESS);
    float clear_depth;
    glGetFloatv(GL_DEPTH_CLEAR_VALUE, &clear_depth);
    assert_near(clear_depth, 1, 0);
    lr_release(renderer);
    lr_glfw.glfwDestroyWindow(own.window);
}

static void other_renderers_leave_the_hosts_context_alone(void **state)
{
    lr_node *scene = create_scene(*state);
    lr_viewer_desc desc = lr_default_viewer_desc();
    desc.render = front_view(LR_BACKEND_GL);
    lr_renderer *earlier = lr_renderer_create(scene, &desc.render, NULL);
    lr_image *expected = lr_renderer_picture(earlier, &desc.render, NULL);
    host own = open_host(GLFW_OPENGL_COMPAT_PROFILE);
    assert_true(share_differing(lr_renderer_picture(earlier, &desc.render, NULL), expected, 0) == 0);
    assert_true(share_differing(must_render(scene, &desc.render), expected, 0) == 0);
    lr_release(earlier);
    lr_viewer *viewer = lr_viewer_create(*state, scene, &desc, NULL);
    assert_true(lr_viewer_step(viewer, 0, NULL));
    lr_release(viewer);
    assert_ptr_equal(lr_glfw.glfwGetCurrentContext(), own.window);
    assert_setting(GL_DRAW_FRAMEBUFFER_BINDING, (GLint)own.framebuffer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    lr_glfw.glfwDestroyWindow(own.window);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(a_hosts_state_never_changes_the_picture),
        CONTEXT_TEST(an_embedded_renderer_draws_into_the_hosts_framebuffer),
        CONTEXT_TEST(a_hosts_feedback_and_query_objects_are_left_alone),
        CONTEXT_TEST(a_long_view_leaves_the_host_the_usual_depths),
        CONTEXT_TEST(other_renderers_leave_the_hosts_context_alone),
    };
    return cmocka_run_group_tests(tests, start_desktop, NULL);
}
