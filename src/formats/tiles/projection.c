// Loading PROJ, and asking it for the way from a reference system to WGS 84's Earth-centred one.
#include "formats/tiles/projection.h"
#include "base/system.h"
#include "base/text.h"
#include "math/vector.h"
#include <proj.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X) \
    X(context_create) X(context_destroy) X(context_set_enable_network) X(log_func) X(create) X(destroy) X(get_type) \
    X(is_crs) X(get_source_crs) X(crs_get_sub_crs) X(crs_get_coordinate_system) X(cs_get_axis_info) \
    X(cs_get_axis_count) X(get_ellipsoid) X(ellipsoid_get_parameters) X(create_crs_to_crs_from_pj) \
    X(normalize_for_visualization) X(trans) X(trans_get_last_used_operation) X(as_proj_string) \
    X(coordoperation_has_ballpark_transformation)
// clang-format on

#define WGS84_RADIUS 6378137.0

// PROJ's objects are for one thread at a time.
typedef struct lane {
    PJ_CONTEXT *context;
    PJ *operation;
} lane;

struct lr_projection {
#define DECLARE(name) __typeof__(proj_##name) *name; // NOLINT(bugprone-macro-parentheses)
    FUNCTIONS(DECLARE)
    lr_context *owner;
    lane first; // With every operation that might serve.
    char *pipeline;
    char complaint[256];
    bool has_geoid, other_ellipsoid;
    lane lanes[];
};

static bool load_library(lr_projection *proj, lr_error *error)
{
    void *library = lr_library_open("libproj.so.25", error);
#define FIND(name) &&lr_library_function(library, "proj_" #name, (void *)&proj->name, error)
    return library FUNCTIONS(FIND);
}

static void keep_complaint(void *user, int level, const char *text)
{
    lr_projection *proj = user;
    if (proj && level == PJ_LOG_ERROR) lr_print(proj->complaint, sizeof proj->complaint, "%s", text);
}

static PJ_CONTEXT *create_context(lr_projection *proj, bool keeps_complaints)
{
    PJ_CONTEXT *context = proj->context_create();
    if (!context) return NULL;
    proj->log_func(context, keeps_complaints ? proj : NULL, keep_complaint);
    proj->context_set_enable_network(context, false);
    return context;
}

// PROJ takes any other text as part of a name, and finds some system for nearly any word.
static PJ *parse(lr_projection *proj, const char *srs)
{
    bool is_number = !srs[strspn(srs, "0123456789")], is_string = strstr(srs, "+proj=") && !strchr(srs, '[');
    bool is_code = strchr(srs, ':') && !strchr(srs, ' ');
    if (!is_number && !is_string && !is_code && !strpbrk(srs, "[{")) return NULL;
    char *text = lr_format_string(proj->owner, "%s%s%s", is_number ? "EPSG:" : "", srs,
                                  is_string && !strstr(srs, "type=crs") ? " +type=crs" : "");
    PJ *crs = text ? proj->create(proj->first.context, text) : NULL;
    lr_free(proj->owner, text);
    return crs;
}

static void learn_height_unit(lr_projection *proj, const PJ *crs, lr_srs_facts *facts)
{
    PJ_CONTEXT *context = proj->first.context;
    PJ *axes = proj->crs_get_coordinate_system(context, crs);
    facts->metres_per_height = 1;
    int count = axes ? proj->cs_get_axis_count(context, axes) : 0;
    if (count > 0 && (count != 2 || proj->get_type(crs) == PJ_TYPE_PROJECTED_CRS))
        proj->cs_get_axis_info(context, axes, count - 1, NULL, NULL, NULL, &facts->metres_per_height, NULL, NULL, NULL);
    proj->destroy(axes);
    facts->has_height_axis = count != 2;
}

// Takes over the object. Heights are in the unit of the vertical axis, or without one in that of the others.
static bool learn(lr_projection *proj, PJ *crs, lr_srs_facts *facts)
{
    PJ_CONTEXT *context = proj->first.context;
    PJ_TYPE type = crs ? proj->get_type(crs) : PJ_TYPE_UNKNOWN;
    bool known = true;
    if (type == PJ_TYPE_BOUND_CRS) {
        known = learn(proj, proj->get_source_crs(context, crs), facts);
    } else if (type == PJ_TYPE_COMPOUND_CRS) {
        known = learn(proj, proj->crs_get_sub_crs(context, crs, 0), facts) &&
                learn(proj, proj->crs_get_sub_crs(context, crs, 1), facts);
    } else if (type == PJ_TYPE_VERTICAL_CRS) {
        proj->has_geoid = true;
        learn_height_unit(proj, crs, facts);
    } else {
        bool geographic = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
        known = geographic || type == PJ_TYPE_PROJECTED_CRS || type == PJ_TYPE_GEOCENTRIC_CRS;
        facts->kind = geographic                      ? LR_SRS_GEOGRAPHIC
                      : type == PJ_TYPE_PROJECTED_CRS ? LR_SRS_PROJECTED
                                                      : LR_SRS_GEOCENTRIC;
        if (known) learn_height_unit(proj, crs, facts);
        PJ *ellipsoid = known ? proj->get_ellipsoid(context, crs) : NULL;
        double radius = WGS84_RADIUS;
        if (ellipsoid) proj->ellipsoid_get_parameters(context, ellipsoid, &radius, NULL, NULL, NULL);
        proj->other_ellipsoid = fabs(radius - WGS84_RADIUS) > 0.5;
        proj->destroy(ellipsoid);
    }
    proj->destroy(crs);
    return known;
}

