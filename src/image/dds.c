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

static bool is_extended(lr_bytes file) { return lr_dds_header_size(file) == DX10_HEADER_SIZE; }

static format find_named_format(lr_bytes file)
{
    bool extended = is_extended(file);
    for (size_t i = 0; i < LR_COUNT_OF(named_formats); i++) {
        bool same = extended ? named_formats[i].dxgi && named_formats[i].dxgi == lr_little32(file.data + HEADER_SIZE)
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
    return lr_raw_check(raw, file.size - lr_dds_header_size(file), &header->format, error);
}

bool lr_dds_has_layers(const lr_image *image)
{
    if (image->source != LR_IMAGE_DDS) return false;
    lr_bytes file = lr_stored_bytes(image);
    if (!is_extended(file)) return lr_little32(file.data + CAPABILITIES) & IS_CUBE;
    return lr_little32(file.data + DX10_FLAGS) & DX10_IS_CUBE || lr_little32(file.data + DX10_ARRAY_SIZE) > 1;
}

// The bytes of one face. All its levels come before the next face.
static size_t face_size(const lr_image *cube)
{
    size_t size = 0;
    for (int i = 0; i < cube->raw.level_count; i++) size += lr_raw_level_size(&cube->raw, i);
    return size;
}

bool lr_image_is_cube(const lr_image *image)
{
    if (!image || !lr_dds_has_layers(image) || image->width != image->height || image->depth > 1) return false;
    lr_bytes file = lr_stored_bytes(image);
    bool whole = is_extended(file) ? lr_little32(file.data + DX10_FLAGS) & DX10_IS_CUBE &&
                                         lr_little32(file.data + DX10_ARRAY_SIZE) <= 1
                                   : (lr_little32(file.data + CAPABILITIES) & HAS_ALL_FACES) == HAS_ALL_FACES;
    return whole && lr_raw_data(image).size >= 6 * face_size(image);
}

// The face is a DDS file of its own, so that saving it keeps its blocks and mipmaps.
static lr_image *extract_face(const lr_image *cube, int face)
{
    lr_context *context = cube->object.context;
    lr_bytes file = lr_stored_bytes(cube);
    size_t start = lr_dds_header_size(file), size = face_size(cube);
    lr_image *image = lr_image_create_empty(context, lr_image_describe(cube), LR_IMAGE_DDS);
    if (!image || !(image->stored = lr_blob_create(context, NULL, start + size))) {
        lr_release(image);
        return NULL;
    }
    uint8_t *bytes = image->stored->bytes;
    memcpy(bytes, file.data, start);
    memcpy(bytes + start, file.data + start + face * size, size);
    memset(bytes + CAPABILITIES, 0, 4);
    if (is_extended(file)) memset(bytes + DX10_FLAGS, 0, 4);
    image->raw = cube->raw;
    return image;
}

lr_image *lr_image_cube_face(lr_image *cube, int face)
{
    if (!cube) return NULL;
    lr_context *context = cube->object.context;
    if (!lr_image_is_cube(cube) || face < 0 || face >= 6)
        return lr_refuse(context, LR_ERROR_ARGUMENT, "only a cube map has faces, which are numbered from 0 to 5"), NULL;
    lr_lock(&cube->mutex);
    if (!cube->faces[face]) cube->faces[face] = extract_face(cube, face);
    lr_image *image = cube->faces[face];
    lr_unlock(&cube->mutex);
    if (!image) lr_refuse_memory(context);
    return image;
}

const lr_codec lr_dds_codec = {.suffix = "dds", .recognize = recognize, .describe = describe};
