// The files that one frame of `larch render` makes. Each function returns a status, having said what is wrong.
#pragma once

#include "options.h"

// Refuses, before any work is done, a suffix that cannot hold its picture.
int check_picture_names(const cli_request *request);

// Draws and saves each picture that was asked for. A negative `number` leaves the names as they are.
int save_pictures(const cli_request *request, lr_renderer *renderer, lr_render_desc desc, int number);
