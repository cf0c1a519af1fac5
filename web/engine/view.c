// The camera, and frames as a canvas takes them.
#include "engine.h"

#include <stdlib.h>

// Half of all that a module can have.
enum { PAGING_BUDGET = 1 << 30 };

static lr_node *shown;
static lr_renderer *renderer;
static lr_controller *controller;
static lr_render_desc desc;
static lr_box box;
static bool at_home = true, may_page;

bool web_show(lr_node *scene, float red, float green, float blue)
{
    shown = scene;
    remove_shaders(scene);
    desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU;
    desc.background = (lr_color){red, green, blue, 1};
    desc.memory = PAGING_BUDGET;
    box = lr_node_shown_box(scene, lr_mat4_identity());
    may_page = has_proxy(scene);
    lr_error error;
    if (!(renderer = lr_renderer_create(scene, &desc, &error))) return fail(&error);
    controller = lr_controller_create(renderer, NULL);
    return controller || fail_as_refused();
}

// Until the user moves it, the camera fits the scene to each shape of picture.
static bool aim(const lr_render_desc *frame)
{
    lr_controller_send(controller, &(lr_event){.kind = LR_EVENT_RESIZE, .x = frame->width, .y = frame->height});
    const lr_viewpoint home = lr_viewpoint_fit(lr_viewpoint_look_from(lr_default_viewpoint(), LR_FROM_THREE_QUARTER),
                                               box, (double)frame->width / frame->height, 1.04);
    return (!at_home || lr_controller_set_viewpoint(controller, home)) && lr_controller_update(controller, 0);
}

typedef uint8_t sixteen_bytes __attribute__((vector_size(16), aligned(1), may_alias));

static void add_alpha(const uint8_t *rgb, uint8_t *rgba, size_t count)
{
    const sixteen_bytes opaque = {255};
    size_t i = 0;
    for (; i + 6 <= count; i += 4) // Each load reaches into the two pixels after its four.
        *(sixteen_bytes *)(rgba + 4 * i) = __builtin_shufflevector(*(const sixteen_bytes *)(rgb + 3 * i), opaque, 0, 1,
                                                                   2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16);
    for (; i < count; i++)
        for (size_t channel = 0; channel < 4; channel++)
            rgba[4 * i + channel] = channel < 3 ? rgb[3 * i + channel] : 255;
}

static const uint8_t *for_canvas(lr_image *picture)
{
    static uint8_t *pixels;
    const size_t width = (size_t)lr_image_describe(picture).width, height = (size_t)lr_image_describe(picture).height;
    free(pixels);
    if (!(pixels = malloc(4 * width * height))) return fail(&(lr_error){LR_ERROR_MEMORY}), NULL;
    const uint8_t *rows = lr_image_pixels(picture);
    for (size_t y = 0; y < height; y++) add_alpha(rows + 3 * width * (height - 1 - y), pixels + 4 * width * y, width);
    return pixels;
}

const uint8_t *web_draw(int width, int height, int samples, double pixel_scale, double time, bool complete)
{
    lr_render_desc frame = desc;
    frame.width = width;
    frame.height = height;
    frame.samples = samples;
    frame.pixel_scale = pixel_scale;
    frame.time = time;
    if (!aim(&frame)) return fail_as_refused(), NULL;
    frame.viewpoint = lr_controller_viewpoint(controller);
    // A picture is copied out as it is drawn, which is quicker than reading a frame. But it waits for tiles, and
    // events go by it only in a renderer that has drawn no frame.
    if (!complete || !may_page) desc = frame;
    lr_error error;
    lr_image *picture = NULL;
    do {
        if (complete || !may_page)
            picture = lr_renderer_picture(renderer, &frame, &error);
        else if (lr_renderer_draw(renderer, &frame, &error))
            picture = lr_renderer_read(renderer, &error);
    } while (!picture && remove_shaders(shown)); // A tile may have brought some.
    if (!picture) return fail(&error), NULL;
    const uint8_t *pixels = for_canvas(picture);
    lr_release(picture);
    return pixels;
}

size_t web_tiles_pending(void) { return (size_t)lr_renderer_statistics(renderer).tiles_pending; }

bool web_needs_frame(void) { return lr_renderer_needs_frame(renderer); }

static void steer(lr_event event)
{
    lr_controller_send(controller, &(lr_event){.kind = LR_EVENT_RESIZE, .x = desc.width, .y = desc.height});
    if (lr_controller_send(controller, &event)) at_home = false;
}

static void drag(lr_button button, double x, double y)
{
    steer((lr_event){.kind = LR_EVENT_MOVE, .button = button, .dx = x * desc.height, .dy = -y * desc.height});
}

void web_orbit(double x, double y) { drag(LR_BUTTON_LEFT, x, y); }

void web_pan(double x, double y) { drag(LR_BUTTON_MIDDLE, x, y); }

void web_zoom(double notches) { steer((lr_event){.kind = LR_EVENT_SCROLL, .dy = notches}); }

void web_centre_on(double x, double y)
{
    steer((lr_event){
        .kind = LR_EVENT_DOUBLE_CLICK, .button = LR_BUTTON_LEFT, .x = x * desc.height, .y = (1 - y) * desc.height});
}

void web_go_home(void) { at_home = true; }

bool web_look(double eye_x, double eye_y, double eye_z, double x, double y, double z)
{
    lr_viewpoint viewpoint = lr_default_viewpoint();
    viewpoint.eye = (lr_vec3){eye_x, eye_y, eye_z};
    viewpoint.center = (lr_vec3){x, y, z};
    if (!lr_controller_set_viewpoint(controller, viewpoint)) return fail_as_refused();
    at_home = false;
    return true;
}
