#include "pictures.h"

#include <stdlib.h>

static int open_studio(void **state, lr_backend_kind backend)
{
    studio *place = malloc(sizeof *place);
    *place = (studio){lr_context_create(NULL), lr_default_render_desc()};
    place->desc.backend = backend;
    place->desc.width = place->desc.height = 128;
    place->desc.background = (lr_color){0, 0, 0, 1};
    place->desc.viewpoint = (lr_viewpoint){.center = {0, 0, -1}, .up = {0, 1, 0}, .fov = 90};
    *state = place;
    return 0;
}

int open_cpu_studio(void **state) { return open_studio(state, LR_BACKEND_CPU); }
int open_gl_studio(void **state) { return open_studio(state, LR_BACKEND_GL); }

int close_studio(void **state)
{
    lr_context_destroy(((studio *)*state)->context);
    free(*state);
    return 0;
}

lr_image *shoot(const studio *place, lr_node *root)
{
    lr_error error;
    lr_image *picture = lr_render(root, &place->desc, &error);
    if (!picture) fail_msg("%s", error.message);
    return picture;
}

int count_differences(lr_image *a, lr_image *b, int tolerance)
{
    lr_image_info info = lr_image_describe(a);
    const uint8_t *p = lr_image_pixels(a), *q = lr_image_pixels(b);
    int count = 0;
    for (int i = 0; i < info.width * info.height; i++, p += 3, q += 3)
        count += abs(p[0] - q[0]) > tolerance || abs(p[1] - q[1]) > tolerance || abs(p[2] - q[2]) > tolerance;
    return count;
}

lr_vec2 center_of_red(lr_image *picture, double least_red, lr_rect region)
{
    lr_vec3 sum = {0};
    for (int y = region.y; y < region.y + region.height; y++)
        for (int x = region.x; x < region.x + region.width; x++)
            if (lr_image_color_at(picture, x, y).r >= least_red) sum = lr_vec3_add(sum, (lr_vec3){x + 0.5, y + 0.5, 1});
    assert_true(sum.z > 0);
    return (lr_vec2){sum.x / sum.z, sum.y / sum.z};
}
