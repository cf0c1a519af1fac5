// Lists, hash tables, arenas, blobs and cursors.
#include "base/arena.h"
#include "base/blob.h"
#include "base/cursor.h"
#include "base/dictionary.h"
#include "support/support.h"

static _Atomic size_t allocations;

static int set_up(void **state)
{
    *state = create_counting_context(1, &allocations);
    return !*state;
}

static void a_map_agrees_with_an_array(void **state)
{
    enum { KEYS = 300 };
    uint64_t model[KEYS] = {0};
    lr_map map = {0};
    for (uint64_t step = 1; step < 20000; step++) {
        uint64_t choice = lr_hash(&step, sizeof step, 0), index = choice % KEYS;
        const lr_map_value *found = lr_map_find(&map, index << 32);
        assert_int_equal(found ? found->number : 0, model[index]);
        model[index] = choice >> 63 ? step : 0;
        if (model[index])
            lr_map_insert(*state, &map, index << 32)->number = step;
        else
            lr_map_remove(&map, index << 32);
    }
    size_t cursor = 0, visited = 0;
    uint64_t key;
    for (const lr_map_value *value; (value = lr_map_next(&map, &cursor, &key)); visited++)
        assert_int_equal(value->number, model[key >> 32]);
    assert_int_equal(visited, map.count);
    lr_map_clear(&map);
    assert_int_equal(lr_map_insert(*state, &map, 0)->number, 0);
    lr_map_free(*state, &map);
}

static bool is_number(lr_map_value value, const void *wanted) { return value.number == *(const uint64_t *)wanted; }

static void a_table_tells_apart_records_of_one_hash(void **state)
{
    enum { RECORDS = 200, HASHES = 5 };
    bool present[RECORDS + 1] = {0};
    lr_table table = {0};
    for (uint64_t step = 1; step < 20000; step++) {
        uint64_t choice = lr_hash(&step, sizeof step, 0), record = 1 + choice % RECORDS, hash = record % HASHES;
        const lr_map_value *found = lr_table_find(&table, hash, is_number, &record);
        assert_int_equal(found ? found->number : 0, present[record] ? record : 0);
        if (choice >> 63) {
            lr_map_value *slot = lr_table_insert(*state, &table, hash, is_number, &record);
            assert_int_equal(slot->number, present[record] ? record : 0);
            if (step % 8 == 0) continue; // As a caller that runs out of memory leaves it.
            slot->number = record;
        } else {
            lr_table_remove(&table, hash, (lr_map_value){.number = record});
        }
        present[record] = choice >> 63;
        assert_true(table.map.count <= RECORDS + HASHES);
    }
    lr_map_free(*state, &table.map);
}

static void a_dictionary_tells_apart_keys_of_one_hash(void **state)
{
    // A key's hash is that of its bytes plus its scope, so these scopes give every key the hash 0.
    const char *const texts[] = {"wall", "roof", "wal", ""};
    lr_bytes_key keys[LR_COUNT_OF(texts)];
    lr_dictionary names = {0};
    for (size_t i = 0; i < LR_COUNT_OF(texts); i++) {
        keys[i] = lr_text_key(texts[i], -lr_hash(texts[i], strlen(texts[i]), 0));
        assert_null(lr_dictionary_find(&names, keys[i]));
        lr_dictionary_insert(*state, &names, keys[i])->number = i + 1;
    }
    size_t cursor = 0;
    for (uint64_t hash; lr_map_next(&names.table.map, &cursor, &hash);) assert_int_equal(hash, 1);
    const lr_dictionary_entry *entry = names.first;
    for (size_t i = 0; i < LR_COUNT_OF(texts); i++, entry = entry->next) {
        assert_int_equal(lr_dictionary_find(&names, keys[i])->number, i + 1);
        assert_string_equal(entry->key.bytes, texts[i]);
    }
    assert_null(entry);
    lr_dictionary_free(*state, &names);
}

