// The skins, morph targets and clips of COLLADA and FBX files.
#include "assimp_scenes.h"

static void bones_follow_their_animation(void **state)
{
    lr_node *scene = must_load(*state, data_path("exchange/rig.dae"), NULL);
    assert_true(lr_play(scene, "0", NULL) && lr_animate(scene, 0.5));
    exchange_assert_extent(scene, 1, (lr_box){{0, 0, 2}, {1, 0, 4}}, 1e-5);
}

// A clip whose one curve runs from 0 to `last` in a second, and drives a property of object 6.
#define FBX_CLIP_OBJECTS(last)                                                                              \
    "AnimationStack: 10, \"AnimStack::clip\", \"\" {\n}\nAnimationLayer: 11, \"AnimLayer::\", \"\" {\n}\n"  \
    "AnimationCurveNode: 12, \"AnimCurveNode::\", \"\" {\n}\nAnimationCurve: 13, \"AnimCurve::\", \"\" {\n" \
    "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: 0," #last "\n}\n}\n"
#define FBX_CLIP_CONNECTIONS(property, part) \
    "C: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OP\",12,6,\"" property "\"\nC: \"OP\",13,12,\"d|" part "\"\n"

static void an_fbx_skin_is_bound_where_its_mesh_stands(void **state)
{
    fbx_parts parts = {
        .model = FBX_VECTOR("Lcl Translation", 5, 0, 0) FBX_VECTOR("GeometricTranslation", 0, 2, 0),
        .objects = "Deformer: 4, \"Deformer::\", \"Skin\" {\n}\nDeformer: 5, \"SubDeformer::\", \"Cluster\" {\n"
                   "Indexes: *4 {\na: 0,1,2,3\n}\nWeights: *4 {\na: 1,1,1,1\n}\n"
                   "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1\n}\n"
                   "TransformLink: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n}\n"
                   "Model: 6, \"Model::bone\", \"LimbNode\" {\n}\n" FBX_CLIP_OBJECTS(120),
        .connections =
            "C: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",6,5\nC: \"OO\",6,0\n" FBX_CLIP_CONNECTIONS("Lcl Rotation", "Z")};
    lr_node *scene = fbx(state, parts);
    assert_true(lr_animate(scene, 0));
    exchange_assert_extent(scene, 2, (lr_box){{4, 0, 1}, {6, 0, 3}}, 1e-5);
    assert_true(lr_play(scene, "clip", NULL) && lr_animate(scene, 0.75));
    exchange_assert_extent(scene, 2, (lr_box){{-3, 0, 4}, {-1, 0, 6}}, 1e-4);
}

// Of five bones with equal shares, one stands 5 m to the side of where it was bound.
static void a_vertex_follows_more_than_four_bones(void **state)
{
    fbx_parts parts = {.objects = "Deformer: 4, \"Deformer::\", \"Skin\" {\n}\n", .connections = "C: \"OO\",4,1\n"};
    for (int i = 0; i < 5; i++) {
        parts.objects = formatted(
            "%1$sDeformer: 1%2$d, \"SubDeformer::\", \"Cluster\" {\nIndexes: *4 {\na: 0,1,2,3\n}\n"
            "Weights: *4 {\na: 0.2,0.2,0.2,0.2\n}\nTransform: *16 {\na: %3$s\n}\n"
            "TransformLink: *16 {\na: %3$s\n}\n}\n"
            "Model: 2%2$d, \"Model::bone%2$d\", \"LimbNode\" {\nProperties70: {\n%4$s}\n}\n",
            parts.objects, i, "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1", i == 2 ? FBX_VECTOR("Lcl Translation", 5, 0, 0) : "");
        parts.connections =
            formatted("%1$sC: \"OO\",1%2$d,4\nC: \"OO\",2%2$d,1%2$d\nC: \"OO\",2%2$d,0\n", parts.connections, i);
    }
    exchange_assert_extent(fbx(state, parts), 2, (lr_box){{0, 0, -1}, {2, 0, 1}}, 1e-5);
}

static void fbx_morph_targets_rest_and_follow_their_animation(void **state)
{
    fbx_parts parts = {
        .objects = "Deformer: 4, \"Deformer::\", \"BlendShape\" {\n}\nGeometry: 5, \"Geometry::peak\", \"Shape\" {\n"
                   "Indexes: *1 {\na: 2\n}\nVertices: *3 {\na: 0,4,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
                   "Deformer: 6, \"SubDeformer::peak\", \"BlendShapeChannel\" {\n}\n" FBX_CLIP_OBJECTS(100),
        .connections =
            "C: \"OO\",4,1\nC: \"OO\",6,4\nC: \"OO\",5,6\n" FBX_CLIP_CONNECTIONS("DeformPercent", "DeformPercent")};
    lr_node *scene = fbx(state, parts);
    assert_string_equal(lr_node_morph_name(exchange_first_mesh(scene), 0), "peak");
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 1}}, 1e-5);
    assert_true(lr_play(scene, "clip", NULL) && lr_animate(scene, 0.5));
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3}}, 1e-5);

    parts.model = FBX_NUMBER("Visibility", 0);
    scene = exchange_round_trip(fbx(state, parts), "hidden.glb", NULL);
    assert_true(lr_switch_set(lr_find(scene, "Visibility"), 0, true));
    assert_true(lr_play(scene, "clip", NULL) && lr_animate(scene, 0.5));
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3}}, 1e-5);
}

