// DDS headers, after Microsoft's "Programming Guide for DDS". Rows keep the file's order, as in OpenSceneGraph.
#include "image/opengl.h"
#include <string.h>

enum { HEADER_SIZE = 128, DX10_HEADER_SIZE = 148 };
enum {
    FLAGS = 8,
    HEIGHT = 12,
    WIDTH = 16,
    DEPTH = 24,
    LEVELS = 28,
    PIXEL_FLAGS = 80,
    FOURCC = 84,
    BITS = 88,
    MASKS = 92,
    CAPABILITIES = 112,
    DX10_FLAGS = 136,
    DX10_ARRAY_SIZE = 140
};
enum { IS_CUBE = 0x200, HAS_ALL_FACES = 0xFC00, DX10_IS_CUBE = 4 };
enum { HAS_DEPTH = 0x800000, HAS_ALPHA = 1, IS_ALPHA = 2, HAS_FOURCC = 4, IS_LUMINANCE = 0x20000 };

typedef struct format {
    uint32_t internal_format, pixel_format, data_type;
} format;

// Each has a four-character code, a DXGI number, or both.
static const struct {
    char code[5];
    uint32_t dxgi;
    format format;
} named_formats[] = {
    {"DXT1", 0, {0, LR_GL_DXT1_RGB, LR_GL_UNSIGNED_BYTE}},
    {"", 71, {0, LR_GL_DXT1_RGBA, LR_GL_UNSIGNED_BYTE}},
    {"", 72, {0, LR_GL_DXT1_RGBA, LR_GL_UNSIGNED_BYTE}},
    {"DXT3", 74, {0, LR_GL_DXT3, LR_GL_UNSIGNED_BYTE}},
    {"DXT2", 75, {0, LR_GL_DXT3, LR_GL_UNSIGNED_BYTE}},
    {"DXT5", 77, {0, LR_GL_DXT5, LR_GL_UNSIGNED_BYTE}},
    {"DXT4", 78, {0, LR_GL_DXT5, LR_GL_UNSIGNED_BYTE}},
    {"ATI1", 80, {0, LR_GL_RGTC1, LR_GL_UNSIGNED_BYTE}},
    {"BC4U", 0, {0, LR_GL_RGTC1, LR_GL_UNSIGNED_BYTE}},
    {"BC4S", 81, {0, LR_GL_RGTC1_SIGNED, LR_GL_UNSIGNED_BYTE}},
    {"ATI2", 83, {0, LR_GL_RGTC2, LR_GL_UNSIGNED_BYTE}},
    {"BC5U", 0, {0, LR_GL_RGTC2, LR_GL_UNSIGNED_BYTE}},
    {"BC5S", 84, {0, LR_GL_RGTC2_SIGNED, LR_GL_UNSIGNED_BYTE}},
    {"", 95, {0, LR_GL_BC6, LR_GL_UNSIGNED_BYTE}},
    {"", 96, {0, LR_GL_BC6_SIGNED, LR_GL_UNSIGNED_BYTE}},
    {"", 98, {0, LR_GL_BC7, LR_GL_UNSIGNED_BYTE}},
    {"", 99, {0, LR_GL_BC7, LR_GL_UNSIGNED_BYTE}},
    {"\x24", 11, {0, LR_GL_RGBA, LR_GL_UNSIGNED_SHORT}},
    {"\x6F", 54, {LR_GL_RGB32F, LR_GL_RED, LR_GL_HALF_FLOAT}},
    {"\x70", 34, {LR_GL_RGB32F, LR_GL_RG, LR_GL_HALF_FLOAT}},
    {"\x71", 10, {LR_GL_RGBA32F, LR_GL_RGBA, LR_GL_HALF_FLOAT}},
    {"\x72", 41, {LR_GL_RGB32F, LR_GL_RED, LR_GL_FLOAT}},
    {"\x73", 16, {LR_GL_RGB32F, LR_GL_RG, LR_GL_FLOAT}},
    {"\x74", 2, {LR_GL_RGBA32F, LR_GL_RGBA, LR_GL_FLOAT}},
    {"", 6, {LR_GL_RGB32F, LR_GL_RGB, LR_GL_FLOAT}},
    {"", 28, {0, LR_GL_RGBA, LR_GL_UNSIGNED_BYTE}},
    {"", 29, {0, LR_GL_RGBA, LR_GL_UNSIGNED_BYTE}},
    {"", 35, {0, LR_GL_RG, LR_GL_UNSIGNED_SHORT}},
    {"", 49, {0, LR_GL_RG, LR_GL_UNSIGNED_BYTE}},
    {"", 56, {0, LR_GL_RED, LR_GL_UNSIGNED_SHORT}},
    {"", 61, {0, LR_GL_RED, LR_GL_UNSIGNED_BYTE}},
    {"", 24, {0, LR_GL_RGBA, LR_GL_UNSIGNED_INT_2_10_10_10_REV}},
    {"", 65, {0, LR_GL_ALPHA, LR_GL_UNSIGNED_BYTE}},
    {"", 85, {0, LR_GL_RGB, LR_GL_UNSIGNED_SHORT_5_6_5}},
    {"", 86, {LR_GL_RGBA, LR_GL_BGRA, LR_GL_UNSIGNED_SHORT_1_5_5_5_REV}},
    {"", 115, {LR_GL_RGBA, LR_GL_BGRA, LR_GL_UNSIGNED_SHORT_4_4_4_4_REV}},
    {"", 91, {LR_GL_RGBA, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE}},
    {"", 93, {LR_GL_RGB, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE}},
    {"", 87, {LR_GL_RGBA, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE}},
    {"", 88, {LR_GL_RGB, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE}},
};

