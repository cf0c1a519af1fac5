// Drawing a scene: into a picture, with or without a GPU, or into the framebuffer of a host such as Qt.
//
// Pixels are counted from the lower left corner.
#pragma once

#include "image.h"
#include "pick.h"
#include "view.h"

typedef struct lr_renderer lr_renderer;

typedef enum lr_backend_kind {
    LR_BACKEND_AUTO, // OpenGL where there is a real GPU or the scene's GLSL needs it. Otherwise the CPU.
    LR_BACKEND_GL,
    LR_BACKEND_CPU,
} lr_backend_kind;

typedef enum lr_picture_kind {
    LR_PICTURE_COLOR,       // LR_PIXELS_RGB.
    LR_PICTURE_TRANSPARENT, // LR_PIXELS_RGBA, with no background.
    LR_PICTURE_DEPTH,       // LR_PIXELS_FLOAT: distance along the line of sight, and 0 where there is nothing.
    LR_PICTURE_IDS,         // LR_PIXELS_ID: a number for each drawn mesh, and 0 where there is nothing.
    LR_PICTURE_LABELS,      // LR_PIXELS_ID: see lr_node_set_label.
    LR_PICTURE_NORMALS,     // LR_PIXELS_RGB_FLOAT: as in lr_sensor_arrays.
} lr_picture_kind;

// Light from all around, in place of the headlight. It has +z up.
typedef enum lr_environment_kind {
    LR_ENVIRONMENT_NONE, // PBR materials are then lit by a studio that turns with the eye.
    LR_ENVIRONMENT_STUDIO,
    LR_ENVIRONMENT_SKY,
} lr_environment_kind;

// How light that is brighter than white is shown.
typedef enum lr_tone_mapping {
    LR_TONE_MAPPING_NEUTRAL, // Khronos PBR Neutral: keeps base colours, and eases highlights into white.
    LR_TONE_MAPPING_NONE,    // Each channel is cut off at 1.
} lr_tone_mapping;

typedef enum lr_look {
    LR_LOOK_PLAIN,
    // Also turns on whichever of an environment, shadows and the four effects suit what the scene holds in each frame.
    LR_LOOK_STUDIO,
} lr_look;

enum { LR_MAX_PICTURE_SIDE = 16384, LR_MAX_SAMPLES = 16 };

