// Sampler objects, shared by all the pipelines that sample alike.
#include "gl/device.h"

typedef struct sampler_key {
    uint32_t modes[6];
    float numbers[6];
} sampler_key;

typedef struct lr_gl_shared_sampler {
    sampler_key key;
    GLuint name;
    size_t users;
} lr_gl_shared_sampler;

static bool has_key(lr_map_value value, const void *key)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits, as for the hash.
    return memcmp(&((const lr_gl_shared_sampler *)value.pointer)->key, key, sizeof(sampler_key)) == 0;
}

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
    const sampler_key key = {
        {how->wrap_s, how->wrap_t, how->wrap_r, how->min_filter, how->mag_filter,
         how->compares ? how->depth_compare : 0},
        {how->border.r, how->border.g, how->border.b, how->border.a, how->anisotropy, how->lod_bias}};
    lr_map_value *entry = lr_table_insert(gl->context, &gl->samplers, lr_hash(&key, sizeof key, 0), has_key, &key);
    if (!entry) return false;
    lr_gl_shared_sampler *shared = entry->pointer;
    if (!shared) {
        if (!(entry->pointer = shared = lr_allocate(gl->context, 1, sizeof *shared))) return false;
        *shared = (lr_gl_shared_sampler){key, create_sampler(gl, how), 0};
    }
    shared->users++;
    sampler->shared = shared;
    sampler->name = shared->name;
    return true;
}

void lr_gl_give_sampler(lr_gl *gl, struct lr_gl_sampler sampler)
{
    lr_gl_shared_sampler *shared = sampler.shared;
    if (--shared->users) return;
    lr_table_remove(&gl->samplers, lr_hash(&shared->key, sizeof shared->key, 0), (lr_map_value){.pointer = shared});
    lr_free(gl->context, shared);
    if (!lr_gl_enter(gl, NULL)) return;
    glDeleteSamplers(1, &sampler.name);
    lr_gl_leave(gl);
}
