// From GLFW's callbacks to events.
#include "viewer/window.h"

#include "base/text.h"
#include "platform/system.h"
#include "viewer/toolkit.h"

#include <math.h>

static const double double_click_seconds = 0.4;
static const double click_pixels = 4; // How far the pointer may stray, before the desktop's scaling.

static lr_window *window_of(GLFWwindow *handle) { return lr_glfw.glfwGetWindowUserPointer(handle); }

static void send(lr_window *window, lr_event event)
{
    event.modifiers = window->pointer.modifiers;
    if (event.kind != LR_EVENT_RESIZE) {
        event.x = window->pointer.x;
        event.y = window->pointer.y;
    }
    window->on_event(window->user, &event);
}

static int modifiers_of(int bits)
{
    return (bits & GLFW_MOD_SHIFT ? LR_SHIFT : 0) | (bits & GLFW_MOD_CONTROL ? LR_CONTROL : 0) |
           (bits & GLFW_MOD_ALT ? LR_ALT : 0);
}

// 0 for a key that types a character, which comes as an event of its own, in the user's layout.
static int named_key(int key)
{
    if (key >= GLFW_KEY_ESCAPE && key <= GLFW_KEY_END) return LR_KEY_ESCAPE + (key - GLFW_KEY_ESCAPE);
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return LR_KEY_F1 + (key - GLFW_KEY_F1);
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT) return LR_KEY_SHIFT;
    if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL) return LR_KEY_CONTROL;
    if (key == GLFW_KEY_LEFT_ALT || key == GLFW_KEY_RIGHT_ALT) return LR_KEY_ALT;
    return key == GLFW_KEY_KP_ENTER ? LR_KEY_ENTER : 0;
}

// What a key types with no modifier, or 0. In a layout of another script the letters count as those of a US keyboard,
// as they do in other programs' shortcuts. GLFW numbers the keys that type by their ASCII there.
static int plain_character(int key, int scancode)
{
    enum { END_OF_LATIN = 0x250 };
    if (key == GLFW_KEY_SPACE) return ' ';
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return '0' + (key - GLFW_KEY_KP_0);
    const char *name = lr_glfw.glfwGetKeyName(key, scancode);
    uint32_t character = 0;
    if (!name || !lr_utf8_decode(name, name + strlen(name), &character)) return 0;
    bool is_letter = key >= GLFW_KEY_A && key <= GLFW_KEY_Z;
    return character >= END_OF_LATIN && is_letter ? lr_lower_case((char)key) : (int)character;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers)
{
    lr_window *window = window_of(handle);
    int named = named_key(key), plain = named ? named : plain_character(key, scancode);
    // X reports the modifiers as they were before the key, so a modifier's own key is added or taken away here.
    int own = named >= LR_KEY_SHIFT ? LR_SHIFT << (named - LR_KEY_SHIFT) : 0;
    window->pointer.modifiers = (modifiers_of(modifiers) & ~own) | (action == GLFW_RELEASE ? 0 : own);
    if (!plain) return;
    if (action != GLFW_REPEAT)
        send(window,
             (lr_event){.kind = action == GLFW_PRESS ? LR_EVENT_KEY_DOWN : LR_EVENT_KEY_UP, .plain_key = plain});
    // GLFW gives no character for a chord.
    bool is_chord = modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT);
    if (action != GLFW_RELEASE && !own && (named || is_chord))
        send(window, (lr_event){.kind = LR_EVENT_KEY, .key = plain});
}

// Windows reports AltGr, with which many layouts type [ or @, as Control and Alt.
static void on_character(GLFWwindow *handle, unsigned character)
{
    lr_window *window = window_of(handle);
    window->pointer.modifiers &= LR_SHIFT;
    send(window, (lr_event){.kind = LR_EVENT_KEY, .key = (int)character});
}

// GLFW counts from the upper left corner. The pointer is put at the centre of its pixel.
static void place_pointer(lr_window *window, double x, double y)
{
    window->pointer.x = x + 0.5;
    window->pointer.y = window->height - y - 0.5;
}

