// Programs are shared by structure, are well formed, and hold no more than they need.
#include "shading/shading.h"
#include "support/support.h"
#include <larch/image.h>

static const uint32_t usual = 1u << LR_POSITION | 1u << LR_NORMAL | 1u << LR_TEXCOORD0;

static lr_pipeline *create(lr_program_cache *cache, const lr_state *state, uint32_t present,
                           const lr_environment *environment)
{
    lr_pipeline_desc desc = {.settings = &state->settings,
                             .layout = {present, .topology = LR_TOPOLOGY_TRIANGLES},
                             .environment.outputs = 1u << LR_OUTPUT_COLOR};
    if (environment) desc.environment = lr_environment_key_of(environment);
    return lr_pipeline_create(cache, &desc);
}

// Leaves out inputs, which cost a load at most.
static int arithmetic_in(const lr_program *program, lr_rate rate)
{
    int count = 0;
    for (size_t i = program->starts[rate]; i < program->starts[rate + 1]; i++)
        count += program->instructions[i].op >= LR_OP_ADD;
    return count;
}

static void check_form(const lr_program *program)
{
    for (lr_value i = 0; i < program->starts[LR_RATE_COUNT]; i++) {
        const lr_instruction *instruction = &program->instructions[i];
        bool crosses = instruction->op >= LR_OP_INTERPOLATE && instruction->op <= LR_OP_DY;
        for (int k = 0; k < 3 && instruction->operands[k] != LR_NO_VALUE; k++) {
            lr_value operand = instruction->operands[k];
            assert_true(operand < i);
            assert_int_equal(crosses,
                             lr_rate_of(program, i) == LR_RATE_PIXEL && lr_rate_of(program, operand) == LR_RATE_VERTEX);
        }
    }
    for (int i = 0; i < 4; i++) assert_int_not_equal(lr_rate_of(program, program->color[i]), LR_RATE_VERTEX);
}

static void many_materials_share_one_short_program(void **state)
{
    lr_program_cache cache = {.context = *state};
    lr_state *paint = lr_state_create(*state);
    lr_state_enable(paint, LR_MODE_NORMALIZE, false);
    for (int i = 0; i < 1000; i++) {
        lr_material material = {.diffuse = {(float)i / 1000, 1, 0, 1}, .ambient = {1, 1, 1, 1}};
        lr_state_set_material(paint, &material);
        lr_pipeline *pipeline = create(&cache, paint, usual, NULL);
        assert_true(pipeline->plain);
        // A dot product, its clamp, and a multiply-add and a clamp for each channel.
        assert_int_equal(arithmetic_in(pipeline->program, LR_RATE_VERTEX), 3 + 1 + 6);
        assert_int_equal(arithmetic_in(pipeline->program, LR_RATE_PIXEL), 0);
        assert_int_equal(pipeline->program->attributes, 1u << LR_NORMAL);
        lr_pipeline_free(*state, pipeline);
    }
    assert_int_equal(cache.programs.count, 1);
    lr_program_cache_free(&cache);
}

static void an_unlit_colour_is_found_once_for_a_batch(void **state)
{
    lr_program_cache cache = {.context = *state};
    lr_state *paint = lr_state_create(*state);
    lr_state_set_color(paint, (lr_color){0.25f, 2, 0, 1});
    lr_state_enable(paint, LR_MODE_LIGHTING, false);
    lr_pipeline *pipeline = create(&cache, paint, usual, NULL);
    float values[LR_MAX_VALUES];
    lr_material_row material = lr_material_row_of(&paint->settings);
    lr_pipeline_evaluate(pipeline, &(lr_environment){0}, &material, NULL, values);
    assert_int_equal(lr_program_size(pipeline->program), pipeline->program->starts[LR_RATE_INSTANCE]);
    assert_near(values[pipeline->program->color[0]], 0.25, 0);
    assert_near(values[pipeline->program->color[1]], 1, 0);
    lr_pipeline_free(*state, pipeline);
    lr_program_cache_free(&cache);
}

