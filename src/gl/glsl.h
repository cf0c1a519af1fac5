// Writing GLSL, printing shading programs as GLSL, and compiling it.
#pragma once

#include "gl/device.h"

// Start one as {.context = context}. Once memory has run out it stays `failed`, so one check at the end is enough.
typedef struct lr_glsl {
    lr_context *context;
    LR_LIST(char) text; // Ends with a 0, which the count leaves out.
    bool failed;
} lr_glsl;

LR_PRINTF(2, 3) void lr_glsl_print(lr_glsl *glsl, const char *format, ...);
void lr_glsl_append(lr_glsl *glsl, const char *text, size_t length);
void lr_glsl_add(lr_glsl *glsl, const char *text);

// A pipeline's program, as one of its compiled forms.
typedef struct lr_glsl_form {
    const lr_pipeline *pipeline;
    bool hiding_edges; // It discards the inner edges of polygons that are drawn as outlines.
    bool limits_w;     // It clips at the pass's `greatest_w`.
    lr_gl_program *program;
    const char *prologue; // Statements that a fragment shader starts with, or NULL.
    bool leaves_color;    // Another part of the fragment shader writes it.
} lr_glsl_form;

// Decides where the form's attributes and uniforms go.
bool lr_glsl_plan(lr_context *context, const lr_glsl_form *form, lr_error *error);

// The declaration of a pass's uniforms, and the statement that ends a vertex shader whose form limits w.
extern const char lr_glsl_pass_block[], lr_glsl_slice_clipping[];

// Each appends a whole shader, but for its version and for what a partial program is handed.
void lr_glsl_print_vertex(lr_glsl *glsl, const lr_glsl_form *form);
void lr_glsl_print_fragment(lr_glsl *glsl, const lr_glsl_form *form);

// compile.c. Attaching frees the text. `name` is what an error calls the shader.
bool lr_gl_attach(GLuint program, lr_stage stage, lr_glsl *glsl, const char *name, lr_error *error);
bool lr_gl_link(const lr_glsl_form *form, const char *name, lr_error *error);
