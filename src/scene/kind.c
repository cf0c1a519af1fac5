// The kinds of node: their descs, with defaults and rules.
#include "scene/kind.h"

#include "base/error.h"
#include "image/image.h"
#include "math/matrix.h"
#include "scene/clone.h"
#include "scene/setting_types.h"

#include <float.h>
#include <string.h>

static const char NOT_FINITE[] = "a number is not finite";
static const char UNKNOWN_CHOICE[] = "an enumeration has an unknown value";

lr_lod_desc lr_default_lod_desc(void) { return (lr_lod_desc){.sphere.radius = -1}; }
lr_proxy_desc lr_default_proxy_desc(void) { return (lr_proxy_desc){.file = "", .sphere.radius = -1}; }
lr_light_desc lr_default_light_desc(void) { return (lr_light_desc){.light = lr_default_light()}; }
lr_clip_desc lr_default_clip_desc(void)
{
    return (lr_clip_desc){.scope = LR_SCOPE_CHILDREN, .cap_color = {1, 1, 1, 0.25f}};
}

lr_sequence_desc lr_default_sequence_desc(void)
{
    return (lr_sequence_desc){.last = -1, .repeats = -1, .speed = 1, .playing = true};
}

lr_billboard_desc lr_default_billboard_desc(void)
{
    return (lr_billboard_desc){.mode = LR_BILLBOARD_AXIS, .axis = {0, 0, 1}, .normal = {0, -1, 0}};
}

lr_auto_transform_desc lr_default_auto_transform_desc(void)
{
    return (lr_auto_transform_desc){.pose = lr_default_pose(),
                                    .axis = {0, 0, 1},
                                    .normal = {0, -1, 0},
                                    .rotation = LR_AUTO_TO_SCREEN,
                                    .max_scale = DBL_MAX,
                                    .transition = 0.25};
}

lr_projector_desc lr_default_projector_desc(void)
{
    lr_projector_desc desc = {.texgen = lr_default_texgen()};
    desc.texgen.mode = LR_TEXGEN_EYE_LINEAR;
    return desc;
}

static lr_clear_desc default_clear_desc(void)
{
    return (lr_clear_desc){{0.2f, 0.2f, 0.4f, 1}, LR_CLEAR_COLOR | LR_CLEAR_DEPTH | LR_CLEAR_STENCIL};
}

lr_camera_desc lr_default_camera_desc(void)
{
    return (lr_camera_desc){.view = lr_mat4_identity(),
                            .projection = lr_mat4_identity(),
                            .absolute = true,
                            .order = LR_CAMERA_AFTER,
                            .clear = {default_clear_desc().color, LR_CLEAR_DEPTH},
                            .clear_depth = 1,
                            .mask = UINT32_MAX};
}

typedef union any_desc {
    lr_lod_desc lod;
    lr_sequence_desc sequence;
    lr_billboard_desc billboard;
    lr_auto_transform_desc auto_transform;
    lr_proxy_desc proxy;
    lr_light_desc light;
    lr_projector_desc projector;
    lr_clip_desc clip;
    lr_clear_desc clear;
    lr_camera_desc camera;
} any_desc;

static any_desc default_desc(lr_node_kind kind)
{
    switch (kind) {
    case LR_NODE_LOD: return (any_desc){.lod = lr_default_lod_desc()};
    case LR_NODE_SEQUENCE: return (any_desc){.sequence = lr_default_sequence_desc()};
    case LR_NODE_BILLBOARD: return (any_desc){.billboard = lr_default_billboard_desc()};
    case LR_NODE_AUTO_TRANSFORM: return (any_desc){.auto_transform = lr_default_auto_transform_desc()};
    case LR_NODE_PROXY: return (any_desc){.proxy = lr_default_proxy_desc()};
    case LR_NODE_LIGHT: return (any_desc){.light = lr_default_light_desc()};
    case LR_NODE_PROJECTOR: return (any_desc){.projector = lr_default_projector_desc()};
    case LR_NODE_CLIP: return (any_desc){.clip = lr_default_clip_desc()};
    case LR_NODE_CLEAR: return (any_desc){.clear = default_clear_desc()};
    default: return (any_desc){.camera = lr_default_camera_desc()};
    }
}

static const char *sphere_problem(lr_sphere_source source, const lr_sphere *sphere)
{
    if ((unsigned)source > LR_SPHERE_GIVEN_AND_CHILDREN) return UNKNOWN_CHOICE;
    return lr_is_finite(sphere->center) && isfinite(sphere->radius) ? NULL : NOT_FINITE;
}

