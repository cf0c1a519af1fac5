// What the OpenGL back end holds, and how its files reach each other.
#pragma once

#include "base/dictionary.h"
#include "base/error.h"
#include "base/list.h"
#include "gl/gl.h"
#include <epoxy/gl.h>

// Where a program's inputs come from, besides the mesh's own attributes: the rest of a pool, and an lr_gl_instance.
enum { LR_GL_EDGES = LR_ATTRIBUTE_COUNT, LR_GL_STREAMS, LR_GL_INDICES = LR_GL_STREAMS, LR_GL_NO_STREAM };
enum { LR_GL_ROW0 = LR_GL_NO_STREAM + 1, LR_GL_NORMAL0 = LR_GL_ROW0 + 3, LR_GL_ID = LR_GL_NORMAL0 + 3, LR_GL_MATERIAL };
enum { LR_GL_LOCATIONS = 16 }; // The least that OpenGL promises.
enum { LR_GL_PASS_BLOCK, LR_GL_BATCH_BLOCK };
enum { LR_GL_PASS_FLOATS = 28 }; // See lr_glsl_pass_block.

// A pipeline is compiled once for each set of these bits that it is drawn with. See lr_glsl_form.
enum { LR_GL_HIDES_EDGES = 1, LR_GL_LIMITS_W = 2, LR_GL_PROGRAM_FORMS = 4 };

// Texture units past those that samplers use: one on which textures are changed, and those of buffer textures.
enum { LR_GL_SCRATCH_UNIT = LR_MAX_SAMPLERS, LR_GL_MATERIAL_UNIT, LR_GL_TRANSFORM_UNIT, LR_GL_MATRIX_UNIT };
enum { LR_GL_MATERIAL_TEXELS = sizeof(lr_material_row) / sizeof(float[4]) };

// What the device works out once for each instance of a list, and vertex shaders then read. See instances.c.
typedef struct lr_gl_instance {
    float rows[3][4];
    struct {
        float row[3];    // Of the normal matrix.
        uint32_t number; // The id, the row of the material table, and the placement.
    } normals[3];
} lr_gl_instance;

// Elements of a pool's buffers. Those from `count` up to `room` are not used.
typedef struct lr_gl_range {
    uint32_t first, count, room;
} lr_gl_range;

typedef struct lr_gl_upload {
    const lr_geometry *geometry;
    lr_gl_range range;
    const uint32_t *indices; // Unless it is NULL, these in place of those of the geometry's only part.
} lr_gl_upload;

// Ranges of a growing buffer, in size classes, so that taking and giving back cost the same however many there are.
enum { LR_GL_SIZE_CLASSES = 128 };
typedef struct lr_gl_ranges {
    uint32_t used, capacity;
    LR_LIST(lr_gl_upload) uploads; // What is yet to be written.
    LR_LIST(uint32_t) spare[LR_GL_SIZE_CLASSES];
} lr_gl_ranges;

typedef enum lr_gl_sharing { LR_GL_SHARED, LR_GL_TRANSIENT, LR_GL_DEDICATED } lr_gl_sharing;

typedef struct lr_gl_layout {
    uint8_t components[LR_GL_STREAMS]; // 0 for an absent stream.
    uint8_t sharing;
    uint8_t index_size; // In bytes. 0 where the pool's one mesh uses its vertices in their order.
} lr_gl_layout;

// A mesh's place in a pool.
typedef struct lr_gl_span {
    struct lr_gl_pool *pool;
    lr_gl_range vertices, indices;
} lr_gl_span;

// The buffers of all the meshes that have one layout. Vertices are interleaved in the first. Only a transient pool has
// one for each stream, since generated geometry is written one attribute at a time.
typedef struct lr_gl_pool {
    lr_gl_layout layout;
    uint16_t offsets[LR_GL_STREAMS];           // Of each stream in an element of its buffer, in bytes.
    uint16_t element_sizes[LR_GL_INDICES + 1]; // Of each buffer, in bytes. 0 for one that it lacks.
    GLuint buffers[LR_GL_INDICES + 1];
    lr_gl_ranges vertices, indices;
    struct lr_gl_pool *next_changed;
    bool changed;
} lr_gl_pool;

