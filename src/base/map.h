// Hashing, and a hash table from 64-bit keys to 64-bit values. A zeroed map is empty.
#pragma once

#include <larch/core.h>

typedef union lr_map_value {
    uint64_t number;
    void *pointer;
} lr_map_value;

typedef struct lr_map {
    struct lr_map_slot *slots;
    size_t count, capacity;
} lr_map;

uint64_t lr_hash(const void *bytes, size_t size, uint64_t seed);

static inline uint64_t lr_pointer_key(const void *pointer) { return (uintptr_t)pointer; }

// Any key is allowed, 0 too. A returned pointer lasts until the next insertion or removal.
lr_map_value *lr_map_find(const lr_map *map, uint64_t key);

// Finds the key, or adds it with a zero value. NULL when memory runs out.
lr_map_value *lr_map_insert(lr_context *context, lr_map *map, uint64_t key);
void lr_map_remove(lr_map *map, uint64_t key);

// Steps through the values, in no set order: start `cursor` at 0, and stop at NULL. `key` may be NULL.
lr_map_value *lr_map_next(const lr_map *map, size_t *cursor, uint64_t *key);

void lr_map_clear(lr_map *map);
void lr_map_free(lr_context *context, lr_map *map);
