// What an image holds, and how back ends get at its pixels.
#pragma once

#include "base/blob.h"
#include "base/object.h"
#include "base/threads.h"
#include "image/raw.h"
#include <larch/image.h>

// Where an image's pixels come from.
typedef enum lr_image_source {
    LR_IMAGE_MEMORY,  // Made or edited by the program.
    LR_IMAGE_MISSING, // Only a name.
    LR_IMAGE_TARGET,  // A camera draws it; it has a size and a format, and no pixels.
    LR_IMAGE_RAW,     // `stored` holds OpenGL-style data, which `raw` describes.
    LR_IMAGE_PNG,     // From here on, `stored` holds a whole file.
    LR_IMAGE_JPEG,
    LR_IMAGE_DDS, // `raw` describes the data after the header.
    LR_IMAGE_SGI,
    LR_IMAGE_BMP,
    LR_IMAGE_GIF,
    LR_IMAGE_PFM,
    LR_IMAGE_TIFF,
    LR_IMAGE_WEBP,
    LR_IMAGE_HDR,
    LR_IMAGE_PNM,
    LR_IMAGE_TGA, // The last, since it has no signature.
} lr_image_source;

// Unpadded rows, in the image's format. LR_BLOB_SLACK bytes past the end may be read.
typedef struct lr_image_level {
    uint8_t *pixels;
    int width, height, depth;
} lr_image_level;

// How a texture's smaller levels are made from the first.
typedef enum lr_mipmapping {
    LR_MIPMAPS_NONE,
    LR_MIPMAPS_PLAIN, // The stored values are averaged.
    LR_MIPMAPS_SRGB,  // Colours are averaged in linear light, and stored as sRGB. For images of bytes.
    LR_MIPMAPPINGS,
} lr_mipmapping;

// What a file asks to have done to its stored values. OpenSceneGraph obeys, and glTF does not.
typedef struct lr_image_corrections {
    int orientation; // TIFF's or Exif's, from 2 to 8, or 0 for upright. Raw data can only be upside down.
    float exponent;  // From a PNG's gamma, or 0 for none.
} lr_image_corrections;

struct lr_image {
    lr_object object;
    int width, height, depth; // Known without decoding, as is the format. Neither ever changes.
    lr_pixel_format format;
    lr_image_source source;
    uint32_t version;  // Starts at 1, and each edit raises it.
    char *name;        // As the scene file gave it. May be NULL.
    char *path;        // Where the file was found. NULL if it was embedded, or has been edited since.
    lr_blob *stored;   // See lr_image_source.
    lr_raw_layout raw; // Of a file that is not raw, it has at most the data type.
    lr_image_corrections corrections;
    bool layered;           // Its slices are an array's layers, which mipmaps keep apart.
    lr_image **layer_files; // For an array that was made of image files alone, those: one for each layer.
    bool holds_distances;   // It is a renderer's picture of depth, whose floats are no colours.
    bool blends_linearly;   // It is a target of bytes, into which pipelines may draw with `linear_blend`.

    // Levels below the count that lr_image_decode or lr_image_prepare returned may be read.
    lr_image_level levels[LR_IMAGE_MAX_LEVELS];
    lr_image_level srgb_levels[LR_IMAGE_MAX_LEVELS]; // See lr_image_chain.

    // The rest belongs to src/image.
    lr_mutex mutex;
    atomic_int decoded_levels, mipmap_levels, srgb_mipmap_levels;
    atomic_bool damaged;
    atomic_size_t pixel_memory;
    atomic_bool warned;
    bool lent; // A user holds the address of the pixels.
    lr_blob *pixels, *mipmaps, *srgb_mipmaps;
    lr_image *faces[6]; // Those of a cube map that have been asked for.
};

int lr_pixel_channels(lr_pixel_format format);
size_t lr_pixel_size(lr_pixel_format format);
bool lr_pixel_is_float(lr_pixel_format format);

// Whether the format has alpha: RGBA, luminance-alpha, alpha and intensity do.
bool lr_pixel_has_alpha(lr_pixel_format format);

