// Bringing the compiled scene up to date with the log of changes.
//
// The log describes past states of the graph, and the nodes show only the present one. So the log is replayed first,
// which removes node instances, leaves holes for new ones and marks the rest. Only then are the nodes read.
#include "base/threads.h"
#include "compiled/compiler.h"

enum { ANY_PENDING = LR_PENDING_CHILDREN | LR_PENDING_REPLACE | LR_PENDING_REFRESH | LR_PENDING_MOVE };

static bool mark(lr_compiled *scene, uint32_t index, uint8_t work)
{
    lr_node_instance *instance = instance_at(scene, index);
    bool listed = instance->flags & ANY_PENDING;
    instance->flags |= work;
    return listed || LR_PUSH(scene->context, &scene->edited_instances, index);
}

static bool replay_on_instance(lr_compiled *scene, uint32_t index, lr_change change)
{
    lr_node_instance *instance = instance_at(scene, index);
    if (change.kind == LR_CHILD_INSERTED) {
        if (!lr_reserve_instance_children(scene, instance, instance->child_count + 1)) return false;
        uint32_t *at = children_of(instance) + change.index;
        memmove(at + 1, at, (instance->child_count++ - change.index) * sizeof *at);
        *at = 0;
    } else if (change.kind == LR_CHILD_REMOVED) {
        uint32_t *at = children_of(instance) + change.index;
        if (*at) lr_remove_instance(scene, *at);
        memmove(at, at + 1, (--instance->child_count - change.index) * sizeof *at);
    }
    bool moves = change.kind == LR_CHANGED_TRANSFORM || change.kind == LR_CHANGED_DESC;
    if ((instance->is_in_scaled_model || instance->is_above_unscaled_model) && moves &&
        lr_normal_metric_is_stale(scene, index))
        return mark(scene, index, LR_PENDING_REPLACE);
    switch (change.kind) {
    case LR_CHANGED_TRANSFORM: return mark(scene, index, LR_PENDING_MOVE);
    case LR_CHANGED_NODE_STATE: return mark(scene, index, LR_PENDING_REPLACE);
    case LR_CHANGED_LABEL: lr_forget_ids_under(scene, index); return true;
    case LR_CHANGED_DESC:
    case LR_CHANGED_NODE: return mark(scene, index, LR_PENDING_REFRESH);
    default: return mark(scene, index, LR_PENDING_CHILDREN);
    }
}

// An id that was logged for an object that has since died belongs to nothing in the scene, so its entry is 0.
static uint32_t entry_for(const lr_compiled *scene, lr_change change)
{
    return change.object < scene->by_object.count ? scene->by_object.items[change.object] : 0;
}

static bool replay(lr_compiled *scene, lr_change change)
{
    uint32_t first = entry_for(scene, change);
    if (!first) return true;
    if (change.kind == LR_CHANGED_STATE) {
        const lr_indices *edited = &scene->edited_states;
        bool listed = edited->count && edited->items[edited->count - 1] == change.object;
        return listed || LR_PUSH(scene->context, &scene->edited_states, change.object);
    }
    if (change.kind == LR_CHANGED_VERTICES || change.kind == LR_CHANGED_MESH) {
        lr_mesh_slot *slot = &scene->meshes.items[first];
        bool listed = slot->edited;
        slot->edited = true;
        slot->reshaped |= change.kind == LR_CHANGED_MESH;
        return listed || LR_PUSH(scene->context, &scene->edited_meshes, first);
    }
    for (uint32_t instance = first; instance; instance = instance_at(scene, instance)->same_node.next)
        if (!replay_on_instance(scene, instance, change)) return false;
    return true;
}

static bool resolve_edited_states(lr_compiled *scene)
{
    for (size_t i = 0; i < scene->edited_states.count; i++) {
        uint32_t state_path = scene->by_object.items[scene->edited_states.items[i]];
        for (; state_path; state_path = scene->state_paths.items[state_path].same_state.next)
            if (!lr_resolve_again(scene, state_path)) return false;
    }
    scene->edited_states.count = 0;
    return true;
}

typedef struct refreshing {
    lr_compiled *scene;
    atomic_bool failed;
} refreshing;

static void refresh_one_mesh(void *user, size_t index, int worker)
{
    (void)worker;
    refreshing *job = user;
    lr_mesh_slot *slot = &job->scene->meshes.items[job->scene->edited_meshes.items[index]];
    if (!lr_refresh_mesh(job->scene, slot)) job->failed = true;
    // The mesh remembers its box, so its draw instances will not have to find it on one thread.
    lr_mesh_box(slot->mesh);
}

