// Setting a host's GLX context aside. GLX is opened only here, so a server needs none.
#include "gl/glx.h"

#include "base/library.h"

bool lr_glx_suspend(lr_glx_binding *binding)
{
    void *(*current_display)(void), *(*current_context)(void);
    unsigned long (*current_draw)(void), (*current_read)(void);
    void *library = lr_library_open("GLX", 0, NULL);
    bool found = library && lr_library_function(library, "glXGetCurrentDisplay", (void *)&current_display, NULL) &&
                 lr_library_function(library, "glXGetCurrentContext", (void *)&current_context, NULL) &&
                 lr_library_function(library, "glXGetCurrentDrawable", (void *)&current_draw, NULL) &&
                 lr_library_function(library, "glXGetCurrentReadDrawable", (void *)&current_read, NULL) &&
                 lr_library_function(library, "glXMakeContextCurrent", (void *)&binding->make_current, NULL);
    if (!found || !(binding->context = current_context())) return false;
    binding->display = current_display();
    binding->draw = current_draw();
    binding->read = current_read();
    return binding->make_current(binding->display, 0, 0, NULL);
}

void lr_glx_resume(lr_glx_binding *binding)
{
    if (binding->context) binding->make_current(binding->display, binding->draw, binding->read, binding->context);
    *binding = (lr_glx_binding){0};
}
