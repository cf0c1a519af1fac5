// larch render --ortho.
#pragma once

#include "options.h"

// Each returns a status, having said what is wrong.
int check_orthophoto(const cli_request *request);
int save_orthophoto(const cli_request *request, lr_renderer *renderer, lr_node *scene);
