// All that goes to standard error: errors, warnings and the progress bar. Any thread may report.
#pragma once

#include "options.h"

#include <jansson.h>

void start_reporting(const cli_request *request);

// Each prints one line, and returns the exit status that goes with it.
int failure(const lr_error *error);
int system_failure(const char *file, int cause); // Takes a number of <errno.h>.
int refusal(lr_context *context, const char *file);
__attribute__((format(printf, 2, 3))) int file_failure(const char *file, const char *format, ...);
__attribute__((format(printf, 1, 2))) int wrong_call(const char *format, ...);

// A line that --quiet leaves out.
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

// An lr_warning_fn. `file` is named where the warning names none, and may be NULL.
void print_warning(void *file, const lr_error *warning);

// From now on a function also gets the text of each error and warning, one at a time, repeats included. NULL ends that.
void copy_reports_to(void (*listener)(void *user, const char *text), void *user);

// An lr_progress_fn. `what` is a plural noun. The bar goes when the job is done.
bool show_progress(void *what, uint64_t done, uint64_t total);

// Seconds since start_reporting.
double seconds_running(void);

// A name from a file, made safe for one line of a terminal, and as a JSON string.
typedef struct printable {
    char text[sizeof((lr_error){0}.message)];
} printable;

printable printable_name(const char *name);
json_t *json_name(const char *name);
json_t *json_path(lr_node *const *nodes, size_t count);
json_t *json_point(lr_vec3 point);

// Writes one line, and gives up the reference to the value.
void write_json(FILE *stream, json_t *value);

// Ends the program if memory has run out.
void *checked(void *block);
