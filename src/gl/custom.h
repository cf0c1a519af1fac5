// Users' own GLSL, written for the core profile or for the compatibility profile.
#pragma once

#include "gl/glsl.h"

// What a uniform's value may depend on.
typedef struct lr_gl_moment {
    const lr_draw_list *list;
    const lr_pass *pass;
    const lr_settings *settings;
    const lr_environment *environment;
    double time_step;
    uint32_t instance, first_vertex;
} lr_gl_moment;

// One of the uniforms that OpenGL or OpenSceneGraph used to supply.
typedef struct lr_gl_built_in {
    uint8_t name, index, field; // 0 for none.
    bool inverse, transpose;
    bool per_instance;
} lr_gl_built_in;

typedef struct lr_gl_uniform {
    char *name; // As a state names it.
    GLint location, count;
    GLenum type;
    lr_gl_built_in built_in;
    float initial[16]; // Of its first element.
} lr_gl_uniform;

typedef struct lr_gl_custom {
    LR_LIST(lr_gl_uniform) uniforms;
} lr_gl_custom;

// translate.c. Appends the source for the core profile, with its lines where they were and its main renamed.
// `declarations` are to come before its code.
void lr_glsl_translate(lr_glsl *glsl, const lr_shader_source *source, const lr_settings *settings,
                       const char *declarations);

// Whether the defines that the source's `#pragma requires` names are all there.
bool lr_glsl_is_wanted(const char *text, const lr_settings *settings);

// Whether the word is in the text, outside comments.
bool lr_glsl_mentions(const char *text, const char *word);

// What translation puts before the user's names that the core profile has taken.
#define LR_GLSL_USER_PREFIX "lr_user_"

// compatibility.c. Declares, as lr_Name, each gl_Name that a stage has lost. Stages hand their built-in varyings on
// only if `handing`, since those count against a geometry shader's limits.
void lr_glsl_declare_compatibility(lr_glsl *glsl, lr_stage stage, bool handing, bool two_sided);
bool lr_glsl_is_compatibility_name(const char *name, size_t length);
bool lr_glsl_uses_handed_names(const char *text);

// built_ins.c. A matrix comes column by column, as wide as its uniform.
lr_gl_built_in lr_gl_find_built_in(const char *name);
void lr_gl_built_in_value(lr_gl_built_in which, const lr_gl_moment *at, double value[16]);

// uniforms.c
bool lr_gl_list_uniforms(lr_context *context, GLuint program, lr_gl_custom *custom);
bool lr_gl_set_uniforms(lr_gl *gl, const lr_gl_custom *custom, const lr_gl_moment *moment, bool per_instance);

// custom.c
uint8_t lr_gl_own_stages(const lr_pipeline *pipeline);
// Appends all that a user's shader adds to a partial program, as a key for the result.
void lr_gl_describe_custom(lr_glsl *key, const lr_pipeline *partial);
bool lr_gl_build_custom(lr_gl *gl, const lr_glsl_form *form, lr_error *error);
void lr_gl_free_custom(lr_context *context, lr_gl_custom *custom);

// A user's fragment shader samples a texture as its own kind, and cannot clamp coordinates as a program does.
lr_texture lr_gl_sampling(const lr_pipeline *shading, const lr_sampler *sampler);

// False when memory runs out.
bool lr_gl_draw_custom(lr_gl *gl, const lr_draw_list *list, const lr_pass *pass, const lr_gl_run *run, GLenum mode);
