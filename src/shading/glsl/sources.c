// Puts a shader's sources together with what stands in for the compatibility profile.
#include "shading/glsl/translate.h"

#include "shading/structure.h"

// OpenGL's numbers for what a geometry shader makes.
enum { MODE_POINTS = 0, MODE_LINE_STRIP = 3 };

static const char *name_or(const char *name, const char *otherwise) { return name && *name ? name : otherwise; }

static const lr_shader_desc *shader_of(const lr_settings *settings)
{
    const lr_shader *shader = lr_settings_shader(settings);
    return shader ? lr_shader_desc_of(shader) : NULL;
}

uint8_t lr_shader_stages(const lr_settings *settings)
{
    const lr_shader_desc *desc = shader_of(settings);
    uint8_t stages = 0;
    for (size_t i = 0; desc && i < desc->source_count; i++)
        if (lr_glsl_is_wanted(desc->sources[i].text, settings)) stages |= 1u << desc->sources[i].stage;
    return stages;
}

static bool stage_mentions(const lr_shader_plan *plan, lr_stage stage, const char *word)
{
    for (size_t i = 0; i < plan->desc->source_count; i++)
        if (plan->desc->sources[i].stage == stage && lr_glsl_mentions(plan->desc->sources[i].text, word)) return true;
    return false;
}

bool lr_stage_has_text(const lr_shader_plan *plan, lr_stage stage, const char *text)
{
    for (size_t i = 0; i < plan->desc->source_count; i++)
        if (plan->desc->sources[i].stage == stage && strstr(plan->desc->sources[i].text, text)) return true;
    return false;
}

lr_shader_plan lr_plan_shader(const lr_pipeline_desc *pipeline)
{
    lr_shader_plan plan = {shader_of(pipeline->settings), .pipeline = pipeline};
    plan.name = name_or(plan.desc->name, "unnamed shader");
    const bool has_fragment = lr_has_stage(pipeline->own_stages, LR_STAGE_FRAGMENT);
    plan.handing =
        !lr_has_stage(pipeline->own_stages, LR_STAGE_VERTEX) || !has_fragment || pipeline->environment.planes_given;
    plan.colors = *(const bool *)lr_settings_value(pipeline->settings, LR_SETTING_FLAT_SHADING, 0) ? LR_VARYING_FLAT
                                                                                                   : LR_VARYING_SMOOTH;
    bool writes_distances = false, declares_outputs = false;
    for (size_t i = 0; i < plan.desc->source_count; i++) {
        const char *text = plan.desc->sources[i].text;
        plan.handing |= lr_glsl_uses_handed_names(text);
        plan.colors = lr_glsl_color_interpolation(text, plan.colors);
        writes_distances |= lr_glsl_mentions(text, "gl_ClipDistance");
        declares_outputs |= plan.desc->sources[i].stage == LR_STAGE_FRAGMENT && lr_glsl_declares_outputs(text);
    }
    for (int n = 0; n < LR_MAX_CLIP_PLANES && writes_distances; n++)
        plan.clip_distances |=
            lr_mode_in_force(pipeline->settings, LR_MODE_CLIP_PLANE, n, pipeline->environment.planes_on >> n & 1) << n;
    const bool may_be_old = has_fragment && !declares_outputs;
    plan.indexed_outputs = may_be_old && stage_mentions(&plan, LR_STAGE_FRAGMENT, "gl_FragData");
    plan.own_outputs = has_fragment && !plan.indexed_outputs &&
                       !(may_be_old && stage_mentions(&plan, LR_STAGE_FRAGMENT, "gl_FragColor"));
    return plan;
}

const char *lr_source_name(const lr_shader_plan *plan, const lr_shader_source *source)
{
    return name_or(source->name, plan->name);
}

static void append_counted(lr_glsl *key, int kind, const void *bytes, size_t size)
{
    lr_glsl_append(key, (const char *)(int64_t[]){kind, (int64_t)size}, sizeof(int64_t[2]));
    lr_glsl_append(key, bytes, size);
}

