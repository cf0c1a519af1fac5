// A hash table from strings of bytes to values.
#include "base/dictionary.h"

static bool has_key(lr_map_value value, const void *wanted)
{
    const lr_bytes_key *own = &((const lr_dictionary_entry *)value.pointer)->key, *key = wanted;
    return own->scope == key->scope && own->size == key->size &&
           (!key->size || memcmp(own->bytes, key->bytes, key->size) == 0);
}

static uint64_t hash_key(lr_bytes_key key) { return lr_hash(key.bytes, key.size, 0) + key.scope; }

static lr_map_value *value_in(const lr_map_value *slot) { return &((lr_dictionary_entry *)slot->pointer)->value; }

lr_map_value *lr_dictionary_find(const lr_dictionary *dictionary, lr_bytes_key key)
{
    const lr_map_value *slot = lr_table_find(&dictionary->table, hash_key(key), has_key, &key);
    return slot ? value_in(slot) : NULL;
}

lr_map_value *lr_dictionary_insert(lr_context *context, lr_dictionary *dictionary, lr_bytes_key key)
{
    lr_map_value *slot = lr_table_insert(context, &dictionary->table, hash_key(key), has_key, &key);
    if (!slot) return NULL;
    if (slot->pointer) return value_in(slot);

    dictionary->arena.context = context;
    lr_dictionary_entry *entry = lr_arena_allocate(&dictionary->arena, sizeof *entry + key.size + 1, 1);
    if (!entry) return NULL;
    char *copy = (char *)(entry + 1);
    if (key.size) memcpy(copy, key.bytes, key.size);
    copy[key.size] = 0;
    *entry = (lr_dictionary_entry){.key = {copy, key.size, key.scope}};
    *(dictionary->last ? &dictionary->last->next : &dictionary->first) = entry;
    slot->pointer = dictionary->last = entry;
    dictionary->count++;
    return &entry->value;
}

void lr_dictionary_free(lr_context *context, lr_dictionary *dictionary)
{
    lr_map_free(context, &dictionary->table.map);
    lr_arena_free(&dictionary->arena);
    *dictionary = (lr_dictionary){0};
}
