// Morphed and rigged geometry, and the skeletons that bind rigs to bones by name.
#include "formats/osg/classes/animation/import.h"
#include "formats/osg/classes/classes.h"
#include "math/vector.h"
#include "scene/animation/deformer.h"

// A morph target's values for one attribute: in the file's order, or if `expanded` in the mesh's.
typedef struct target_array {
    lr_array values;
    bool expanded;
} target_array;

static target_array array_of(const lr_osg_object *target, const lr_mesh *expanded, const lr_mesh *base,
                             lr_attribute attribute)
{
    if (expanded && expanded->vertex_count == base->vertex_count)
        return (target_array){lr_mesh_array(expanded, attribute), true};
    lr_osg_value array =
        attribute == LR_POSITION ? lr_osg_get(target, "VertexArray") : lr_osg_get(target, "NormalArray");
    return (target_array){lr_osg_array_view(lr_osg_object_of(array)), false};
}

// Gives `offsets`, or NULL if the target has no such values. `base` has no data if they are offsets already.
static const float *find_offsets(target_array target, lr_array base, const uint32_t *origins, size_t count,
                                 float *offsets)
{
    if (!target.values.data) return NULL;
    for (size_t i = 0; i < count; i++) {
        size_t index = origins && !target.expanded ? origins[i] : i;
        lr_vec4 from = base.data ? lr_array_element(&base, i) : (lr_vec4){0};
        lr_vec4 to = index < target.values.count ? lr_array_element(&target.values, index) : from;
        lr_store3(offsets + 3 * i, lr_float4_of((lr_vec3){to.x - from.x, to.y - from.y, to.z - from.z}));
    }
    return offsets;
}

static bool add_morph(lr_osg_import *import, const lr_osg_object *geometry, lr_osg_value item, const uint32_t *origins,
                      const lr_mesh *base, lr_node *node)
{
    lr_osg_object *target = lr_osg_object_of(lr_osg_item(item, 1));
    size_t count = base->vertex_count;
    if (!lr_osg_is(target, "osg::Geometry")) return true;
    if (!lr_osg_spend(import, LR_OSG_ANIMATION_NUMBERS, LR_OSG_MORPH_COST * (uint64_t)count)) return false;
    lr_mesh *expanded = origins ? lr_osg_make_mesh(import, target, NULL) : NULL;
    float *offsets = lr_allocate(import->context, count, 6 * sizeof *offsets);
    bool relative = lr_osg_get_bool(geometry, "Method"), done = offsets || lr_osg_import_fail_memory(import);
    lr_morph_desc desc = {lr_osg_get_string(target, "Name"), .weight = (float)lr_osg_number(lr_osg_item(item, 0), 0)};
    for (lr_attribute part = LR_POSITION;
         done && part <= (lr_osg_get_bool(geometry, "MorphNormals") ? LR_NORMAL : LR_POSITION); part++)
        *(part == LR_POSITION ? &desc.positions : &desc.normals) =
            find_offsets(array_of(target, expanded, base, part), relative ? (lr_array){0} : lr_mesh_array(base, part),
                         origins, count, offsets + 3 * count * part);
    done = done && lr_osg_check(import, geometry, lr_node_add_morph(node, &desc));
    lr_free(import->context, offsets);
    lr_release(expanded);
    return done;
}

// A geometry that was saved while it was morphed keeps its shape at rest apart.
static bool restore(lr_mesh *mesh, lr_attribute attribute, const lr_osg_object *array)
{
    lr_array rest = lr_osg_array_view(array);
    rest.binding = LR_PER_VERTEX;
    return !rest.data || rest.count != mesh->vertex_count || lr_mesh_set_array(mesh, attribute, rest);
}

// The node of a geometry, with its morphs if it has any. `kept_origins` lasts as long as the document.
static lr_node *make_deformable(lr_osg_import *import, lr_osg_object *geometry, const uint32_t **kept_origins)
{
    uint32_t *origins = NULL;
    lr_mesh *mesh = lr_osg_make_mesh(import, geometry, &origins);
    lr_node *node =
        mesh && lr_osg_spend(import, LR_OSG_ANIMATION_NUMBERS, LR_OSG_DEFORMED_COST * (uint64_t)mesh->vertex_count)
            ? lr_mesh_node_create(mesh)
            : NULL;
    bool done = node && (origins || (restore(mesh, LR_POSITION, lr_osg_get_object(geometry, "VertexSource")) &&
                                     restore(mesh, LR_NORMAL, lr_osg_get_object(geometry, "NormalSource"))));
    lr_osg_value targets = lr_osg_get(geometry, "MorphTargets");
    for (size_t i = 0; done && i < targets.count; i++)
        done = add_morph(import, geometry, lr_osg_item(targets, i), origins, mesh, node);
    if (done) lr_deform_now(node, 0);
    if (done && origins)
        *kept_origins = lr_osg_of_numbers(import->document, LR_OSG_UINT32, origins, mesh->vertex_count).numbers;
    lr_free(import->context, origins);
    lr_release(mesh);
    return lr_osg_unless_refused(node, done && !import->document->failed);
}

