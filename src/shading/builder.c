// Folding, sharing and hoisting, as operations are written. This is local value numbering (Cocke and Schwartz, 1970).
#include "shading/builder.h"

#include "base/memory.h"
#include "math/vector.h"
#include <string.h>

float lr_op_apply(lr_op op, float a, float b, float c)
{
    switch (op) {
    case LR_OP_COSINE: return (float)cos(lr_radians(a));
    case LR_OP_ADD: return a + b;
    case LR_OP_SUBTRACT: return a - b;
    case LR_OP_MULTIPLY: return a * b;
    case LR_OP_MULTIPLY_ADD: return a * b + c;
    case LR_OP_DIVIDE: return a / b;
    case LR_OP_MIN: return LR_MIN(a, b);
    case LR_OP_MAX: return LR_MAX(a, b);
    case LR_OP_SATURATE: return LR_CLAMP(a, 0.0f, 1.0f);
    case LR_OP_ABS: return fabsf(a);
    case LR_OP_SQRT: return sqrtf(a);
    case LR_OP_INVERSE_SQRT: return 1 / sqrtf(a);
    case LR_OP_EXP2: return exp2f(a);
    case LR_OP_POWER: return powf(a, b);
    case LR_OP_LESS: return a < b ? 1.0f : 0.0f;
    case LR_OP_SELECT: return a != 0 ? b : c;
    default: return 0;
    }
}

lr_builder *lr_builder_create(lr_context *context)
{
    lr_builder *b = lr_allocate(context, 1, sizeof *b);
    if (!b) return NULL;
    b->count = b->lookup_count = 0;
    b->overflowed = false;
    b->material_rate = LR_RATE_BATCH;
    memset(b->table, 0xff, sizeof b->table);
    b->point_step = lr_emit_constant(b, 0);
    return b;
}

static lr_value intern(lr_builder *b, lr_instruction instruction, lr_rate rate, bool saturated)
{
    size_t slot = lr_hash(&instruction, sizeof instruction, 0) % LR_COUNT_OF(b->table);
    for (; b->table[slot] != LR_NO_VALUE; slot = (slot + 1) % LR_COUNT_OF(b->table)) {
        const lr_instruction *known = &b->instructions[b->table[slot]];
        if (known->op == instruction.op && known->component == instruction.component &&
            known->index == instruction.index && !memcmp(known->operands, instruction.operands, sizeof known->operands))
            return b->table[slot];
    }
    if (b->count == LR_BUILDER_CAPACITY) {
        b->overflowed = true;
        return 0;
    }
    b->instructions[b->count] = instruction;
    b->rates[b->count] = (uint8_t)rate;
    b->saturated[b->count] = saturated;
    return b->table[slot] = (lr_value)b->count++;
}

static lr_instruction instruction_of(lr_op op, lr_value x, lr_value y, lr_value z)
{
    return (lr_instruction){.op = (uint8_t)op, .operands = {x, y, z}};
}

lr_value lr_emit_input(lr_builder *b, lr_op op, lr_rate rate, uint32_t index, int component)
{
    lr_instruction input = instruction_of(op, LR_NO_VALUE, LR_NO_VALUE, LR_NO_VALUE);
    input.index = index;
    input.component = (uint8_t)component;
    return intern(b, input, rate, op == LR_OP_FACING);
}

lr_value lr_emit_constant(lr_builder *b, float constant)
{
    lr_instruction input = instruction_of(LR_OP_CONSTANT, LR_NO_VALUE, LR_NO_VALUE, LR_NO_VALUE);
    input.constant = constant + 0.0f; // One zero, without a sign.
    return intern(b, input, LR_RATE_BATCH, constant >= 0 && constant <= 1);
}

// Until the program is finished, a parameter's index holds its source.
lr_value lr_emit_parameter(lr_builder *b, lr_parameter_source source)
{
    uint32_t index;
    memcpy(&index, &source, sizeof index);
    return lr_emit_input(b, LR_OP_PARAMETER, LR_RATE_BATCH, index, 0);
}

bool lr_is_constant(const lr_builder *b, lr_value x, float constant)
{
    return b->instructions[x].op == LR_OP_CONSTANT && b->instructions[x].constant == constant;
}

