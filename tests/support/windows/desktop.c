// Windows open on the desktop that is there. Nothing here drives them, so a test that tries is skipped.
#include "support/desktop.h"

#include "platform/windows/win32.h"

int start_desktop(void **state) { return (void)state, 0; }
int desktop_width(void) { return GetSystemMetrics(SM_CXSCREEN); }
const char *xdotool(const char *format, ...) { return skip_on_windows(0, format), NULL; }
const char *window_id(void) { return skip_on_windows(0), NULL; }
lr_image *capture_window(lr_context *context) { return skip_on_windows(0, context), NULL; }
void wait_for_picture(lr_context *context, lr_image *expected) { skip_on_windows(0, context, expected); }
