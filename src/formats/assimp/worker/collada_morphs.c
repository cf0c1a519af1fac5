// COLLADA's morph controllers, for which Assimp refuses a whole file. Each is taken out of the text, and its targets
// are put under a node of their own so that Assimp builds their meshes. Those then become their base meshes' targets.
#include "formats/assimp/worker/rewriter.h"

#include <stdlib.h>
#include <string.h>

#define TARGETS_NODE "larch-morph-targets"

typedef struct morph_controller {
    span element; // From its tag's name to its end. Good only until the text is rewritten.
    char *id, *base;
    bool relative;
    struct morph_target {
        char *geometry;
        double weight;
    } * targets;
    size_t target_count;
} morph_controller;

static void read_targets(morph_controller *controller, span morph)
{
    span names = element_text(morph, "<IDREF_array"), weights = element_text(morph, "<float_array");
    if (!names.start) names = element_text(morph, "<Name_array");
    for (const char *name = names.start; name && (name += strspn(name, XML_SPACES)) < names.end;) {
        span id = {name, name + strcspn(name, XML_SPACES "<")};
        struct morph_target target = {.geometry = copy_id(id)};
        take_number(&weights, &target.weight);
        controller->targets = reallocate(controller->targets, controller->target_count + 1, sizeof target);
        controller->targets[controller->target_count++] = target;
        name = id.end;
    }
}

void find_morph_controllers(source_file *file)
{
    static const char closing[] = "</controller>";
    for (const char *start = file->bytes, *end; (start = strstr(start, "<controller")); start = end) {
        if (!(end = strstr(start, closing))) return;
        span element = {start + 1, end + strlen(closing)}, morph = text_after(element, "<morph");
        if (!morph.start) continue;
        morph_controller controller = {.element = element,
                                       .id = copy_id(attribute_value(element, "id=")),
                                       .base = copy_id(attribute_value(morph, "source=")),
                                       .relative = text_after(attribute_value(morph, "method="), "RELATIVE").start};
        read_targets(&controller, morph);
        file->morphs = reallocate(file->morphs, file->morph_count + 1, sizeof controller);
        file->morphs[file->morph_count++] = controller;
    }
}

// Whatever names a morph controller gets its base geometry.
static void redirect(rewriter *out, span reference)
{
    char *id = copy_id(reference);
    for (size_t i = 0; reference.start && i < out->file->morph_count; i++) {
        if (strcmp(out->file->morphs[i].id, id) != 0) continue;
        replace_text(out, reference.start + 1, reference.end, out->file->morphs[i].base);
        break;
    }
    free(id);
}

static void insert_targets_node(rewriter *out, const char *at)
{
    replace_text(out, at, at, "<node id='" TARGETS_NODE "'>");
    for (const morph_controller *morph = out->file->morphs; morph < out->file->morphs + out->file->morph_count; morph++)
        for (size_t i = 0; i < morph->target_count; i++) {
            replace_text(out, at, at, "<node><instance_geometry url='#");
            replace_text(out, at, at, morph->targets[i].geometry);
            replace_text(out, at, at, "'/></node>");
        }
    replace_text(out, at, at, "</node>");
}

void rewrite_morph_tag(rewriter *out, span tag)
{
    if (is_tag(tag.start, "controller")) {
        for (size_t i = 0; i < out->file->morph_count; i++)
            if (out->file->morphs[i].element.start == tag.start)
                replace_text(out, tag.start - 1, out->file->morphs[i].element.end, "");
    } else if (is_tag(tag.start, "skin") || is_tag(tag.start, "instance_controller")) {
        redirect(out, attribute_value(tag, *tag.start == 's' ? "source=" : "url="));
    } else if (is_tag(tag.start, "/visual_scene")) {
        insert_targets_node(out, tag.start - 1);
    } else if (is_tag(tag.start, "channel") && tag.end[-1] == '/' &&
               !text_after(attribute_value(tag, "target="), "/").start) {
        // It drives a weight, which Assimp would write into a node's transform.
        replace_text(out, tag.start - 1, tag.end + 1, "");
        send_message(LR_ASSIMP_OMISSION, "the animation of morph weights is left out");
    }
}

// A geometry becomes one mesh for each of its materials, all with its id. This is the `part`th of them.
static void add_targets(const struct aiScene *scene, struct aiMesh *mesh, unsigned part, const morph_controller *morph,
                        struct aiNode *const *target_nodes)
{
    mesh->mMethod = morph->relative ? aiMorphingMethod_MORPH_RELATIVE : aiMorphingMethod_MORPH_NORMALIZED;
    mesh->mNumAnimMeshes = (unsigned)morph->target_count;
    mesh->mAnimMeshes = allocate_zeroed(morph->target_count, sizeof(void *));
    for (size_t i = 0; i < morph->target_count; i++) {
        struct aiAnimMesh *target = mesh->mAnimMeshes[i] = allocate_zeroed(1, sizeof *target);
        if (part >= target_nodes[i]->mNumMeshes) continue;
        const struct aiMesh *shape = scene->mMeshes[target_nodes[i]->mMeshes[part]];
        *target = (struct aiAnimMesh){.mName = shape->mName,
                                      .mVertices = shape->mVertices,
                                      .mNormals = shape->mNormals,
                                      .mNumVertices = shape->mNumVertices,
                                      .mWeight = (float)morph->targets[i].weight};
    }
}

static void add_targets_under(const struct aiScene *scene, const struct aiNode *node, const morph_controller *morph,
                              struct aiNode *const *target_nodes)
{
    for (unsigned i = 0, part = 0; i < node->mNumMeshes; i++) {
        struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        if (strcmp(mesh->mName.data, morph->base) != 0) continue;
        if (!mesh->mNumAnimMeshes) add_targets(scene, mesh, part, morph, target_nodes);
        part++;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) add_targets_under(scene, node->mChildren[i], morph, target_nodes);
}

void restore_collada_morphs(const source_file *file, const struct aiScene *scene)
{
    struct aiNode *root = scene->mRootNode, *last = root->mNumChildren ? root->mChildren[root->mNumChildren - 1] : NULL;
    if (!file->morph_count || !last || strcmp(last->mName.data, TARGETS_NODE) != 0) return;
    root->mNumChildren--;
    size_t first = 0;
    for (const morph_controller *morph = file->morphs; morph < file->morphs + file->morph_count; morph++) {
        if (first + morph->target_count > last->mNumChildren) refuse("a morph target has an id that is not valid");
        add_targets_under(scene, root, morph, last->mChildren + first);
        first += morph->target_count;
    }
}