lr_value lr_emit_varying(lr_builder *b, lr_op op, lr_value x)
{
    if (x == LR_NO_VALUE || b->rates[x] != LR_RATE_VERTEX) return x;
    return intern(b, instruction_of(op, x, LR_NO_VALUE, LR_NO_VALUE), LR_RATE_PIXEL, b->saturated[x]);
}

static bool is_saturated(const lr_builder *b, lr_op op, const lr_value *x)
{
    switch (op) {
    case LR_OP_SATURATE:
    case LR_OP_LESS: return true;
    case LR_OP_SUBTRACT: return lr_is_constant(b, x[0], 1) && b->saturated[x[1]];
    case LR_OP_MULTIPLY:
    case LR_OP_MIN:
    case LR_OP_MAX: return b->saturated[x[0]] && b->saturated[x[1]];
    case LR_OP_SELECT: return b->saturated[x[1]] && b->saturated[x[2]];
    default: return false;
    }
}

// Writes an operation that no identity removes.
static lr_value emit(lr_builder *b, lr_op op, lr_value x, lr_value y, lr_value z)
{
    lr_instruction instruction = instruction_of(op, x, y, z);
    lr_value *operands = instruction.operands;
    lr_rate rate = LR_RATE_BATCH;
    float constants[3] = {0};
    bool constant = true;
    for (int i = 0; i < 3 && operands[i] != LR_NO_VALUE; i++) {
        rate = LR_MAX(rate, b->rates[operands[i]]);
        constant &= b->instructions[operands[i]].op == LR_OP_CONSTANT;
        constants[i] = b->instructions[operands[i]].constant;
    }
    if (constant) return lr_emit_constant(b, lr_op_apply(op, constants[0], constants[1], constants[2]));
    for (int i = 0; i < 3 && rate == LR_RATE_PIXEL; i++)
        operands[i] = lr_emit_varying(b, LR_OP_INTERPOLATE, operands[i]);
    return intern(b, instruction, rate, is_saturated(b, op, operands));
}

lr_value lr_emit1(lr_builder *b, lr_op op, lr_value x)
{
    if ((op == LR_OP_SATURATE || op == LR_OP_ABS) && b->saturated[x]) return x;
    return emit(b, op, x, LR_NO_VALUE, LR_NO_VALUE);
}

// In a product or a sum, x is the operand that changes more often. What changes less often gathers in y.
static lr_value emit_product(lr_builder *b, lr_value x, lr_value y)
{
    if (lr_is_constant(b, y, 0) || lr_is_constant(b, x, 1)) return y;
    if (lr_is_constant(b, x, 0) || lr_is_constant(b, y, 1)) return x;
    lr_instruction inner = b->instructions[x];
    if (inner.op == LR_OP_MULTIPLY && b->rates[y] < LR_MIN(b->rates[x], LR_RATE_VERTEX) &&
        b->rates[inner.operands[1]] < LR_MIN(b->rates[x], LR_RATE_VERTEX)) {
        x = inner.operands[0];
        y = emit(b, LR_OP_MULTIPLY, inner.operands[1], y, LR_NO_VALUE);
    }
    return lr_is_constant(b, y, 1) ? x : emit(b, LR_OP_MULTIPLY, x, y, LR_NO_VALUE);
}

static lr_value emit_sum(lr_builder *b, lr_value x, lr_value y)
{
    if (lr_is_constant(b, y, 0)) return x;
    if (lr_is_constant(b, x, 0)) return y;
    lr_instruction first = b->instructions[x], second = b->instructions[y];
    if (first.op == LR_OP_MULTIPLY) return emit(b, LR_OP_MULTIPLY_ADD, first.operands[0], first.operands[1], y);
    if (second.op == LR_OP_MULTIPLY && b->rates[y] == b->rates[x])
        return emit(b, LR_OP_MULTIPLY_ADD, second.operands[0], second.operands[1], x);
    if (first.op == LR_OP_MULTIPLY_ADD && b->rates[y] < b->rates[x] && b->rates[first.operands[2]] < b->rates[x]) {
        lr_value addend = emit(b, LR_OP_ADD, first.operands[2], y, LR_NO_VALUE);
        return emit(b, LR_OP_MULTIPLY_ADD, first.operands[0], first.operands[1], addend);
    }
    return emit(b, LR_OP_ADD, x, y, LR_NO_VALUE);
}

