// Users' GLSL, for the core profile and for the compatibility profile.
#include "stage.h"

static const char plain_vertex[] = "void main() { gl_Position = ftransform(); }";

static lr_shader *create_shader(lr_context *context, const char *vertex, const char *fragment, const char *geometry)
{
    const char *texts[] = {vertex, fragment, geometry}, *names[] = {"test.vert", "test.frag", "test.geom"};
    lr_shader_source sources[3];
    lr_shader_input input = {"weight", LR_GENERIC0 + 3};
    lr_shader_desc desc = {"test", sources, 0, &input, 1, LR_TRIANGLES, LR_TRIANGLE_STRIP, 3};
    for (lr_stage i = 0; i < 3; i++)
        if (texts[i]) sources[desc.source_count++] = (lr_shader_source){i, texts[i], names[i]};
    return lr_shader_create(context, &desc);
}

static void use(stage *s, const char *vertex, const char *fragment, const char *geometry)
{
    s->gl_only = true;
    assert_true(lr_state_set_shader(s->state, create_shader(s->context, vertex, fragment, geometry)));
}

static void a_core_shader_gets_attributes_uniforms_and_rectangles(void **state)
{
    stage *s = *state;
    use(s,
        "#version 140\nin vec4 osg_Vertex; in float weight; uniform mat4 osg_ModelViewProjectionMatrix; out float w;\n"
        "void main() { w = weight; gl_Position = osg_ModelViewProjectionMatrix * osg_Vertex; }",
        "#version 140\nuniform sampler2DRect picture; uniform ivec2 at; uniform float blue = 0.25; in float w; out "
        "vec4 color;\n"
        "void main() { color = vec4(texture(picture, vec2(at) + 0.5).r, w, blue, 1.0); }",
        NULL);
    lr_texture texture = set_texels(s, 2, 2, 1, (uint8_t[]){0, 0, 0, 255, 204, 0, 0, 255});
    texture.kind = LR_TEXTURE_RECTANGLE;
    lr_state_set_texture(s->state, 2, &texture);
    lr_state_set_int(s->state, "picture", 2);
    lr_state_set_vec2(s->state, "at", (lr_vec2){1, 0});
    lr_mesh_set_floats(s->mesh, LR_GENERIC0 + 3, (float[]){0.5f, 0.5f, 0.5f, 0.5f}, 4, 1);
    lr_state_set_float(s->state, "blue", 1);
    assert_draws(s, 0.8f, 0.5f, 1);
    lr_state_unset(s->state, LR_SETTING_UNIFORM, 0);
    lr_state_set_int(s->state, "picture", 2);
    assert_draws(s, 0, 0.5f, 0.25f);
}

static void built_in_uniforms_have_their_old_values(void **state)
{
    stage *s = *state;
    const struct {
        const char *expression;
        lr_color value;
    } cases[] = {
        {"gl_FrontLightProduct[0].diffuse.rgb", {0.8f, 0.4f, 0, 0}},
        {"gl_FrontLightModelProduct.sceneColor.rgb + gl_BackMaterial.shininess / 100.0", {0.3f, 0.2f, 0.7f, 0}},
        {"vec3(gl_LightSource[0].halfVector.z, gl_LightSource[0].spotCutoff / 360.0, gl_LightModel.ambient.r)",
         {1, 0.5f, 0.1f, 0}},
        {"vec3(gl_ModelViewMatrixInverse[3].z / 10.0, -osg_ViewMatrix[3].z / 20.0, osg_FrameTime)",
         {0.5f, 0.25f, 0.75f, 0}},
        {"gl_NormalMatrix * vec3(gl_Fog.scale, gl_Point.size / 2.0, gl_NormalScale)", {0.25f, 0.5f, 1, 0}},
        {"vec3(gl_TextureMatrix[1][3].x, gl_ObjectPlaneT[0].y, gl_TextureEnvColor[0].r + gl_ClipPlane[0].x)",
         {0.4f, 1, 0, 0}},
    };
    lr_state_set_material(
        s->state, &(lr_material){{1, 0, 0, 1}, {1, 0.5f, 0, 1}, {0, 0, 0, 1}, {0, 0, 0.5f, 1}, 20, LR_TRACK_NONE});
    lr_state_set_fog(s->state, &(lr_fog){.mode = LR_FOG_LINEAR, .start = 1, .end = 5});
    lr_state_set_texture_matrix(s->state, 1, lr_mat4_translation((lr_vec3){0.4, 0, 0}));
    s->desc.time = 0.75;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        use(s, plain_vertex,
            formatted("uniform float osg_FrameTime; uniform mat4 osg_ViewMatrix; void main() { gl_FragColor = vec4(%s, "
                      "1.0); }",
                      cases[i].expression),
            NULL);
        assert_draws(s, cases[i].value.r, cases[i].value.g, cases[i].value.b);
    }
}