static bool find_operations(lr_projection *proj, const char *srs, lr_srs_facts *facts, lr_error *error)
{
    PJ_CONTEXT *context = proj->first.context;
    PJ *crs = parse(proj, srs), *earth = crs ? proj->create(context, "EPSG:4978") : NULL;
    bool horizontal = earth && proj->is_crs(crs) && proj->get_type(crs) != PJ_TYPE_VERTICAL_CRS;
    PJ *operations = horizontal ? proj->create_crs_to_crs_from_pj(context, crs, earth, NULL, NULL) : NULL;
    if (operations) proj->first.operation = proj->normalize_for_visualization(context, operations);
    proj->destroy(operations);
    proj->destroy(earth);
    return (learn(proj, crs, facts) && proj->first.operation) ||
           lr_fail(error, LR_ERROR_UNSUPPORTED, "PROJ cannot place the reference system '%.80s' on the Earth: %s", srs,
                   *proj->complaint ? proj->complaint : "give an EPSG code, WKT or ENU:latitude,longitude");
}

lr_projection *lr_projection_create(lr_context *context, const char *srs, lr_srs_facts *facts, lr_error *error)
{
    lr_projection *proj = lr_allocate_zeroed(context, 1, sizeof *proj + lr_context_threads(context) * sizeof(lane));
    if (!proj) {
        lr_fail_memory(error);
        return NULL;
    }
    proj->owner = context;
    if (load_library(proj, error) && ((proj->first.context = create_context(proj, true)) || lr_fail_memory(error)) &&
        find_operations(proj, srs, facts, error))
        return proj;
    lr_projection_destroy(proj);
    return NULL;
}

static void close_lane(const lr_projection *proj, lane closed)
{
    if (closed.operation) proj->destroy(closed.operation);
    if (closed.context) proj->context_destroy(closed.context);
}

void lr_projection_destroy(lr_projection *proj)
{
    if (!proj) return;
    for (int i = 0; i < lr_context_threads(proj->owner); i++) close_lane(proj, proj->lanes[i]);
    close_lane(proj, proj->first);
    lr_free(proj->owner, proj->pipeline);
    lr_free(proj->owner, proj);
}

static bool project_point(const lr_projection *proj, PJ *operation, lr_vec3 *point)
{
    PJ_COORD result = proj->trans(operation, PJ_FWD, (PJ_COORD){.v = {point->x, point->y, point->z, HUGE_VAL}});
    *point = (lr_vec3){result.v[0], result.v[1], result.v[2]};
    return lr_is_finite(*point);
}

bool lr_projection_settle(lr_projection *proj, lr_vec3 place, lr_error *error)
{
    lr_vec3 point = place;
    PJ *best = project_point(proj, proj->first.operation, &point)
                   ? proj->trans_get_last_used_operation(proj->first.operation)
                   : NULL;
    const char *pipeline = best ? proj->as_proj_string(proj->first.context, best, PJ_PROJ_5, NULL) : NULL;
    if (pipeline) proj->pipeline = lr_copy_string(proj->owner, pipeline);
    bool rough = pipeline && proj->coordoperation_has_ballpark_transformation(proj->first.context, best);
    if (rough && proj->other_ellipsoid)
        lr_warn(proj->owner, LR_ERROR_UNSUPPORTED, NULL,
                "PROJ knows no shift from this datum to WGS 84, so the tiles may lie 100 m or more off");
    if (pipeline && proj->has_geoid && !strstr(pipeline, "gridshift"))
        lr_warn(proj->owner, LR_ERROR_UNSUPPORTED, NULL,
                "PROJ has no geoid grid for this system, so heights count from the ellipsoid; a height offset can "
                "correct that");
    proj->destroy(best);
    if (!pipeline)
        return lr_fail(error, LR_ERROR_UNSUPPORTED, "the point (%.12g, %.12g) lies outside the reference system",
                       place.x, place.y);
    return proj->pipeline || lr_fail_memory(error);
}

bool lr_project(lr_projection *proj, int worker, lr_vec3 *points, size_t count)
{
    lane *own = &proj->lanes[worker];
    if (!own->context && (own->context = create_context(proj, false)))
        own->operation = proj->create(own->context, proj->pipeline);
    bool done = own->operation;
    for (size_t i = 0; done && i < count; i++) done = project_point(proj, own->operation, &points[i]);
    return done;
}

bool lr_srs_is_geographic(lr_context *context, const char *srs)
{
    lr_srs_facts facts;
    lr_projection *proj = lr_projection_create(context, srs, &facts, NULL);
    bool geographic = proj && facts.kind == LR_SRS_GEOGRAPHIC;
    lr_projection_destroy(proj);
    return geographic;
}