static void a_shadow_caster_keeps_only_its_alpha_test(void **state)
{
    lr_program_cache cache = {.context = *state};
    lr_state *leaf = lr_state_create(*state);
    lr_environment shadow_pass = {.outputs = 0};
    lr_state_set_image(leaf, lr_image_create(*state, 1, 1, LR_PIXELS_RGBA, NULL));
    lr_pipeline *solid = create(&cache, leaf, usual, &shadow_pass);
    assert_true(solid->plain && !solid->sampler_count && !solid->program->attributes);
    lr_state_set_alpha_test(leaf, LR_GREATER, 0.5f);
    lr_pipeline *cut = create(&cache, leaf, usual, &shadow_pass);
    assert_true(cut->program->keep != LR_NO_VALUE && !cut->plain && !cut->order_matters);
    for (size_t i = 0; i < lr_program_size(cut->program); i++)
        if (cut->program->instructions[i].op == LR_OP_CHANNEL)
            assert_int_equal(cut->program->instructions[i].component, 3);
    assert_int_equal(cut->program->lookup_count, 1);
    lr_pipeline_free(*state, solid);
    lr_pipeline_free(*state, cut);
    lr_program_cache_free(&cache);
}

static bool set_everything(lr_state *all, lr_environment *environment)
{
    lr_texture texture = lr_default_texture(lr_image_create(lr_context_of(all), 1, 1, LR_PIXELS_RGBA, NULL));
    lr_texture_env env = lr_default_texture_env();
    lr_mat4 matrix;
    for (int i = 0; i < 16; i++) matrix.m[i] = i + 1;
    texture.kind = LR_TEXTURE_3D;
    env.mode = LR_ENV_COMBINE;
    env.rgb.function = env.alpha.function = LR_COMBINE_INTERPOLATE;
    *environment = (lr_environment){255, 255,        255,        LR_MAX_PBR_LIGHTS - LR_MAX_LIGHTS,     255,
                                    255, UINT16_MAX, UINT16_MAX, .outputs = (1u << LR_OUTPUT_COUNT) - 1};
    for (int n = 0; n < LR_MAX_PBR_LIGHTS; n++) {
        environment->lights[n] = (lr_light){{1, 1, 1, 1}, .ambient.r = 1, .specular.r = 1, .range = 1};
        environment->shadows[n % LR_MAX_LIGHTS].kind = LR_SHADOW_MANY_CASCADES | LR_SHADOW_SOFT;
    }
    bool set = lr_state_set_light_model(all, &(lr_light_model){.two_sided = true, .local_viewer = true}) &&
               lr_state_set_color(all, (lr_color){1, 0, 0, 1}) && lr_state_set_fog(all, NULL);
    for (int n = 0; n < LR_MAX_TEXTURE_UNITS; n++) {
        environment->projectors[n] = (lr_texgen){.mode = LR_TEXGEN_EYE_LINEAR, .forward_only = true};
        set = set && lr_state_set_texture(all, n, &texture) && lr_state_set_texture_env(all, n, &env) &&
              lr_state_set_texture_matrix(all, n, matrix);
    }
    return set;
}

static void the_largest_states_fit(void **state)
{
    lr_program_cache cache = {.context = *state};
    lr_state *all = lr_state_create(*state);
    lr_environment environment;
    assert_true(set_everything(all, &environment));
    lr_pbr_layers layers = lr_default_pbr_layers();
    layers.clearcoat = layers.anisotropy = layers.iridescence = layers.transmission = layers.sheen_color.r = 0.5f;
    assert_true(lr_state_set(all, LR_SETTING_PBR_LAYERS, 0, &layers));
    for (int variant = 0; variant < 4; variant++) {
        if (variant == 2) lr_state_set_pbr_material(all, NULL);
        environment.view.darkening = variant % 2 ? 0 : LR_DARKEN_BY_OCCLUSION;
        environment.view.peeling = variant % 2 ? LR_PEEL_COLORS : LR_NO_PEELING;
        lr_pipeline *pipeline = create(&cache, all, UINT32_MAX, &environment);
        assert_non_null(pipeline);
        check_form(pipeline->program);
        lr_pipeline_free(*state, pipeline);
    }
    lr_program_cache_free(&cache);
}

static bool create_one(lr_context *context, void *user)
{
    (void)user;
    lr_program_cache cache = {.context = context};
    lr_state *paint = lr_state_create(context);
    lr_pipeline *pipeline = lr_state_set_fog(paint, NULL) ? create(&cache, paint, usual, NULL) : NULL;
    bool made = pipeline;
    lr_pipeline_free(context, pipeline);
    lr_program_cache_free(&cache);
    return made;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(create_one, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(many_materials_share_one_short_program),
        CONTEXT_TEST(an_unlit_colour_is_found_once_for_a_batch),
        CONTEXT_TEST(a_shadow_caster_keeps_only_its_alpha_test),
        CONTEXT_TEST(the_largest_states_fit),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
