// The classes that stand for the nodes which act on a whole pass: lights, projectors, clip and clear nodes, cameras.
#include "formats/osg/export/fields.h"
#include <larch/image.h>

size_t lr_osg_scoped_modes(const lr_node *node, lr_scope *scope, lr_osg_stand_in modes[LR_OSG_MOST_SCOPED_MODES])
{
    size_t count = 0;
    *scope = LR_SCOPE_ENABLED;
    if (node->kind == LR_NODE_LIGHT) {
        const lr_light_desc *desc = lr_node_desc(node, LR_NODE_LIGHT);
        *scope = desc->scope;
        if (desc->number < LR_MAX_LIGHTS) modes[count++] = (lr_osg_stand_in){LR_MODE_LIGHT, desc->number, true};
    } else if (node->kind == LR_NODE_PROJECTOR) {
        const lr_projector_desc *desc = lr_node_desc(node, LR_NODE_PROJECTOR);
        *scope = desc->scope;
        for (lr_setting mode = LR_MODE_GENERATE_S; mode <= LR_MODE_GENERATE_Q; mode++)
            modes[count++] = (lr_osg_stand_in){mode, desc->unit, true};
    } else if (node->kind == LR_NODE_CLIP) {
        const lr_clip_desc *desc = lr_node_desc(node, LR_NODE_CLIP);
        *scope = desc->scope;
        for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
            if (desc->used >> i & 1) modes[count++] = (lr_osg_stand_in){LR_MODE_CLIP_PLANE, i, true};
    }
    return count;
}

// What acts on its children alone turns its modes on in its own state.
static void set_scope(lr_osg_export *export, const lr_node *node, lr_osg_object *object)
{
    lr_osg_stand_in modes[LR_OSG_MOST_SCOPED_MODES];
    lr_scope scope;
    size_t count = lr_osg_scoped_modes(node, &scope, modes);
    if (scope == LR_SCOPE_CHILDREN)
        SET_OBJECT("StateSet", lr_osg_export_altered_state(export, node->state, modes, count));
    if (scope != LR_SCOPE_ENABLED) AMEND(scope, &scope);
}

// OpenSceneGraph places each light once for a whole pass, so a light on a subtree takes a number that no other has.
static int number_of(lr_osg_export *export, const lr_light_desc *desc)
{
    if (desc->scope != LR_SCOPE_CHILDREN) return desc->number;
    if (!export->spare_lights) {
        lr_writer_warn(export->writer, "OpenSceneGraph has too few lights to place each subtree's apart");
        return desc->number;
    }
    int number = 31 - __builtin_clz(export->spare_lights);
    export->spare_lights ^= 1u << number;
    export->renumbered_lights++;
    return number;
}

// Loading a LightSource replaces its state with one that only turns its light on.
static bool has_only_its_light(const lr_node *node)
{
    const lr_light_desc *desc = lr_node_desc(node, LR_NODE_LIGHT);
    const lr_entry *entry = node->state ? lr_settings_entry(&node->state->settings, LR_MODE_LIGHT, desc->number) : NULL;
    return entry && *entry->value && !entry->priority && node->state->settings.count == 1;
}

static lr_osg_object *export_light_source(lr_osg_export *export, const lr_node *node)
{
    const lr_light_desc *desc = lr_node_desc(node, LR_NODE_LIGHT);
    if (desc->number >= LR_MAX_LIGHTS) {
        lr_writer_warn(export->writer, "lights whose numbers are past 7 are left out, since OpenSceneGraph has eight");
        return CREATE("osg::Group");
    }
    lr_osg_object *object = CREATE("osg::LightSource");
    // It shares its state set with no other node, since OpenSceneGraph empties it.
    if (node->state) SET_OBJECT("StateSet", lr_osg_export_altered_state(export, node->state, NULL, 0));
    SET_OBJECT("Light", lr_osg_export_light(export, &desc->light, number_of(export, desc)));
    SET("ReferenceFrame", desc->absolute);
    if (desc->scope != LR_SCOPE_ENABLED || desc->shadows || !has_only_its_light(node)) AMEND(lamp, desc);
    return object;
}

lr_osg_object *lr_osg_wrap_light_source(lr_osg_export *export, const lr_node *node, lr_osg_object *source)
{
    const lr_light_desc *desc = lr_node_desc(node, LR_NODE_LIGHT);
    if (desc->number >= LR_MAX_LIGHTS) return source;
    bool renumbered = lr_osg_get_integer(lr_osg_get_object(source, "Light"), "LightNum") != desc->number;
    if (!renumbered && (!node->state || has_only_its_light(node))) return source;
    lr_osg_stand_in replaced = {LR_MODE_LIGHT, desc->number, false};
    return lr_osg_wrap(export, lr_osg_export_altered_state(export, node->state, &replaced, renumbered), source);
}

static lr_osg_object *export_projector(lr_osg_export *export, const lr_node *node)
{
    const lr_projector_desc *desc = lr_node_desc(node, LR_NODE_PROJECTOR);
    lr_osg_object *object = CREATE("osg::TexGenNode");
    SET("TextureUnit", desc->unit);
    SET_OBJECT("TexGen", lr_osg_export_texgen(export, &desc->texgen));
    SET("ReferenceFrame", desc->absolute);
    set_scope(export, node, object);
    return object;
}

