// Errors, warnings, the progress bar, and names that stay text.
#include "report.h"

#include "system/system.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 30 };

static struct {
    bool quiet, bar_wanted;
    double start, next_bar_time;
    int shown_width;  // Of the bar's line, or 0.
    json_t *warnings; // Its keys are those that were printed.
    void (*listener)(void *user, const char *text);
    void *user;
} terminal;

double seconds_running(void) { return lr_clock_seconds() - terminal.start; }

void start_reporting(const cli_request *request)
{
    terminal.start = seconds_running();
    terminal.quiet = request->quiet;
    terminal.bar_wanted = !request->quiet && (request->progress || is_terminal(stderr));
    terminal.next_bar_time = request->progress ? 0 : 0.3;
}

static void erase_bar(void)
{
    if (terminal.shown_width) fprintf(stderr, "\r%*s\r", terminal.shown_width, "");
    terminal.shown_width = 0;
}

void copy_reports_to(void (*listener)(void *user, const char *text), void *user)
{
    terminal.listener = listener;
    terminal.user = user;
}

static void tell_listener(const lr_error *error)
{
    char text[sizeof *error];
    lock_reports();
    if (terminal.listener) terminal.listener(terminal.user, lr_error_text(error, text, sizeof text));
    unlock_reports();
}

static void print_line(const char *kind, const lr_error *error)
{
    if (!*kind) tell_listener(error);
    char text[sizeof *error];
    lock_reports();
    erase_bar();
    fprintf(stderr, "larch: %s%s\n", kind, lr_error_text(error, text, sizeof text));
    fflush(stderr);
    unlock_reports();
}

__attribute__((format(printf, 2, 0))) static void print_formatted(const char *file, const char *format, va_list values)
{
    lr_error error = {0};
    snprintf(error.file, sizeof error.file, "%s", file);
    vsnprintf(error.message, sizeof error.message, format, values);
    print_line("", &error);
}

int failure(const lr_error *error)
{
    print_line("", error);
    return STATUS_FAILED;
}

int refusal(lr_context *context, const char *file) { return file_failure(file, "%s", lr_last_error(context).message); }

int file_failure(const char *file, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_formatted(file, format, values);
    va_end(values);
    return STATUS_FAILED;
}

int system_failure(const char *file, int cause)
{
    char text[128];
    return file_failure(file, "%s", lr_error_number_text(cause, text, sizeof text));
}

int wrong_call(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_formatted("", format, values);
    va_end(values);
    return STATUS_WRONG_CALL;
}

void note(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (!terminal.quiet) print_formatted("", format, values);
    va_end(values);
}

// A command may read a file several times, as it does the roots of a tile folder.
static bool is_new_warning(const lr_error *warning)
{
    char line[sizeof *warning];
    const char *text = lr_error_text(warning, line, sizeof line);
    lock_reports();
    if (!terminal.warnings) terminal.warnings = json_object();
    bool is_new = !json_object_get(terminal.warnings, text);
    json_object_set_new_nocheck(terminal.warnings, text, json_true());
    unlock_reports();
    return is_new;
}

void print_warning(void *file, const lr_error *warning)
{
    lr_error named = *warning;
    if (file && !named.file[0]) snprintf(named.file, sizeof named.file, "%s", (const char *)file);
    tell_listener(&named);
    if (!terminal.quiet && is_new_warning(&named)) print_line("warning: ", &named);
}

static void draw_bar(const char *what, uint64_t done, uint64_t total, double now)
{
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(BAR_WIDTH * (double)done / (double)total));
    int width = fprintf(stderr, "\r[%-*s] %llu/%llu %s", BAR_WIDTH, bar, (unsigned long long)done,
                        (unsigned long long)total, what);
    if (done) {
        long left = lround(now * (double)(total - done) / (double)done);
        width += fprintf(stderr, ", %ld:%02ld left  ", left / 60, left % 60);
    }
    if (width > terminal.shown_width) terminal.shown_width = width;
}

bool show_progress(void *what, uint64_t done, uint64_t total)
{
    lock_reports();
    double now = seconds_running();
    if (done >= total) {
        erase_bar();
    } else if (terminal.bar_wanted && now >= terminal.next_bar_time) {
        draw_bar(what, done, total, now);
        terminal.next_bar_time = now + 0.1;
    }
    fflush(stderr);
    unlock_reports();
    return true;
}

printable printable_name(const char *name)
{
    lr_error carrier = {0};
    printable result;
    snprintf(carrier.message, sizeof carrier.message, "%s", name);
    lr_error_text(&carrier, result.text, sizeof result.text);
    return result;
}

json_t *json_name(const char *name)
{
    json_t *valid = json_string(name);
    return valid ? valid : json_string(printable_name(name).text);
}

json_t *json_path(lr_node *const *nodes, size_t count)
{
    json_t *names = checked(json_array());
    for (size_t i = 0; i < count; i++) json_array_append_new(names, json_name(lr_node_name(nodes[i])));
    return names;
}

json_t *json_point(lr_vec3 point)
{
    json_t *finite = json_pack("[fff]", point.x, point.y, point.z);
    return finite ? finite : json_null();
}

void write_json(FILE *stream, json_t *value)
{
    json_dumpf(checked(value), stream, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(14));
    json_decref(value);
    fputc('\n', stream);
}

void *checked(void *block)
{
    if (!block) exit(file_failure("", "out of memory"));
    return block;
}
