// The pictures of an orthophoto on disk, with the side files by which GIS programs place them.
#pragma once

#include <larch/image.h>

enum { MOST_PIECES = 1000000 };

typedef struct map_placement {
    double gsd;
    double left, top; // On the map.
    const char *srs;  // Or NULL.
} map_placement;

// The name of one piece of an output. The caller frees it.
char *piece_name(const char *output, int row, int column);

// Both return a status, having said what is wrong. The first asks whether a picture and its side files may be replaced.
int check_map_picture(lr_context *context, const char *name);
int save_map_picture(lr_image *picture, const map_placement *placement, const char *name);

// For a picture that has replaced an orthophoto, and would otherwise be put on the map in its place.
void remove_side_files(lr_context *context, const char *picture);

// Removes what an earlier orthophoto of that name has beyond this one's pieces. With no rows, this one is whole.
void remove_stale_pieces(lr_context *context, const char *output, int rows, int columns);
