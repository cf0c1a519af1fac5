// Emboss and normal mapping. The relief is half the heights plus half their shifted inverse: mid-grey where the
// surface is flat. The base pass then multiplies it by twice its own colour.
#include "base/error.h"
#include "ops/compose.h"
#include "ops/corners.h"

#include <larch/effects.h>
#include <larch/image.h>

typedef struct embossing {
    const lr_emboss_desc *desc;
    lr_node *model;
    lr_image *half, *inverse;
} embossing;

lr_emboss_desc lr_default_emboss_desc(lr_image *heights)
{
    return (lr_emboss_desc){.heights = heights,
                            .method = LR_EMBOSS_MULTITEXTURE,
                            .light = {0, 0, 2, 1},
                            .shift = 0.008,
                            .filter = LR_LINEAR_MIPMAP_LINEAR};
}

static lr_texture filtered(const embossing *job, lr_image *image)
{
    lr_texture texture = lr_default_texture(image);
    texture.texcoords = 0;
    texture.min_filter = job->desc->filter;
    texture.mag_filter = job->desc->filter == LR_NEAREST ? LR_NEAREST : LR_LINEAR;
    return texture;
}

static bool set_relief(const embossing *job, lr_state *state, int unit, bool shifted)
{
    lr_texture texture = filtered(job, shifted ? job->inverse : job->half);
    if (!job->desc->tiles) texture.wrap_s = texture.wrap_t = LR_WRAP_BORDER;
    texture.border = (lr_color){0.5f, 0.5f, 0.5f, 1};
    lr_texture_env env = lr_default_texture_env();
    env.mode = LR_ENV_COMBINE;
    env.rgb.function = unit == 0 ? LR_COMBINE_REPLACE : LR_COMBINE_ADD;
    lr_emboss_shift shift = {job->desc->light, (float)job->desc->shift};
    return lr_state_set_texture(state, unit, &texture) && lr_state_set_texture_env(state, unit, &env) &&
           (!shifted || lr_state_set(state, LR_SETTING_EMBOSS, unit, &shift));
}

// Lends the state of a new pass over the model. Each pass has a later bin, and all but the first blend.
static lr_state *add_pass(const embossing *job, lr_node *parent, int number, lr_blend_factor source,
                          lr_blend_factor destination)
{
    lr_node *pass = lr_adopt(parent, lr_group_create(lr_context_of(parent)));
    lr_state *state = lr_add_child(pass, job->model) ? lr_node_state(pass) : NULL;
    bool set = lr_state_set_bin(state, number, LR_SORT_BY_STATE) &&
               (destination == LR_ZERO ? lr_state_enable(state, LR_MODE_BLEND, false)
                                       : lr_state_set_blend(state, source, destination) &&
                                             lr_state_set_depth(state, LR_LESS_OR_EQUAL, true));
    return set ? state : NULL;
}

// Shuts out the model's own lighting and textures, from this unit on.
static bool finish_unlit(lr_state *state, int free_unit)
{
    for (int unit = free_unit; unit < LR_MAX_TEXCOORDS; unit++)
        if (!lr_state_enable_at(state, LR_MODE_TEXTURE_2D, unit, false)) return false;
    return lr_state_enable(state, LR_MODE_LIGHTING, false) &&
           lr_state_set_priority(state, LR_SETTING_COUNT, 0, LR_OVERRIDE);
}

static bool add_relief(const embossing *job, lr_node *relief)
{
    lr_state *first = add_pass(job, relief, 1, LR_ONE, LR_ZERO);
    if (!set_relief(job, first, 0, false)) return false;
    if (job->desc->method == LR_EMBOSS_MULTITEXTURE) return set_relief(job, first, 1, true) && finish_unlit(first, 2);
    lr_state *second = add_pass(job, relief, 2, LR_ONE, LR_ONE);
    return set_relief(job, second, 0, true) && finish_unlit(first, 1) && finish_unlit(second, 1);
}

static bool add_base(const embossing *job, lr_node *parent)
{
    lr_state *state = add_pass(job, parent, 3, LR_DST_COLOR, LR_SRC_COLOR);
    if (!job->desc->base) return lr_state_set_priority(state, LR_SETTING_COUNT, 0, LR_OVERRIDE);
    lr_texture texture = filtered(job, job->desc->base);
    lr_texture_env env = lr_default_texture_env();
    env.mode = LR_ENV_REPLACE;
    return lr_state_set_texture(state, 0, &texture) && lr_state_set_texture_env(state, 0, &env) &&
           finish_unlit(state, 1);
}

lr_node *lr_emboss_create(lr_node *model, const lr_emboss_desc *desc)
{
    if (!model) return NULL;
    lr_context *context = lr_context_of(model);
    if (!desc || !desc->heights || (unsigned)desc->method > LR_EMBOSS_MULTITEXTURE) {
        lr_refuse(context, LR_ERROR_ARGUMENT, "emboss needs a height picture and a known method");
        return NULL;
    }
    embossing job = {desc, model, lr_image_scale_offset(desc->heights, 0.5, 0),
                     lr_image_scale_offset(desc->heights, -0.5, 0.5)};
    lr_node *passes = lr_switch_create(context), *relief = lr_adopt(passes, lr_group_create(context));
    bool built = job.half && job.inverse && relief && add_relief(&job, relief) && add_base(&job, passes) &&
                 lr_complete_tangent_space(model);
    lr_release(job.half);
    lr_release(job.inverse);
    return lr_node_if(built, passes);
}

static lr_next note_units(const lr_visit *visit, void *user)
{
    for (int unit = 0; visit->node->state && unit < LR_MAX_TEXTURE_UNITS; unit++) {
        const lr_texture *texture = lr_state_get(visit->node->state, LR_SETTING_TEXTURE, unit);
        if (texture && texture->role != LR_ROLE_NORMAL) *(uint32_t *)user |= 1u << unit;
    }
    return LR_CONTINUE;
}

bool lr_set_normal_map(lr_node *model, lr_image *normals)
{
    uint32_t taken = 3; // Left for a colour and a spotlight, which the model's parents may give.
    lr_texture texture = lr_default_texture(normals);
    texture.role = LR_ROLE_NORMAL;
    texture.texcoords = 0;
    return lr_visit_nodes(model, note_units, &taken) &&
           lr_state_set_texture(lr_node_state(model), __builtin_ctz(~taken), &texture) &&
           lr_complete_tangent_space(model);
}
