// Writes a program one operation at a time. Constants fold, equal operations merge, and each runs as seldom as its
// operands allow. A vertex value that meets a pixel value is interpolated.
#pragma once

#include "shading/program.h"

enum { LR_BUILDER_CAPACITY = 4 * LR_MAX_VALUES, LR_BUILDER_LOOKUPS = 64 };

typedef struct lr_builder {
    uint32_t count, lookup_count;
    bool overflowed;
    lr_rate material_rate; // Batch or instance.
    lr_value point_step;   // How much a point's coordinates grow for one pixel.
    lr_value table[2 * LR_BUILDER_CAPACITY];
    lr_instruction instructions[LR_BUILDER_CAPACITY];
    uint8_t rates[LR_BUILDER_CAPACITY];
    bool saturated[LR_BUILDER_CAPACITY]; // Known to lie between 0 and 1.
    lr_lookup lookups[LR_BUILDER_LOOKUPS];
} lr_builder;

// Up to four values. Functions named for three components pass the first argument's fourth through.
typedef struct lr_values {
    lr_value at[4];
} lr_values;

// A struct whose fields a program reads: a setting's value, a part of the environment, or a row of the material table.
typedef struct lr_fields {
    enum { LR_IN_SETTING, LR_IN_ENVIRONMENT, LR_IN_MATERIAL } place;
    uint8_t setting, index;
    uint32_t offset;
} lr_fields;

typedef struct lr_results {
    lr_values color, normal;
    lr_value keep, point_size;
    lr_values exports[LR_EXPORT_COUNT];
} lr_results;

// Every value is LR_NO_VALUE.
lr_results lr_no_results(void);

// Free it with lr_free.
lr_builder *lr_builder_create(lr_context *context);

// Keeps what the results need, in one block for lr_free. NULL when memory runs out.
lr_program *lr_builder_finish(lr_context *context, lr_builder *b, lr_results results);

lr_value lr_emit_input(lr_builder *b, lr_op op, lr_rate rate, uint32_t index, int component);
lr_value lr_emit_constant(lr_builder *b, float constant);
lr_value lr_emit_parameter(lr_builder *b, lr_parameter_source source);
lr_value lr_emit1(lr_builder *b, lr_op op, lr_value x);
lr_value lr_emit2(lr_builder *b, lr_op op, lr_value x, lr_value y);
lr_value lr_emit_select(lr_builder *b, lr_value condition, lr_value if_true, lr_value if_false);

// `op` is LR_OP_INTERPOLATE or LR_OP_FLAT. Values that are not of the vertex part pass through.
lr_value lr_emit_varying(lr_builder *b, lr_op op, lr_value x);

// Of sums, products and quotients of varyings. `op` is LR_OP_DX or LR_OP_DY.
lr_value lr_emit_gradient(lr_builder *b, lr_op op, lr_value x);

// The four channels. `saturated` says that the image holds nothing below 0 or above 1.
lr_values lr_emit_lookup(lr_builder *b, lr_lookup lookup, bool saturated);

bool lr_is_constant(const lr_builder *b, lr_value x, float constant);

static inline lr_value lr_plus(lr_builder *b, lr_value x, lr_value y) { return lr_emit2(b, LR_OP_ADD, x, y); }
static inline lr_value lr_minus(lr_builder *b, lr_value x, lr_value y) { return lr_emit2(b, LR_OP_SUBTRACT, x, y); }
static inline lr_value lr_times(lr_builder *b, lr_value x, lr_value y) { return lr_emit2(b, LR_OP_MULTIPLY, x, y); }
static inline lr_value lr_over(lr_builder *b, lr_value x, lr_value y) { return lr_emit2(b, LR_OP_DIVIDE, x, y); }
static inline lr_value lr_below(lr_builder *b, lr_value x, lr_value y) { return lr_emit2(b, LR_OP_LESS, x, y); }
static inline lr_value lr_saturate(lr_builder *b, lr_value x) { return lr_emit1(b, LR_OP_SATURATE, x); }

// The rest is in formulas.c.
lr_value lr_affine(lr_builder *b, lr_value x, float factor, float offset);
lr_value lr_at_least(lr_builder *b, lr_value x, float least);
lr_value lr_at_most(lr_builder *b, lr_value x, float most);
lr_value lr_one_minus(lr_builder *b, lr_value x);
lr_value lr_reciprocal(lr_builder *b, lr_value x);
lr_value lr_mix(lr_builder *b, lr_value from, lr_value to, lr_value share);

// A base below 0 counts as 0, and 0 to the 0 is 1.
lr_value lr_power(lr_builder *b, lr_value base, lr_value exponent);

// Stays finite at 0.
lr_value lr_inverse_root(lr_builder *b, lr_value x);

lr_values lr_splat(lr_value x);
lr_values lr_constants(lr_builder *b, float x, float y, float z, float w);
lr_values lr_each3(lr_builder *b, lr_op op, lr_values x, lr_values y);
lr_values lr_scaled3(lr_builder *b, lr_values x, lr_value factor);
lr_values lr_add_scaled3(lr_builder *b, lr_values sum, lr_values x, lr_value factor);
lr_values lr_mix3(lr_builder *b, lr_values from, lr_values to, lr_values shares);
lr_value lr_dot3(lr_builder *b, lr_values x, lr_values y);
lr_value lr_dot4(lr_builder *b, lr_values x, lr_values y);
lr_values lr_cross3(lr_builder *b, lr_values x, lr_values y);
lr_values lr_unit3(lr_builder *b, lr_values x);
lr_values lr_reflect3(lr_builder *b, lr_values incoming, lr_values normal);
lr_values lr_saturate4(lr_builder *b, lr_values x);
lr_values lr_select_each(lr_builder *b, lr_value condition, lr_values if_true, lr_values if_false);
lr_values lr_varying4(lr_builder *b, lr_op op, lr_values x);
lr_values lr_gradient3(lr_builder *b, lr_op op, lr_values x);

static inline lr_fields lr_setting_fields(lr_setting setting, int index)
{
    return (lr_fields){.setting = (uint8_t)setting, .index = (uint8_t)index};
}

static inline lr_fields lr_environment_fields(size_t offset)
{
    return (lr_fields){.place = LR_IN_ENVIRONMENT, .offset = (uint32_t)offset};
}

// A partial program reads the material from its own settings, since under a user's shader the table's row may
// hold a physical material, which that shader ignores.
static inline lr_fields lr_material_fields(lr_setting kind, bool partial)
{
    return (lr_fields){partial ? LR_IN_SETTING : LR_IN_MATERIAL, .setting = (uint8_t)kind};
}

// Fields at a byte offset: a float, an lr_color, an lr_vec3 or lr_vec4, and an lr_mat4 applied to `x`. The entries of
// the matrix that have no bit in `entries` are 0.
lr_value lr_read_float(lr_builder *b, lr_fields fields, size_t offset);
lr_values lr_read_color(lr_builder *b, lr_fields fields, size_t offset);
lr_values lr_read_vector(lr_builder *b, lr_fields fields, size_t offset);
lr_values lr_apply_matrix(lr_builder *b, lr_fields fields, size_t offset, uint16_t entries, lr_values x);
