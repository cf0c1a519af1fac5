// Videos and animated pictures, which the ffmpeg program encodes. An int is a status, after saying what is wrong.
#pragma once

#include "options.h"
#include "part_folder.h"
#include "system/system.h"

typedef struct cli_video {
    const cli_request *request;
    part_folder part;
    cli_tool ffmpeg;
} cli_video;

// By its suffix. The name may be NULL.
bool is_video(const char *name);
int check_video(const cli_request *request);

int start_video(cli_video *video, const cli_request *request);
int add_video_frame(cli_video *video, lr_renderer *renderer, lr_render_desc desc);

// Follows a start that succeeded, and takes the status so far. After a failure, the output is as it was.
int finish_video(cli_video *video, int status);