static void fbx_morph_targets_of_one_name_keep_their_own_weights(void **state)
{
    fbx_parts parts = {.objects =
                           "Deformer: 4, \"Deformer::\", \"BlendShape\" {\n}\n"
                           "Geometry: 5, \"Geometry::rig:key\", \"Shape\" {\n"
                           "Indexes: *1 {\na: 2\n}\nVertices: *3 {\na: 0,4,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
                           "Deformer: 6, \"SubDeformer::rig:key\", \"BlendShapeChannel\" {\nDeformPercent: 50\n}\n"
                           "Deformer: 7, \"SubDeformer::rig:key\", \"BlendShapeChannel\" {\nDeformPercent: 12.5\n}\n",
                       .connections = "C: \"OO\",4,1\nC: \"OO\",6,4\nC: \"OO\",7,4\nC: \"OO\",5,6\nC: \"OO\",5,7\n"};
    lr_node *scene = fbx(state, parts);
    assert_string_equal(lr_node_morph_name(exchange_first_mesh(scene), 1), "rig:key");
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3.5}}, 1e-5);
    assert_string_equal(take_warnings(*state), "");
}

static void vertices_without_weights_take_the_bind_shape(void **state)
{
    collada_parts parts = {
        .libraries =
            "<library_controllers><controller id='c'><skin source='#g'><bind_shape_matrix>2 0 0 10 0 1 0 0 0 0 1 0 0 0 "
            "0 1"
            "</bind_shape_matrix><source id='j'><Name_array id='ja' count='1'>bone</Name_array><technique_common>"
            "<accessor source='#ja' count='1'><param type='name'/></accessor></technique_common></source>"
            "<source id='i'><float_array id='ia' count='16'>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</float_array>"
            "<technique_common><accessor source='#ia' count='1' stride='16'><param type='float4x4'/></accessor>"
            "</technique_common></source><source id='w'><float_array id='wa' count='1'>1</float_array>"
            "<technique_common><accessor source='#wa' count='1'><param type='float'/></accessor></technique_common>"
            "</source><joints><input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' source='#i'/>"
            "</joints><vertex_weights count='4'><input semantic='JOINT' source='#j' offset='0'/>"
            "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>0 0 1 1</vcount><v>0 0 0 0</v></vertex_weights>"
            "</skin></controller></library_controllers>",
        .nodes = "<node id='bone' sid='bone' type='JOINT'><translate>0 0 3</translate></node>"
                 "<node id='n'><translate>10 0 0</translate><instance_controller url='#c'/></node>"};
    lr_node *scene = collada(state, parts);
    exchange_assert_extent(scene, 2, (lr_box){{8, 0, -1}, {12, 0, 4}}, 1e-5);
    scene = exchange_round_trip(scene, "skin.glb", NULL);
    assert_true(lr_animate(scene, 0));
    exchange_assert_extent(scene, 2, (lr_box){{8, 0, -1}, {12, 0, 4}}, 1e-5);

    // The joint -1 stands for the bind shape.
    parts.libraries = formatted("%.*s<vcount>1 1 1 1</vcount><v>-1 0 -1 0 0 0 0 0%s",
                                (int)(strstr(parts.libraries, "<vcount>") - parts.libraries), parts.libraries,
                                strstr(parts.libraries, "</v>"));
    exchange_assert_extent(collada(state, parts), 2, (lr_box){{8, 0, -1}, {12, 0, 4}}, 1e-5);
}

static void collada_morph_targets_keep_their_weights(void **state)
{
    collada_parts parts = {
        .libraries = formatted(
            "<library_geometries>%s%s</library_geometries><library_controllers><controller id='c'><morph source='#g'>"
            "<source id='t'><IDREF_array id='ta' count='2'>wide tall</IDREF_array><technique_common>"
            "<accessor source='#ta' count='2'><param type='IDREF'/></accessor></technique_common></source>"
            "<source id='w'><float_array id='wa' count='2'> 0 1</float_array><technique_common>"
            "<accessor source='#wa' count='2'><param type='float'/></accessor></technique_common></source><targets>"
            "<input semantic='MORPH_TARGET' source='#t'/><input semantic='MORPH_WEIGHT' source='#w'/></targets></morph>"
            "</controller></library_controllers>",
            collada_geometry("wide", "-1 0 -1 9 0 -1 9 0 1 -1 0 1"),
            collada_geometry("tall", "-1 0 -1 1 0 -1 1 0 3 -1 0 3")),
        .nodes = "<node id='n'><instance_controller url='#c'/></node>"};
    lr_node *scene = collada(state, parts);
    assert_int_equal(lr_node_morph_count(exchange_first_mesh(scene)), 2);
    exchange_assert_extent(scene, 2, (lr_box){{-1, 0, -1}, {1, 0, 3}}, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(bones_follow_their_animation),
        CONTEXT_TEST(an_fbx_skin_is_bound_where_its_mesh_stands),
        CONTEXT_TEST(a_vertex_follows_more_than_four_bones),
        CONTEXT_TEST(fbx_morph_targets_rest_and_follow_their_animation),
        CONTEXT_TEST(fbx_morph_targets_of_one_name_keep_their_own_weights),
        CONTEXT_TEST(vertices_without_weights_take_the_bind_shape),
        CONTEXT_TEST(collada_morph_targets_keep_their_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
