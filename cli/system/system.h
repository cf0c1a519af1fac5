// The command's own calls to the system, with one subfolder a system. They act on the whole process, which the library
// never would.
#pragma once

#include <larch/private/files.h>
#include <larch/private/system.h>
#include <stdio.h>

#ifdef _WIN32
enum { SHELL_EXPANDS_WILDCARDS = false };
#define fputs_unlocked fputs
#define fwrite_unlocked fwrite
#define putchar_unlocked putchar
#else
enum { SHELL_EXPANDS_WILDCARDS = true };
#endif

// Comes first. Makes main's arguments UTF-8, and has the standard streams take UTF-8 and change no line's end.
// Standard error must then be flushed.
void start_program(int *count, char ***arguments);

bool is_terminal(FILE *stream);

// For reading bytes. NULL sets errno.
FILE *open_stream(const char *path);

// Makes an open file into a stream, or closes it and gives NULL.
FILE *stream_of_file(const lr_file_handle *file);

// Takes a lock that lasts until the file is closed, however the process ends. Gives EAGAIN if another has it, and
// another error number where the file system has no locks.
int lock_file(const lr_file_handle *file);

typedef enum heap_use {
    HEAP_FOR_A_SHORT_RUN,
    HEAP_FOR_MANY_FILES, // Which are loaded and freed in turn.
    HEAP_FOR_A_BUDGET,   // Which an OpenGL driver shares.
} heap_use;

void tune_heap(heap_use use);

// Threads -------------------------------------------------------------------------------------------------------------

// Calls the function on up to this many threads at once, the caller's among them, and waits for them all.
void run_on_threads(size_t count, void (*run)(void *user), void *user);

// One thread at a time writes reports.
void lock_reports(void);
void unlock_reports(void);

// Interruptions: Ctrl-C, a request to stop, a closed terminal ---------------------------------------------------------

// The handler may be a signal's, or run on a thread of its own. Its number is never 0.
void handle_interruptions(void (*handler)(int number));

// Ends the process as if the interruption had not been caught, which is how a shell knows to stop its script.
void end_by_interruption(int number);

_Noreturn void wait_for_ever(void);

// Changes to files ----------------------------------------------------------------------------------------------------

typedef struct folder_watch folder_watch;

// Calls `notice` on a thread of its own when something in one of the folders may have changed. Some folders, such as
// those on network drives, give no notice.
enum { MS_BETWEEN_NOTICES = 250 };
folder_watch *watch_folders(char *const *folders, size_t count, void (*notice)(void *user), void *user);
void end_watch(folder_watch *watch); // Ignores NULL.

// Other programs ------------------------------------------------------------------------------------------------------

typedef struct cli_tool {
    intptr_t process, input;
} cli_tool;

// Runs the program that the first word names on the PATH, with no shell. NULL ends the words. It shares the command's
// output and error streams. Returns 0, or an error number: ENOENT if there is no such program.
int start_tool(cli_tool *tool, const char *const *words);

// Writes to its standard input. False once it has ended.
bool feed_tool(const cli_tool *tool, const void *bytes, size_t size);

// Ends its input, or with `abandon` the tool itself, and waits for it. Returns whether it succeeded.
bool finish_tool(const cli_tool *tool, bool abandon);

// Listening, in a build with the server -------------------------------------------------------------------------------

typedef struct cli_listener {
    intptr_t socket; // It does not block.
    char host[64], port[8];
} cli_listener;

// Port 0 is any free one. Returns NULL, or the cause of the failure.
const char *start_listening(cli_listener *listener, const char *host, int port);
