// Links a user's shader with what stands in for the fixed pipeline around it, and draws with it.
#include "gl/custom.h"

#include <string.h>

typedef struct build {
    lr_gl *gl;
    lr_glsl_form form;
    const lr_shader_desc *desc;
    const lr_settings *settings;
    uint8_t stages;
    bool handing;
    const char *name;
} build;

static bool has(uint8_t stages, lr_stage stage) { return stages >> stage & 1; }
static const char *name_or(const char *name, const char *otherwise) { return name && *name ? name : otherwise; }

uint8_t lr_gl_own_stages(const lr_pipeline *pipeline)
{
    const lr_shader_desc *desc = pipeline->shader ? lr_shader_desc_of(pipeline->shader) : NULL;
    uint8_t stages = 0;
    for (size_t i = 0; desc && i < desc->source_count; i++)
        if (lr_glsl_is_wanted(desc->sources[i].text, &pipeline->settings)) stages |= 1u << desc->sources[i].stage;
    return stages;
}

static void append_counted(lr_glsl *key, int kind, const void *bytes, size_t size)
{
    lr_glsl_append(key, (const char *)(int64_t[]){kind, (int64_t)size}, sizeof(int64_t[2]));
    lr_glsl_append(key, bytes, size);
}

// By contents, since a program outlives the shader that it was made for.
void lr_gl_describe_custom(lr_glsl *key, const lr_pipeline *partial)
{
    const lr_shader_desc *desc = lr_shader_desc_of(partial->shader);
    const int64_t numbers[] = {desc->geometry_input_mode,    desc->geometry_output_mode,  desc->geometry_max_vertices,
                               partial->desc.layout.present, (int64_t)desc->source_count, (int64_t)desc->input_count};
    lr_glsl_append(key, (const char *)numbers, sizeof numbers);
    for (size_t i = 0; i < desc->source_count; i++)
        append_counted(key, desc->sources[i].stage, desc->sources[i].text, strlen(desc->sources[i].text));
    for (size_t i = 0; i < desc->input_count; i++)
        append_counted(key, desc->inputs[i].attribute, desc->inputs[i].name, strlen(desc->inputs[i].name));
    for (uint32_t i = 0; i < partial->settings.count; i++) {
        const lr_entry *entry = partial->settings.entries[i];
        if (entry->setting != LR_SETTING_DEFINE) continue;
        append_counted(key, 0, entry->name, strlen(entry->name));
        append_counted(key, 0, entry->value, entry->size);
    }
}

static bool stage_mentions(const build *b, lr_stage stage, const char *word)
{
    for (size_t i = 0; i < b->desc->source_count; i++)
        if (b->desc->sources[i].stage == stage && lr_glsl_mentions(b->desc->sources[i].text, word)) return true;
    return false;
}

static void declare(const build *b, lr_glsl *glsl, lr_stage stage)
{
    if (stage == LR_STAGE_GEOMETRY && !stage_mentions(b, stage, "max_vertices")) {
        static const char *const inputs[] = {"points", "lines", "triangles"};
        int output = b->desc->geometry_output_mode;
        lr_glsl_print(glsl, "layout(%s) in;\nlayout(%s, max_vertices = %d) out;\n", inputs[b->form.pipeline->topology],
                      output == GL_POINTS       ? "points"
                      : output == GL_LINE_STRIP ? "line_strip"
                                                : "triangle_strip",
                      LR_MAX(b->desc->geometry_max_vertices, 1));
    }
    lr_glsl_declare_compatibility(glsl, stage, b->handing, !has(b->stages, LR_STAGE_VERTEX));
}

static bool attach_source(const build *b, const lr_shader_source *source, lr_error *error)
{
    lr_glsl declarations = {.context = b->gl->context}, glsl = declarations;
    declare(b, &declarations, source->stage);
    glsl.failed = declarations.failed;
    if (!glsl.failed) lr_glsl_translate(&glsl, source, b->settings, declarations.text.items);
    LR_LIST_FREE(b->gl->context, &declarations.text);
    return lr_gl_attach(b->form.program->name, source->stage, &glsl, name_or(source->name, b->name), error);
}

