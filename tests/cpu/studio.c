// See studio.h.
#include "studio.h"

#include <stdlib.h>

test_view flat_view(int width, int height)
{
    test_view view = default_view(width, height);
    view.params.projection = lr_mat4_orthographic(0, width, 0, height, -1, 1);
    view.params.background = (lr_color){0, 0, 0, 1};
    view.params.fit_depth = false;
    view.params.small_feature = 0;
    return view;
}

test_view deep_view(int width, int height)
{
    test_view view = flat_view(width, height);
    view.params.projection = lr_mat4_perspective(60, (double)width / height, 0.5, 30);
    return view;
}

studio open_studio(lr_node *root, test_view view, const lr_cpu_desc *desc)
{
    const size_t pixels = (size_t)view.params.viewport.width * view.params.viewport.height;
    studio self = {lr_frame_create(root),
                   lr_cpu_create(lr_context_of(root), desc, NULL),
                   view,
                   malloc(pixels * sizeof(uint32_t)),
                   view.params.distances ? malloc(pixels * sizeof(float)) : NULL,
                   view.params.outputs >> LR_OUTPUT_ID & 1 ? malloc(pixels * sizeof(uint32_t)) : NULL};
    assert_true(self.frame && self.backend);
    lr_frame_set_backend(self.frame, self.backend);
    draw_again(&self);
    return self;
}

void draw_again(studio *self)
{
    const lr_backend_class *type = self->backend->type;
    assert_true(lr_frame_update(self->frame, 0, NULL));
    const lr_draw_list *list = build_view(self->frame, &self->view, NULL);
    assert_true(list && type->draw(self->backend, list, NULL));
    type->finish(self->backend);
    lr_picture_images images = lr_frame_picture(self->frame);
    assert_true(type->read(self->backend, images.outputs[LR_OUTPUT_COLOR], LR_PIXELS_RGBA, self->colors, NULL));
    if (self->depths) assert_true(type->read(self->backend, images.distances, LR_PIXELS_FLOAT, self->depths, NULL));
    if (self->ids) assert_true(type->read(self->backend, images.outputs[LR_OUTPUT_ID], LR_PIXELS_ID, self->ids, NULL));
}

void close_studio(studio *self)
{
    lr_frame_destroy(self->frame);
    self->backend->type->destroy(self->backend);
    free(self->colors);
    free(self->depths);
    free(self->ids);
}

uint32_t color_at(const studio *self, int x, int y)
{
    return self->colors[(size_t)y * self->view.params.viewport.width + x] & 0xFFFFFF;
}

size_t count_color(const studio *self, uint32_t color)
{
    size_t count = 0;
    for (size_t i = 0; i < (size_t)self->view.params.viewport.width * self->view.params.viewport.height; i++)
        count += (self->colors[i] & 0xFFFFFF) == color;
    return count;
}

void at_every_level(lr_node *root, test_view view, void (*check)(const studio *picture, void *user), void *user)
{
    lr_cpu_desc desc = lr_default_cpu_desc();
    for (int level = desc.level; level >= 0; level--) {
        desc.level = level;
        studio picture = open_studio(root, view, &desc);
        check(&picture, user);
        close_studio(&picture);
    }
}

lr_node *unlit_group(lr_context *context)
{
    lr_node *group = lr_group_create(context);
    lr_state_enable(lr_node_state(group), LR_MODE_LIGHTING, false);
    return group;
}

lr_node *add_shape(lr_node *parent, lr_primitive_mode mode, const float *positions, size_t count, lr_color color)
{
    lr_mesh *mesh = lr_mesh_create(lr_context_of(parent));
    assert_true(lr_mesh_set_floats(mesh, LR_POSITION, positions, count, 3));
    assert_true(lr_mesh_set_color(mesh, color) && lr_mesh_add(mesh, mode, NULL, count));
    return lr_add_child(parent, lr_mesh_node_create(mesh));
}

lr_node *add_rectangle(lr_node *parent, lr_rect rect, float z, lr_color color)
{
    const float x0 = rect.x, y0 = rect.y, x1 = x0 + rect.width, y1 = y0 + rect.height;
    lr_node *node = add_shape(parent, LR_QUADS, (float[]){x0, y0, z, x1, y0, z, x1, y1, z, x0, y1, z}, 4, color);
    lr_mesh_set_floats(lr_node_mesh(node), LR_TEXCOORD0, (float[]){0, 0, 1, 0, 1, 1, 0, 1}, 4, 2);
    return node;
}

double random_between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}