static void a_vertex_shader_alone_is_textured_and_fogged(void **state)
{
    stage *s = *state;
    use(s,
        "void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; gl_FrontColor = gl_Color * "
        "gl_Normal.z;\n"
        "gl_TexCoord[0] = gl_MultiTexCoord0.tspq; gl_FogFragCoord = 0.5; }",
        NULL, NULL);
    set_texels(s, 0, 2, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255});
    lr_state_set_fog(s->state, &(lr_fog){.mode = LR_FOG_LINEAR, .color = {0, 0, 1, 1}, .end = 1});
    draw(s);
    assert_pixel(s, -0.5, 0.5, 0, 0.4f, 0.5f);
}

static void a_fragment_shader_alone_is_lit_clipped_and_tested(void **state)
{
    stage *s = *state;
    use(s, NULL,
        "varying vec4 gl_TexCoord[1];\n"
        "uniform sampler2D texture; float round(float x) { return floor(x + 0.5); }\n"
        "void main() { gl_FragData[0] = vec4(gl_Color.rgb * texture2D(texture, gl_TexCoord[0].st).rgb, "
        "round(gl_TexCoord[0].t)); }",
        NULL);
    set_texels(s, 1, 1, 1, (uint8_t[]){255, 255, 0, 255});
    lr_state_set_int(s->state, "texture", 1);
    lr_state_set_alpha_test(s->state, LR_GREATER, 0.5f);
    lr_clip_desc desc = lr_default_clip_desc();
    desc.planes[0] = (lr_vec4){1, 0, 0, 0};
    desc.used = 1;
    desc.scope = LR_SCOPE_SCENE;
    lr_add_child(s->root, lr_clip_create(s->context, &desc));
    draw(s);
    assert_pixel(s, 0.5, 0.5, 0.72f, 0.72f, 0);
    assert_int_equal(count_lit(s), SIDE * SIDE / 4);
    s->desc.picture = LR_PICTURE_IDS;
    draw(s);
    assert_ptr_equal(node_at(s, 48, 48), s->square);
}

static void an_empty_unit_is_black(void **state)
{
    stage *s = *state;
    lr_node *other = lr_insert_child(s->root, 0, lr_mesh_node_create(create_square(s->context, 0.5f, -1)));
    lr_state_set_image(lr_node_state(other), lr_image_create(s->context, 1, 1, LR_PIXELS_RGB, (uint8_t[]){255, 0, 0}));
    use(s, NULL, "uniform sampler2D picture; void main() { gl_FragColor = texture2D(picture, vec2(0.5)).rgaa; }", NULL);
    assert_draws(s, 0, 0, 1);
}

static void geometry_shaders_old_and_new_run(void **state)
{
    stage *s = *state;
    const char *vertex =
        "varying float v; void main() { v = 0.5; gl_FrontColor = vec4(1.0); gl_Position = ftransform(); }";
    const char *fragment = "varying float g; void main() { gl_FragColor = vec4(gl_Color.r, g, 0.0, 1.0); }";
    const char *shaders[] = {
        "#version 120\n#extension GL_EXT_geometry_shader4 : require\nvarying in float v[]; varying out float g;\n"
        "void main() { for (int i = 0; i < gl_VerticesIn; i++) { g = v[i]; gl_FrontColor = gl_FrontColorIn[i];\n"
        "gl_Position = gl_PositionIn[i] * vec4(0.5, 0.5, 1, 1); EmitVertex(); } }",
        "#version 150 compatibility\nlayout(triangles) in; layout(triangle_strip, max_vertices = 3) out; in float v[]; "
        "out float g;\n"
        "void main() { for (int i = 0; i < 3; i++) { g = v[i]; gl_FrontColor = gl_in[i].gl_FrontColor;\n"
        "gl_Position = gl_in[i].gl_Position * vec4(0.5, 0.5, 1, 1); EmitVertex(); } }",
    };
    for (int i = 0; i < 2; i++) {
        use(s, vertex, fragment, shaders[i]);
        assert_draws(s, 1, 0.5f, 0);
        assert_int_equal(count_lit(s), SIDE * SIDE / 4);
    }
}

