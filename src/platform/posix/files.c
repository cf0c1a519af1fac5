// Reading files, and asking about files and folders.
#include "platform/files.h"

#include "platform/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(LR_MAX_PATH >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

static lr_file_kind kind_of_mode(mode_t mode)
{
    return S_ISREG(mode) ? LR_FILE_REGULAR : S_ISDIR(mode) ? LR_FILE_FOLDER : LR_FILE_OTHER;
}

static lr_file_status portable_status(const struct stat *status)
{
    uint64_t time = (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
    return (lr_file_status){kind_of_mode(status->st_mode), (uint64_t)status->st_size, time, status->st_dev,
                            status->st_ino};
}

lr_file_status lr_file_status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? portable_status(&status) : (lr_file_status){LR_FILE_ABSENT};
}

lr_file_kind lr_file_kind_or_link(const char *path, char *target, size_t target_size)
{
    struct stat status;
    if (lstat(path, &status) != 0) return LR_FILE_ABSENT;
    if (!S_ISLNK(status.st_mode)) return kind_of_mode(status.st_mode);
    ssize_t length = readlink(path, target, target_size);
    if (length <= 0 || (size_t)length == target_size) return LR_FILE_ABSENT;
    target[length] = 0;
    return LR_FILE_LINK;
}

// The mode counts too, since the superuser may write to anything.
bool lr_file_is_read_only(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           (!(status.st_mode & 0222) || (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES));
}

bool lr_real_path(const char *path, char resolved[LR_MAX_PATH]) { return realpath(path, resolved); }

void lr_take_stored_case(char *path) { (void)path; } // NOLINT(readability-non-const-parameter)

int lr_compare_file_names(const char *a, const char *b) { return strcmp(a, b); }

int lr_file_handle_open(const char *path, lr_file_handle *file)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
        *file = (lr_file_handle){descriptor, portable_status(&status)};
        return 0;
    }
    int cause = errno;
    if (descriptor >= 0) close(descriptor);
    return cause;
}

void lr_file_handle_close(const lr_file_handle *file) { close((int)file->handle); }

int lr_file_handle_read(const lr_file_handle *file, uint8_t *bytes, size_t *count)
{
    for (*count = 0; *count < file->status.size;) {
        ssize_t got = read((int)file->handle, bytes + *count, file->status.size - *count);
        if (got == 0) break;
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) *count += (size_t)got;
    }
    return 0;
}

int lr_file_handle_map(const lr_file_handle *file, lr_bytes *mapping)
{
    void *start = mmap(NULL, file->status.size, PROT_READ, MAP_PRIVATE, (int)file->handle, 0);
    if (start == MAP_FAILED) return errno;
    *mapping = (lr_bytes){start, file->status.size};
    return 0;
}

void lr_unmap(lr_bytes mapping) { munmap((void *)mapping.data, mapping.size); }

void lr_drop_mapped_pages(lr_bytes mapping) { (void)madvise((void *)mapping.data, mapping.size, MADV_DONTNEED); }

bool lr_file_remove(const char *path) { return remove(path) == 0; }

int lr_move_file(const char *from, const char *to)
{
    struct stat old;
    if (stat(to, &old) == 0 && S_ISREG(old.st_mode)) (void)chmod(from, old.st_mode & 0777);
    return rename(from, to) == 0 ? 0 : errno;
}

int lr_make_folder(const char *path) { return mkdir(path, 0777) == 0 ? 0 : errno; }

int lr_visit_folder(const char *path, bool (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder) return errno;
    const struct dirent *entry;
    for (errno = 0; (entry = readdir(folder)); errno = 0)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && !visit(user, entry->d_name)) break;
    int fault = entry ? 0 : errno;
    closedir(folder);
    return fault;
}
