// Bringing the compiled scene up to date with the log of changes.
//
// The log tells of the past, and the nodes show only the present. So it is replayed first, which removes sites, leaves
// holes for new ones and marks the rest; only then is anything read from the nodes.
#include "base/threads.h"
#include "frame/compiled.h"

enum { SITE_WORK = LR_SITE_CHILDREN | LR_SITE_REPLACE | LR_SITE_REFRESH | LR_SITE_MOVE };

static bool mark(lr_frame *frame, uint32_t index, uint8_t work)
{
    lr_site *site = lr_site_at(frame, index);
    bool listed = site->flags & SITE_WORK;
    site->flags |= work;
    return listed || LR_PUSH(frame->context, &frame->scene.edited_sites, index);
}

static bool replay_on_site(lr_frame *frame, uint32_t index, lr_change change)
{
    lr_site *site = lr_site_at(frame, index);
    if (change.kind == LR_CHILD_INSERTED) {
        if (!lr_reserve_site_children(frame, site, site->child_count + 1)) return false;
        uint32_t *at = lr_site_children(site) + change.index;
        memmove(at + 1, at, (site->child_count++ - change.index) * sizeof *at);
        *at = 0;
    } else if (change.kind == LR_CHILD_REMOVED) {
        uint32_t *at = lr_site_children(site) + change.index;
        if (*at) lr_remove_site(frame, *at);
        memmove(at, at + 1, (--site->child_count - change.index) * sizeof *at);
    }
    switch (change.kind) {
    case LR_CHANGED_TRANSFORM: return mark(frame, index, LR_SITE_MOVE);
    case LR_CHANGED_NODE_STATE: return mark(frame, index, LR_SITE_REPLACE);
    case LR_CHANGED_DESC:
    case LR_CHANGED_NODE: return mark(frame, index, LR_SITE_REFRESH);
    default: return mark(frame, index, LR_SITE_CHILDREN);
    }
}

// An id that was logged for an object that has since died belongs to nothing that the frame holds, so its entry is 0.
static bool replay(lr_frame *frame, lr_change change)
{
    lr_compiled *scene = &frame->scene;
    uint32_t first = change.object < scene->by_object.count ? scene->by_object.items[change.object] : 0;
    if (!first) return true;
    if (change.kind == LR_CHANGED_STATE) {
        const lr_indices *edited = &scene->edited_states;
        bool listed = edited->count && edited->items[edited->count - 1] == change.object;
        return listed || LR_PUSH(frame->context, &scene->edited_states, change.object);
    }
    if (change.kind == LR_CHANGED_VERTICES || change.kind == LR_CHANGED_MESH) {
        lr_mesh_slot *slot = &scene->meshes.items[first];
        bool listed = slot->edited;
        slot->edited = true;
        slot->reshaped |= change.kind == LR_CHANGED_MESH;
        return listed || LR_PUSH(frame->context, &scene->edited_meshes, first);
    }
    for (uint32_t site = first; site; site = lr_site_at(frame, site)->twins.next)
        if (!replay_on_site(frame, site, change)) return false;
    return true;
}

static bool restyle_edited(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    for (size_t i = 0; i < scene->edited_states.count; i++) {
        uint32_t chain = scene->by_object.items[scene->edited_states.items[i]];
        for (; chain; chain = scene->chains.items[chain].twins.next)
            if (!lr_restyle(frame, chain)) return false;
    }
    scene->edited_states.count = 0;
    return true;
}

typedef struct refreshing {
    lr_frame *frame;
    atomic_bool failed;
} refreshing;

static void refresh_one_mesh(void *user, size_t index, int worker)
{
    (void)worker;
    refreshing *job = user;
    lr_mesh_slot *slot = &job->frame->scene.meshes.items[job->frame->scene.edited_meshes.items[index]];
    if (!lr_refresh_mesh(job->frame, slot)) job->failed = true;
    // The mesh remembers its box, so its occurrences will not have to find it on one thread.
    lr_mesh_box(slot->mesh);
}