static void print_vertex_main(const build *b, lr_glsl *glsl)
{
    if (b->form.limits_w) lr_glsl_add(glsl, lr_glsl_pass_block);
    lr_glsl_add(glsl, "void main() {\n");
    if (b->handing) {
        lr_glsl_add(glsl, "lr_FrontColor = vec4(1.0); lr_FrontSecondaryColor = vec4(0.0); lr_FogFragCoord = 0.0;\n");
        for (int n = 0; n < LR_MAX_TEXCOORDS; n++)
            lr_glsl_print(glsl, "lr_TexCoord[%d] = vec4(0.0, 0.0, 0.0, 1.0);\n", n);
    }
    lr_glsl_add(glsl, LR_GLSL_USER_PREFIX "main();\n");
    if (b->handing && !stage_mentions(b, LR_STAGE_VERTEX, "gl_ClipVertex"))
        lr_glsl_add(glsl, "lr_ClipVertex = lr_ProjectionMatrixInverse * gl_Position;\n");
    if (b->form.limits_w) lr_glsl_add(glsl, lr_glsl_slice_clipping);
    lr_glsl_add(glsl, "}\n");
}

// Each stage's real main, which calls the user's if there is one.
static bool attach_main(const build *b, lr_stage stage, lr_error *error)
{
    lr_glsl glsl = {.context = b->gl->context};
    lr_glsl_print(&glsl, "#version %d core\n", stage >= LR_STAGE_TESS_CONTROL ? 400 : 330);
    if (stage <= LR_STAGE_FRAGMENT) declare(b, &glsl, stage);
    if (has(b->stages, stage)) lr_glsl_add(&glsl, "void " LR_GLSL_USER_PREFIX "main();\n");
    if (stage == LR_STAGE_FRAGMENT)
        lr_glsl_print_fragment(&glsl, &b->form);
    else if (stage != LR_STAGE_VERTEX)
        lr_glsl_add(&glsl, "void main() { " LR_GLSL_USER_PREFIX "main(); }\n");
    else if (has(b->stages, stage))
        print_vertex_main(b, &glsl);
    else
        lr_glsl_print_vertex(&glsl, &b->form);
    return lr_gl_attach(b->form.program->name, stage, &glsl, b->name, error);
}

// By the shader's own list, by OpenGL's or OpenSceneGraph's name for it, or else by its location.
static uint8_t attribute_for(const build *b, const char *name, int location)
{
    static const char *const names[] = {"Vertex", "Normal", "Color", "SecondaryColor", "FogCoord", "Tangent"};
    int attribute = LR_GENERIC0 + location;
    const char *stem = !strncmp(name, "lr_", 3) || !strncmp(name, "osg_", 4) ? strchr(name, '_') + 1 : "";
    for (size_t i = 0; i < LR_COUNT_OF(names); i++)
        if (!strcmp(stem, names[i])) attribute = (int)i;
    if (!strncmp(stem, "MultiTexCoord", 13)) attribute = LR_TEXCOORD0 + (stem[13] & 7);
    for (size_t i = 0; i < b->desc->input_count; i++)
        if (!strcmp(name, b->desc->inputs[i].name)) attribute = b->desc->inputs[i].attribute;
    return attribute == LR_GENERIC0 && !(b->form.pipeline->desc.layout.present >> attribute & 1) ? LR_POSITION
                                                                                                 : (uint8_t)attribute;
}

static void find_attributes(const build *b)
{
    lr_gl_program *program = b->form.program;
    GLint count, size;
    glGetProgramiv(program->name, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[256];
        GLenum type;
        glGetActiveAttrib(program->name, i, sizeof name, NULL, &size, &type, name);
        GLint location = glGetAttribLocation(program->name, name);
        if (location >= 0 && location < LR_GL_LOCATIONS) program->streams[location] = attribute_for(b, name, location);
    }
}

bool lr_gl_build_custom(lr_gl *gl, const lr_glsl_form *form, lr_error *error)
{
    const lr_pipeline *partial = form->pipeline;
    build b = {gl,    *form, lr_shader_desc_of(partial->shader), &partial->settings, partial->desc.own_stages,
               false, NULL};
    b.name = name_or(b.desc->name, "unnamed shader");
    b.handing =
        !has(b.stages, LR_STAGE_VERTEX) || !has(b.stages, LR_STAGE_FRAGMENT) || partial->desc.environment.planes_given;
    for (size_t i = 0; i < b.desc->source_count; i++) b.handing |= lr_glsl_uses_handed_names(b.desc->sources[i].text);
    if (has(b.stages, LR_STAGE_FRAGMENT)) {
        b.form.prologue = "lr_FragColor = vec4(1.0);\n" LR_GLSL_USER_PREFIX "main();\n";
        b.form.leaves_color = !stage_mentions(&b, LR_STAGE_FRAGMENT, "gl_FragColor") &&
                              !stage_mentions(&b, LR_STAGE_FRAGMENT, "gl_FragData");
    }
    for (size_t i = 0; i < b.desc->source_count; i++)
        if (lr_glsl_is_wanted(b.desc->sources[i].text, b.settings) && !attach_source(&b, &b.desc->sources[i], error))
            return false;
    for (lr_stage stage = 0; stage <= LR_STAGE_TESS_EVALUATION; stage++)
        if ((stage <= LR_STAGE_FRAGMENT || has(b.stages, stage)) && !attach_main(&b, stage, error)) return false;
    if (!lr_gl_link(form, b.name, error)) return false;
    if (has(b.stages, LR_STAGE_VERTEX)) find_attributes(&b);
    form->program->custom = lr_allocate_zeroed(gl->context, 1, sizeof(lr_gl_custom));
    return (form->program->custom && lr_gl_list_uniforms(gl->context, form->program->name, form->program->custom)) ||
           lr_fail_memory(error);
}