// By contents, since a program outlives the shader that it was made for.
void lr_glsl_describe(lr_glsl *key, const lr_shader_plan *plan)
{
    const lr_shader_desc *desc = plan->desc;
    const lr_settings *settings = plan->pipeline->settings;
    const int64_t numbers[] = {desc->geometry_input_mode,
                               desc->geometry_output_mode,
                               desc->geometry_max_vertices,
                               plan->handing,
                               plan->colors,
                               (int64_t)desc->source_count,
                               (int64_t)desc->input_count,
                               (int64_t)desc->output_count};
    lr_glsl_append(key, (const char *)numbers, sizeof numbers);
    for (size_t i = 0; i < desc->source_count; i++)
        append_counted(key, desc->sources[i].stage, desc->sources[i].text, strlen(desc->sources[i].text));
    for (size_t i = 0; i < desc->input_count; i++)
        append_counted(key, desc->inputs[i].attribute, desc->inputs[i].name, strlen(desc->inputs[i].name));
    for (size_t i = 0; i < desc->output_count; i++)
        append_counted(key, desc->outputs[i].location, desc->outputs[i].name, strlen(desc->outputs[i].name));
    for (uint32_t i = 0; i < settings->count; i++) {
        const lr_entry *entry = settings->entries[i];
        if (entry->setting != LR_SETTING_DEFINE) continue;
        append_counted(key, 0, entry->name, strlen(entry->name));
        append_counted(key, 0, entry->value, entry->size);
    }
}

static void declare(lr_glsl *glsl, const lr_shader_plan *plan, lr_stage stage)
{
    if (stage == LR_STAGE_GEOMETRY && !stage_mentions(plan, stage, "max_vertices")) {
        static const char *const inputs[] = {"points", "lines", "triangles"};
        int output = plan->desc->geometry_output_mode;
        lr_glsl_print(glsl, "layout(%s) in;\nlayout(%s, max_vertices = %d) out;\n",
                      inputs[plan->pipeline->layout.topology],
                      output == MODE_POINTS       ? "points"
                      : output == MODE_LINE_STRIP ? "line_strip"
                                                  : "triangle_strip",
                      LR_MAX(plan->desc->geometry_max_vertices, 1));
    }
    lr_glsl_declare_compatibility(glsl, plan, stage);
    if (stage <= LR_STAGE_FRAGMENT && plan->back_end_declarations[stage])
        lr_glsl_add(glsl, plan->back_end_declarations[stage]);
}

bool lr_glsl_print_source(lr_glsl *glsl, const lr_shader_plan *plan, const lr_shader_source *source)
{
    if (!lr_glsl_is_wanted(source->text, plan->pipeline->settings)) return false;
    lr_glsl declarations = {.context = glsl->context};
    declare(&declarations, plan, source->stage);
    glsl->failed |= declarations.failed;
    if (!glsl->failed) lr_glsl_translate(glsl, source, plan->pipeline->settings, declarations.text.items);
    LR_LIST_FREE(glsl->context, &declarations.text);
    return true;
}

void lr_glsl_begin_main(lr_glsl *glsl, const lr_shader_plan *plan, lr_stage stage)
{
    lr_glsl_print(glsl, "#version %d core\n", stage >= LR_STAGE_TESS_CONTROL ? 400 : 330);
    if (stage <= LR_STAGE_FRAGMENT) declare(glsl, plan, stage);
    if (lr_has_stage(plan->pipeline->own_stages, stage)) lr_glsl_add(glsl, "void " LR_GLSL_USER_PREFIX "main();\n");
}

