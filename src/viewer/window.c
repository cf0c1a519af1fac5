// Opens windows, and puts pictures in them.
#include "viewer/window.h"

#include "base/error.h"
#include "base/text.h"
#include "gl/gl.h"

#include <string.h>

static void give_hints(const lr_toolkit *toolkit, bool opengl)
{
    // The back ends draw off the screen, so the window needs only colours.
    const int hints[][2] = {
        {GLFW_VISIBLE, GLFW_FALSE},
        {GLFW_SCALE_TO_MONITOR, GLFW_TRUE},
        {GLFW_CLIENT_API, opengl ? GLFW_OPENGL_API : GLFW_NO_API},
        {GLFW_CONTEXT_VERSION_MAJOR, 3},
        {GLFW_CONTEXT_VERSION_MINOR, 3},
        {GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE},
        {GLFW_ALPHA_BITS, 0},
        {GLFW_DEPTH_BITS, 0},
        {GLFW_STENCIL_BITS, 0},
    };
    toolkit->glfwDefaultWindowHints();
    for (size_t i = 0; i < LR_COUNT_OF(hints); i++) toolkit->glfwWindowHint(hints[i][0], hints[i][1]);
    toolkit->glfwWindowHintString(GLFW_X11_CLASS_NAME, "larch");
    toolkit->glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "larch");
}

static const GLFWvidmode *screen_mode(const lr_toolkit *toolkit)
{
    GLFWmonitor *monitor = toolkit->glfwGetPrimaryMonitor();
    return monitor ? toolkit->glfwGetVideoMode(monitor) : NULL;
}

static bool prepare_painting(lr_window *window, lr_error *error)
{
    const lr_toolkit *toolkit = &window->toolkit;
    Display *display = toolkit->glfwGetX11Display();
    Window target = toolkit->glfwGetX11Window(window->handle);
    XWindowAttributes attributes;
    if (!display || !toolkit->XGetWindowAttributes(display, target, &attributes) || attributes.depth != 24 ||
        attributes.visual->red_mask != 0xFF0000)
        return lr_fail(error, LR_ERROR_DEVICE, "the CPU back end needs an X display with 24-bit colour");
    window->painter = toolkit->XCreateGC(display, target, 0, NULL);
    return window->painter || lr_fail_memory(error);
}

bool lr_window_open(lr_window *window, int width, int height, bool opengl, lr_error *error)
{
    const lr_toolkit *toolkit = &window->toolkit;
    if ((opengl && !lr_gl_claim_driver(error)) || !lr_toolkit_open(&window->toolkit, error)) return false;
    give_hints(toolkit, opengl);
    window->handle = toolkit->glfwCreateWindow(width, height, "larch", NULL, NULL);
    toolkit->glfwDefaultWindowHints();
    if (!window->handle)
        return lr_toolkit_fail(toolkit, opengl ? "cannot open a window with OpenGL 3.3" : "cannot open a window",
                               error);

    const GLFWvidmode *mode = screen_mode(toolkit);
    window->frame_time = 1.0 / (mode && mode->refreshRate >= 24 ? mode->refreshRate : 60);
    window->opengl = opengl;
    toolkit->glfwGetFramebufferSize(window->handle, &window->width, &window->height);
    if (!opengl) return prepare_painting(window, error);
    lr_window_hold(window);
    toolkit->glfwSwapInterval(1);
    lr_window_let_go(window);
    return true;
}

void lr_window_close(lr_window *window, lr_context *context)
{
    const lr_toolkit *toolkit = &window->toolkit;
    bool own = lr_toolkit_check_process(NULL);
    if (own && window->painter) toolkit->XFreeGC(toolkit->glfwGetX11Display(), window->painter);
    if (own && window->handle) toolkit->glfwDestroyWindow(window->handle);
    LR_LIST_FREE(context, &window->pixels);
    *window = (lr_window){.on_event = window->on_event, .user = window->user};
}

void lr_window_show(lr_window *window) { window->toolkit.glfwShowWindow(window->handle); }

void lr_window_set_title(lr_window *window, const char *title)
{
    char printable[256];
    lr_copy_printable(printable, sizeof printable, title);
    window->toolkit.glfwSetWindowTitle(window->handle, printable);
}

