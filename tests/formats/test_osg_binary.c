// Binary files made byte by byte: old and new versions, both byte orders, unknown classes, and damage.
#include "base/cursor.h"
#include "base/object.h"
#include "support/support.h"
#include <larch/io.h>
#include <larch/visit.h>

#include <libdeflate.h>

typedef struct file {
    uint32_t version;
    bool swapped, sized, compressed;
    const char *schema;
    uint8_t bytes[4096];
    size_t size, blocks[32], depth;
    uint32_t ids;
} file;

static void put(file *f, const void *numbers, size_t count, size_t size)
{
    memcpy(f->bytes + f->size, numbers, count * size);
    if (f->swapped) lr_swap_bytes(f->bytes + f->size, count, size);
    f->size += count * size;
}

static void put_int(file *f, uint32_t number) { put(f, &number, 1, 4); }

// One bool for each digit.
static void put_bools(file *f, const char *digits)
{
    for (; *digits; digits++) f->bytes[f->size++] = *digits == '1';
}

static void put_string(file *f, const char *text)
{
    put_int(f, (uint32_t)strlen(text));
    put(f, text, strlen(text), 1);
}

static void put_size(file *f, uint64_t size)
{
    if (f->sized) f->version >= 149 ? put(f, &size, 1, 8) : put_int(f, (uint32_t)size);
}

static void open_block(file *f)
{
    f->blocks[f->depth++] = f->size;
    put_size(f, 0);
}

static void close_block(file *f)
{
    size_t end = f->size;
    f->size = f->blocks[--f->depth];
    put_size(f, end - f->size);
    f->size = end;
}

static void put_reference(file *f, const char *class_name, uint32_t id)
{
    put_string(f, class_name);
    open_block(f);
    put_int(f, id);
    close_block(f);
}

static uint32_t begin_object(file *f, const char *class_name, const char *name)
{
    put_string(f, class_name);
    open_block(f);
    put_int(f, ++f->ids);
    if (f->schema) put_int(f, 2);
    put_string(f, name);
    if (!f->schema) put_int(f, 2);
    put_bools(f, "0");
    return f->ids;
}

static void put_node_fields(file *f)
{
    put_bools(f, "000001");
    put_int(f, UINT32_MAX);
    put_bools(f, "0");
}

static uint32_t begin_group(file *f, const char *class_name, const char *name, uint32_t children)
{
    uint32_t id = begin_object(f, class_name, name);
    put_node_fields(f);
    put_bools(f, "1");
    put_int(f, children);
    open_block(f);
    return id;
}

static void end_group(file *f)
{
    close_block(f);
    close_block(f);
}

static void put_buffer_object(file *f)
{
    if (f->version < 147) return;
    put_bools(f, "1");
    begin_object(f, "osg::VertexBufferObject", "");
    put_int(f, 0x8892), put_int(f, 0x88E4), put_bools(f, "0");
    if (f->version >= 201) put_int(f, 0);
    close_block(f);
}

static const float corners[] = {0, 0, 0, 2, 0, 0, 2, 3, 0, 0, 3, 4};
static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};

static void put_old_arrays(file *f)
{
    put_int(f, 1), put_int(f, 53), put_int(f, 4);
    if (f->version >= 97) put_int(f, 0);
    put_int(f, 6), open_block(f), put(f, indices, 6, 2), close_block(f);
    put_bools(f, "1"), open_block(f), put_bools(f, "1");
    put_int(f, 1), put_int(f, 16), put_int(f, 4), open_block(f), put(f, corners, 12, 4), close_block(f);
    put_bools(f, "0"), put_int(f, 4), put_int(f, 0), close_block(f);
    put_bools(f, "0000000");
}

static void put_new_arrays(file *f)
{
    put_int(f, 1), begin_object(f, "osg::DrawElementsUShort", ""), put_buffer_object(f);
    put_int(f, 0), put_int(f, 4), put_int(f, 6), put(f, indices, 6, 2), close_block(f);
    put_bools(f, "1"), begin_object(f, "osg::Vec3Array", ""), put_buffer_object(f);
    put_int(f, 4), put_bools(f, "00"), put_int(f, 4), put(f, corners, 12, 4), close_block(f);
    put_bools(f, "0000"), put_int(f, 0), put_int(f, 0);
}

static uint32_t put_geode(file *f)
{
    uint32_t id = begin_group(f, "osg::Geode", "leaf", 1);
    begin_object(f, "osg::Geometry", "");
    if (f->version >= 154) put_node_fields(f);
    put_bools(f, f->version >= 156 ? "000110" : "00001100000");
    if (f->version >= 142) put_int(f, UINT32_MAX);
    if (f->version >= 145) put_bools(f, "1");
    f->version >= 112 ? put_new_arrays(f) : put_old_arrays(f);
    close_block(f);
    end_group(f);
    return id;
}

// Returns where the part that may be compressed starts.
static size_t put_header(file *f)
{
    put_int(f, 0x6C910EA1), put_int(f, 0x1AFB4545), put_int(f, 1), put_int(f, f->version);
    put_int(f, (f->sized ? 5 : 0) | (f->schema ? 2 : 0));
    if (f->sized) put_int(f, 1), put_string(f, "acme"), put_int(f, 7);
    put_string(f, f->compressed ? "zlib" : "0");
    size_t start = f->size;
    if (f->schema) put_string(f, f->schema);
    return start;
}

