// Pictures and models that the examples make for themselves, so that they need no files.
#pragma once

#include <larch/larch.h>

// Smooth noise from 0 to 1, with `cells` bumps in each unit, and finer ones on those. It tiles.
double prop_noise(double s, double t, int cells);

lr_image *prop_moon(lr_context *context);
lr_image *prop_tiles(lr_context *context);
lr_image *prop_meadow(lr_context *context);
lr_image *prop_marble(lr_context *context);
lr_image *prop_wood(lr_context *context);
lr_image *prop_bricks(lr_context *context);
lr_image *prop_brick_heights(lr_context *context);

// 300 by 155 pixels.
lr_image *prop_logo_colors(lr_context *context);
lr_image *prop_logo_alpha(lr_context *context);
lr_image *prop_logo(lr_context *context);

// 96 pixels square.
lr_image *prop_badge_colors(lr_context *context);
lr_image *prop_badge_alpha(lr_context *context);

// With +z up. The aircraft's nose points along -y, and the others face +x.
lr_node *prop_truck(lr_context *context);
lr_node *prop_aircraft(lr_context *context);
lr_node *prop_cow(lr_context *context);