static bool refresh_edited_meshes(lr_compiled *scene)
{
    refreshing job = {scene, false};
    lr_parallel_for(scene->context, scene->edited_meshes.count, refresh_one_mesh, &job);
    if (job.failed) return false;
    for (size_t i = 0; i < scene->edited_meshes.count; i++) {
        lr_mesh_slot *slot = &scene->meshes.items[scene->edited_meshes.items[i]];
        for (uint32_t user = slot->first_user; user; user = scene->sharers.items[user].of_mesh.next)
            if (!mark(scene, scene->draw_instances.items[user].instance, LR_PENDING_REFRESH)) return false;
    }
    scene->edited_meshes.count = 0;
    return true;
}

// The LODs above an edited node may have other spheres now. Each child of an LOD has a visibility condition, so the
// conditions lead to all of them.
static void invalidate_lods(lr_compiled *scene, uint32_t index)
{
    const lr_node_instance *instance = instance_at(scene, index);
    if (instance->kind == LR_NODE_LOD) scene->lods.items[instance->record].version = scene->version;
    for (uint32_t condition = instance->condition; condition; condition = scene->conditions.items[condition].parent) {
        const lr_node_instance *chooser =
            instance_at(scene, instance_at(scene, scene->conditions.items[condition].instance)->parent);
        if (chooser->kind == LR_NODE_LOD) scene->lods.items[chooser->record].version = scene->version;
    }
}

static void invalidate_follower(lr_compiled *scene, uint32_t index)
{
    for (const lr_node_instance *instance; (instance = instance_at(scene, index))->flags & LR_INSTANCE_ANIMATED;
         index = instance->parent)
        if (instance->kind == LR_NODE_TRANSFORM && instance->record)
            scene->followers.items[instance->record].known = false;
}

static bool update_slots(lr_compiled *scene, uint32_t index)
{
    lr_node_instance *instance = instance_at(scene, index);
    for (uint32_t i = 0; instance->node->slots && i < instance->child_count; i++) {
        uint32_t child = children_of(instance)[i];
        lr_visibility_condition *condition = &scene->conditions.items[instance_at(scene, child)->condition];
        bool moved = instance->kind == LR_NODE_BILLBOARD &&
                     lr_distance(condition->slot.position, instance->node->slots[i].position) > 0;
        condition->slot = instance->node->slots[i];
        condition->child_index = i;
        if (moved && !mark(scene, child, LR_PENDING_MOVE)) return false;
    }
    return true;
}

// The first hole at or after a child. A wide group has few, so whole blocks are passed over at vector speed.
static uint32_t next_hole(lr_node_instance *instance, uint32_t from)
{
    const uint32_t *children = children_of(instance);
    for (; from + 64 <= instance->child_count; from += 64) {
        lr_int4 holes = {0};
        for (int i = 0; i < 64; i += 4) holes |= (lr_int4)lr_load4((const float *)children + from + i) == 0;
        if (lr_bits4(holes)) break;
    }
    while (from < instance->child_count && children[from]) from++;
    return from;
}

static bool update_children(lr_compiled *scene, uint32_t index)
{
    uint32_t count = instance_at(scene, index)->child_count;
    for (uint32_t first = 0, end; (first = next_hole(instance_at(scene, index), first)) < count; first = end) {
        for (end = first; end < count && !children_of(instance_at(scene, index))[end]; end++)
            if (!lr_compile_child(scene, index, end)) return false;
        lr_number_children(scene, index, first, end - first);
    }
    lr_set_feature_spheres(scene, index);
    return update_slots(scene, index);
}

static bool replace(lr_compiled *scene, uint32_t index)
{
    uint32_t parent = instance_at(scene, index)->parent, child_index = lr_index_in_parent(scene, index);
    lr_remove_instance(scene, index);
    if (!lr_compile_child(scene, parent, child_index)) return false;
    lr_number_children(scene, parent, child_index, 1);
    lr_set_feature_spheres(scene, parent);
    return true;
}

