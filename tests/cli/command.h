// Running build/larch in the temporary folder, which holds cards.osgt and toy.osgb.
#pragma once

#include "support/models.h"

#define larch(...) run_program(WORDS(build_path("larch"), __VA_ARGS__))

// A group's setup, whose teardown is destroy_context. Its state is a context.
int write_scenes(void **state);

// Each gives what the command printed: its output, or its one line of error.
#define succeeds(...) expect_success(larch(__VA_ARGS__))
#define fails(status, ...) expect_failure(status, larch(__VA_ARGS__))
const char *expect_success(outcome result);
const char *expect_failure(int status, outcome result);

bool exists(const char *name);
const char *contents_of(const char *name);
lr_image *picture_named(lr_context *context, const char *name);
