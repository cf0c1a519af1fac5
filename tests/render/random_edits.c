// See random_edits.h. An edit that does not apply, such as to a child that is not there, is refused and does nothing.
#include "random_edits.h"

#include "base/memory.h"
#include "scene/node.h"

static uint32_t below(random_graph *g, size_t limit) { return roll(&g->seed, (uint32_t)limit); }
static bool one_in(random_graph *g, uint32_t odds) { return below(g, odds) == 0; }
static lr_color some_color(random_graph *g) { return (lr_color){(float)below(g, 200) / 199, 0.8f, 0.4f, 0.7f}; }

static lr_vec3 some_place(random_graph *g)
{
    const double x = between(&g->seed, -9, 9), y = between(&g->seed, -9, 9);
    return (lr_vec3){x, y, between(&g->seed, -3, 3)};
}

static lr_node *some_node(random_graph *g, size_t index)
{
    static const lr_node_kind kinds[] = {
        LR_NODE_GROUP, LR_NODE_TRANSFORM, LR_NODE_TRANSFORM, LR_NODE_TRANSFORM,      LR_NODE_SWITCH,
        LR_NODE_LOD,   LR_NODE_SEQUENCE,  LR_NODE_BILLBOARD, LR_NODE_AUTO_TRANSFORM, LR_NODE_LIGHT,
        LR_NODE_CLIP,  LR_NODE_CAMERA,    LR_NODE_PROXY,     LR_NODE_PROJECTOR,      LR_NODE_CLEAR};
    if (index >= NODES / 2 && !one_in(g, 4)) return lr_mesh_node_create(g->meshes[below(g, MESHES)]);
    const lr_node_kind kind = index ? kinds[below(g, LR_COUNT_OF(kinds))] : LR_NODE_GROUP;
    return kind == LR_NODE_CLEAR ? lr_background_create(g->context, some_color(g))
                                 : lr_node_create(g->context, kind, NULL);
}

static void edit_state(random_graph *g, lr_state *state)
{
    lr_pbr_material physical = lr_default_pbr_material();
    physical.base_color = some_color(g);
    const int bin = (int)below(g, 3) - 1;
    switch (below(g, 15)) {
    case 0: lr_state_set_color(state, (lr_color){(float)below(g, 3) / 2, 1, 1, 1}); break;
    case 1: lr_state_set_color(state, some_color(g)); break;
    case 2: lr_state_set_pbr_material(state, &physical); break;
    case 3: lr_state_unset(state, one_in(g, 4) ? LR_SETTING_MATERIAL : LR_SETTING_PBR, 0); break;
    case 4: lr_state_set_bin(state, bin, below(g, 4)); break;
    case 5: lr_state_unset(state, LR_SETTING_BIN, 0); break;
    case 6: lr_state_enable(state, LR_MODE_BLEND, one_in(g, 2)); break;
    case 7: lr_state_enable(state, LR_MODE_LIGHTING, one_in(g, 2)); break;
    case 8: lr_state_enable(state, LR_MODE_CAST_SHADOW, one_in(g, 2)); break;
    case 9: lr_state_set_image(state, g->image); break;
    case 10: lr_state_unset(state, LR_SETTING_TEXTURE, 0); break;
    case 11: lr_state_set_float(state, "weight", bin); break;
    case 12: ((uint8_t *)lr_image_edit(g->image))[bin + 1] = (uint8_t)below(g, 256); break;
    default: lr_state_set_priority(state, LR_SETTING_COUNT, 0, (int)below(g, 4) * 2);
    }
}

// The squares lose and regain their colours in runs, so the number of materials passes the table's threshold both ways.
static void edit_palette(random_graph *g)
{
    const size_t colored = below(g, 2 * PALETTE);
    if (one_in(g, 2)) {
        lr_state_set_color(lr_node_state(lr_child(g->palette, colored / 2)), some_color(g));
        return;
    }
    for (size_t i = 0; i < PALETTE; i++) {
        lr_node *square = lr_child(g->palette, i);
        if (i >= colored)
            lr_node_set_state(square, NULL);
        else if (!lr_node_peek_state(square))
            lr_state_set_color(lr_node_state(square), some_color(g));
    }
}

