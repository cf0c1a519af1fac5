// The shared, immutable entries that states are made of.
#include "scene/entry.h"

#include "base/map.h"
#include "base/memory.h"
#include "scene/setting_types.h"

#include <string.h>

static size_t held_objects(const lr_entry *entry, void *objects[6])
{
    size_t count = entry->setting == LR_SETTING_TEXTURE ? 6 : entry->setting == LR_SETTING_SHADER;
    memcpy(objects, entry->value, count * sizeof(void *));
    return count;
}

lr_entry *lr_entry_create(lr_context *context, lr_entry_key key, int priority, const void *value, size_t size)
{
    size_t room = key.name ? size : lr_setting_type_of(key.setting, key.index)->size;
    size_t name_size = key.name ? strlen(key.name) + 1 : 0;
    lr_entry *entry = lr_allocate_zeroed(context, 1, sizeof *entry + room + name_size);
    if (!entry) return NULL;

    atomic_init(&entry->references, 1);
    entry->setting = (uint8_t)key.setting;
    entry->index = (uint8_t)key.index;
    entry->priority = (uint8_t)priority;
    entry->size = (uint32_t)size;
    if (size) memcpy(entry->value, value, size);
    if (key.name) entry->name = memcpy(entry->value + room, key.name, name_size);
    entry->hash = lr_hash(entry->value, room + name_size, entry->setting << 16 | entry->index << 8 | entry->priority);

    void *objects[6];
    for (size_t i = held_objects(entry, objects); i-- > 0;) lr_retain(objects[i]);
    return entry;
}

lr_entry *lr_entry_retain(lr_entry *entry)
{
    atomic_fetch_add_explicit(&entry->references, 1, memory_order_relaxed);
    return entry;
}

void lr_entry_release(lr_context *context, lr_entry *entry)
{
    if (atomic_fetch_sub_explicit(&entry->references, 1, memory_order_acq_rel) != 1) return;
    void *objects[6];
    for (size_t i = held_objects(entry, objects); i-- > 0;) lr_release(objects[i]);
    lr_free(context, entry);
}

int lr_entry_order(const lr_entry *entry, lr_entry_key key)
{
    int order = (entry->setting << 8 | entry->index) - ((int)key.setting << 8 | key.index);
    return order || !entry->name ? order : strcmp(entry->name, key.name ? key.name : "");
}

bool lr_entries_equal(const lr_entry *a, const lr_entry *b)
{
    return a == b || (a->hash == b->hash && a->priority == b->priority && a->size == b->size &&
                      lr_entry_order(a, lr_key_of(b)) == 0 && memcmp(a->value, b->value, a->size) == 0);
}
