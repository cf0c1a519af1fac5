// Sampler objects, shared by all the pipelines that sample alike. Each entry holds a name and a count of its users.
#include "gl/device.h"

static const uint64_t one_user = 1ull << 32;

static GLuint create_sampler(const lr_gl *gl, const lr_texture *how)
{
    GLuint name;
    glGenSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, how->wrap_s);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, how->wrap_t);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_R, how->wrap_r);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, how->min_filter);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, how->mag_filter);
    glSamplerParameterf(name, GL_TEXTURE_LOD_BIAS, how->lod_bias);
    lr_color border = how->border;
    glSamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, (float[]){border.r, border.g, border.b, border.a});
    if (gl->anisotropy && how->anisotropy > 1)
        glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY_EXT, how->anisotropy);
    if (how->compares) {
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, how->depth_compare);
    }
    return name;
}

bool lr_gl_take_sampler(lr_gl *gl, const lr_texture *how, struct lr_gl_sampler *sampler)
{
    const uint32_t modes[] = {how->wrap_s,     how->wrap_t,     how->wrap_r,
                              how->min_filter, how->mag_filter, how->compares ? how->depth_compare : 0};
    const float numbers[] = {how->border.r, how->border.g,   how->border.b,
                             how->border.a, how->anisotropy, how->lod_bias};
    sampler->key = lr_hash(modes, sizeof modes, lr_hash(numbers, sizeof numbers, 0));
    lr_map_value *entry = lr_map_insert(gl->context, &gl->samplers, sampler->key);
    if (!entry) return false;
    if (!entry->number) entry->number = create_sampler(gl, how);
    entry->number += one_user;
    sampler->name = (GLuint)entry->number;
    return true;
}

void lr_gl_give_sampler(lr_gl *gl, struct lr_gl_sampler sampler)
{
    lr_map_value *entry = lr_map_find(&gl->samplers, sampler.key);
    entry->number -= one_user;
    if (entry->number >= one_user) return;
    lr_map_remove(&gl->samplers, sampler.key);
    lr_egl_enter(gl->egl);
    glDeleteSamplers(1, &sampler.name);
    lr_egl_leave(gl->egl);
}
