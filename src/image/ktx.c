// KTX 1 and 2, after Khronos's specifications. They store each level's faces together, so the data is put in DDS's
// order, and kept as a raw image.
#include "image/opengl.h"

enum { SIGNATURE_SIZE = 12, SAME_BYTE_ORDER = 0x04030201, FACES = 6, UPSIDE_DOWN = 4 };

typedef struct ktx_file {
    lr_cursor cursor;
    lr_raw_layout raw;
    uint32_t faces, layers;
    bool top_down;
    const uint8_t *levels[LR_IMAGE_MAX_LEVELS];
} ktx_file;

// Runs of Vulkan's formats. Their sRGB kinds are among them.
static const struct {
    uint32_t first, last, internal_format, pixel_format, data_type;
} vulkan_formats[] = {
    {9, 9, 0, LR_GL_RED, LR_GL_UNSIGNED_BYTE},
    {15, 15, 0, LR_GL_RED, LR_GL_UNSIGNED_BYTE},
    {16, 16, 0, LR_GL_RG, LR_GL_UNSIGNED_BYTE},
    {23, 23, 0, LR_GL_RGB, LR_GL_UNSIGNED_BYTE},
    {29, 29, 0, LR_GL_RGB, LR_GL_UNSIGNED_BYTE},
    {37, 37, 0, LR_GL_RGBA, LR_GL_UNSIGNED_BYTE},
    {43, 43, 0, LR_GL_RGBA, LR_GL_UNSIGNED_BYTE},
    {44, 44, LR_GL_RGBA, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE},
    {50, 50, LR_GL_RGBA, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE},
    {70, 70, 0, LR_GL_RED, LR_GL_UNSIGNED_SHORT},
    {76, 76, LR_GL_RGB32F, LR_GL_RED, LR_GL_HALF_FLOAT},
    {84, 84, 0, LR_GL_RGB, LR_GL_UNSIGNED_SHORT},
    {90, 90, LR_GL_RGB32F, LR_GL_RGB, LR_GL_HALF_FLOAT},
    {91, 91, 0, LR_GL_RGBA, LR_GL_UNSIGNED_SHORT},
    {97, 97, LR_GL_RGBA32F, LR_GL_RGBA, LR_GL_HALF_FLOAT},
    {100, 100, LR_GL_RGB32F, LR_GL_RED, LR_GL_FLOAT},
    {106, 106, LR_GL_RGB32F, LR_GL_RGB, LR_GL_FLOAT},
    {109, 109, LR_GL_RGBA32F, LR_GL_RGBA, LR_GL_FLOAT},
    {131, 132, 0, LR_GL_DXT1_RGB, 0},
    {133, 134, 0, LR_GL_DXT1_RGBA, 0},
    {135, 136, 0, LR_GL_DXT3, 0},
    {137, 138, 0, LR_GL_DXT5, 0},
    {139, 139, 0, LR_GL_RGTC1, 0},
    {140, 140, 0, LR_GL_RGTC1_SIGNED, 0},
    {141, 141, 0, LR_GL_RGTC2, 0},
    {142, 142, 0, LR_GL_RGTC2_SIGNED, 0},
    {143, 143, 0, LR_GL_BC6, 0},
    {144, 144, 0, LR_GL_BC6_SIGNED, 0},
    {145, 146, 0, LR_GL_BC7, 0},
    {147, 148, 0, LR_GL_ETC2_RGB, 0},
    {149, 150, 0, LR_GL_ETC2_RGB_A1, 0},
    {151, 152, 0, LR_GL_ETC2_RGBA, 0},
};

bool lr_is_ktx(lr_bytes file)
{
    return lr_bytes_start_with(file, "\xABKTX 11\xBB\r\n\x1A\n") ||
           lr_bytes_start_with(file, "\xABKTX 20\xBB\r\n\x1A\n");
}

static bool fail_short(lr_error *error) { return lr_fail(error, LR_ERROR_DAMAGED, "the KTX image is cut short"); }

