// Reading files, and asking about files and folders.
#include "platform/paths.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <wchar.h>
#include <winioctl.h>

// Others may still change, rename and remove it, as elsewhere. It may be a folder.
static int open_path(const char *path, DWORD access, DWORD flags, HANDLE *file)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(path, native);
    if (fault) return fault;
    *file = CreateFileW(native, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                        FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    return *file == INVALID_HANDLE_VALUE ? lr_last_error_number() : 0;
}

static uint64_t join(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

// Some network drives number every file 0, and ReFS gives all ones for a number that does not fit. Those files would
// all be taken for one, so their names tell them apart.
static uint64_t identity_of(HANDLE file, uint64_t number)
{
    if (number && number != UINT64_MAX) return number;
    wchar_t name[LR_MAX_WIDE_PATH];
    const DWORD length = GetFinalPathNameByHandleW(file, name, ARRAYSIZE(name), VOLUME_NAME_NONE);
    for (DWORD i = 0; i < length && length < ARRAYSIZE(name); i++)
        number = (number ^ name[i]) * 0x100000001B3; // FNV-1a.
    return number;
}

static lr_file_status status_of_handle(HANDLE file)
{
    static const uint64_t unix_epoch = 116444736000000000; // In steps of 100 ns from 1601.
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts)) return (lr_file_status){.kind = LR_FILE_OTHER};
    uint64_t time = join(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
    return (lr_file_status){facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? LR_FILE_FOLDER : LR_FILE_REGULAR,
                            join(facts.nFileSizeHigh, facts.nFileSizeLow), (time - unix_epoch) * 100,
                            facts.dwVolumeSerialNumber,
                            identity_of(file, join(facts.nFileIndexHigh, facts.nFileIndexLow))};
}

lr_file_status lr_file_status_of(const char *path)
{
    HANDLE file;
    int fault = open_path(path, 0, 0, &file);
    if (fault) return (lr_file_status){.kind = fault == ENODEV ? LR_FILE_OTHER : LR_FILE_ABSENT};
    lr_file_status status = status_of_handle(file);
    CloseHandle(file);
    return status;
}

// Only some reparse points stand for another name. The rest, such as a file that is kept in the cloud, are what they
// seem. One that cannot be read might lead anywhere.
static lr_file_kind read_reparse_point(const char *path, lr_file_kind seeming, char *target, size_t target_size)
{
    HANDLE file;
    if (open_path(path, 0, FILE_FLAG_OPEN_REPARSE_POINT, &file)) return LR_FILE_OTHER;
    FILE_ATTRIBUTE_TAG_INFO facts;
    uint8_t record[MAXIMUM_REPARSE_DATA_BUFFER_SIZE];
    DWORD size;
    lr_file_kind kind = LR_FILE_OTHER;
    if (GetFileInformationByHandleEx(file, FileAttributeTagInfo, &facts, sizeof facts) && facts.ReparseTag &&
        !IsReparseTagNameSurrogate(facts.ReparseTag))
        kind = seeming;
    else if (DeviceIoControl(file, FSCTL_GET_REPARSE_POINT, NULL, 0, record, sizeof record, &size, NULL) &&
             lr_read_link_target((lr_bytes){record, size}, target, target_size))
        kind = LR_FILE_LINK;
    CloseHandle(file);
    return kind;
}

lr_file_kind lr_file_kind_or_link(const char *path, char *target, size_t target_size)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(path, native);
    DWORD attributes = fault ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(native);
    if (attributes == INVALID_FILE_ATTRIBUTES) return fault == ENODEV ? LR_FILE_OTHER : LR_FILE_ABSENT;
    lr_file_kind kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? LR_FILE_FOLDER : LR_FILE_REGULAR;
    return attributes & FILE_ATTRIBUTE_REPARSE_POINT ? read_reparse_point(path, kind, target, target_size) : kind;
}

