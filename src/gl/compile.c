// Compiles and links GLSL, and turns the driver's complaints into errors that name the shader and the line.
#include "base/text.h"
#include "gl/glsl.h"
#include <stdlib.h>
#include <string.h>

// Cuts the log down to its first error.
static const char *first_error(char *log)
{
    char *line = strstr(log, "error");
    if (!line) line = log;
    while (line > log && line[-1] != '\n') line--;
    line[strcspn(line, "\n")] = 0;
    return line;
}

// Mesa writes "0:12(5): error: ", NVIDIA "0(12) : error ", and others "ERROR: 0:12: ".
static bool fail_to_compile(char *log, const char *stage, const char *name, lr_error *error)
{
    const char *message = first_error(log), *number = strpbrk(message, "0123456789");
    char *end = NULL;
    unsigned long line = number && (number[1] == ':' || number[1] == '(') ? strtoul(number + 2, &end, 10) : 0;
    const char *rest = line ? strstr(end, ": ") : NULL;
    lr_fail(error, LR_ERROR_DEVICE, "the %s shader does not compile: %s", stage, rest ? rest + 2 : message);
    if (line) lr_error_at(error, "line", line);
    return lr_error_in_file(error, name);
}

bool lr_gl_attach(GLuint program, lr_stage stage, lr_glsl *glsl, const char *name, lr_error *error)
{
    static const struct {
        GLenum type;
        const char *name;
    } stages[] = {
        [LR_STAGE_VERTEX] = {GL_VERTEX_SHADER, "vertex"},
        [LR_STAGE_FRAGMENT] = {GL_FRAGMENT_SHADER, "fragment"},
        [LR_STAGE_GEOMETRY] = {GL_GEOMETRY_SHADER, "geometry"},
        [LR_STAGE_TESS_CONTROL] = {GL_TESS_CONTROL_SHADER, "tessellation control"},
        [LR_STAGE_TESS_EVALUATION] = {GL_TESS_EVALUATION_SHADER, "tessellation evaluation"},
    };
    GLuint shader = glsl->failed ? 0 : glCreateShader(stages[stage].type);
    if (shader) glShaderSource(shader, 1, (const char *[]){glsl->text.items}, NULL);
    LR_LIST_FREE(glsl->context, &glsl->text);
    if (glsl->failed) return lr_fail_memory(error);
    if (!shader)
        return lr_fail(error, LR_ERROR_DEVICE, "the driver has no %s shaders", stages[stage].name) ||
               lr_error_in_file(error, name);

    GLint compiled;
    char log[4096] = "";
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        glAttachShader(program, shader);
    else
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader);
    return compiled || fail_to_compile(log, stages[stage].name, name, error);
}

static void bind_block(GLuint program, const char *name, GLuint binding)
{
    GLuint block = glGetUniformBlockIndex(program, name);
    if (block != GL_INVALID_INDEX) glUniformBlockBinding(program, block, binding);
}

bool lr_gl_link(const lr_glsl_form *form, const char *name, lr_error *error)
{
    GLuint program = form->program->name;
    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[4096] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        lr_fail(error, LR_ERROR_DEVICE, "the shader does not link: %s", first_error(log));
        return lr_error_in_file(error, name);
    }
    bind_block(program, "lr_Pass", LR_GL_PASS_BLOCK);
    bind_block(program, "lr_Batch", LR_GL_BATCH_BLOCK);
    glUseProgram(program);
    if (form->program->takes_materials) glUniform1i(glGetUniformLocation(program, "lr_materials"), LR_GL_MATERIAL_UNIT);
    for (uint32_t i = 0; i < form->pipeline->sampler_count; i++) {
        char sampler[32];
        lr_print(sampler, sizeof sampler, "lr_sampler%u", i);
        glUniform1i(glGetUniformLocation(program, sampler), (GLint)lr_gl_unit_of(&form->pipeline->samplers[i]));
    }
    return true;
}