static void on_move(GLFWwindow *handle, double x, double y)
{
    lr_window *window = window_of(handle);
    lr_pointer before = window->pointer;
    place_pointer(window, x, y);
    double dx = window->pointer.x - before.x, dy = window->pointer.y - before.y;
    window->pointer.travel += hypot(dx, dy);
    send(window, (lr_event){.kind = LR_EVENT_MOVE, .button = before.held, .dx = dx, .dy = dy});
}

static void send_any_click(lr_window *window, lr_button button)
{
    lr_pointer *pointer = &window->pointer;
    double now = lr_clock_seconds(), reach = click_pixels * lr_window_scale(window);
    if (pointer->travel > reach) return;
    bool second = button == pointer->clicked && now - pointer->click_time < double_click_seconds &&
                  hypot(pointer->x - pointer->click_x, pointer->y - pointer->click_y) <= reach;
    pointer->clicked = second ? LR_BUTTON_NONE : button;
    pointer->click_time = now;
    pointer->click_x = pointer->x;
    pointer->click_y = pointer->y;
    send(window, (lr_event){.kind = second ? LR_EVENT_DOUBLE_CLICK : LR_EVENT_CLICK, .button = button});
}

static void on_button(GLFWwindow *handle, int number, int action, int modifiers)
{
    if (number > GLFW_MOUSE_BUTTON_MIDDLE) return;
    lr_window *window = window_of(handle);
    lr_button button = (lr_button)(LR_BUTTON_LEFT + number);
    bool was_held = window->pointer.held == button;
    window->pointer.modifiers = modifiers_of(modifiers);
    if (action == GLFW_PRESS) {
        window->pointer.held = button;
        window->pointer.travel = 0;
    } else if (was_held) {
        window->pointer.held = LR_BUTTON_NONE;
    }
    send(window, (lr_event){.kind = action == GLFW_PRESS ? LR_EVENT_PRESS : LR_EVENT_RELEASE, .button = button});
    if (action != GLFW_PRESS && was_held) send_any_click(window, button);
}

static void on_scroll(GLFWwindow *handle, double dx, double dy)
{
    send(window_of(handle), (lr_event){.kind = LR_EVENT_SCROLL, .dx = dx, .dy = dy});
}

static void on_drop(GLFWwindow *handle, int count, const char **files)
{
    send(window_of(handle), (lr_event){.kind = LR_EVENT_DROP, .files = files, .file_count = (size_t)count});
}

static void on_resize(GLFWwindow *handle, int width, int height)
{
    lr_window *window = window_of(handle);
    window->pointer.y += height - window->height;
    window->width = width;
    window->height = height;
    window->exposed = true;
    send(window, (lr_event){.kind = LR_EVENT_RESIZE, .x = width, .y = height});
}

static void on_expose(GLFWwindow *handle) { window_of(handle)->exposed = true; }

void lr_window_listen(lr_window *window)
{
    GLFWwindow *handle = window->handle;
    double x, y;
    lr_glfw.glfwGetCursorPos(handle, &x, &y);
    place_pointer(window, x, y);
    lr_glfw.glfwSetWindowUserPointer(handle, window);
    lr_glfw.glfwSetKeyCallback(handle, on_key);
    lr_glfw.glfwSetCharCallback(handle, on_character);
    lr_glfw.glfwSetCursorPosCallback(handle, on_move);
    lr_glfw.glfwSetMouseButtonCallback(handle, on_button);
    lr_glfw.glfwSetScrollCallback(handle, on_scroll);
    lr_glfw.glfwSetDropCallback(handle, on_drop);
    lr_glfw.glfwSetFramebufferSizeCallback(handle, on_resize);
    lr_glfw.glfwSetWindowRefreshCallback(handle, on_expose);
}

void lr_window_take_events(lr_window *window, double wait_seconds)
{
    (void)window; // All windows share one queue.
    // GLFW takes no infinite wait, and waking once an hour costs nothing.
    if (wait_seconds > 0)
        lr_glfw.glfwWaitEventsTimeout(fmin(wait_seconds, 3600));
    else
        lr_glfw.glfwPollEvents();
}

void lr_window_wake(void) { lr_glfw.glfwPostEmptyEvent(); }
