// Chains of states, and the styles that they resolve to. Inheritance is worked out once for a chain, when it changes.
#include "frame/compiled.h"

static void release_style(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    lr_style *style = &scene->styles.items[index];
    if (--style->references || style->idle) return;
    style->idle = true;
    scene->idle_styles.items[scene->idle_styles.count++] = index;
}

void lr_free_style(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    lr_style *style = &scene->styles.items[index];
    lr_free_variants(frame, style);
    lr_settings_free(frame->context, &style->settings);
    lr_map_remove(&scene->style_map, style->key);
    scene->shader_count -= style->has_shader;
    scene->clock_count -= style->reads_clock;
    LR_FREE_SLOT(&scene->styles, index);
}

static bool reads_clock(const lr_shader *shader)
{
    const lr_shader_desc *desc = lr_shader_desc_of(shader);
    for (size_t i = 0; i < desc->source_count; i++)
        if (strstr(desc->sources[i].text, "osg_Frame") || strstr(desc->sources[i].text, "osg_SimulationTime"))
            return true;
    return false;
}

// Takes the settings over, and returns a reference. Styles whose hashes collide move on to the next key.
static uint32_t intern_style(lr_frame *frame, lr_settings settings, const lr_destination *destination)
{
    lr_compiled *scene = &frame->scene;
    uint64_t key = lr_hash(destination, sizeof *destination, lr_settings_hash(&settings));
    lr_map_value *found;
    for (; (found = lr_map_insert(frame->context, &scene->style_map, key)) && found->number; key++) {
        lr_style *style = &scene->styles.items[found->number];
        if (memcmp(&style->destination, destination, sizeof *destination) != 0) continue;
        if (!lr_settings_equal(&style->settings, &settings)) continue;
        lr_settings_free(frame->context, &settings);
        style->references++;
        return (uint32_t)found->number;
    }
    bool room = found && LR_RESERVE(frame->context, &scene->idle_styles, scene->styles.count + 2);
    uint32_t index = room ? LR_TAKE_SLOT(frame->context, &scene->styles) : 0;
    if (!index) {
        lr_settings_free(frame->context, &settings);
        return 0;
    }
    lr_shader *const *shader = lr_settings_find(&settings, LR_SETTING_SHADER, 0);
    scene->styles.items[index] = (lr_style){.settings = settings,
                                            .key = key,
                                            .destination = *destination,
                                            .references = 1,
                                            .has_shader = shader && *shader,
                                            .reads_clock = shader && *shader && reads_clock(*shader),
                                            .casts_shadow = lr_settings_on(&settings, LR_MODE_CAST_SHADOW, 0),
                                            .receives_shadow = lr_settings_on(&settings, LR_MODE_RECEIVE_SHADOW, 0)};
    scene->shader_count += scene->styles.items[index].has_shader;
    scene->clock_count += scene->styles.items[index].reads_clock;
    found->number = index;
    return index;
}

static void enter_bin(lr_destination *destination, const lr_bin *bin)
{
    if (!bin->nested) memset(destination->bins, 0, sizeof destination->bins);
    int depth = 0;
    while (depth < LR_BIN_DEPTH && destination->bins[depth]) depth++;
    if (depth == LR_BIN_DEPTH) return;
    destination->bins[depth] = bin->number < 0 ? bin->number : LR_MIN(bin->number, INT32_MAX - 1) + 1;
    destination->sort = bin->sort;
}

static void enter_site(lr_destination *destination, uint32_t index, const lr_site *site)
{
    if (site->traits & LR_TRAIT_SCOPED) {
        destination->scope = index;
    } else if (LR_NODE_DATA(lr_camera_desc, site->node)->order == LR_CAMERA_NESTED) {
        destination->layer = site->record;
    } else {
        *destination = (lr_destination){.layer = site->record, .sort = LR_SORT_BY_STATE};
    }
}

static uint32_t resolve(lr_frame *frame, const lr_chain *chain)
{
    const lr_style *outer = lr_style_of(frame, chain->parent);
    lr_destination destination = outer->destination;
    lr_settings none = {0}, settings;
    const lr_settings *own = chain->state ? &chain->state->settings : &none;
    if (!lr_settings_merge(frame->context, &outer->settings, own, &settings)) return 0;
    const lr_entry *bin = lr_settings_entry(own, LR_SETTING_BIN, 0);
    if (bin && bin == lr_settings_entry(&settings, LR_SETTING_BIN, 0))
        enter_bin(&destination, (const lr_bin *)(const void *)bin->value);
    if (chain->site) enter_site(&destination, chain->site, lr_site_at(frame, chain->site));
    return intern_style(frame, settings, &destination);
}

bool lr_restyle(lr_frame *frame, uint32_t index)
{
    lr_chain *chains = frame->scene.chains.items;
    uint32_t old = chains[index].style, style = resolve(frame, &chains[index]);
    if (!style) return false;
    chains[index].style = style;
    release_style(frame, old);
    for (uint32_t child = chains[index].first_child; child && style != old; child = chains[child].siblings.next)
        if (!lr_restyle(frame, child)) return false;
    return true;
}

bool lr_start_chains(lr_frame *frame)
{
    if (!LR_TAKE_SLOT(frame->context, &frame->scene.chains)) return false;
    lr_destination destination = {.layer = LR_ROOT_LAYER, .sort = LR_SORT_BY_STATE};
    return (frame->scene.chains.items[LR_ROOT_CHAIN].style = intern_style(frame, (lr_settings){0}, &destination));
}

static uint64_t chain_key(uint32_t parent, const lr_state *state) { return (uint64_t)parent << 32 | state->object.id; }

uint32_t lr_extend_chain(lr_frame *frame, uint32_t parent, lr_state *state, uint32_t site)
{
    lr_compiled *scene = &frame->scene;
    lr_map_value *found = NULL;
    uint32_t *first = NULL;
    if (state) {
        if (!(found = lr_map_insert(frame->context, &scene->chain_map, chain_key(parent, state)))) return 0;
        if (found->number) {
            scene->chains.items[found->number].references++;
            return (uint32_t)found->number;
        }
        if (!(first = lr_entry_for(frame, state))) return 0;
    }
    uint32_t index = LR_TAKE_SLOT(frame->context, &scene->chains);
    if (!index) return 0;
    lr_chain *chain = &scene->chains.items[index];
    *chain = (lr_chain){.state = state, .site = site, .parent = parent, .references = 1};
    LR_LINK(&scene->chains, siblings, &scene->chains.items[parent].first_child, index);
    if (state) {
        found->number = index;
        if (!*first) ((lr_state *)lr_retain(state))->watched = true;
        LR_LINK(&scene->chains, twins, first, index);
    }
    return (chain->style = resolve(frame, chain)) ? index : 0;
}

void lr_release_chain(lr_frame *frame, uint32_t index)
{
    lr_compiled *scene = &frame->scene;
    lr_chain *chain = &scene->chains.items[index];
    if (--chain->references) return;
    release_style(frame, chain->style);
    LR_UNLINK(&scene->chains, siblings, &scene->chains.items[chain->parent].first_child, index);
    if (chain->state) {
        uint32_t *first = &scene->by_object.items[chain->state->object.id];
        lr_map_remove(&scene->chain_map, chain_key(chain->parent, chain->state));
        LR_UNLINK(&scene->chains, twins, first, index);
        if (!*first) lr_release(chain->state);
    }
    LR_FREE_SLOT(&scene->chains, index);
}