static void defines_reach_the_shaders_that_import_them(void **state)
{
    stage *s = *state;
    use(s, NULL,
        "\xEF\xBB\xBF// #version 460\r\n#pragma requires(WANTED)\r\n#pragma import_defines(RED, HALF(x))\r\n"
        "#if defined(GREEN) || __VERSION__ != 110\r\n#error\r\n#endif\r\n"
        "void main() { gl_FragColor = vec4(RED, HALF(RED), 0.0, 1.0); }",
        NULL);
    lr_state_set_define(s->state, "RED", "0.8");
    lr_state_set_define(s->state, "GREEN", "1.0");
    lr_state_set_define(s->state, "HALF", "(x) (x / 2.0)");
    assert_draws(s, 0.72f, 0.72f, 0.72f);
    lr_state_set_define(s->state, "WANTED", "");
    assert_draws(s, 0.8f, 0.4f, 0);
}

static void vertices_and_instances_count_from_zero(void **state)
{
    stage *s = *state;
    // This mesh comes first in the buffer that the square shares.
    lr_node *other = lr_insert_child(s->root, 0, lr_mesh_node_create(create_square(s->context, 0.1f, -1)));
    s->gl_only = true;
    lr_mesh_clear_primitives(s->mesh);
    lr_mesh_add_primitives(s->mesh, (lr_primitives){LR_QUADS, NULL, 0, 4, 3});
    use(s,
        "#version 140\nvoid main() { gl_Position = ftransform(); gl_Position.z -= 0.1 * float(gl_InstanceID);\n"
        "gl_FrontColor = vec4(gl_InstanceID / 4.0, gl_VertexID < 4, 0, 1); }",
        NULL, NULL);
    assert_non_null(other);
    assert_draws(s, 0.5f, 1, 0);
}

static lr_error error_of(stage *s)
{
    lr_error error = {0};
    s->desc.backend = LR_BACKEND_GL;
    assert_null(lr_render(s->root, &s->desc, &error));
    assert_int_equal(error.code, LR_ERROR_DEVICE);
    return error;
}

static void an_error_names_the_shader_and_the_line(void **state)
{
    stage *s = *state;
    use(s, plain_vertex, "#version 120\n/* two\nlines */\nvoid main() {\n    gl_FragColor = missing;\n}\n", NULL);
    lr_error error = error_of(s);
    assert_string_equal(error.file, "test.frag");
    assert_string_equal(error.place, "line 5");
    assert_contains(error.message, "missing");

    use(s, plain_vertex, "vec4 absent(); void main() { gl_FragColor = absent(); }", NULL);
    error = error_of(s);
    assert_string_equal(error.file, "test");
    assert_contains(error.message, "absent");
}

static bool draw_with_and_without_a_shader(lr_context *context, void *user)
{
    stage *s = user;
    lr_node *root = lr_group_create(context), *nodes[2];
    lr_image *image = lr_image_create(context, 2, 2, LR_PIXELS_LUMINANCE_ALPHA, NULL);
    lr_shader *shader = create_shader(context, NULL, "uniform float x; void main() { gl_FragColor = vec4(x); }", NULL);
    lr_mesh *mesh = create_square(context, 1, 0);
    for (int i = 0; i < 2; i++) nodes[i] = lr_add_child(root, lr_mesh_node_create(mesh));
    s->desc.backend = LR_BACKEND_GL;
    return shader && image && lr_state_set_shader(lr_node_state(nodes[0]), shader) &&
           lr_state_set_image(lr_node_state(nodes[1]), image) &&
           lr_state_set_polygon_mode(lr_node_state(nodes[1]), LR_POLYGON_LINES) && lr_render(root, &s->desc, NULL);
}

static void every_allocation_may_fail(void **state) { fail_each_allocation(draw_with_and_without_a_shader, *state); }

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_core_shader_gets_attributes_uniforms_and_rectangles),
        STAGE_TEST(built_in_uniforms_have_their_old_values),
        STAGE_TEST(a_vertex_shader_alone_is_textured_and_fogged),
        STAGE_TEST(a_fragment_shader_alone_is_lit_clipped_and_tested),
        STAGE_TEST(an_empty_unit_is_black),
        STAGE_TEST(geometry_shaders_old_and_new_run),
        STAGE_TEST(defines_reach_the_shaders_that_import_them),
        STAGE_TEST(vertices_and_instances_count_from_zero),
        STAGE_TEST(an_error_names_the_shader_and_the_line),
        STAGE_TEST(every_allocation_may_fail),
    };
    return run_on_both_versions(tests, sizeof tests / sizeof *tests);
}