// A buffer that is filled anew for each list, and only once.
typedef struct lr_gl_stream {
    GLuint name;
    size_t capacity;
} lr_gl_stream;

typedef struct lr_gl_copy {
    GLuint buffer;
    size_t from, to, size;
} lr_gl_copy;

// What one buffer gets of one mesh, on the way into the staging buffer.
typedef struct lr_gl_write {
    const lr_gl_upload *upload;
    const lr_gl_pool *pool;
    void *to;
    int buffer;
} lr_gl_write;

// Where one part of a mesh lies.
typedef struct lr_gl_part {
    const lr_gl_pool *pool;
    uint32_t index_count, first_index, first_vertex;
    bool reordered;     // Its triangles are not in their own order.
    bool has_constants; // Its pool lacks the attributes that are the same at every vertex.
} lr_gl_part;

// Laid out as glMultiDrawElementsIndirect reads it.
typedef struct lr_gl_command {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} lr_gl_command;

typedef struct lr_gl_program {
    GLuint name;
    uint8_t streams[LR_GL_LOCATIONS]; // What feeds each attribute location.
    uint16_t uniform_count;
    lr_value *uniforms;          // The values that its batch block holds.
    struct lr_gl_custom *custom; // Where it runs a user's shader.
} lr_gl_program;

static inline bool lr_gl_takes(const lr_gl_program *program, int source)
{
    return memchr(program->streams, source, sizeof program->streams);
}

typedef struct lr_gl_pipeline {
    lr_pipeline *shading; // The record's, or the one that stands in for the stage that a user's shader lacks.
    lr_gl_program *programs[LR_GL_PROGRAM_FORMS];
    uint8_t clip_distances; // See lr_shader_plan.
    uint32_t sampler_count;
    struct lr_gl_sampler {
        struct lr_gl_shared_sampler *shared;
        GLuint name;
        lr_texture_kind kind;
    } samplers[];
} lr_gl_pipeline;

// Commands that one call can draw.
typedef struct lr_gl_run {
    const lr_batch_state *state;
    const lr_gl_program *program;
    const lr_gl_pool *pool;
    const lr_geometry *constants; // Has the attributes that the pool lacks, for all the run's meshes. Or NULL.
    uint32_t block_offset;
    uint32_t first_command, command_count;
    uint32_t repeats;                       // The instances that the mesh itself asks for.
    uint64_t instance_count, index_count;   // Over all its commands.
    GLuint instance_buffer, command_buffer; // Where culling on the device has left others than the list's. Else 0.
} lr_gl_run;

typedef struct lr_gl_pass {
    uint32_t first_run, run_count, block_offset;
} lr_gl_pass;

typedef struct lr_gl_renderbuffer {
    GLuint name;
    GLenum format;
    int samples, width, height;
} lr_gl_renderbuffer;

// A target's extra colours take the places of the outputs that it then lacks.
enum { LR_GL_DRAW_BUFFERS = 1 + LR_MAX_EXTRA_COLORS };

// It has no padding.
typedef struct lr_gl_attachments {
    GLuint outputs[LR_GL_DRAW_BUFFERS], depth; // Textures.
    GLuint sample_buffer, depth_buffer;        // Renderbuffers, in place of the colour texture and the depth texture.
    int width, height;
} lr_gl_attachments;

typedef struct lr_gl_framebuffer {
    GLuint name;
    lr_gl_attachments attached; // Zeroed where they are not known.
} lr_gl_framebuffer;

typedef struct lr_gl_materials {
    GLuint buffer, texture;
    size_t capacity; // In rows.
    uint64_t serial; // Of the list whose table it holds.
} lr_gl_materials;

