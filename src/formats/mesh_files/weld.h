// Numbering records of one size, from 0, so that equal ones get the same number.
#pragma once

#include "base/file.h"
#include "base/map.h"

#include <string.h>

// Start one with its context and size.
typedef struct lr_welder {
    lr_context *context;
    size_t size;
    lr_byte_list records; // The distinct ones, by number.
    uint32_t count;
    lr_table table;
} lr_welder;

#define LR_NO_NUMBER UINT32_MAX

// Each gives LR_NO_NUMBER when memory runs out.
uint32_t lr_weld(lr_welder *welder, const void *record);
uint32_t lr_weld_as_new(lr_welder *welder, const void *record);

// A record that starts with the number of a position.
typedef struct lr_vertex_key {
    uint32_t index[3];
} lr_vertex_key;

// Most positions have only one key, which needs no hashing: `first` remembers it, for each position. Its entries may
// be stale. Do not mix this with lr_weld in one welder.
static inline uint32_t lr_weld_key(lr_welder *welder, const lr_vertex_key *key, uint32_t *first)
{
    const lr_vertex_key *keys = (const void *)welder->records.items;
    uint32_t *known = &first[key->index[0]];
    if (*known >= welder->count || keys[*known].index[0] != key->index[0]) return *known = lr_weld_as_new(welder, key);
    return memcmp(&keys[*known], key, sizeof *key) == 0 ? *known : lr_weld(welder, key);
}

// A `first` for that many positions, all LR_NO_NUMBER. The caller frees it.
uint32_t *lr_create_first_keys(lr_context *context, size_t count);

void lr_welder_clear(lr_welder *welder);
void lr_welder_free(lr_welder *welder);
