// GLFW, opened when the first window is: a program that shows none neither needs it nor pays to load it.
#pragma once

#include <larch/core.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// clang-format off
#define LR_GLFW_FUNCTIONS(X)                                                                                          \
    X(glfwInit) X(glfwGetError) X(glfwDefaultWindowHints) X(glfwWindowHint) X(glfwWindowHintString)                   \
    X(glfwCreateWindow) X(glfwDestroyWindow) X(glfwShowWindow) X(glfwSetWindowTitle) X(glfwGetWindowAttrib)           \
    X(glfwGetFramebufferSize) X(glfwGetWindowSize) X(glfwGetWindowPos) X(glfwGetWindowContentScale)                   \
    X(glfwGetPrimaryMonitor) X(glfwGetVideoMode) X(glfwGetWindowMonitor) X(glfwSetWindowMonitor)                      \
    X(glfwMakeContextCurrent) X(glfwSwapInterval) X(glfwSwapBuffers) X(glfwPollEvents) X(glfwWaitEventsTimeout)       \
    X(glfwWindowShouldClose) X(glfwSetWindowPos) X(glfwSetWindowUserPointer) X(glfwGetCursorPos)                      \
    X(glfwSetKeyCallback) X(glfwSetCharCallback) X(glfwSetMouseButtonCallback) X(glfwSetCursorPosCallback)            \
    X(glfwSetScrollCallback) X(glfwSetDropCallback) X(glfwSetFramebufferSizeCallback) X(glfwSetWindowRefreshCallback) \
    X(glfwGetWindowUserPointer) X(glfwGetCurrentContext) X(glfwGetKeyName) X(glfwPostEmptyEvent)
// clang-format on

#define LR_FUNCTION_POINTER(name) __typeof__(name) *name;

// GLFW's own state belongs to the process, so its functions do too. They are set once lr_toolkit_open has succeeded.
extern struct lr_glfw_functions {
    LR_GLFW_FUNCTIONS(LR_FUNCTION_POINTER)
} lr_glfw;

// Also connects to the display. The connection lasts until the program ends, as the host may use GLFW too.
bool lr_toolkit_open(lr_error *error);

// Fails in a process that was forked after the connection was made, which is still its parent's.
bool lr_toolkit_check_process(lr_error *error);

// Fails with GLFW's latest error, after `what`.
bool lr_toolkit_fail(const char *what, lr_error *error);