void lr_take_stored_case(char *path)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    WIN32_FIND_DATAW entry;
    HANDLE search = lr_native_path(path, native)
                        ? INVALID_HANDLE_VALUE
                        : FindFirstFileExW(native, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (search == INVALID_HANDLE_VALUE) return;
    FindClose(search);
    char *given = (char *)lr_last_part(path), stored[3 * MAX_PATH];
    if (lr_narrow(entry.cFileName, stored, sizeof stored) && strlen(stored) == strlen(given)) strcpy(given, stored);
}

bool lr_file_is_read_only(const char *path)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    DWORD attributes = lr_native_path(path, native) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(native);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY;
}

// Some drivers, such as those of disks in memory, cannot name a file. The path as given then stands.
bool lr_real_path(const char *path, char resolved[LR_MAX_PATH])
{
    HANDLE file;
    if (open_path(path, 0, 0, &file)) return false;
    wchar_t native[LR_MAX_WIDE_PATH];
    DWORD length = GetFinalPathNameByHandleW(file, native, LR_MAX_WIDE_PATH, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    if (length >= LR_MAX_WIDE_PATH || (!length && lr_native_path(path, native))) return false;
    if (!lr_portable_path(native, resolved, LR_MAX_PATH - 1)) return false;
    size_t volume = lr_volume_length(resolved), end = strlen(resolved);
    if (end == volume) strcpy(resolved + end, "/");
    if (end > volume + 1 && resolved[end - 1] == '/') resolved[end - 1] = 0;
    if (volume == 2) resolved[0] &= ~32; // In upper case.
    return true;
}

int lr_file_handle_open(const char *path, lr_file_handle *file)
{
    HANDLE handle;
    int fault = open_path(path, GENERIC_READ, 0, &handle);
    if (!fault) *file = (lr_file_handle){(intptr_t)handle, status_of_handle(handle)};
    return fault;
}

void lr_file_handle_close(const lr_file_handle *file) { CloseHandle((HANDLE)file->handle); }

int lr_file_handle_read(const lr_file_handle *file, uint8_t *bytes, size_t *count)
{
    *count = 0;
    for (DWORD got = 1; got && *count < file->status.size; *count += got)
        if (!ReadFile((HANDLE)file->handle, bytes + *count, (DWORD)min(file->status.size - *count, 1 << 30), &got,
                      NULL))
            return lr_last_error_number();
    return 0;
}

int lr_file_handle_map(const lr_file_handle *file, lr_bytes *mapping)
{
    HANDLE section = CreateFileMappingW((HANDLE)file->handle, NULL, PAGE_READONLY, 0, 0, NULL);
    void *start = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, file->status.size) : NULL;
    int fault = start ? 0 : lr_last_error_number();
    if (section) CloseHandle(section);
    if (start) *mapping = (lr_bytes){start, file->status.size};
    return fault;
}

void lr_unmap(lr_bytes mapping) { UnmapViewOfFile(mapping.data); }

// Unlocking pages that are not locked takes them out of the working set.
void lr_drop_mapped_pages(lr_bytes mapping) { VirtualUnlock((void *)mapping.data, mapping.size); }

bool lr_file_remove(const char *path)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    return !lr_native_path(path, native) && (DeleteFileW(native) || RemoveDirectoryW(native));
}

int lr_make_folder(const char *path)
{
    wchar_t native[LR_MAX_WIDE_PATH];
    int fault = lr_native_path(path, native);
    return fault || CreateDirectoryW(native, NULL) ? fault : lr_last_error_number();
}

int lr_visit_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    wchar_t native[LR_MAX_WIDE_PATH + 2];
    int fault = lr_native_path(path, native);
    if (fault) return fault;
    wcscat(native, native[wcslen(native) - 1] == '\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search =
        FindFirstFileExW(native, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
    // The top of an empty drive has not even the dots.
    if (search == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : lr_last_error_number();
    bool has_more = true;
    do {
        char name[3 * MAX_PATH];
        if (!lr_narrow(entry.cFileName, name, sizeof name) || !strcmp(name, ".") || !strcmp(name, "..")) continue;
        if (!visit(user, name)) break;
    } while ((has_more = FindNextFileW(search, &entry)));
    fault = has_more || GetLastError() == ERROR_NO_MORE_FILES ? 0 : lr_last_error_number();
    FindClose(search);
    return fault;
}
