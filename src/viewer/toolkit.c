// Opens the window system's libraries.
#include "viewer/toolkit.h"

#include "base/error.h"
#include "base/fork.h"
#include "base/system.h"

#define FIND(name) &&lr_library_function(library, #name, &toolkit->name, error)

static bool open_glfw(lr_toolkit *toolkit, lr_error *error)
{
    void *library = lr_library_open(LR_GLFW_LIBRARY, error);
    return library LR_GLFW_FUNCTIONS(FIND);
}

static bool open_xlib(lr_toolkit *toolkit, lr_error *error)
{
    void *library = lr_library_open("libX11.so.6", error);
    return library LR_XLIB_FUNCTIONS(FIND);
}

static unsigned connected_generation;

bool lr_toolkit_check_process(lr_error *error)
{
    return !connected_generation || connected_generation == lr_process_generation() ||
           lr_fail(error, LR_ERROR_DEVICE, "a process that was forked after a window was opened can have no windows");
}

bool lr_toolkit_open(lr_toolkit *toolkit, lr_error *error)
{
    if (!lr_toolkit_check_process(error) || !open_glfw(toolkit, error) || !open_xlib(toolkit, error)) return false;
#ifdef GLFW_PLATFORM
    // The CPU back end's pictures reach the screen through Xlib.
    toolkit->glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!toolkit->glfwInit()) return lr_toolkit_fail(toolkit, "there is no display for a window", error);
    connected_generation = lr_process_generation();
    return true;
}

bool lr_toolkit_fail(const lr_toolkit *toolkit, const char *what, lr_error *error)
{
    const char *cause = NULL;
    toolkit->glfwGetError(&cause);
    return lr_fail(error, LR_ERROR_DEVICE, "%s (%s)", what, cause ? cause : "no cause is given");
}
