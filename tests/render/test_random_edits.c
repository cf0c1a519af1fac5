// After any edits, a frame that followed them gives the same draw list, and the same hits, as a fresh one.
#include "base/memory.h"
#include "base/object.h"
#include "draw_lists.h"
#include "scene/entry.h"
#include "scene/node.h"
#include <string.h>

enum { NODES = 48, STATES = 6, MESHES = 5 };

// A node's children come later in the array, so there is no cycle, and it has few, so there are few paths.
typedef struct world {
    lr_context *context;
    uint64_t seed;
    lr_node *nodes[NODES];
    lr_state *states[STATES];
    lr_mesh *meshes[MESHES];
    lr_image *image;
} world;

static lr_vec3 some_place(world *w)
{
    return (lr_vec3){between(&w->seed, -9, 9), between(&w->seed, -9, 9), between(&w->seed, -3, 3)};
}

static lr_node *some_node(world *w, size_t index)
{
    static const lr_node_kind kinds[] = {
        LR_NODE_GROUP, LR_NODE_TRANSFORM, LR_NODE_TRANSFORM, LR_NODE_TRANSFORM,      LR_NODE_SWITCH,
        LR_NODE_LOD,   LR_NODE_SEQUENCE,  LR_NODE_BILLBOARD, LR_NODE_AUTO_TRANSFORM, LR_NODE_LIGHT,
        LR_NODE_CLIP,  LR_NODE_CAMERA,    LR_NODE_PROXY,     LR_NODE_PROJECTOR};
    if (index >= NODES / 2 && roll(&w->seed, 4)) return lr_mesh_node_create(w->meshes[roll(&w->seed, MESHES)]);
    return lr_node_create(w->context, index ? kinds[roll(&w->seed, LR_COUNT_OF(kinds))] : LR_NODE_GROUP, NULL);
}

static void edit_state(world *w, lr_state *state)
{
    switch (roll(&w->seed, 6)) {
    case 0: lr_state_set_color(state, (lr_color){(float)roll(&w->seed, 3) / 2, 1, 1, 1}); break;
    case 1: lr_state_set_bin(state, (int)roll(&w->seed, 3) - 1, roll(&w->seed, 4)); break;
    case 2: lr_state_unset(state, LR_SETTING_BIN, 0); break;
    case 3: lr_state_enable(state, LR_MODE_BLEND, roll(&w->seed, 2)); break;
    case 4: lr_state_set_image(state, w->image); break;
    default: lr_state_set_priority(state, LR_SETTING_COUNT, 0, (int)roll(&w->seed, 4) * 2);
    }
}

static void edit_mesh(world *w, lr_mesh *mesh)
{
    double size = between(&w->seed, 0.01, 2), corners[12] = {0, 0, 0, size, 0, 0, size, size, 0, 0, size, 1};
    float floats[12];
    for (int i = 0; i < 12; i++) floats[i] = (float)corners[i];
    switch (roll(&w->seed, 5)) {
    case 0: lr_mesh_set_array(mesh, LR_POSITION, (lr_array){corners, 4, 3, .type = LR_DOUBLE}); break;
    case 1: lr_mesh_clear_primitives(mesh); break;
    case 2: lr_mesh_add(mesh, roll(&w->seed, 3) ? LR_TRIANGLE_FAN : LR_LINES, NULL, 4); break;
    default: lr_mesh_set_floats(mesh, LR_POSITION, floats, 4, 3);
    }
}

static void edit_transform(world *w, lr_node *node)
{
    lr_path_key keys[2] = {{0, lr_default_pose()}, {3, lr_default_pose()}};
    keys[1].pose.position = some_place(w);
    lr_path *path = lr_path_create(w->context, keys, 2, LR_LOOP_SWING);
    switch (roll(&w->seed, 8)) {
    case 0: lr_transform_follow(node, path, 1, 0); break;
    case 1: lr_transform_follow(node, NULL, 1, 0); break;
    case 2: lr_transform_set_absolute(node, roll(&w->seed, 4) == 0); break;
    case 3: lr_transform_set_rotation(node, lr_quat_from_axis(some_place(w), 40)); break;
    default: lr_transform_set_position(node, some_place(w));
    }
    lr_release(path);
}

