// Runs a part of the program, one operation at a time over whole registers, so that choosing it is paid once for
// many lanes.
#include "cpu/kernels/group.h"

// Both are good to five digits or so.
INLINE floats exp2_of(floats x)
{
    x = clamp(x, -126, 127);
    floats whole = floored(x), part = x - whole;
    floats power = fused(splat(0.01349348f), part, splat(0.05207421f));
    power = fused(fused(fused(power, part, splat(0.24140440f)), part, splat(0.69301851f)), part, splat(1));
    return (floats)((ints)power + (truncated(whole) << 23));
}

INLINE floats log2_of(floats x)
{
    // With the mantissa between the roots of a half and of two, the series of the inverse tanh is quick.
    ints exponent = ((ints)x - (ints)splat(0.70710678f)) >> 23;
    floats mantissa = (floats)((ints)x - (exponent << 23)), ratio = (mantissa - 1.0f) / (mantissa + 1.0f);
    floats square = ratio * ratio;
    floats series = fused(fused(splat(0.5989786f), square, splat(0.9614706f)), square, splat(2.8853913f));
    return fused(series, ratio, to_floats(exponent));
}

static void give_to_pixels(lr_group *group, const void *values, floats *to, size_t vectors)
{
    const floats window = window_at(values, first_owner(group, 0));
    if (group->narrow)
        for (size_t i = 0; i < vectors; i++) to[i] = spread(group, window, i);
    else
        for (size_t i = 0; i < vectors; i++) to[i] = spread(group, window_at(values, first_owner(group, i)), i);
}

INLINE void give_to_corners(floats *values, size_t primitives)
{
    for (size_t i = 0; i < primitives; i++) values[primitives + i] = values[2 * primitives + i] = values[i];
}

// The formula may name a, b and c. It goes two vectors at a time, for which registers have room.
#define FOR_EACH_VECTOR(formula)                                                                           \
    {                                                                                                      \
        operand x = operand_of(group, step->operands[0]), y = operand_of(group, step->operands[1]);        \
        operand z = operand_of(group, step->operands[2]);                                                  \
        floats *const end = to + vectors;                                                                  \
        for (; to < end; to += 2, x.at += 2 * x.step, y.at += 2 * y.step, z.at += 2 * z.step)              \
            UNROLLED for (size_t i = 0; i < 2; i++)                                                        \
            {                                                                                              \
                __attribute__((unused)) floats a = value_at(x, i), b = value_at(y, i), c = value_at(z, i); \
                to[i] = (formula);                                                                         \
            }                                                                                              \
    }                                                                                                      \
    break

INLINE void run_step(lr_group *group, const lr_step *step, size_t vectors)
{
    floats *to = register_at(group, step->results[0]), *first = register_at(group, step->operands[0]);
    switch (step->op) {
    case LR_OP_ADD: FOR_EACH_VECTOR(a + b);
    case LR_OP_SUBTRACT: FOR_EACH_VECTOR(a - b);
    case LR_OP_MULTIPLY: FOR_EACH_VECTOR(a * b);
    case LR_OP_MULTIPLY_ADD: FOR_EACH_VECTOR(fused(a, b, c));
    case LR_OP_DIVIDE: FOR_EACH_VECTOR(a / b);
    case LR_OP_MIN: FOR_EACH_VECTOR(least(a, b));
    case LR_OP_MAX: FOR_EACH_VECTOR(most(a, b));
    case LR_OP_SATURATE: FOR_EACH_VECTOR(clamp(a, 0, 1));
    case LR_OP_ABS: FOR_EACH_VECTOR(absolute(a));
    case LR_OP_SQRT: FOR_EACH_VECTOR(square_root(a));
    case LR_OP_INVERSE_SQRT: FOR_EACH_VECTOR(1.0f / square_root(a));
    case LR_OP_EXP2: FOR_EACH_VECTOR(exp2_of(a));
    case LR_OP_POWER: FOR_EACH_VECTOR(exp2_of(log2_of(a) * b));
    case LR_OP_LESS: FOR_EACH_VECTOR(choose(less(a, b), splat(1), splat(0)));
    case LR_OP_SELECT: FOR_EACH_VECTOR(choose(differs(a, splat(0)), b, c));
    case LR_OP_MATERIAL: lr_fetch_material(group, step); break;
    case LR_OP_ATTRIBUTE: lr_fetch_attribute(group, step->index, step->results, vectors); break;
    case LR_OP_INTERPOLATE: lr_interpolate(group, step, vectors); break;
    case LR_OP_LOOKUP: lr_sample(group, step, vectors); break;
    case LR_OP_FACING: give_to_pixels(group, group->facing, to, vectors); break;
    case LR_OP_FLAT: give_to_pixels(group, first + 2 * group->stride / LANES, to, vectors); break;
    case LR_OP_POINT_COORD: memcpy(to, group->weights[0][step->index], vectors * sizeof(floats)); break;
    case LR_STEP_TO_PIXELS: give_to_pixels(group, first, to, vectors); break;
    case LR_STEP_TO_CORNERS: give_to_corners(first, group->stride / LANES); break;
    default: __builtin_unreachable();
    }
}

void lr_run_steps(lr_group *group, lr_rate rate, size_t vectors)
{
    const lr_code *code = group->state->code;
    for (const lr_step *step = code->steps + code->starts[rate], *end = code->steps + code->starts[rate + 1];
         step < end; step++)
        run_step(group, step, vectors);
}
