// Hashing, and hash tables with linear probing. A table is a map whose keys are hashes, and may repeat.
#include "base/map.h"

#include "base/memory.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// A key of 0 marks a free slot. The real key 0 has a slot of its own after the others, whose key is 1 when in use.
typedef struct lr_map_slot {
    uint64_t key;
    lr_map_value value;
} lr_map_slot;

uint64_t lr_hash(const void *bytes, size_t size, uint64_t seed) { return XXH3_64bits_withSeed(bytes, size, seed); }

static size_t home_of(const lr_map *map, uint64_t key)
{
    key *= 0x9E3779B97F4A7C15U;
    key = (key ^ key >> 32) * 0xD6E8FEB86659FD93U;
    return key >> (64 - __builtin_ctzll(map->capacity));
}

static size_t after(const lr_map *map, size_t i) { return (i + 1) & (map->capacity - 1); }

// The slot that holds the key, or the free one where it belongs.
static lr_map_slot *probe(const lr_map *map, uint64_t key)
{
    if (key == 0) return &map->slots[map->capacity];
    size_t i = home_of(map, key);
    while (map->slots[i].key && map->slots[i].key != key) i = after(map, i);
    return &map->slots[i];
}

lr_map_value *lr_map_find(const lr_map *map, uint64_t key)
{
    if (!map->count) return NULL;
    lr_map_slot *slot = probe(map, key);
    return slot->key ? &slot->value : NULL;
}

static bool is_full(const lr_map *map) { return map->count >= map->capacity / 8 * 5; }

static lr_map_slot *free_slot(const lr_map *map, uint64_t key)
{
    size_t i = home_of(map, key);
    while (map->slots[i].key) i = after(map, i);
    return &map->slots[i];
}

static bool grow(lr_context *context, lr_map *map)
{
    lr_map grown = {.count = map->count, .capacity = LR_MAX(map->capacity * 2, 16)};
    grown.slots = lr_allocate_zeroed(context, grown.capacity + 1, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key) *free_slot(&grown, map->slots[i].key) = map->slots[i];
    if (map->slots) *probe(&grown, 0) = *probe(map, 0);
    lr_free(context, map->slots);
    *map = grown;
    return true;
}

lr_map_value *lr_map_insert(lr_context *context, lr_map *map, uint64_t key)
{
    if (is_full(map) && !lr_map_find(map, key) && !grow(context, map)) return NULL;
    lr_map_slot *slot = probe(map, key);
    if (!slot->key) {
        *slot = (lr_map_slot){.key = key ? key : 1};
        map->count++;
    }
    return &slot->value;
}

static void vacate(lr_map *map, size_t hole)
{
    size_t mask = map->capacity - 1;
    // Later keys of the same run move back, so that no probe stops short at the hole.
    for (size_t i = after(map, hole); hole < map->capacity && map->slots[i].key; i = after(map, i)) {
        if (((i - home_of(map, map->slots[i].key)) & mask) < ((i - hole) & mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].key = 0;
    map->count--;
}

void lr_map_remove(lr_map *map, uint64_t key)
{
    if (lr_map_find(map, key)) vacate(map, (size_t)(probe(map, key) - map->slots));
}

lr_map_value *lr_map_next(const lr_map *map, size_t *cursor, uint64_t *key)
{
    while (map->slots && *cursor <= map->capacity) {
        size_t i = (*cursor)++;
        if (!map->slots[i].key) continue;
        if (key) *key = i < map->capacity ? map->slots[i].key : 0;
        return &map->slots[i].value;
    }
    return NULL;
}

void lr_map_clear(lr_map *map)
{
    if (map->count) memset(map->slots, 0, (map->capacity + 1) * sizeof *map->slots);
    map->count = 0;
}

void lr_map_free(lr_context *context, lr_map *map)
{
    lr_free(context, map->slots);
    *map = (lr_map){0};
}

// The slot of the key 0 has room for one record only, so a table does without it.
static uint64_t key_for(uint64_t hash) { return hash ? hash : 1; }

lr_map_value *lr_table_find(const lr_table *table, uint64_t hash, lr_table_match *matches, const void *wanted)
{
    const lr_map *map = &table->map;
    if (!map->count) return NULL;
    uint64_t key = key_for(hash);
    for (size_t i = home_of(map, key); map->slots[i].key; i = after(map, i)) {
        lr_map_slot *slot = &map->slots[i];
        if (slot->key == key && slot->value.number && matches(slot->value, wanted)) return &slot->value;
    }
    return NULL;
}

lr_map_value *lr_table_insert(lr_context *context, lr_table *table, uint64_t hash, lr_table_match *matches,
                              const void *wanted)
{
    lr_map_value *found = lr_table_find(table, hash, matches, wanted);
    lr_map *map = &table->map;
    if (found || (is_full(map) && !grow(context, map))) return found;
    uint64_t key = key_for(hash);
    size_t i = home_of(map, key);
    // A slot that an earlier caller never filled in is used again.
    while (map->slots[i].key && (map->slots[i].key != key || map->slots[i].value.number)) i = after(map, i);
    map->count += !map->slots[i].key;
    map->slots[i] = (lr_map_slot){.key = key};
    return &map->slots[i].value;
}

void lr_table_remove(lr_table *table, uint64_t hash, lr_map_value value)
{
    lr_map *map = &table->map;
    if (!map->count) return;
    uint64_t key = key_for(hash);
    size_t i = home_of(map, key);
    while (map->slots[i].key && (map->slots[i].key != key || map->slots[i].value.number != value.number))
        i = after(map, i);
    if (map->slots[i].key) vacate(map, i);
}
