// 3D Tiles as a paged scene. A tile is an LOD of its content and of one proxy for all its children, so that they take
// its place together. The proxy is named FILE#0/3/1, by the way down to the tile.
#include "base/number.h"
#include "base/path.h"
#include "formats/job.h"
#include "formats/tiles/folder.h"
#include "formats/tiles/tile.h"
#include "formats/tiles/tiles.h"
#include <string.h>

// A root transform that leads this many metres away, or more, places the set on the Earth.
#define INSIDE_THE_EARTH 6e6

enum { WAY_SIZE = 512 };

typedef struct document {
    lr_object object;
    json_t *json;
} document;

// What a tile takes from the one above.
typedef struct descent {
    char way[WAY_SIZE];
    double error;
    bool adds;
} descent;

static void dispose(lr_object *object) { json_decref(((document *)object)->json); }

static const lr_class document_class = {.name = "tileset", .dispose = dispose};

static bool add_tile(lr_reader *reader, lr_node *parent, const json_t *tile, descent *down);

// Gives up the reference to the child, which may be NULL, and lends it.
static lr_node *attach(lr_reader *reader, lr_node *parent, lr_node *child)
{
    lr_node *added = child ? lr_add_child(parent, child) : NULL;
    if (!added) lr_fail_as_refused(reader->error, reader->context);
    lr_release(child);
    return added;
}

static bool add_content(lr_reader *reader, lr_node *parent, const json_t *content)
{
    const char *uri = json_string_value(json_object_get(content, "uri")), *path;
    if (!uri) return lr_fail(reader->error, LR_ERROR_DAMAGED, "a tile's content has no uri");
    if (!lr_reader_find_or_fail(reader, "content", uri, &path)) return false;
    lr_node *scene = lr_read_shared_file(reader, path);
    return scene && attach(reader, parent, scene);
}

static bool add_contents(lr_reader *reader, lr_node *parent, const json_t *tile)
{
    const json_t *one = json_object_get(tile, "content"), *several = json_object_get(tile, "contents");
    for (size_t i = 0; i < json_array_size(several); i++)
        if (!add_content(reader, parent, json_array_get(several, i))) return false;
    return !one || add_content(reader, parent, one);
}

static void enter(descent *down, const json_t *tile)
{
    const char *refine = json_string_value(json_object_get(tile, "refine"));
    if (refine) down->adds = lr_equal_ignoring_case(refine, "ADD");
    down->error = json_number_value(json_object_get(tile, "geometricError"));
}

static bool add_children(lr_reader *reader, lr_node *parent, const json_t *tile, const descent *down)
{
    const json_t *children = json_object_get(tile, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        descent inner = *down;
        if (lr_print(inner.way, sizeof inner.way, "%s/%zu", down->way, i) >= sizeof inner.way)
            return lr_fail(reader->error, LR_ERROR_LIMIT, "the tiles are nested too deeply");
        if (!lr_reader_descend(reader) || !add_tile(reader, parent, json_array_get(children, i), &inner)) return false;
        lr_reader_ascend(reader);
    }
    return true;
}

static bool find_sphere(lr_reader *reader, const json_t *tile, lr_sphere *sphere)
{
    const json_t *volume = json_object_get(tile, "boundingVolume");
    double n[12];
    bool is_box = lr_json_numbers(json_object_get(volume, "box"), n, 12);
    if (!is_box && !lr_json_numbers(json_object_get(volume, "sphere"), n, 4))
        return lr_fail(reader->error, LR_ERROR_UNSUPPORTED, "a tile is bounded by neither a box nor a sphere");
    double squares = 0;
    for (int i = 3; i < (is_box ? 12 : 4); i++) squares += n[i] * n[i];
    *sphere = (lr_sphere){{n[0], n[1], n[2]}, sqrt(squares)};
    return true;
}

static bool add_lod(lr_reader *reader, lr_node *parent, const json_t *tile, const descent *down)
{
    lr_lod_desc desc = {.measure = LR_LOD_PIXELS, .sphere_source = LR_SPHERE_GIVEN, .paged = true};
    if (!find_sphere(reader, tile, &desc.sphere)) return false;
    char name[WAY_SIZE + 256];
    lr_print(name, sizeof name, "%s#%s", reader->origin->path ? lr_path_name(reader->origin->path) : "", down->way);
    lr_proxy_desc finer = lr_default_proxy_desc();
    finer.file = name;
    finer.loading = LR_PROXY_WHEN_SEEN;
    lr_node *lod = attach(reader, parent, lr_lod_create(reader->context, &desc));
    lr_node *coarse = lod ? attach(reader, lod, lr_group_create(reader->context)) : NULL;
    lr_node *proxy = coarse ? attach(reader, lod, lr_proxy_create(reader->context, &finer)) : NULL;
    if (!proxy) return false;
    lr_proxy_of(proxy)->origin = lr_retain(reader->origin);
    double pixels = fmin(2 * desc.sphere.radius * LR_REFINING_PIXELS / fmax(down->error, 0), 1e29);
    return lr_lod_set_range(lod, 0, 0, down->adds ? INFINITY : pixels) && lr_lod_set_range(lod, 1, pixels, INFINITY)
               ? add_contents(reader, coarse, tile)
               : lr_fail_as_refused(reader->error, reader->context);
}

