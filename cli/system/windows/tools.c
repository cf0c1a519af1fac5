// Other programs, which the command feeds.
#include "../system.h"

#include <errno.h>
#include <string.h>
#include <windows.h>

enum { LONGEST_LINE = 32767 };

// Quotes each word as the C runtime reads it: backslashes are doubled only before a quote.
static bool join_words(const char *const *words, char line[LONGEST_LINE])
{
    char *end = line;
    for (; *words; words++) {
        if (2 * strlen(*words) + 4 > (size_t)(line + LONGEST_LINE - end)) return false;
        *end++ = '"';
        for (const char *next = *words; *next; next++) {
            const char after = next[strspn(next, "\\")];
            if (*next == '"' || (*next == '\\' && (after == '"' || !after))) *end++ = '\\';
            *end++ = *next;
        }
        *end++ = '"';
        *end++ = words[1] ? ' ' : '\0';
    }
    return true;
}

int start_tool(cli_tool *tool, const char *const *words)
{
    char line[LONGEST_LINE];
    wchar_t wide[LONGEST_LINE];
    if (!join_words(words, line) || !MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, LONGEST_LINE)) return E2BIG;
    HANDLE reading, writing;
    if (!CreatePipe(&reading, &writing, NULL, 1 << 20)) return EMFILE;
    SetHandleInformation(reading, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = reading,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    // Otherwise Windows would look for the program in the working folder, among files from elsewhere.
    SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
    PROCESS_INFORMATION started = {0};
    int cause = 0;
    if (!CreateProcessW(NULL, wide, NULL, NULL, TRUE, 0, NULL, NULL, &start, &started))
        cause = GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : ENOEXEC;
    CloseHandle(reading);
    CloseHandle(cause ? writing : started.hThread);
    *tool = (cli_tool){(intptr_t)started.hProcess, (intptr_t)writing};
    return cause;
}

bool feed_tool(const cli_tool *tool, const void *bytes, size_t size)
{
    DWORD count;
    return WriteFile((HANDLE)tool->input, bytes, (DWORD)size, &count, NULL) && count == size;
}

bool finish_tool(const cli_tool *tool, bool abandon)
{
    HANDLE process = (HANDLE)tool->process;
    if (abandon) TerminateProcess(process, 1);
    CloseHandle((HANDLE)tool->input);
    DWORD status = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return status == 0;
}
