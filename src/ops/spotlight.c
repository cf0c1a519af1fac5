// A spotlight as a projected texture, with a lamp beside it.
#include "base/error.h"
#include "math/matrix.h"
#include "ops/compose.h"

#include <larch/effects.h>
#include <larch/image.h>

enum { BEAM_SIZE = 64 };

lr_spotlight_desc lr_default_spotlight_desc(void)
{
    lr_spotlight_desc desc = {.falloff = 1,
                              .border = {0.5f, 0.5f, 0.5f, 1},
                              .unit = 1,
                              .direction = {0, 1, -1},
                              .fov = 60,
                              .z_near = 0.1,
                              .z_far = 100,
                              .light = lr_default_light()};
    desc.light.position = (lr_vec4){0, 0, 0, 1};
    desc.light.ambient = (lr_color){0, 0, 0.05f, 1};
    return desc;
}

static lr_color beam_color(void *user, double s, double t)
{
    const lr_spotlight_desc *desc = user;
    float weight = (float)pow(fmax(0, 1 - 4 * hypot(s - 0.5, t - 0.5)), desc->falloff);
    lr_color rim = desc->border;
    return (lr_color){rim.r + (1 - rim.r) * weight, rim.g + (1 - rim.g) * weight, rim.b + (1 - rim.b) * weight, 1};
}

// The planes are the rows of a matrix that leads from the node's space to the unit cube.
static lr_node *create_projector(lr_context *context, const lr_spotlight_desc *desc)
{
    lr_mat4 bias = lr_mat4_compose((lr_vec3){0.5, 0.5, 0.5}, (lr_quat){0, 0, 0, 1}, (lr_vec3){0.5, 0.5, 0.5});
    lr_mat4 lens = lr_mat4_multiply(bias, lr_mat4_perspective(desc->fov, 1, desc->z_near, desc->z_far));
    lr_mat4 matrix = lr_mat4_multiply(lens, lr_mat4_look_at((lr_vec3){0}, desc->direction, (lr_vec3){0, 0, 1}));
    lr_projector_desc projector = lr_default_projector_desc();
    projector.unit = desc->unit;
    projector.scope = LR_SCOPE_ENABLED;
    projector.texgen.forward_only = true;
    for (int row = 0; row < 4; row++)
        projector.texgen.planes[row] =
            (lr_vec4){matrix.m[row], matrix.m[row + 4], matrix.m[row + 8], matrix.m[row + 12]};
    return lr_projector_create(context, &projector);
}

static lr_node *create_lamp(lr_context *context, const lr_spotlight_desc *desc)
{
    lr_light_desc lamp = {.light = desc->light, .number = desc->light_number, .shadows = desc->shadows};
    if (desc->cone || desc->shadows) {
        lamp.light.direction = desc->direction;
        lamp.light.spot_cutoff = (float)(desc->fov / 2);
    }
    return lr_light_create(context, &lamp);
}

static bool receive_beam(lr_node *lit, lr_spotlight_desc *desc)
{
    lr_image *beam = desc->beam ? lr_retain(desc->beam)
                                : lr_image_create(lr_context_of(lit), BEAM_SIZE, BEAM_SIZE, LR_PIXELS_RGB, NULL);
    lr_texture texture = lr_default_texture(beam);
    texture.wrap_s = texture.wrap_t = texture.wrap_r = LR_WRAP_BORDER;
    texture.border = desc->border;
    if (!desc->beam) texture.min_filter = LR_LINEAR; // So smooth a picture needs no mipmaps, whose edges would glow.
    bool set = beam && (desc->beam || lr_image_fill(beam, beam_color, desc)) &&
               lr_state_set_texture(lr_node_state(lit), desc->unit, &texture);
    for (int i = 0; set && i < 4; i++)
        set = lr_state_enable_at(lr_node_state(lit), LR_MODE_GENERATE_S + i, desc->unit, true);
    lr_release(beam);
    return set;
}

lr_node *lr_spotlight_create(lr_node *lit, const lr_spotlight_desc *given)
{
    if (!lit) return NULL;
    lr_context *context = lr_context_of(lit);
    lr_spotlight_desc desc = given ? *given : lr_default_spotlight_desc();
    if (!(desc.fov > 0 && desc.fov < 180 && desc.z_near > 0 && desc.z_far > desc.z_near && desc.falloff > 0 &&
          lr_length(desc.direction) > 0)) {
        lr_refuse(context, LR_ERROR_ARGUMENT,
                  "a spotlight needs a direction, a field of view under 180 degrees, 0 < z_near < z_far and a positive "
                  "falloff");
        return NULL;
    }
    lr_node *spotlight = lr_group_create(context);
    return lr_node_if(lr_adopt(spotlight, create_projector(context, &desc)) &&
                          (desc.light_number < 0 || lr_adopt(spotlight, create_lamp(context, &desc))) &&
                          receive_beam(lit, &desc),
                      spotlight);
}
