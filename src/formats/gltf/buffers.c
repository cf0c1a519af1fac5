// The bytes behind a glTF file: URIs, buffers and buffer views, with EXT_meshopt_compression.
#include "base/base64.h"
#include "base/path.h"
#include "base/uri.h"
#include "formats/gltf/document.h"
#include <meshoptimizer.h>
#include <string.h>

static bool decode_data_uri(lr_gltf *gltf, lr_gltf_item item, const char *uri, lr_bytes *data)
{
    const char *text = strstr(uri, ";base64,");
    if (!text) return lr_gltf_fail(gltf, item, "its data URI is not base64");
    text += strlen(";base64,");
    size_t length = strlen(text);
    uint8_t *bytes = lr_gltf_allocate(gltf, length / 4 + 1, 3);
    if (!bytes) return false;
    *data = (lr_bytes){bytes, lr_base64_decode(text, length, bytes)};
    return data->size != SIZE_MAX || lr_gltf_fail(gltf, item, "its data URI is not base64");
}

bool lr_gltf_uri(lr_gltf *gltf, lr_gltf_item item, const char **name, lr_bytes *data)
{
    const char *uri = lr_gltf_text(item, "uri");
    *name = NULL;
    if (!*uri) return lr_gltf_fail(gltf, item, "it has no data");
    if (!strncmp(uri, "data:", 5)) return decode_data_uri(gltf, item, uri, data);
    char *unescaped = lr_gltf_allocate(gltf, strlen(uri) + 1, 1);
    if (unescaped) lr_uri_unescape(uri, strlen(uri), unescaped);
    *name = unescaped;
    return unescaped;
}

// A buffer has no signature, so its suffix is all that stops a scene from copying any file into a conversion.
static bool open_buffer_file(lr_gltf *gltf, lr_gltf_item buffer, const char *name, lr_bytes *bytes)
{
    const char *path;
    if (!LR_RESERVE(gltf->context, &gltf->files, gltf->files.count + 1)) return lr_gltf_fail_memory(gltf);
    gltf->failed = !lr_reader_find(gltf->reader, name, &path);
    if (gltf->failed) return false;
    if (path && !lr_path_has_suffix(path, "bin") && !lr_path_has_suffix(path, "glbin") &&
        !lr_path_has_suffix(path, "glbuf"))
        return lr_gltf_fail(gltf, buffer, "\"%s\" is not a .bin, .glbin or .glbuf file", name);
    gltf->failed = !lr_reader_open(gltf->reader, name, bytes);
    if (!gltf->failed) gltf->files.items[gltf->files.count++] = *bytes;
    // Only the largest counts, since a scene may name one file any number of times.
    gltf->unpacked_limit = LR_MAX(gltf->unpacked_limit, lr_reader_unpacked_limit(gltf->reader, bytes->size));
    gltf->unstored_limit = LR_MAX(gltf->unstored_limit, lr_reader_growth_limit(gltf->reader, bytes->size));
    return !gltf->failed;
}

static bool load_buffer(lr_gltf *gltf, lr_gltf_item buffer, lr_bytes *loaded)
{
    lr_bytes bytes = gltf->binary;
    const char *name = NULL;
    bool embedded = buffer.index == 0 && bytes.data && !json_object_get(buffer.json, "uri");
    if (!embedded && !lr_gltf_uri(gltf, buffer, &name, &bytes)) return false;
    if (name && !open_buffer_file(gltf, buffer, name, &bytes)) return false;
    size_t length = lr_gltf_size(gltf, buffer, "byteLength");
    if (length == 0 || length > bytes.size)
        return lr_gltf_fail(gltf, buffer, "it should have %zu bytes, and has %zu", length, bytes.size);
    *loaded = (lr_bytes){bytes.data, length};
    return true;
}

static bool slice_buffer(lr_gltf *gltf, lr_gltf_item view, lr_bytes *bytes)
{
    lr_gltf_item buffer = lr_gltf_require(gltf, view, "buffer", "buffers");
    size_t offset = lr_gltf_size(gltf, view, "byteOffset"), length = lr_gltf_size(gltf, view, "byteLength");
    if (gltf->failed) return false;
    lr_bytes *whole = &gltf->buffers[buffer.index];
    if (!whole->data && !load_buffer(gltf, buffer, whole)) return false;
    if ((uint64_t)offset + length > whole->size) return lr_gltf_fail(gltf, view, "it runs past the end of its buffer");
    *bytes = (lr_bytes){whole->data + offset, length};
    return true;
}

// meshoptimizer asserts what these check.
static bool decode(const char *mode, void *to, size_t count, size_t stride, lr_bytes packed)
{
    if (!strcmp(mode, "ATTRIBUTES"))
        return stride && stride <= 256 && stride % 4 == 0 &&
               !meshopt_decodeVertexBuffer(to, count, stride, packed.data, packed.size);
    if (stride != 2 && stride != 4) return false;
    if (!strcmp(mode, "TRIANGLES"))
        return count % 3 == 0 && !meshopt_decodeIndexBuffer(to, count, stride, packed.data, packed.size);
    return !strcmp(mode, "INDICES") && !meshopt_decodeIndexSequence(to, count, stride, packed.data, packed.size);
}

static bool unfilter(const char *filter, void *bytes, size_t count, size_t stride)
{
    if (!strcmp(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (!strcmp(filter, "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (!strcmp(filter, "EXPONENTIAL") && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else
        return !*filter || !strcmp(filter, "NONE");
    return true;
}

static bool decompress(lr_gltf *gltf, lr_gltf_item compression, lr_bytes *bytes)
{
    enum { BEST_RATIO = 64 }; // Two bits for a group of 16 bytes.
    lr_bytes packed = {0};
    size_t count = lr_gltf_size(gltf, compression, "count"), stride = lr_gltf_size(gltf, compression, "byteStride");
    if (!slice_buffer(gltf, compression, &packed)) return false;
    bool plausible = (uint64_t)count * stride / BEST_RATIO <= packed.size;
    uint8_t *unpacked = plausible ? lr_gltf_allocate(gltf, count, stride) : NULL;
    if (!unpacked || !decode(lr_gltf_text(compression, "mode"), unpacked, count, stride, packed) ||
        !unfilter(lr_gltf_text(compression, "filter"), unpacked, count, stride))
        return lr_gltf_fail(gltf, compression, "its compressed data is damaged");
    *bytes = (lr_bytes){unpacked, count * stride};
    return true;
}

bool lr_gltf_view(lr_gltf *gltf, lr_gltf_item view, lr_bytes *bytes)
{
    if (gltf->failed) return false;
    lr_bytes *known = &gltf->views[view.index];
    lr_gltf_item compression = lr_gltf_extension(view, "EXT_meshopt_compression");
    if (!known->data && !(compression.json ? decompress(gltf, compression, known) : slice_buffer(gltf, view, known)))
        return false;
    *bytes = *known;
    return true;
}