// What to draw. All but the back end and the last two fields may change from frame to frame.
typedef struct lr_render_desc {
    lr_backend_kind backend;
    int width, height; // In pixels. They start as 800 and 600.
    int samples;       // For each pixel. More than 1 smooths edges; the back end takes the nearest number that it has.
    lr_viewpoint viewpoint;
    double time;                  // Seconds, for everything that moves.
    lr_color background;          // Where the scene sets none. It starts as (0.2, 0.2, 0.4).
    lr_picture_kind picture;      // What lr_render and lr_renderer_picture give.
    uint32_t mask;                // See lr_node_set_mask.
    lr_polygon_mode polygon_mode; // Lines or points override the scene's own modes.
    bool lighting, textures;      // They start true. False overrides the scene.
    bool headlight;               // Starts true: light 0 shines from the eye unless the scene has its own.
    bool shadows;                 // Every light casts them. A scene with none gets a sun.
    double lod_scale;             // Starts as 1. More chooses coarser levels of detail.
    double small_feature;         // What is fewer pixels wide than this is left out, of colours only. Starts as 2.
    // The most bytes for a paged scene: where the tiles in sight need more, coarser levels stand in. With 0, as it
    // starts, all that are in sight stay, and others up to 1 GiB in all.
    uint64_t memory;
    // Drawn in this order, each over the ones before, on black. With none, `viewpoint` fills the picture as view 0.
    const lr_view_desc *views;
    size_t view_count;
    // Starts as 1. It multiplies every size that the scene gives in pixels: of lines, points, labels and overlays.
    double pixel_scale;
    lr_stereo stereo;
    // The depth at which the two eyes' pictures meet, which may be infinite. 0: that of the viewpoint's centre, or with
    // a pose, infinite.
    double convergence;
    double eye_separation; // In the scene's units. 0: a thirtieth of the convergence, which must then be finite.

    lr_environment_kind environment;
    // Unless it is NULL, the environment: an equirectangular picture whose top row is +z and whose middle is +x. Floats
    // are linear light, and bytes sRGB. A viewer holds it from its creation, or from its next frame.
    lr_image *environment_image;
    double environment_intensity; // Multiplies its light. Starts as 1.
    double environment_rotation;  // Degrees, anticlockwise about +z.
    bool show_environment;        // In place of the background.
    double environment_blur;      // Of what is shown: as in a mirror with this roughness, from 0 to 1.
    // These two apply to lit PBR materials, and to all that an environment lights or shows.
    double exposure; // In stops: each doubles the light.
    lr_tone_mapping tone_mapping;

    // Towards the sun that `shadows` adds, in the world. With zeros it stays above and to the left of the eye.
    lr_vec3 sun;
    // These three apply to all shadows, whether `shadows` or a light's own desc asks for them.
    double shadow_distance; // How far from the eye a directional light's reach, in perspective. 0: all the way.
    double shadow_softness; // The width of their edges, in the scene's units. 0: as sharp as they can be.
    double unlit_shadows;   // How much a directional light's darken surfaces that are not lit, from 0 to 1.

    // These four change only colours, and leave camera nodes and overlays alone. Their sizes follow the picture's.
    bool ambient_occlusion; // Darkens corners and hollows.
    bool depth_peeling;     // Blends the nearest transparent surfaces at each pixel in their true order.
    bool feature_edges;     // Draws lines along creases, boundaries and silhouettes.
    bool eye_dome;          // Darkens points that lie behind their neighbours, which gives a cloud its shape.
    lr_look look;

    // Which GPU draws when there is no window, from 0. Any but 0 asks for OpenGL, and is an error if it is not there.
    int gpu;
    // The renderer's OpenGL context may stay current between calls, which saves a driver tenths of a millisecond in
    // each frame. Set it only if one thread alone uses the renderer, and makes no context of GLX current meanwhile.
    bool keeps_context;
} lr_render_desc;

LR_API lr_render_desc lr_default_render_desc(void);

// Draws one picture of a scene. For several, a renderer is faster.
LR_API lr_image *lr_render(lr_node *root, const lr_render_desc *desc, lr_error *error);

// A renderer follows its scene through every edit, and holds a reference to it. It draws off the screen, and needs no
// display. One thread at a time uses it, and with OpenGL that is the thread that made it.
LR_API lr_renderer *lr_renderer_create(lr_node *root, const lr_render_desc *desc, lr_error *error);

// Draws a picture, of the kind that the desc names, once every paged tile that the view needs has arrived. It counts as
// the latest frame only in a renderer that has drawn no frame, so it never disturbs the picking in a window.
LR_API lr_image *lr_renderer_picture(lr_renderer *renderer, const lr_render_desc *desc, lr_error *error);

// Brings the scene to a time, in seconds: runs its callbacks and animations. The next frame at that time, and pictures
// before it, run none of them again. So between the two a program can aim at what has moved, pick, and edit.
LR_API bool lr_renderer_update(lr_renderer *renderer, double time, lr_error *error);

// Draws a frame with the tiles that are at hand, and returns when it is finished.
LR_API bool lr_renderer_draw(lr_renderer *renderer, const lr_render_desc *desc, lr_error *error);

// The colours of the latest frame, as LR_PIXELS_RGB.
LR_API lr_image *lr_renderer_read(lr_renderer *renderer, lr_error *error);

// A renderer on the calling thread's current OpenGL context, which must be 3.3 or later, and must be current again
// whenever the renderer draws or is freed.
LR_API lr_renderer *lr_renderer_create_embedded(lr_node *root, lr_error *error);

