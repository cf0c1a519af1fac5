// The order in which a walk would reach the sites, kept as numbers with gaps, and the rosters that are sorted by it.
#include "frame/compiled.h"
#include "spatial/radix_sort.h"

// Numbering everything leaves the wide step between sites, and fills only the upper halves, which sort fastest.
#define WIDE_STEP (1ull << 36)
#define NARROW_STEP (1ull << 16)

static uint64_t count_sites(const lr_frame *frame, const uint32_t *sites, uint32_t count)
{
    uint64_t total = count;
    for (uint32_t i = 0; i < count; i++) {
        lr_site *site = lr_site_at(frame, sites[i]);
        total += count_sites(frame, lr_site_children(site), site->child_count);
    }
    return total;
}

// Returns the last number given. Children that are yet to be compiled are passed over, here and below.
static uint64_t number(const lr_frame *frame, const uint32_t *sites, uint32_t count, uint64_t last, uint64_t step)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!sites[i]) continue;
        lr_site *site = lr_site_at(frame, sites[i]);
        site->order = last += step;
        if (site->child_count) last = number(frame, lr_site_children(site), site->child_count, last, step);
    }
    return last;
}

static uint64_t order_before(const lr_frame *frame, uint32_t parent, uint32_t child_index)
{
    lr_site *site = lr_site_at(frame, parent);
    while (child_index > 0) {
        uint32_t child = lr_site_children(site)[--child_index];
        if (!child) continue;
        site = lr_site_at(frame, child);
        child_index = site->child_count;
    }
    return site->order;
}

// The position of the first compiled child whose order is above this one, or the number of children.
static uint32_t first_child_after(const lr_frame *frame, lr_site *parent, uint64_t order)
{
    const uint32_t *children = lr_site_children(parent);
    uint32_t low = 0, high = parent->child_count, found = high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, probe = middle;
        while (probe < high && !children[probe]) probe++;
        if (probe < high && lr_site_at(frame, children[probe])->order <= order) {
            low = probe + 1;
        } else {
            if (probe < high) found = probe;
            high = middle;
        }
    }
    return found;
}

uint32_t lr_index_in_parent(const lr_frame *frame, uint32_t index)
{
    const lr_site *site = lr_site_at(frame, index);
    return first_child_after(frame, lr_site_at(frame, site->parent), site->order - 1);
}

static uint64_t order_from(const lr_frame *frame, uint32_t parent, uint32_t child_index)
{
    lr_site *site = lr_site_at(frame, parent);
    while (child_index < site->child_count && !lr_site_children(site)[child_index]) child_index++;
    while (child_index == site->child_count) {
        if (!site->node) return UINT64_MAX;
        uint64_t order = site->order;
        site = lr_site_at(frame, site->parent);
        child_index = first_child_after(frame, site, order);
    }
    return lr_site_at(frame, lr_site_children(site)[child_index])->order;
}

void lr_number_children(lr_frame *frame, uint32_t parent, uint32_t first, uint32_t count)
{
    const uint32_t *sites = lr_site_children(lr_site_at(frame, parent)) + first;
    if (parent) {
        uint64_t low = order_before(frame, parent, first), high = order_from(frame, parent, first + count);
        uint64_t steps = count_sites(frame, sites, count) + 1, step = (high - low) / steps;
        // Children mostly arrive at either end, where narrow steps leave the gap to those that follow.
        bool last = first + count == lr_site_at(frame, parent)->child_count;
        if (first == 0 || last) step = LR_MIN(step, NARROW_STEP);
        if (step) {
            number(frame, sites, count, first == 0 && !last ? high - step * steps : low, step);
            return;
        }
    }
    number(frame, lr_site_children(lr_site_at(frame, 0)), 1, 0, WIDE_STEP);
}