typedef struct lr_gl_transforms {
    GLuint buffer, texture;
    size_t capacity; // In blocks.
    uint64_t serial; // Of the table that it holds, or 0.
    lr_gl_stream staging;
    LR_LIST(uint32_t) changed; // Blocks.
} lr_gl_transforms;

typedef struct lr_gl_instances {
    GLuint buffer; // An lr_gl_instance for each of the list's.
    size_t capacity;
    GLuint program, vertex_array, matrix_texture;
    GLint view_location;
    lr_gl_stream placements, ids, material_rows, matrices;
} lr_gl_instances;

// What is bound now. Zeroed, it knows nothing.
typedef struct lr_gl_bindings {
    const lr_gl_program *program, *arrays_program;
    const lr_gl_pool *pool;
    GLuint instance_buffer, command_buffer;
    bool has_raster;
    lr_raster raster;
    bool shifted; // The viewport, for points.
    bool reversed_depth, linear_blend;
    GLuint textures[LR_MAX_SAMPLERS], samplers[LR_MAX_SAMPLERS];
} lr_gl_bindings;

// A program that draws with the same context, and may have left any state in it.
enum { LR_GL_HOST_SETTINGS = 96 };
typedef struct lr_gl_host {
    uint32_t features;                      // Which groups of settings its context has. 0 where there is no host.
    float settings[LR_GL_HOST_SETTINGS][4]; // As they were found.
    float lod_biases[LR_MAX_SAMPLERS];
} lr_gl_host;

typedef struct lr_gl {
    lr_backend backend;
    lr_context *context;
    struct lr_headless *headless; // NULL on a host's context.
    lr_gl_host host;
    char name[128];
    bool software, multi_draw, fine_viewports, anisotropy, compression, srgb_s3tc, bptc;
    bool always_culls; // As in lr_gl_options.
    int block_alignment, max_samples, max_depth_samples, max_side, max_buffer_texels;
    int max_texture_sides[LR_TEXTURE_KINDS];
    uint64_t max_storage_bytes; // 0 without compute shaders.
    float max_line_width;

    // The picture is drawn off the screen too, so that no host need supply depth, stencil or samples.
    lr_gl_framebuffer framebuffers[2]; // The second is the picture's.
    GLuint copy_framebuffers[2];       // For drawing, and for reading.
    lr_gl_renderbuffer picture_samples, picture_depth, spare_depths[2];
    lr_gl_materials materials;
    GLuint vertex_array;
    lr_gl_transforms transforms;
    lr_gl_instances instances;
    GLuint timestamps[2];            // Queries, for the start and the end of a list.
    bool finished;                   // The device has done all that earlier lists gave it.
    LR_LIST(lr_gl_part) first_parts; // By a mesh's number. Its pool is NULL unless drawing needs nothing more of it.
    struct lr_gl_reordering *reordering; // NULL until a mesh has earned it.
    struct lr_gl_occlusion *occlusion;   // NULL until a pass is heavy enough for it.
    lr_gl_stream command_buffer, block_buffer, staging_buffer;
    bool has_staged;
    GLuint white[LR_TEXTURE_KINDS];
    uint8_t used_kinds[LR_MAX_SAMPLERS]; // For each unit, a bit for each kind of texture that is bound to it.
    lr_dictionary pools, programs;
    lr_table samplers;
    lr_program_cache partial_programs;
    size_t memory;
    bool allocated; // OpenGL was asked for memory since its errors were last read.

    // Of the list that is being drawn.
    uint32_t lost_uploads; // Counts the lists whose uploads failed. What was placed before the latest is placed again.
    lr_gl_bindings bound;
    lr_gl_pool *changed_pools;
    LR_LIST(lr_gl_copy) copies;
    LR_LIST(lr_gl_write) writes;
    LR_LIST(lr_gl_command) commands;
    LR_LIST(uint32_t) block_offsets; // For each batch state. 0 until its block is written.
    LR_LIST(lr_gl_run) runs;
    LR_LIST(lr_gl_pass) passes;
    LR_LIST(uint8_t) blocks;
    LR_LIST(uint8_t) scratch;
} lr_gl;