// Both versions have these six numbers in a row. A size that the texture does not have is 0.
static bool read_shape(ktx_file *ktx, lr_pixel_format *format, lr_error *error)
{
    uint32_t n[6] = {0};
    if (!lr_cursor_read(&ktx->cursor, n, 6, sizeof *n)) return fail_short(error);
    if (!lr_image_check_size(n[0], LR_MAX(n[1], 1), LR_MAX(n[2], 1), error)) return false;
    lr_raw_layout *raw = &ktx->raw;
    raw->width = (int)n[0];
    raw->height = (int)LR_MAX(n[1], 1);
    raw->depth = (int)LR_MAX(n[2], 1);
    ktx->layers = LR_MAX(n[3], 1);
    ktx->faces = n[4];
    raw->level_count = (int)LR_CLAMP(n[5], 1, (uint32_t)lr_full_level_count(raw->width, raw->height, raw->depth));
    if (ktx->faces != 1 && (ktx->faces != FACES || n[0] != n[1] || n[2] > 1))
        return lr_fail(error, LR_ERROR_DAMAGED, "the KTX image's faces are not those of a cube");
    if (!raw->internal_format) raw->internal_format = raw->pixel_format;
    if (!raw->data_type) raw->data_type = LR_GL_UNSIGNED_BYTE;
    return lr_raw_check_format(raw, format, error);
}

static bool take_level(ktx_file *ktx, int level, lr_error *error)
{
    uint64_t size = (uint64_t)lr_raw_level_size(&ktx->raw, level) * ktx->faces;
    return (ktx->levels[level] = lr_cursor_take(&ktx->cursor, ktx->layers, (size_t)LR_MIN(size, SIZE_MAX))) ||
           fail_short(error);
}

// The first row is t = 0, as OpenGL and OpenSceneGraph take it.
static bool read_version_1(ktx_file *ktx, lr_pixel_format *format, lr_error *error)
{
    lr_cursor *cursor = &ktx->cursor;
    lr_raw_layout *raw = &ktx->raw;
    raw->swap_bytes = cursor->swapped = lr_cursor_u32(cursor) != SAME_BYTE_ORDER;
    enum { DATA_TYPE, TYPE_SIZE, PIXEL_FORMAT, INTERNAL_FORMAT, BASE_FORMAT, FORMAT_FIELDS };
    uint32_t n[FORMAT_FIELDS] = {0};
    lr_cursor_read(cursor, n, FORMAT_FIELDS, sizeof *n);
    raw->data_type = n[DATA_TYPE];
    // As in DDS, a format's sRGB kind gives its stored values.
    raw->internal_format = lr_without_srgb(n[INTERNAL_FORMAT]);
    raw->pixel_format = lr_without_srgb(n[PIXEL_FORMAT] ? n[PIXEL_FORMAT] : n[INTERNAL_FORMAT]);
    raw->packing = 4;
    if (!read_shape(ktx, format, error)) return false;
    lr_cursor_take(cursor, lr_cursor_u32(cursor), 1);
    for (int level = 0; level < raw->level_count; level++) {
        if (level > 0) lr_cursor_take(cursor, -lr_cursor_offset(cursor) % 4, 1);
        // Rows should be padded to four bytes, and OpenSceneGraph writes them as they are.
        if (lr_cursor_u32(cursor) < lr_raw_level_size(raw, level) && level == 0) raw->packing = 1;
        if (!take_level(ktx, level, error)) return false;
    }
    return true;
}

// Whether the pairs of keys and values say that rows run upwards.
static bool says_upwards(lr_cursor pairs)
{
    static const char wanted[] = "KTXorientation\0ru";
    while (lr_cursor_left(&pairs)) {
        size_t size = lr_cursor_u32(&pairs);
        const uint8_t *pair = lr_cursor_take(&pairs, size, 1);
        if (pair && size >= sizeof wanted && !memcmp(pair, wanted, sizeof wanted - 1)) return true;
        lr_cursor_take(&pairs, -size % 4, 1);
    }
    return false;
}

