// An OpenGL context with no window and no display, on an EGL device.
#include "gl/device.h"

#include <epoxy/egl.h>

typedef struct binding {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} binding;

struct lr_egl {
    EGLDisplay display;
    EGLContext context;
    binding previous;
    int depth; // Calls nest.
};

// The display is never terminated, because every context in the process shares it.
static bool create_on(struct lr_egl *egl, EGLenum platform, void *device)
{
    const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    egl->display = eglGetPlatformDisplayEXT(platform, device, NULL);
    if (!egl->display || !eglInitialize(egl->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    egl->context = eglCreateContext(egl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    return egl->context;
}

static bool create_on_best_device(struct lr_egl *egl)
{
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!extensions) return false;
    EGLDeviceEXT devices[32];
    EGLint count = 0;
    if (epoxy_extension_in_string(extensions, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(LR_COUNT_OF(devices), devices, &count);
    for (int software = 0; software < 2; software++) {
        for (int i = 0; i < count; i++) {
            const char *own = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
            bool is_software = own && epoxy_extension_in_string(own, "EGL_MESA_device_software");
            if (is_software == software && create_on(egl, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
        }
    }
    return epoxy_extension_in_string(extensions, "EGL_MESA_platform_surfaceless") &&
           create_on(egl, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

struct lr_egl *lr_egl_create(lr_context *context, lr_error *error)
{
    struct lr_egl *egl = lr_allocate_zeroed(context, 1, sizeof *egl);
    if (!egl) {
        lr_fail_memory(error);
        return NULL;
    }
    if (!epoxy_has_egl() || !create_on_best_device(egl)) {
        lr_fail(error, LR_ERROR_DEVICE, "no EGL device offers OpenGL 3.3; the CPU back end needs none");
        lr_free(context, egl);
        return NULL;
    }
    lr_egl_enter(egl);
    if (eglGetCurrentContext() == egl->context) return egl;
    lr_fail(error, LR_ERROR_DEVICE, "this thread cannot use EGL, perhaps because a window's context is current on it");
    lr_egl_destroy(context, egl);
    return NULL;
}

void lr_egl_enter(struct lr_egl *egl)
{
    if (!egl || egl->depth++) return;
    egl->previous = (binding){.context = eglGetCurrentContext()};
    if (egl->previous.context == egl->context) return;
    egl->previous.display = eglGetCurrentDisplay();
    egl->previous.draw = eglGetCurrentSurface(EGL_DRAW);
    egl->previous.read = eglGetCurrentSurface(EGL_READ);
    eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context);
}

// Left current, the context would keep this thread from making a window's context current.
void lr_egl_leave(struct lr_egl *egl)
{
    if (!egl || --egl->depth || egl->previous.context == egl->context) return;
    binding previous = egl->previous;
    eglMakeCurrent(previous.context ? previous.display : egl->display, previous.draw, previous.read, previous.context);
}

void lr_egl_destroy(lr_context *context, struct lr_egl *egl)
{
    if (!egl) return;
    eglDestroyContext(egl->display, egl->context);
    lr_free(context, egl);
}
