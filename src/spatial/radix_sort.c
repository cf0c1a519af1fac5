// Least significant digit first, passing over the bits in which no two keys differ.
#include "spatial/radix_sort.h"

static void insertion_sort(uint64_t *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t word = words[i];
        size_t at = i;
        for (; at > 0 && words[at - 1] >> 32 > word >> 32; at--) words[at] = words[at - 1];
        words[at] = word;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift, int bits)
{
    uint32_t starts[1 << 11], mask = (1u << bits) - 1, total = 0;
    memset(starts, 0, sizeof *starts << bits);
    for (size_t i = 0; i < count; i++) starts[from[i] >> shift & mask]++;
    for (uint32_t digit = 0; digit <= mask; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & mask]++] = from[i];
}

void lr_radix_sort(uint64_t *words, uint64_t *spare, size_t count)
{
    if (count <= 48) {
        insertion_sort(words, count);
        return;
    }
    uint64_t differing = 0, descents = 0;
    for (size_t i = 1; i < count; i++) {
        differing |= (words[i] ^ words[0]) >> 32;
        descents |= words[i - 1] >> 32 > words[i] >> 32;
    }
    if (!descents) return;

    int bits = count < 2048 ? 8 : 11;
    uint64_t *from = words, *to = spare;
    while (differing) {
        int lowest = __builtin_ctzll(differing);
        sort_by_digit(from, to, count, 32 + lowest, bits);
        differing = differing >> (lowest + bits) << (lowest + bits);
        to = from;
        from = from == words ? spare : words;
    }
    if (from != words) memcpy(words, from, count * sizeof *words);
}