// The sRGB transfer function and its inverse, from 0 to 1.
float lr_srgb_to_linear(float value);
float lr_linear_to_srgb(float value);

// Converts `count` pixels, by the colours that they are sampled as.
void lr_convert_pixels(void *to, lr_pixel_format to_format, const void *from, lr_pixel_format from_format,
                       size_t count);

void lr_flip_rows(uint8_t *pixels, size_t row_size, int rows);

// The size and format that lr_image_create_array would give, without decoding. False if it would refuse the images.
bool lr_find_array_shape(lr_context *context, lr_image *const *images, size_t count, lr_image_info *shape);

// The files that an array's layers came from, if neither it nor they have been edited. Otherwise NULL.
lr_image *const *lr_image_layer_files(const lr_image *array);

// Keeps the name of a file that could not be found or read, so that it survives saving. The caller warns.
lr_image *lr_image_create_missing(lr_context *context, const char *name);

// Like lr_image_create, but leaves the pixels undefined, for a caller that fills levels[0] at once.
lr_image *lr_image_allocate(lr_context *context, int width, int height, int depth, lr_pixel_format format);

// Gives such an image levels up to `count`, whose pixels are for the caller to fill. False when memory runs out.
bool lr_image_allocate_mipmaps(lr_image *image, int count);

// Gives a reference to the image's first level in another format, which is the image itself if it has that format.
lr_image *lr_image_in_format(lr_image *image, lr_pixel_format format);

// A new 2D image of bytes, of another size. Colours are filtered in linear light. NULL if refused.
lr_image *lr_image_resize(lr_image *image, int width, int height, bool is_color);

// For RGBA pixels in memory. The first gives the mean of each four, weighted by alpha. The second gives the pixels with
// an alpha of 0 the colours around them, so that filtering brings in no background. Both fail only for lack of memory.
lr_image *lr_image_halve_by_alpha(const lr_image *image);
bool lr_image_fill_clear_pixels(lr_image *image);

// Makes a JPEG or PNG image show its stored values, as glTF demands. Call it before anything decodes the image.
void lr_image_drop_corrections(lr_image *image);
bool lr_image_has_corrections(const lr_image *image);

// Makes a 16-bit PNG decode to bytes, in place of floats. Call it before anything decodes the image.
void lr_image_prefer_bytes(lr_image *image);

// For an image of lr_image_load_memory that came from a file. lr_image_load sets it itself.
bool lr_image_set_path(lr_image *image, const char *path);

// Decodes once, whichever thread asks first. Returns how many levels the source has: more than 1 if it brings its own
// mipmaps, which may stop short of 1x1. Returns 0 for an image that has no pixels, whose surfaces are drawn
// untextured: a target, a missing image, a damaged one (which warns, once), or when memory runs out.
int lr_image_decode(lr_image *image);

// The same, but an image without mipmaps of its own gets the full chain that is asked for, as glGenerateMipmap would
// make it. The chain is kept until the next edit, and its memory after that. lr_image_chain lends it.
int lr_image_prepare(lr_image *image, lr_mipmapping mipmapping);
bool lr_image_is_prepared(const lr_image *image, lr_mipmapping mipmapping);
const lr_image_level *lr_image_chain(const lr_image *image, lr_mipmapping mipmapping);

// Runs lr_image_prepare on all threads. The list may hold repeats and NULLs.
void lr_images_decode(lr_context *context, lr_image *const *images, size_t count, lr_mipmapping mipmapping);

// Whether lr_image_compress takes it. It decodes the image, to see that it is not damaged.
bool lr_image_is_compressible(lr_image *image);

// Warns, once, if the image's file is cut or damaged. It is for a file that is written out unread, and takes about as
// long as copying it. Fails only when memory runs out.
bool lr_image_check_file(lr_image *image);

// Frees the pixels and mipmaps that can be made again. Nobody may be reading them.
void lr_image_discard(lr_image *image);

// The bytes that it holds now.
size_t lr_image_memory(const lr_image *image);

// The bytes of its first level, once decoded. Mipmaps add a third.
size_t lr_image_pixel_bytes(const lr_image *image);
