// The layout of binary STL: a header, a count, and for each facet a normal, three corners and two spare bytes.
#pragma once

enum { LR_STL_HEADER_SIZE = 80, LR_STL_FACET_SIZE = 50, LR_STL_COLOR_FLAG = 0x8000 };
