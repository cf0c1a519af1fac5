// larch convert.
#include "files.h"
#include "interrupt.h"
#include "jobs.h"
#include "report.h"
#include "scene.h"
#include "tiles.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct cli_batch {
    const cli_request *request;
    job_list jobs;
    int threads_each;
    atomic_size_t next, done, failed;
} cli_batch;

static int convert(lr_context *context, const cli_request *request, const char *input, const char *output)
{
    lr_node *scene;
    int status = load_file(context, request, input, &scene);
    if (status == STATUS_OK && request->to) status = make_parent_folders(output);
    if (status != STATUS_OK) return status;

    lr_error error;
    lr_save_desc desc = lr_default_save_desc();
    desc.compress = request->compress;
    desc.link_textures = request->link_textures;
    desc.on_progress = is_uninterrupted;
    begin_writing();
    bool saved = lr_save(scene, output, &desc, &error);
    end_writing();
    return saved ? STATUS_OK : failure(&error);
}

static int convert_one(const cli_request *request, const char *input, const char *output)
{
    struct stat in, out;
    bool exists = stat(input, &in) == 0;
    if (exists && S_ISDIR(in.st_mode))
        return wrong_call("%s is a folder, which needs --to SUFFIX, or for tiles an OUT/tileset.json", input);
    if (!lr_can_save(output)) return wrong_call("%s: its suffix names no format that larch writes", output);
    if (exists && stat(output, &out) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
        return wrong_call("%s: the output would replace the input", output);
    return convert(main_context(request), request, input, output);
}

// Each file gets a context of its own, which names it in warnings and frees all that it needed.
static int run_job(const cli_batch *batch, const cli_job *job)
{
    if (job->obstacle) return file_failure(job->input, "%s", job->obstacle);
    lr_context *context = create_context(batch->threads_each, job->input);
    int status = convert(context, batch->request, job->input, job->output);
    lr_context_destroy(context);
    return status;
}

static void *work(void *user)
{
    cli_batch *batch = user;
    for (size_t index; (index = batch->next++) < batch->jobs.count;) {
        if (run_job(batch, &batch->jobs.items[index]) != STATUS_OK) batch->failed++;
        show_progress("files", ++batch->done, batch->jobs.count);
    }
    return NULL;
}

static void run_batch(cli_batch *batch, int threads)
{
    size_t workers = batch->jobs.count < (size_t)threads ? batch->jobs.count : (size_t)threads, started = 0;
    batch->threads_each = threads / (int)workers;
    pthread_t *helpers = checked(calloc(workers, sizeof *helpers));
    while (started + 1 < workers && pthread_create(&helpers[started], NULL, work, batch) == 0) started++;
    work(batch);
    while (started) pthread_join(helpers[--started], NULL);
    free(helpers);
}

static int convert_many(const cli_request *request, int input_count, const char *folder)
{
    const char *suffix = request->to + (request->to[0] == '.');
    char sample[32];
    snprintf(sample, sizeof sample, "scene.%s", suffix);
    if (strchr(suffix, '/') || !lr_can_save(sample))
        return wrong_call("--to %s names no format that larch writes", suffix);
    if (!request->output && lr_can_load(folder))
        return wrong_call("--to needs a folder for its outputs: give -o FOLDER");

    cli_batch batch = {.request = request, .jobs = plan_jobs(request->inputs, input_count, folder, suffix)};
    size_t count = batch.jobs.count;
    if (!count) return file_failure(request->inputs[0], "holds no file of a format that larch reads");
    run_batch(&batch, lr_context_threads(main_context(request)));
    free_jobs(&batch.jobs);
    if (batch.failed) return file_failure("", "%zu of %zu files could not be converted", (size_t)batch.failed, count);
    note("converted %zu %s", count, count == 1 ? "file" : "files");
    return STATUS_OK;
}

int run_convert(const cli_request *request)
{
    int input_count = request->input_count - !request->output;
    const char *output = request->output ? request->output : request->inputs[input_count];
    if (input_count == 0 || !*output)
        return wrong_call("convert needs an input and an output; see larch convert --help");
    if (!request->to && input_count == 1 && has_suffix(output, ".json"))
        return convert_tiles(request, request->inputs[0], output);
    if (check_no_tile_options(request) != STATUS_OK) return STATUS_WRONG_CALL;
    if (request->to) return convert_many(request, input_count, output);
    if (input_count > 1) return wrong_call("converting several files needs --to SUFFIX -o FOLDER");
    return convert_one(request, request->inputs[0], output);
}