void lr_sort_by_order(const lr_frame *frame, uint64_t *words, uint64_t *spare, size_t count,
                      uint32_t (*site_of)(const lr_frame *frame, uint32_t value))
{
    for (int shift = 0; shift <= 32; shift += 32) {
        for (size_t i = 0; i < count; i++) {
            uint64_t order = lr_site_at(frame, site_of(frame, (uint32_t)words[i]))->order;
            words[i] = lr_sort_word((uint32_t)(order >> shift), (uint32_t)words[i]);
        }
        lr_radix_sort(words, spare, count);
    }
}

// A bit for each roster that the site belongs on.
static unsigned rosters_of(const lr_site *site)
{
    bool positional = site->kind == LR_NODE_LIGHT || site->kind == LR_NODE_PROJECTOR || site->kind == LR_NODE_CLIP ||
                      site->kind == LR_NODE_CLEAR;
    return !!(site->traits & LR_TRAIT_LIVE) << LR_ROSTER_LIVE |
           (positional && !(site->traits & LR_TRAIT_SCOPED)) << LR_ROSTER_POSITIONAL |
           !!(site->traits & LR_TRAIT_CAMERA) << LR_ROSTER_CAMERAS |
           (site->kind == LR_NODE_SEQUENCE) << LR_ROSTER_SEQUENCES;
}

bool lr_enrol(lr_frame *frame, uint32_t site)
{
    for (unsigned bits = rosters_of(lr_site_at(frame, site)); bits; bits &= bits - 1) {
        lr_roster *roster = &frame->scene.rosters[__builtin_ctz(bits)];
        roster->untidy = true;
        if (!LR_PUSH(frame->context, &roster->sites, site)) return false;
    }
    return true;
}

void lr_withdraw(lr_frame *frame, uint32_t site)
{
    for (unsigned bits = rosters_of(lr_site_at(frame, site)); bits; bits &= bits - 1)
        frame->scene.rosters[__builtin_ctz(bits)].untidy = true;
}

static uint32_t itself(const lr_frame *frame, uint32_t site)
{
    (void)frame;
    return site;
}

static bool tidy(lr_frame *frame, lr_roster_kind kind)
{
    lr_indices *sites = &frame->scene.rosters[kind].sites;
    if (!LR_RESERVE(frame->context, &frame->scene.words, 2 * sites->count + 1)) return false;
    uint64_t *words = frame->scene.words.items;
    size_t count = 0;
    for (size_t i = 0; i < sites->count; i++)
        if (rosters_of(lr_site_at(frame, sites->items[i])) >> kind & 1) words[count++] = sites->items[i];
    lr_sort_by_order(frame, words, words + count, count, itself);
    sites->count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || words[i] != words[i - 1]) sites->items[sites->count++] = (uint32_t)words[i];
    return true;
}

static lr_site *first_twin(const lr_frame *frame, uint32_t site)
{
    return lr_site_at(frame, frame->scene.by_object.items[lr_site_at(frame, site)->node->object.id]);
}

static bool list_callers(lr_frame *frame)
{
    const lr_indices *live = &frame->scene.rosters[LR_ROSTER_LIVE].sites;
    lr_indices *callers = &frame->scene.callers;
    if (!LR_RESERVE(frame->context, callers, live->count)) return false;
    callers->count = 0;
    for (size_t i = 0; i < live->count; i++) {
        lr_site *twin = first_twin(frame, live->items[i]);
        if (!(twin->flags & LR_SITE_SEEN)) callers->items[callers->count++] = live->items[i];
        twin->flags |= LR_SITE_SEEN;
    }
    for (size_t i = 0; i < callers->count; i++) first_twin(frame, callers->items[i])->flags &= ~LR_SITE_SEEN;
    return true;
}

bool lr_tidy_rosters(lr_frame *frame)
{
    for (lr_roster_kind kind = 0; kind < LR_ROSTER_COUNT; kind++) {
        if (!frame->scene.rosters[kind].untidy) continue;
        frame->scene.rosters[kind].untidy = false;
        if (!tidy(frame, kind) || (kind == LR_ROSTER_LIVE && !list_callers(frame))) return false;
    }
    return true;
}