static const char *lod_problem(const any_desc *desc)
{
    const lr_lod_desc *lod = &desc->lod;
    return (unsigned)lod->measure > LR_LOD_PIXELS ? UNKNOWN_CHOICE : sphere_problem(lod->sphere_source, &lod->sphere);
}

static const char *sequence_problem(const any_desc *desc)
{
    if ((unsigned)desc->sequence.loop > LR_LOOP_ONCE) return UNKNOWN_CHOICE;
    return isfinite(desc->sequence.speed) ? NULL : NOT_FINITE;
}

static const char *billboard_problem(const any_desc *desc)
{
    if ((unsigned)desc->billboard.mode > LR_BILLBOARD_AXIS) return UNKNOWN_CHOICE;
    return lr_is_finite(desc->billboard.axis) && lr_is_finite(desc->billboard.normal) ? NULL : NOT_FINITE;
}

static const char *auto_transform_problem(const any_desc *desc)
{
    const lr_auto_transform_desc *transform = &desc->auto_transform;
    if ((unsigned)transform->rotation > LR_AUTO_TO_AXIS) return UNKNOWN_CHOICE;
    bool finite = lr_pose_is_finite(&transform->pose) && lr_is_finite(transform->pivot) &&
                  lr_is_finite(transform->axis) && lr_is_finite(transform->normal) &&
                  isfinite(transform->min_scale + transform->transition) && !isnan(transform->max_scale);
    return finite ? NULL : NOT_FINITE;
}

static const char *proxy_problem(const any_desc *desc)
{
    const lr_proxy_desc *proxy = &desc->proxy;
    return (unsigned)proxy->loading > LR_PROXY_NEVER ? UNKNOWN_CHOICE
                                                     : sphere_problem(proxy->sphere_source, &proxy->sphere);
}

static const char *light_problem(const any_desc *desc)
{
    if ((unsigned)desc->light.number >= LR_MAX_PBR_LIGHTS) return "its number is not from 0 to 31";
    if (desc->light.number >= LR_MAX_LIGHTS && desc->light.scope == LR_SCOPE_ENABLED)
        return "its number is past 7, so no mode can enable it";
    return (unsigned)desc->light.scope > LR_SCOPE_ENABLED ? UNKNOWN_CHOICE : lr_light_problem(&desc->light.light);
}

static const char *projector_problem(const any_desc *desc)
{
    const lr_projector_desc *projector = &desc->projector;
    if ((unsigned)projector->unit >= LR_MAX_TEXTURE_UNITS) return "its unit is not from 0 to 15";
    return (unsigned)projector->scope > LR_SCOPE_ENABLED ? UNKNOWN_CHOICE : lr_texgen_problem(&projector->texgen);
}

static const char *clip_problem(const any_desc *desc)
{
    if (desc->clip.used >> LR_MAX_CLIP_PLANES) return "there are only 8 planes";
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
        if (lr_plane_problem(&desc->clip.planes[i])) return NOT_FINITE;
    if (lr_color_problem(&desc->clip.cap_color)) return NOT_FINITE;
    if (desc->clip.caps && (desc->clip.scope != LR_SCOPE_CHILDREN || desc->clip.absolute))
        return "caps need LR_SCOPE_CHILDREN, and planes that are not absolute";
    return (unsigned)desc->clip.scope > LR_SCOPE_ENABLED ? UNKNOWN_CHOICE : NULL;
}

static const char *clear_problem(const any_desc *desc) { return lr_color_problem(&desc->clear.color); }

static bool is_near(int coordinate) { return coordinate >= -(1 << 20) && coordinate <= 1 << 20; }

static const char *extra_colors_problem(const lr_camera_desc *camera)
{
    const lr_image *previous = camera->color_image;
    for (int i = 0; i < LR_MAX_EXTRA_COLORS; previous = camera->extra_color_images[i++]) {
        const lr_image *image = camera->extra_color_images[i];
        if (!image) continue;
        if (!previous || image->width != previous->width || image->height != previous->height)
            return "its extra colour images must follow the first with no gap, and have its size";
        if (image->source != LR_IMAGE_TARGET || image->format == LR_PIXELS_DEPTH)
            return "its extra colour images must be from lr_image_create_target, and not of depth";
    }
    return NULL;
}

