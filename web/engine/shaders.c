// The module cannot compile GLSL, and a visitor is better served by the model in the built-in shading than by none.
#include "engine.h"

static lr_next remove_shader(const lr_visit *visit, void *removed)
{
    lr_state *state = lr_node_peek_state(visit->node);
    if (state && lr_state_shader(state) && lr_state_set_shader(state, NULL)) *(bool *)removed = true;
    return LR_CONTINUE;
}

bool remove_shaders(lr_node *scene)
{
    bool removed = false;
    lr_visit_nodes(scene, remove_shader, &removed);
    if (removed) warn("larch cannot run GLSL in a browser, so the scene is drawn without its shaders");
    return removed;
}
