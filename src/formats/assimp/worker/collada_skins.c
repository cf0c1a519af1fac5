// The vertices of a COLLADA skin that no joint moves. Assimp folds the bind shape matrix into the joints' matrices, so
// those vertices would miss it. They get a joint of their own: the scene's root, with that matrix.
#include "formats/assimp/worker/rewriter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void blank(const char *start, const char *end) { memset((char *)start, ' ', (size_t)(end - start)); }

// Takes a vertex's pairs of a joint and a weight, blanks those of joint -1, and returns how many are left.
static unsigned drop_pairs(span *pairs, double count)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *start = pairs->start;
        double joint, weight;
        if (!take_number(pairs, &joint) || !take_number(pairs, &weight)) refuse("a skin's weights are cut short");
        if (joint < 0) blank(start, pairs->start);
        kept += joint >= 0;
    }
    return kept;
}

// A count only falls, so its digits fit where it stood.
static void drop_bind_shape_joint(span counts, span pairs)
{
    double count;
    for (const char *start = counts.start; take_number(&counts, &count); start = counts.start) {
        unsigned kept = drop_pairs(&pairs, count);
        if (!(kept < count)) continue;
        if (kept) send_message(LR_ASSIMP_OMISSION, "a vertex that has joints loses its weight for the bind shape");
        char digits[16];
        size_t length = (size_t)snprintf(digits, sizeof digits, "%u", kept);
        blank(start, counts.start);
        memcpy((char *)counts.start - length, digits, length);
    }
}

void prepare_collada_skins(source_file *file)
{
    for (span all = {.end = file->bytes};
         (all.start = strstr(all.end, "<vertex_weights")) && (all.end = strstr(all.start, "</vertex_weights"));) {
        span pairs = text_after(all, "<v>");
        if (text_after(pairs, "-1").start) drop_bind_shape_joint(element_text(all, "<vcount"), pairs);
    }
}

typedef struct bind_shape {
    char *geometry;
    float values[16]; // By rows.
} bind_shape;

typedef struct bind_shapes {
    bind_shape *items;
    size_t count;
} bind_shapes;

// The last matrix is the file's own, where it has one.
static bind_shape read_bind_shape(span skin)
{
    bind_shape shape = {copy_id(attribute_value(skin, "source=")), {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    for (span text; (text = element_text(skin, "<bind_shape_matrix")).start; skin.start = text.end) {
        double number;
        for (size_t i = 0; i < 12 && take_number(&text, &number); i++) shape.values[i] = (float)number;
    }
    return shape;
}

static bind_shapes find_bind_shapes(const source_file *file)
{
    bind_shapes all = {0};
    for (span skin = {.end = file->bytes};
         (skin.start = strstr(skin.end, "<skin")) && (skin.end = strstr(skin.start, "</skin"));) {
        all.items = reallocate(all.items, all.count + 1, sizeof *all.items);
        all.items[all.count++] = read_bind_shape(skin);
    }
    return all;
}

// A mesh has its geometry's id as its name, and nothing tells which of that geometry's skins it came from.
static const bind_shape *bind_shape_of(const bind_shapes *all, const struct aiMesh *mesh)
{
    const bind_shape *first = NULL;
    for (size_t i = 0; i < all->count; i++) {
        const bind_shape *shape = &all->items[i];
        if (strcmp(shape->geometry, mesh->mName.data) != 0) continue;
        if (!first) first = shape;
        if (!memcmp((const char *)first->values, (const char *)shape->values, sizeof shape->values)) continue;
        send_message(LR_ASSIMP_OMISSION, "vertices without weights take the bind shape of their geometry's first skin");
        break;
    }
    return first;
}

static void bind_mesh(const bind_shapes *all, const struct aiNode *root, struct aiMesh *mesh)
{
    struct aiVertexWeight *weights = allocate_zeroed(mesh->mNumVertices, sizeof *weights);
    for (size_t bone = 0; bone < mesh->mNumBones; bone++)
        for (size_t i = 0; i < mesh->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight given = mesh->mBones[bone]->mWeights[i];
            if (given.mVertexId < mesh->mNumVertices && given.mWeight > 0) weights[given.mVertexId] = given;
        }
    unsigned count = 0;
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        if (weights[i].mWeight == 0) weights[count++] = (struct aiVertexWeight){i, 1};
    const bind_shape *shape = count ? bind_shape_of(all, mesh) : NULL;
    if (!shape) {
        free(weights);
        return;
    }
    struct aiBone **bones = allocate_zeroed(mesh->mNumBones + 1, sizeof(void *));
    for (size_t i = 0; i < mesh->mNumBones; i++) bones[i] = mesh->mBones[i];
    struct aiBone *added = bones[mesh->mNumBones++] = allocate_zeroed(1, sizeof *added);
    *added = (struct aiBone){.mName = root->mName, .mNumWeights = count, .mWeights = weights};
    memcpy(&added->mOffsetMatrix, shape->values, sizeof shape->values);
    mesh->mBones = bones;
}

// A geometry becomes a run of meshes, one for each material. Those that have no weight at all have no bones.
static void bind_under(const bind_shapes *all, const struct aiScene *scene, const struct aiNode *node)
{
    for (unsigned first = 0, end = 0; first < node->mNumMeshes; first = end) {
        const char *name = scene->mMeshes[node->mMeshes[first]]->mName.data;
        bool skinned = false;
        for (; end < node->mNumMeshes && !strcmp(scene->mMeshes[node->mMeshes[end]]->mName.data, name); end++)
            skinned |= scene->mMeshes[node->mMeshes[end]]->mNumBones > 0;
        for (unsigned i = first; skinned && i < end; i++)
            bind_mesh(all, scene->mRootNode, scene->mMeshes[node->mMeshes[i]]);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) bind_under(all, scene, node->mChildren[i]);
}

void bind_unweighted_vertices(const source_file *file, const struct aiScene *scene)
{
    bind_shapes all = find_bind_shapes(file);
    if (all.count) bind_under(&all, scene, scene->mRootNode);
}
