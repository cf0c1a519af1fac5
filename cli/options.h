// The command line. Two tables, of commands and of options, drive both parsing and help.
#pragma once

#include <larch/larch.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { STATUS_OK, STATUS_FAILED, STATUS_WRONG_CALL };

// Flags.
typedef enum command_id {
    RENDER = 1,
    VIEW = 2,
    INFO = 4,
    BENCH = 8,
    PICK = 16,
    CONVERT = 32,
    SERVE = 64,
    EVERY_COMMAND = 127,
} command_id;

typedef struct given_point {
    lr_vec3 point;
    bool given;
} given_point;

// Which states --fix-transparency makes opaque.
typedef enum opaque_choice { OPAQUE_TEXTURES, OPAQUE_ALL } opaque_choice;

// Everything that the user asked for.
typedef struct cli_request {
    const struct cli_command *command;
    char **inputs;
    int input_count;
    const char *output;
    bool help, version, quiet, progress;
    int threads, instruction_set;
    const char *root, *animation, *variant;
    uint64_t unpack_limit;

    int size[2], backend, gpu;
    int samples; // 0 unless given.
    given_point eye, center, up, background, sun;
    double fov, time;         // The first is 0 unless given.
    lr_intrinsics intrinsics; // Zeros unless given.
    lr_mat4 pose;             // Zeros unless given.
    int from;                 // An lr_standard_view, or -1 unless given.
    int convention, stereo;
    double eye_separation, convergence, pixel_scale;
    uint64_t memory;
    bool shadows, wireframe, unlit;
    double shadow_distance, shadow_softness, unlit_shadows;
    const char *environment;
    double environment_intensity, environment_rotation, environment_blur, exposure;
    bool show_environment;
    int tone_mapping;
    bool ambient_occlusion, depth_peeling, feature_edges, eye_dome;
    int look;

    bool walk, borderless, plain;
    int controls, position[2];
    const char *follow;
    double eye_height;

    bool transparent, turntable;
    const char *depth, *normal_picture, *ids, *labels, *id_names, *path;
    int frames; // 0 unless given.
    double fps;

    bool ortho;
    double gsd; // 0 unless given.
    int piece;
    const char *dsm;

    const char *clip;
    int levels; // -1 unless given.

    bool json, tree;
    const char *rays;
    double pick_radius;
    bool all_hits, solid, survey;

    const char *to;
    bool optimize, normals, compress, link_textures, overwrite;
    bool lossy;
    int quality, max_texture; // 0 unless given, as is the next.
    double tolerance;
    double crease; // Negative unless given.
    int texcoords; // -1 unless given.
    double simplify;
    given_point translate, rotate, scale;

    given_point center_at, resize;
    lr_quat orientation;
    double path_speed; // 0 unless given.
    bool oriented, world_frame, smooth, add_colors, overall_normal, prune_states;
    int compression, opaque;   // -1 unless given.
    char ignored_options[256]; // Those that are asked for and have no effect, each after a space.

    const char *srs, *shard;
    given_point origin;
    double height_offset;
    bool merge;

    bool page;
    const char *cesium, *host;
    int port; // -1 unless given.
} cli_request;

typedef struct cli_command {
    const char *name;
    command_id id;
    int (*run)(const cli_request *request);
    int least_inputs, most_inputs;
    const char *summary;
    const char *usage;   // One form a line, after the command's name.
    const char *details; // Shown after the options.
} cli_command;

typedef enum value_kind {
    VALUE_FLAG,    // bool
    VALUE_TEXT,    // const char *
    VALUE_FILE,    // const char *
    VALUE_FOLDER,  // const char *
    VALUE_INTEGER, // int, within the range.
    VALUE_REAL,    // double, within the range.
    VALUE_BYTES,   // uint64_t, with a unit such as M or GiB.
    VALUE_POINT,   // given_point, with each part within the range.
    VALUE_SIZE,    // int[2], within the range.
    VALUE_PLACE,   // int[2], within the range.
    VALUE_CHOICE,  // int: an index among the words that '|' divides the placeholder into.
    VALUE_FACTORS, // given_point, from one number or three, of which none is 0.
    VALUE_PRESET,  // int: the option takes no value, and stores its `least`.
    VALUE_OWN,     // The option's function reads as many words as the placeholder has.
} value_kind;

// Returns false for a value that it cannot take.
typedef bool cli_value_fn(const char *text, cli_request *request);

typedef struct cli_option {
    const char *name;        // Without its dashes.
    const char *placeholder; // NULL for a flag.
    value_kind kind;
    size_t offset;     // In a request.
    unsigned commands; // command_id flags.
    const char *help;
    double least, most;
    char letter; // Or 0.
    cli_value_fn *read;
} cli_option;

// Each ends with an entry that has no name.
extern const cli_command commands[];
extern const cli_option options[];

cli_request default_request(void);

bool read_intrinsics(const char *text, cli_request *request);
bool read_pose(const char *text, cli_request *request);

// Returns a status, having said what is wrong. It moves the inputs to the front of `arguments`.
int parse_arguments(int count, char **arguments, cli_request *request);

// With no command, the list of them.
void print_help(FILE *stream, const cli_command *command);
void print_version(void);

int run_render(const cli_request *request);
int run_view(const cli_request *request);
int run_info(const cli_request *request);
int run_bench(const cli_request *request);
int run_pick(const cli_request *request);
int run_serve(const cli_request *request);
int run_convert(const cli_request *request);