lr_node *lr_osg_make_morphed(lr_osg_import *import, lr_osg_object *object)
{
    return make_deformable(import, object, &(const uint32_t *){NULL});
}

// A rig's own arrays and primitive sets are its source's, as they were last posed.
static void drop_posed_copy(lr_osg_object *rig)
{
    for (size_t i = 0; i < rig->count; i++) {
        const lr_osg_member *member = lr_osg_member_of(rig->type, rig->values[i].key);
        if (member && !strcmp(member->owner->name, "osg::Geometry"))
            rig->values[i] = (lr_osg_value){.key = member->initial.key};
    }
}

static bool warn_if_unbound(lr_osg_import *import, lr_osg_object *rig, void *node)
{
    if (lr_osg_find_animated(import, node)->rig && lr_osg_get(rig, "InfluenceMap").count)
        lr_reader_warn(import->reader, LR_ERROR_DAMAGED,
                       "a RigGeometry is under no skeleton, so its weights are left out");
    return true;
}

lr_node *lr_osg_make_rig(lr_osg_import *import, lr_osg_object *object)
{
    lr_osg_object *source = lr_osg_get_object(object, "SourceGeometry");
    if (!lr_osg_is(source, "osg::Geometry")) source = object;
    if (lr_osg_get_object(source, "StateSet"))
        lr_osg_set(import->document, object, "StateSet", lr_osg_get(source, "StateSet"));
    if (source != object) drop_posed_copy(object);
    const uint32_t *origins = NULL;
    lr_node *node = make_deformable(import, source, &origins);
    lr_osg_animated *notes = node ? lr_osg_animated_of(import, node) : NULL;
    if (notes) *notes = (lr_osg_animated){.rig = object, .origins = origins};
    return lr_osg_unless_refused(node, notes && lr_osg_defer(import, warn_if_unbound, object, node));
}

lr_node *lr_osg_make_bone(lr_osg_import *import, lr_osg_object *object)
{
    lr_node *node = lr_osg_make_matrix_transform(import, object);
    lr_osg_animated *notes = node ? lr_osg_animated_of(import, node) : NULL;
    if (notes) notes->bone = object;
    return lr_osg_unless_refused(node, notes);
}

typedef struct skeleton {
    lr_osg_import *import;
    lr_node *root;
    lr_dictionary bones; // By name.
    // Of the rig in hand.
    LR_LIST(lr_node *) joints;
    LR_LIST(lr_mat4) inverse_binds;
    LR_LIST(lr_vertex_weight) weights;
    lr_map copies;             // From a vertex in the file to the last of the mesh's that came from it, plus 1.
    LR_LIST(uint32_t) earlier; // For each of the mesh's, the same for the one before.
} skeleton;

static lr_next note_bone(const lr_visit *visit, void *user)
{
    skeleton *all = user;
    const lr_osg_animated *notes = lr_osg_find_animated(all->import, visit->node);
    if (!notes || !notes->bone) return LR_CONTINUE;
    const char *name = lr_node_name(visit->node);
    lr_map_value *slot = lr_dictionary_insert(all->import->context, &all->bones, lr_text_key(name, 0));
    if (!slot) return lr_osg_import_fail_memory(all->import), LR_STOP;
    slot->pointer = visit->node;
    return LR_CONTINUE;
}

