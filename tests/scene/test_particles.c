// Particles against the laws that they follow, and their way through files.
#include "math/bounds.h"
#include "scene/particles/particles.h"
#include "support/parts.h"
#include "support/programs.h"
#include "support/support.h"

#include <larch/larch.h>

typedef struct stage {
    lr_node *root, *particles, *emitter;
    lr_renderer *renderer;
    lr_render_desc view;
} stage;

// Straight up at 10 a second, 60 particles a second, for two seconds each.
static lr_emitter_desc jet(void)
{
    lr_emitter_desc desc = lr_default_emitter_desc();
    desc.rate = (lr_spread){60, 60};
    desc.tilt.max = 0;
    desc.particle.opacity[1] = 1;
    return desc;
}

static lr_next find_system(const lr_visit *visit, void *user)
{
    if (lr_particle_system_of(visit->node)) ((stage *)user)->particles = visit->node;
    if (lr_emitter_of(visit->node)) ((stage *)user)->emitter = visit->node;
    return LR_CONTINUE;
}

// The view is 20 units high and wide, in 40 pixels, from 0 up.
static stage show(lr_node *root)
{
    stage made = {root, .view = lr_default_render_desc()};
    lr_visit_nodes(root, find_system, &made);
    made.view.backend = LR_BACKEND_CPU, made.view.width = made.view.height = 40;
    made.view.background = (lr_color){0, 0, 0, 1};
    made.view.viewpoint = (lr_viewpoint){{0, -50, 10}, {0, 0, 10}, {0, 0, 1}, 30, .ortho_height = 20};
    made.renderer = lr_renderer_create(root, &made.view, NULL);
    return made;
}

static stage set_up(lr_context *context, const lr_particles_desc *look, lr_emitter_desc desc)
{
    lr_node *root = lr_group_create(context), *particles = lr_add_child(root, lr_particles_create(context, look));
    assert_non_null(lr_add_child(root, lr_emitter_create(particles, &desc)));
    return show(root);
}

static lr_image *picture_at(stage *scene, double time)
{
    scene->view.time = time;
    lr_image *picture = lr_renderer_picture(scene->renderer, &scene->view, NULL);
    assert_non_null(picture);
    return picture;
}

static lr_box box_at(stage *scene, double time)
{
    picture_at(scene, time);
    return lr_swarm_box(&lr_emitter_of(scene->emitter)->swarm, &(lr_particle){0}, 0);
}

static lr_vec3 oldest(stage *scene, int lane, double time)
{
    picture_at(scene, time);
    return lr_lane_vector(&lr_emitter_of(scene->emitter)->swarm, lane, 0);
}

static stage reloaded(const stage *scene, const char *suffix)
{
    lr_error error = {0};
    const char *path = temporary_path(formatted("copy.%s", suffix));
    lr_node *copy =
        lr_save(scene->root, path, NULL, &error) ? lr_load(lr_context_of(scene->root), path, NULL, &error) : NULL;
    lr_take_warning(lr_context_of(scene->root), &error);
    assert_string_equal(error.message, "");
    return show(copy);
}

static void are_born_and_die(void **state)
{
    lr_emitter_desc desc = jet();
    desc.schedule = (lr_schedule){1, 3, 0};
    stage scene = set_up(*state, NULL, desc);
    assert_near(lr_node_bound(scene.root).center.z, 10, 0.5);
    const double counts[] = {0, 0, 60, 120, 120, 60, 0};
    for (int second = 0; second <= 6; second++) {
        picture_at(&scene, second);
        assert_near((double)lr_particles_count(scene.particles), counts[second], 0);
        assert_int_equal(lr_renderer_needs_frame(scene.renderer), second < 6);
    }
    desc.schedule.period = 100;
    assert_true(lr_emitter_set_desc(scene.emitter, &desc) && lr_emitter_desc_of(scene.emitter)->schedule.period == 100);
    assert_near(box_at(&scene, 1e9 + 2).max.z, 10, 0.2);
}

