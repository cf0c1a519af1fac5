// What the tests of OBJ, PLY and STL share.
#include "mesh_checks.h"

#include "scene/primitives.h"

#include <math.h>

lr_node *load_model_text(lr_context *context, const char *name, const char *text)
{
    return must_load(context, write_temporary_text(name, text), NULL);
}

void assert_model_refused(lr_context *context, const char *name, const char *text, const char *reason,
                          const char *place)
{
    lr_error error = must_not_load(context, write_temporary_text(name, text), NULL);
    assert_contains(error.message, reason);
    assert_contains(error.file, name);
    assert_string_equal(error.place, place);
}

typedef struct mesh_search {
    size_t left;
    lr_node *found;
} mesh_search;

static lr_next count_down(const lr_visit *visit, void *user)
{
    mesh_search *search = user;
    if (!lr_node_mesh(visit->node) || search->left--) return LR_CONTINUE;
    search->found = visit->node;
    return LR_STOP;
}

lr_node *mesh_node_at(lr_node *scene, size_t number)
{
    mesh_search search = {number, NULL};
    lr_visit_nodes(scene, count_down, &search);
    assert_non_null(search.found);
    return search.found;
}

lr_vec4 corner_value(lr_node *node, lr_attribute attribute, size_t corner)
{
    lr_primitives set = lr_mesh_primitives(lr_node_mesh(node), 0);
    lr_array array = lr_mesh_array(lr_node_mesh(node), attribute);
    assert_true(array.data && corner < set.count);
    return lr_array_element(&array, lr_set_vertex(&set, (uint32_t)corner));
}

double distance_between(lr_vec4 a, lr_vec4 b)
{
    return hypot(hypot(a.x - b.x, a.y - b.y), hypot(a.z - b.z, a.w - b.w));
}

const lr_material *classic_material_of(const lr_node *node)
{
    const lr_materials *materials = lr_state_get(node->state, LR_SETTING_MATERIAL, 0);
    assert_non_null(materials);
    return &materials->front;
}

const lr_texture *texture_of(const lr_node *node, int unit)
{
    const lr_texture *texture = lr_state_get(node->state, LR_SETTING_TEXTURE, unit);
    assert_non_null(texture);
    return texture;
}

void write_row_of_pixels(lr_context *context, const char *name, lr_pixel_format format, int width,
                         const uint8_t *pixels)
{
    assert_true(lr_image_save(lr_image_create(context, width, 1, format, pixels), temporary_path(name), NULL));
}
