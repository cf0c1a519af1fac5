// A browser has no disk. A program there saves through lr_save_memory.
#include "platform/files.h"

#include <errno.h>

int lr_write_atomically(const lr_pending_file *pending) { return (void)pending, EROFS; }
int lr_write_new_file(const char *path, lr_bytes contents) { return (void)path, (void)contents, EROFS; }

int lr_draft_file_open(const lr_pending_file *pending, lr_draft_file *file) { return (void)pending, (void)file, EROFS; }

int lr_draft_file_write(const lr_draft_file *file, uint64_t offset, lr_bytes bytes)
{
    return (void)file, (void)offset, (void)bytes, EBADF;
}

int lr_draft_file_read(const lr_draft_file *file, uint64_t offset, uint8_t *bytes, size_t size)
{
    return (void)file, (void)offset, (void)bytes, (void)size, EBADF;
}

int lr_draft_file_publish(const lr_pending_file *pending, lr_draft_file *file)
{
    return (void)pending, (void)file, EBADF;
}

void lr_draft_file_close(const lr_pending_file *pending, const lr_draft_file *file) { (void)pending, (void)file; }