static void edit_mesh(random_graph *g, lr_mesh *mesh)
{
    double size = between(&g->seed, 0.01, 2), corners[12] = {0, 0, 0, size, 0, 0, size, size, 0, 0, size, 1};
    float floats[12];
    for (int i = 0; i < 12; i++) floats[i] = (float)corners[i];
    switch (below(g, 12)) {
    case 0: lr_mesh_set_array(mesh, LR_POSITION, (lr_array){corners, 4, 3, .type = LR_DOUBLE}); break;
    case 1: one_in(g, 3) ? lr_mesh_clear(mesh) : lr_mesh_clear_primitives(mesh); break;
    case 2:
    case 3:
    case 4: lr_mesh_add(mesh, one_in(g, 3) ? LR_LINES : LR_TRIANGLE_FAN, NULL, 4); break;
    case 5: lr_mesh_set_color(mesh, some_color(g)); break;
    case 6: lr_mesh_set_floats(mesh, one_in(g, 2) ? LR_NORMAL : LR_TEXCOORD0, floats, 4, 3); break;
    case 7: lr_mesh_set_array(mesh, one_in(g, 2) ? LR_NORMAL : LR_COLOR, (lr_array){0}); break;
    case 8: lr_node_set_morph_weight(g->morphing, 0, (float)size); break;
    default: lr_mesh_set_floats(mesh, LR_POSITION, floats, 4, 3);
    }
}

static void edit_transform(random_graph *g, lr_node *node)
{
    const lr_vec3 place = some_place(g), scale = {one_in(g, 4) ? -1 : 1, 1.5, 1};
    lr_path_key keys[2] = {{0, lr_default_pose()}, {3, lr_default_pose()}};
    keys[1].pose.position = place;
    lr_path *path = lr_path_create(g->context, keys, 2, one_in(g, 3) ? LR_LOOP_ONCE : LR_LOOP_SWING);
    switch (below(g, 10)) {
    case 0: lr_transform_follow(node, path, 1, 0); break;
    case 1: lr_transform_follow(node, NULL, 1, 0); break;
    case 2: lr_transform_set_absolute(node, one_in(g, 4)); break;
    case 3: lr_transform_set_rotation(node, lr_quat_from_axis(place, 40)); break;
    case 4: lr_transform_set_scale(node, scale); break;
    case 5: lr_transform_set_pivot(node, lr_vec3_scale(place, 0.2)); break;
    case 6: lr_transform_set_matrix(node, lr_mat4_translation(place)); break;
    case 7: lr_transform_set_pose(node, keys[1].pose); break;
    default: lr_transform_set_position(node, place);
    }
    lr_release(path);
}

static void edit_light(random_graph *g, lr_node *node)
{
    lr_light_desc desc = lr_default_light_desc();
    const lr_vec3 place = some_place(g);
    desc.light.position = (lr_vec4){place.x, place.y, 9, below(g, 2)};
    desc.light.diffuse = some_color(g);
    desc.scope = below(g, 3);
    desc.number = (int)below(g, 2);
    desc.absolute = one_in(g, 4);
    desc.shadows = one_in(g, 4);
    assert_true(lr_node_set_desc(node, LR_NODE_LIGHT, &desc));
}

// No state shows the target, since it keeps what earlier frames drew.
static void edit_camera(random_graph *g, lr_node *node)
{
    lr_camera_desc desc = lr_default_camera_desc();
    desc.order = below(g, 3);
    desc.order_number = (int)below(g, 2);
    desc.pixels = desc.absolute = one_in(g, 6);
    desc.view = lr_mat4_translation(some_place(g));
    if (one_in(g, 4)) desc.viewport = (lr_rect){10, 20, 90, 70};
    if (one_in(g, 4)) desc.mask = 5;
    if (one_in(g, 4) && desc.order != LR_CAMERA_NESTED) desc.color_image = g->target;
    assert_true(lr_node_set_desc(node, LR_NODE_CAMERA, &desc));
}

