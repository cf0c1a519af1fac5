// Writing whole files on Linux, so that none is seen half written and none that should be kept is replaced.
#include "base/file.h"

#include "base/context.h"
#include "base/path.h"
#include "base/text.h"
#include <larch/io.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A file on its way to `path`. `part` is the name that it may have until then, and its writer locks it meanwhile.
typedef struct pending_file {
    const char *path, *folder, *part;
    const lr_bytes *pieces;
    size_t count;
    bool replaces;
} pending_file;

// The mode counts too, since the superuser may write to anything.
static bool is_read_only(const char *path, const struct stat *status)
{
    return !(status->st_mode & 0222) || (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES);
}

bool lr_check_output(lr_context *context, const char *path, lr_error *error)
{
    if (!context || !path) return lr_fail(error, LR_ERROR_ARGUMENT, "checking an output needs a context and a path");
    struct stat status;
    if (stat(path, &status) != 0) return true;
    if (!S_ISREG(status.st_mode)) return lr_fail_as_no_file(error, path, S_ISDIR(status.st_mode));
    if (lr_inputs_hold(context, status.st_dev, status.st_ino))
        lr_fail(error, LR_ERROR_FILE, "the output would replace a file that was read as an input");
    else if (lr_inputs_hold_unread(context, path))
        lr_fail(error, LR_ERROR_FILE, "the output would replace a file that the scene names");
    else if (is_read_only(path, &status))
        lr_fail(error, LR_ERROR_FILE, "the output would replace a read-only file");
    else
        return true;
    return lr_error_in_file(error, path);
}

static bool write_pieces(int file, const lr_bytes *pieces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t done = 0; done < pieces[i].size;) {
            ssize_t written = write(file, pieces[i].data + done, pieces[i].size - done);
            if (written < 0 && errno != EINTR) return false;
            if (written > 0) done += (size_t)written;
        }
    }
    return true;
}

// A file that replaces another keeps its permissions.
static bool fill(int file, const pending_file *pending)
{
    struct stat old;
    if (stat(pending->path, &old) == 0) (void)fchmod(file, old.st_mode & 0777);
    return write_pieces(file, pending->pieces, pending->count);
}

// Unlocks first, since a forked child may share the descriptor. Keeps errno.
static void release(int file)
{
    int cause = errno;
    (void)flock(file, LOCK_UN);
    close(file);
    errno = cause;
}

// Waits for the lock. False if the file has lost the name by then.
static bool lock_as(int file, const char *name)
{
    struct stat held, named;
    while (flock(file, LOCK_EX) != 0 && errno == EINTR) continue;
    return fstat(file, &held) == 0 && lstat(name, &named) == 0 && held.st_ino == named.st_ino;
}

// Waits for a writer that lives, and removes what a killed one left.
static bool vacate(const char *part)
{
    int file = open(part, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return errno == ENOENT;
    bool vacant = !lock_as(file, part) || unlink(part) == 0;
    release(file);
    return vacant;
}

static bool discard(const char *path)
{
    int cause = errno;
    unlink(path);
    errno = cause;
    return false;
}

static bool link_as(int file, const char *name)
{
    char self[32];
    lr_print(self, sizeof self, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

// A link cannot replace a file, so that takes the other name for a moment.
static bool give_name(int file, const pending_file *pending)
{
    if (link_as(file, pending->path)) return true;
    if (errno != EEXIST || !pending->replaces) return false;
    (void)flock(file, LOCK_EX);
    while (!link_as(file, pending->part))
        if (errno != EEXIST || !vacate(pending->part)) return false;
    return rename(pending->part, pending->path) == 0 || discard(pending->part);
}

static int open_part(const char *part)
{
    for (;;) {
        int file = open(part, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 && lock_as(file, part)) return file;
        if (file >= 0)
            release(file);
        else if (errno != EEXIST || !vacate(part))
            return -1;
    }
}

static bool claim(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0;
}

static bool write_named(const pending_file *pending)
{
    int file = open_part(pending->part);
    if (file < 0) return false;
    // A network's file system tells of a full disk on closing. Closing a copy keeps the lock.
    bool done = fill(file, pending) && close(fcntl(file, F_DUPFD_CLOEXEC, 0)) == 0 &&
                (pending->replaces || claim(pending->path)) && rename(pending->part, pending->path) == 0;
    if (!done) discard(pending->part);
    release(file);
    return done;
}

// A file with no name vanishes with its writer, however that ends. FAT and networks' file systems have no such files,
// and naming one needs /proc.
static bool write_pending(const pending_file *pending)
{
    int file = open(pending->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0) return write_named(pending);
    bool filled = fill(file, pending), done = filled && give_name(file, pending);
    release(file);
    return done || (filled && errno != EEXIST && write_named(pending));
}

static lr_creation write_whole(lr_context *context, pending_file pending, lr_error *error)
{
    // The same for each try at one output, so that the next try finds what the last one left.
    const char *name = lr_path_name(pending.path);
    char *folder = lr_path_folder(context, pending.path);
    char *part = folder ? lr_format_string(context, "%s/.larch-%016" PRIx64 ".part", folder,
                                           lr_hash(name, strlen(name), geteuid()))
                        : NULL;
    pending.folder = folder;
    pending.part = part;
    lr_creation result = LR_CREATION_FAILED;
    if (!part)
        lr_fail_memory(error);
    else if (write_pending(&pending))
        result = LR_CREATED;
    else if (errno == EEXIST && !pending.replaces)
        result = LR_NAME_TAKEN;
    else
        lr_fail_as_system(error, "write the file", pending.path);
    if (result == LR_CREATION_FAILED) lr_error_in_file(error, pending.path);
    lr_free(context, folder);
    lr_free(context, part);
    return result;
}

bool lr_file_write(lr_context *context, const char *path, const lr_bytes *pieces, size_t count, lr_error *error)
{
    pending_file pending = {.path = path, .pieces = pieces, .count = count, .replaces = true};
    return lr_check_output(context, path, error) && write_whole(context, pending, error) == LR_CREATED;
}

lr_creation lr_file_create(lr_context *context, const char *path, const lr_bytes *pieces, size_t count, lr_error *error)
{
    struct stat status;
    if (lstat(path, &status) == 0) return LR_NAME_TAKEN;
    return write_whole(context, (pending_file){.path = path, .pieces = pieces, .count = count}, error);
}

bool lr_file_overwrite(lr_context *context, const char *path, lr_bytes contents, lr_error *error)
{
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file = open(path, flags, 0666);
    if (file < 0 && errno == EEXIST) {
        if (!lr_check_output(context, path, error)) return false;
        if (unlink(path) == 0) file = open(path, flags, 0666);
    }
    if (file < 0) return lr_fail_as_system(error, "write the file", path);
    bool written = write_pieces(file, &contents, 1);
    return (close(file) == 0 && written) || discard(path) || lr_fail_as_system(error, "write the file", path);
}

bool lr_save_bytes(lr_context *context, const char *path, const void *bytes, size_t size, lr_error *error)
{
    if (context && path && (bytes || !size)) return lr_file_write(context, path, &(lr_bytes){bytes, size}, 1, error);
    return lr_fail(error, LR_ERROR_ARGUMENT, "saving bytes needs a context, a path and the bytes");
}