// Views read most descs from the nodes themselves, so few kinds have anything to copy.
static bool refresh(lr_compiled *scene, uint32_t index)
{
    lr_node_instance *instance = instance_at(scene, index);
    if ((lr_traits_of(instance->node) | (instance->traits & LR_TRAIT_MASKED)) != instance->traits)
        return replace(scene, index);
    if (has_draw_instance(instance)) {
        if (!lr_refresh_draw_instance(scene, index)) return false;
        lr_set_feature_spheres(scene, instance->parent);
    }
    for (uint32_t i = 0; instance->kind == LR_NODE_LOD && i < instance->child_count; i++) {
        uint32_t child = children_of(instance)[i];
        if (instance_at(scene, child)->traits & LR_TRAIT_PAGED && !lr_refresh_draw_instance(scene, child)) return false;
    }
    if (instance->traits & LR_TRAIT_CAMERA && !lr_resolve_again(scene, instance->state_path)) return false;
    lr_set_feature_spheres(scene, index);
    return instance->kind != LR_NODE_TRANSFORM || lr_move_instance(scene, index);
}

static bool do_work(lr_compiled *scene, uint8_t work, bool (*apply)(lr_compiled *scene, uint32_t instance))
{
    for (size_t i = 0; i < scene->edited_instances.count; i++) {
        uint32_t index = scene->edited_instances.items[i];
        lr_node_instance *instance = instance_at(scene, index);
        if (!(instance->flags & work)) continue;
        instance->flags &= ~work;
        invalidate_lods(scene, index);
        invalidate_follower(scene, index);
        if (!apply(scene, index)) return false;
    }
    return true;
}

// Resolved states and meshes outlive their last users until now, so that moving a subtree elsewhere uploads nothing
// again.
static void free_idle(lr_compiled *scene)
{
    for (; scene->idle_states.count; scene->idle_states.count--) {
        uint32_t resolved = scene->idle_states.items[scene->idle_states.count - 1];
        scene->resolved_states.items[resolved].idle = false;
        if (!scene->resolved_states.items[resolved].material_count) lr_free_resolved_state(scene, resolved);
    }
    for (; scene->idle_meshes.count; scene->idle_meshes.count--) {
        uint32_t mesh = scene->idle_meshes.items[scene->idle_meshes.count - 1];
        scene->meshes.items[mesh].idle = false;
        if (!scene->meshes.items[mesh].first_user) lr_free_mesh(scene, mesh);
    }
}

static bool compile_afresh(lr_compiled *scene)
{
    lr_clear_compiled(scene);
    // A tile that is yet to be loaded has mesh 0, which rays read like any other.
    if (!LR_GROW_ZEROED(scene->context, &scene->meshes, 1) || !LR_RESIZE(scene->context, &scene->node_instances, 1) ||
        !LR_RESIZE(scene->context, &scene->world_transforms, 1) || !lr_grow_transform_serials(scene))
        return false;
    scene->node_instances.items[0] = (lr_node_instance){.state_path = LR_ROOT_STATE_PATH, .child_count = 1};
    const lr_affine identity = lr_affine_translation((lr_vec3){0, 0, 0});
    set_world(scene, 0, 0, &identity);
    if (!LR_TAKE_SLOT(scene->context, &scene->subtrees) || !lr_start_state_paths(scene) ||
        !lr_compile_child(scene, 0, 0))
        return false;
    lr_number_children(scene, 0, 0, 1);
    return true;
}

static bool apply_changes(lr_compiled *scene, const lr_change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!replay(scene, changes[i])) return false;
    bool done = resolve_edited_states(scene) && refresh_edited_meshes(scene) &&
                do_work(scene, LR_PENDING_CHILDREN, update_children) && do_work(scene, LR_PENDING_REPLACE, replace) &&
                do_work(scene, LR_PENDING_REFRESH, refresh) && do_work(scene, LR_PENDING_MOVE, lr_move_instance);
    scene->edited_instances.count = 0;
    if (done) free_idle(scene);
    if (done && scene->subtrees.used > 1) lr_restore_boxes(scene);
    return done;
}

bool lr_apply_edits(lr_compiled *scene)
{
    const lr_change *changes;
    size_t count;
    scene->transform_serial++;
    bool followed = lr_changes_read(scene->context, &scene->reader, &changes, &count) && scene->valid;
    // The log also holds the edits of the context's other scenes.
    while (followed && count && !entry_for(scene, *changes)) changes++, count--;
    if (followed && !count) return true;
    scene->version++;
    scene->repeats = 0;
    scene->valid = (followed ? apply_changes(scene, changes, count) : compile_afresh(scene)) && lr_sort_lists(scene);
    if (scene->valid) lr_assert_compiled(scene);
    return scene->valid;
}
