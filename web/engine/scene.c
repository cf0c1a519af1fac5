// The scene: making it, describing it and saving it.
#include "engine.h"
#include "host.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static lr_context *context;
static lr_error own_warning;

static const char *text_of(const lr_error *error)
{
    static char text[sizeof *error];
    return lr_error_text(error, text, sizeof text);
}

static void name_lone_input(lr_error *error)
{
    if (!*error->file && web_input(0) && !web_input(1) && strcmp(web_input(0), ".") != 0)
        (void)snprintf(error->file, sizeof error->file, "%s", web_input(0));
}

void warn(const char *message)
{
    own_warning = (lr_error){LR_ERROR_UNSUPPORTED};
    (void)snprintf(own_warning.message, sizeof own_warning.message, "%s", message);
    name_lone_input(&own_warning);
}

bool fail(const lr_error *error)
{
    lr_error told = *error;
    name_lone_input(&told);
    if (told.code == LR_ERROR_MEMORY)
        (void)snprintf(told.message, sizeof told.message,
                       "too large for the browser's memory, where larch has at most 2 GB, and 1 GB for a file");
    host_fail(text_of(&told));
    return false;
}

bool fail_as_refused(void)
{
    const lr_error error = lr_last_error(context);
    return fail(&error);
}

bool web_start(int threads)
{
    lr_context_desc desc = lr_default_context_desc();
    desc.threads = threads;
    context = lr_context_create(&desc);
    return context || fail(&(lr_error){LR_ERROR_MEMORY});
}

lr_node *web_load_files(void) { return load_inputs(context); }

lr_node *web_load_sample(void)
{
    lr_node *sample = create_sample(context);
    if (!sample) fail_as_refused();
    return sample;
}

static lr_next find_proxy(const lr_visit *visit, void *found)
{
    return (*(bool *)found = lr_node_kind_of(visit->node) == LR_NODE_PROXY) ? LR_STOP : LR_CONTINUE;
}

bool has_proxy(lr_node *scene)
{
    bool found = false;
    lr_visit_nodes(scene, find_proxy, &found);
    return found;
}

const double *web_totals(lr_node *scene)
{
    lr_totals totals;
    if (!lr_measure(scene, &totals)) return fail_as_refused(), NULL;
    const lr_vec3 size = lr_vec3_subtract(totals.box.max, totals.box.min);
    const double numbers[] = {(double)totals.nodes,     (double)totals.meshes,   (double)totals.images,
                              (double)totals.instances, (double)totals.vertices, (double)totals.triangles,
                              (double)totals.lines,     (double)totals.points,   fmax(size.x, 0),
                              fmax(size.y, 0),          fmax(size.z, 0)};
    static double lent[sizeof numbers / sizeof *numbers];
    return memcpy(lent, numbers, sizeof lent);
}

// They are listed once, since paged tiles come and go.
lr_animation *web_clip(lr_node *scene, size_t number)
{
    static lr_animation **clips;
    static size_t count;
    if (!clips) {
        count = lr_list_animations(scene, NULL, 0);
        clips = calloc(count + 1, sizeof(lr_animation *));
        if (clips) lr_list_animations(scene, clips, count);
    }
    return clips && number < count ? clips[number] : NULL;
}

void web_play(lr_node *scene, lr_animation *clip)
{
    for (size_t i = 0; web_clip(scene, i); i++) lr_animation_stop(web_clip(scene, i));
    if (clip) lr_animation_play(clip, NULL);
}

const char *web_take_warning(void)
{
    lr_error warning = own_warning;
    own_warning = (lr_error){0};
    return warning.code || (context && lr_take_warning(context, &warning)) ? text_of(&warning) : NULL;
}

static bool keep_output(void *user, const char *name, const void *bytes, size_t size)
{
    (void)user, (void)name;
    host_keep(bytes, size);
    return true;
}

bool web_save_glb(lr_node *scene)
{
    lr_error error;
    return (lr_load_finest(scene, &error) && lr_save_memory(scene, "scene.glb", NULL, keep_output, NULL, &error)) ||
           fail(&error);
}
