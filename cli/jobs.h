// The files of a conversion, and where each goes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct cli_job {
    char *input, *output;
    const char *name;     // The end of `input`, which the output keeps, under its folder.
    const char *obstacle; // Why it cannot be done, or NULL.
    off_t size;
    dev_t device;
    ino_t inode;
} cli_job;

typedef struct job_list {
    cli_job *items;
    size_t count, capacity;
} job_list;

// A job for each file, and for each scene under each folder, largest first. No output is another's, or an input.
job_list plan_jobs(char *const *inputs, int input_count, const char *folder, const char *suffix);
void free_jobs(job_list *jobs);