static void depend_only_on_time_and_seed(void **state)
{
    lr_emitter_desc desc = lr_default_emitter_desc();
    desc.rate.min = 10;
    lr_particles_desc other = lr_default_particles_desc();
    other.seed = 7;
    stage leaps = set_up(*state, NULL, desc), walks = set_up(*state, NULL, desc),
          differs = set_up(*state, &other, desc);
    assert_true(lr_particles_desc_of(differs.particles)->seed == 7 && !lr_particles_desc_of(differs.root));
    picture_at(&walks, 9);
    for (int frame = 0; frame < 70; frame++) picture_at(&walks, frame * 0.07);
    const void *expected = lr_image_pixels(picture_at(&leaps, 5.01));
    assert_memory_equal(lr_image_pixels(picture_at(&walks, 5.01)), expected, 4800);
    assert_memory_not_equal(lr_image_pixels(picture_at(&differs, 5.01)), expected, 4800);
    assert_near((double)lr_particles_count(leaps.particles), 110, 2);
}

static void fill_their_sources(void **state)
{
    const lr_source sources[] = {{LR_FROM_SEGMENT, {-3, 0, 0}, .b = {-1, 0, 0}},
                                 {LR_FROM_SEGMENT, {-1, 0, 0}, .b = {0, 0, 5}},
                                 {LR_FROM_BOX, {0, -2, 0}, .b = {1, 0, 1}},
                                 {LR_FROM_RING, {4, 0, 0}, .radius = {1, 2}, .heading = {0, 180}}};
    for (size_t count = 2; count <= 4; count += 2) {
        lr_emitter_desc desc = jet();
        desc.speed = (lr_spread){0, 0}, desc.rate = (lr_spread){20000, 20000};
        desc.sources = sources, desc.source_count = count;
        stage scene = set_up(*state, NULL, desc), copy = reloaded(&scene, "osgt");
        lr_box box = box_at(&copy, 1),
               expected = count == 2 ? (lr_box){{-3, 0, 0}, {0, 0, 5}} : (lr_box){{-3, -2, 0}, {6, 2, 5}};
        assert_near(lr_distance(box.min, expected.min) + lr_distance(box.max, expected.max), 0, 0.1);
    }
}

// The first particle's velocity or spin along z after a second, before and after a trip through a file.
static void check_force(lr_context *context, lr_force force, int lane, double expected, double tolerance)
{
    stage scene = set_up(context, NULL, jet());
    lr_force spin = {LR_FORCE_SPIN, .vector.z = lane == LR_LANE_SPIN ? 90 : 0};
    assert_true(lr_particles_add_force(scene.particles, &spin) && lr_particles_add_force(scene.particles, &force));
    stage copy = reloaded(&scene, "osgb");
    assert_near(oldest(&scene, lane, 1 + LR_STEP_SECONDS).z, expected, tolerance);
    assert_near(oldest(&copy, lane, 1 + LR_STEP_SECONDS).z, expected, tolerance);
}

static void obey_forces(void **state)
{
    check_force(*state, lr_default_force(LR_FORCE_ACCELERATE), LR_LANE_VELOCITY, 10 - 9.80665, 1e-3);
    check_force(*state, (lr_force){LR_FORCE_PUSH, .vector.z = 1}, LR_LANE_VELOCITY, 20, 1e-3);
    check_force(*state, lr_default_force(LR_FORCE_DAMP), LR_LANE_VELOCITY, 10 * exp(-0.5), 0.05);
    check_force(*state, lr_default_force(LR_FORCE_DAMP_SPIN), LR_LANE_SPIN, LR_PI * (1 - exp(-0.5)), 0.02);
    check_force(*state, lr_default_force(LR_FORCE_DRAG), LR_LANE_VELOCITY, 1 / (0.1 + 0.2 * LR_PI * 1.2929 * 0.4),
                0.05);
    check_force(*state, (lr_force){LR_FORCE_FLUID, .wind.z = -3, .viscosity = 10}, LR_LANE_VELOCITY, -3, 1e-3);
    lr_force far = {LR_FORCE_ATTRACT, .vector.z = -1e4, .strength = 1e8, .radius = INFINITY};
    check_force(*state, far, LR_LANE_VELOCITY, 9, 0.01);
    far.kind = LR_FORCE_BLAST, far.radius = 1e4, far.thickness = 1e3, far.strength = 1e11 * sqrt(2 * LR_PI);
    check_force(*state, far, LR_LANE_VELOCITY, 11, 0.01);
}

