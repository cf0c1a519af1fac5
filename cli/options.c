// The tables of commands and of options.
#include "options.h"
#include "osg_options.h"

#include <limits.h>
#include <math.h>

const cli_command commands[] = {
    {"render", RENDER, run_render, 1, INT_MAX, "Draw a scene into a picture, numbered pictures or a video",
     "INPUT... -o OUT.png [options]",
     "With no --eye the whole scene is framed. --frames, --turntable and --path each make numbered\n"
     "pictures: the number replaces %04d or #### in a name, or else goes before its suffix.\n"
     "With ffmpeg, an OUT that is a .mp4, .mov, .mkv, .webm, .gif, .webp or .apng holds them all."},
    {"view", VIEW, run_view, 0, INT_MAX, "Show a scene in a window", "[INPUT...] [options]",
     "The window's menus list its keys. Files can be dropped on it. osgviewer's options for\n"
     "threads, plugins and buffers, such as --SingleThreaded and -l, are accepted and have no effect."},
    {"info", INFO, run_info, 1, 1, "Print a scene's tree and totals", "INPUT [options]",
     "The totals and the box are in world space, over every instance."},
    {"bench", BENCH, run_bench, 1, 1, "Time loading and drawing", "INPUT [--path CAMERA.path] [options]",
     "Draws and finishes frames 0 to N along the path, or with none on a turntable, and prints JSON:\n"
     "load_ms, first_frame_ms (load included), frame_ms (the mean of the others) and worst_frame_ms."},
    {"pick", PICK, run_pick, 1, 1, "Find where segments first hit a scene", "INPUT --rays FILE [options]",
     "Each line of FILE is a segment: x y z x y z. Each line of output is \"miss\", or the nearest hit:\n"
     "its point, its normal, its texture coordinates and the names of the nodes that lead to it."},
    {"convert", CONVERT, run_convert, 1, INT_MAX, "Convert a file, many files or a folder",
     "IN OUT [options]\nINPUT... --to SUFFIX -o FOLDER [options]\nTILE_FOLDER...|TILESET...|MODEL OUT/tileset.json "
     "[options]",
     "The suffixes choose the formats. With --to, files are converted in parallel, a folder keeps its\n"
     "layout, and one bad file does not stop the others. Tile folders, a model or a cloud become 3D Tiles;\n"
     "if that is interrupted, the same command goes on from where it was. osgconv's -l, -e and\n"
     "--enable-object-cache are accepted and have no effect."},
    {"serve", SERVE, run_serve, 1, 1, "Show a tileset of 3D Tiles in a browser", "FOLDER [options]",
     "Prints the address of a page that shows FOLDER/tileset.json in CesiumJS, and serves that folder\n"
     "until it is interrupted. convert --page writes the same page for any other server."},
    {0},
};

#define FIELD(name) offsetof(cli_request, name)
#define FLAG(name, field, commands, help)                                 \
    {                                                                     \
        name, NULL, VALUE_FLAG, FIELD(field), commands, help, .letter = 0 \
    }
#define WORD(name, placeholder, kind, field, commands, help)               \
    {                                                                      \
        name, placeholder, kind, FIELD(field), commands, help, .letter = 0 \
    }
#define NUMBER(name, placeholder, kind, field, least, most, commands, help)             \
    {                                                                                   \
        name, placeholder, kind, FIELD(field), commands, help, least, most, .letter = 0 \
    }

#define PRESET(name, field, value, help)                                        \
    {                                                                           \
        name, NULL, VALUE_PRESET, FIELD(field), CONVERT, help, .least = (value) \
    }
#define OWN(name, placeholder, function, commands, ...)                            \
    {                                                                              \
        name, placeholder, VALUE_OWN, 0, commands, __VA_ARGS__, .read = (function) \
    }

enum { DRAWING = RENDER | VIEW | BENCH };

