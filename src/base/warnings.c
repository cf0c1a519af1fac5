// Warnings: to the program's handler, or kept until it asks.
#include "base/context.h"
#include "base/error.h"

enum { MOST_WARNINGS = 1000 };

static _Thread_local const lr_warning_detour *innermost;

const lr_warning_detour *lr_current_warning_detour(void) { return innermost; }
void lr_set_warning_detour(const lr_warning_detour *detour) { innermost = detour; }

void lr_begin_warning_detour(lr_warning_detour *detour, lr_context *context, lr_warning_queue *queue)
{
    *detour = (lr_warning_detour){context, queue, innermost};
    innermost = detour;
}

void lr_end_warning_detour(const lr_warning_detour *detour) { innermost = detour->outer; }

static void enqueue(lr_context *context, lr_warning_queue *queue, const lr_error *warning)
{
    lr_lock(&context->reports.queue_mutex);
    if (queue->warnings.count == MOST_WARNINGS || !LR_PUSH(context, &queue->warnings, *warning)) queue->dropped++;
    lr_unlock(&context->reports.queue_mutex);
}

// The count of those that were dropped comes last.
static bool dequeue(lr_context *context, lr_warning_queue *queue, lr_error *warning)
{
    lr_lock(&context->reports.queue_mutex);
    bool any = queue->warnings.count || queue->dropped;
    if (queue->warnings.count) {
        *warning = queue->warnings.items[queue->taken++];
        if (queue->taken == queue->warnings.count) {
            LR_LIST_FREE(context, &queue->warnings);
            queue->taken = 0;
        }
    } else if (any) {
        lr_fail(warning, LR_ERROR_LIMIT, "%zu more warnings were not kept", queue->dropped);
        queue->dropped = 0;
    }
    lr_unlock(&context->reports.queue_mutex);
    return any;
}

static void run_handler(lr_context *context, const lr_error *warning, lr_warning_queue *raised)
{
    lr_warning_detour detour;
    lr_begin_warning_detour(&detour, context, raised);
    context->desc.on_warning(context->desc.user, warning);
    lr_end_warning_detour(&detour);
}

// The handler hears of its own calls' warnings once it has returned. Any that it raises then are kept, or a handler
// that loads a faulty file would never be done.
static void deliver(lr_context *context, const lr_error *warning)
{
    lr_warning_queue raised = {0};
    lr_lock(&context->reports.handler_mutex);
    run_handler(context, warning, &raised);
    for (lr_error next; dequeue(context, &raised, &next);) run_handler(context, &next, &context->reports.kept);
    lr_unlock(&context->reports.handler_mutex);
}

void lr_warn_of(lr_context *context, const lr_error *warning)
{
    const lr_warning_detour *detour = innermost;
    while (detour && detour->context != context) detour = detour->outer;
    if (!context->desc.on_warning)
        enqueue(context, &context->reports.kept, warning);
    else if (detour)
        enqueue(context, detour->queue, warning);
    else
        deliver(context, warning);
}

void lr_warn(lr_context *context, lr_error_code code, const char *file, const char *format, ...)
{
    lr_error warning;
    va_list arguments;
    va_start(arguments, format);
    lr_fail_with_list(&warning, code, format, arguments);
    va_end(arguments);
    lr_error_in_file(&warning, file);
    lr_warn_of(context, &warning);
}

void lr_flush_warnings(lr_context *context, lr_warning_queue *queue)
{
    for (lr_error warning; dequeue(context, queue, &warning);) lr_warn_of(context, &warning);
}

bool lr_take_warning(lr_context *context, lr_error *warning)
{
    lr_error unwanted;
    return context && dequeue(context, &context->reports.kept, warning ? warning : &unwanted);
}