static const char *camera_problem(const any_desc *desc)
{
    const lr_camera_desc *camera = &desc->camera;
    const lr_rect *viewport = &camera->viewport;
    if ((unsigned)camera->order > LR_CAMERA_AFTER) return UNKNOWN_CHOICE;
    if (viewport->width < 0 || viewport->height < 0 || !is_near(viewport->width) || !is_near(viewport->height) ||
        !is_near(viewport->x) || !is_near(viewport->y))
        return "its viewport has a negative size, or lies past 2^20";
    if ((camera->color_image && camera->color_image->source != LR_IMAGE_TARGET) ||
        (camera->depth_image && camera->depth_image->source != LR_IMAGE_TARGET))
        return "it can only draw into images from lr_image_create_target";
    const char *problem = extra_colors_problem(camera);
    if (problem) return problem;
    bool finite = lr_mat4_is_finite(&camera->view) && lr_mat4_is_finite(&camera->projection) &&
                  isfinite(camera->clear_depth + camera->anchor.x + camera->anchor.y);
    return finite ? lr_color_problem(&camera->clear.color) : NOT_FINITE;
}

static const struct {
    const char *name;
    size_t data_size, desc_size;
    const char *(*problem)(const any_desc *desc); // NULL for a kind with no desc.
} KINDS[] = {
#define WITH_DESC(type) sizeof(type), sizeof(type)
    [LR_NODE_GROUP] = {"group", 0, 0, NULL},
    [LR_NODE_MESH] = {"mesh node", sizeof(lr_mesh *), 0, NULL},
    [LR_NODE_TRANSFORM] = {"transform", sizeof(lr_transform), 0, NULL},
    [LR_NODE_SWITCH] = {"switch", 0, 0, NULL},
    [LR_NODE_LOD] = {"LOD", WITH_DESC(lr_lod_desc), lod_problem},
    [LR_NODE_SEQUENCE] = {"sequence", WITH_DESC(lr_sequence_desc), sequence_problem},
    [LR_NODE_BILLBOARD] = {"billboard", WITH_DESC(lr_billboard_desc), billboard_problem},
    [LR_NODE_AUTO_TRANSFORM] = {"auto-transform", WITH_DESC(lr_auto_transform_desc), auto_transform_problem},
    [LR_NODE_PROXY] = {"proxy", sizeof(lr_proxy), sizeof(lr_proxy_desc), proxy_problem},
    [LR_NODE_LIGHT] = {"light", WITH_DESC(lr_light_desc), light_problem},
    [LR_NODE_PROJECTOR] = {"projector", WITH_DESC(lr_projector_desc), projector_problem},
    [LR_NODE_CLIP] = {"clip node", WITH_DESC(lr_clip_desc), clip_problem},
    [LR_NODE_CLEAR] = {"background", WITH_DESC(lr_clear_desc), clear_problem},
    [LR_NODE_CAMERA] = {"camera", WITH_DESC(lr_camera_desc), camera_problem},
};

const char *lr_node_kind_name(lr_node_kind kind)
{
    return (unsigned)kind < LR_COUNT_OF(KINDS) ? KINDS[kind].name : "unknown node";
}
size_t lr_kind_data_size(lr_node_kind kind) { return KINDS[kind].data_size; }

bool lr_kind_slot(lr_node_kind kind, lr_slot *slot)
{
    switch (kind) {
    case LR_NODE_SWITCH: *slot = (lr_slot){.on = true}; return true;
    case LR_NODE_LOD: *slot = (lr_slot){.range = {0, FLT_MAX}}; return true;
    case LR_NODE_SEQUENCE: *slot = (lr_slot){.seconds = 1}; return true;
    case LR_NODE_BILLBOARD: *slot = (lr_slot){.position = {0, 0, 0}}; return true;
    default: return false;
    }
}

static void release_images(const lr_camera_desc *camera)
{
    lr_release(camera->color_image);
    lr_release(camera->depth_image);
    for (int i = 0; i < LR_MAX_EXTRA_COLORS; i++) lr_release(camera->extra_color_images[i]);
}

bool lr_store_desc(lr_node *node, const void *given)
{
    lr_context *context = node->object.context;
    const char *name = KINDS[node->kind].name;
    if (!KINDS[node->kind].problem) return lr_refuse(context, LR_ERROR_ARGUMENT, "a %s has no desc", name);
    any_desc desc;
    if (given)
        memcpy(&desc, given, KINDS[node->kind].desc_size);
    else
        desc = default_desc(node->kind);
    const char *problem = KINDS[node->kind].problem(&desc);
    if (problem) return lr_refuse(context, LR_ERROR_ARGUMENT, "wrong %s: %s", name, problem);

    if (node->kind == LR_NODE_PROXY) {
        desc.proxy.file = lr_copy_string(context, desc.proxy.file ? desc.proxy.file : "");
        if (!desc.proxy.file) return lr_refuse_memory(context);
        lr_free(context, (char *)lr_proxy_of(node)->desc.file);
        lr_proxy_of(node)->failed = false;
        lr_proxy_of(node)->failures = 0;
    } else if (node->kind == LR_NODE_CAMERA) {
        lr_retain(desc.camera.color_image);
        lr_retain(desc.camera.depth_image);
        for (int i = 0; i < LR_MAX_EXTRA_COLORS; i++) lr_retain(desc.camera.extra_color_images[i]);
        release_images(LR_NODE_DATA(lr_camera_desc, node));
    }
    memcpy(node->data, &desc, KINDS[node->kind].desc_size);
    return true;
}