// OpenGL takes offsets into buffers as pointers.
// NOLINTNEXTLINE(performance-no-int-to-ptr)
static inline const void *lr_gl_offset(size_t bytes) { return (const void *)bytes; }

// The buffer that holds one of a pool's streams.
static inline int lr_gl_buffer_of(const lr_gl_pool *pool, int stream)
{
    return pool->layout.sharing == LR_GL_TRANSIENT ? stream : 0;
}

static inline lr_gl_ranges *lr_gl_ranges_of(lr_gl_pool *pool, int buffer)
{
    return buffer == LR_GL_INDICES ? &pool->indices : &pool->vertices;
}

// A texture keeps its unit's number, as users' shaders expect.
static inline GLuint lr_gl_unit_of(const lr_sampler *sampler)
{
    return (GLuint)(sampler->unit < 0 ? LR_MAX_TEXTURE_UNITS + sampler->environment_texture : sampler->unit);
}

// backend.c. Every call to OpenGL lies between these, which nest. If entering fails there is nothing to leave, and no
// call may be made, not even to delete an object.
bool lr_gl_enter(lr_gl *gl, lr_error *error);
void lr_gl_leave(lr_gl *gl);

// limits.c
void lr_gl_ask_limits(lr_gl *gl);

// pools.c. A span of a transient pool lasts until the pools are next rewound.
bool lr_gl_take_span(lr_gl *gl, const lr_gl_layout *layout, lr_gl_span *span);
void lr_gl_give_span(lr_gl *gl, lr_gl_span *span);
void lr_gl_grow_pool(lr_gl *gl, lr_gl_pool *pool);
void lr_gl_rewind_pools(lr_gl *gl);
void lr_gl_free_pools(lr_gl *gl);

// uploads.c. Uploads wait until they are sent together, which must be before their geometry changes.
void lr_gl_fill_stream(lr_gl *gl, lr_gl_stream *stream, const void *bytes, size_t size);
// Leaves the stream bound to GL_COPY_READ_BUFFER. NULL when memory runs out.
uint8_t *lr_gl_map_stream(lr_gl *gl, lr_gl_stream *stream, size_t size);
bool lr_gl_queue_vertices(lr_gl *gl, const lr_geometry *geometry, const lr_gl_span *span);
bool lr_gl_queue_indices(lr_gl *gl, const lr_geometry *geometry, const lr_gl_span *span, const uint32_t *indices);
bool lr_gl_send_uploads(lr_gl *gl);

// elements.c. Any thread may call it.
void lr_gl_write_elements(const lr_gl_write *write);

// How a batch draws its meshes.
typedef struct lr_gl_mesh_use {
    bool hiding_edges;
    bool in_order; // The order of a mesh's triangles shows.
} lr_gl_mesh_use;

// meshes.c. The first queues what has changed, and is false when memory runs out.
bool lr_gl_place_part(lr_gl *gl, const lr_mesh_draw *draw, lr_gl_mesh_use use, lr_gl_part *part);
bool lr_gl_send_reordered_meshes(lr_gl *gl);
void lr_gl_outdate_mesh(lr_gl *gl, lr_mesh_record *record);
void lr_gl_forget_mesh(lr_gl *gl, lr_mesh_record *record);

// transforms.c. Brings the device's table up to date, and binds it.
bool lr_gl_send_transforms(lr_gl *gl, const lr_transform_table *table, lr_error *error);
void lr_gl_free_transforms(lr_gl *gl);