static bool read_version_2(ktx_file *ktx, lr_pixel_format *format, lr_error *error)
{
    enum { COMPRESSION = 44, PAIRS = 56, LEVEL_INDEX = 80, LEVEL_ENTRY_SIZE = 24 };
    const lr_bytes file = {ktx->cursor.start, (size_t)(ktx->cursor.end - ktx->cursor.start)};
    if (file.size < LEVEL_INDEX) return fail_short(error);
    uint32_t name = lr_cursor_u32(&ktx->cursor);
    lr_cursor_u32(&ktx->cursor);
    if (!name || lr_little32(file.data + COMPRESSION))
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "KTX 2 with Basis Universal or supercompression is not supported");
    for (size_t i = 0; i < LR_COUNT_OF(vulkan_formats); i++)
        if (name >= vulkan_formats[i].first && name <= vulkan_formats[i].last)
            ktx->raw = (lr_raw_layout){.internal_format = vulkan_formats[i].internal_format,
                                       .pixel_format = vulkan_formats[i].pixel_format,
                                       .data_type = vulkan_formats[i].data_type,
                                       .packing = 1};
    if (!ktx->raw.pixel_format)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "Vulkan's format %u is not supported", name);
    if (!read_shape(ktx, format, error)) return false;
    size_t pairs = lr_little32(file.data + PAIRS), pairs_size = lr_little32(file.data + PAIRS + 4);
    if ((uint64_t)pairs + pairs_size > file.size) return fail_short(error);
    // A cube map's faces have their top rows first in OpenGL too.
    ktx->top_down = ktx->faces == 1 && !says_upwards(lr_cursor_over((lr_bytes){file.data + pairs, pairs_size}));
    for (int level = 0; level < ktx->raw.level_count; level++) {
        lr_cursor index = ktx->cursor = lr_cursor_over(file);
        lr_cursor_take(&index, LEVEL_INDEX + (size_t)level * LEVEL_ENTRY_SIZE, 1);
        lr_cursor_take(&ktx->cursor, lr_cursor_u64(&index), 1);
        if (index.overrun || !take_level(ktx, level, error)) return fail_short(error);
    }
    return true;
}

static lr_blob *gather_faces(lr_context *context, ktx_file *ktx, size_t faces)
{
    lr_raw_layout *raw = &ktx->raw;
    size_t size = 0;
    for (int i = 0; i < raw->level_count; size += lr_raw_level_size(raw, i++)) raw->level_offsets[i] = (uint32_t)size;
    lr_blob *data = lr_blob_create(context, NULL, faces * size);
    for (size_t face = 0; data && face < faces; face++)
        for (int i = 0; i < raw->level_count; i++)
            memcpy(data->bytes + face * size + raw->level_offsets[i], ktx->levels[i] + face * lr_raw_level_size(raw, i),
                   lr_raw_level_size(raw, i));
    if (data) lr_raw_settle_byte_order(raw, data);
    return data;
}

lr_image *lr_load_ktx(lr_context *context, lr_bytes file, lr_error *error)
{
    ktx_file ktx = {.cursor = lr_cursor_over(file)};
    lr_image_info shape;
    lr_cursor_take(&ktx.cursor, SIGNATURE_SIZE, 1);
    if (!(file.data[5] == '1' ? read_version_1 : read_version_2)(&ktx, &shape.format, error)) return NULL;
    shape = (lr_image_info){ktx.raw.width, ktx.raw.height, ktx.raw.depth, .format = shape.format};
    lr_image *image = lr_image_create_empty(context, shape, LR_IMAGE_RAW);
    if (!image || !(image->stored = gather_faces(context, &ktx, ktx.layers > 1 ? 1 : ktx.faces))) {
        lr_release(image);
        lr_fail_memory(error);
        return NULL;
    }
    image->raw = ktx.raw;
    image->raw.layers = ktx.layers > 1 ? LR_LAYERS_OTHER : ktx.faces == FACES ? LR_LAYERS_CUBE : LR_LAYERS_NONE;
    image->corrections.orientation = ktx.top_down ? UPSIDE_DOWN : 0;
    return image;
}
