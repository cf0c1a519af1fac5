// A shading program: a list of operations on single numbers, each of which defines one value.
//
// It is sorted into parts by how often a value changes. An operand is an earlier value of the same part or of an
// earlier one, but the pixel part reads the vertex part only through the four operations that say so. Every value is
// used. The built-in shading is code on floats, with no loops. What is marked "shaders" comes only from a user's GLSL,
// and is never printed as GLSL again.
#pragma once

#include "base/dictionary.h"
#include <larch/mesh.h>
#include <larch/state.h>

// An index into a program's instructions.
typedef uint16_t lr_value;

// The most values of the built-in shading, and of a shader.
enum { LR_NO_VALUE = UINT16_MAX, LR_MAX_VALUES = 12288, LR_MAX_SHADER_VALUES = 65000 };

// The most work, as lr_work_of counts it, that one run of a part may spend on repeating its loops.
enum { LR_MAX_LOOP_WORK = 1 << 24 };

// The 32 bits of a value. Only the operations on it say which they are.
typedef union lr_number {
    float real;
    int32_t integer;
    uint32_t bits;
} lr_number;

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
    LR_OP_UNIFORM,     // Shaders: number `index` among those of the shader's uniforms.
    LR_OP_COSINE,      // Of a, in degrees.

    // Inputs.
    // `component` of the four floats at `index` in the material's row: in the instance part if materials vary.
    LR_OP_MATERIAL,
    LR_OP_MATRIX,      // Instance part: row `index` (0 to 2), column `component` (0 to 3) of the model-view matrix.
    LR_OP_ATTRIBUTE,   // `component` of attribute `index`, which is present: in the instance part if it is constant.
    LR_OP_FACING,      // Pixel part: 1 on front faces, lines and points, and 0 on back faces.
    LR_OP_POINT_COORD, // Pixel part: `component` 0 or 1, from 0 to 1 across a point from its lower left corner.
    LR_OP_PIXEL,       // Pixel part: `component` 0 or 1 of the pixel's centre, from the target's corner.
    LR_OP_COUNTER,     // Shaders: the integer of the lr_counter `component`.

    // In the pixel part, of the vertex value a.
    LR_OP_INTERPOLATE, // With perspective.
    LR_OP_FLAT,        // At the primitive's last vertex.
    LR_OP_DX,          // How much the interpolated value grows for one pixel rightwards.
    LR_OP_DY,          // And upwards.

    LR_OP_LOOKUP,  // Does the program's lookup `index`, in the pixel or the vertex part. It has no value of its own.
    LR_OP_CHANNEL, // `component` of the colour that lookup a found. Each follows its lookup directly.

    // Shaders, pixel part: the difference of a within a quad of 2x2 pixels, rightwards (`component` 0) or upwards.
    LR_OP_DIFFERENCE,

    // Shaders, but for skips. A mask is 1 in the lanes that take a way through the code, and 0 in the others.
    LR_OP_GATHER,   // Element a, or else the last, of the table at `index`.
    LR_OP_SKIP,     // If mask a is 0 everywhere, the values up to its end need not be computed.
    LR_OP_END_SKIP, // Of a.
    LR_OP_LOOP,     // Its carried values follow directly, and then its body.
    LR_OP_CARRY,    // It starts as a, in loop b. After the loop it is the only value of it that may be read.
    LR_OP_UPDATE,   // Where mask b is 1, carried value a becomes c.
    LR_OP_REPEAT,   // Runs the body of loop a again if mask b is 1 anywhere.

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
    LR_OP_POWER,        // a to the b, where a > 0. Five digits are enough, here and for the last two.
    LR_OP_FLOOR,
    LR_OP_LESS,   // 1 if a < b, and otherwise 0.
    LR_OP_SELECT, // b if a is not 0, and otherwise c.
    LR_OP_LOG2,
    LR_OP_ANGLE,   // Of the point (a, b) from the x axis, from -pi to pi. Four digits are enough.
    LR_OP_TO_SRGB, // Of linear light.
    LR_OP_SINE,    // Of a radians, plus b half turns. b is 0 or a half.

    // Shaders. Comparisons give the float 1 or 0.
    LR_OP_AT_MOST,
    LR_OP_EQUAL,
    LR_OP_AND, // These three also combine masks.
    LR_OP_OR,
    LR_OP_XOR,
    LR_OP_INT_ADD,
    LR_OP_INT_SUBTRACT,
    LR_OP_INT_MULTIPLY,
    LR_OP_INT_DIVIDE, // Dividing by 0 gives some number, here and in the next.
    LR_OP_UNSIGNED_DIVIDE,
    LR_OP_SHIFT_LEFT, // By b modulo 32, as the next two.
    LR_OP_SHIFT_RIGHT,
    LR_OP_INT_SHIFT_RIGHT,
    LR_OP_INT_LESS,
    LR_OP_INT_EQUAL,
    LR_OP_TO_INT, // Towards 0.
    LR_OP_FROM_INT,
    LR_OP_COUNT,
} lr_op;

// The first is of the vertex part, and the others of the instance part.
typedef enum lr_counter {
    LR_COUNTER_VERTEX,
    LR_COUNTER_REPEAT, // Of a part of a mesh that is drawn several times: gl_InstanceID.
    LR_COUNTER_PRIMITIVE,
} lr_counter;

