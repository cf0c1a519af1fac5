// Making and ordering the entries of states.
#pragma once

#include "scene/state.h"

// Entries are ordered by this.
typedef struct lr_entry_key {
    lr_setting setting;
    int index;
    const char *name;
} lr_entry_key;

static inline lr_entry_key lr_key_of(const lr_entry *entry)
{
    return (lr_entry_key){entry->setting, entry->index, entry->name};
}

// Copies `size` bytes of the value. NULL when memory runs out.
lr_entry *lr_entry_create(lr_context *context, lr_entry_key key, int priority, const void *value, size_t size);
lr_entry *lr_entry_retain(lr_entry *entry);
void lr_entry_release(lr_context *context, lr_entry *entry);
bool lr_entries_equal(const lr_entry *a, const lr_entry *b);

// Negative if the entry comes before the key, 0 if it has that key.
int lr_entry_order(const lr_entry *entry, lr_entry_key key);

// The plain rules of inheritance: inner entries win, unless an outer one overrides and they are not protected.
// `entries` has room for both lists, and borrows.
lr_settings lr_settings_merge(const lr_settings *outer, const lr_settings *inner, lr_entry **entries);

// Where the entry with this key is, or would go.
uint32_t lr_settings_position(const lr_settings *settings, lr_entry_key key);
