// GLFW and Xlib, opened when the first window is: a program that shows none neither needs them nor pays to load them.
#pragma once

#include <larch/core.h>

#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>

#define LR_GLFW_LIBRARY "libglfw.so.3"

// clang-format off
#define LR_GLFW_FUNCTIONS(X)                                                                                          \
    X(glfwInit) X(glfwInitHint) X(glfwGetError) X(glfwDefaultWindowHints) X(glfwWindowHint) X(glfwWindowHintString)   \
    X(glfwCreateWindow) X(glfwDestroyWindow) X(glfwShowWindow) X(glfwSetWindowTitle) X(glfwGetWindowAttrib)           \
    X(glfwGetFramebufferSize) X(glfwGetWindowSize) X(glfwGetWindowPos) X(glfwGetWindowContentScale)                   \
    X(glfwGetPrimaryMonitor) X(glfwGetVideoMode) X(glfwGetWindowMonitor) X(glfwSetWindowMonitor)                      \
    X(glfwMakeContextCurrent) X(glfwSwapInterval) X(glfwSwapBuffers) X(glfwPollEvents) X(glfwWaitEventsTimeout)       \
    X(glfwWindowShouldClose) X(glfwSetWindowShouldClose) X(glfwSetWindowUserPointer) X(glfwGetCursorPos)              \
    X(glfwSetKeyCallback) X(glfwSetCharCallback) X(glfwSetMouseButtonCallback) X(glfwSetCursorPosCallback)            \
    X(glfwSetScrollCallback) X(glfwSetDropCallback) X(glfwSetFramebufferSizeCallback) X(glfwSetWindowRefreshCallback) \
    X(glfwGetX11Display) X(glfwGetX11Window) X(glfwGetCurrentContext)
#define LR_XLIB_FUNCTIONS(X) X(XGetWindowAttributes) X(XCreateGC) X(XFreeGC) X(XInitImage) X(XPutImage) X(XSync)
// clang-format on

#define LR_FUNCTION_POINTER(name) __typeof__(name) *name;

typedef struct lr_toolkit {
    LR_GLFW_FUNCTIONS(LR_FUNCTION_POINTER)
    LR_XLIB_FUNCTIONS(LR_FUNCTION_POINTER)
} lr_toolkit;

// Also connects to the display. The connection lasts until the program ends, as the host may use GLFW too.
bool lr_toolkit_open(lr_toolkit *toolkit, lr_error *error);

// Fails in a process that was forked after the connection was made, which is still its parent's.
bool lr_toolkit_check_process(lr_error *error);

// Fails with GLFW's latest error, after `what`.
bool lr_toolkit_fail(const lr_toolkit *toolkit, const char *what, lr_error *error);
