// Passes that cover a viewport with one of the programs in shading/screen.c.
#include "view/planner.h"

static lr_pipeline *create_pipeline(lr_planner *planner, lr_part_layout layout, const lr_environment_key *key)
{
    lr_state *state = lr_state_create(planner->context);
    lr_pipeline *pipeline = NULL;
    if (lr_state_enable(state, LR_MODE_DEPTH_TEST, false))
        pipeline =
            lr_pipeline_create(&planner->programs, &(lr_pipeline_desc){&state->settings, layout, .environment = *key});
    lr_release(state);
    return pipeline;
}

static lr_pipeline_record *find_pipeline(lr_planner *planner, lr_part_layout layout, const lr_environment *environment)
{
    const lr_environment_key key = lr_environment_key_of(environment);
    lr_map_value *entry =
        lr_dictionary_insert(planner->context, &planner->screen_pipelines, (lr_bytes_key){&key, sizeof key, 0});
    if (!entry ||
        (!entry->pointer && !(entry->pointer = lr_allocate_zeroed(planner->context, 1, sizeof(lr_pipeline_record)))))
        return NULL;
    lr_pipeline_record *record = entry->pointer;
    if (!record->pipeline) record->pipeline = create_pipeline(planner, layout, &key);
    return record->pipeline ? record : NULL;
}

bool lr_add_screen_pass(lr_planner *planner, lr_view_state *view, lr_pass pass, const lr_environment_record *inputs)
{
    static const float corners[] = {-1, -1, 0, 3, -1, 0, -1, 3, 0, 0, 0, 0, 0}; // With the slack of a stream.
    lr_environment_record *environment = lr_arena_allocate(&view->arena, 1, sizeof *environment);
    lr_mesh_record *mesh = lr_arena_allocate(&view->arena, 1, sizeof *mesh);
    const lr_geometry *triangle = lr_geometry_of_corners(LR_TOPOLOGY_TRIANGLES, corners, NULL, 3, &view->arena);
    if (!environment || !mesh || !triangle) return false;
    *environment = *inputs;
    *mesh = (lr_mesh_record){triangle, .version = 1, .layout_version = 1, .transient = true};
    pass.outputs = environment->values.outputs = 1u << LR_OUTPUT_COLOR;
    pass.greatest_w = 0;
    pass.projection = pass.view = lr_mat4_identity();
    const lr_part_layout layout = {triangle->present, .topology = LR_TOPOLOGY_TRIANGLES};
    const lr_batch_state state = {find_pipeline(planner, layout, &environment->values), environment, 0};
    return lr_add_pass(planner, &pass) && lr_add_lone_batch(planner, state, mesh);
}

void lr_free_screen_pipelines(lr_planner *planner)
{
    for (const lr_dictionary_entry *entry = planner->screen_pipelines.first; entry; entry = entry->next) {
        lr_pipeline_record *record = entry->value.pointer;
        if (!record) continue;
        if (record->resident) planner->backend->type->forget_pipeline(planner->backend, record);
        lr_pipeline_free(planner->context, record->pipeline);
        lr_free(planner->context, record);
    }
    lr_dictionary_free(planner->context, &planner->screen_pipelines);
}