void lr_glsl_call_main(lr_glsl *glsl, const lr_shader_plan *plan, lr_stage stage)
{
    const bool hands_on = stage == LR_STAGE_VERTEX && plan->handing;
    if (stage == LR_STAGE_FRAGMENT) lr_glsl_add(glsl, "lr_FragColor = vec4(1.0);\n");
    if (hands_on) {
        lr_glsl_add(glsl, "lr_FrontColor = vec4(1.0); lr_FrontSecondaryColor = vec4(0.0); lr_FogFragCoord = 0.0;\n");
        for (int n = 0; n < LR_MAX_TEXCOORDS; n++)
            lr_glsl_print(glsl, "lr_TexCoord[%d] = vec4(0.0, 0.0, 0.0, 1.0);\n", n);
    }
    lr_glsl_add(glsl, LR_GLSL_USER_PREFIX "main();\n");
    if (hands_on)
        lr_glsl_add(glsl, "lr_FrontColor = clamp(lr_FrontColor, 0.0, 1.0);\n"
                          "lr_FrontSecondaryColor = clamp(lr_FrontSecondaryColor, 0.0, 1.0);\n");
    if (hands_on && !stage_mentions(plan, stage, "gl_ClipVertex"))
        lr_glsl_add(glsl, "lr_ClipVertex = lr_ProjectionMatrixInverse * gl_Position;\n");
}

// Location 0 is then the position's already, and a linker that gives it to an input means no alias of that.
static bool names_position(const lr_shader_plan *plan)
{
    const lr_stage stage = LR_STAGE_VERTEX;
    return !stage_mentions(plan, stage, "location") &&
           (stage_mentions(plan, stage, "gl_Vertex") || stage_mentions(plan, stage, "osg_Vertex") ||
            stage_mentions(plan, stage, "ftransform"));
}

// By the shader's own list, by OpenGL's or OpenSceneGraph's name for it, or else by its location.
int lr_attribute_for_input(const lr_shader_plan *plan, const char *name, int location)
{
    static const char *const names[] = {"Vertex", "Normal", "Color", "SecondaryColor", "FogCoord", "Tangent"};
    int attribute = -1;
    const char *stem = !strncmp(name, "lr_", 3) || !strncmp(name, "osg_", 4) ? strchr(name, '_') + 1 : "";
    for (size_t i = 0; i < LR_COUNT_OF(names); i++)
        if (!strcmp(stem, names[i])) attribute = (int)i;
    if (!strncmp(stem, "MultiTexCoord", 13)) attribute = LR_TEXCOORD0 + (stem[13] & 7);
    char own[LR_GLSL_NAME_SIZE];
    lr_name_in_state(name, own);
    for (size_t i = 0; i < plan->desc->input_count; i++)
        if (!strcmp(own, plan->desc->inputs[i].name)) attribute = plan->desc->inputs[i].attribute;
    if (attribute < 0 && (location || names_position(plan))) return LR_GENERIC0 + location;
    if (attribute >= 0 && attribute != LR_GENERIC0) return attribute;
    return plan->pipeline->layout.present >> LR_GENERIC0 & 1 ? LR_GENERIC0 : LR_POSITION;
}

lr_texture lr_sampling_under_shader(const lr_pipeline_desc *pipeline, const lr_sampler *sampler)
{
    lr_texture how = sampler->texture;
    if (!pipeline->own_stages || sampler->unit < 0) return how;
    const lr_texture *own = lr_settings_find(pipeline->settings, LR_SETTING_TEXTURE, sampler->unit);
    if (!lr_has_stage(pipeline->own_stages, LR_STAGE_FRAGMENT) &&
        lr_settings_on(pipeline->settings, lr_texture_mode(own->kind), sampler->unit))
        return how;
    how.kind = own->kind;
    how.compares = own->compares && own->images[0]->format == LR_PIXELS_DEPTH;
    if (own->wrap_s == LR_WRAP_CLAMP) how.wrap_s = LR_WRAP_EDGE;
    if (own->wrap_t == LR_WRAP_CLAMP) how.wrap_t = LR_WRAP_EDGE;
    if (own->wrap_r == LR_WRAP_CLAMP) how.wrap_r = LR_WRAP_EDGE;
    return how;
}
