// One step of each kind of force. The laws of drag are osgParticle's, so that its effects keep their shapes.
#include "math/bounds.h"
#include "scene/particles/particles.h"

static void accelerate(lr_swarm *swarm, int lane, lr_vec3 acceleration)
{
    const double parts[] = {acceleration.x, acceleration.y, acceleration.z};
    for (int axis = 0; axis < 3; axis++) {
        float *values = lr_lane_of(swarm, lane + axis), change = (float)(parts[axis] * LR_STEP_SECONDS);
        for (size_t i = 0, count = change != 0 ? swarm->count : 0; i < count; i++) values[i] += change;
    }
}

// `unit` turns the lane's lengths into those of the force's speeds.
static void damp(lr_swarm *swarm, int lane, const lr_force *force, double unit)
{
    lr_vec3 kept = lr_lerp((lr_vec3){1, 1, 1}, force->vector, LR_STEP_SECONDS);
    for (size_t i = 0; i < swarm->count; i++) {
        lr_vec3 v = lr_lane_vector(swarm, lane, i);
        double speed = lr_length(v) * unit;
        if (speed >= force->speeds.min && speed <= force->speeds.max)
            lr_set_lane_vector(swarm, lane, i, (lr_vec3){v.x * kept.x, v.y * kept.y, v.z * kept.z});
    }
}

// Each step takes away the share (linear + quadratic * speed) of the speed through the fluid. Where that would be more
// than all of it, it takes `most`.
static void drag(lr_swarm *swarm, lr_vec3 wind, double linear, double quadratic, float most)
{
    float *restrict x = lr_lane_of(swarm, LR_LANE_VELOCITY), *restrict y = lr_lane_of(swarm, LR_LANE_VELOCITY + 1);
    float *restrict z = lr_lane_of(swarm, LR_LANE_VELOCITY + 2);
    float a = (float)(linear * LR_STEP_SECONDS), b = (float)(quadratic * LR_STEP_SECONDS);
    for (size_t i = 0, count = swarm->count; i < count; i++) {
        float dx = x[i] - (float)wind.x, dy = y[i] - (float)wind.y, dz = z[i] - (float)wind.z;
        float share = a + b * sqrtf(dx * dx + dy * dy + dz * dz);
        share = share <= 1 ? share : most;
        x[i] -= dx * share, y[i] -= dy * share, z[i] -= dz * share;
    }
}

static void apply_fluid(const lr_force *force, const lr_particle *kind, lr_swarm *swarm)
{
    double radius = force->radius > 0 ? force->radius : kind->radius, area = LR_PI * radius * radius;
    double stokes = 6 * LR_PI * force->viscosity / kind->mass, newton = 0.2 * LR_PI * force->density / kind->mass;
    if (force->kind == LR_FORCE_DRAG) {
        drag(swarm, force->wind, stokes * radius, newton * radius * radius, 1);
        return;
    }
    drag(swarm, force->wind, stokes * area, newton * area, 0.8f);
    double displaced = force->density * area * radius * 4 / 3;
    accelerate(swarm, LR_LANE_VELOCITY, lr_scale(force->vector, 1 - displaced / kind->mass));
}

static void apply_radial(const lr_force *force, lr_vec3 center, lr_swarm *swarm)
{
    double thickness = force->thickness != 0 ? force->thickness : 1;
    for (size_t i = 0; i < swarm->count; i++) {
        lr_vec3 away = lr_subtract(lr_lane_vector(swarm, LR_LANE_POSITION, i), center);
        double distance = lr_length(away), off = (distance - force->radius) / thickness, share;
        if (force->kind == LR_FORCE_ATTRACT)
            share = distance < force->radius ? -1 : 0;
        else
            share = exp(-off * off / 2) / (thickness * sqrt(2 * LR_PI));
        double change =
            share * force->strength * LR_STEP_SECONDS / (distance * (force->softness + distance * distance));
        lr_vec3 velocity = lr_lane_vector(swarm, LR_LANE_VELOCITY, i);
        if (isfinite(change)) lr_set_lane_vector(swarm, LR_LANE_VELOCITY, i, lr_add(velocity, lr_scale(away, change)));
    }
}

// A region in the system's space. A flat one has a normal, and `u` and `v` measure along its edges.
typedef struct surface {
    lr_region region;
    lr_vec3 normal, u, v;
} surface;

static surface place_region(lr_region region, const lr_mat4 *matrix)
{
    lr_mat4 inverse;
    if (matrix && region.shape == LR_REGION_BOX) {
        lr_box box = lr_box_transform(&(lr_box){region.a, region.b}, matrix);
        region.a = box.min, region.b = box.max;
    } else if (matrix && lr_mat4_invert(*matrix, &inverse)) {
        lr_mat4 for_normals = lr_mat4_transpose(&inverse);
        region.a = lr_affine_point(matrix, region.a);
        region.b = lr_affine_direction(region.shape < LR_REGION_TRIANGLE ? &for_normals : matrix, region.b);
        region.c = lr_affine_direction(matrix, region.c);
    }
    if (region.shape < LR_REGION_TRIANGLE) return (surface){region, .normal = lr_normalize(region.b)};
    lr_vec3 n = lr_cross(region.b, region.c), scaled = lr_scale(n, 1 / lr_dot(n, n));
    return (surface){region, lr_normalize(n), lr_cross(region.c, scaled), lr_cross(scaled, region.b)};
}

