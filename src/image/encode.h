// Images to the bytes of a file.
#pragma once

#include "image/image.h"

// Gives a reference to a PNG, JPEG or PFM file: the image's own bytes if it came from that format, untouched and
// never decoded. Fails for an image that has no pixels.
lr_blob *lr_image_encode(lr_image *image, lr_image_source format, lr_error *error);

// The same, but always from the decoded pixels.
lr_blob *lr_image_encode_pixels(lr_image *image, lr_image_source format, lr_error *error);

// "png", "jpg", "dds" and so on for an image whose `stored` is a whole file, and NULL for any other.
const char *lr_image_file_suffix(const lr_image *image);
