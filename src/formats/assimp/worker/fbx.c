// The weights at rest of FBX's morph targets, which Assimp reads and does not pass on. It does pass on the names of
// their channels, so each weight travels as a tag before that name, in the bytes that held the channel's class.
#include "formats/assimp/worker/rewriter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Assimp drops the colons. Then come a mark, the bits of the weight, and a count that tells neighbouring channels
// apart.
#define TAG_FORMAT "::\2%08x%02x"
enum { TAG_SIZE = sizeof "SubDeformer::" - 1, KEPT_TAG_SIZE = TAG_SIZE - 2 };

bool is_binary_fbx(const source_file *file) { return !strncmp(file->bytes, "Kaydara FBX Binary", 18); }

void check_fbx_footer(const source_file *file)
{
    static const char footer[] = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
    if (is_binary_fbx(file) && strcmp(file->bytes + file->size - strlen(footer), footer) != 0)
        send_message(LR_ASSIMP_DAMAGE, "the file lacks FBX's end mark, so it may be cut short");
}

static void write_tag(char *to, double percent, unsigned count)
{
    char tag[TAG_SIZE + 1];
    uint32_t bits;
    memcpy(&bits, &(float){(float)(percent / 100)}, sizeof bits);
    snprintf(tag, sizeof tag, TAG_FORMAT, bits, count & 0xFF);
    memcpy(to, tag, TAG_SIZE);
}

// The deformer starts after its class, which comes before its name.
static void tag_text_channel(span deformer, unsigned count)
{
    double percent;
    span value = text_after(deformer, "DeformPercent:");
    if (take_number(&value, &percent)) write_tag((char *)deformer.start - TAG_SIZE, percent, count);
}

// The deformer starts with its id, and a string that is its name and then its class.
static void tag_binary_channel(span deformer, unsigned count)
{
    enum { LENGTH_OFFSET = 9, NAME_OFFSET = 13 };
    double percent;
    uint32_t length;
    span value = text_after(deformer, "\15DeformPercentD");
    if (span_size(value) < sizeof percent) return;
    memcpy(&percent, value.start, sizeof percent);
    memcpy(&length, deformer.start + LENGTH_OFFSET, sizeof length);
    if (length < TAG_SIZE || length > span_size(deformer) - NAME_OFFSET) return;
    char *name = (char *)deformer.start + NAME_OFFSET;
    memmove(name + TAG_SIZE, name, length - TAG_SIZE);
    write_tag(name, percent, count);
}

void prepare_fbx(source_file *file)
{
    const char *opening = is_binary_fbx(file) ? "\10DeformerL" : "\"SubDeformer::";
    span rest = text_after((span){file->bytes, file->bytes + file->size}, opening);
    for (unsigned count = 0; rest.start; count++) {
        span next = text_after(rest, opening), deformer = {rest.start, next.start ? next.start : rest.end};
        (is_binary_fbx(file) ? tag_binary_channel : tag_text_channel)(deformer, count);
        rest = next;
    }
}

static bool has_tag(const struct aiString *name) { return name->length >= KEPT_TAG_SIZE && name->data[0] == '\2'; }

// Whether the target after this one is of the same channel.
static bool shares_channel(const struct aiMesh *mesh, size_t index)
{
    return index + 1 < mesh->mNumAnimMeshes && has_tag(&mesh->mAnimMeshes[index]->mName) &&
           !strncmp(mesh->mAnimMeshes[index]->mName.data, mesh->mAnimMeshes[index + 1]->mName.data, KEPT_TAG_SIZE);
}

static float take_weight(struct aiString *name)
{
    if (!has_tag(name)) return 0;
    char digits[9] = "";
    float weight;
    memcpy(digits, name->data + 1, sizeof digits - 1);
    memcpy(&weight, &(uint32_t){(uint32_t)strtoul(digits, NULL, 16)}, sizeof weight);
    name->length -= KEPT_TAG_SIZE;
    memmove(name->data, name->data + KEPT_TAG_SIZE, name->length + 1);
    return isfinite(weight) ? weight : 0;
}

void restore_fbx_morph_weights(const struct aiScene *scene)
{
    for (size_t m = 0; m < scene->mNumMeshes; m++)
        for (size_t i = 0; i < scene->mMeshes[m]->mNumAnimMeshes; i++) {
            struct aiAnimMesh *target = scene->mMeshes[m]->mAnimMeshes[i];
            bool in_between = shares_channel(scene->mMeshes[m], i);
            float weight = take_weight(&target->mName);
            target->mWeight = in_between ? 0 : weight;
            if (in_between) send_message(LR_ASSIMP_OMISSION, "a morph's in-between shapes become targets of their own");
        }
}
