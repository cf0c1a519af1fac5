// Random numbers that are the same on every system. Each call advances the seed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// From `low` up to `high`, and from 0 up to `limit`.
static inline double between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

static inline uint32_t roll(uint64_t *seed, uint32_t limit) { return (uint32_t)between(seed, 0, limit); }
static inline bool chance(uint64_t *seed, double share) { return between(seed, 0, 1) < share; }
