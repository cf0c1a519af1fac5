// The interface that each back end implements. Its own struct starts with an lr_backend.
#pragma once

#include "frame/draw_list.h"

typedef struct lr_backend lr_backend;

// What can be read back from the screen. Rows are packed, and the bottom one comes first.
typedef enum lr_readback {
    LR_READ_RGBA,  // Four bytes for each pixel.
    LR_READ_RGB,   // Three bytes.
    LR_READ_DEPTH, // A float, from 0 at the near plane to 1 at the far one. The list must have had `keep_depth`.
    LR_READ_IDS,   // A uint32_t, or 0 where nothing was drawn. The list must have had ids.
} lr_readback;

typedef struct lr_backend_class {
    // Draws the list, or starts to, and reads nothing of it once it has returned. It sizes the screen to fit.
    bool (*draw)(lr_backend *backend, const lr_draw_list *list, lr_error *error);
    // Returns when all that was drawn is complete.
    void (*finish)(lr_backend *backend);
    // Fills `pixels`, which has the size of the latest list's screen.
    bool (*read)(lr_backend *backend, lr_readback what, void *pixels, lr_error *error);
    // Each frees a record's `resident`, which is not NULL. They are called only within calls to the frame.
    void (*forget_mesh)(lr_backend *backend, lr_mesh_record *record);
    void (*forget_texture)(lr_backend *backend, lr_texture_record *record);
    void (*forget_pipeline)(lr_backend *backend, lr_pipeline_record *record);
    // The bytes that it holds for records.
    size_t (*memory)(const lr_backend *backend);
    // Its frame is destroyed first, so every record has been forgotten.
    void (*destroy)(lr_backend *backend);
    bool writes_streams; // It accepts a transient lr_geometry with a `write` function.
} lr_backend_class;

struct lr_backend {
    const lr_backend_class *type;
};
