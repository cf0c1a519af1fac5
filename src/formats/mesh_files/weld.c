// Numbering equal records alike.
#include "formats/mesh_files/weld.h"

typedef struct wanted_record {
    const lr_welder *welder;
    const void *bytes;
} wanted_record;

static bool is_wanted(lr_map_value value, const void *user)
{
    const wanted_record *wanted = user;
    const lr_welder *welder = wanted->welder;
    return !memcmp(welder->records.items + (value.number - 1) * welder->size, wanted->bytes, welder->size);
}

uint32_t lr_weld_as_new(lr_welder *welder, const void *record)
{
    bool added =
        welder->count < LR_NO_NUMBER - 1 && lr_append_bytes(welder->context, &welder->records, record, welder->size);
    return added ? welder->count++ : LR_NO_NUMBER;
}

uint32_t lr_weld(lr_welder *welder, const void *record)
{
    lr_map_value *known = lr_table_insert(welder->context, &welder->table, lr_hash(record, welder->size, 0), is_wanted,
                                          &(wanted_record){welder, record});
    if (!known || (!known->number && lr_weld_as_new(welder, record) == LR_NO_NUMBER)) return LR_NO_NUMBER;
    if (!known->number) known->number = welder->count;
    return (uint32_t)known->number - 1;
}

uint32_t *lr_create_first_keys(lr_context *context, size_t count)
{
    uint32_t *first = lr_allocate(context, count, sizeof *first);
    return first ? memset(first, 0xFF, count * sizeof *first) : NULL;
}

// The table is freed, since clearing a large one for each of many small meshes would take quadratic time.
void lr_welder_clear(lr_welder *welder)
{
    welder->records.count = welder->count = 0;
    lr_map_free(welder->context, &welder->table.map);
}

void lr_welder_free(lr_welder *welder)
{
    lr_welder_clear(welder);
    LR_LIST_FREE(welder->context, &welder->records);
}
