// What a conversion keeps on disk until it is complete: finished subtrees, and finished shards.
#include "base/number.h"
#include "base/path.h"
#include "formats/tiles/conversion.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 2 * LR_MAX_FILE_NAME };

static void record_path(const lr_conversion *conversion, const lr_tile_task *task, char path[PATH_SIZE])
{
    lr_print(path, PATH_SIZE, "%s/%016" PRIx64 ".json", conversion->records_folder, task->key);
}

// Changes with the options, with what the task inherits, and with any tile in or under its file's folder.
static json_int_t stamp_of(const lr_conversion *conversion, const lr_tile_task *task)
{
    const lr_map *fingerprints = &conversion->survey.fingerprints;
    const char *top = conversion->folder.origin->folder, *name = lr_path_name(task->path);
    const lr_map_value *tiles = lr_map_find(fingerprints, lr_hash(task->path, (size_t)(name - task->path - 1), 0));
    if (!tiles) tiles = lr_map_find(fingerprints, lr_hash(top, strlen(top), 0));
    uint64_t stamp = lr_hash(name, strlen(name), conversion->stamp + tiles->number);
    stamp = lr_hash(&task->error, sizeof task->error, lr_hash(&task->setting.matrix, sizeof(lr_mat4), stamp));
    return (json_int_t)(stamp >> 1);
}

bool lr_recall_task(const lr_conversion *conversion, lr_tile_task *task)
{
    char path[PATH_SIZE];
    record_path(conversion, task, path);
    if (lr_file_kind_of(path, NULL) != LR_FILE_REGULAR) return false;
    json_t *record = json_load_file(path, 0, NULL), *tiles = NULL;
    json_int_t stamp = 0, files = 0, absent = 0;
    const char *first_absent = "";
    bool valid = record &&
                 !json_unpack(record, "{sI sI sI ss so}", "stamp", &stamp, "files", &files, "absent", &absent, "first",
                              &first_absent, "tiles", &tiles) &&
                 stamp == stamp_of(conversion, task) && lr_tiles_from_json(conversion->context, tiles, task->tiles);
    if (valid) {
        task->totals.files = (lr_tiles_report){.reused = (uint64_t)files, .absent = (uint64_t)absent};
        lr_copy_printable(task->totals.first_absent, sizeof task->totals.first_absent, first_absent);
    } else {
        lr_tiles_free(conversion->context, task->tiles);
        lr_file_remove(path); // The files that it vouches for are about to be replaced.
    }
    json_decref(record);
    return valid;
}

bool lr_record_task(const lr_conversion *conversion, const lr_tile_task *task, lr_error *error)
{
    const lr_tiles_report *files = &task->totals.files;
    json_t *record =
        json_pack("{sI sI sI ss so}", "stamp", stamp_of(conversion, task), "files",
                  (json_int_t)files->converted + (json_int_t)files->reused, "absent", (json_int_t)files->absent,
                  "first", task->totals.first_absent, "tiles", lr_tiles_to_json(task->tiles, ""));
    char *text = record ? json_dumps(record, JSON_COMPACT) : NULL, path[PATH_SIZE];
    record_path(conversion, task, path);
    bool done =
        text ? lr_file_overwrite(conversion->context, path, (lr_bytes){(const uint8_t *)text, strlen(text)}, error)
             : lr_fail_memory(error);
    free(text);
    json_decref(record);
    return done;
}

static void shard_path(const lr_conversion *conversion, int shard, int shards, char path[PATH_SIZE])
{
    lr_print(path, PATH_SIZE, "%s/shard-%016" PRIx64 "-%d.%d", conversion->records_folder, conversion->stamp, shard,
             shards);
}

bool lr_record_shard(const lr_conversion *conversion, lr_error *error)
{
    char path[PATH_SIZE];
    shard_path(conversion, conversion->desc.shard, conversion->desc.shards, path);
    return lr_file_overwrite(conversion->context, path, (lr_bytes){0}, error);
}

// 0 if all have finished.
static int first_unfinished(const lr_conversion *conversion, int shards)
{
    char path[PATH_SIZE];
    for (int shard = 1; shard <= shards; shard++) {
        shard_path(conversion, shard, shards, path);
        if (lr_file_kind_of(path, NULL) == LR_FILE_ABSENT) return shard;
    }
    return 0;
}

bool lr_check_shards(const lr_conversion *conversion, lr_error *error)
{
    lr_name_list names = {0};
    if (lr_file_kind_of(conversion->records_folder, NULL) == LR_FILE_FOLDER &&
        !lr_folder_list(conversion->context, conversion->records_folder, &names, error))
        return false;
    char start[32];
    size_t length = lr_print(start, sizeof start, "shard-%016" PRIx64, conversion->stamp);
    int64_t shards = 0, checked = 0;
    int missing = -1;
    for (size_t i = 0; missing && i < names.count; i++) {
        const char *suffix = lr_path_suffix(names.items[i]);
        if (!strncmp(names.items[i], start, length) && lr_parse_integer(suffix, suffix + strlen(suffix), &shards) &&
            shards != checked)
            missing = first_unfinished(conversion, (int)(checked = shards));
    }
    lr_name_list_free(conversion->context, &names);
    if (missing < 0)
        return lr_fail(error, LR_ERROR_FILE,
                       "there is nothing to merge: no shard has finished with this folder and these options");
    return !missing || lr_fail(error, LR_ERROR_FILE, "shard %d/%d has not finished: run it, then merge again", missing,
                               (int)checked);
}

void lr_remove_records(const lr_conversion *conversion)
{
    lr_name_list names = {0};
    lr_folder_list(conversion->context, conversion->records_folder, &names, NULL);
    for (size_t i = 0; i < names.count; i++) {
        char path[PATH_SIZE];
        lr_print(path, sizeof path, "%s/%s", conversion->records_folder, names.items[i]);
        lr_file_remove(path);
    }
    lr_name_list_free(conversion->context, &names);
    lr_file_remove(conversion->records_folder);
}
