// The warnings and the progress of readers and writers.
#include "formats/job.h"
#include "scene/node.h"

void lr_warn_once(lr_context *context, lr_dictionary *warned, lr_error_code code, const char *file, const char *format,
                  va_list arguments)
{
    char message[1024];
    lr_print_list(message, sizeof message, format, arguments);
    const lr_map_value *of_file = lr_dictionary_insert(context, warned, lr_text_key(file, 0));
    lr_map_value *given =
        of_file ? lr_dictionary_insert(context, warned, lr_text_key(message, lr_pointer_key(of_file))) : NULL;
    if (given && given->number++) return; // Without memory, the warning may come again.
    lr_warn(context, code, file, "%s", message);
}

void lr_reader_warn(lr_reader *reader, lr_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lr_warn_once(reader->context, &reader->job->warned, code, reader->path, format, arguments);
    va_end(arguments);
}

void lr_writer_warn(lr_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lr_warn_once(writer->context, &writer->warned, LR_ERROR_UNSUPPORTED, writer->path, format, arguments);
    va_end(arguments);
}

static bool is_foreign_data(const lr_leftovers *leftovers, const lr_class *own)
{
    return leftovers && leftovers->has_user_data && leftovers->object.type != own;
}

void lr_writer_warn_of_user_data(lr_writer *writer, const lr_node *node, const lr_class *own)
{
    if (is_foreign_data(node->leftovers, own) || (node->state && is_foreign_data(node->state->leftovers, own)))
        lr_writer_warn(writer, "user data that only the input's own format can hold is left out");
}

static bool report(lr_progress_fn on_progress, void *user, uint64_t done, uint64_t total, lr_error *error)
{
    return !on_progress || on_progress(user, done, total) || lr_fail(error, LR_ERROR_CANCELLED, "cancelled");
}

// A load counts in thousandths, which never go back. Named files give the user a chance to cancel, and add nothing.
bool lr_reader_progress(lr_reader *reader, uint64_t done, uint64_t total)
{
    enum { STEPS = 1000 };
    lr_load_job *job = reader->job;
    if (reader == job->first && total)
        job->steps_done = LR_MAX(job->steps_done, (uint64_t)((double)LR_MIN(done, total) / (double)total * STEPS));
    return report(job->on_progress, job->user, job->steps_done, STEPS, reader->error);
}

bool lr_writer_progress(lr_writer *writer, uint64_t done, uint64_t total)
{
    return report(writer->desc.on_progress, writer->desc.user, done, total, writer->error);
}
