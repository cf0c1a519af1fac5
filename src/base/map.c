// Hashing, and a hash table with linear probing.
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

// The slot that holds the key, or the free one where it belongs.
static lr_map_slot *probe(const lr_map *map, uint64_t key)
{
    if (key == 0) return &map->slots[map->capacity];
    size_t i = home_of(map, key);
    while (map->slots[i].key && map->slots[i].key != key) i = (i + 1) & (map->capacity - 1);
    return &map->slots[i];
}

lr_map_value *lr_map_find(const lr_map *map, uint64_t key)
{
    if (!map->count) return NULL;
    lr_map_slot *slot = probe(map, key);
    return slot->key ? &slot->value : NULL;
}

static bool grow(lr_context *context, lr_map *map)
{
    lr_map grown = {.count = map->count, .capacity = LR_MAX(map->capacity * 2, 16)};
    grown.slots = lr_allocate_zeroed(context, grown.capacity + 1, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].key) *probe(&grown, map->slots[i].key) = map->slots[i];
    if (map->slots) *probe(&grown, 0) = *probe(map, 0);
    lr_free(context, map->slots);
    *map = grown;
    return true;
}

lr_map_value *lr_map_insert(lr_context *context, lr_map *map, uint64_t key)
{
    if (map->count >= map->capacity / 8 * 5 && !lr_map_find(map, key) && !grow(context, map)) return NULL;
    lr_map_slot *slot = probe(map, key);
    if (!slot->key) {
        *slot = (lr_map_slot){.key = key ? key : 1};
        map->count++;
    }
    return &slot->value;
}

void lr_map_remove(lr_map *map, uint64_t key)
{
    if (!lr_map_find(map, key)) return;
    size_t hole = (size_t)(probe(map, key) - map->slots), mask = map->capacity - 1;
    // Later keys of the same run move back, so that no probe stops short at the hole.
    for (size_t i = (hole + 1) & mask; key && map->slots[i].key; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].key)) & mask) < ((i - hole) & mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].key = 0;
    map->count--;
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
