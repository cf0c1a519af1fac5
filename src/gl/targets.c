// Framebuffers: the screen's, those of target images, and reading the screen back.
#include "gl/device.h"

#include "image/image.h"

static void allocate_buffer(lr_gl *gl, GLuint *buffer, GLenum format, int samples, int width, int height)
{
    if (!*buffer) glGenRenderbuffers(1, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, width, height);
    gl->allocated = true;
}

static void add_buffer(lr_gl *gl, GLuint *buffer, GLenum attachment, GLenum format, int samples)
{
    allocate_buffer(gl, buffer, format, samples, gl->screen.width, gl->screen.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *buffer);
}

static bool is_complete(int width, int height, lr_error *error)
{
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           lr_fail(error, LR_ERROR_DEVICE, "OpenGL cannot draw into a picture of %d by %d pixels", width, height);
}

static void free_screen(lr_gl_screen *screen)
{
    glDeleteFramebuffers(2, (GLuint[]){screen->framebuffer, screen->kept});
    glDeleteRenderbuffers(
        5, (GLuint[]){screen->color, screen->depth, screen->ids, screen->kept_color, screen->kept_depth});
    *screen = (lr_gl_screen){0};
}

static bool create_screen(lr_gl *gl, lr_error *error)
{
    lr_gl_screen *screen = &gl->screen;
    glGenFramebuffers(1, &screen->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, screen->framebuffer);
    add_buffer(gl, &screen->color, GL_COLOR_ATTACHMENT0, GL_RGBA8, screen->samples);
    add_buffer(gl, &screen->depth, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, screen->samples);
    if (screen->has_ids) add_buffer(gl, &screen->ids, GL_COLOR_ATTACHMENT1, GL_R32UI, 1);
    glDrawBuffers(screen->has_ids ? 2 : 1, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    if (!is_complete(screen->width, screen->height, error)) return false;
    if (screen->samples == 1 && !screen->keeps_depth) return true;

    glGenFramebuffers(1, &screen->kept);
    glBindFramebuffer(GL_FRAMEBUFFER, screen->kept);
    add_buffer(gl, &screen->kept_color, GL_COLOR_ATTACHMENT0, GL_RGBA8, 1);
    if (screen->keeps_depth) add_buffer(gl, &screen->kept_depth, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 1);
    return is_complete(screen->width, screen->height, error);
}

bool lr_gl_size_screen(lr_gl *gl, const lr_draw_list *list, lr_error *error)
{
    lr_gl_screen *screen = &gl->screen;
    lr_gl_screen wanted = {
        .width = list->width, .height = list->height, .has_ids = list->ids, .keeps_depth = list->keep_depth};
    wanted.samples = list->ids ? 1 : LR_CLAMP(list->samples, 1, gl->max_samples);
    if (screen->width != wanted.width || screen->height != wanted.height || screen->samples != wanted.samples ||
        screen->has_ids != wanted.has_ids || screen->keeps_depth != wanted.keeps_depth) {
        if (LR_MAX(list->width, list->height) > gl->max_side)
            return lr_fail(error, LR_ERROR_LIMIT, "%s draws at most %d pixels a side", gl->name, gl->max_side);
        free_screen(screen);
        *screen = wanted;
        if (!create_screen(gl, error)) {
            free_screen(screen);
            return false;
        }
    }
    screen->resolved = false;
    if (!screen->has_ids) return true;
    glBindFramebuffer(GL_FRAMEBUFFER, screen->framebuffer);
    lr_gl_unmask(gl);
    glClearBufferuiv(GL_COLOR, 1, (GLuint[4]){0});
    return true;
}

// One depth buffer, as large as the largest, serves all the targets that bring none.
static void attach_spare_depth(lr_gl *gl, const lr_image *image)
{
    if (image->width > gl->target_depth_width || image->height > gl->target_depth_height) {
        gl->target_depth_width = LR_MAX(gl->target_depth_width, image->width);
        gl->target_depth_height = LR_MAX(gl->target_depth_height, image->height);
        allocate_buffer(gl, &gl->target_depth, GL_DEPTH24_STENCIL8, 1, gl->target_depth_width, gl->target_depth_height);
    }
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, gl->target_depth);
}

