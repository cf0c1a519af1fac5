// A sphere built by hand: its arrays, one triangle strip, and a picture that wraps once around it.
#include "support/example.h"
#include "support/props.h"

#include <math.h>
#include <stdlib.h>

typedef struct vertex {
    float position[3], texcoord[2];
} vertex;

// The seam and the poles repeat vertices, so that each can have its own texture coordinates.
static lr_mesh *create_sphere(lr_context *context, uint32_t bands)
{
    uint32_t columns = 2 * bands + 1, vertex_count = (bands + 1) * columns, index_count = 0;
    vertex *vertices = calloc(vertex_count, sizeof *vertices);
    uint32_t *strip = calloc(vertex_count, 2 * sizeof *strip);
    for (uint32_t i = 0; vertices && strip && i <= bands; i++)
        for (uint32_t j = 0; j < columns; j++) {
            float down = (float)i / (float)bands, around = (float)j / (float)(2 * bands);
            float polar = (float)M_PI * down, longitude = 2 * (float)M_PI * around;
            vertices[i * columns + j] = (vertex){
                {sinf(polar) * cosf(longitude), sinf(polar) * sinf(longitude), cosf(polar)}, {around, 1 - down}};
            if (i == bands) continue;
            strip[index_count++] = i * columns + j;
            strip[index_count++] = (i + 1) * columns + j;
        }

    lr_mesh *mesh = lr_mesh_create(context);
    if (index_count) {
        lr_array points = {
            .data = vertices->position, .count = vertex_count, .components = 3, .stride = sizeof(vertex)};
        lr_array texcoords = {
            .data = vertices->texcoord, .count = vertex_count, .components = 2, .stride = sizeof(vertex)};
        lr_mesh_set_array(mesh, LR_POSITION, points);
        lr_mesh_set_array(mesh, LR_NORMAL, points); // With radius 1, each position is its own normal.
        lr_mesh_set_array(mesh, LR_TEXCOORD0, texcoords);
        lr_mesh_set_color(mesh, (lr_color){1, 1, 1, 1});
        lr_mesh_add(mesh, LR_TRIANGLE_STRIP, strip, index_count);
    }
    free(vertices);
    free(strip);
    return mesh;
}

int main(int argc, char **argv)
{
    static const example_option OPTIONS[] = {
        {"--image", "FILE", "the picture to wrap, such as Images/moon256128.TGA"},
        {"--bands", "N", "from pole to pole, 2 to 1000 (45)"},
        {0},
    };
    example app = example_start(argc, argv, "globe: a sphere built by hand", OPTIONS);
    uint32_t bands = (uint32_t)fmin(fmax(example_number(&app, "--bands", 45), 2), 1000);
    lr_node *globe = lr_mesh_node_create(create_sphere(app.context, bands));

    lr_texture moon = lr_default_texture(example_image(&app, "--image", prop_moon));
    moon.wrap_s = moon.wrap_t = LR_WRAP_EDGE;
    lr_state_set_texture(lr_node_state(globe), 0, &moon);

    app.view.render.viewpoint.eye = (lr_vec3){0, -4.4, 0.8};
    return example_finish(&app, globe);
}