static bool refresh_edited_meshes(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    refreshing job = {frame, false};
    lr_parallel_for(frame->context, scene->edited_meshes.count, refresh_one_mesh, &job);
    if (job.failed) return false;
    for (size_t i = 0; i < scene->edited_meshes.count; i++) {
        lr_mesh_slot *slot = &scene->meshes.items[scene->edited_meshes.items[i]];
        for (uint32_t user = slot->first_user; user; user = scene->sharers.items[user].of_mesh.next)
            if (!mark(frame, scene->occurrences.items[user].site, LR_SITE_REFRESH)) return false;
    }
    scene->edited_meshes.count = 0;
    return true;
}

// The LODs above a site may have other spheres now. Each of their children has a gate, so the gates lead to them.
static void unsettle_details(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    const lr_site *site = lr_site_at(frame, index);
    if (site->kind == LR_NODE_LOD) scene->details.items[site->record].known = false;
    for (uint32_t gate = site->gate; gate; gate = scene->gates.items[gate].parent) {
        const lr_site *chooser = lr_site_at(frame, lr_site_at(frame, scene->gates.items[gate].site)->parent);
        if (chooser->kind == LR_NODE_LOD) scene->details.items[chooser->record].known = false;
    }
}

static void unsettle_track(lr_frame *frame, uint32_t index)
{
    for (const lr_site *site; (site = lr_site_at(frame, index))->flags & LR_SITE_ANIMATED; index = site->parent)
        if (site->kind == LR_NODE_TRANSFORM && site->record) frame->scene.tracks.items[site->record].known = false;
}

static bool update_slots(lr_frame *frame, uint32_t index)
{
    lr_site *site = lr_site_at(frame, index);
    for (uint32_t i = 0; site->node->slots && i < site->child_count; i++) {
        uint32_t child = lr_site_children(site)[i];
        lr_gate *gate = &frame->scene.gates.items[lr_site_at(frame, child)->gate];
        bool moved =
            site->kind == LR_NODE_BILLBOARD && lr_distance(gate->slot.position, site->node->slots[i].position) > 0;
        gate->slot = site->node->slots[i];
        gate->child_index = i;
        if (moved && !mark(frame, child, LR_SITE_MOVE)) return false;
    }
    return true;
}

// The first hole at or after a child. A wide group has few, so whole blocks are passed over at vector speed.
static uint32_t next_hole(lr_site *site, uint32_t from)
{
    const uint32_t *children = lr_site_children(site);
    for (; from + 64 <= site->child_count; from += 64) {
        lr_int4 holes = {0};
        for (int i = 0; i < 64; i += 4) holes |= (lr_int4)lr_load4((const float *)children + from + i) == 0;
        if (lr_bits4(holes)) break;
    }
    while (from < site->child_count && children[from]) from++;
    return from;
}

static bool update_children(lr_frame *frame, uint32_t index)
{
    uint32_t count = lr_site_at(frame, index)->child_count;
    for (uint32_t first = 0, end; (first = next_hole(lr_site_at(frame, index), first)) < count; first = end) {
        for (end = first; end < count && !lr_site_children(lr_site_at(frame, index))[end]; end++)
            if (!lr_compile_child(frame, index, end)) return false;
        lr_number_children(frame, index, first, end - first);
    }
    lr_size_features(frame, index);
    return update_slots(frame, index);
}

static bool replace(lr_frame *frame, uint32_t index)
{
    uint32_t parent = lr_site_at(frame, index)->parent, child_index = lr_index_in_parent(frame, index);
    lr_remove_site(frame, index);
    if (!lr_compile_child(frame, parent, child_index)) return false;
    lr_number_children(frame, parent, child_index, 1);
    lr_size_features(frame, parent);
    return true;
}

