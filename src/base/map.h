// Hashing, and hash tables with 64-bit values. Zeroed, each is empty. A map's key is a number or a pointer, never a
// hash, since two things can share one. Look up texts and structures in a dictionary (dictionary.h), and records that
// are kept elsewhere in a table.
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

// Finds records by hash, and tells those of one hash apart by comparing them. A value is a record's address or number,
// and one that is 0 counts as absent. Step through, clear and free a table by its `map`.
typedef struct lr_table {
    lr_map map;
} lr_table;

// Whether the record that `value` stands for is the one that `wanted` describes.
typedef bool lr_table_match(lr_map_value value, const void *wanted);

// A returned pointer lasts until the next insertion or removal.
lr_map_value *lr_table_find(const lr_table *table, uint64_t hash, lr_table_match *matches, const void *wanted);

// Finds the record, or adds a zero value for the caller to fill in. NULL when memory runs out.
lr_map_value *lr_table_insert(lr_context *context, lr_table *table, uint64_t hash, lr_table_match *matches,
                              const void *wanted);

// Removes the record with this hash and value, if there is one.
void lr_table_remove(lr_table *table, uint64_t hash, lr_map_value value);
