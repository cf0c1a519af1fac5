// A shading program: straight-line operations on single floats, each of which defines one value.
//
// It is sorted into parts by how often a value changes. An operand is an earlier value of the same part or of an
// earlier one, but the pixel part reads the vertex part only through the four operations that say so. Every value is
// used, and none is computed twice. The position on the screen is no part of it: that is always
// projection * (model-view * position).
#pragma once

#include "base/dictionary.h"
#include <larch/mesh.h>
#include <larch/state.h>

// An index into a program's instructions.
typedef uint16_t lr_value;

enum { LR_NO_VALUE = UINT16_MAX, LR_MAX_VALUES = 4096 };

typedef enum lr_rate {
    LR_RATE_BATCH, // Constants too. lr_pipeline_evaluate runs this part.
    LR_RATE_INSTANCE,
    LR_RATE_VERTEX,
    LR_RATE_PIXEL,
    LR_RATE_COUNT,
} lr_rate;

// a, b and c are the operands.
typedef enum lr_op {
    // Only in the batch part.
    LR_OP_CONSTANT,    // `constant`.
    LR_OP_PARAMETER,   // The pipeline's parameter `index`.
    LR_OP_ENVIRONMENT, // The float at byte `index` of the environment, or with `component` 1 the double.
    LR_OP_COSINE,      // Of a, in degrees.

    // Inputs.
    // `component` of the four floats at `index` in the material's row: in the instance part if materials vary.
    LR_OP_MATERIAL,
    LR_OP_MATRIX,      // Instance part: row `index` (0 to 2), column `component` (0 to 3) of the model-view matrix.
    LR_OP_ATTRIBUTE,   // `component` of attribute `index`, which is present: in the instance part if it is constant.
    LR_OP_FACING,      // Pixel part: 1 on front faces, lines and points, and 0 on back faces.
    LR_OP_POINT_COORD, // Pixel part: `component` 0 or 1, from 0 to 1 across a point from its lower left corner.

    // In the pixel part, of the vertex value a.
    LR_OP_INTERPOLATE, // With perspective.
    LR_OP_FLAT,        // At the primitive's last vertex.
    LR_OP_DX,          // How much the interpolated value grows for one pixel rightwards.
    LR_OP_DY,          // And upwards.

    // Only in the pixel part.
    LR_OP_LOOKUP,  // Does the program's lookup `index`. It has no value of its own.
    LR_OP_CHANNEL, // `component` of the colour that lookup a found. Each follows its lookup directly.

    LR_OP_ADD,
    LR_OP_SUBTRACT,
    LR_OP_MULTIPLY,
    LR_OP_MULTIPLY_ADD, // a * b + c.
    LR_OP_DIVIDE,
    LR_OP_MIN,
    LR_OP_MAX,
    LR_OP_SATURATE, // Held between 0 and 1.
    LR_OP_ABS,
    LR_OP_SQRT,         // Of a >= 0.
    LR_OP_INVERSE_SQRT, // Of a > 0.
    LR_OP_EXP2,         // Of any a: far below 0 it gives about 0.
    LR_OP_POWER,        // a to the b, where a > 0 and b >= 0. Three digits are enough, here and for the last two.
    LR_OP_LESS,         // 1 if a < b, and otherwise 0.
    LR_OP_SELECT,       // b if a is not 0, and otherwise c.
    LR_OP_COUNT,
} lr_op;

typedef struct lr_instruction {
    uint8_t op, component;
    lr_value operands[3]; // LR_NO_VALUE past the last.
    union {
        float constant;
        uint32_t index;
    };
} lr_instruction;

// A read of a texture. Its values may be of the batch, instance or pixel part, or LR_NO_VALUE where not needed.
typedef struct lr_lookup {
    uint8_t sampler;         // Among the pipeline's.
    uint8_t channels;        // A bit for each that is used. A grey image is read only at 0, and at 3 for alpha.
    lr_value coordinates[3]; // s and t, from 0 to 1 across the image, and r for a 3D one. For a cube, a direction.
    lr_value reference;      // Where the sampler compares: the result is the filtered share of texels that pass.
    lr_value dx[3], dy[3];   // The coordinates' gradients. Absent where the level of detail cannot matter.
    bool bent;               // The coordinates are clamped, so differences between pixels are not the gradients.
} lr_lookup;

// Where a pipeline finds a parameter.
typedef struct lr_parameter_source {
    uint8_t setting, index;
    uint8_t kind; // An lr_parameter_kind.
    uint8_t offset;
} lr_parameter_source;

typedef enum lr_parameter_kind {
    LR_PARAMETER_FLOAT, // At byte `offset` of the setting's value.
    LR_PARAMETER_DOUBLE,
    LR_PARAMETER_IMAGE_SIDE, // The width (`offset` 0) or the height of a texture's image.
} lr_parameter_kind;

// A partial program stands in for the stages that a user's shader lacks, and only OpenGL runs one. Its vertex part
// ends in these results, four values each. Its pixel part takes what the stages before it hand over, as attributes
// numbered from LR_HANDED on: the position in eye space, both colours, the fog coordinate and each unit's coordinates.
// After a user's fragment shader, the colour is that shader's.
enum { LR_HANDED = LR_ATTRIBUTE_COUNT };
typedef enum lr_export {
    LR_EXPORT_POSITION,
    LR_EXPORT_FRONT_COLOR,
    LR_EXPORT_FRONT_SECONDARY,
    LR_EXPORT_BACK_COLOR,
    LR_EXPORT_BACK_SECONDARY,
    LR_EXPORT_TEXCOORD0,
    LR_EXPORT_COUNT = LR_EXPORT_TEXCOORD0 + LR_MAX_TEXCOORDS,
} lr_export;

typedef struct lr_program {
    uint32_t number; // Its place in its cache, from 0: an index for a back end's own table.
    // Part r is the instructions from starts[r] up to starts[r + 1].
    uint16_t starts[LR_RATE_COUNT + 1];
    uint16_t lookup_count, parameter_count;
    uint32_t attributes; // A bit for each that it reads.
    lr_instruction *instructions;
    lr_lookup *lookups;
    lr_parameter_source *parameters;

    // The results. Each may be of an earlier part, but only the point size of the vertex part.
    uint8_t outputs;     // A bit for each lr_output.
    lr_value color[4];   // An attachment of bytes holds them between 0 and 1. All 0 if colour is no output.
    lr_value normal[3];  // LR_NO_VALUE unless it is an output.
    lr_value keep;       // The pixel is discarded where this is 0. LR_NO_VALUE: never.
    lr_value point_size; // In pixels. LR_NO_VALUE where no points are drawn.
    lr_value exports[LR_EXPORT_COUNT][4];
} lr_program;

static inline size_t lr_program_size(const lr_program *program) { return program->starts[LR_RATE_COUNT]; }

static inline lr_rate lr_rate_of(const lr_program *program, lr_value value)
{
    return (value >= program->starts[LR_RATE_INSTANCE]) + (value >= program->starts[LR_RATE_VERTEX]) +
           (value >= program->starts[LR_RATE_PIXEL]);
}

// The meaning of LR_OP_COSINE, and of each operation from LR_OP_ADD on.
float lr_op_apply(lr_op op, float a, float b, float c);

// Makes each program once, and keeps it until it is freed itself. Start one as {.context = context}.
typedef struct lr_program_cache {
    lr_context *context;
    lr_dictionary programs; // By their structures.
    uint32_t count;
} lr_program_cache;

void lr_program_cache_free(lr_program_cache *cache);
