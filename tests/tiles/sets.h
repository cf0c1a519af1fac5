// Small tile sets to test with, and an independent reading of the 3D Tiles that they become.
#pragma once

#include "support/parts.h"
#include "support/support.h"
#include <jansson.h>
#include <larch/larch.h>

#define UTM_METADATA "<ModelMetadata><SRS>EPSG:32633</SRS><SRSOrigin>601000,5340000,200</SRSOrigin></ModelMetadata>"

// For a test that needs only some place on Earth.
#define PLACED_METADATA \
    (has_part("LARCH_PROJ") ? UTM_METADATA : "<ModelMetadata><SRS>ENU:48.2,16.4</SRS></ModelMetadata>")

lr_node *triangle(lr_context *context, lr_vec3 a, lr_vec3 b, lr_vec3 c);

// Two triangles at height 0.
lr_node *square(lr_context *context, double x, double y, double side);

lr_node *deferred(lr_context *context, const char *file);

// An LOD that gives way to a file at 100 pixels.
lr_node *paged(lr_node *coarse, const char *file);

// The list ends with NULL.
lr_node *group_of(lr_node *first, ...);

// Each name is relative to the temporary folder.
void save_tile(lr_node *scene, const char *name);

// FOLDER/Data/Tile_N, 100 metres wide, `columns` to a row. Each file below a root has four squares.
void save_pyramids(lr_context *context, const char *folder, int roots, int columns, int levels);

void write_metadata(const char *folder, const char *srs, const char *origin);

// The first must load, and the second must not.
lr_node *open_set(lr_context *context, const char *name);
lr_error failure_of(lr_context *context, const char *name);

// Converts FOLDER to FOLDER-out/tileset.json, which must work.
lr_tiles_report convert(lr_context *context, const char *folder, const lr_tiles_desc *desc);

typedef struct tileset_facts {
    int tiles, tilesets;
    uint64_t coarsest, finest; // Triangles.
    double errors[8];          // Of the first tiles that have both content and children.
    int error_count;
    lr_vec3 vertices[64]; // The first of the finest, on the Earth.
    int vertex_count;
    bool on_earth;
} tileset_facts;

// Also asserts that boxes hold their contents and their children closely, and that errors never grow.
tileset_facts examine(lr_context *context, const char *name);

// Of the nearest vertex.
double distance_to(const tileset_facts *facts, lr_vec3 point);

// Takes all the kept warnings, one on each line.
const char *warnings_of(lr_context *context);

void assert_same_files(const char *folder, const char *other);
bool exists(const char *name);
