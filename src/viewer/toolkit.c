// Opens GLFW.
#include "viewer/toolkit.h"

#include "base/error.h"
#include "base/fork.h"
#include "base/library.h"
#include "platform/display.h"

struct lr_glfw_functions lr_glfw;

static unsigned connected_generation;

bool lr_toolkit_check_process(lr_error *error)
{
    return !connected_generation || connected_generation == lr_process_generation() ||
           lr_fail(error, LR_ERROR_DEVICE, "a process that was forked after a window was opened can have no windows");
}

static bool load_glfw(lr_error *error)
{
    void *library = lr_library_open("glfw", 3, error);
#define FIND(name) &&lr_library_function(library, #name, (void *)&lr_glfw.name, error)
    if (!(library LR_GLFW_FUNCTIONS(FIND))) return false;
    const char *cause = lr_prepare_display(library);
    return !cause || lr_fail(error, LR_ERROR_UNSUPPORTED, "cannot load a library: %s", cause);
}

bool lr_toolkit_open(lr_error *error)
{
    if (!lr_toolkit_check_process(error) || (!connected_generation && !load_glfw(error))) return false;
    if (!lr_glfw.glfwInit()) return lr_toolkit_fail("there is no display for a window", error);
    connected_generation = lr_process_generation();
    return true;
}

bool lr_toolkit_fail(const char *what, lr_error *error)
{
    const char *cause = NULL;
    lr_glfw.glfwGetError(&cause);
    return lr_fail(error, LR_ERROR_DEVICE, "%s (%s)", what, cause ? cause : "no cause is given");
}
