// Small COLLADA, FBX and 3DS files, built from their parts.
#pragma once

#include "exchange.h"

// Each part may be NULL. The file has a square "g" from (-1, 0, -1) to (1, 0, 1) that faces -y, with +z up. Its
// material "m" has the `shading`, whose textures may name "a" and "b", which are a.png and b.png.
typedef struct collada_parts {
    const char *asset, *shading, *libraries;
    const char *nodes; // NULL: one that shows the square.
} collada_parts;

#define COLLADA_SQUARE                                                                            \
    "<instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='s' " \
    "target='#m'/></technique_common></bind_material></instance_geometry>"

// A geometry of two triangles with these four corners.
const char *collada_geometry(const char *id, const char *corners);
const char *write_collada(collada_parts parts);

// Each part may be NULL. The file has the same square, in the xy plane, as geometry 1 of model 2 with material 3.
typedef struct fbx_parts {
    const char *settings, *model, *material; // Lines of properties.
    const char *shading, *objects, *connections;
    const char *geometry; // Further layers.
} fbx_parts;

#define FBX_NUMBER(name, value) "P: \"" name "\", \"double\", \"Number\", \"\"," #value "\n"
#define FBX_INTEGER(name, value) "P: \"" name "\", \"int\", \"Integer\", \"\"," #value "\n"
#define FBX_VECTOR(name, ...) "P: \"" name "\", \"Vector3D\", \"Vector\", \"\"," #__VA_ARGS__ "\n"

const char *write_fbx(fbx_parts parts);

// Chunks of 3DS are opened, filled and closed. Start one as {0}.
typedef struct chunk_writer {
    uint8_t bytes[1024];
    size_t size, open[8], depth;
} chunk_writer;

void open_chunk(chunk_writer *file, uint16_t id, const void *data, size_t size);
void close_chunk(chunk_writer *file);
void put_chunk(chunk_writer *file, uint16_t id, const void *data, size_t size);

// A PNG of 2 by 1 pixels at this temporary path.
void write_two_pixels(lr_context *context, const char *name, lr_color left, lr_color right);

// The colour that a point of the xz plane has, seen from -y on a blue background.
lr_color color_seen_at(lr_node *scene, double x, double z);
