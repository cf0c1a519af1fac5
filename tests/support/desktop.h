// A private X server, and real keys and mouse events for the windows on it. It needs Xvfb and xdotool.
#pragma once

#include "support/programs.h"

#include <time.h>

// A group's setup: starts the server, which ends with the program, and points DISPLAY at it.
int start_desktop(void **state);
int desktop_width(void);

// Runs xdotool with the words of the text, such as "key w" or "mousemove 10 20 click 1". Its y counts downwards.
__attribute__((format(printf, 1, 2))) const char *xdotool(const char *format, ...);

// Starts a program, waits until its window shows a picture, and puts the pointer in it. There is no window manager, so
// the window is at the upper left corner. Only one may be open at a time.
program open_window(lr_context *context, const char *const *words);

// Presses Escape, and waits for the program to end.
outcome close_window(program running);

// The number of the window that shows, for xdotool.
const char *window_id(void);

// What the window shows now, as RGB.
lr_image *capture_window(lr_context *context);

// Sleeps briefly, and fails the test if the window has still not done `what` long after the start.
void wait_a_moment(time_t start, const char *what);

// Each waits until the window differs from a picture, or is just like it, and fails the test if it never does. The
// first gives the new picture.
lr_image *wait_for_change(lr_context *context, lr_image *before);
void wait_for_picture(lr_context *context, lr_image *expected);

// What a program has used so far, in clock ticks.
long processor_time(pid_t process);

// Waits until the window has stayed the same for a moment, and gives its picture.
lr_image *wait_until_still(lr_context *context);