static void edit_desc(world *w, lr_node *node)
{
    lr_light_desc light = lr_default_light_desc();
    lr_camera_desc camera = lr_default_camera_desc();
    lr_proxy_desc proxy = {"", roll(&w->seed, 3), roll(&w->seed, 2), {some_place(w), 4}};
    lr_clip_desc clip = {.planes = {{1, 0, 0, 5}}, .used = 1, .scope = roll(&w->seed, 3)};
    lr_lod_desc lod = {roll(&w->seed, 2), roll(&w->seed, 3), {some_place(w), 5}, false};
    light.scope = roll(&w->seed, 3);
    light.number = (int)roll(&w->seed, 2);
    light.shadows = roll(&w->seed, 4) == 0;
    camera.order = roll(&w->seed, 3);
    camera.absolute = false;
    camera.view = lr_mat4_translation(some_place(w));
    const void *descs[] = {[LR_NODE_LIGHT] = &light,
                           [LR_NODE_CAMERA] = &camera,
                           [LR_NODE_PROXY] = &proxy,
                           [LR_NODE_CLIP] = &clip,
                           [LR_NODE_LOD] = &lod};
    if (descs[lr_node_kind_of(node)])
        assert_true(lr_node_set_desc(node, lr_node_kind_of(node), descs[lr_node_kind_of(node)]));
}

static void edit_by_kind(world *w, lr_node *node)
{
    size_t child = roll(&w->seed, (uint32_t)lr_child_count(node));
    switch (lr_node_kind_of(node)) {
    case LR_NODE_MESH: lr_node_set_mesh(node, w->meshes[roll(&w->seed, MESHES)]); break;
    case LR_NODE_TRANSFORM: edit_transform(w, node); break;
    case LR_NODE_SWITCH: lr_switch_set(node, child, roll(&w->seed, 3)); break;
    case LR_NODE_BILLBOARD: lr_billboard_set_position(node, child, some_place(w)); break;
    case LR_NODE_LOD: lr_lod_set_range(node, child, between(&w->seed, 0, 20), between(&w->seed, 20, 50)); break;
    default: break;
    }
    if (roll(&w->seed, 2)) edit_desc(w, node);
}

static void edit(world *w)
{
    uint32_t index = roll(&w->seed, roll(&w->seed, 2) ? NODES - 1 : 8);
    lr_node *node = w->nodes[index];
    uint32_t children = (uint32_t)lr_child_count(node);
    switch (roll(&w->seed, 12)) {
    case 0:
    case 1:
    case 2:
        if (children < (index ? 3 : 8))
            lr_insert_child(node, roll(&w->seed, children + 1),
                            w->nodes[index + 1 + roll(&w->seed, NODES - 1 - index)]);
        break;
    case 3: lr_remove_child_at(node, roll(&w->seed, 2 * children)); break;
    case 4: lr_node_set_state(node, roll(&w->seed, 3) ? w->states[roll(&w->seed, STATES)] : NULL); break;
    case 5: edit_state(w, w->states[roll(&w->seed, STATES)]); break;
    case 6: edit_mesh(w, w->meshes[roll(&w->seed, MESHES)]); break;
    case 7:
        lr_node_set_mask(node, roll(&w->seed, 2) ? UINT32_MAX : index ? roll(&w->seed, 8) : 1);
        lr_node_set_culling(node, roll(&w->seed, 4));
        break;
    case 8:
        if (index == 0) break;
        lr_release(node);
        w->nodes[index] = some_node(w, index);
        break;
    default: edit_by_kind(w, node);
    }
}

static void assert_same_draw(const lr_mesh_draw *a, const lr_mesh_draw *b)
{
    assert_int_equal(a->first_instance, b->first_instance);
    assert_int_equal(a->instance_count, b->instance_count);
    assert_int_equal(a->part, b->part);
    assert_int_equal(a->mesh->geometry->part_count, b->mesh->geometry->part_count);
    assert_memory_equal(a->mesh->geometry->box_max, b->mesh->geometry->box_max, 3 * sizeof(float));
}

static void assert_same_environment(const lr_environment *a, const lr_environment *b)
{
    lr_environment_key keys[2] = {lr_environment_key_of(a), lr_environment_key_of(b)};
    assert_memory_equal(&keys[0], &keys[1], sizeof *keys);
    assert_memory_equal(a->planes, b->planes, sizeof a->planes);
    assert_memory_equal(&a->lights[0].position, &b->lights[0].position, sizeof(lr_vec4));
}

// A pipeline's own material is a mere example, so its values are compared in the table.
static void assert_same_settings(const lr_settings *a, const lr_settings *b)
{
    assert_int_equal(a->count, b->count);
    for (uint32_t i = 0; i < a->count; i++)
        assert_true(a->entries[i] == lr_settings_material(a) || lr_entries_equal(a->entries[i], b->entries[i]));
}

static const lr_material_row *material_of(const lr_draw_list *list, const lr_batch *batch, size_t instance)
{
    uint32_t row = list->states[batch->state].material;
    return &list->materials.rows[row ? row : list->material_rows[instance]];
}

