// Finding who uses each node and mesh, and what may be changed there.
#include "base/error.h"
#include "ops/optimize.h"

#include <stdlib.h>
#include <string.h>

lr_usage lr_usage_of(const lr_survey *survey, const void *object)
{
    lr_usage usage = {0};
    const lr_map_value *value = lr_map_find(&survey->usages, ((const lr_object *)object)->id);
    if (value) memcpy(&usage, value, sizeof usage);
    return usage;
}

static bool add_use(lr_survey *survey, const void *object, uint32_t users, uint32_t cautions)
{
    lr_usage usage = lr_usage_of(survey, object);
    lr_map_value *value = lr_map_insert(survey->context, &survey->usages, ((const lr_object *)object)->id);
    if (value) memcpy(value, &(lr_usage){usage.users + users, usage.cautions | cautions}, sizeof usage);
    return value;
}

static uint32_t cautions_of_entry(const lr_entry *entry)
{
    bool on = lr_is_mode(entry->setting) && *(const bool *)entry->value;
    switch (entry->setting) {
    case LR_MODE_NORMALIZE: return on ? 0 : LR_KEEP_SCALE;
    case LR_MODE_DEPTH_TEST: return on ? 0 : LR_KEEP_ORDER;
    case LR_MODE_BLEND:
    case LR_MODE_STENCIL_TEST: return on ? LR_KEEP_ORDER : 0;
    case LR_MODE_GENERATE_S:
    case LR_MODE_GENERATE_T:
    case LR_MODE_GENERATE_R:
    case LR_MODE_GENERATE_Q: return on ? LR_KEEP_SPACE : 0;
    case LR_SETTING_PBR: return LR_KEEP_FACETS;
    case LR_SETTING_PBR_LAYERS: return ((const lr_pbr_layers *)entry->value)->thickness > 0 ? LR_KEEP_SCALE : 0;
    case LR_SETTING_CLIP_PLANE: return LR_KEEP_SPACE;
    case LR_SETTING_DEPTH: return LR_KEEP_ORDER;
    case LR_SETTING_BIN: return ((const lr_bin *)entry->value)->sort == LR_SORT_BY_STATE ? 0 : LR_KEEP_ORDER;
    case LR_SETTING_POLYGON_MODE: return LR_KEEP_VERTICES;
    case LR_SETTING_SHADER: return LR_KEEP_SPACE | LR_KEEP_ORDER | LR_KEEP_VERTICES;
    default: return 0;
    }
}

static uint32_t own_cautions(const lr_node *node)
{
    uint32_t cautions = 0;
    for (uint32_t i = 0; node->state && i < node->state->settings.count; i++)
        cautions |= cautions_of_entry(node->state->settings.entries[i]);
    const lr_lod_desc *lod = lr_node_desc(node, LR_NODE_LOD);
    if (node->kind == LR_NODE_BILLBOARD || (lod && (lod->sphere_source != LR_SPHERE_GIVEN || lod->sphere.radius < 0)))
        cautions |= LR_KEEP_BOUND;
    if (node->kind == LR_NODE_PROJECTOR) cautions |= LR_KEEP_SPACE;
    bool lives = node->flags & LR_NODE_DYNAMIC || lr_node_needs_its_vertices(node);
    return node->kind == LR_NODE_MESH && lives ? cautions | LR_KEEP_VERTICES : cautions;
}

static lr_next list_node(const lr_visit *visit, void *user)
{
    lr_survey *survey = user;
    if (!LR_PUSH(survey->context, &survey->nodes, visit->node)) {
        survey->out_of_memory = true;
        return LR_STOP;
    }
    lr_retain(visit->node);
    return LR_CONTINUE;
}

static int by_rank(const void *left, const void *right)
{
    const lr_node *a = *(lr_node *const *)left, *b = *(lr_node *const *)right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->object.id > b->object.id) - (a->object.id < b->object.id);
}

static void mark_order_below(lr_survey *survey)
{
    for (size_t n = survey->nodes.count; n-- > 0;) {
        const lr_node *node = survey->nodes.items[n];
        bool ordered = lr_usage_of(survey, node).cautions & LR_KEEP_ORDER;
        for (uint32_t i = 0; i < node->child_count; i++)
            ordered |= (lr_usage_of(survey, node->children[i]).cautions & LR_ORDER_BELOW) != 0;
        if (ordered) add_use(survey, node, 0, LR_ORDER_BELOW);
    }
}

bool lr_survey_graph(lr_node *root, lr_survey *survey)
{
    *survey = (lr_survey){.context = root->object.context};
    if (!lr_visit_nodes(root, list_node, survey)) return false;
    bool fits = !survey->out_of_memory;
    if (fits) qsort(survey->nodes.items, survey->nodes.count, sizeof(lr_node *), by_rank);
    for (size_t n = 0; fits && n < survey->nodes.count; n++) {
        const lr_node *node = survey->nodes.items[n];
        uint32_t cautions = lr_usage_of(survey, node).cautions | own_cautions(node);
        fits = add_use(survey, node, 0, cautions) &&
               (node->kind != LR_NODE_MESH || add_use(survey, lr_mesh_of(node), 1, cautions));
        for (uint32_t i = 0; fits && i < node->child_count; i++) fits = add_use(survey, node->children[i], 1, cautions);
    }
    if (fits) mark_order_below(survey);
    return fits || lr_refuse_memory(survey->context);
}

void lr_survey_free(lr_survey *survey)
{
    for (size_t i = 0; i < survey->nodes.count; i++) lr_release(survey->nodes.items[i]);
    LR_LIST_FREE(survey->context, &survey->nodes);
    lr_map_free(survey->context, &survey->usages);
}
