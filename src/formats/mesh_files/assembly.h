// Making meshes from a file's arrays, and from polygons whose corners pick elements of them.
#pragma once

#include "formats/format.h"
#include "formats/mesh_files/weld.h"
#include "scene/geometry.h"

typedef struct lr_assembly_column {
    lr_array array; // No data if the attribute is absent. Positions are three floats or doubles, and may be unaligned.
    int key;        // Which index of a corner's key picks the element. 0 for positions.
    bool optional;  // Element 0 stands for none, and a mesh that picks no other goes without the attribute.
} lr_assembly_column;

// One mesh after another. Each function that fails has filled the reader's error.
typedef struct lr_assembly {
    lr_reader *reader;
    lr_assembly_column columns[LR_ATTRIBUTE_COUNT]; // All but the positions may change between meshes.
    bool decimal;  // The positions were text, so they become floats wherever floats give the same digits.
    bool in_order; // There is one mesh, all of whose columns have the key 0, so the vertices can stay as they are.

    // The rest belongs to the assembly.
    bool has_invalid;
    size_t dropped;
    uint32_t *first_keys;
    lr_welder vertices;
    LR_LIST(uint32_t) indices, polygon;
    LR_LIST(lr_vec3) outline;
    lr_arena scratch;
} lr_assembly;

bool lr_assembly_begin(lr_assembly *assembly);

// Adds a polygon, a strip of lines, or points, which must have one topology throughout a mesh. The keys are in range.
bool lr_assembly_add(lr_assembly *assembly, lr_topology topology, const lr_vertex_key *corners, size_t count);

// Gives a reference to a mesh of what has been added since the last one. It may have no primitives.
lr_mesh *lr_assembly_finish(lr_assembly *assembly, lr_topology topology);

// The one mesh of a file that has only vertices. Every column has the key 0.
lr_mesh *lr_assemble_point_cloud(lr_assembly *assembly);

// Warns of the vertices and primitives that no mesh took, and of a file without any.
void lr_assembly_report(const lr_assembly *assembly);
void lr_assembly_free(lr_assembly *assembly);

// For a reader that goes through its bytes once: now and then, reports progress and lets the pages behind it go.
// `reported` starts at 0.
static inline bool lr_report_position(lr_reader *reader, size_t *reported, const void *position)
{
    size_t offset = (size_t)((const uint8_t *)position - reader->bytes.data);
    if (offset < *reported + (1 << 20)) return true;
    lr_reader_touch(reader, offset - *reported);
    *reported = offset;
    return lr_reader_progress(reader, offset, reader->bytes.size);
}

// Adds a transform under `parent`, and lends it. NULL if refused.
lr_node *lr_add_named_transform(lr_node *parent, const char *name);

// Ends a read: gives the root, or releases it and makes sure that the reader has an error.
lr_node *lr_end_mesh_file(lr_reader *reader, lr_node *root, bool done);