// instances.c. The first needs a complete framebuffer to be bound, though it draws nothing into it.
bool lr_gl_place_instances(lr_gl *gl, const lr_draw_list *list, lr_error *error);
void lr_gl_point_at_instances(const lr_gl_program *program, GLuint buffer, size_t first);
void lr_gl_free_instances(lr_gl *gl);

// textures.c. Each brings the texture up to date first, and gives 0 when memory runs out.
GLenum lr_gl_texture_target(lr_texture_kind kind);
GLuint lr_gl_texture_to_sample(lr_gl *gl, lr_texture_record *record, const lr_texture *how, bool srgb);
GLuint lr_gl_texture_to_draw(lr_gl *gl, lr_texture_record *record);
GLuint lr_gl_drawn_texture(const lr_texture_record *record); // The last function's latest answer.
void lr_gl_forget_texture(lr_gl *gl, lr_texture_record *record);

// blocks.c. The second defines the bound 2D texture, and returns how many levels it has.
bool lr_gl_takes_blocks(const lr_gl *gl, const lr_image *image, const lr_texture *how, bool srgb);
int lr_gl_upload_blocks(lr_gl *gl, const lr_image *image, bool srgb);

// samplers.c. Equal samplers share one object.
bool lr_gl_take_sampler(lr_gl *gl, const lr_texture *how, struct lr_gl_sampler *sampler);
void lr_gl_give_sampler(lr_gl *gl, struct lr_gl_sampler sampler);

// programs.c. Compiles when first asked, and makes the record's resident an lr_gl_pipeline.
const lr_gl_program *lr_gl_program_for(lr_gl *gl, lr_pipeline_record *record, unsigned form, lr_error *error);
void lr_gl_forget_pipeline(lr_gl *gl, lr_pipeline_record *record);
void lr_gl_free_programs(lr_gl *gl);

// materials.c. Brings the device's table up to date and binds it, if the list needs it.
bool lr_gl_send_materials(lr_gl *gl, const lr_draw_list *list, lr_error *error);

// targets.c
void lr_gl_create_targets(lr_gl *gl);
bool lr_gl_bind_target(lr_gl *gl, const lr_render_target *target, lr_error *error);
// Writes the mean of the samples to the colour attachment. False when memory runs out.
bool lr_gl_resolve_samples(lr_gl *gl, const lr_render_target *picture);
void lr_gl_copy_attachment(lr_gl *gl, const lr_texture_record *attachment, GLuint framebuffer);
void lr_gl_read_attachment(const lr_gl *gl, const lr_texture_record *attachment, lr_pixel_format format, void *pixels);
void lr_gl_free_targets(lr_gl *gl);

// host.c. Drawing and reading lie between the last two.
void lr_gl_survey_host(lr_gl *gl);
void lr_gl_take_over_state(lr_gl *gl);
void lr_gl_hand_back_state(lr_gl *gl);

// state.c
void lr_gl_unmask(lr_gl *gl);
void lr_gl_begin_pass(lr_gl *gl, const lr_pass *pass);
// Puts back OpenGL's usual conventions for depth, which a host will expect.
void lr_gl_end_passes(lr_gl *gl);
void lr_gl_apply_raster(lr_gl *gl, const lr_pass *pass, const lr_pipeline *pipeline);

// commands.c, draw.c and runs.c
bool lr_gl_record(lr_gl *gl, const lr_draw_list *list, lr_error *error);
bool lr_gl_draw(lr_gl *gl, const lr_draw_list *list, lr_error *error);
// False when memory runs out.
bool lr_gl_draw_run(lr_gl *gl, const lr_draw_list *list, const lr_pass *pass, const lr_gl_run *run);
// Draws a run's commands in as few calls as the driver allows.
void lr_gl_draw_commands(lr_gl *gl, const lr_gl_run *run, GLenum mode);
// Draws one of them for its first instance, and as many more as `instances` says.
void lr_gl_draw_command(lr_gl *gl, const lr_gl_run *run, GLenum mode, const lr_gl_command *command, uint32_t instances);