// Draws a frame over the lower left width x height pixels of one of the host's framebuffers; 0 is its window's. It
// changes OpenGL's state and bindings, and does not wait for the GPU.
LR_API bool lr_renderer_draw_into(lr_renderer *renderer, const lr_render_desc *desc, unsigned framebuffer,
                                  lr_error *error);

// Whether another frame would differ with the same viewpoint: something moves, or was edited, or tiles are on their
// way. A host that draws only while this holds uses no processor time on a still scene.
LR_API bool lr_renderer_needs_frame(lr_renderer *renderer);

// What shows at a point of the latest frame, as in a picture of ids; a pixel's centre is at its half. False for a miss,
// and for a failure, which lr_last_error then explains. It loads the finest paged tiles there, and so may wait for
// files.
LR_API bool lr_renderer_pick(lr_renderer *renderer, double x, double y, lr_hit *hit);

// The same with options. A miss is no failure, and leaves the hit's node NULL.
LR_API bool lr_renderer_pick_with(lr_renderer *renderer, double x, double y, const lr_pick_desc *desc, lr_hit *hit,
                                  lr_error *error);

// The next three lend their hits until the renderer is next used, and give NULL only for a failure.

// What shows at a point, and then all that it hides, from front to back.
LR_API const lr_hit *lr_renderer_pick_all(lr_renderer *renderer, double x, double y, const lr_pick_desc *desc,
                                          size_t *count, lr_error *error);

// The meshes in the box between two corners, hidden or not, in the scene's order. It goes by the view under `from`.
// Each hit has only its node, its id and its label.
LR_API const lr_hit *lr_renderer_select_box(lr_renderer *renderer, lr_vec2 from, lr_vec2 to, const lr_pick_desc *desc,
                                            size_t *count, lr_error *error);

// The same within the outline through some points, which is closed from the last to the first.
LR_API const lr_hit *lr_renderer_select_lasso(lr_renderer *renderer, const lr_vec2 *points, size_t point_count,
                                              const lr_pick_desc *desc, size_t *count, lr_error *error);

// The topmost view under a point of the latest frame that is no overlay, or -1.
LR_API int lr_renderer_view_at(const lr_renderer *renderer, double x, double y);

// Where a point shows in a view of the latest frame: x and y in the picture's pixels, and z its depth, which is
// negative behind the eye. In stereo it is the left eye's.
LR_API bool lr_renderer_project(const lr_renderer *renderer, int view, lr_vec3 point, lr_vec3 *pixel);

// The point that a view of the latest frame shows at x and y, with the depth z. Two depths give the ray under a pixel.
LR_API bool lr_renderer_unproject(const lr_renderer *renderer, int view, lr_vec3 pixel, lr_vec3 *point);

// For the id of a hit, or one in a picture of ids: writes the nodes from the root to the mesh node, if `capacity` is
// enough, and returns how many there are. 0 for an unknown id.
LR_API size_t lr_renderer_path(const lr_renderer *renderer, uint32_t id, lr_node **path, size_t capacity);

// About the latest frame.
typedef struct lr_statistics {
    lr_backend_kind backend; // LR_BACKEND_AUTO only until the first frame has made the choice.
    const char *device;      // Such as a GPU's name. Lent.
    uint64_t frames;         // Drawn so far.
    uint64_t instances;      // Meshes that culling left, each counted once for each place in which it shows.
    uint64_t batches;        // Runs of meshes that are drawn with one state.
    uint64_t triangles;      // Of those instances.
    uint64_t tiles_pending, tiles_loaded; // Paged tiles that are on their way, and in the scene.
    uint64_t memory;                      // The bytes that a paged scene counts for in the budget.
    double update_ms, cull_ms, draw_ms;   // On the calling thread's clock.
    // Only on OpenGL. The last is on the GPU's own clock, and 0 for a frame that was not waited for.
    uint64_t draw_calls, uploaded_bytes;
    double device_ms;
} lr_statistics;

LR_API lr_statistics lr_renderer_statistics(const lr_renderer *renderer);

// The best instruction set that the CPU back end can use on this machine, such as "AVX2".
LR_API const char *lr_cpu_instruction_set(void);