static bool chain_copies(skeleton *all, const uint32_t *origins, uint32_t count)
{
    lr_map_clear(&all->copies);
    if (!LR_RESIZE(all->import->context, &all->earlier, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        lr_map_value *last = lr_map_insert(all->import->context, &all->copies, origins[i]);
        if (!last) return false;
        all->earlier.items[i] = (uint32_t)last->number;
        last->number = i + 1;
    }
    return true;
}

static bool add_joint(skeleton *all, lr_node *bone, lr_osg_value pairs, bool expanded, uint32_t vertex_count)
{
    lr_context *context = all->import->context;
    size_t before = all->weights.count;
    for (size_t i = 0; i + 1 < pairs.count; i += 2) {
        uint64_t vertex = (uint64_t)lr_osg_integer(pairs, i), next = vertex < vertex_count ? vertex + 1 : 0;
        const lr_map_value *last = expanded ? lr_map_find(&all->copies, vertex) : NULL;
        if (expanded) next = last ? last->number : 0;
        for (; next; next = expanded ? all->earlier.items[next - 1] : 0) {
            lr_vertex_weight weight = {(uint32_t)next - 1, (uint32_t)all->joints.count,
                                       (float)lr_osg_number(pairs, i + 1)};
            if (!LR_PUSH(context, &all->weights, weight)) return false;
        }
        if (!lr_osg_spend(all->import, LR_OSG_ANIMATION_NUMBERS, LR_OSG_WEIGHT_COST * (all->weights.count - before)))
            return false;
        before = all->weights.count;
    }
    lr_mat4 inverse = lr_osg_get_mat4(lr_osg_find_animated(all->import, bone)->bone, "InvBindMatrixInSkeletonSpace");
    return LR_PUSH(context, &all->joints, bone) && LR_PUSH(context, &all->inverse_binds, inverse);
}

// The weights of a bone that is missing move nothing. They can be saved again only if the vertices keep their numbers.
static void keep_unbound(lr_osg_import *import, const lr_osg_animated *notes, lr_osg_value influence)
{
    if (notes->origins)
        lr_reader_warn(import->reader, LR_ERROR_DAMAGED, "the weights of bones that are missing are left out");
    else
        lr_osg_append(import->document, notes->rig, "UnboundInfluences", influence);
}

static bool gather_weights(skeleton *all, const lr_osg_animated *notes, uint32_t vertex_count)
{
    all->joints.count = all->inverse_binds.count = all->weights.count = 0;
    if (notes->origins && !chain_copies(all, notes->origins, vertex_count)) return false;
    lr_osg_value groups = lr_osg_get(notes->rig, "InfluenceMap");
    for (size_t i = 0; i < groups.count; i++) {
        const char *name = lr_osg_string(lr_osg_item(lr_osg_item(groups, i), 0));
        const lr_map_value *bone = lr_dictionary_find(&all->bones, lr_text_key(name, 0));
        if (!bone) keep_unbound(all->import, notes, lr_osg_item(groups, i));
        if (bone &&
            !add_joint(all, bone->pointer, lr_osg_item(lr_osg_item(groups, i), 1), notes->origins, vertex_count))
            return false;
    }
    return true;
}

// A rig belongs to the nearest skeleton, which is the first to be made.
static lr_next bind_rig(const lr_visit *visit, void *user)
{
    skeleton *all = user;
    lr_osg_animated *notes = lr_osg_find_animated(all->import, visit->node);
    if (!notes || !notes->rig) return LR_CONTINUE;
    if (!gather_weights(all, notes, lr_mesh_of(visit->node)->vertex_count))
        return lr_osg_import_fail_memory(all->import), LR_STOP;
    lr_skin_desc desc = {all->root, all->joints.items, all->inverse_binds.items, all->joints.count};
    bool bound = desc.joint_count &&
                 lr_node_set_skin_weights(visit->node, &desc, all->weights.items, all->weights.count) &&
                 lr_node_carry_skin(visit->node);
    if (bound) lr_deform_now(visit->node, 0);
    lr_osg_check(all->import, notes->rig, bound || !desc.joint_count);
    notes->rig = NULL;
    return all->import->failed ? LR_STOP : LR_CONTINUE;
}

lr_node *lr_osg_make_skeleton(lr_osg_import *import, lr_osg_object *object)
{
    skeleton all = {import, .root = lr_osg_with_children(import, object, lr_osg_make_matrix_transform(import, object))};
    bool done = all.root && lr_visit_nodes(all.root, note_bone, &all) && lr_visit_nodes(all.root, bind_rig, &all);
    lr_dictionary_free(import->context, &all.bones);
    lr_map_free(import->context, &all.copies);
    LR_LIST_FREE(import->context, &all.joints);
    LR_LIST_FREE(import->context, &all.inverse_binds);
    LR_LIST_FREE(import->context, &all.weights);
    LR_LIST_FREE(import->context, &all.earlier);
    return lr_osg_unless_refused(all.root, done && !import->failed);
}
