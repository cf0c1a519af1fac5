#include "part_folder.h"

#include "report.h"
#include "system/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX ".larch-video-"

// Another command may clear a new folder away before it is locked, but hardly this often.
enum { MOST_FOLDERS_LOST = 8 };

// Gives EAGAIN for a folder that is another's. After any other failure to lock it, the file is open all the same.
static int take_lock(part_folder *part)
{
    char *name = format_text("%s/lock", part->path);
    const bool is_open = lr_file_handle_open(name, &part->lock) == 0;
    int cause = is_open ? lock_file(&part->lock) : EAGAIN;
    // Its last holder may have removed it meanwhile.
    if (is_open && !is_same_file(part->lock.status, lr_file_status_of(name))) cause = EAGAIN;
    if (is_open && cause == EAGAIN) lr_file_handle_close(&part->lock);
    free(name);
    return cause;
}

static part_folder part_named(char *path) { return (part_folder){path, format_text("%s/video", path), {0}}; }

static void free_part(part_folder *part)
{
    free(part->path);
    free(part->file);
}

// On Windows a file cannot be removed while it is being written, and a later try will need the lock.
void remove_part_folder(part_folder *part)
{
    char *lock = format_text("%s/lock", part->path);
    if (lr_file_remove(part->file) || !exists(part->file)) lr_file_remove(lock);
    lr_file_handle_close(&part->lock);
    lr_file_remove(part->path);
    free(lock);
    free_part(part);
}

static bool remove_if_abandoned(void *folder, const char *name)
{
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0 || !has_suffix(name, ".part")) return true;
    part_folder part = part_named(format_text("%s%s", (const char *)folder, name));
    char target[LR_MAX_PATH];
    const int cause =
        lr_file_kind_or_link(part.path, target, sizeof target) == LR_FILE_FOLDER ? take_lock(&part) : EAGAIN;
    if (!cause) return remove_part_folder(&part), true;
    if (cause != EAGAIN) lr_file_handle_close(&part.lock);
    free_part(&part);
    return true;
}

static int create_lock(lr_context *context, const part_folder *part)
{
    char *name = format_text("%s/lock", part->path);
    const int status = save_text(context, name, "");
    if (status != STATUS_OK) lr_file_remove(part->path);
    free(name);
    return status;
}

// Making the folder first gives a plain error for a place that cannot be written, and keeps two writers apart.
int create_part_folder(lr_context *context, const char *output, part_folder *part)
{
    char *beside = format_text("%.*s", (int)(lr_last_part(output) - output), output);
    lr_visit_folder(*beside ? beside : ".", remove_if_abandoned, beside);
    int status = STATUS_OK;
    for (int number = 0, lost = 0; status == STATUS_OK; number++) {
        *part = part_named(format_text("%s" PREFIX "%d.part", beside, number));
        const int cause = lr_make_folder(part->path);
        if (cause != EEXIST) status = cause ? system_failure(output, cause) : create_lock(context, part);
        if (!cause && status == STATUS_OK && take_lock(part) != EAGAIN) break;
        if (!cause && status == STATUS_OK && ++lost == MOST_FOLDERS_LOST) status = system_failure(output, ENOLCK);
        free_part(part);
    }
    free(beside);
    return status;
}