lr_value lr_emit2(lr_builder *b, lr_op op, lr_value x, lr_value y)
{
    if (op == LR_OP_ADD || op == LR_OP_MULTIPLY) {
        bool swap = b->rates[x] != b->rates[y] ? b->rates[x] < b->rates[y] : x < y;
        return (op == LR_OP_ADD ? emit_sum : emit_product)(b, swap ? y : x, swap ? x : y);
    }
    if (op == LR_OP_SUBTRACT && lr_is_constant(b, y, 0)) return x;
    if (op == LR_OP_DIVIDE && b->rates[y] < b->rates[x])
        return emit_product(b, x, emit(b, op, lr_emit_constant(b, 1), y, LR_NO_VALUE));
    if ((op == LR_OP_DIVIDE || op == LR_OP_POWER) && lr_is_constant(b, y, 1)) return x;
    return emit(b, op, x, y, LR_NO_VALUE);
}

lr_value lr_emit_select(lr_builder *b, lr_value condition, lr_value if_true, lr_value if_false)
{
    if (if_true == if_false) return if_true;
    if (b->instructions[condition].op == LR_OP_CONSTANT) return lr_is_constant(b, condition, 0) ? if_false : if_true;
    return emit(b, LR_OP_SELECT, condition, if_true, if_false);
}

// The depth of the recursion is that of the formulas in this folder, whatever the scene holds.
lr_value lr_emit_gradient(lr_builder *b, lr_op op, lr_value x) // NOLINT(misc-no-recursion)
{
    lr_instruction of = b->instructions[x];
    lr_value zero = lr_emit_constant(b, 0), *in = of.operands;
    if (b->rates[x] < LR_RATE_VERTEX) return zero;
    if (b->rates[x] == LR_RATE_VERTEX || of.op == LR_OP_ATTRIBUTE)
        return intern(b, instruction_of(op, x, LR_NO_VALUE, LR_NO_VALUE), LR_RATE_PIXEL, false);
    if (of.op == LR_OP_POINT_COORD) return of.component == (op == LR_OP_DY) ? b->point_step : zero;
    if (of.op != LR_OP_INTERPOLATE && (of.op < LR_OP_ADD || of.op > LR_OP_DIVIDE)) return zero;

    lr_value d[3] = {zero, zero, zero};
    for (int i = 0; i < 3 && in[i] != LR_NO_VALUE; i++) d[i] = lr_emit_gradient(b, op, in[i]);
    switch (of.op) {
    case LR_OP_INTERPOLATE: return d[0];
    case LR_OP_ADD:
    case LR_OP_SUBTRACT: return lr_emit2(b, of.op, d[0], d[1]);
    case LR_OP_DIVIDE: return lr_times(b, lr_minus(b, d[0], lr_times(b, x, d[1])), lr_reciprocal(b, in[1]));
    default: return lr_plus(b, lr_times(b, d[0], in[1]), lr_plus(b, lr_times(b, in[0], d[1]), d[2]));
    }
}

lr_values lr_emit_lookup(lr_builder *b, lr_lookup lookup, bool saturated)
{
    lr_values color = {0};
    if (b->lookup_count == LR_BUILDER_LOOKUPS) {
        b->overflowed = true;
        return color;
    }
    for (int i = 0; i < 3; i++) lookup.coordinates[i] = lr_emit_varying(b, LR_OP_INTERPOLATE, lookup.coordinates[i]);
    lookup.reference = lr_emit_varying(b, LR_OP_INTERPOLATE, lookup.reference);
    b->lookups[b->lookup_count] = lookup;
    lr_value found = lr_emit_input(b, LR_OP_LOOKUP, LR_RATE_PIXEL, b->lookup_count++, 0);
    for (int i = 0; i < 4; i++) {
        lr_instruction channel = instruction_of(LR_OP_CHANNEL, found, LR_NO_VALUE, LR_NO_VALUE);
        channel.component = (uint8_t)i;
        color.at[i] = intern(b, channel, LR_RATE_PIXEL, saturated);
    }
    return color;
}