bool lr_copy_data(lr_node *copy, const lr_node *node)
{
    if (node->kind == LR_NODE_PROXY) lr_proxy_of(copy)->origin = lr_retain(lr_proxy_of(node)->origin);
    if (KINDS[node->kind].problem) return lr_store_desc(copy, node->data);
    memcpy(copy->data, node->data, KINDS[node->kind].data_size);
    bool whole = true;
    if (node->kind == LR_NODE_MESH) lr_retain(lr_mesh_of(copy));
    if (node->kind == LR_NODE_TRANSFORM) {
        lr_transform *transform = lr_transform_of(copy);
        lr_retain(transform->path);
        transform->pose = lr_duplicate_part(node->object.context, transform->pose, 1, sizeof(lr_pose), &whole);
    }
    return whole;
}

void lr_dispose_data(lr_node *node)
{
    switch (node->kind) {
    case LR_NODE_MESH: lr_release(lr_mesh_of(node)); break;
    case LR_NODE_CAMERA: release_images(LR_NODE_DATA(lr_camera_desc, node)); break;
    case LR_NODE_TRANSFORM:
        lr_release(lr_transform_of(node)->path);
        lr_free(node->object.context, lr_transform_of(node)->pose);
        break;
    case LR_NODE_PROXY:
        lr_release(lr_proxy_of(node)->origin);
        lr_free(node->object.context, (char *)lr_proxy_of(node)->desc.file);
        break;
    default: break;
    }
}

const void *lr_node_desc(const lr_node *node, lr_node_kind kind)
{
    return node && node->kind == kind && KINDS[kind].problem ? node->data : NULL;
}

bool(lr_node_set_desc)(lr_node *node, lr_node_kind kind, const void *desc)
{
    if (!lr_node_expect(node, kind) || !lr_store_desc(node, desc)) return false;
    lr_node_changed(node, LR_CHANGED_DESC, 0);
    return true;
}

lr_node *lr_group_create(lr_context *context) { return lr_node_create(context, LR_NODE_GROUP, NULL); }
lr_node *lr_switch_create(lr_context *context) { return lr_node_create(context, LR_NODE_SWITCH, NULL); }
lr_node *lr_transform_create(lr_context *context) { return lr_node_create(context, LR_NODE_TRANSFORM, NULL); }

#define CREATE_FROM_DESC(name, kind)                                               \
    lr_node *lr_##name##_create(lr_context *context, const lr_##name##_desc *desc) \
    {                                                                              \
        return lr_node_create(context, kind, desc);                                \
    }

CREATE_FROM_DESC(lod, LR_NODE_LOD)
CREATE_FROM_DESC(sequence, LR_NODE_SEQUENCE)
CREATE_FROM_DESC(billboard, LR_NODE_BILLBOARD)
CREATE_FROM_DESC(auto_transform, LR_NODE_AUTO_TRANSFORM)
CREATE_FROM_DESC(proxy, LR_NODE_PROXY)
CREATE_FROM_DESC(light, LR_NODE_LIGHT)
CREATE_FROM_DESC(projector, LR_NODE_PROJECTOR)
CREATE_FROM_DESC(clip, LR_NODE_CLIP)
CREATE_FROM_DESC(camera, LR_NODE_CAMERA)

lr_node *lr_background_create(lr_context *context, lr_color color)
{
    return lr_node_create(context, LR_NODE_CLEAR, &(lr_clear_desc){color, default_clear_desc().buffers});
}

lr_node *lr_viewpoint_create(lr_context *context, lr_mat4 projection)
{
    lr_camera_desc desc = lr_default_camera_desc();
    desc.view = lr_mat4_identity();
    desc.projection = projection;
    desc.absolute = false;
    desc.order = LR_CAMERA_NESTED;
    lr_node *node = lr_camera_create(context, &desc);
    if (node) node->flags |= LR_NODE_VIEWPOINT;
    return node;
}
