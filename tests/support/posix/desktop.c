// Xvfb keeps its screen in a file, so pictures are read straight from there.
#include "support/desktop.h"

#include <X11/XWDFile.h>
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DESKTOP_WIDTH = 1024, DESKTOP_HEIGHT = 768 };

int start_desktop(void **state)
{
    (void)state;
    int ends[2];
    if (pipe(ends) != 0) return -1;
    start_program(WORDS("Xvfb", "-displayfd", formatted("%d", ends[1]), "-nolisten", "tcp", "-noreset", "-nocursor",
                        "-br", "-screen", "0", formatted("%dx%dx24", DESKTOP_WIDTH, DESKTOP_HEIGHT), "-fbdir", "."));
    close(ends[1]);
    char number[16] = "";
    FILE *answer = fdopen(ends[0], "r");
    bool started = fgets(number, sizeof number, answer);
    fclose(answer);
    if (!started) print_error("Xvfb did not start\n");
    unsetenv("WAYLAND_DISPLAY");
    return started ? setenv("DISPLAY", formatted(":%.*s", (int)strcspn(number, "\n"), number), 1) : -1;
}

int desktop_width(void) { return DESKTOP_WIDTH; }

const char *xdotool(const char *format, ...)
{
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    const char *words[sizeof text / 2 + 2] = {"xdotool"};
    size_t count = 1;
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) words[count++] = word;
    outcome result = run_program(words);
    if (result.status != 0) fail_msg("xdotool %s exited %d: %s", words[1], result.status, result.err);
    return result.out;
}

const char *window_id(void)
{
    for (time_t start = time(NULL);; wait_a_moment(start, "opened")) {
        outcome found = run_program(WORDS("xdotool", "search", "--onlyvisible", "--maxdepth", "1", "--name", "."));
        if (found.status == 0) return formatted("%.*s", (int)strcspn(found.out, "\n"), found.out);
    }
}

static int number_after(const char *text, const char *label)
{
    assert_contains(text, label);
    return (int)strtol(strstr(text, label) + strlen(label), NULL, 10);
}

lr_image *capture_window(lr_context *context)
{
    const char *place = xdotool("getwindowgeometry --shell %s", window_id());
    int left = number_after(place, "\nX="), top = number_after(place, "\nY=");
    int width = number_after(place, "WIDTH="), height = number_after(place, "HEIGHT=");
    assert_true(left >= 0 && top >= 0 && left + width <= DESKTOP_WIDTH && top + height <= DESKTOP_HEIGHT);

    XWDFileHeader header;
    FILE *screen = fopen(temporary_path("Xvfb_screen0"), "rb");
    assert_true(screen && fread(&header, sz_XWDheader, 1, screen) == 1);
    long start = (long)ntohl(header.header_size) + (long)ntohl(header.ncolors) * sz_XWDColor + 4L * left;
    lr_image *picture = lr_image_create(context, width, height, LR_PIXELS_RGB, NULL);
    uint8_t *pixel = lr_image_edit(picture), row[DESKTOP_WIDTH][4];
    for (int y = top + height - 1; y >= top; y--) {
        fseek(screen, start + (long)ntohl(header.bytes_per_line) * y, SEEK_SET);
        assert_int_equal(fread(row, 4, (size_t)width, screen), width);
        for (int x = 0; x < width; x++)
            for (int channel = 2; channel >= 0; channel--) *pixel++ = row[x][channel];
    }
    fclose(screen);
    return picture;
}

program open_window(lr_context *context, const char *const *words)
{
    program running = start_program(words);
    lr_image *first = capture_window(context);
    lr_image_info size = lr_image_describe(first);
    lr_image *black = lr_image_create(context, size.width, size.height, LR_PIXELS_RGB, NULL);
    lr_release(wait_for_change(context, black));
    lr_release(black);
    lr_release(first);
    xdotool("mousemove --window %s 2 2 windowfocus %s", window_id(), window_id());
    return running;
}

outcome close_window(program running)
{
    xdotool("key Escape");
    return finish_program(running);
}

long processor_time(pid_t process)
{
    char text[1024] = "";
    FILE *file = fopen(formatted("/proc/%d/stat", (int)process), "r");
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    char *field = strrchr(text, ')');
    for (int i = 0; i < 12; i++) field = strchr(field + 1, ' ');
    long user = strtol(field, &field, 10);
    return user + strtol(field, NULL, 10);
}
