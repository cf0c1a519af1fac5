// Pictures of distances and of ids, as colours that the eye can tell apart.
#pragma once

#include "image/image.h"

// Gives a reference, which is to the image itself if it holds colours already. NULL with a refusal.
lr_image *lr_image_visualize(lr_image *image);