static void a_dictionary_keeps_its_keys_and_values_in_place(void **state)
{
    lr_dictionary numbers = {0};
    const lr_map_value *empty = lr_dictionary_insert(*state, &numbers, (lr_bytes_key){0});
    for (uint64_t i = 0; i < 5000; i++)
        lr_dictionary_insert(*state, &numbers, (lr_bytes_key){&(uint64_t){i / 2}, sizeof i, i % 2})->number = i;
    for (uint64_t i = 0; i < 5000; i++)
        assert_int_equal(lr_dictionary_find(&numbers, (lr_bytes_key){&(uint64_t){i / 2}, sizeof i, i % 2})->number, i);
    assert_ptr_equal(lr_dictionary_insert(*state, &numbers, lr_text_key("", 0)), empty);
    assert_int_equal(numbers.count, 5001);
    lr_dictionary_free(*state, &numbers);
}

static void a_list_grows_geometrically(void **state)
{
    LR_LIST(int) list = {0};
    allocations = 0;
    for (int i = 0; i < 100000; i++) assert_true(LR_PUSH(*state, &list, i));
    assert_true(allocations < 20);
    assert_false(LR_RESERVE(*state, &list, SIZE_MAX / 2));
    assert_int_equal(list.items[99999], 99999);
    LR_LIST_FREE(*state, &list);
}

static void a_steady_arena_stops_allocating(void **state)
{
    lr_arena arena = {.context = *state};
    for (int round = 0; round < 3; round++) {
        lr_arena_reset(&arena);
        allocations = 0;
        for (size_t i = 0; i < 1000; i++) assert_int_equal((uintptr_t)lr_arena_allocate_zeroed(&arena, i, 3) % 16, 0);
        assert_true(round == 0 ? allocations > 1 : allocations == 0);
    }
    assert_string_equal(lr_arena_adopt_string(&arena, lr_format_string(*state, "%s %g", "half", 0.5)), "half 0.5");
    assert_null(lr_arena_allocate(&arena, SIZE_MAX, 2));
    lr_arena_free(&arena);
}

static void sizes_that_overflow_are_refused(void **state)
{
    assert_null(lr_allocate(*state, SIZE_MAX / 2, 3));
    assert_null(lr_allocate_aligned(*state, SIZE_MAX - 8, 1));
    assert_null(lr_blob_create(*state, NULL, SIZE_MAX - 8));
    void *aligned = lr_allocate_aligned(*state, 0, 1);
    assert_non_null(aligned);
    assert_int_equal((uintptr_t)aligned % 64, 0);
    lr_free_aligned(*state, aligned);
}

static void large_blocks_keep_their_contents_as_they_grow(void **state)
{
    (void)state;
    lr_context *context = lr_context_create(NULL);
    uint8_t *block = lr_allocate(context, 5 << 20, 1);
    block[(5 << 20) - 1] = 42;
    block = lr_reallocate(context, block, 40 << 20, 1);
    assert_int_equal(block[(5 << 20) - 1], 42);
    lr_free(context, block);
    lr_context_destroy(context);
}

static void a_blob_has_zeros_after_it(void **state)
{
    lr_blob *blob = lr_blob_create(*state, "abc", 3);
    lr_blob_release(*state, lr_blob_retain(blob));
    assert_memory_equal(blob->bytes, "abc\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 3 + LR_BLOB_SLACK);
    lr_blob_release(*state, blob);
}

static void a_cursor_gives_zeros_after_an_overrun(void **state)
{
    (void)state;
    lr_cursor cursor = lr_cursor_over((lr_bytes){(const uint8_t *)"\1\2\1\2\7\7\7", 7});
    uint16_t first = lr_cursor_u16(&cursor);
    cursor.swapped = true;
    assert_int_equal(lr_cursor_u16(&cursor), __builtin_bswap16(first));
    assert_int_equal(lr_cursor_u32(&cursor), 0);
    assert_int_equal(lr_cursor_u8(&cursor), 0);
    assert_true(cursor.overrun);
    assert_int_equal(lr_cursor_offset(&cursor), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(a_table_tells_apart_records_of_one_hash),
        cmocka_unit_test(a_dictionary_tells_apart_keys_of_one_hash),
        cmocka_unit_test(a_dictionary_keeps_its_keys_and_values_in_place),
        cmocka_unit_test(a_list_grows_geometrically),
        cmocka_unit_test(a_steady_arena_stops_allocating),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(large_blocks_keep_their_contents_as_they_grow),
        cmocka_unit_test(a_blob_has_zeros_after_it),
        cmocka_unit_test(a_cursor_gives_zeros_after_an_overrun),
    };
    return cmocka_run_group_tests(tests, set_up, destroy_context);
}
