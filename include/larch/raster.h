// The values of the settings that say which pixels are drawn, in what order, and how they blend. See state.h.
#pragma once

#include "math.h"

typedef enum lr_compare {
    LR_NEVER = 0x200,
    LR_LESS,
    LR_EQUAL,
    LR_LESS_OR_EQUAL,
    LR_GREATER,
    LR_NOT_EQUAL,
    LR_GREATER_OR_EQUAL,
    LR_ALWAYS,
} lr_compare;

typedef enum lr_face { LR_FRONT = 0x404, LR_BACK = 0x405, LR_FRONT_AND_BACK = 0x408 } lr_face;
typedef enum lr_winding { LR_CLOCKWISE = 0x900, LR_ANTICLOCKWISE = 0x901 } lr_winding;

// In pixels, from the lower left corner.
typedef struct lr_rect {
    int x, y, width, height;
} lr_rect;

typedef enum lr_blend_factor {
    LR_ZERO = 0,
    LR_ONE = 1,
    LR_SRC_COLOR = 0x300,
    LR_ONE_MINUS_SRC_COLOR,
    LR_SRC_ALPHA,
    LR_ONE_MINUS_SRC_ALPHA,
    LR_DST_ALPHA,
    LR_ONE_MINUS_DST_ALPHA,
    LR_DST_COLOR,
    LR_ONE_MINUS_DST_COLOR,
    LR_SRC_ALPHA_SATURATE,
    LR_CONSTANT_COLOR = 0x8001,
    LR_ONE_MINUS_CONSTANT_COLOR,
    LR_CONSTANT_ALPHA,
    LR_ONE_MINUS_CONSTANT_ALPHA,
} lr_blend_factor;

typedef struct lr_blend {
    lr_blend_factor source, destination, source_alpha, destination_alpha;
} lr_blend;

typedef enum lr_blend_equation {
    LR_BLEND_ADD = 0x8006,
    LR_BLEND_MIN = 0x8007,
    LR_BLEND_MAX = 0x8008,
    LR_BLEND_SUBTRACT = 0x800A,
    LR_BLEND_REVERSE_SUBTRACT = 0x800B,
} lr_blend_equation;

typedef struct lr_blend_equations {
    lr_blend_equation color, alpha;
} lr_blend_equations;

typedef struct lr_alpha_test {
    lr_compare compare;
    float reference;
} lr_alpha_test;

typedef struct lr_depth {
    lr_compare compare;
    float range_near, range_far; // Where the near and far planes land, from 0 to 1.
    bool write;
} lr_depth;

typedef enum lr_stencil_operation {
    LR_STENCIL_ZERO = 0,
    LR_STENCIL_INVERT = 0x150A,
    LR_STENCIL_KEEP = 0x1E00,
    LR_STENCIL_REPLACE,
    LR_STENCIL_INCREMENT,
    LR_STENCIL_DECREMENT,
    LR_STENCIL_INCREMENT_WRAP = 0x8507,
    LR_STENCIL_DECREMENT_WRAP,
} lr_stencil_operation;

// The stencil buffer has 8 bits.
typedef struct lr_stencil {
    lr_compare compare;
    int reference;
    uint32_t compare_mask, write_mask;
    lr_stencil_operation on_stencil_fail, on_depth_fail, on_pass;
} lr_stencil;

typedef struct lr_stencils {
    lr_stencil front, back;
} lr_stencils;

typedef struct lr_color_mask {
    bool r, g, b, a;
} lr_color_mask;

typedef enum lr_polygon_mode { LR_POLYGON_POINTS = 0x1B00, LR_POLYGON_LINES, LR_POLYGON_FILL } lr_polygon_mode;

typedef struct lr_polygon_modes {
    lr_polygon_mode front, back;
} lr_polygon_modes;

typedef struct lr_polygon_offset {
    float factor, units;
} lr_polygon_offset;

// At distance d a point is size / sqrt(a0 + a1 d + a2 d d) pixels wide, held between the two limits.
typedef struct lr_points {
    float size, min_size, max_size;
    float attenuation[3];
} lr_points;

// Dashes. From its lowest bit on, each of the pattern's 16 says whether `factor` pixels along a line are drawn.
typedef struct lr_line_stipple {
    uint32_t pattern;
    int factor; // 1 to 256.
} lr_line_stipple;

// Which pixels of filled polygons are drawn, in a square that tiles the picture from its lower left corner. A row's
// highest bit is its leftmost pixel.
typedef struct lr_polygon_stipple {
    uint32_t rows[32];
} lr_polygon_stipple;

typedef enum lr_edge_style {
    LR_EDGES_NONE,
    LR_EDGES_WIREFRAME,  // Every edge that is not hidden.
    LR_EDGES_SILHOUETTE, // Where a surface turns away from the eye, as a cartoon is inked.
    LR_EDGES_OUTLINE,    // Only around all that has this style, as for a selection. It takes the stencil buffer.
} lr_edge_style;

// Lines of one colour, drawn over the surfaces of their bin.
typedef struct lr_edges {
    lr_edge_style style;
    lr_color color;
    float width; // In pixels. Half of a silhouette's or an outline's lies behind the surface.
} lr_edges;

typedef enum lr_bin_sort {
    LR_SORT_BY_STATE,    // Grouped by state, in the order in which each is first met.
    LR_SORT_FAR_TO_NEAR, // Also turns on the alpha test, LR_GREATER than 0, unless the state says otherwise.
    LR_SORT_NEAR_TO_FAR,
    LR_SORT_AS_LISTED,
} lr_bin_sort;

// A bin draws its negative bins, then its own meshes, then its other bins, by ascending number.
typedef struct lr_bin {
    int number;
    lr_bin_sort sort;
    bool nested; // Inside the bin in force, not directly in the camera's.
} lr_bin;

// The defaults.
LR_API lr_depth lr_default_depth(void);
LR_API lr_stencil lr_default_stencil(void);
LR_API lr_points lr_default_points(void);

// A black wireframe of one pixel.
LR_API lr_edges lr_default_edges(void);