// The size of a pixel and its red mask tell these apart.
static const struct {
    uint32_t bits, red_mask, pixel_format, data_type;
} masked_formats[] = {
    {8, 0xe0, LR_GL_RGB, LR_GL_UNSIGNED_BYTE_3_3_2},
    {16, 0xf800, LR_GL_RGB, LR_GL_UNSIGNED_SHORT_5_6_5},
    {16, 0x7c00, LR_GL_BGRA, LR_GL_UNSIGNED_SHORT_1_5_5_5_REV},
    {16, 0x0f00, LR_GL_BGRA, LR_GL_UNSIGNED_SHORT_4_4_4_4_REV},
    {24, 0xff0000, LR_GL_BGR, LR_GL_UNSIGNED_BYTE},
    {24, 0xff, LR_GL_RGB, LR_GL_UNSIGNED_BYTE},
    {32, 0xff0000, LR_GL_BGRA, LR_GL_UNSIGNED_BYTE},
    {32, 0xff, LR_GL_RGBA, LR_GL_UNSIGNED_BYTE},
    {32, 0x3ff00000, LR_GL_BGRA, LR_GL_UNSIGNED_INT_2_10_10_10_REV},
    {32, 0x3ff, LR_GL_RGBA, LR_GL_UNSIGNED_INT_2_10_10_10_REV},
    {32, 0xffff, LR_GL_RG, LR_GL_UNSIGNED_SHORT},
};

static bool recognize(lr_bytes file) { return file.size >= 4 && !memcmp(file.data, "DDS ", 4); }

size_t lr_dds_header_size(lr_bytes file)
{
    bool extended = lr_little32(file.data + PIXEL_FLAGS) & HAS_FOURCC && !memcmp(file.data + FOURCC, "DX10", 4);
    return extended ? DX10_HEADER_SIZE : HEADER_SIZE;
}

bool lr_dds_is_extended(lr_bytes file) { return lr_dds_header_size(file) == DX10_HEADER_SIZE; }

// A typeless format is read as the usual one of its kind, which has the next number.
static uint32_t dxgi_format(lr_bytes file)
{
    static const uint32_t typeless[] = {27, 70, 73, 76, 79, 82, 90, 92, 94, 97};
    uint32_t number = lr_little32(file.data + HEADER_SIZE);
    for (size_t i = 0; i < LR_COUNT_OF(typeless); i++)
        if (number == typeless[i]) return number + 1;
    return number;
}

static format find_named_format(lr_bytes file)
{
    bool extended = lr_dds_is_extended(file);
    for (size_t i = 0; i < LR_COUNT_OF(named_formats); i++) {
        bool same = extended ? named_formats[i].dxgi && named_formats[i].dxgi == dxgi_format(file)
                             : named_formats[i].code[0] && !memcmp(named_formats[i].code, file.data + FOURCC, 4);
        if (!same) continue;
        format found = named_formats[i].format;
        if (found.pixel_format == LR_GL_DXT1_RGB && lr_little32(file.data + PIXEL_FLAGS) & HAS_ALPHA)
            found.pixel_format = LR_GL_DXT1_RGBA;
        return found;
    }
    return (format){0};
}