static void edit_desc(random_graph *g, lr_node *node)
{
    const lr_vec3 place = some_place(g);
    const uint32_t of_two = below(g, 2), of_three = below(g, 3);
    lr_auto_transform_desc facing = lr_default_auto_transform_desc();
    facing.pose.position = place;
    facing.rotation = of_three;
    lr_projector_desc projector = lr_default_projector_desc();
    projector.unit = (int)of_two;
    projector.scope = of_three;
    const void *descs[] = {
        [LR_NODE_LOD] = &(lr_lod_desc){of_two, of_three, {place, 5}, false},
        [LR_NODE_SEQUENCE] =
            &(lr_sequence_desc){LR_LOOP_SWING, 0, -1, -1, (int)of_two - 1, 1 + of_two, of_three, false},
        [LR_NODE_BILLBOARD] = &(lr_billboard_desc){of_three, {0, 1, 0}, {0, 0, 1}},
        [LR_NODE_AUTO_TRANSFORM] = &facing,
        [LR_NODE_PROXY] = &(lr_proxy_desc){"", of_three, of_two, {place, 4}},
        [LR_NODE_PROJECTOR] = &projector,
        [LR_NODE_CLIP] = &(lr_clip_desc){.planes = {{1, 0, 0, 5 + place.z}}, .used = 1u << of_two, .scope = of_three},
        [LR_NODE_CLEAR] = &(lr_clear_desc){{0, 0, (float)of_two, 1}, LR_CLEAR_COLOR | LR_CLEAR_DEPTH}};
    const lr_node_kind kind = lr_node_kind_of(node);
    if (descs[kind]) assert_true(lr_node_set_desc(node, kind, descs[kind]));
}

static void edit_by_kind(random_graph *g, lr_node *node)
{
    const size_t child = below(g, lr_child_count(node));
    const double near = between(&g->seed, 0, 20);
    switch (lr_node_kind_of(node)) {
    case LR_NODE_MESH: lr_node_set_mesh(node, g->meshes[below(g, MESHES)]); return;
    case LR_NODE_TRANSFORM: edit_transform(g, node); return;
    case LR_NODE_LIGHT: edit_light(g, node); return;
    case LR_NODE_CAMERA: edit_camera(g, node); return;
    case LR_NODE_SWITCH:
        one_in(g, 4) ? lr_switch_select(node, child) : lr_switch_set(node, child, !one_in(g, 3));
        break;
    case LR_NODE_SEQUENCE: lr_sequence_set_seconds(node, child, 0.5 + near / 10); break;
    case LR_NODE_BILLBOARD: lr_billboard_set_position(node, child, some_place(g)); break;
    case LR_NODE_LOD: lr_lod_set_range(node, child, near, between(&g->seed, 20, 50)); break;
    default: break;
    }
    if (one_in(g, 2)) edit_desc(g, node);
}

// The child may have other parents already, or be a child of this one.
static bool give_child(random_graph *g, size_t index, lr_node *child)
{
    lr_node *parent = g->nodes[index];
    const size_t count = lr_child_count(parent);
    if (count >= (index ? 3 : 8)) return false;
    if (lr_node_kind_of(parent) == LR_NODE_LOD && one_in(g, 2))
        return lr_lod_add(parent, child, 0, between(&g->seed, 10, 50));
    return lr_insert_child(parent, below(g, count + 1), child);
}

static lr_node *later_node(random_graph *g, size_t index)
{
    if (one_in(g, 16)) return one_in(g, 2) ? g->palette : g->morphing;
    return g->nodes[index + 1 + below(g, NODES - 1 - index)];
}

static void reparent_a_child(random_graph *g, size_t index)
{
    lr_node *parent = g->nodes[index], *child = lr_retain(lr_child(parent, below(g, lr_child_count(parent))));
    if (child && lr_remove_child(parent, child)) give_child(g, below(g, index + 1), child);
    lr_release(child);
}

