// Writing to Emscripten's files, which no other process shares, and which end with the program.
#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int lr_draft_file_open(const lr_pending_file *pending, lr_draft_file *file)
{
    *file = (lr_draft_file){open(pending->part, O_RDWR | O_CREAT | O_TRUNC, 0666), true};
    return file->handle >= 0 ? 0 : errno;
}

// No call moves only part of what it could.
static int outcome(ssize_t moved, size_t size) { return moved < 0 ? errno : (size_t)moved == size ? 0 : EIO; }

int lr_draft_file_write(const lr_draft_file *file, uint64_t offset, lr_bytes bytes)
{
    return outcome(pwrite((int)file->handle, bytes.data, bytes.size, (off_t)offset), bytes.size);
}

int lr_draft_file_read(const lr_draft_file *file, uint64_t offset, uint8_t *bytes, size_t size)
{
    return outcome(pread((int)file->handle, bytes, size, (off_t)offset), size);
}

int lr_draft_file_publish(const lr_pending_file *pending, lr_draft_file *file)
{
    if (!pending->replaces && lr_file_status_of(pending->path).kind != LR_FILE_ABSENT) return EEXIST;
    const int cause = lr_move_file(pending->part, pending->path);
    file->is_part = cause != 0;
    return cause;
}

void lr_draft_file_close(const lr_pending_file *pending, const lr_draft_file *file)
{
    close((int)file->handle);
    if (file->is_part) lr_file_remove(pending->part);
}

int lr_write_atomically(const lr_pending_file *pending)
{
    lr_draft_file file;
    int cause = lr_draft_file_open(pending, &file);
    if (cause) return cause;
    for (size_t i = 0, offset = 0; i < pending->count && !cause; offset += pending->pieces[i++].size)
        cause = lr_draft_file_write(&file, offset, pending->pieces[i]);
    if (!cause) cause = lr_draft_file_publish(pending, &file);
    lr_draft_file_close(pending, &file);
    return cause;
}

int lr_write_new_file(const char *path, lr_bytes contents)
{
    const lr_draft_file file = {open(path, O_WRONLY | O_CREAT | O_EXCL, 0666), true};
    if (file.handle < 0) return errno;
    const int cause = lr_draft_file_write(&file, 0, contents);
    close((int)file.handle);
    if (cause) lr_file_remove(path);
    return cause;
}
