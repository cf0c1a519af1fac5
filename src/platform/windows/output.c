// Writing whole files, so that none is seen half written.
#include "platform/windows/win32.h"

#include <errno.h>
#include <wchar.h>

// Virus scanners and indexers hold a new file for a moment.
enum { MOST_TRIES = 8, WAIT_MS = 10 };

static bool is_worth_another_try(int *tries)
{
    DWORD cause = GetLastError();
    if (++*tries == MOST_TRIES || (cause != ERROR_SHARING_VIOLATION && cause != ERROR_ACCESS_DENIED)) return false;
    Sleep(WAIT_MS << (*tries - 1));
    return true;
}

static bool write_pieces(HANDLE file, const lr_bytes *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        DWORD written;
        for (size_t done = 0; done < pieces[i].size; done += written)
            if (!WriteFile(file, pieces[i].data + done, (DWORD)min(pieces[i].size - done, 16 << 20), &written, NULL))
                return false;
    }
    return true;
}

// No one else can open or remove it. So a writer that lives makes this wait, and what a killed one left is removed.
static HANDLE open_part(const wchar_t *part, SECURITY_ATTRIBUTES *permissions)
{
    for (int tries = 0;;) {
        HANDLE file = CreateFileW(part, GENERIC_READ | GENERIC_WRITE | DELETE, 0, permissions, CREATE_NEW, 0, NULL);
        if (file != INVALID_HANDLE_VALUE) return file;
        if (GetLastError() != ERROR_FILE_EXISTS && GetLastError() != ERROR_SHARING_VIOLATION) return file;
        if (DeleteFileW(part) || GetLastError() == ERROR_FILE_NOT_FOUND) continue;
        if (GetLastError() == ERROR_SHARING_VIOLATION)
            Sleep(WAIT_MS);
        else if (!is_worth_another_try(&tries))
            return file;
    }
}

// The newer call, which only NTFS has, also replaces a file that someone has open.
static bool give_name(HANDLE file, const wchar_t *path, bool replaces)
{
    enum { RENAME_WITH_FLAGS = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags; // FILE_RENAME_INFO, with room for the name.
        HANDLE folder;
        DWORD size;
        wchar_t path[LR_MAX_WIDE_PATH];
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, .size = (DWORD)(wcslen(path) * sizeof *path)};
    wcscpy(request.path, path);
    if (replaces && SetFileInformationByHandle(file, RENAME_WITH_FLAGS, &request, sizeof request)) return true;
    request.flags = replaces;
    for (int tries = 0; !SetFileInformationByHandle(file, FileRenameInfo, &request, sizeof request);)
        if (!is_worth_another_try(&tries)) return false;
    return true;
}

static int finish(HANDLE file, bool succeeded)
{
    int fault = succeeded ? 0 : lr_last_error_number();
    FILE_DISPOSITION_INFO removal = {TRUE};
    if (!succeeded) SetFileInformationByHandle(file, FileDispositionInfo, &removal, sizeof removal);
    return CloseHandle(file) || fault ? fault : lr_last_error_number();
}

// Room for a security descriptor.
typedef struct file_permissions {
    uint64_t words[1024];
} file_permissions;

static bool read_permissions(const wchar_t *path, file_permissions *permissions)
{
    return GetFileSecurityW(path, DACL_SECURITY_INFORMATION, permissions, sizeof *permissions, &(DWORD){0});
}

int lr_draft_file_open(const lr_pending_file *pending, lr_draft_file *file)
{
    wchar_t path[LR_MAX_WIDE_PATH], part[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(pending->path, path);
    if (fault || (fault = lr_native_path(pending->part, part))) return fault;

    // A file that replaces another keeps its permissions.
    file_permissions kept;
    SECURITY_ATTRIBUTES permissions = {sizeof permissions, &kept, FALSE};
    HANDLE handle = open_part(part, read_permissions(path, &kept) ? &permissions : NULL);
    if (handle == INVALID_HANDLE_VALUE) return lr_last_error_number();
    *file = (lr_draft_file){(intptr_t)handle, .is_part = true};
    return 0;
}

int lr_draft_file_write(const lr_draft_file *file, uint64_t offset, lr_bytes bytes)
{
    HANDLE handle = (HANDLE)file->handle;
    bool written = SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN) &&
                   write_pieces(handle, &bytes, 1);
    return written ? 0 : lr_last_error_number();
}

int lr_draft_file_read(const lr_draft_file *file, uint64_t offset, uint8_t *bytes, size_t size)
{
    DWORD got;
    for (size_t done = 0; done < size; done += got) {
        OVERLAPPED place = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        if (!ReadFile((HANDLE)file->handle, bytes + done, (DWORD)min(size - done, 16 << 20), &got, &place))
            return lr_last_error_number();
        if (!got) return EIO;
    }
    return 0;
}

int lr_draft_file_publish(const lr_pending_file *pending, lr_draft_file *file)
{
    wchar_t path[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(pending->path, path);
    if (fault) return fault;
    HANDLE handle = (HANDLE)file->handle;
    if (!write_pieces(handle, pending->pieces, pending->count) || !give_name(handle, path, pending->replaces))
        return lr_last_error_number();
    file->is_part = false;
    return 0;
}

void lr_draft_file_close(const lr_pending_file *pending, const lr_draft_file *file)
{
    (void)pending;
    (void)finish((HANDLE)file->handle, !file->is_part);
}

int lr_write_atomically(const lr_pending_file *pending)
{
    lr_draft_file file;
    int fault = lr_draft_file_open(pending, &file);
    if (fault) return fault;
    fault = lr_draft_file_publish(pending, &file);
    lr_draft_file_close(pending, &file);
    return fault;
}

int lr_write_new_file(const char *path, lr_bytes contents)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(path, native);
    if (fault) return fault;
    HANDLE file = CreateFileW(native, GENERIC_WRITE | DELETE, 0, NULL, CREATE_NEW, 0, NULL);
    return file == INVALID_HANDLE_VALUE ? lr_last_error_number() : finish(file, write_pieces(file, &contents, 1));
}

int lr_move_file(const char *from, const char *to)
{
    wchar_t old[LR_MAX_WIDE_PATH], new[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(from, old), tries = 0;
    if (fault || (fault = lr_native_path(to, new))) return fault;
    file_permissions kept;
    if (read_permissions(new, &kept)) SetFileSecurityW(old, DACL_SECURITY_INFORMATION, &kept);
    while (!MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING))
        if (!is_worth_another_try(&tries)) return lr_last_error_number();
    return 0;
}
