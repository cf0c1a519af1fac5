// The optimizer: each step runs on a fresh survey of the graph.
#include "ops/optimize.h"

#include "base/error.h"

lr_optimize_desc lr_default_optimize_desc(void) { return (lr_optimize_desc){true, true, true, true, true}; }

static bool share(const lr_survey *survey, const lr_optimize_desc *desc)
{
    return !desc->share || lr_share_equals(survey);
}

// A node that its parent has just taken apart is held by the survey alone. Emptying it spares its children too.
static bool merge(const lr_survey *survey, const lr_optimize_desc *desc)
{
    for (size_t i = 0; (desc->flatten || desc->merge) && i < survey->nodes.count; i++) {
        lr_node *node = survey->nodes.items[i];
        if (!lr_node_may_be_shared(node))
            while (node->child_count) lr_remove_child_at(node, node->child_count - 1);
        else if (!lr_merge_children(survey, node, desc))
            return false;
    }
    return true;
}

static bool tidy(const lr_survey *survey, const lr_optimize_desc *desc)
{
    lr_map seen = {0};
    bool done = true;
    for (size_t i = 0; done && (desc->weld || desc->reorder) && i < survey->nodes.count; i++) {
        lr_mesh *mesh = lr_node_mesh(survey->nodes.items[i]);
        uint32_t cautions = mesh ? lr_usage_of(survey, mesh).cautions : LR_KEEP_VERTICES;
        if (cautions & LR_KEEP_VERTICES || lr_map_find(&seen, mesh->object.id)) continue;
        done = (lr_map_insert(survey->context, &seen, mesh->object.id) || lr_refuse_memory(survey->context)) &&
               lr_tidy_mesh(mesh, desc->weld, desc->reorder && !(cautions & LR_KEEP_ORDER));
    }
    lr_map_free(survey->context, &seen);
    return done;
}

bool lr_optimize(lr_node *root, const lr_optimize_desc *given)
{
    static bool (*const STEPS[])(const lr_survey *, const lr_optimize_desc *) = {share, merge, tidy};
    lr_optimize_desc desc = given ? *given : lr_default_optimize_desc();
    bool done = root && lr_count_paths(root, &(uint64_t){0});
    for (size_t step = 0; done && step < LR_COUNT_OF(STEPS); step++) {
        lr_survey survey;
        done = lr_survey_graph(root, &survey) && STEPS[step](&survey, &desc);
        lr_survey_free(&survey);
    }
    return done;
}
