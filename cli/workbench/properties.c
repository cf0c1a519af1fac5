// What the panel says of the selection, or of the whole model.
#include "workbench.h"

#include "../report.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_OF_A_FILE = 200 };

__attribute__((format(printf, 3, 4))) static void add(name_list *list, const char *name, const char *format, ...)
{
    char value[sizeof(printable)];
    va_list values;
    va_start(values, format);
    vsnprintf(value, sizeof value, format, values);
    va_end(values);
    for (char *space = value; (space = strpbrk(space, "\t\r\n"));) *space = ' ';
    add_name(list, printable_name(name).text);
    add_name(list, printable_name(value).text);
}

static void add_count(name_list *list, const char *name, uint64_t count)
{
    if (count) add(list, name, "%" PRIu64, count);
}

int decimals_of(const workbench *bench)
{
    const double size = lr_vec3_length(lr_vec3_subtract(bench->box.max, bench->box.min));
    return (int)fmin(fmax(4 - floor(log10(size)), 3), 12);
}

// Adding zero takes the sign from -0.
static lr_vec3 rounded(lr_vec3 v, int decimals)
{
    const double unit = pow(10, decimals);
    return (lr_vec3){round(v.x * unit) / unit + 0.0, round(v.y * unit) / unit + 0.0, round(v.z * unit) / unit + 0.0};
}

void describe_distance(const workbench *bench, char text[DISTANCE_SIZE])
{
    const int decimals = decimals_of(bench);
    const lr_vec3 span = lr_vec3_subtract(bench->ends[1], bench->ends[0]), shown = rounded(span, decimals);
    snprintf(text, DISTANCE_SIZE, "%.*f    x %.*f   y %.*f   z %.*f", decimals, lr_vec3_length(span), decimals, shown.x,
             decimals, shown.y, decimals, shown.z);
}

static void add_place(name_list *list, const workbench *bench)
{
    const lr_box box = selection_box(bench);
    if (box.min.x > box.max.x) return;
    const lr_vec3 size = lr_vec3_subtract(box.max, box.min);
    lr_vec3 center = lr_vec3_lerp(box.min, box.max, 0.5);
    lr_tiles_coordinates(bench->model, center, &center);
    add(list, "Size", "%.4g × %.4g × %.4g", size.x, size.y, size.z);
    const int decimals = decimals_of(bench);
    center = rounded(center, decimals);
    const double parts[] = {center.x, center.y, center.z};
    for (int i = 0; i < 3; i++) add(list, i ? "" : "Centre", "%c  %.*f", 'x' + i, decimals, parts[i]);
}

static void add_color(name_list *list, lr_color color)
{
    add(list, "Colour", "%.2f, %.2f, %.2f, %.2f", (double)color.r, (double)color.g, (double)color.b, (double)color.a);
}

// Of the innermost state on the path that has each.
static void add_surface(name_list *list, lr_node *const *path, size_t length)
{
    const lr_pbr_material *physical = NULL;
    const lr_material *classic = NULL;
    for (size_t i = length; i-- > 0 && !physical && !classic;) {
        physical = lr_state_pbr_material(lr_node_peek_state(path[i]));
        classic = lr_state_material(lr_node_peek_state(path[i]));
    }
    if (physical || classic) add_color(list, physical ? physical->base_color : classic->diffuse);
    if (physical) add(list, "Metalness", "%.2f", (double)physical->metallic);
    if (physical) add(list, "Roughness", "%.2f", (double)physical->roughness);
    for (int unit = 0; unit < LR_MAX_TEXTURE_UNITS; unit++) {
        const lr_texture *texture = NULL;
        for (size_t i = length; i-- > 0 && !texture;) texture = lr_state_texture(lr_node_peek_state(path[i]), unit);
        if (!texture || !texture->images[0]) continue;
        const lr_image_info info = lr_image_describe(texture->images[0]);
        const char *name = lr_last_part(lr_image_name(texture->images[0]));
        if (info.width)
            add(list, "Texture", "%d × %d  %s", info.width, info.height, name);
        else
            add(list, "Texture", "missing  %s", name);
    }
}

void list_properties(workbench *bench)
{
    outliner *tree = &bench->outliner;
    name_list *list = &tree->properties;
    lr_node *node = tree->path_length ? selected_node(bench) : bench->model;
    if (*lr_node_name(node)) add(list, "Name", "%s", lr_node_name(node));
    add(list, "Kind", "%s", tree->path_length ? lr_node_kind_name(lr_node_kind_of(node)) : "the whole scene");
    lr_totals totals;
    if (lr_measure(node, &totals)) {
        add_count(list, "Meshes", totals.instances > 1 ? totals.instances : 0);
        add_count(list, "Triangles", totals.triangles);
        add_count(list, "Lines", totals.lines);
        add_count(list, "Points", totals.points);
        add_count(list, "Vertices", totals.vertices);
    }
    add_place(list, bench);
    add_surface(list, tree->path, tree->path_length);
    const char *name;
    for (size_t i = 0; i < MOST_OF_A_FILE && (name = lr_node_property_name(node, i)); i++)
        add(list, name, "%s", lr_node_property(node, name));
}