static void meet_regions(void **state)
{
    const lr_region regions[] = {
        {LR_REGION_PLANE, {0, 0, 5}, .b = {0, 0, 1}},
        {LR_REGION_SPHERE, {0, 0, 7}, .radius = 2},
        {LR_REGION_DISK, {0, 0, 5}, {0, 0, -1}, .radius = 1},
        {LR_REGION_TRIANGLE, {-1, -1, 5}, {0, 3, 0}, .c = {3, 0, 0}},
        {LR_REGION_RECTANGLE, {-2, -2, 5}, {0, 3, 0}, .c = {3, 0, 0}},
        {LR_REGION_BOX, {-1, -1, 5}, .b = {1, 1, 6}},
    };
    for (size_t i = 0; i < LR_COUNT_OF(regions); i++) {
        lr_force force = {LR_FORCE_BOUNCE, .resilience = 0.5, .region = regions[i]};
        check_force(*state, force, LR_LANE_VELOCITY, force.region.shape == LR_REGION_BOX ? 10 : -5, 1e-3);
        force.kind = LR_FORCE_SINK;
        check_force(*state, force, LR_LANE_POSITION, 5, 0.2);
    }
    lr_force floor = lr_default_force(LR_FORCE_BOUNCE); // Right under the source.
    check_force(*state, floor, LR_LANE_VELOCITY, 10, 1e-3);
    lr_force missed = {LR_FORCE_BOUNCE, .region = {LR_REGION_TRIANGLE, {-2, -2, 5}, {0, 3, 0}, .c = {3, 0, 0}}};
    check_force(*state, missed, LR_LANE_VELOCITY, 10, 1e-3);
}

static void trail_behind_a_moving_emitter(void **state)
{
    lr_emitter_desc desc = jet();
    desc.speed = (lr_spread){0, 0};
    lr_node *root = lr_group_create(*state), *particles = lr_add_child(root, lr_particles_create(*state, NULL));
    lr_node *mover = lr_add_child(root, lr_transform_create(*state));
    lr_add_child(mover, lr_place(lr_emitter_create(particles, &desc), lr_mat4_translation((lr_vec3){3, 0, 0})));
    lr_transform_follow(mover, lr_path_spin(*state, (lr_vec3){0, 0, 1}, 90), 1, 0);
    stage scene = show(root);
    lr_box box = box_at(&scene, 4);
    assert_near(lr_distance(box.min, (lr_vec3){-3, -3, 0}) + lr_distance(box.max, (lr_vec3){3, 0, 0}), 0, 0.1);
}

static void draw_each_shape(void **state)
{
    for (lr_particle_shape shape = 0; shape <= LR_PARTICLE_RIBBON; shape++) {
        lr_emitter_desc desc = jet();
        desc.particle.shape = shape;
        desc.particle.size[0] = desc.particle.size[1] = 2;
        desc.particle.color[0] = (lr_color){1, 0, 0, 1}, desc.particle.color[1] = (lr_color){0, 0, 1, 1};
        desc.sources = &(lr_source){.a.x = 0.25, .b.x = 0.25}, desc.source_count = 1;
        stage scene = set_up(*state, NULL, desc), copy = reloaded(&scene, "osgb");
        lr_image *picture = picture_at(&copy, 1.5);
        copy.view.backend = LR_BACKEND_GL;
        if (has_part("LARCH_OPENGL"))
            assert_true(share_differing(lr_render(copy.root, &copy.view, NULL), picture, 12) < 0.03);
        assert_near(lr_image_color_at(picture, 20, 20).b, 0.45, 0.08);
        assert_near(lr_image_color_at(picture, 20, 36).b + lr_image_color_at(picture, 26, 20).r, 0, 0);
        assert_int_equal(lr_image_color_at(picture, 22, 20).r > 0,
                         shape == LR_PARTICLE_QUAD || shape == LR_PARTICLE_RIBBON);
    }
}