void lr_gl_free_custom(lr_context *context, lr_gl_custom *custom)
{
    if (!custom) return;
    for (size_t i = 0; i < custom->uniforms.count; i++) lr_free(context, custom->uniforms.items[i].name);
    LR_LIST_FREE(context, &custom->uniforms);
    lr_free(context, custom);
}

lr_texture lr_gl_sampling(const lr_pipeline *shading, const lr_sampler *sampler)
{
    lr_texture how = sampler->texture;
    if (!has(shading->desc.own_stages, LR_STAGE_FRAGMENT) || sampler->unit < 0) return how;
    const lr_texture *own = lr_settings_find(&shading->settings, LR_SETTING_TEXTURE, sampler->unit);
    how.kind = own->kind;
    if (own->wrap_s == LR_WRAP_CLAMP) how.wrap_s = LR_WRAP_EDGE;
    if (own->wrap_t == LR_WRAP_CLAMP) how.wrap_t = LR_WRAP_EDGE;
    if (own->wrap_r == LR_WRAP_CLAMP) how.wrap_r = LR_WRAP_EDGE;
    return how;
}

static void set_absent_attributes(const lr_gl_run *run, const lr_settings *settings)
{
    lr_color color = ((const lr_materials *)lr_settings_value(settings, LR_SETTING_MATERIAL, 0))->front.diffuse;
    for (GLuint location = 0; location < LR_GL_LOCATIONS; location++) {
        int source = run->program->streams[location];
        if (source == LR_GL_NO_STREAM || run->pool->buffers[source]) continue;
        if (source == LR_COLOR)
            glVertexAttrib4f(location, color.r, color.g, color.b, color.a);
        else
            glVertexAttrib4f(location, 0, 0, source == LR_NORMAL ? 1 : 0, 1);
    }
}

// Each instance is a call of its own, because its matrices are uniforms, which any stage may read.
static bool draw_instances(lr_gl *gl, const lr_gl_run *run, lr_gl_moment *moment, GLenum mode)
{
    for (uint32_t i = 0; i < run->command_count; i++) {
        const lr_gl_command *command = &gl->commands.items[run->first_command + i];
        moment->first_vertex = command->first_vertex;
        for (uint32_t k = 0; k < command->instance_count; k++) {
            moment->instance = command->first_instance + k;
            if (!lr_gl_set_uniforms(gl, run->program->custom, moment, true)) return false;
            if (run->program->takes_instances) lr_gl_point_at_instances(gl, run->program, moment->instance);
            lr_gl_draw_command(mode, command, run->program->takes_instances ? 1 : run->repeats);
        }
    }
    return true;
}

bool lr_gl_draw_custom(lr_gl *gl, const lr_draw_list *list, const lr_pass *pass, const lr_gl_run *run, GLenum mode)
{
    const lr_pipeline *partial = ((const lr_gl_pipeline *)run->state->pipeline->resident)->shading;
    const lr_settings *settings = &partial->settings;
    lr_gl_moment moment = {
        .list = list, .pass = pass, .settings = settings, .environment = &run->state->environment->values};
    moment.time_step = list->serial > 1 ? list->time - gl->previous_time : 0;
    set_absent_attributes(run, settings);
    if (has(partial->desc.own_stages, LR_STAGE_TESS_EVALUATION)) {
        glPatchParameteri(GL_PATCH_VERTICES, (GLint)partial->topology + 1);
        mode = GL_PATCHES;
    }
    if (partial->desc.own_stages != 1u << LR_STAGE_FRAGMENT &&
        !lr_settings_on(settings, LR_MODE_PROGRAM_POINT_SIZE, 0)) {
        glDisable(GL_PROGRAM_POINT_SIZE);
        glPointSize(LR_MAX(((const lr_points *)lr_settings_value(settings, LR_SETTING_POINTS, 0))->size, 1));
    }
    bool drawn = lr_gl_set_uniforms(gl, run->program->custom, &moment, false) && draw_instances(gl, run, &moment, mode);
    glEnable(GL_PROGRAM_POINT_SIZE);
    return drawn;
}
