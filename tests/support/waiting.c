// Waiting for what a window shows.
#include "support/desktop.h"

#include <unistd.h>

enum { PATIENCE_SECONDS = 30, POLL_MICROSECONDS = 20000, STILL_POLLS = 12 };

void wait_a_moment(time_t start, const char *what)
{
    if (time(NULL) - start > PATIENCE_SECONDS) fail_msg("the window never %s", what);
    usleep(POLL_MICROSECONDS);
}

// A capture may catch the server halfway through a frame, so a change is captured once more.
lr_image *wait_for_change(lr_context *context, lr_image *before)
{
    for (time_t start = time(NULL);; wait_a_moment(start, "changed")) {
        lr_image *now = capture_window(context);
        bool changed = share_differing(now, before, 0) > 0;
        lr_release(now);
        if (changed) return capture_window(context);
    }
}

void wait_for_picture(lr_context *context, lr_image *expected)
{
    for (time_t start = time(NULL);; wait_a_moment(start, "showed the expected picture")) {
        lr_image *now = capture_window(context);
        bool same = share_differing(now, expected, 0) == 0;
        lr_release(now);
        if (same) return;
    }
}

lr_image *wait_until_still(lr_context *context)
{
    lr_image *picture = capture_window(context);
    time_t start = time(NULL);
    for (int polls = 0; polls < STILL_POLLS; wait_a_moment(start, "came to rest")) {
        lr_image *now = capture_window(context);
        polls = share_differing(now, picture, 0) == 0 ? polls + 1 : 0;
        lr_release(picture);
        picture = now;
    }
    return picture;
}
