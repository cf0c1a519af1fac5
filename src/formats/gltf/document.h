// A glTF file's JSON and buffers, with checked access to both.
//
// The first failure is kept, and sets `failed`. Later calls give NULL or a default, so a reader checks once an object.
#pragma once

#include "formats/format.h"
#include "formats/gltf/constants.h"
#include <jansson.h>
#include <larch/mesh.h>

typedef struct lr_gltf {
    lr_reader *reader;
    lr_context *context;
    json_t *root;
    lr_arena arena;
    lr_bytes text;             // The JSON.
    lr_map extras, members;    // Where each "extras" starts in it, and each member of the open one, by their addresses.
    lr_bytes binary;           // A .glb's second chunk.
    lr_bytes *buffers, *views; // Each is loaded when first needed.
    lr_array *decoded;         // For each accessor, what Draco gave in place of its data. May be NULL.
    LR_LIST(lr_bytes) files;
    uint64_t unpacked, unpacked_limit; // In bytes.
    uint64_t unstored, unstored_limit; // The bytes of what grows out of a count alone.
    bool has_metadata;                 // Of features, which is not read.
    bool failed;
} lr_gltf;

// One member of a top-level list, such as "nodes". Its `json` is NULL if there is none.
typedef struct lr_gltf_item {
    json_t *json;
    const char *list;
    size_t index;
} lr_gltf_item;

typedef struct lr_gltf_accessor {
    lr_gltf_item item;
    size_t count, stride;
    int components, type;
    bool normalized;
    const uint8_t *data; // NULL for zeros.
} lr_gltf_accessor;

// Close it whether or not this succeeds.
bool lr_gltf_open(lr_gltf *gltf, lr_reader *reader);
void lr_gltf_close(lr_gltf *gltf);

// Each returns false. The first calls the file damaged, at this item.
LR_PRINTF(3, 4) bool lr_gltf_fail(lr_gltf *gltf, lr_gltf_item place, const char *format, ...);
bool lr_gltf_fail_memory(lr_gltf *gltf);

// For the result of a call that builds the scene: a refusal becomes the file's failure. False also after any failure.
bool lr_gltf_check(lr_gltf *gltf, lr_gltf_item place, bool done);

// Counts bytes that are about to be allocated against the limit on expansion.
bool lr_gltf_spend(lr_gltf *gltf, size_t count, size_t size);

// Counts bytes for which the file stores nothing against a lower limit, since a few digits can ask for any number.
bool lr_gltf_spend_unstored(lr_gltf *gltf, size_t count, size_t size);

// Zeroed, and freed with the document.
void *lr_gltf_allocate(lr_gltf *gltf, size_t count, size_t size);

size_t lr_gltf_count(const lr_gltf *gltf, const char *list);
lr_gltf_item lr_gltf_at(const lr_gltf *gltf, const char *list, size_t index);

// Follows an index that `from` holds. An absent reference gives no item; a wrong one fails too.
lr_gltf_item lr_gltf_follow(lr_gltf *gltf, lr_gltf_item from, const json_t *reference, const char *list);

// The same for the member `key` of `from`, which fails also if it is absent.
lr_gltf_item lr_gltf_require(lr_gltf *gltf, lr_gltf_item from, const char *key, const char *list);

// A member that is an object, which counts as the same place.
lr_gltf_item lr_gltf_member(lr_gltf_item item, const char *key);
lr_gltf_item lr_gltf_extension(lr_gltf_item item, const char *name);

// A whole number from 0 to 2^32 - 1, or 0 if absent.
size_t lr_gltf_size(lr_gltf *gltf, lr_gltf_item item, const char *key);
double lr_gltf_number(lr_gltf_item item, const char *key, double absent);

// "" if absent.
const char *lr_gltf_text(lr_gltf_item item, const char *key);

// Leaves `values` alone, and returns false, if the member is absent.
bool lr_gltf_numbers(lr_gltf *gltf, lr_gltf_item item, const char *key, double *values, size_t count);

bool lr_gltf_find_extras(lr_gltf *gltf, lr_bytes text);

// The JSON text of an "extras", as the file has it but for spaces. It lasts for the document.
const char *lr_gltf_extras_text(lr_gltf *gltf, const json_t *extras);

// The same for a member of the "extras" that was opened last, which must be an object.
void lr_gltf_open_extras(lr_gltf *gltf, const json_t *extras);
const char *lr_gltf_member_text(lr_gltf *gltf, const json_t *member);

// Whether the file has "extras" that have been neither opened nor asked for.
bool lr_gltf_has_unread_extras(const lr_gltf *gltf);

// Sets either `name`, to the file that the item's URI names, or `data`. Both last for the document.
bool lr_gltf_uri(lr_gltf *gltf, lr_gltf_item item, const char **name, lr_bytes *data);

// A buffer view's bytes, decompressed.
bool lr_gltf_view(lr_gltf *gltf, lr_gltf_item view, lr_bytes *bytes);

// Fails if the item is absent, or has a number of components outside this range.
bool lr_gltf_open_accessor(lr_gltf *gltf, lr_gltf_item item, int least, int most, lr_gltf_accessor *accessor);

// Each fills count * components numbers, with sparse values in place. NULL `values` means that memory ran out.
bool lr_gltf_read_floats(lr_gltf *gltf, const lr_gltf_accessor *accessor, float *values);
bool lr_gltf_read_integers(lr_gltf *gltf, const lr_gltf_accessor *accessor, uint32_t *values);