// clang-format off
const cli_option options[] = {
    {"output", "FILE", VALUE_FILE, FIELD(output), RENDER, "The picture: .png or .jpg, for a map .tif, or a video", .letter = 'o'},
    {"output", "FILE", VALUE_FILE, FIELD(output), BENCH, "Save the last frame", .letter = 'o'},
    {"output", "PATH", VALUE_FILE, FIELD(output), CONVERT, "The output, in place of the last argument", .letter = 'o'},

    NUMBER("size", "WxH", VALUE_SIZE, size, 1, LR_MAX_PICTURE_SIDE, DRAWING, "In pixels (800x600, and a window 1200x700)"),
    NUMBER("eye", "X,Y,Z", VALUE_POINT, eye, -1e30, 1e30, DRAWING, "Where to look from"),
    NUMBER("center", "X,Y,Z", VALUE_POINT, center, -1e30, 1e30, DRAWING, "What to look at (the scene's centre)"),
    WORD("from", "three-quarter|front|back|right|left|top|bottom", VALUE_CHOICE, from, DRAWING, "Look from there, and fit the scene"),
    NUMBER("up", "X,Y,Z", VALUE_POINT, up, -1e30, 1e30, DRAWING, "Which way is up (0,0,1)"),
    NUMBER("fov", "DEGREES", VALUE_REAL, fov, 0.001, 179, DRAWING, "The vertical field of view (30)"),
    OWN("intrinsics", "FX,FY,CX,CY", read_intrinsics, DRAWING, "A pinhole camera, in pixels and as in OpenCV"),
    OWN("pose", "NUMBERS", read_pose, RENDER, "From the camera to the world: 12 or 16 numbers, row by row"),
    WORD("convention", "opengl|opencv", VALUE_CHOICE, convention, RENDER, "The camera's axes, for --pose and normals (opengl)"),
    WORD("stereo", "none|side-by-side|anaglyph", VALUE_CHOICE, stereo, DRAWING, "Draw for two eyes"),
    NUMBER("eye-separation", "UNITS", VALUE_REAL, eye_separation, 1e-12, 1e12, DRAWING, "For stereo (a 30th of the convergence)"),
    NUMBER("convergence", "UNITS", VALUE_REAL, convergence, 1e-12, INFINITY, DRAWING, "The depth at which the eyes meet, or inf (the centre's)"),
    NUMBER("pixel-scale", "FACTOR", VALUE_REAL, pixel_scale, 0.01, 100, DRAWING, "Enlarge lines, points, labels and overlays (1)"),
    NUMBER("time", "SECONDS", VALUE_REAL, time, -1e12, 1e12, DRAWING | PICK, "The scene's time (0)"),
    WORD("animation", "NAME", VALUE_TEXT, animation, DRAWING | PICK, "Play this clip, by name or by number from 0"),
    WORD("variant", "NAME", VALUE_TEXT, variant, DRAWING | PICK | CONVERT, "Choose among a model's materials, which info lists"),
    WORD("backend", "auto|gl|cpu", VALUE_CHOICE, backend, DRAWING, "What draws (auto: OpenGL on a real GPU, else the CPU)"),
    NUMBER("gpu", "N", VALUE_INTEGER, gpu, 0, 63, RENDER | BENCH, "Which GPU draws, counted from 0"),
    NUMBER("samples", "N", VALUE_INTEGER, samples, 1, LR_MAX_SAMPLES, DRAWING, "Smooth edges with N samples a pixel (1, or for the studio look 4)"),
    NUMBER("background", "R,G,B", VALUE_POINT, background, 0, 255, DRAWING, "From 0 to 255 (51,51,102)"),
    WORD("memory", "SIZE", VALUE_BYTES, memory, DRAWING, "The budget for paged tiles, such as 256M or 4G"),
    WORD("look", "plain|studio", VALUE_CHOICE, look, DRAWING, "studio turns on the light and the effects that suit the file (plain)"),
    FLAG("ambient-occlusion", ambient_occlusion, DRAWING, "Darken corners and hollows"),
    FLAG("depth-peeling", depth_peeling, DRAWING, "Blend transparent surfaces in their true order at each pixel"),
    FLAG("feature-edges", feature_edges, DRAWING, "Draw lines along creases, boundaries and silhouettes"),
    FLAG("eye-dome", eye_dome, DRAWING, "Shade points by how far they lie behind their neighbours"),
    FLAG("shadows", shadows, DRAWING, "Cast shadows from the scene's lights, or from a sun"),
    NUMBER("sun", "X,Y,Z", VALUE_POINT, sun, -1e12, 1e12, DRAWING, "Cast them, with that sun in this direction"),
    NUMBER("shadow-distance", "UNITS", VALUE_REAL, shadow_distance, 0, INFINITY, DRAWING, "How far from the eye a sun's shadows reach (0: to the horizon)"),
    NUMBER("shadow-softness", "UNITS", VALUE_REAL, shadow_softness, 0, 1e9, DRAWING, "The width of a shadow's edge (0)"),
    NUMBER("unlit-shadows", "SHARE", VALUE_REAL, unlit_shadows, 0, 1, DRAWING, "How much a sun's shadows darken what is unlit, such as a survey (0)"),
    FLAG("wireframe", wireframe, DRAWING, "Draw the edges of triangles only"),
    FLAG("unlit", unlit, DRAWING, "Turn lighting off"),
    WORD("environment", "studio|sky|FILE", VALUE_FILE, environment, DRAWING, "Light from all around: built in, or a panorama such as an .hdr"),
    NUMBER("environment-intensity", "FACTOR", VALUE_REAL, environment_intensity, 0, 1e9, DRAWING, "Multiply its light (1)"),
    NUMBER("environment-rotation", "DEGREES", VALUE_REAL, environment_rotation, -1e6, 1e6, DRAWING, "Turn it about +z (0)"),
    FLAG("show-environment", show_environment, DRAWING, "Show it in place of the background"),
    NUMBER("environment-blur", "ROUGHNESS", VALUE_REAL, environment_blur, 0, 1, DRAWING, "Show it blurred, from 0 to 1"),
    NUMBER("exposure", "STOPS", VALUE_REAL, exposure, -30, 30, DRAWING, "Each doubles physically based light (0)"),
    WORD("tone-mapping", "neutral|none", VALUE_CHOICE, tone_mapping, DRAWING, "How its highlights are shown (neutral)"),

    WORD("controls", "orbit|walk|fly|drive|terrain", VALUE_CHOICE, controls, VIEW, "The controls to start with (orbit)"),
    FLAG("walk", walk, VIEW, "Short for --controls walk"),
    NUMBER("eye-height", "UNITS", VALUE_REAL, eye_height, 1e-9, 1e12, VIEW, "Above the ground, for walking and driving"),
    WORD("follow", "NAME", VALUE_TEXT, follow, VIEW, "Follow this node, from which --eye and --center are measured"),
    NUMBER("position", "X,Y", VALUE_PLACE, position, -32768, 32767, VIEW, "Of the window, from the desktop's upper left"),
    FLAG("plain", plain, VIEW, "A window like osgviewer's: no panels, and from the front"),
    FLAG("borderless", borderless, VIEW, "Leave out the window's frame"),

    FLAG("transparent", transparent, RENDER, "Leave the background out"),
    WORD("depth", "FILE", VALUE_FILE, depth, RENDER, "Write distances: floats in .pfm, or greys in .png"),
    WORD("ids", "FILE", VALUE_FILE, ids, RENDER, "Write a .png of object ids: red + 256 green + 65536 blue"),
    WORD("labels", "FILE", VALUE_FILE, labels, RENDER, "Write a .png of the nodes' labels, in the same way"),
    WORD("normal-picture", "FILE", VALUE_FILE, normal_picture, RENDER, "Write normals: floats in .pfm, or colours in .png"),
    WORD("id-names", "FILE", VALUE_FILE, id_names, RENDER, "With --ids, write the names of each id's nodes as JSON"),
    {"path", "FILE", VALUE_FILE, FIELD(path), DRAWING, "Follow a camera path: time x y z qx qy qz qw", .letter = 'p'},
    FLAG("turntable", turntable, RENDER, "Circle the scene once"),
    NUMBER("frames", "N", VALUE_INTEGER, frames, 1, 1e7, RENDER, "How many pictures (a turntable's 36, a path's by --fps)"),
    NUMBER("frames", "N", VALUE_INTEGER, frames, 1, 1e7, BENCH, "How many frames to time (60)"),
    NUMBER("fps", "N", VALUE_REAL, fps, 0.001, 1e6, RENDER, "Pictures for each second of the scene's time (30)"),
    FLAG("ortho", ortho, RENDER, "Write an orthophoto from above: a GeoTIFF, or with a world file"),
    WORD("dsm", "FILE", VALUE_FILE, dsm, RENDER, "Write a surface model on the same grid, as a .tif"),
    WORD("srs", "SYSTEM", VALUE_TEXT, srs, RENDER, "Their map projection, in place of the tiles' own"),
    NUMBER("gsd", "METRES", VALUE_REAL, gsd, 1e-9, 1e9, RENDER, "The side of an orthophoto's pixel (to fit --size)"),
    NUMBER("piece", "PIXELS", VALUE_INTEGER, piece, 16, LR_MAX_PICTURE_SIDE, RENDER, "The largest side of one of its .png or .jpg files (4096)"),

    WORD("clip", "BOX|FILE", VALUE_FILE, clip, EVERY_COMMAND, "Keep what lies in XMIN,YMIN,XMAX,YMAX or in GeoJSON's polygons"),
    NUMBER("levels", "N", VALUE_INTEGER, levels, 0, 64, EVERY_COMMAND, "Use only this many levels of tiles below the roots"),

    FLAG("json", json, INFO, "Print one JSON object"),
    FLAG("tree", tree, INFO, "Print the whole tree, in JSON too"),
    WORD("rays", "FILE", VALUE_FILE, rays, PICK, "The segments"),
    FLAG("all", all_hits, PICK, "Print every hit along each segment, nearest first"),
    NUMBER("radius", "R", VALUE_REAL, pick_radius, 0, 1e12, PICK, "Hit lines and points within R of a segment too (0)"),
    FLAG("solid", solid, PICK, "Hit what clip planes and alpha tests cut away too"),
    FLAG("survey", survey, PICK, "Take and give a tile set's survey coordinates"),
    FLAG("json", json, PICK, "Print a JSON value for each segment"),

    WORD("to", "SUFFIX", VALUE_TEXT, to, CONVERT, "The format for many files, such as glb"),
    FLAG("optimize", optimize, CONVERT | DRAWING, "Share, flatten, merge and reorder, keeping the picture"),
    FLAG("normals", normals, CONVERT | DRAWING, "Make smooth normals, with a crease of 60"),
    NUMBER("crease", "DEGREES", VALUE_REAL, crease, 0, 180, CONVERT | DRAWING, "Make smooth normals, but keep edges sharper than this"),
    WORD("texcoords", "box|planar|cylindrical|spherical", VALUE_CHOICE, texcoords, CONVERT, "Make texture coordinates by this projection"),
    NUMBER("simplify", "SHARE", VALUE_REAL, simplify, 0, 1, CONVERT | DRAWING, "Keep about this share of the triangles"),
    NUMBER("scale", "X,Y,Z", VALUE_FACTORS, scale, -1e30, 1e30, CONVERT, "Scale from the origin, by one factor or three"),
    NUMBER("rotate", "X,Y,Z", VALUE_POINT, rotate, -1e30, 1e30, CONVERT, "Then turn by these degrees about x, then y, then z"),
    NUMBER("translate", "X,Y,Z", VALUE_POINT, translate, -1e30, 1e30, CONVERT, "Then move by this much"),
    FLAG("compress", compress, CONVERT, "Compress, where the format can"),
    FLAG("lossy", lossy, CONVERT, "For glTF and 3D Tiles: round and pack vertices, and make textures WebP"),
    NUMBER("quality", "N", VALUE_INTEGER, quality, 1, 100, CONVERT, "With --lossy, the textures' quality (75)"),
    NUMBER("tolerance", "METRES", VALUE_REAL, tolerance, 1e-9, 1e6, CONVERT, "With --lossy, the farthest that a vertex moves (0.002)"),
    NUMBER("max-texture", "PIXELS", VALUE_INTEGER, max_texture, 1, 32768, CONVERT, "For glTF and 3D Tiles: halve textures until they fit"),
    FLAG("link-textures", link_textures, CONVERT, "Name texture files, and do not embed them"),
    FLAG("overwrite", overwrite, CONVERT, "Replace an OUT with IN's suffix, or another metadata.xml"),
    WORD("srs", "SYSTEM", VALUE_TEXT, srs, CONVERT, "The tiles' reference system: EPSG:N, WKT, ENU:LAT,LON or local"),
    NUMBER("origin", "X,Y,Z", VALUE_POINT, origin, -1e12, 1e12, CONVERT, "East, north and height of the tiles' origin in it"),
    NUMBER("height-offset", "METRES", VALUE_REAL, height_offset, -1e6, 1e6, CONVERT, "Raise the tiles"),
    WORD("shard", "I/N", VALUE_TEXT, shard, CONVERT, "Convert only share I of N of the tiles, counted from 1"),
    FLAG("merge", merge, CONVERT, "Finish the tileset when all shards are done"),
    FLAG("page", page, CONVERT, "Write a web page that shows the tileset"),
    WORD("cesium", "FOLDER|URL", VALUE_FOLDER, cesium, CONVERT | SERVE, "The page's copy of CesiumJS (a pinned public one)"),
    WORD("host", "ADDRESS", VALUE_TEXT, host, SERVE, "Where to listen: 0.0.0.0 lets other machines in (127.0.0.1)"),
    NUMBER("port", "N", VALUE_INTEGER, port, 0, 65535, SERVE, "0 takes any free one (8000 if it is free)"),

    OWN("orient", "TURN", read_orientation, CONVERT, "As osgconv's -o, which works too: 0,1,0-0,0,1 or 90-1,0,0"),
    {"resize", "X,Y,Z", VALUE_FACTORS, FIELD(resize), CONVERT, "As osgconv: scale about the centre", -1e30, 1e30, .letter = 's'},
    {"center-at", "X,Y,Z", VALUE_POINT, FIELD(center_at), CONVERT, "As osgconv: put the centre there", -1e30, 1e30, .letter = 't'},
    FLAG("use-world-frame", world_frame, CONVERT, "For those three, take the origin as the centre"),
    FLAG("smooth", smooth, CONVERT | DRAWING, "Make smooth normals, with no crease"),
    PRESET("compressed", compression, LR_COMPRESSION_DXT5, "Store textures as DXT1, or with alpha as DXT5"),
    PRESET("compressed-arb", compression, LR_COMPRESSION_DXT5, "The same"),
    PRESET("compressed-dxt5", compression, LR_COMPRESSION_DXT5, "The same"),
    PRESET("compressed-dxt3", compression, LR_COMPRESSION_DXT3, "Store textures as DXT1, or with alpha as DXT3"),
    PRESET("compressed-dxt1", compression, LR_COMPRESSION_DXT1, "Store textures as DXT1, whose alpha is 0 or 1"),
    PRESET("compressed-dxt1a", compression, LR_COMPRESSION_DXT1, "The same"),
    PRESET("fix-transparency", opaque, OPAQUE_TEXTURES, "Stop blending what has opaque textures"),
    WORD("fix-transparency-mode", "MAKE_OPAQUE_TEXTURE_STATESET_OPAQUE|MAKE_ALL_STATESET_OPAQUE", VALUE_CHOICE, opaque, CONVERT, "The same, or stop all blending"),
    FLAG("addMissingColors", add_colors, CONVERT, "Make meshes that have no colours white"),
    FLAG("addMissingColours", add_colors, CONVERT, "The same"),
    FLAG("overallNormal", overall_normal, CONVERT, "Replace all normals with +z"),
    FLAG("prune-StateSet", prune_states, CONVERT, "Remove every state"),
    OWN("window", "X Y W H", read_window, VIEW, "As osgviewer: the window's position and size"),
    OWN("borderless-window", "X Y W H", read_borderless_window, VIEW, "The same, with no frame"),
    NUMBER("speed", "FACTOR", VALUE_REAL, path_speed, 1e-6, 1e6, DRAWING, "As osgviewer: how fast --path plays (1)"),
    OWN("clear-color", "R,G,B[,A]", read_clear_color, DRAWING, "As osgviewer: the background, from 0 to 1"),
    OWN("plugin-options", "WORDS", read_plugin_options, VIEW | CONVERT, "OpenSceneGraph's, such as Compressor=zlib", .letter = 'O'),

    WORD("root", "FOLDER", VALUE_FOLDER, root, EVERY_COMMAND, "Where a scene's files may lie (the input's folder; / allows any)"),
    WORD("unpack-limit", "SIZE", VALUE_BYTES, unpack_limit, EVERY_COMMAND, "The most that a compressed file may unpack to, such as 8G"),
    NUMBER("threads", "N", VALUE_INTEGER, threads, 1, 256, EVERY_COMMAND, "How many threads (one for each processor)"),
    WORD("cpu", "best|baseline|avx2|avx512", VALUE_CHOICE, instruction_set, EVERY_COMMAND, "The widest instructions for drawing on the CPU, and for rays (best)"),
    FLAG("progress", progress, RENDER | CONVERT, "Show the progress bar even without a terminal"),
    {"quiet", NULL, VALUE_FLAG, FIELD(quiet), EVERY_COMMAND, "Print no warnings and no progress", .letter = 'q'},
    {"help", NULL, VALUE_FLAG, FIELD(help), EVERY_COMMAND, "Print this help", .letter = 'h'},
    FLAG("version", version, EVERY_COMMAND, "Print the version, the back ends and the instruction set"),
    {0},
};
// clang-format on

cli_request default_request(void)
{
    lr_render_desc desc = lr_default_render_desc();
    return (cli_request){.size = {desc.width, desc.height},
                         .pixel_scale = desc.pixel_scale,
                         .environment_intensity = desc.environment_intensity,
                         .position = {LR_ANYWHERE, LR_ANYWHERE},
                         .from = -1,
                         .fps = 30,
                         .piece = 4096,
                         .port = -1,
                         .crease = -1,
                         .levels = -1,
                         .simplify = 1,
                         .compression = -1,
                         .opaque = -1,
                         .texcoords = -1};
}
