// A mesh's arrays as glTF attributes, which must be finite, and of unit length where they are directions.
#include "base/text.h"
#include "formats/gltf/export.h"
#include "math/vector.h"
#include <float.h>
#include <string.h>

static void add_attribute(lr_gltf_export *export, json_t *attributes, const char *name, const float *values,
                          size_t count, int components)
{
    int accessor = lr_gltf_add_floats(&export->output, values, count, components, LR_GLTF_VERTICES);
    lr_gltf_set_index(&export->output, attributes, name, accessor);
}

static bool is_finite(const float *values, size_t count)
{
    int finite = true;
    for (size_t i = 0; i < count; i++) finite &= fabsf(values[i]) <= FLT_MAX;
    return finite;
}

static const float *gather_positions(lr_gltf_export *export, const lr_gltf_vertices *vertices)
{
    const lr_stream *stream = vertices->geometry->streams;
    if (!vertices->sources && stream->stride == 3 && is_finite(stream->values, 3 * vertices->count))
        return stream->values;
    float *positions = lr_gltf_scratch(&export->output, vertices->count, 3 * sizeof(float));
    for (size_t i = 0; positions && i < vertices->count; i++) {
        const float *position = lr_stream_at(stream, lr_gltf_source(vertices->sources, i));
        for (size_t c = 0; c < 3; c++) positions[3 * i + c] = isfinite(position[c]) ? position[c] : 0;
    }
    return positions;
}

// A tangent's fourth component is its sign.
static const float *gather_directions(lr_gltf_export *export, const lr_gltf_vertices *vertices, const lr_stream *stream,
                                      size_t components)
{
    float *values = lr_gltf_scratch(&export->output, vertices->count, components * sizeof(float));
    for (size_t i = 0; values && i < vertices->count; i++) {
        lr_vec4 given = lr_stream_element(stream, lr_gltf_source(vertices->shading, i));
        lr_vec3 direction = {given.x, given.y, given.z};
        double length = lr_length(direction);
        lr_vec3_to_floats(length > 0 && isfinite(length) ? lr_scale(direction, 1 / length) : (lr_vec3){0, 0, 1},
                          values + i * components);
        if (components == 4) values[4 * i + 3] = given.w < 0 ? -1 : 1;
    }
    return values;
}

static const float *gather_colors(lr_gltf_export *export, const lr_gltf_vertices *vertices, const lr_stream *stream,
                                  bool linear, size_t components)
{
    float *values = lr_gltf_scratch(&export->output, vertices->count, components * sizeof(float));
    for (size_t i = 0; values && i < vertices->count; i++) {
        lr_color color = lr_color_of_vec4(lr_stream_element(stream, lr_gltf_source(vertices->shading, i)));
        color = linear ? lr_color_clamp(color) : lr_color_to_linear(color);
        memcpy(values + i * components, &color, components * sizeof(float));
    }
    return values;
}

static const float *bake_texcoords(lr_gltf_export *export, const lr_gltf_vertices *vertices,
                                   const lr_surface_coordinates *coordinates)
{
    float *values = lr_gltf_scratch(&export->output, vertices->count, 2 * sizeof(float));
    for (size_t i = 0; values && i < vertices->count; i++) {
        lr_surface_texcoord(coordinates, vertices->geometry, lr_gltf_source(vertices->sources, i), values + 2 * i);
        values[2 * i + 1] = 1 - values[2 * i + 1]; // glTF's images start at the top.
    }
    return values;
}

json_t *lr_gltf_export_attributes(lr_gltf_export *export, const lr_gltf_vertices *vertices, const lr_surface *surface)
{
    const lr_geometry *geometry = vertices->geometry;
    const lr_stream *normals = surface->material.unlit ? NULL : lr_geometry_stream(geometry, LR_NORMAL);
    const lr_stream *tangents = lr_geometry_stream(geometry, LR_TANGENT),
                    *colors = lr_geometry_stream(geometry, LR_COLOR);
    size_t count = vertices->count;
    json_t *attributes = json_object();
    lr_gltf_set_index(
        &export->output, attributes, "POSITION",
        lr_gltf_add_floats(&export->output, gather_positions(export, vertices), count, 3, LR_GLTF_POSITIONS));
    if (normals) add_attribute(export, attributes, "NORMAL", gather_directions(export, vertices, normals, 3), count, 3);
    if (normals && tangents && surface->material.maps[LR_ROLE_NORMAL].image)
        add_attribute(export, attributes, "TANGENT", gather_directions(export, vertices, tangents, 4), count, 4);
    if (colors && surface->shape.colored) {
        size_t components = colors->components == 4 ? 4 : 3;
        add_attribute(export, attributes, "COLOR_0",
                      gather_colors(export, vertices, colors, surface->material.linear, components), count,
                      (int)components);
    }
    for (int i = 0; i < surface->shape.coordinate_count; i++) {
        char name[16];
        lr_print(name, sizeof name, "TEXCOORD_%d", i);
        add_attribute(export, attributes, name, bake_texcoords(export, vertices, &surface->shape.coordinates[i]), count,
                      2);
    }
    return attributes;
}
