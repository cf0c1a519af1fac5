#include "video.h"

#include "files.h"
#include "interrupt.h"
#include "report.h"
#include "scene.h"

#include <errno.h>
#include <stdlib.h>

// Players want an even size, and take the colours for Rec. 709's, which ffmpeg's own conversion is not.
#define TO_YUV ",scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709"
#define COLORS "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"
#define H264 "-c:v", "libx264", "-crf", "18", "-pix_fmt", "yuv420p", COLORS

typedef struct video_format {
    const char *suffix, *muxer;
    bool has_alpha;
    const char *filters;
    const char *words[20]; // NULL ends them.
} video_format;

static const video_format formats[] = {
    {".mp4", "mp4", false, "vflip" TO_YUV, {H264, "-movflags", "+faststart"}},
    {".mov", "mov", false, "vflip" TO_YUV, {H264}},
    {".mkv", "matroska", false, "vflip" TO_YUV, {H264}},
    {".webm",
     "webm",
     true,
     "vflip" TO_YUV ",format=yuv420p|yuva420p",
     {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-row-mt", "1", "-cpu-used", "4", COLORS}},
    {".gif",
     "gif",
     true,
     "vflip,split[a][b];[a]palettegen[colors];[b][colors]paletteuse=dither=bayer:bayer_scale=4",
     {0}},
    {".webp", "webp", true, "vflip,format=bgra", {"-c:v", "libwebp_anim", "-quality", "90", "-loop", "0"}},
    {".apng", "apng", true, "vflip", {"-plays", "0"}},
};

static const video_format *format_of(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(formats); i++)
        if (has_suffix(name, formats[i].suffix)) return &formats[i];
    return NULL;
}

bool is_video(const char *name) { return format_of(name); }

int check_video(const cli_request *request)
{
    const char *output = request->output;
    if (request->ortho || request->gsd > 0 || request->dsm) return wrong_call("%s: a map cannot be a video", output);
    if (!request->frames && !request->turntable && !request->path && !request->animation)
        return wrong_call("%s: a video needs --turntable, --path, --animation or --frames", output);
    if (request->transparent && !format_of(output)->has_alpha)
        return wrong_call("%s: a transparent video must be a .webm, a .gif, a .webp or an .apng", output);
    // A GIF counts hundredths of a second, and browsers show a frame of one for ten.
    if (has_suffix(output, ".gif") && request->fps > 50) return wrong_call("%s: a .gif takes --fps 50 at most", output);
    return check_output(main_context(request), output);
}

// "file:" keeps a name from being taken for an option or a protocol.
static int start_ffmpeg(cli_video *video)
{
    const cli_request *request = video->request;
    const video_format *format = format_of(request->output);
    char size[32], rate[32], *file = format_text("file:%s", video->part.file);
    snprintf(size, sizeof size, "%dx%d", request->size[0], request->size[1]);
    snprintf(rate, sizeof rate, "%.9g", request->fps);
    // clang-format off
    const char *words[48] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", request->transparent ? "rgba" : "rgb24", "-video_size", size,
        "-framerate", rate, "-i", "pipe:0",
        "-vf", format->filters, "-f", format->muxer,
    };
    // clang-format on
    size_t count = 0;
    while (words[count]) count++;
    for (const char *const *word = format->words; *word; word++) words[count++] = *word;
    words[count] = file;
    const int cause = start_tool(&video->ffmpeg, words);
    free(file);
    if (cause != ENOENT) return cause ? system_failure("ffmpeg", cause) : STATUS_OK;
    return file_failure(request->output, "writing it needs the ffmpeg program, which is not on the PATH: install it, "
                                         "as by \"apt install ffmpeg\" or \"winget install ffmpeg\"");
}

static int end_video(cli_video *video, int status)
{
    remove_part_folder(&video->part);
    end_writing();
    return status;
}

int start_video(cli_video *video, const cli_request *request)
{
    *video = (cli_video){.request = request};
    int status = check_output(main_context(request), request->output);
    if (status == STATUS_OK) status = make_parent_folders(request->output);
    if (status != STATUS_OK) return status;
    begin_writing();
    status = create_part_folder(main_context(request), request->output, &video->part);
    if (status != STATUS_OK) return end_writing(), status;
    status = start_ffmpeg(video);
    return status == STATUS_OK ? status : end_video(video, status);
}

// Ctrl-C reaches ffmpeg too.
static int ffmpeg_failure(const cli_video *video)
{
    if (!is_uninterrupted(NULL, 0, 0)) return STATUS_FAILED;
    return file_failure(video->request->output, "ffmpeg could not write it");
}

int add_video_frame(cli_video *video, lr_renderer *renderer, lr_render_desc desc)
{
    lr_error error;
    desc.picture = video->request->transparent ? LR_PICTURE_TRANSPARENT : LR_PICTURE_COLOR;
    lr_image *picture = lr_renderer_picture(renderer, &desc, &error);
    if (!picture) return drawing_failure(video->request, &error);
    const size_t size = (size_t)desc.width * (size_t)desc.height * (size_t)lr_image_describe(picture).pixel_size;
    const bool fed = is_uninterrupted(NULL, 0, 0) && feed_tool(&video->ffmpeg, lr_image_pixels(picture), size);
    lr_release(picture);
    return fed ? STATUS_OK : ffmpeg_failure(video);
}

int finish_video(cli_video *video, int status)
{
    const bool whole = finish_tool(&video->ffmpeg, status != STATUS_OK) && is_uninterrupted(NULL, 0, 0);
    if (status == STATUS_OK && !whole) status = ffmpeg_failure(video);
    const int cause = status == STATUS_OK ? lr_move_file(video->part.file, video->request->output) : 0;
    return end_video(video, cause ? system_failure(video->request->output, cause) : status);
}