// Whether a flat region lies over or under a point, which is given from the region's `a`.
static bool covers(const surface *flat, lr_vec3 offset)
{
    if (flat->region.shape == LR_REGION_PLANE) return true;
    if (flat->region.shape == LR_REGION_DISK)
        return lr_length(offset) <= flat->region.radius && lr_length(offset) >= flat->region.inner_radius;
    double u = lr_dot(offset, flat->u), v = lr_dot(offset, flat->v);
    return u >= 0 && v >= 0 && (flat->region.shape == LR_REGION_TRIANGLE ? u + v : fmax(u, v)) <= 1;
}

static bool contains(const surface *placed, lr_vec3 point)
{
    lr_vec3 offset = lr_subtract(point, placed->region.a), b = placed->region.b;
    switch (placed->region.shape) {
    case LR_REGION_PLANE: return lr_dot(offset, placed->normal) >= 0;
    case LR_REGION_SPHERE: return lr_length(offset) <= placed->region.radius;
    case LR_REGION_BOX:
        return offset.x >= 0 && offset.y >= 0 && offset.z >= 0 && point.x <= b.x && point.y <= b.y && point.z <= b.z;
    default: return lr_dot(offset, placed->normal) <= 1e-3 && covers(placed, offset);
    }
}

// Whether a particle would cross the surface in this step, and the normal there.
static bool crosses(const surface *placed, lr_vec3 position, lr_vec3 velocity, lr_vec3 *normal)
{
    lr_vec3 from = lr_subtract(position, placed->region.a), to = lr_add(from, lr_scale(velocity, LR_STEP_SECONDS));
    if (placed->region.shape == LR_REGION_SPHERE) {
        *normal = lr_normalize(from);
        return (lr_length(from) <= placed->region.radius) != (lr_length(to) <= placed->region.radius);
    }
    *normal = placed->normal;
    double before = lr_dot(from, *normal), after = lr_dot(to, *normal);
    return placed->region.shape != LR_REGION_BOX && (before >= 0) != (after >= 0) &&
           covers(placed, lr_lerp(from, to, before / (before - after)));
}

static void bounce(const lr_force *force, surface placed, lr_swarm *swarm)
{
    for (size_t i = 0; i < swarm->count; i++) {
        lr_vec3 position = lr_lane_vector(swarm, LR_LANE_POSITION, i), normal;
        lr_vec3 velocity = lr_lane_vector(swarm, LR_LANE_VELOCITY, i);
        if (!crosses(&placed, position, velocity, &normal)) continue;
        lr_vec3 across = lr_scale(normal, lr_dot(normal, velocity)), along = lr_subtract(velocity, across);
        if (lr_length(along) > force->speeds.min) along = lr_scale(along, 1 - force->friction);
        velocity = lr_subtract(along, lr_scale(across, force->resilience));
        // Sliding along the inside of a sphere would leave it.
        if (placed.region.shape == LR_REGION_SPHERE && crosses(&placed, position, velocity, &normal))
            velocity = lr_subtract(
                velocity, lr_scale(normal, lr_dot(velocity, velocity) * LR_STEP_SECONDS / placed.region.radius));
        lr_set_lane_vector(swarm, LR_LANE_VELOCITY, i, velocity);
    }
}

static void sink(const lr_force *force, surface placed, int tested, lr_swarm *swarm)
{
    size_t kept = 0;
    for (size_t i = 0; i < swarm->count; i++) {
        if (contains(&placed, lr_lane_vector(swarm, tested, i)) != force->outside) continue;
        for (int lane = 0; kept != i && lane < LR_LANE_COUNT; lane++)
            lr_lane_of(swarm, lane)[kept] = lr_lane_of(swarm, lane)[i];
        kept++;
    }
    swarm->count = kept;
}

void lr_apply_force(const lr_force *force, const lr_mat4 *matrix, const lr_particle *kind, lr_swarm *swarm)
{
    lr_vec3 direction = matrix ? lr_affine_direction(matrix, force->vector) : force->vector;
    switch (force->kind) {
    case LR_FORCE_ACCELERATE: accelerate(swarm, LR_LANE_VELOCITY, direction); break;
    case LR_FORCE_PUSH: accelerate(swarm, LR_LANE_VELOCITY, lr_scale(direction, 1.0 / kind->mass)); break;
    case LR_FORCE_SPIN:
        accelerate(swarm, LR_LANE_SPIN, lr_scale(direction, LR_PI / 180));
        swarm->turns = true;
        break;
    case LR_FORCE_DAMP: damp(swarm, LR_LANE_VELOCITY, force, 1); break;
    case LR_FORCE_DAMP_SPIN: damp(swarm, LR_LANE_SPIN, force, 180 / LR_PI); break;
    case LR_FORCE_DRAG:
    case LR_FORCE_FLUID: apply_fluid(force, kind, swarm); break;
    case LR_FORCE_ATTRACT:
    case LR_FORCE_BLAST: apply_radial(force, matrix ? lr_affine_point(matrix, force->vector) : direction, swarm); break;
    case LR_FORCE_BOUNCE: bounce(force, place_region(force->region, matrix), swarm); break;
    case LR_FORCE_SINK: sink(force, place_region(force->region, matrix), LR_LANE_POSITION, swarm); break;
    case LR_FORCE_SINK_VELOCITY: sink(force, place_region(force->region, NULL), LR_LANE_VELOCITY, swarm); break;
    case LR_FORCE_SINK_SPIN: sink(force, place_region(force->region, NULL), LR_LANE_SPIN, swarm); break;
    }
}
