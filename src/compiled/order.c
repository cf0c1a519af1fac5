// The depth-first order of the node instances, kept as numbers with gaps so that an insertion renumbers little.
#include "compiled/compiler.h"
#include "spatial/radix_sort.h"

// Numbering the whole scene uses the wide step, which leaves the numbers' lower halves zero and so quick to sort.
#define WIDE_STEP (1ull << 36)
#define NARROW_STEP (1ull << 16)

static uint64_t count_instances(const lr_compiled *scene, const uint32_t *instances, uint32_t count)
{
    uint64_t total = count;
    for (uint32_t i = 0; i < count; i++) {
        lr_node_instance *instance = instance_at(scene, instances[i]);
        total += count_instances(scene, children_of(instance), instance->child_count);
    }
    return total;
}

// Returns the last number given. Children that are yet to be compiled are passed over, here and below.
static uint64_t number(const lr_compiled *scene, const uint32_t *instances, uint32_t count, uint64_t last,
                       uint64_t step)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!instances[i]) continue;
        lr_node_instance *instance = instance_at(scene, instances[i]);
        instance->order = last += step;
        if (instance->child_count) last = number(scene, children_of(instance), instance->child_count, last, step);
    }
    return last;
}

static uint64_t order_before(const lr_compiled *scene, uint32_t parent, uint32_t child_index)
{
    lr_node_instance *instance = instance_at(scene, parent);
    while (child_index > 0) {
        uint32_t child = children_of(instance)[--child_index];
        if (!child) continue;
        instance = instance_at(scene, child);
        child_index = instance->child_count;
    }
    return instance->order;
}

// The position of the first compiled child whose order is above this one, or the number of children.
static uint32_t first_child_after(const lr_compiled *scene, lr_node_instance *parent, uint64_t order)
{
    const uint32_t *children = children_of(parent);
    uint32_t low = 0, high = parent->child_count, found = high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, probe = middle;
        while (probe < high && !children[probe]) probe++;
        if (probe < high && instance_at(scene, children[probe])->order <= order) {
            low = probe + 1;
        } else {
            if (probe < high) found = probe;
            high = middle;
        }
    }
    return found;
}

uint32_t lr_index_in_parent(const lr_compiled *scene, uint32_t index)
{
    const lr_node_instance *instance = instance_at(scene, index);
    return first_child_after(scene, instance_at(scene, instance->parent), instance->order - 1);
}

static uint64_t order_from(const lr_compiled *scene, uint32_t parent, uint32_t child_index)
{
    lr_node_instance *instance = instance_at(scene, parent);
    while (child_index < instance->child_count && !children_of(instance)[child_index]) child_index++;
    while (child_index == instance->child_count) {
        if (!instance->node) return UINT64_MAX;
        uint64_t order = instance->order;
        instance = instance_at(scene, instance->parent);
        child_index = first_child_after(scene, instance, order);
    }
    return instance_at(scene, children_of(instance)[child_index])->order;
}

void lr_number_children(lr_compiled *scene, uint32_t parent, uint32_t first, uint32_t count)
{
    const uint32_t *instances = children_of(instance_at(scene, parent)) + first;
    if (parent) {
        uint64_t low = order_before(scene, parent, first), high = order_from(scene, parent, first + count);
        uint64_t steps = count_instances(scene, instances, count) + 1, step = (high - low) / steps;
        // Children mostly arrive at either end, where narrow steps leave the gap to those that follow.
        bool last = first + count == instance_at(scene, parent)->child_count;
        if (first == 0 || last) step = LR_MIN(step, NARROW_STEP);
        if (step) {
            number(scene, instances, count, first == 0 && !last ? high - step * steps : low, step);
            return;
        }
    }
    number(scene, children_of(instance_at(scene, 0)), 1, 0, WIDE_STEP);
}

void lr_sort_depth_first(const lr_compiled *scene, uint64_t *words, uint64_t *spare, size_t count,
                         lr_instance_fn *instance_of, const void *user)
{
    for (int shift = 0; shift <= 32; shift += 32) {
        for (size_t i = 0; i < count; i++) {
            uint64_t order = instance_at(scene, instance_of(user, (uint32_t)words[i]))->order;
            words[i] = lr_sort_word((uint32_t)(order >> shift), (uint32_t)words[i]);
        }
        lr_radix_sort(words, spare, count);
    }
}
