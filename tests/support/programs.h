// Running other programs, and comparing the pictures that they make.
#pragma once

#include "support/support.h"
#include <larch/image.h>
#include <sys/types.h>

// The words of a command line, for the functions below.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct program {
    pid_t process;
    const char *out_file, *err_file;
} program;

typedef struct outcome {
    int status; // 128 and more for a signal.
    const char *out, *err;
} outcome;

// The program runs in the temporary folder, with no shell, and ends if the test does.
program start_program(const char *const *words);
outcome finish_program(program running);
outcome run_program(const char *const *words);

// The share of pixels, from 0 to 1, in which some colour channel differs by more than `tolerance` out of 255.
double share_differing(lr_image *a, lr_image *b, int tolerance);

// Fails the test if the file does not load.
lr_image *load_picture(lr_context *context, const char *path);