bool lr_gl_bind_target(lr_gl *gl, const lr_pass *pass, lr_error *error)
{
    if (!pass->color && !pass->depth) {
        glBindFramebuffer(GL_FRAMEBUFFER, gl->screen.framebuffer);
        return true;
    }
    GLuint color = pass->color ? lr_gl_texture_to_draw(gl, pass->color) : 0;
    GLuint depth = pass->depth ? lr_gl_texture_to_draw(gl, pass->depth) : 0;
    if ((pass->color && !color) || (pass->depth && !depth)) return lr_fail_memory(error);
    const lr_image *image = (pass->color ? pass->color : pass->depth)->images[0];
    glBindFramebuffer(GL_FRAMEBUFFER, gl->target_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
    if (depth)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    else
        attach_spare_depth(gl, image);
    glDrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glReadBuffer(GL_NONE);
    return is_complete(image->width, image->height, error);
}

static void copy_screen(lr_gl *gl, GLuint from, GLuint to, GLbitfield buffers)
{
    int width = gl->screen.width, height = gl->screen.height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    lr_gl_unmask(gl);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
}

void lr_gl_keep_depth(lr_gl *gl) { copy_screen(gl, gl->screen.framebuffer, gl->screen.kept, GL_DEPTH_BUFFER_BIT); }

// The framebuffer that has one colour for each pixel.
static GLuint resolve(lr_gl *gl)
{
    lr_gl_screen *screen = &gl->screen;
    if (screen->samples == 1) return screen->framebuffer;
    if (!screen->resolved) copy_screen(gl, screen->framebuffer, screen->kept, GL_COLOR_BUFFER_BIT);
    screen->resolved = true;
    return screen->kept;
}

void lr_gl_copy_screen(lr_gl *gl, GLuint framebuffer)
{
    if (gl->screen.framebuffer) copy_screen(gl, resolve(gl), framebuffer, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void lr_gl_read_pixels(const lr_gl *gl, GLuint framebuffer, GLenum format, GLenum type, void *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadBuffer(format == GL_RED_INTEGER ? GL_COLOR_ATTACHMENT1 : GL_COLOR_ATTACHMENT0);
    glReadPixels(0, 0, gl->screen.width, gl->screen.height, format, type, pixels);
}

bool lr_gl_read_screen(lr_gl *gl, lr_readback what, void *pixels, lr_error *error)
{
    static const GLenum formats[][2] = {
        [LR_READ_RGBA] = {GL_RGBA, GL_UNSIGNED_BYTE},
        [LR_READ_RGB] = {GL_RGB, GL_UNSIGNED_BYTE},
        [LR_READ_DEPTH] = {GL_DEPTH_COMPONENT, GL_FLOAT},
        [LR_READ_IDS] = {GL_RED_INTEGER, GL_UNSIGNED_INT},
    };
    const lr_gl_screen *screen = &gl->screen;
    if (!screen->framebuffer || (what == LR_READ_DEPTH && !screen->keeps_depth) ||
        (what == LR_READ_IDS && !screen->has_ids))
        return lr_fail(error, LR_ERROR_ARGUMENT, "no picture of that kind has been drawn");
    lr_gl_read_pixels(gl, what == LR_READ_DEPTH ? screen->kept : resolve(gl), formats[what][0], formats[what][1],
                      pixels);
    return true;
}

void lr_gl_free_targets(lr_gl *gl)
{
    free_screen(&gl->screen);
    glDeleteFramebuffers(1, &gl->target_framebuffer);
    glDeleteFramebuffers(2, gl->copy_framebuffers);
    glDeleteRenderbuffers(1, &gl->target_depth);
}