static void turn_sort_and_show_tiles(void **state)
{
    lr_emitter_desc desc = jet();
    desc.tilt = desc.heading = (lr_spread){90, 90}; // Away from the eye: the youngest is the nearest.
    desc.sources = &(lr_source){.a.z = 10, .b.z = 10}, desc.source_count = 1;
    desc.particle = (lr_particle){.life = 2, {4, 4}, {{1, 1, 1, 1}, {1, 1, 1, 1}}, {1, 1}, 1, 1, {0, 0, 45}, 2, 1, 2};
    lr_image *tiles =
        lr_image_create(*state, 4, 1, LR_PIXELS_RGB, (uint8_t[]){255, 0, 0, 255, 0, 0, 0, 255, 0, 0, 255, 0});
    for (int sorted = 0; sorted < 2; sorted++) {
        lr_particles_desc look = lr_default_particles_desc();
        look.sorted = sorted;
        stage scene = set_up(*state, &look, desc);
        lr_state_set_image(lr_node_state(scene.particles), tiles);
        lr_image *front = picture_at(&scene, 1.5);
        assert_true(lr_image_color_at(front, 20, 20).r > 0.9 && lr_image_color_at(front, 29, 20).r > 0.5);
        assert_near(lr_image_color_at(front, 27, 27).r, 0, 0);
        scene.view.viewpoint.eye.y = 50;
        assert_near(lr_image_color_at(picture_at(&scene, 1.5), 20, 20).g, sorted, 0.1);
    }
}

static void presets_show_in_the_default_view(void **state)
{
    for (lr_preset_kind kind = 0; kind < LR_PRESET_DEBRIS + 1; kind++) {
        lr_preset_desc desc = lr_default_preset_desc(kind);
        stage scene = show(lr_preset_create(*state, &desc));
        scene.view.viewpoint = lr_default_viewpoint();
        scene.view.width = scene.view.height = 120;
        lr_image *picture = picture_at(&scene, kind == LR_PRESET_DEBRIS ? 0.9 : kind == LR_PRESET_EXPLOSION ? 1 : 3);
        double light = 0;
        for (int i = 0; i < 120 * 120; i++) light += lr_image_color_at(picture, i % 120, i / 120).r;
        assert_true(light > 2);
    }
}

static lr_node *load_text(lr_context *context, const char *body, lr_error *error)
{
    const char *text = formatted("#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\n%s\n", body);
    return lr_load(context, write_temporary_text("given.osgt", text), NULL, error);
}

static void reads_effects_and_checks_counts(void **state)
{
    lr_error error;
    stage smoke = show(
        load_text(*state, "osgParticle::SmokeEffect { UniqueID 1\n Position 0 0 4\n Scale 2\n Wind 1 0 0\n }", &error));
    lr_box box = box_at(&smoke, 3);
    assert_true(box.min.z > 3.9 && box.max.z > 6 && box.max.x > 1);
    assert_null(load_text(*state, "osgParticle::FireEffect { UniqueID 1\n Intensity 1e9\n }", &error));
    assert_int_equal(error.code, LR_ERROR_LIMIT);
    assert_null(load_text(*state,
                          "osgParticle::ModularEmitter { UniqueID 1\n ParticleSystem TRUE { "
                          "osgParticle::ParticleSystem { UniqueID 2 } }\n"
                          "Placer TRUE { osgParticle::CompositePlacer { UniqueID 3\n Placers 1 { "
                          "osgParticle::CompositePlacer { UniqueID 3 } } } } }",
                          &error));
    assert_contains(error.message, "placers");
}

// The number in the file is the last tile, and the emitter's program turns with its transform.
static void reads_old_templates_and_placed_programs(void **state)
{
    for (int tiled = 0; tiled < 2; tiled++) {
        const char *text = formatted(
            "osgParticle::ModularEmitter { osgParticle::ParticleSystem { UniqueID s particleTemplate { lifeTime 3 %s } "
            "}\n"
            "osgParticle::RandomRateCounter { rateRange 60 60 } osgParticle::RadialShooter { initialSpeedRange 0 0 } "
            "}\n"
            "MatrixTransform { Matrix { 0 0 1 0  0 1 0 0  -1 0 0 0  0 0 0 1 }\n"
            "osgParticle::ModularProgram { Use s osgParticle::AccelOperator { acceleration 2 0 0 } } } Geode { Use s }",
            tiled ? "textureTile 2 2 2" : "");
        stage scene = show(lr_load(*state, write_temporary_text("old.osg", text), NULL, NULL));
        assert_int_equal(lr_emitter_desc_of(scene.emitter)->particle.tiles, tiled ? 3 : 1);
        assert_near(oldest(&scene, LR_LANE_VELOCITY, 1).z, 2, 0.05);
    }
}

