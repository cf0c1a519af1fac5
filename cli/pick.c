// larch pick.
#include "report.h"
#include "scene.h"
#include "system/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Segments are picked in runs, because a call holds every paged tile that its segments reach.
enum { RUN_LENGTH = 2048, NUMBER_SIZE = 32 };

// Appends the number, to twelve significant digits, and a space. printf would take longer than the picking does.
static char *append_number(char *text, double value)
{
    double size = fabs(value), scaled = size;
    if (size != 0 && !(size >= 1e-6 && size < 1e15)) return text + snprintf(text, NUMBER_SIZE, "%.12g ", value);
    int decimals = 0;
    for (; scaled != 0 && scaled < 1e11; decimals++) scaled *= 10;
    uint64_t whole = (uint64_t)(scaled + 0.5);
    for (; decimals && whole % 10 == 0; decimals--) whole /= 10;

    char reversed[NUMBER_SIZE];
    int length = 0;
    for (int place = 0; whole || place <= decimals; place++, whole /= 10) {
        if (place && place == decimals) reversed[length++] = '.';
        reversed[length++] = (char)('0' + whole % 10);
    }
    if (value < 0) *text++ = '-';
    while (length) *text++ = reversed[--length];
    *text++ = ' ';
    return text;
}

static void print_hit(const lr_hit *hit, lr_node *const *path, size_t length)
{
    const double numbers[] = {hit->point.x,  hit->point.y,  hit->point.z,    hit->normal.x,
                              hit->normal.y, hit->normal.z, hit->texcoord.x, hit->texcoord.y};
    char line[COUNT_OF(numbers) * NUMBER_SIZE], *end = line;
    // The normal and the texture coordinates come from floats, so they get six decimals.
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        end = append_number(end, i < 3 ? numbers[i] : rint(1e6 * numbers[i]) / 1e6);
    fwrite_unlocked(line, 1, (size_t)(end - line - 1), stdout);
    char separator = ' ';
    for (size_t i = 0; i < length; i++) {
        const char *name = lr_node_name(path[i]);
        if (!*name) continue;
        putchar_unlocked(separator);
        fputs_unlocked(printable_name(name).text, stdout);
        separator = '/';
    }
    putchar_unlocked('\n');
}

static json_t *json_hit(const lr_hit *hit, lr_node *const *path, size_t length)
{
    json_t *texcoord = json_pack("[ff]", hit->texcoord.x, hit->texcoord.y);
    const char *primitive = hit->primitive == LR_POINTS  ? "point_number"
                            : hit->primitive == LR_LINES ? "line"
                                                         : "triangle";
    return json_pack("{so so so? sI sI sI so}", "point", json_point(hit->point), "normal", json_point(hit->normal),
                     "texcoord", texcoord, primitive, (json_int_t)hit->triangle, "id", (json_int_t)hit->id, "label",
                     (json_int_t)hit->label, "path", json_path(path, length));
}

// With --all, a segment's hits are an array in JSON, and otherwise lines that end with an empty one.
static void print_result(const cli_request *request, const lr_picker *picker, const lr_hit *hits, size_t count)
{
    static lr_node *path[LR_MAX_DEPTH + 1];
    json_t *all = request->json && request->all_hits ? checked(json_array()) : NULL;
    if (!count && !all) fputs_unlocked(request->json ? "null\n" : "miss\n", stdout);
    for (const lr_hit *hit = hits; hit < hits + count; hit++) {
        size_t length = lr_hit_path(picker, hit, path, COUNT_OF(path));
        if (all)
            json_array_append_new(all, json_hit(hit, path, length));
        else if (request->json)
            write_json(stdout, json_hit(hit, path, length));
        else
            print_hit(hit, path, length);
    }
    if (all)
        write_json(stdout, all);
    else if (request->all_hits)
        putchar_unlocked('\n');
}

static bool print_nearest(const cli_request *request, lr_picker *picker, const lr_segment *segments, size_t count,
                          lr_error *error)
{
    static lr_hit hits[RUN_LENGTH];
    for (size_t first = 0; first < count; first += RUN_LENGTH) {
        size_t length = count - first < RUN_LENGTH ? count - first : RUN_LENGTH;
        if (!lr_pick_segments(picker, segments + first, length, hits, error)) return false;
        for (size_t i = 0; i < length; i++) print_result(request, picker, &hits[i], hits[i].node != NULL);
    }
    return true;
}

static bool print_all(const cli_request *request, lr_picker *picker, const lr_segment *segments, size_t count,
                      lr_error *error)
{
    for (size_t i = 0, length; i < count; i++) {
        const lr_hit *hits = lr_pick_all(picker, segments[i].from, segments[i].to, &length, error);
        if (!hits) return false;
        print_result(request, picker, hits, length);
    }
    return true;
}

// The picker then works in the survey's coordinates, since it multiplies matrices in doubles.
static int place_in_survey(const cli_request *request, lr_node **scene)
{
    lr_mat4 to_survey;
    if (!lr_tiles_matrix(*scene, &to_survey))
        return file_failure(request->inputs[0], "--survey needs a tile folder or a tileset, which say where they lie");
    *scene = checked(lr_place(*scene, to_survey));
    return STATUS_OK;
}

static int pick_in(const cli_request *request, lr_node *scene, const lr_segment *segments, size_t count)
{
    lr_error error;
    lr_picker *picker = lr_picker_create(scene);
    if (!lr_picker_set_radius(picker, request->pick_radius) || !lr_picker_set_solid(picker, request->solid))
        return refusal(lr_context_of(scene), request->inputs[0]);
    bool done = lr_picker_set_time(picker, request->time, &error) &&
                (request->all_hits ? print_all : print_nearest)(request, picker, segments, count, &error);
    return done ? STATUS_OK : drawing_failure(request, &error);
}

typedef struct segment_list {
    lr_segment *items;
    size_t count, capacity;
} segment_list;

static bool add_segment(void *user, const double *row)
{
    segment_list *list = user;
    if (list->count == list->capacity)
        list->items = checked(realloc(list->items, (list->capacity = 2 * list->capacity + 1024) * sizeof(lr_segment)));
    list->items[list->count++] = (lr_segment){{row[0], row[1], row[2]}, {row[3], row[4], row[5]}};
    return true;
}

int run_pick(const cli_request *request)
{
    if (!request->rays) return wrong_call("pick needs --rays FILE");
    lr_error error;
    lr_node *scene = NULL;
    segment_list rays = {0};
    int status = lr_load_rows(main_context(request), request->rays, 6, add_segment, &rays, &error)
                     ? load_inputs(request, &scene)
                     : failure(&error);
    if (status == STATUS_OK && request->survey) status = place_in_survey(request, &scene);
    if (status == STATUS_OK) status = pick_in(request, scene, rays.items, rays.count);
    free(rays.items);
    return status;
}
