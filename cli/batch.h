// Converting many files at once.
#pragma once

#include "options.h"

// Converts the first `input_count` inputs into the folder. Returns a status, having said what is wrong.
int convert_many(const cli_request *request, int input_count, const char *folder);