void lr_window_hold(lr_window *window)
{
    if (!window || !window->opengl || window->holds++ || !lr_toolkit_check_process(NULL)) return;
    window->previous = window->toolkit.glfwGetCurrentContext();
    window->toolkit.glfwMakeContextCurrent(window->handle);
}

void lr_window_let_go(lr_window *window)
{
    if (!window || !window->opengl || --window->holds || !lr_toolkit_check_process(NULL)) return;
    window->toolkit.glfwMakeContextCurrent(window->previous);
}

void lr_window_toggle_full_screen(lr_window *window)
{
    const lr_toolkit *toolkit = &window->toolkit;
    const GLFWvidmode *mode = screen_mode(toolkit);
    lr_rect *place = &window->windowed;
    if (toolkit->glfwGetWindowMonitor(window->handle)) {
        toolkit->glfwSetWindowMonitor(window->handle, NULL, place->x, place->y, place->width, place->height, 0);
    } else if (mode) {
        toolkit->glfwGetWindowPos(window->handle, &place->x, &place->y);
        toolkit->glfwGetWindowSize(window->handle, &place->width, &place->height);
        toolkit->glfwSetWindowMonitor(window->handle, toolkit->glfwGetPrimaryMonitor(), 0, 0, mode->width, mode->height,
                                      GLFW_DONT_CARE);
    }
}

bool lr_window_is_visible(const lr_window *window)
{
    return window->width > 0 && window->height > 0 &&
           !window->toolkit.glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED);
}

double lr_window_scale(const lr_window *window)
{
    float x, y;
    window->toolkit.glfwGetWindowContentScale(window->handle, &x, &y);
    return y > 1 ? y : 1;
}

// X wants the top row first, and blue first in each pixel.
static void flip_and_swap(uint8_t *pixels, size_t width, size_t height)
{
    for (size_t row = 0; row < (height + 1) / 2; row++) {
        uint8_t *low = pixels + 4 * width * row, *high = pixels + 4 * width * (height - 1 - row);
        for (size_t i = 0; i < 4 * width; i += 4) {
            uint32_t pair[2];
            memcpy(&pair[0], low + i, 4);
            memcpy(&pair[1], high + i, 4);
            for (int j = 0; j < 2; j++) pair[j] = (pair[j] & 0xFF00) | (pair[j] & 0xFF) << 16 | (pair[j] >> 16 & 0xFF);
            memcpy(low + i, &pair[1], 4);
            memcpy(high + i, &pair[0], 4);
        }
    }
}

static void paint(lr_window *window, int width, int height)
{
    const lr_toolkit *toolkit = &window->toolkit;
    XImage image = {.width = width,
                    .height = height,
                    .format = ZPixmap,
                    .data = (char *)window->pixels.items,
                    .byte_order = LSBFirst,
                    .bitmap_unit = 32,
                    .bitmap_pad = 32,
                    .depth = 24,
                    .bits_per_pixel = 32};
    Display *display = toolkit->glfwGetX11Display();
    toolkit->XInitImage(&image);
    toolkit->XPutImage(display, toolkit->glfwGetX11Window(window->handle), window->painter, &image, 0, 0, 0, 0,
                       (unsigned)width, (unsigned)height);
    // Waiting keeps frames from piling up on the way to a slow or remote display.
    toolkit->XSync(display, False);
}

bool lr_window_present(lr_window *window, lr_renderer *renderer, lr_error *error)
{
    lr_context *context = renderer->object.context;
    const int width = renderer->width, height = renderer->height;
    window->exposed = false;
    if (window->opengl) {
        lr_renderer_present(renderer, 0);
        window->toolkit.glfwSwapBuffers(window->handle);
        return true;
    }
    if (!LR_RESIZE(context, &window->pixels, 4 * (size_t)width * (size_t)height)) return lr_fail_memory(error);
    if (!lr_renderer_read_rgba(renderer, window->pixels.items, error)) return false;
    flip_and_swap(window->pixels.items, (size_t)width, (size_t)height);
    paint(window, width, height);
    return true;
}
