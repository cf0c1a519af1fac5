// Sets a user's uniforms, converting each value to the type that the shader declares.
#include "gl/custom.h"

#include <math.h>
#include <string.h>

typedef enum scalar { FLOATS, INTEGERS, UNSIGNED } scalar;

typedef struct shape {
    GLenum type;
    uint8_t scalar, rows, columns;
} shape;

// Whatever is not listed is a sampler.
static shape shape_of(GLenum type)
{
    static const shape shapes[] = {
        {GL_FLOAT, FLOATS, 1, 1},
        {GL_FLOAT_VEC2, FLOATS, 2, 1},
        {GL_FLOAT_VEC3, FLOATS, 3, 1},
        {GL_FLOAT_VEC4, FLOATS, 4, 1},
        {GL_BOOL, FLOATS, 1, 1},
        {GL_BOOL_VEC2, FLOATS, 2, 1},
        {GL_BOOL_VEC3, FLOATS, 3, 1},
        {GL_BOOL_VEC4, FLOATS, 4, 1},
        {GL_INT_VEC2, INTEGERS, 2, 1},
        {GL_INT_VEC3, INTEGERS, 3, 1},
        {GL_INT_VEC4, INTEGERS, 4, 1},
        {GL_UNSIGNED_INT, UNSIGNED, 1, 1},
        {GL_UNSIGNED_INT_VEC2, UNSIGNED, 2, 1},
        {GL_UNSIGNED_INT_VEC3, UNSIGNED, 3, 1},
        {GL_UNSIGNED_INT_VEC4, UNSIGNED, 4, 1},
        {GL_FLOAT_MAT2, FLOATS, 2, 2},
        {GL_FLOAT_MAT2x3, FLOATS, 3, 2},
        {GL_FLOAT_MAT2x4, FLOATS, 4, 2},
        {GL_FLOAT_MAT3x2, FLOATS, 2, 3},
        {GL_FLOAT_MAT3, FLOATS, 3, 3},
        {GL_FLOAT_MAT3x4, FLOATS, 4, 3},
        {GL_FLOAT_MAT4x2, FLOATS, 2, 4},
        {GL_FLOAT_MAT4x3, FLOATS, 3, 4},
        {GL_FLOAT_MAT4, FLOATS, 4, 4},
    };
    for (size_t i = 0; i < LR_COUNT_OF(shapes); i++)
        if (shapes[i].type == type) return shapes[i];
    return (shape){type, INTEGERS, 1, 1};
}

bool lr_gl_list_uniforms(lr_context *context, GLuint program, lr_gl_custom *custom)
{
    GLint count;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[256];
        GLsizei length;
        lr_gl_uniform uniform = {0};
        glGetActiveUniform(program, i, sizeof name, &length, &uniform.count, &uniform.type, name);
        uniform.location = glGetUniformLocation(program, name);
        if (uniform.location < 0 || !strncmp(name, "lr_sampler", strlen("lr_sampler"))) continue;
        glGetUniformfv(program, uniform.location, uniform.initial);
        uniform.built_in = lr_gl_find_built_in(name);
        if (length > 3 && !strcmp(name + length - 3, "[0]")) name[length - 3] = 0;
        size_t prefix = strlen(LR_GLSL_USER_PREFIX);
        uniform.name = lr_copy_string(context, strncmp(name, LR_GLSL_USER_PREFIX, prefix) ? name : name + prefix);
        if (uniform.name && LR_PUSH(context, &custom->uniforms, uniform)) continue;
        lr_free(context, uniform.name);
        return false;
    }
    return true;
}

typedef union number {
    GLfloat real;
    GLint integer;
    GLuint natural;
} number;

static void upload(const lr_gl_uniform *uniform, shape of, const number *values)
{
    const PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const PFNGLUNIFORM1IVPROC integers[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    const PFNGLUNIFORM1UIVPROC naturals[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
    const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {{glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
                                                      {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
                                                      {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    if (of.columns > 1)
        matrices[of.columns - 2][of.rows - 2](uniform->location, uniform->count, GL_FALSE, &values->real);
    else if (of.scalar == FLOATS)
        floats[of.rows - 1](uniform->location, uniform->count, &values->real);
    else if (of.scalar == INTEGERS)
        integers[of.rows - 1](uniform->location, uniform->count, &values->integer);
    else
        naturals[of.rows - 1](uniform->location, uniform->count, &values->natural);
}

static number convert(double value, scalar to)
{
    if (to == FLOATS) return (number){.real = (float)value};
    if (to == INTEGERS) return (number){.integer = (GLint)fmin(fmax(value, INT32_MIN), INT32_MAX)};
    return (number){.natural = (GLuint)fmin(fmax(value, 0), UINT32_MAX)};
}

static void element_value(const lr_gl_uniform *uniform, const lr_entry *entry, const lr_gl_moment *moment, size_t i,
                          double value[16])
{
    lr_gl_built_in built_in = uniform->built_in;
    if (entry) {
        const lr_uniform *given = (const lr_uniform *)entry->value;
        if (i < given->count)
            memcpy(value, lr_uniform_values(entry) + i * given->components, given->components * sizeof *value);
    } else if (built_in.name) {
        built_in.index = (built_in.index + i) % LR_MAX_LIGHTS;
        lr_gl_built_in_value(built_in, moment, value);
    } else {
        for (int k = 0; k < 16; k++) value[k] = uniform->initial[k];
    }
}

bool lr_gl_set_uniforms(lr_gl *gl, const lr_gl_custom *custom, const lr_gl_moment *moment, bool per_instance)
{
    for (size_t u = 0; u < custom->uniforms.count; u++) {
        const lr_gl_uniform *uniform = &custom->uniforms.items[u];
        if (uniform->built_in.per_instance != per_instance) continue;
        const lr_entry *entry = lr_settings_named(moment->settings, LR_SETTING_UNIFORM, uniform->name);
        // An array that no state sets keeps the values that its shader gives it.
        if (!entry && !uniform->built_in.name && uniform->count > 1) continue;
        shape of = shape_of(uniform->type);
        size_t size = (size_t)of.rows * of.columns;
        if (!LR_RESERVE(gl->context, &gl->scratch, size * uniform->count * sizeof(number))) return false;
        number *numbers = (number *)gl->scratch.items;
        for (size_t i = 0; i < (size_t)uniform->count; i++) {
            double value[16] = {0};
            element_value(uniform, entry, moment, i, value);
            for (size_t k = 0; k < size; k++) numbers[i * size + k] = convert(value[k], of.scalar);
        }
        upload(uniform, of, numbers);
    }
    return true;
}
