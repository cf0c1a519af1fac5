// The larch command.
#include "interrupt.h"
#include "options.h"
#include "report.h"
#include "system/system.h"

#include <errno.h>

static int run(const cli_request *request)
{
    if (request->help)
        print_help(stdout, request->command);
    else if (request->version)
        print_version();
    else
        return request->command->run(request);
    return STATUS_OK;
}

static void choose_heap(const cli_request *request)
{
    if (request->memory && request->backend == LR_BACKEND_GL) tune_heap(HEAP_FOR_A_BUDGET);
    if (!request->memory && request->command && request->command->id & (RENDER | INFO | PICK))
        tune_heap(HEAP_FOR_A_SHORT_RUN);
}

int main(int count, char **arguments)
{
    start_program(&count, &arguments);
    if (count < 2) {
        print_help(stderr, NULL);
        return STATUS_WRONG_CALL;
    }
    cli_request request = default_request();
    int status = parse_arguments(count - 1, arguments + 1, &request);
    if (status != STATUS_OK) return status;

    choose_heap(&request);
    start_reporting(&request);
    if (*request.ignored_options) note("warning:%s has no effect", request.ignored_options);
    catch_interruptions();
    status = run(&request);
    if (fflush(stdout) != 0 || ferror(stdout)) return system_failure("standard output", errno);
    return status;
}