static inline bool lr_is_input(lr_op op) { return op <= LR_OP_DY; }

// About how long an operation takes, in additions.
static inline uint32_t lr_work_of(lr_op op)
{
    return op == LR_OP_LOOKUP ? 32 : op == LR_OP_POWER || op == LR_OP_SINE || op == LR_OP_GATHER ? 4 : 1;
}

typedef struct lr_instruction {
    uint8_t op, component;
    lr_value operands[3]; // LR_NO_VALUE past the last.
    union {
        float constant;
        uint32_t index;
    };
} lr_instruction;

// What a lookup's `level` is.
typedef enum lr_level_use {
    LR_LEVEL_NONE,
    LR_LEVEL_BIAS,  // Added to the level of detail.
    LR_LEVEL_GIVEN, // The level of detail itself.
    LR_LEVEL_EXACT, // A level, whose nearest texel is taken.
} lr_level_use;

// A read of a texture. Its values are LR_NO_VALUE where not needed.
typedef struct lr_lookup {
    uint8_t sampler;         // Among the pipeline's.
    uint8_t level_use;       // An lr_level_use.
    lr_value coordinates[3]; // s and t, from 0 to 1 across the image, and r or a layer. For a cube, a direction.
    lr_value reference;      // Where the sampler compares: the result is the filtered share of texels that pass.
    lr_value dx[3], dy[3];   // The coordinates' gradients. Absent where the level of detail cannot matter.
    lr_value level;
    int8_t offsets[3]; // In texels of the level that is read.
    uint8_t taps;      // Shaders: the most that anisotropic filtering takes, or 1.
    uint8_t clamped;   // A bit for each coordinate that is. Differences between pixels are then not its gradients.

    // Vertex values s, t and perhaps q, where two coordinates and their gradients are just those of s / q and t / q,
    // clamping apart. A back end may work from these instead.
    lr_value sources[3];
} lr_lookup;

enum { LR_LOOKUP_INPUTS = 14, LR_LOOKUP_SOURCES = 11 };

// A clamped coordinate stops short of 1, so that the nearest texel is never the border.
#define LR_CLAMPED_END 0.999999f

// Where a lookup keeps each of its values.
static inline lr_value *lr_lookup_input(lr_lookup *lookup, int i)
{
    lr_value *const groups[] = {lookup->coordinates, lookup->dx, lookup->dy};
    if (i >= LR_LOOKUP_SOURCES) return &lookup->sources[i - LR_LOOKUP_SOURCES];
    return i < 9 ? &groups[i / 3][i % 3] : i == 9 ? &lookup->reference : &lookup->level;
}

// Where a pipeline finds a parameter.
typedef struct lr_parameter_source {
    uint8_t setting, index;
    uint8_t kind; // An lr_parameter_kind.
    uint8_t offset;
} lr_parameter_source;

typedef enum lr_parameter_kind {
    LR_PARAMETER_FLOAT, // At byte `offset` of the setting's value.
    LR_PARAMETER_DOUBLE,
    LR_PARAMETER_LOW_BITS, // The lower 16 of a uint32_t, as a whole number.
    LR_PARAMETER_HIGH_BITS,
    LR_PARAMETER_IMAGE_SIDE, // The width (`offset` 0), the height or the depth of a texture's image.
} lr_parameter_kind;

// A partial program stands in for the stages that a user's shader lacks. Its vertex part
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
    // Values of the batch part. Each table has the integer of its last index, and then its elements.
    lr_value *tables;
    uint32_t table_size;

    // The results. Each may be of an earlier part, but only the point size and the position of the vertex part.
    uint8_t outputs;      // A bit for each lr_output.
    lr_value color[4];    // An attachment of bytes holds them between 0 and 1. All 0 if colour is no output.
    lr_value normal[3];   // LR_NO_VALUE unless it is an output.
    lr_value keep;        // The pixel is discarded where this is 0. LR_NO_VALUE: never.
    lr_value point_size;  // In pixels. LR_NO_VALUE where no points are drawn.
    lr_value position[4]; // In clip space. LR_NO_VALUE: it is projection * (model-view * position).
    lr_value depth;       // From 0 to 1. LR_NO_VALUE: the primitive's own.
    lr_value exports[LR_EXPORT_COUNT][4];

    // The values that are the transposed inverse of the model-view matrix, row by row, for a back end that has that
    // ready. LR_NO_VALUE where none is.
    lr_value normal_matrix[3][3];
} lr_program;

static inline size_t lr_program_size(const lr_program *program) { return program->starts[LR_RATE_COUNT]; }

static inline lr_rate lr_rate_of(const lr_program *program, lr_value value)
{
    return (value >= program->starts[LR_RATE_INSTANCE]) + (value >= program->starts[LR_RATE_VERTEX]) +
           (value >= program->starts[LR_RATE_PIXEL]);
}

// The meaning of LR_OP_COSINE, and of each operation from LR_OP_ADD on.
float lr_op_apply(lr_op op, float a, float b, float c);

// The float or the double at a byte offset.
float lr_number_at(const void *record, size_t offset, bool is_double);

// Makes each program once, and keeps it until it is freed itself. Start one as {.context = context}.
typedef struct lr_program_cache {
    lr_context *context;
    lr_dictionary programs; // By their structures.
    uint32_t count;
} lr_program_cache;

void lr_program_cache_free(lr_program_cache *cache);