// Views read most descs from the nodes themselves, so few kinds have anything to copy.
static bool refresh(lr_frame *frame, uint32_t index)
{
    lr_site *site = lr_site_at(frame, index);
    if ((lr_traits_of(site->node) | (site->traits & LR_TRAIT_MASKED)) != site->traits) return replace(frame, index);
    if (site->kind == LR_NODE_MESH || site->traits & LR_TRAIT_DEFERRED) {
        if (!lr_refresh_occurrence(frame, index)) return false;
        lr_size_features(frame, site->parent);
    }
    for (uint32_t i = 0; site->kind == LR_NODE_LOD && i < site->child_count; i++) {
        uint32_t child = lr_site_children(site)[i];
        if (lr_site_at(frame, child)->traits & LR_TRAIT_DEFERRED && !lr_refresh_occurrence(frame, child)) return false;
    }
    if (site->traits & LR_TRAIT_CAMERA && !lr_restyle(frame, site->chain)) return false;
    lr_size_features(frame, index);
    return site->kind != LR_NODE_TRANSFORM || lr_move_site(frame, index);
}

static bool do_work(lr_frame *frame, uint8_t work, bool (*apply)(lr_frame *frame, uint32_t site))
{
    for (size_t i = 0; i < frame->scene.edited_sites.count; i++) {
        uint32_t index = frame->scene.edited_sites.items[i];
        lr_site *site = lr_site_at(frame, index);
        if (!(site->flags & work)) continue;
        site->flags &= ~work;
        unsettle_details(frame, index);
        unsettle_track(frame, index);
        if (!apply(frame, index)) return false;
    }
    return true;
}

// Styles and meshes outlive their last users until now, so that moving a subtree elsewhere uploads nothing again.
static void free_idle(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    for (; scene->idle_styles.count; scene->idle_styles.count--) {
        uint32_t style = scene->idle_styles.items[scene->idle_styles.count - 1];
        scene->styles.items[style].idle = false;
        if (!scene->styles.items[style].references) lr_free_style(frame, style);
    }
    for (; scene->idle_meshes.count; scene->idle_meshes.count--) {
        uint32_t mesh = scene->idle_meshes.items[scene->idle_meshes.count - 1];
        scene->meshes.items[mesh].idle = false;
        if (!scene->meshes.items[mesh].first_user) lr_free_mesh(frame, mesh);
    }
}

static bool compile_afresh(lr_frame *frame)
{
    lr_compiled *scene = &frame->scene;
    lr_clear_compiled(frame);
    if (!LR_RESIZE(frame->context, &scene->sites, 1) || !LR_RESIZE(frame->context, &scene->spaces, 1)) return false;
    scene->sites.items[0] = (lr_site){.chain = LR_ROOT_CHAIN, .child_count = 1};
    scene->spaces.items[0] = lr_affine_translation((lr_vec3){0, 0, 0});
    if (!LR_TAKE_SLOT(frame->context, &scene->layers) || !lr_start_chains(frame) || !lr_compile_child(frame, 0, 0))
        return false;
    lr_number_children(frame, 0, 0, 1);
    return true;
}

static bool apply_changes(lr_frame *frame, const lr_change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!replay(frame, changes[i])) return false;
    bool done = restyle_edited(frame) && refresh_edited_meshes(frame) &&
                do_work(frame, LR_SITE_CHILDREN, update_children) && do_work(frame, LR_SITE_REPLACE, replace) &&
                do_work(frame, LR_SITE_REFRESH, refresh) && do_work(frame, LR_SITE_MOVE, lr_move_site);
    frame->scene.edited_sites.count = 0;
    if (done) free_idle(frame);
    if (done && frame->scene.layers.used > 1) lr_bound_everything(frame);
    return done;
}

bool lr_absorb_edits(lr_frame *frame)
{
    const lr_change *changes;
    size_t count;
    bool followed = lr_changes_read(frame->context, &frame->reader, &changes, &count) && frame->compiled;
    frame->edited_unseen |= !followed || count;
    frame->scene.repeats = 0;
    frame->refused = false;
    frame->compiled =
        (followed ? apply_changes(frame, changes, count) : compile_afresh(frame)) && lr_tidy_rosters(frame);
    return frame->compiled;
}
