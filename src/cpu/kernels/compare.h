// OpenGL's eight comparisons, for depths, stencils and shadow maps.
#pragma once

#include "cpu/kernels/lanes.h"
#include <larch/state.h>

INLINE flags compare(lr_compare how, floats a, floats b)
{
    switch (how) {
    case LR_LESS: return less(a, b);
    case LR_EQUAL: return ~differs(a, b);
    case LR_LESS_OR_EQUAL: return at_most(a, b);
    case LR_GREATER: return less(b, a);
    case LR_NOT_EQUAL: return differs(a, b);
    case LR_GREATER_OR_EQUAL: return at_most(b, a);
    case LR_ALWAYS: return flags_of(ALL_LANES);
    default: return flags_of(0);
    }
}