static lr_osg_object *export_clip_node(lr_osg_export *export, const lr_node *node)
{
    const lr_clip_desc *desc = lr_node_desc(node, LR_NODE_CLIP);
    lr_osg_object *object = CREATE("osg::ClipNode");
    for (int i = 0; i < LR_MAX_CLIP_PLANES; i++)
        if (desc->used >> i & 1)
            APPEND("ClipPlaneList", lr_osg_of_object(lr_osg_export_clip_plane(export, desc->planes[i], i)));
    SET("ReferenceFrame", desc->absolute);
    if (desc->caps) AMEND(caps, desc);
    set_scope(export, node, object);
    return object;
}

static lr_osg_object *with_clear(lr_osg_export *export, lr_osg_object *object, const lr_clear_desc *clear)
{
    SET_COLOR("ClearColor", clear->color);
    SET("ClearMask", clear->buffers);
    return object;
}

static void attach(lr_osg_export *export, lr_osg_object *object, int buffer, const lr_image *image)
{
    enum { TEXTURE = 2, FRAME_BUFFER_OBJECT = 0 };
    if (!image) return;
    APPEND("BufferAttachmentMap",
           RECORD(lr_osg_of_number(buffer), lr_osg_of_number(TEXTURE), lr_osg_export_attachment(export, image)));
    SET("RenderTargetImplementation", FRAME_BUFFER_OBJECT);
}

static void set_viewport(lr_osg_export *export, lr_osg_object *camera, const lr_camera_desc *desc)
{
    const lr_image *image = desc->color_image ? desc->color_image : desc->depth_image;
    lr_rect area = desc->viewport;
    if (!area.width && image) area = (lr_rect){0, 0, lr_image_describe(image).width, lr_image_describe(image).height};
    if (!area.width) return;
    lr_osg_object *object = CREATE("osg::Viewport");
    SET_NUMBERS("Area", area.x, area.y, area.width, area.height);
    lr_osg_set_object(export->document, camera, "Viewport", object);
}

// A projection in pixels has to assume a size: the viewport's, or else that of a picture of the usual size.
static lr_mat4 projection_of(const lr_camera_desc *desc)
{
    if (!desc->pixels) return desc->projection;
    double width = desc->viewport.width ? desc->viewport.width : 800,
           height = desc->viewport.width ? desc->viewport.height : 600;
    double left = -desc->anchor.x * width, bottom = -desc->anchor.y * height;
    return lr_mat4_orthographic(left, left + width, bottom, bottom + height, -1, 1);
}

static lr_osg_object *export_camera(lr_osg_export *export, const lr_node *node)
{
    const lr_camera_desc *desc = lr_node_desc(node, LR_NODE_CAMERA);
    bool viewpoint = node->flags & LR_NODE_VIEWPOINT,
         only_projects = desc->keep_view && desc->order == LR_CAMERA_NESTED;
    lr_osg_object *object = CREATE(viewpoint ? "osg::Group" : only_projects ? "osg::Projection" : "osg::Camera");
    if (viewpoint) return AMEND(viewpoint, desc), object;
    lr_mat4 projection = projection_of(desc);
    if (desc->pixels || !desc->fit_depth || desc->mask != UINT32_MAX || desc->keep_view != only_projects)
        AMEND(camera, desc);
    if (only_projects) return SET_VECTOR("Matrix", projection), object;
    SET("ReferenceFrame", desc->absolute);
    SET("InheritanceMask", LR_OSG_INHERITS_ALL & ~(LR_OSG_INHERITS_CLEAR_COLOR | LR_OSG_INHERITS_CLEAR_MASK));
    SET("ClearDepth", desc->clear_depth);
    SET("ClearStencil", desc->clear_stencil);
    SET("TransformOrder", desc->apply_after);
    SET_VECTOR("ProjectionMatrix", projection);
    SET_VECTOR("ViewMatrix", desc->view);
    SET_NUMBERS("RenderOrder", desc->order, desc->order_number);
    set_viewport(export, object, desc);
    attach(export, object, LR_OSG_DEPTH_BUFFER, desc->depth_image);
    attach(export, object, desc->extra_color_images[0] ? LR_OSG_FIRST_COLOR_BUFFER : LR_OSG_COLOR_BUFFER,
           desc->color_image);
    for (int i = 0; i < LR_MAX_EXTRA_COLORS; i++)
        attach(export, object, LR_OSG_FIRST_COLOR_BUFFER + 1 + i, desc->extra_color_images[i]);
    return with_clear(export, object, &desc->clear);
}

lr_osg_object *lr_osg_export_pass_node(lr_osg_export *export, lr_node *node)
{
    switch (node->kind) {
    case LR_NODE_LIGHT: return export_light_source(export, node);
    case LR_NODE_PROJECTOR: return export_projector(export, node);
    case LR_NODE_CLIP: return export_clip_node(export, node);
    case LR_NODE_CAMERA: return export_camera(export, node);
    default: {
        // Its constructor would put its children in bin -1.
        lr_osg_object *object = with_clear(export, CREATE("osg::ClearNode"), lr_node_desc(node, LR_NODE_CLEAR));
        SET_OBJECT("StateSet", lr_osg_export_altered_state(export, node->state, NULL, 0));
        return object;
    }
    }
}
