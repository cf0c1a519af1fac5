// Worker processes: a program that the library carries inside itself, and one stream of bytes each way.
#pragma once

#include "platform/files.h"

// In the host ---------------------------------------------------------------------------------------------------------

typedef struct lr_process {
    intptr_t id, stream;
} lr_process;

// Runs the bytes of an executable. It gets none of the host's files, signals or environment, but for the path of shared
// libraries. What it prints goes into the stream. The calling thread must end it, and takes it along if it dies first.
// Returns 0, or an error number.
int lr_process_start(lr_process *process, const char *name, lr_bytes executable);

// Each moves what it can, and sets `moved`, which is 0 if the process kept it waiting for LR_PROCESS_WAIT_MS.
// False once the process has gone.
enum { LR_PROCESS_WAIT_MS = 20 };
bool lr_process_send(const lr_process *process, const void *bytes, size_t size, size_t *moved);
bool lr_process_receive(const lr_process *process, void *bytes, size_t size, size_t *moved);

// The processor time that it has used.
double lr_process_seconds(const lr_process *process);

// Kills it if it still runs, and waits until it has gone.
void lr_process_end(lr_process *process);

// In the worker -------------------------------------------------------------------------------------------------------

// From now on it cannot print, open a file or a socket, leave a core file, or map more than `memory` bytes.
bool lr_worker_confine(uint64_t memory);

// Each moves all the bytes, or ends the worker, whose host has gone.
void lr_worker_read(void *bytes, size_t size);
void lr_worker_write(const void *bytes, size_t size);
