// A hash table from strings of bytes to 64-bit values. It keeps a copy of each key. A zeroed dictionary is empty.
#pragma once

#include "base/arena.h"
#include "base/map.h"

#include <string.h>

// Equal bytes in different scopes are different keys. A scope is a number or a pointer, never a hash. For a key of two
// texts, insert the first, and take the address of its value as the scope of the second.
typedef struct lr_bytes_key {
    const void *bytes;
    size_t size;
    uint64_t scope;
} lr_bytes_key;

static inline lr_bytes_key lr_text_key(const char *text, uint64_t scope)
{
    return (lr_bytes_key){text, strlen(text), scope};
}

typedef struct lr_dictionary_entry {
    lr_map_value value;
    lr_bytes_key key; // Its bytes are on an 8-byte boundary, with a zero after them.
    struct lr_dictionary_entry *next;
} lr_dictionary_entry;

typedef struct lr_dictionary {
    lr_table table;
    lr_arena arena;
    lr_dictionary_entry *first, *last; // In the order of insertion.
    size_t count;
} lr_dictionary;

// A returned pointer lasts until the dictionary is freed. A structure that serves as a key must have no unset padding.
lr_map_value *lr_dictionary_find(const lr_dictionary *dictionary, lr_bytes_key key);

// Finds the key, or adds it with a zero value. NULL when memory runs out.
lr_map_value *lr_dictionary_insert(lr_context *context, lr_dictionary *dictionary, lr_bytes_key key);

void lr_dictionary_free(lr_context *context, lr_dictionary *dictionary);