static void assert_same_batch(const fixture *both[2], const lr_draw_list *a, const lr_draw_list *b, const lr_batch *x,
                              const lr_batch *y)
{
    const lr_batch_state *states[2] = {&a->states[x->state], &b->states[y->state]};
    assert_same_settings(&states[0]->pipeline->pipeline->settings, &states[1]->pipeline->pipeline->settings);
    assert_same_environment(&states[0]->environment->values, &states[1]->environment->values);
    assert_int_equal(x->draw_count, y->draw_count);
    for (size_t i = 0; i < x->draw_count; i++) {
        const lr_mesh_draw *draw = &a->draws[x->first_draw + i];
        assert_same_draw(draw, &b->draws[y->first_draw + i]);
        for (size_t k = draw->first_instance; k < draw->first_instance + draw->instance_count; k++) {
            assert_ptr_equal(node_of(both[0], a, k), node_of(both[1], b, k));
            assert_memory_equal(&a->instances[k], &b->instances[k], sizeof(lr_instance));
            assert_memory_equal(material_of(a, x, k), material_of(b, y, k), sizeof(lr_material_row));
        }
    }
}

static void assert_same_list(const fixture *both[2], const lr_draw_list *a, const lr_draw_list *b)
{
    assert_int_equal(a->pass_count, b->pass_count);
    assert_int_equal(a->instance_count, b->instance_count);
    for (size_t p = 0; p < a->pass_count; p++) {
        const lr_pass *passes[2] = {&a->passes[p], &b->passes[p]};
        // Shadow maps, and the casters in each, come in no set order.
        if (passes[0]->target.depth && passes[1]->target.depth) continue;
        assert_memory_equal(&passes[0]->projection, &passes[1]->projection, sizeof(lr_mat4));
        assert_int_equal(passes[0]->batch_count, passes[1]->batch_count);
        for (size_t i = 0; i < passes[0]->batch_count; i++)
            assert_same_batch(both, a, b, &a->batches[passes[0]->first_batch + i],
                              &b->batches[passes[1]->first_batch + i]);
    }
}

// Returns how many instances were compared.
static size_t compare_with_fresh(world *w, fixture *f, counting_backend *backend, double time)
{
    f->view = view_from(between(&w->seed, 5, 40));
    f->view.params.mask = roll(&w->seed, 2) ? UINT32_MAX : 3;
    fixture *fresh = open_fixture(f->root, f->view, NULL);
    const lr_draw_list *list = build_at(f, time);
    count_records(backend, list);
    assert_same_list((const fixture *[]){f, fresh}, list, build_at(fresh, time));
    const lr_compiled *scenes[2] = {lr_frame_scene(f->frame), lr_frame_scene(fresh->frame)};
    assert_int_equal(scenes[0]->draw_instances.used, scenes[1]->draw_instances.used);
    assert_int_equal(scenes[0]->meshes.used, scenes[1]->meshes.used);
    assert_int_equal(scenes[0]->resolved_states.used, scenes[1]->resolved_states.used);
    assert_int_equal(scenes[0]->materials.used, scenes[1]->materials.used);
    for (int i = 0; i < 8; i++) {
        double x = between(&w->seed, 60, 140), y = between(&w->seed, 60, 140);
        lr_hit hits[2];
        assert_true(lr_frame_pick_pixel(f->frame, x, y, &hits[0], NULL) &&
                    lr_frame_pick_pixel(fresh->frame, x, y, &hits[1], NULL));
        assert_near(hits[0].fraction, hits[1].fraction, 1e-12);
    }
    close_fixture(fresh);
    return list->instance_count;
}

static size_t run_world(lr_context *context, uint64_t seed)
{
    world w = {context, seed, .image = lr_image_create(context, 2, 2, LR_PIXELS_RGB, NULL)};
    for (size_t i = 0; i < MESHES; i++) w.meshes[i] = square_mesh(context, 1);
    for (size_t i = 0; i < STATES; i++) w.states[i] = lr_state_create(context);
    for (size_t i = 0; i < NODES; i++) w.nodes[i] = some_node(&w, i);
    counting_backend backend = make_counting_backend();
    fixture *f = open_fixture(w.nodes[0], view_from(0), &backend.base);
    size_t compared = 0;
    for (int step = 0; step < 100; step++) {
        for (uint32_t count = step ? 1 + roll(&w.seed, 12) : 600; count > 0; count--) edit(&w);
        compared += compare_with_fresh(&w, f, &backend, floor(step / 2.0) * 0.7);
    }
    close_fixture(f);
    assert_int_equal(backend.meshes | backend.textures | backend.pipelines, 0);
    for (size_t i = 0; i < NODES; i++) lr_release(w.nodes[i]);
    for (size_t i = 0; i < STATES; i++) lr_release(w.states[i]);
    for (size_t i = 0; i < MESHES; i++) lr_release(w.meshes[i]);
    lr_release(w.image);
    assert_int_equal(lr_living_objects(context), 0);
    return compared;
}

static void edited_frame_equals_fresh_frame(void **state)
{
    size_t compared = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) compared += run_world(*state, seed);
    assert_true(compared > 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CONTEXT_TEST(edited_frame_equals_fresh_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
