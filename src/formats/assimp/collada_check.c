// Checks a COLLADA file for what Assimp never returns from: a stray character in a list of indices, and nodes that
// instance themselves. It scans tags and no more, since Assimp accepts XML that a strict parser would not.
#include "formats/assimp/library.h"
#include "scene/node.h"

#include <string.h>

typedef struct collada {
    lr_reader *reader;
    const char *next, *end;
    LR_LIST(lr_node *) open; // A group for each open element that is a node, under one for the file.
    lr_map named;            // Retained groups, by the hash of their ids.
} collada;

static bool fail_here(const collada *file, lr_error_code code, const char *cause)
{
    lr_fail(file->reader->error, code, "%s", cause);
    return lr_error_at(file->reader->error, "byte", (uint64_t)(file->next - (const char *)file->reader->bytes.data));
}

static bool is_tag(lr_bytes tag, const char *name)
{
    return lr_bytes_start_with(tag, name) && (tag.size == strlen(name) || strchr(" \t\r\n/", tag.data[strlen(name)]));
}

static bool check_indices(collada *file)
{
    for (; file->next < file->end && *file->next != '<'; file->next++) {
        char c = *file->next;
        bool sign =
            (c == '-' || c == '+') && file->next + 1 < file->end && file->next[1] >= '0' && file->next[1] <= '9';
        if (!sign && (c < '0' || c > '9') && c != ' ' && c != '\n' && c != '\r' && c != '\t')
            return fail_here(file, LR_ERROR_DAMAGED, "a list of indices has something else in it");
    }
    return true;
}

// The group that stands for the id in this attribute. A tag without one gets a group of its own.
static lr_node *group_for(collada *file, lr_bytes tag, const char *attribute)
{
    const uint8_t *end = tag.data + tag.size, *id = tag.data;
    size_t length = strlen(attribute);
    do id = memmem(id + 1, (size_t)(end - id - 1), attribute, length);
    while (id && id[-1] > ' ');
    uint64_t key = lr_pointer_key(tag.data);
    if (id && id + length < end) {
        const uint8_t *quote = id + length, *first = quote + 1 + (quote + 1 < end && quote[1] == '#');
        const uint8_t *last = memchr(first, *quote, (size_t)(end - first));
        if (last) key = lr_hash(first, (size_t)(last - first), 0);
    }
    lr_map_value *group = lr_map_insert(file->reader->context, &file->named, key);
    if (group && !group->pointer) group->pointer = lr_group_create(file->reader->context);
    return group ? group->pointer : NULL;
}

static bool check_node(collada *file, lr_bytes tag, bool instance)
{
    lr_context *context = file->reader->context;
    lr_node *group = group_for(file, tag, instance ? "url=" : "id="), *parent = file->open.items[file->open.count - 1];
    if (!group) return lr_fail_memory(file->reader->error);
    if (file->open.count > LR_MAX_DEPTH)
        return lr_refuse_depth(context) || lr_fail_as_refused(file->reader->error, context);
    // Exporters repeat ids, so a node inside its namesake is no cycle.
    if (!lr_add_child(parent, group)) {
        if (lr_last_error(context).code == LR_ERROR_MEMORY) return lr_fail_memory(file->reader->error);
        if (instance) return fail_here(file, LR_ERROR_DAMAGED, "nodes instance each other in a cycle");
    }
    return instance || tag.data[tag.size - 1] == '/' || LR_PUSH(context, &file->open, group) ||
           lr_fail_memory(file->reader->error);
}

static bool check_tags(collada *file)
{
    for (const char *start; (start = memchr(file->next, '<', (size_t)(file->end - file->next)));) {
        const char *closer =
            lr_bytes_start_with((lr_bytes){(const uint8_t *)start, (size_t)(file->end - start)}, "<!--") ? "-->" : ">";
        const char *stop = memmem(start, (size_t)(file->end - start), closer, strlen(closer));
        if (!stop) break;
        lr_bytes tag = {(const uint8_t *)start + 1, (size_t)(stop - start - 1)};
        file->next = stop + 1;
        if (is_tag(tag, "/node") && file->open.count > 1) file->open.count--;
        if ((is_tag(tag, "p") || is_tag(tag, "v") || is_tag(tag, "vcount")) && stop[-1] != '/' && !check_indices(file))
            return false;
        if ((is_tag(tag, "node") || is_tag(tag, "instance_node")) && !check_node(file, tag, *tag.data == 'i'))
            return false;
    }
    return lr_count_paths(file->open.items[0], &(uint64_t){0}) ||
           lr_fail_as_refused(file->reader->error, file->reader->context);
}

bool lr_check_collada(lr_reader *reader)
{
    const char *text = (const char *)reader->bytes.data;
    collada file = {.reader = reader, .next = text, .end = text + reader->bytes.size};
    lr_node *root = lr_group_create(reader->context);
    bool sound = root && LR_PUSH(reader->context, &file.open, root) ? check_tags(&file) : lr_fail_memory(reader->error);
    size_t cursor = 0;
    for (lr_map_value *group; (group = lr_map_next(&file.named, &cursor, NULL));) lr_release(group->pointer);
    lr_map_free(reader->context, &file.named);
    LR_LIST_FREE(reader->context, &file.open);
    lr_release(root);
    return sound;
}