// Its pixel format is 0 if it is unknown.
static format find_format(lr_bytes file)
{
    uint32_t flags = lr_little32(file.data + PIXEL_FLAGS), bits = lr_little32(file.data + BITS);
    if (flags & HAS_FOURCC) return find_named_format(file);
    if (flags & (IS_LUMINANCE | IS_ALPHA)) {
        uint32_t order = !(flags & IS_LUMINANCE) ? LR_GL_ALPHA
                         : flags & HAS_ALPHA     ? LR_GL_LUMINANCE_ALPHA
                                                 : LR_GL_LUMINANCE;
        if (order == LR_GL_LUMINANCE_ALPHA) bits /= 2;
        if (bits == 8 || bits == 16) return (format){0, order, bits == 8 ? LR_GL_UNSIGNED_BYTE : LR_GL_UNSIGNED_SHORT};
        return (format){0};
    }
    uint32_t internal_format = lr_little32(file.data + MASKS + 12) ? LR_GL_RGBA : LR_GL_RGB;
    for (size_t i = 0; i < LR_COUNT_OF(masked_formats); i++)
        if (masked_formats[i].bits == bits && masked_formats[i].red_mask == lr_little32(file.data + MASKS))
            return (format){internal_format, masked_formats[i].pixel_format, masked_formats[i].data_type};
    return (format){0};
}

static lr_raw_layers find_layers(lr_bytes file, const lr_raw_layout *raw)
{
    bool extended = lr_dds_is_extended(file), is_array = extended && lr_little32(file.data + DX10_ARRAY_SIZE) > 1;
    uint32_t capabilities = lr_little32(file.data + CAPABILITIES);
    bool claims_cube = extended ? lr_little32(file.data + DX10_FLAGS) & DX10_IS_CUBE : capabilities & IS_CUBE;
    if (!claims_cube && !is_array) return LR_LAYERS_NONE;
    bool whole = !is_array && (extended || (capabilities & HAS_ALL_FACES) == HAS_ALL_FACES) &&
                 raw->width == raw->height && raw->depth == 1 &&
                 file.size - lr_dds_header_size(file) >= UINT64_C(6) * lr_raw_chain_size(raw);
    return whole ? LR_LAYERS_CUBE : LR_LAYERS_OTHER;
}

static bool describe(lr_bytes file, lr_image_header *header, lr_error *error)
{
    if (file.size < HEADER_SIZE || file.size < lr_dds_header_size(file))
        return lr_fail(error, LR_ERROR_DAMAGED, "the DDS header is cut short");
    format found = find_format(file);
    if (!found.pixel_format) return lr_fail(error, LR_ERROR_UNSUPPORTED, "this DDS pixel format is not supported");
    header->width = lr_little32(file.data + WIDTH);
    header->height = lr_little32(file.data + HEIGHT);
    if (lr_little32(file.data + FLAGS) & HAS_DEPTH) header->depth = LR_MAX(lr_little32(file.data + DEPTH), 1);
    if (!lr_image_check_size(header->width, header->height, header->depth, error)) return false;
    lr_raw_layout *raw = &header->raw;
    *raw = (lr_raw_layout){.width = (int)header->width,
                           .height = (int)header->height,
                           .depth = (int)header->depth,
                           .internal_format = found.internal_format ? found.internal_format : found.pixel_format,
                           .pixel_format = found.pixel_format,
                           .data_type = found.data_type,
                           .packing = 1,
                           .level_count = (int)LR_MIN(lr_little32(file.data + LEVELS), LR_IMAGE_MAX_LEVELS)};
    for (int i = 1; i < raw->level_count; i++)
        raw->level_offsets[i] = raw->level_offsets[i - 1] + (uint32_t)lr_raw_level_size(raw, i - 1);
    if (!lr_raw_check(raw, file.size - lr_dds_header_size(file), &header->format, error)) return false;
    raw->layers = find_layers(file, raw);
    return true;
}

void lr_dds_mark_as_flat(lr_blob *file)
{
    memset(file->bytes + CAPABILITIES, 0, 4);
    if (lr_dds_is_extended((lr_bytes){file->bytes, file->size})) memset(file->bytes + DX10_FLAGS, 0, 4);
}

const lr_codec lr_dds_codec = {.suffix = "dds", .recognize = recognize, .describe = describe};
