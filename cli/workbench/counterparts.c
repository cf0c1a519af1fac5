// Finding the selected and the hidden nodes again, in a model that has been reloaded.
//
// A node's counterpart is a child of its parent's counterpart, with the same name and kind. Siblings that are alike in
// both are paired in order.
#include "workbench.h"

#include "../report.h"

#include <stdlib.h>
#include <string.h>

typedef struct sibling {
    lr_node *node;
    size_t index;
} sibling;

static int compare_nodes(const lr_node *a, const lr_node *b)
{
    const int order = strcmp(lr_node_name(a), lr_node_name(b));
    return order ? order : (int)lr_node_kind_of(a) - (int)lr_node_kind_of(b);
}

static int compare_siblings(const void *first, const void *second)
{
    const sibling *a = first, *b = second;
    const int order = compare_nodes(a->node, b->node);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static sibling *sort_children(lr_node *parent)
{
    const size_t count = lr_child_count(parent);
    sibling *children = checked(calloc(count + 1, sizeof *children));
    for (size_t i = 0; i < count; i++) children[i] = (sibling){lr_child(parent, i), i};
    qsort(children, count, sizeof *children, compare_siblings);
    return children;
}

// Lists the counterpart of each of the first's children, or NULL. The caller frees the list.
static lr_node **pair_children(lr_node *old_parent, lr_node *new_parent)
{
    const size_t old_count = lr_child_count(old_parent), new_count = lr_child_count(new_parent);
    lr_node **pairs = (lr_node **)checked(calloc(old_count + 1, sizeof *pairs));
    sibling *before = sort_children(old_parent), *after = sort_children(new_parent);
    for (size_t i = 0, k = 0; i < old_count && k < new_count;) {
        const int order = compare_nodes(before[i].node, after[k].node);
        if (!order) pairs[before[i].index] = after[k].node;
        i += order <= 0;
        k += order >= 0;
    }
    free(before);
    free(after);
    return pairs;
}

size_t find_counterpart_path(lr_node *const *path, size_t length, lr_node *model, lr_node **found)
{
    found[0] = model;
    for (size_t depth = 1; depth < length; depth++) {
        lr_node **pairs = pair_children(path[depth - 1], found[depth - 1]);
        size_t index = 0;
        while (index < lr_child_count(path[depth - 1]) && lr_child(path[depth - 1], index) != path[depth]) index++;
        found[depth] = pairs[index];
        free((void *)pairs);
        if (!found[depth]) return 0;
    }
    return length;
}

typedef struct pairing {
    lr_node *model;
    lr_node **children[LR_MAX_DEPTH + 1]; // For the latest node at each depth, the counterparts of its children.
    counterpart_fn *take;
    void *user;
} pairing;

static lr_next pair_node(const lr_visit *visit, void *user)
{
    pairing *job = user;
    lr_node *counterpart = visit->depth ? job->children[visit->depth - 1][visit->index] : job->model;
    if (!counterpart) return LR_SKIP_CHILDREN;
    job->take(visit->node, counterpart, job->user);
    if (!lr_child_count(visit->node)) return LR_SKIP_CHILDREN;
    free((void *)job->children[visit->depth]);
    job->children[visit->depth] = pair_children(visit->node, counterpart);
    return LR_CONTINUE;
}

void visit_counterparts(lr_node *old_model, lr_node *model, counterpart_fn *take, void *user)
{
    pairing job = {.model = model, .take = take, .user = user};
    lr_visit_nodes(old_model, pair_node, &job);
    for (size_t depth = 0; depth < COUNT_OF(job.children); depth++) free((void *)job.children[depth]);
}