static void stop_when_switched_off(void **state)
{
    lr_emitter_desc desc = jet();
    lr_node *root = lr_group_create(*state), *particles = lr_add_child(root, lr_particles_create(*state, NULL));
    lr_node *valve = lr_add_child(root, lr_switch_create(*state));
    lr_release(lr_add_child(valve, lr_emitter_create(particles, &desc)));
    stage scene = show(root);
    picture_at(&scene, 0.5);
    lr_switch_set(valve, 0, false);
    picture_at(&scene, 1);
    assert_int_equal(lr_particles_count(particles), 30);
    lr_remove_child_at(valve, 0);
    picture_at(&scene, 3);
    assert_false(lr_renderer_needs_frame(scene.renderer));
}

static void a_steady_frame_allocates_nothing(void **state)
{
    (void)state;
    _Atomic size_t count = 0;
    lr_context *context = create_counting_context(1, &count);
    stage scene = set_up(context, NULL, jet());
    for (int frame = 0; frame < 400; frame++) {
        if (frame == 200) count = 0;
        scene.view.time = frame / 30.0;
        assert_true(lr_renderer_draw(scene.renderer, &scene.view, NULL));
    }
    assert_int_equal(count, 0);
    lr_context_destroy(context);
}

static void refuses_wrong_calls(void **state)
{
    stage scene = set_up(*state, NULL, jet());
    lr_emitter_desc wrong[] = {jet(), jet(), jet(), jet(), jet(), jet()};
    wrong[0].rate.max = 1e9, wrong[1].speed.min = NAN, wrong[2].particle.mass = 0, wrong[3].particle.tiles = 0;
    wrong[4].source_count = 1, wrong[5].particle.life = -1;
    for (size_t i = 0; i < LR_COUNT_OF(wrong); i++) assert_null(lr_emitter_create(scene.particles, &wrong[i]));
    assert_null(lr_emitter_create(scene.root, NULL));
    assert_contains(lr_last_error(*state).message, "not a particle system");
    assert_false(lr_emitter_set_desc(scene.root, NULL) ||
                 lr_particles_add_force(scene.particles, &(lr_force){.density = NAN}));
    assert_null(lr_preset_create(*state, &(lr_preset_desc){0}));
}

static bool build_save_and_load(lr_context *context, void *path)
{
    lr_node *fire = lr_preset_create(context, NULL);
    lr_render_desc desc = lr_default_render_desc();
    desc.backend = LR_BACKEND_CPU, desc.width = desc.height = 8, desc.time = 1;
    lr_node *copy = fire && lr_save(fire, path, NULL, NULL) ? lr_load(context, path, NULL, NULL) : NULL;
    return copy && lr_render(copy, &desc, NULL);
}

static void survives_any_allocation_failing(void **state)
{
    (void)state;
    fail_each_allocation(build_save_and_load, (void *)temporary_path("starved.osgb"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(are_born_and_die),
        CONTEXT_TEST(depend_only_on_time_and_seed),
        CONTEXT_TEST(fill_their_sources),
        CONTEXT_TEST(obey_forces),
        CONTEXT_TEST(meet_regions),
        CONTEXT_TEST(trail_behind_a_moving_emitter),
        CONTEXT_TEST(draw_each_shape),
        CONTEXT_TEST(turn_sort_and_show_tiles),
        CONTEXT_TEST(presets_show_in_the_default_view),
        CONTEXT_TEST(reads_effects_and_checks_counts),
        CONTEXT_TEST(reads_old_templates_and_placed_programs),
        CONTEXT_TEST(stop_when_switched_off),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        CONTEXT_TEST(refuses_wrong_calls),
        cmocka_unit_test(survives_any_allocation_failing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
