// The command's arguments, console, locks and interruptions.
#include "../system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

// The C library's own splitting of the command line. No header declares it.
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expands_wildcards, int *new_mode);

static UINT previous_code_page;
static void (*interruption_handler)(int number);

// The console outlives the program.
static void restore_console(void)
{
    (void)fflush(NULL);
    if (previous_code_page) SetConsoleOutputCP(previous_code_page);
}

// Shells complete a folder's name as "C:\My tiles\", whose last backslash the C library takes to escape the quote.
static void mend_last_argument(wchar_t *argument)
{
    wchar_t *quote = wcschr(argument, '"');
    if (quote && !quote[1]) *quote = '\\';
}

static char *to_utf8(const wchar_t *wide)
{
    const size_t size = 3 * wcslen(wide) + 1;
    char *text = malloc(size);
    if (!text || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL)) abort();
    return text;
}

void start_program(int *count, char ***arguments)
{
    wchar_t **wide, **environment;
    if (__wgetmainargs(count, &wide, &environment, false, &(int){0}) < 0) abort();
    mend_last_argument(wide[*count - 1]);
    if (!(*arguments = (char **)calloc((size_t)*count + 1, sizeof(char *)))) abort();
    for (int i = 0; i < *count; i++) (*arguments)[i] = to_utf8(wide[i]);

    // With no buffer, a character would reach the console a byte at a time.
    FILE *const streams[] = {stdout, stderr};
    for (size_t i = 0; i < ARRAYSIZE(streams); i++) {
        (void)_setmode(_fileno(streams[i]), _O_BINARY);
        (void)setvbuf(streams[i], NULL, _IOFBF, 1 << 14);
    }
    previous_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    (void)atexit(restore_console);
}

// _isatty would also count NUL.
bool is_terminal(FILE *stream) { return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &(DWORD){0}); }

FILE *stream_of_file(const lr_file_handle *file)
{
    int descriptor = _open_osfhandle(file->handle, _O_RDONLY | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (descriptor < 0) lr_file_handle_close(file);
    if (descriptor >= 0 && !stream) _close(descriptor);
    return stream;
}

FILE *open_stream(const char *path)
{
    lr_file_handle file;
    int fault = lr_file_handle_open(path, &file);
    if (fault) errno = fault;
    return fault ? NULL : stream_of_file(&file);
}

int lock_file(const lr_file_handle *file)
{
    if (LockFile((HANDLE)file->handle, 0, 0, 1, 0)) return 0;
    return GetLastError() == ERROR_LOCK_VIOLATION ? EAGAIN : ENOLCK;
}

// Windows's heap has no such settings.
void tune_heap(heap_use use) { (void)use; }

// When the console closes, Windows ends the process as soon as this returns.
static BOOL WINAPI on_console_event(DWORD event)
{
    interruption_handler((int)event + 1);
    wait_for_ever();
}

void handle_interruptions(void (*handler)(int number))
{
    interruption_handler = handler;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void end_by_interruption(int number)
{
    (void)number;
    if (previous_code_page) SetConsoleOutputCP(previous_code_page);
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void wait_for_ever(void)
{
    for (;;) Sleep(INFINITE);
}