static void do_nothing(lr_node *node, double time, void *user) { (void)node, (void)time, (void)user; }

static void edit_once(random_graph *g)
{
    const uint32_t index = below(g, one_in(g, 2) ? NODES - 1 : 8);
    lr_node *node = g->nodes[index];
    switch (below(g, 18)) {
    case 0:
    case 1:
    case 2:
    case 3: give_child(g, index, later_node(g, index)); break;
    case 4: lr_remove_child_at(node, below(g, 2 * lr_child_count(node))); break;
    case 5: reparent_a_child(g, index); break;
    case 6: lr_node_set_state(node, one_in(g, 3) ? NULL : g->states[below(g, STATES)]); break;
    case 7: edit_state(g, g->states[below(g, STATES)]); break;
    case 8: edit_state(g, lr_node_state(node)); break;
    case 9: edit_palette(g); break;
    case 10: edit_mesh(g, g->meshes[below(g, MESHES)]); break;
    case 11:
        lr_node_set_mask(node, one_in(g, 2) ? UINT32_MAX : index ? below(g, 8) : 1);
        lr_node_set_culling(node, !one_in(g, 4));
        break;
    case 12: lr_node_on_update(node, one_in(g, 3) ? do_nothing : NULL, NULL); break;
    case 13:
        if (index == 0) break;
        lr_release(node);
        g->nodes[index] = some_node(g, index);
        break;
    default: edit_by_kind(g, node);
    }
}

void edit_at_random(random_graph *g)
{
    for (uint32_t count = 1 + below(g, 12); count > 0; count--) edit_once(g);
}

test_view random_view(random_graph *g)
{
    test_view view = view_from(between(&g->seed, 5, 40));
    if (one_in(g, 2)) view.params.mask = 3;
    if (one_in(g, 4)) view.params.lod_scale = 2;
    lr_overrides *overrides = &view.params.overrides;
    switch (below(g, 15)) {
    case 0: overrides->polygon_mode = LR_POLYGON_LINES; break;
    case 1: overrides->no_lighting = true; break;
    case 2: overrides->no_textures = true; break;
    case 3: overrides->no_headlight = true; break;
    case 4: overrides->shadows = true; break;
    default: break;
    }
    return view;
}

random_graph create_random_graph(lr_context *context, uint64_t seed)
{
    random_graph g = {
        context,
        seed,
        .palette = lr_group_create(context),
        .morphing = square_node(context, 1),
        .image = lr_image_create(context, 2, 2, LR_PIXELS_RGB, (uint8_t[12]){255, 200, 100, 0, 90, 255, 255, 255, 255}),
        .target = lr_image_create_target(context, 16, 16, LR_PIXELS_RGBA)};
    assert_true(lr_node_add_morph(g.morphing, &(lr_morph_desc){"lean", .positions = (float[12]){-2, -1, 1}}));
    for (size_t i = 0; i < MESHES; i++) g.meshes[i] = square_mesh(context, 1);
    for (size_t i = 0; i < STATES; i++) g.states[i] = lr_state_create(context);
    for (size_t i = 0; i < NODES; i++) g.nodes[i] = some_node(&g, i);
    lr_node *square = square_node(context, 0.5f);
    for (int i = 0; i < PALETTE; i++) add_at(g.palette, square, i % 6 - 3, (i - i % 6) / 6.0 - 2, 0.5);
    lr_release(square);
    for (int i = 0; i < 900; i++) edit_once(&g);
    return g;
}

void release_random_graph(random_graph *g)
{
    for (size_t i = 0; i < NODES; i++) lr_release(g->nodes[i]);
    for (size_t i = 0; i < STATES; i++) lr_release(g->states[i]);
    for (size_t i = 0; i < MESHES; i++) lr_release(g->meshes[i]);
    lr_release(g->palette);
    lr_release(g->morphing);
    lr_release(g->image);
    lr_release(g->target);
}