static bool add_untransformed(lr_reader *reader, lr_node *parent, const json_t *tile, descent *down)
{
    double above = down->error;
    enter(down, tile);
    if (json_object_get(tile, "implicitTiling"))
        return lr_fail(reader->error, LR_ERROR_UNSUPPORTED, "implicit tiling is not read");
    if (!json_array_size(json_object_get(tile, "children"))) return add_contents(reader, parent, tile);
    bool only_groups = !json_object_get(tile, "content") && !json_object_get(tile, "contents") && down->error >= above;
    return only_groups ? add_children(reader, parent, tile, down) : add_lod(reader, parent, tile, down);
}

static bool add_tile(lr_reader *reader, lr_node *parent, const json_t *tile, descent *down)
{
    lr_mat4 matrix;
    if (lr_json_numbers(json_object_get(tile, "transform"), matrix.m, 16)) {
        if (!(parent = attach(reader, parent, lr_transform_create(reader->context)))) return false;
        if (!lr_transform_set_matrix(parent, matrix))
            return lr_fail(reader->error, LR_ERROR_DAMAGED, "a tile's transform is not affine");
    }
    return add_untransformed(reader, parent, tile, down);
}

static lr_node *unless_failed(lr_reader *reader, lr_node *scene, bool done)
{
    if (done) return scene;
    if (!scene) lr_fail_memory(reader->error);
    lr_release(scene);
    return NULL;
}

static lr_node *read_children(lr_reader *reader, const char *name)
{
    const json_t *tile = json_object_get(((const document *)reader->origin->document)->json, "root");
    const char *mark = strrchr(name, '#'), *way = mark ? mark + 1 : "", *end = way + strlen(way);
    descent down = {0};
    lr_print(down.way, sizeof down.way, "%s", way);
    enter(&down, tile);
    for (int64_t index; way && *way == '/' && (way = lr_parse_integer(way + 1, end, &index));) {
        tile = json_array_get(json_object_get(tile, "children"), (size_t)index);
        enter(&down, tile);
    }
    lr_node *scene = lr_group_create(reader->context);
    return unless_failed(reader, scene, scene && add_children(reader, scene, tile, &down));
}

static const json_t *parse(lr_reader *reader)
{
    document *parsed = lr_object_create(reader->context, &document_class, sizeof *parsed);
    if (!parsed) {
        lr_fail_memory(reader->error);
        return NULL;
    }
    reader->origin->document = parsed;
    reader->origin->read_part = read_children;
    json_error_t complaint;
    parsed->json =
        json_loadb((const char *)reader->bytes.data, reader->bytes.size, JSON_DECODE_INT_AS_REAL, &complaint);
    const json_t *root = json_object_get(parsed->json, "root");
    if (json_is_object(root)) return root;
    lr_fail(reader->error, LR_ERROR_DAMAGED, "not a tileset of 3D Tiles: %s",
            parsed->json ? "it has no root tile" : complaint.text);
    if (!parsed->json) lr_error_at(reader->error, "line", (uint64_t)complaint.line);
    return NULL;
}

// A set that lies on the Earth is shown in its own frame, where z is up.
lr_node *lr_read_tileset(lr_reader *reader)
{
    const json_t *root = parse(reader);
    if (!root) return NULL;
    lr_node *scene = lr_group_create(reader->context);
    descent down = {0};
    lr_mat4 to_earth;
    bool nested = reader->origin->parent && reader->origin->parent->read_part;
    if (nested || !lr_json_numbers(json_object_get(root, "transform"), to_earth.m, 16) ||
        lr_length(lr_mat4_column(&to_earth, 3)) < INSIDE_THE_EARTH)
        return unless_failed(reader, scene, scene && add_tile(reader, scene, root, &down));
    bool marked = lr_set_reference_system(scene, "EPSG:4978", &to_earth) || lr_fail_memory(reader->error);
    return unless_failed(reader, scene, marked && add_untransformed(reader, scene, root, &down));
}
