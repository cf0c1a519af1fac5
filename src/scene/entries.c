// Sorted arrays of entries: looking up, comparing and inheriting.
#include "base/memory.h"
#include "scene/entry.h"
#include "scene/setting_types.h"

uint32_t lr_settings_position(const lr_settings *settings, lr_entry_key key)
{
    uint32_t low = 0, high = settings->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lr_entry_order(settings->entries[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const lr_entry *entry_with_key(const lr_settings *settings, lr_entry_key key)
{
    uint32_t at = lr_settings_position(settings, key);
    return at < settings->count && lr_entry_order(settings->entries[at], key) == 0 ? settings->entries[at] : NULL;
}

const lr_entry *lr_settings_entry(const lr_settings *settings, lr_setting setting, int index)
{
    return entry_with_key(settings, (lr_entry_key){setting, index, NULL});
}

const lr_entry *lr_settings_named(const lr_settings *settings, lr_setting setting, const char *name)
{
    return entry_with_key(settings, (lr_entry_key){setting, 0, name});
}

const void *lr_settings_find(const lr_settings *settings, lr_setting setting, int index)
{
    const lr_entry *entry = lr_settings_entry(settings, setting, index);
    return entry ? entry->value : NULL;
}

const void *lr_settings_value(const lr_settings *settings, lr_setting setting, int index)
{
    const void *value = lr_settings_find(settings, setting, index);
    return value ? value : lr_setting_type_of(setting, index)->initial;
}

bool lr_settings_on(const lr_settings *settings, lr_setting mode, int index)
{
    return *(const bool *)lr_settings_value(settings, mode, index);
}

const lr_texture *lr_settings_texture(const lr_settings *settings, int unit)
{
    const lr_texture *texture = lr_settings_find(settings, LR_SETTING_TEXTURE, unit);
    if (!texture || !lr_settings_on(settings, lr_texture_mode(texture->kind), unit)) return NULL;
    for (int face = 0; face < (texture->kind == LR_TEXTURE_CUBE ? 6 : 1); face++)
        if (!texture->images[face]) return NULL;
    return texture;
}

static bool outer_wins(const lr_entry *outer, const lr_entry *inner)
{
    return (outer->priority & LR_OVERRIDE) && !(inner->priority & LR_PROTECTED);
}

// The two kinds of material compete as if they were one setting.
static bool loses_to_other_material(const lr_entry *entry, const lr_settings *others, bool is_outer)
{
    if (entry->setting != LR_SETTING_MATERIAL && entry->setting != LR_SETTING_PBR) return false;
    lr_setting other_kind = entry->setting == LR_SETTING_PBR ? LR_SETTING_MATERIAL : LR_SETTING_PBR;
    const lr_entry *rival = lr_settings_entry(others, other_kind, 0);
    return rival && (is_outer ? !outer_wins(entry, rival) : outer_wins(rival, entry));
}

lr_settings lr_settings_merge(const lr_settings *outer, const lr_settings *inner, lr_entry **entries)
{
    lr_settings merged = {entries, 0};
    for (uint32_t o = 0, i = 0; o < outer->count || i < inner->count;) {
        int order = o == outer->count   ? 1
                    : i == inner->count ? -1
                                        : lr_entry_order(outer->entries[o], lr_key_of(inner->entries[i]));
        bool from_outer = order < 0 || (order == 0 && outer_wins(outer->entries[o], inner->entries[i]));
        lr_entry *entry = from_outer ? outer->entries[o] : inner->entries[i];
        if (!loses_to_other_material(entry, from_outer ? inner : outer, from_outer)) entries[merged.count++] = entry;
        o += order <= 0;
        i += order >= 0;
    }
    return merged;
}

bool lr_settings_copy(lr_context *context, const lr_settings *settings, lr_settings *copy)
{
    *copy = (lr_settings){lr_allocate(context, settings->count, sizeof(lr_entry *)), 0};
    for (; copy->entries && copy->count < settings->count; copy->count++)
        copy->entries[copy->count] = lr_entry_retain(settings->entries[copy->count]);
    return copy->entries;
}

void lr_settings_free(lr_context *context, lr_settings *settings)
{
    for (uint32_t i = 0; i < settings->count; i++) lr_entry_release(context, settings->entries[i]);
    lr_free(context, settings->entries);
    *settings = (lr_settings){0};
}

uint64_t lr_settings_hash(const lr_settings *settings)
{
    uint64_t hash = 0; // Each entry's hash covers its key, so their order adds nothing.
    for (uint32_t i = 0; i < settings->count; i++) hash += settings->entries[i]->hash;
    return hash;
}

bool lr_settings_equal(const lr_settings *a, const lr_settings *b)
{
    if (a->count != b->count) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!lr_entries_equal(a->entries[i], b->entries[i])) return false;
    return true;
}
