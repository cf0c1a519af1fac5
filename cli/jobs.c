// Finds the files to convert, and names their outputs so that none replaces another, or an input.
#include "jobs.h"

#include "files.h"
#include "report.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static void add_job(job_list *jobs, const char *input, size_t name_start, const char *obstacle)
{
    if (jobs->count == jobs->capacity)
        jobs->items = checked(reallocarray(jobs->items, jobs->capacity = 2 * jobs->capacity + 64, sizeof(cli_job)));
    struct stat status = {0};
    if (stat(input, &status) != 0) status.st_ino = 0;
    char *copy = checked(strdup(input));
    jobs->items[jobs->count++] =
        (cli_job){copy, NULL, copy + name_start, obstacle, status.st_size, status.st_dev, status.st_ino};
}

// Passes over hidden entries, links to folders, and the output folder, which may hold an earlier run's results.
static void add_folder(job_list *jobs, char *folder, const struct stat *output_folder)
{
    FTS *walk = checked(fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const char *name = entry->fts_path + (entry->fts_level ? strlen(folder) : 0);
        size_t name_start = (size_t)(name - entry->fts_path) + strspn(name, "/");
        bool is_output = entry->fts_info == FTS_D && entry->fts_statp->st_ino == output_folder->st_ino &&
                         entry->fts_statp->st_dev == output_folder->st_dev;
        if (entry->fts_level && (entry->fts_name[0] == '.' || is_output))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            add_job(jobs, entry->fts_path, name_start, "cannot be read");
        else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SL) && lr_can_load(entry->fts_name))
            add_job(jobs, entry->fts_path, name_start, NULL);
    }
    fts_close(walk);
}

static void name_output(cli_job *job, const char *folder, const char *suffix, bool keep_old_suffix)
{
    const char *dot = strrchr(job->name, '.');
    size_t length = dot && !strchr(dot, '/') && !keep_old_suffix ? (size_t)(dot - job->name) : strlen(job->name);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    free(job->output);
    job->output = format_text("%s%s%.*s.%s", folder, slash, (int)length, job->name, suffix);
}

static int by_output(const void *first, const void *second)
{
    const cli_job *a = first, *b = second;
    int order = strcmp(a->output, b->output);
    return order ? order : strcmp(a->input, b->input);
}

static int by_identity(const void *first, const void *second)
{
    const cli_job *a = first, *b = second;
    return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->inode, b->inode);
}

static int by_falling_size(const void *first, const void *second)
{
    const cli_job *a = first, *b = second;
    return a->size != b->size ? ORDER(b->size, a->size) : by_output(a, b);
}

// cow.osg and cow.ive become cow.osg.glb and cow.ive.glb.
static void separate_outputs(job_list *jobs, const char *folder, const char *suffix)
{
    cli_job *items = jobs->items;
    qsort(items, jobs->count, sizeof *items, by_output);
    for (size_t first = 0, end; first < jobs->count; first = end) {
        for (end = first + 1; end < jobs->count && strcmp(items[first].output, items[end].output) == 0;) end++;
        if (end - first == 1) continue;
        for (size_t i = first; i < end; i++) name_output(&items[i], folder, suffix, true);
    }
    qsort(items, jobs->count, sizeof *items, by_output);
    for (size_t i = 1; i < jobs->count; i++)
        if (strcmp(items[i - 1].output, items[i].output) == 0)
            items[i].obstacle = "has the same name as another input; convert their folder instead";
}

static void protect_inputs(job_list *jobs)
{
    qsort(jobs->items, jobs->count, sizeof(cli_job), by_identity);
    for (size_t i = 0; i < jobs->count; i++) {
        struct stat status;
        if (stat(jobs->items[i].output, &status) != 0) continue;
        cli_job existing = {.device = status.st_dev, .inode = status.st_ino};
        if (bsearch(&existing, jobs->items, jobs->count, sizeof(cli_job), by_identity))
            jobs->items[i].obstacle = "its output would replace an input";
    }
}

job_list plan_jobs(char *const *inputs, int input_count, const char *folder, const char *suffix)
{
    job_list jobs = {0};
    struct stat output_folder = {0}, status;
    if (stat(folder, &output_folder) != 0) output_folder.st_ino = 0;
    for (int i = 0; i < input_count; i++) {
        const char *slash = strrchr(inputs[i], '/');
        if (stat(inputs[i], &status) == 0 && S_ISDIR(status.st_mode))
            add_folder(&jobs, inputs[i], &output_folder);
        else
            add_job(&jobs, inputs[i], slash ? (size_t)(slash + 1 - inputs[i]) : 0, NULL);
    }
    if (!jobs.count) return jobs;
    for (size_t i = 0; i < jobs.count; i++) name_output(&jobs.items[i], folder, suffix, false);
    separate_outputs(&jobs, folder, suffix);
    protect_inputs(&jobs);
    qsort(jobs.items, jobs.count, sizeof(cli_job), by_falling_size);
    return jobs;
}

void free_jobs(job_list *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        free(jobs->items[i].input);
        free(jobs->items[i].output);
    }
    free(jobs->items);
}
