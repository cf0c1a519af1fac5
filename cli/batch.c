// larch convert --to: many files, in parallel.
#include "batch.h"

#include "files.h"
#include "interrupt.h"
#include "jobs.h"
#include "report.h"
#include "scene.h"
#include "system/system.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct cli_batch {
    const cli_request *request;
    job_list jobs;
    lr_context *rehearsal; // Has read all that the batch reads, if an output might replace some of that.
    int (*run)(lr_context *context, const struct cli_batch *batch, const cli_job *job);
    const char *unit; // Of the progress bar.
    int threads_each;
    atomic_size_t next, done, failed;
} cli_batch;

// A thread keeps one context, and so what that has started, such as Assimp's worker.
static void work(void *user)
{
    cli_batch *batch = user;
    const char *input = NULL;
    lr_context *context = create_context(batch->request, batch->threads_each, &input);
    for (size_t index; (index = batch->next++) < batch->jobs.count;) {
        input = batch->jobs.items[index].input;
        if (batch->run(context, batch, &batch->jobs.items[index]) != STATUS_OK) batch->failed++;
        show_progress((void *)batch->unit, ++batch->done, batch->jobs.count);
    }
    lr_context_destroy(context);
}

static void run_each_job(cli_batch *batch, int (*run)(lr_context *, const cli_batch *, const cli_job *),
                         const char *unit)
{
    size_t threads = (size_t)lr_context_threads(main_context(batch->request));
    size_t workers = batch->jobs.count < threads ? batch->jobs.count : threads;
    batch->run = run;
    batch->unit = unit;
    batch->threads_each = (int)(threads / workers);
    batch->next = batch->done = 0;
    run_on_threads(workers, work, batch);
}

static lr_load_desc load_desc_of_job(const cli_batch *batch, const cli_job *job)
{
    lr_load_desc desc = load_desc_of(batch->request);
    desc.input_folder = job->folder;
    return desc;
}

// Errors and warnings are left for the conversion itself.
static int rehearse(lr_context *context, const cli_batch *batch, const cli_job *job)
{
    (void)context;
    lr_load_desc desc = load_desc_of_job(batch, job);
    if (!job->is_metadata) lr_release(lr_load(batch->rehearsal, job->input, &desc, NULL));
    return STATUS_OK;
}

static bool search_path_overlaps(const char *folder)
{
    char variable[LR_MAX_VARIABLE];
    const char *list = lr_environment_variable("OSG_FILE_PATH", variable);
    bool overlaps = false;
    for (size_t length; list && *list && !overlaps; list += length + (list[length] != 0)) {
        length = strcspn(list, LR_PATH_LIST_SEPARATORS);
        char *searched = format_text("%.*s", (int)length, list);
        overlaps = paths_overlap(searched, folder);
        free(searched);
    }
    return overlaps;
}

// Only a file that exists already, where a scene may read, can be one job's output and another's part.
static bool needs_rehearsal(const cli_batch *batch, int input_count, const char *folder)
{
    const cli_request *request = batch->request;
    if (!batch->jobs.replaces_files || batch->jobs.count == 1) return false;
    if (request->root) return paths_overlap(request->root, folder);
    bool overlaps = search_path_overlaps(folder);
    for (int i = 0; i < input_count && !overlaps; i++) {
        char *root = folder_of_input(request->inputs[i]);
        overlaps = paths_overlap(root, folder);
        free(root);
    }
    return overlaps;
}

static const char *copy_of(void *jobs, const char *file)
{
    const cli_job *job = job_of_file(jobs, file);
    return job && !job->obstacle && make_parent_folders(job->output) == STATUS_OK ? job->output : NULL;
}

static int convert_scene(lr_context *context, const cli_batch *batch, const cli_job *job)
{
    lr_node *scene;
    lr_load_desc load = load_desc_of_job(batch, job);
    int status = load_file(context, batch->request, job->input, &load, &scene);
    if (status == STATUS_OK) status = make_parent_folders(job->output);

    lr_save_desc save = save_desc_of(batch->request);
    save.on_progress = is_uninterrupted;
    save.copy_of = copy_of;
    save.user = (void *)&batch->jobs;
    if (status == STATUS_OK) status = save_scene(scene, job->output, &save);
    lr_release(scene);
    return status;
}

static int copy_metadata(lr_context *context, const cli_batch *batch, const cli_job *job)
{
    const char *root = batch->request->root;
    if (root && !paths_overlap(root, job->input)) return file_failure(job->input, "lies outside the root");
    int status = make_parent_folders(job->output);
    return status == STATUS_OK ? copy_file(context, job->input, (size_t)job->size, job->output) : status;
}

static int run_job(lr_context *context, const cli_batch *batch, const cli_job *job)
{
    if (job->is_in_place) return STATUS_OK;
    if (job->obstacle) return file_failure(job->input, "%s", job->obstacle);
    if (batch->rehearsal && check_output(batch->rehearsal, job->output) != STATUS_OK) return STATUS_FAILED;
    return job->is_metadata ? copy_metadata(context, batch, job) : convert_scene(context, batch, job);
}

// An output folder's metadata places the tiles that are there already, which may be another survey's.
static bool replaces_other_metadata(const cli_job *job)
{
    if (!job->is_metadata || job->obstacle) return false;
    size_t size = (size_t)job->size + 1;
    char *own = read_start(job->input, size), *other = read_start(job->output, size);
    bool differs = *other && memcmp(own, other, size) != 0;
    free(own);
    free(other);
    return differs;
}

static int run_batch(cli_batch *batch, int input_count, const char *folder)
{
    size_t count = batch->jobs.scene_count;
    if (!count) return file_failure(batch->request->inputs[0], "holds no file of a format that larch reads");
    for (size_t i = 0; i < batch->jobs.count && !batch->request->overwrite; i++)
        if (replaces_other_metadata(&batch->jobs.items[i]))
            return file_failure(batch->jobs.items[i].output,
                                "differs from the input's; choose another folder, or add --overwrite to replace it");
    if (needs_rehearsal(batch, input_count, folder)) {
        batch->rehearsal = checked(lr_context_create(&(lr_context_desc){.threads = 1, .protect_inputs = true}));
        run_each_job(batch, rehearse, "files checked");
    }
    run_each_job(batch, run_job, "files");
    lr_context_destroy(batch->rehearsal);
    if (batch->failed)
        return file_failure("", "%zu of %zu files could not be converted", (size_t)batch->failed, batch->jobs.count);
    note("converted %zu %s", count, count == 1 ? "file" : "files");
    return STATUS_OK;
}

int convert_many(const cli_request *request, int input_count, const char *folder)
{
    const char *suffix = request->to + (request->to[0] == '.');
    char sample[32];
    snprintf(sample, sizeof sample, "scene.%s", suffix);
    if (strpbrk(suffix, LR_SEPARATORS) || !lr_can_save(sample))
        return wrong_call("--to %s names no format that larch writes", suffix);
    if (!request->output && lr_can_load(folder))
        return wrong_call("--to needs a folder for its outputs: give -o FOLDER");

    cli_batch batch = {.request = request, .jobs = plan_jobs(request->inputs, input_count, folder, suffix)};
    int status = run_batch(&batch, input_count, folder);
    free_jobs(&batch.jobs);
    return status;
}
