// Errors, warnings, the progress bar, and names that stay text.
#include "report.h"

#include <math.h>
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static struct {
    pthread_mutex_t mutex;
    bool quiet, bar_wanted;
    double start, next_bar_time;
    int shown_width; // Of the bar's line, or 0.
    void *warnings;  // A search tree of those that were printed.
} terminal = {.mutex = PTHREAD_MUTEX_INITIALIZER};

double seconds_running(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec - terminal.start;
}

void start_reporting(const cli_request *request)
{
    terminal.start = seconds_running();
    terminal.quiet = request->quiet;
    terminal.bar_wanted = !request->quiet && (request->progress || isatty(STDERR_FILENO));
    terminal.next_bar_time = request->progress ? 0 : 0.3;
}

static void erase_bar(void)
{
    if (terminal.shown_width) fprintf(stderr, "\r%*s\r", terminal.shown_width, "");
    terminal.shown_width = 0;
}

static void print_line(const char *kind, const lr_error *error)
{
    char text[sizeof *error];
    pthread_mutex_lock(&terminal.mutex);
    erase_bar();
    fprintf(stderr, "larch: %s%s\n", kind, lr_error_text(error, text, sizeof text));
    pthread_mutex_unlock(&terminal.mutex);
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

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

// A command may read a file several times, as it does the roots of a tile folder.
static bool is_new_warning(const lr_error *warning)
{
    char line[sizeof *warning], *text = strdup(lr_error_text(warning, line, sizeof line));
    pthread_mutex_lock(&terminal.mutex);
    char *const *kept = text ? (char *const *)tsearch(text, &terminal.warnings, compare_texts) : NULL;
    bool is_kept = kept && *kept == text;
    pthread_mutex_unlock(&terminal.mutex);
    if (!is_kept) free(text);
    return is_kept || !kept;
}

void print_warning(void *file, const lr_error *warning)
{
    if (terminal.quiet) return;
    lr_error named = *warning;
    if (file && !named.file[0]) snprintf(named.file, sizeof named.file, "%s", (const char *)file);
    if (is_new_warning(&named)) print_line("warning: ", &named);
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
    pthread_mutex_lock(&terminal.mutex);
    double now = seconds_running();
    if (done >= total) {
        erase_bar();
    } else if (terminal.bar_wanted && now >= terminal.next_bar_time) {
        draw_bar(what, done, total, now);
        terminal.next_bar_time = now + 0.1;
    }
    pthread_mutex_unlock(&terminal.mutex);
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