// A group that holds one geode of two triangles, twice.
static void make_scene(file *f)
{
    size_t start = put_header(f);
    begin_group(f, "osg::Group", "top", 2);
    put_reference(f, "osg::Geode", put_geode(f));
    end_group(f);
    if (!f->compressed) return;
    file plain = *f;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    f->size =
        start + libdeflate_gzip_compress(compressor, plain.bytes + start, f->size - start, f->bytes + start, 2048);
    libdeflate_free_compressor(compressor);
}

static lr_node *load(lr_context *context, const file *f, lr_error *error)
{
    return lr_load_memory(context, f->bytes, f->size, "made.osgb", NULL, error);
}

static void assert_scene(lr_context *context, const file *f)
{
    lr_error error;
    lr_totals totals;
    lr_node *root = load(context, f, &error);
    if (!root || lr_take_warning(context, &error))
        fail_msg("version %u: %s: %s", f->version, error.place, error.message);
    assert_string_equal(lr_node_name(root), "top");
    assert_ptr_equal(lr_child(root, 0), lr_child(root, 1));
    assert_true(lr_measure(root, &totals));
    assert_int_equal(totals.triangles, 4);
    assert_near(totals.box.max.z, 4, 0);
    lr_release(root);
}

static void every_version_reads_in_every_form(void **state)
{
    for (uint32_t version = 78; version <= 202; version++) {
        for (unsigned form = 0; form < 8; form++) {
            file f = {.version = version, .swapped = form & 1, .sized = form & 2, .compressed = form & 4};
            make_scene(&f);
            assert_scene(*state, &f);
        }
    }
    assert_int_equal(lr_living_objects(*state), 0);
}

static void a_schema_reorders_fields(void **state)
{
    file f = {.version = 161, .sized = true, .schema = "osg::Object=DataVariance:23 Name:22 UserDataContainer:2\n"};
    make_scene(&f);
    assert_scene(*state, &f);
}

static void a_cut_file_is_refused_at_every_byte(void **state)
{
    for (unsigned form = 0; form < 8; form++) {
        file f = {.version = form & 1 ? 161 : 80, .sized = form & 2, .compressed = form & 4};
        make_scene(&f);
        while (f.size--) {
            lr_error error;
            assert_null(load(*state, &f, &error));
            assert_int_equal(error.code, LR_ERROR_DAMAGED);
            assert_contains(error.file, "made.osgb");
        }
    }
    assert_int_equal(lr_living_objects(*state), 0);
}

static void no_changed_byte_does_harm(void **state)
{
    for (unsigned form = 0; form < 4; form++) {
        file whole = {.version = form & 1 ? 161 : 80, .sized = form & 2};
        make_scene(&whole);
        for (size_t i = 0; i < 3 * whole.size; i++) {
            file f = whole;
            f.bytes[i / 3] = (uint8_t[]){1, 0x7F, 0xFF}[i % 3];
            lr_release(load(*state, &f, NULL));
        }
    }
    assert_int_equal(lr_living_objects(*state), 0);
}

static bool load_and_release(lr_context *context, void *user)
{
    lr_error error;
    lr_node *root = load(context, user, &error);
    if (!root) assert_int_equal(error.code, LR_ERROR_MEMORY);
    lr_release(root);
    assert_int_equal(lr_living_objects(context), 0);
    return root;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    file old = {.version = 80, .swapped = true}, new = {.version = 161, .sized = true, .compressed = true};
    make_scene(&old), make_scene(&new);
    fail_each_allocation(load_and_release, &old);
    fail_each_allocation(load_and_release, &new);
}

// Its own fields hold a second geode, to which the root refers later.
static void make_unknown_class(file *f)
{
    put_header(f);
    begin_group(f, "osg::Group", "top", 2);
    begin_group(f, "acme::Turret", "turret", 1);
    put_geode(f);
    close_block(f);
    put_string(f, "a field of its own");
    uint32_t spare = put_geode(f);
    close_block(f);
    put_reference(f, "osg::Geode", spare);
    end_group(f);
}

static void an_unknown_class_keeps_its_children(void **state)
{
    file f = {.version = 161, .sized = true};
    make_unknown_class(&f);
    lr_error error;
    lr_node *root = load(*state, &f, &error);
    assert_string_equal(lr_node_name(lr_child(root, 0)), "turret");
    assert_string_equal(lr_node_name(lr_child(lr_child(root, 0), 0)), "leaf");
    assert_string_equal(lr_node_name(lr_child(root, 1)), "leaf");
    assert_true(lr_take_warning(*state, &error));
    assert_contains(error.message, "acme::Turret");

    f = (file){.version = 91};
    make_unknown_class(&f);
    assert_null(load(*state, &f, &error));
    assert_int_equal(error.code, LR_ERROR_UNSUPPORTED);
    assert_contains(error.message, "acme::Turret");
}

static void a_cycle_is_refused(void **state)
{
    file f = {.version = 161, .sized = true};
    put_header(&f);
    put_reference(&f, "osg::Group", begin_group(&f, "osg::Group", "top", 1));
    end_group(&f);
    lr_error error;
    assert_null(load(*state, &f, &error));
    assert_contains(error.message, "cycle");
    assert_int_equal(lr_living_objects(*state), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(every_version_reads_in_every_form),
        CONTEXT_TEST(a_schema_reorders_fields),
        CONTEXT_TEST(a_cut_file_is_refused_at_every_byte),
        CONTEXT_TEST(no_changed_byte_does_harm),
        cmocka_unit_test(every_allocation_may_fail),
        CONTEXT_TEST(an_unknown_class_keeps_its_children),
        CONTEXT_TEST(a_cycle_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
