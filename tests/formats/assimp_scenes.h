// What the tests of COLLADA, FBX and 3DS share: loading small files, and looking into their scenes.
#pragma once

#include "documents.h"
#include "mesh_checks.h"
#include <math.h>
#include <stdlib.h>

#define TERM(name, color) "<" name "><color>" color " 1</color></" name ">"

#define RED_LAMBERT "<lambert>" TERM("diffuse", "0.8 0 0") "</lambert>"

#define assert_color(color, red, green, blue) \
    do {                                      \
        lr_color seen = color;                \
        assert_near(seen.r, red, 0.02);       \
        assert_near(seen.g, green, 0.02);     \
        assert_near(seen.b, blue, 0.02);      \
    } while (0)

static const lr_color black = {0, 0, 0, 1}, white = {1, 1, 1, 1}, red = {1, 0, 0, 1}, green = {0, 1, 0, 1};

static inline lr_node *collada(void **state, collada_parts parts)
{
    return must_load(*state, write_collada(parts), NULL);
}
static inline lr_node *fbx(void **state, fbx_parts parts) { return must_load(*state, write_fbx(parts), NULL); }

static inline void assert_vector(lr_vec3 vector, double x, double y, double z)
{
    assert_near(lr_vec3_length(lr_vec3_subtract(vector, (lr_vec3){x, y, z})), 0, 1e-5);
}

static inline void open_3ds(chunk_writer *file)
{
    open_chunk(file, 0x4D4D, NULL, 0);
    open_chunk(file, 0x3D3D, NULL, 0);
    put_chunk(file, 0x0100, &(float){40}, 4); // The master scale.
    open_chunk(file, 0xAFFF, NULL, 0);
    put_chunk(file, 0xA000, "paint", 6);
    close_chunk(file);
    open_chunk(file, 0x4000, "roof", 5);
    open_chunk(file, 0x4100, NULL, 0);

    // Three faces around the origin, that face -y, +z and -x. The second is flat, and alone has no material.
    struct __attribute__((packed)) {
        uint16_t count;
        float positions[12];
    } vertices = {4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, -1}};
    put_chunk(file, 0x4110, &vertices, sizeof vertices);
    open_chunk(file, 0x4120, (uint16_t[]){3, 0, 3, 1, 0, 0, 1, 2, 0, 0, 2, 3, 0}, 26);
    put_chunk(file, 0x4130, "paint\0\2\0\0\0\2", 12);
    put_chunk(file, 0x4150, (uint32_t[]){1, 0, 1}, 12);
    for (int i = 0; i < 3; i++) close_chunk(file);
}

static inline lr_node *load_3ds(void **state, chunk_writer *file)
{
    while (file->depth) close_chunk(file);
    return must_load(*state, write_temporary("model.3ds", file->bytes, file->size), NULL);
}
