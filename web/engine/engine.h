// larch as a WebAssembly module. An instance holds one scene for its whole life, so it frees nothing.
//
// module/worker.js calls the exported functions. One that fails has told host_fail why.
#pragma once

#include <larch/larch.h>

#define EXPORTED __attribute__((used, visibility("default")))

// scene.c -------------------------------------------------------------------------------------------------------------

EXPORTED bool web_start(int threads);

// Both make the scene, and lend it. Of several files, those that load are shown even if others fail.
EXPORTED lr_node *web_load_files(void);
EXPORTED lr_node *web_load_sample(void);

// The nodes, meshes, images, instances, vertices, triangles, lines and points, and then the three sides of the box.
EXPORTED const double *web_totals(lr_node *scene);

// NULL past the last.
EXPORTED lr_animation *web_clip(lr_node *scene, size_t number);

// Stops all the other clips.
EXPORTED void web_play(lr_node *scene, lr_animation *clip);

// NULL once all have been taken.
EXPORTED const char *web_take_warning(void);

// Gives the file to host_keep. Paged files are first loaded down to their finest level, and stay so.
EXPORTED bool web_save_glb(lr_node *scene);

bool has_proxy(lr_node *scene);

// Each tells the host, and returns false.
bool fail(const lr_error *error);
bool fail_as_refused(void);

// Keeps a warning about the scene for web_take_warning, in place of any such before.
void warn(const char *message);

// view.c --------------------------------------------------------------------------------------------------------------

// Takes the colour of the background.
EXPORTED bool web_show(lr_node *scene, float red, float green, float blue);

// Lends RGBA pixels, from the top row down. A complete picture waits for the tiles that it needs.
EXPORTED const uint8_t *web_draw(int width, int height, int samples, double pixel_scale, double time, bool complete);

// About the latest frame.
EXPORTED size_t web_tiles_pending(void);
EXPORTED bool web_needs_frame(void);

// Distances are shares of the picture's height, and y runs down. A point is measured from the top left corner.
EXPORTED void web_orbit(double x, double y);
EXPORTED void web_pan(double x, double y);
EXPORTED void web_zoom(double notches);
EXPORTED void web_centre_on(double x, double y);
EXPORTED void web_go_home(void);

// From the first point to the second, in the scene's space.
EXPORTED bool web_look(double eye_x, double eye_y, double eye_z, double x, double y, double z);

// files.c -------------------------------------------------------------------------------------------------------------

// Takes over the path, which is from malloc. The files are numbered as they are added, from 0.
EXPORTED bool web_add_file(char *path, double size);

// inputs.c ------------------------------------------------------------------------------------------------------------

// The files and tile folders that the scene was made of. NULL past the last.
EXPORTED const char *web_input(size_t number);

lr_node *load_inputs(lr_context *context);

// shaders.c -----------------------------------------------------------------------------------------------------------

// Returns whether the scene had any, and warns if so.
bool remove_shaders(lr_node *scene);

// sample.c ------------------------------------------------------------------------------------------------------------

lr_node *create_sample(lr_context *context);
