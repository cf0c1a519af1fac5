// Finds the files to convert, and names their outputs so that none replaces another, or an input.
#include "jobs.h"

#include "files.h"
#include "report.h"

#include <ctype.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

enum { LARGEST_METADATA = 16 << 20 };

static void add_job(job_list *jobs, cli_job job, const char *input, size_t name_start, const struct stat *status)
{
    if (jobs->count == jobs->capacity)
        jobs->items = checked(reallocarray(jobs->items, jobs->capacity = 2 * jobs->capacity + 64, sizeof(cli_job)));
    job.input = checked(strdup(input));
    job.name = job.input + name_start;
    if (status) job.size = status->st_size, job.device = status->st_dev, job.inode = status->st_ino;
    jobs->items[jobs->count++] = job;
    jobs->scene_count += !job.is_metadata;
}

static const char metadata_name[] = "metadata.xml";

// `status` is that of a link itself.
static void add_metadata(job_list *jobs, const char *input, size_t name_start, const struct stat *status)
{
    cli_job job = {.is_metadata = true};
    if (!S_ISREG(status->st_mode) || status->st_size > LARGEST_METADATA)
        job.obstacle = "is not copied, since it is a link or is over 16 MiB";
    add_job(jobs, job, input, name_start, status);
}

// Data, Data2, Data_east and so on, as when a tile folder is loaded.
static bool is_data_folder(const char *name)
{
    return strncasecmp(name, "Data", strlen("Data")) == 0 && !isalpha((unsigned char)name[strlen("Data")]);
}

// The metadata beside a Data folder places its tiles, unless it has some of its own.
static void add_metadata_above(job_list *jobs, const char *folder)
{
    char resolved[PATH_MAX];
    if (!realpath(folder, resolved) || !is_data_folder(strrchr(resolved, '/') + 1)) return;
    char *own = format_text("%s/%s", folder, metadata_name), *above = format_text("%s/../%s", folder, metadata_name);
    struct stat status;
    if (lstat(own, &status) != 0 && lstat(above, &status) == 0)
        add_metadata(jobs, above, strlen(above) - strlen(metadata_name), &status);
    free(own);
    free(above);
}

// A link may be a stranger's, so only the library follows it, within the root. One without a suffix may be a folder.
static void add_entry(job_list *jobs, const char *folder, const FTSENT *entry)
{
    const char *name = entry->fts_path + (entry->fts_level ? strlen(folder) : 0);
    size_t name_start = (size_t)(name - entry->fts_path) + strspn(name, "/");
    bool is_link = entry->fts_info == FTS_SL, is_file = is_link || entry->fts_info == FTS_F;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        add_job(jobs, (cli_job){.obstacle = "cannot be read"}, entry->fts_path, name_start, NULL);
    else if (is_file && strcasecmp(entry->fts_name, metadata_name) == 0)
        add_metadata(jobs, entry->fts_path, name_start, entry->fts_statp);
    else if (is_file && lr_can_load(entry->fts_name))
        add_job(jobs, (cli_job){.folder = folder}, entry->fts_path, name_start, entry->fts_statp);
    else if (is_link && !strchr(entry->fts_name, '.'))
        print_warning(entry->fts_path,
                      &(lr_error){.code = LR_ERROR_FILE, .message = "links to folders are passed over"});
}

// Passes over hidden entries, links to folders, and the output folder, which may hold an earlier run's results.
static void add_folder(job_list *jobs, char *folder, const struct stat *output_folder)
{
    FTS *walk = checked(fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL));
    for (FTSENT *entry; (entry = fts_read(walk));) {
        bool is_output = entry->fts_info == FTS_D && entry->fts_statp->st_ino == output_folder->st_ino &&
                         entry->fts_statp->st_dev == output_folder->st_dev;
        if (entry->fts_level && (entry->fts_name[0] == '.' || is_output))
            fts_set(walk, entry, FTS_SKIP);
        else
            add_entry(jobs, folder, entry);
    }
    fts_close(walk);
    add_metadata_above(jobs, folder);
}

static void name_output(cli_job *job, const char *folder, const char *suffix, bool keep_old_suffix)
{
    const char *dot = strrchr(job->name, '.');
    size_t length = dot && !strchr(dot, '/') && !keep_old_suffix ? (size_t)(dot - job->name) : strlen(job->name);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    free(job->output);
    job->output = job->is_metadata ? format_text("%s%s%s", folder, slash, job->name)
                                   : format_text("%s%s%.*s.%s", folder, slash, (int)length, job->name, suffix);
}

static int by_output(const void *first, const void *second)
{
    const cli_job *a = first, *b = second;
    int order = strcmp(a->output, b->output);
    return order ? order : strcmp(a->input, b->input);
}

static int by_identity(const void *first, const void *second)
{
    const cli_job *a = *(const cli_job *const *)first, *b = *(const cli_job *const *)second;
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

static void index_inputs(job_list *jobs)
{
    jobs->by_identity = (const cli_job **)checked(calloc(jobs->count, sizeof(cli_job *)));
    for (size_t i = 0; i < jobs->count; i++) jobs->by_identity[i] = &jobs->items[i];
    qsort((void *)jobs->by_identity, jobs->count, sizeof(cli_job *), by_identity);
}

const cli_job *job_of_file(const job_list *jobs, const char *file)
{
    struct stat status;
    if (stat(file, &status) != 0) return NULL;
    const cli_job *wanted = &(cli_job){.device = status.st_dev, .inode = status.st_ino};
    const cli_job **found = (const cli_job **)bsearch((void *)&wanted, (void *)jobs->by_identity, jobs->count,
                                                      sizeof(cli_job *), by_identity);
    return found ? *found : NULL;
}

static void protect_inputs(job_list *jobs)
{
    for (cli_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        if (access(job->output, F_OK) != 0) continue;
        const cli_job *replaced = job_of_file(jobs, job->output);
        job->is_in_place = job->is_metadata && replaced == job;
        if (replaced && !job->is_in_place) job->obstacle = "its output would replace an input";
        jobs->replaces_files |= !replaced;
    }
}

job_list plan_jobs(char *const *inputs, int input_count, const char *folder, const char *suffix)
{
    job_list jobs = {0};
    struct stat output_folder = {0}, status;
    if (stat(folder, &output_folder) != 0) output_folder.st_ino = 0;
    for (int i = 0; i < input_count; i++) {
        const char *slash = strrchr(inputs[i], '/');
        bool exists = stat(inputs[i], &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            add_folder(&jobs, inputs[i], &output_folder);
        else
            add_job(&jobs, (cli_job){0}, inputs[i], slash ? (size_t)(slash + 1 - inputs[i]) : 0,
                    exists ? &status : NULL);
    }
    if (!jobs.count) return jobs;
    for (size_t i = 0; i < jobs.count; i++) name_output(&jobs.items[i], folder, suffix, false);
    separate_outputs(&jobs, folder, suffix);
    qsort(jobs.items, jobs.count, sizeof(cli_job), by_falling_size);
    index_inputs(&jobs);
    protect_inputs(&jobs);
    return jobs;
}

void free_jobs(job_list *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        free(jobs->items[i].input);
        free(jobs->items[i].output);
    }
    free(jobs->items);
    free((void *)jobs->by_identity);
}
