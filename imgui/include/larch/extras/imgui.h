// Dear ImGui in a viewer's overlay, on either back end. It is a library of its own: link larch::imgui.
#pragma once

#include <larch/viewer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lr_imgui lr_imgui;

// Makes the calls of one of Dear ImGui's frames. It runs for events too, and so more often than pictures are drawn.
typedef void (*lr_imgui_fn)(lr_viewer *viewer, void *user);

// Adds a handler that keeps the events that the panels use. Dear ImGui's context is current when it returns, for a
// style or fonts of the program's own. NULL if memory runs out.
lr_imgui *lr_imgui_create(lr_viewer *viewer, lr_imgui_fn build, void *user);

// Brings the overlay up to date. Call it from the viewer's `on_frame`. An ImTextureID is an lr_image.
bool lr_imgui_update(lr_imgui *imgui);

// Within a frame: has the characters of a text added to the first font, from those that are installed.
void lr_imgui_need_text(const char *text);

// Call it after the viewer's last step, and before its context is destroyed.
void lr_imgui_destroy(lr_imgui *imgui);

#ifdef __cplusplus
}
#endif
