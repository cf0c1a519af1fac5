// The tree as a flat list of rows, so that the panel pays only for those in sight. Searching, selecting and hiding.
#include "workbench.h"

#include "../report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Gives the first of the new rows, which are not filled.
static tree_row *insert_rows(row_list *rows, size_t index, size_t count)
{
    if (rows->count + count >= rows->capacity) {
        rows->capacity = 2 * rows->count + count + 1;
        rows->items = checked(realloc(rows->items, rows->capacity * sizeof *rows->items));
    }
    memmove(rows->items + index + count, rows->items + index, (rows->count - index) * sizeof *rows->items);
    rows->count += count;
    return rows->items + index;
}

static void remove_rows(row_list *rows, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) lr_release(rows->items[i].node);
    memmove(rows->items + first, rows->items + end, (rows->count - end) * sizeof *rows->items);
    rows->count -= end - first;
}

static void free_rows(row_list *rows)
{
    for (size_t i = 0; i < rows->count; i++) lr_release(rows->items[i].node);
    free(rows->items);
    *rows = (row_list){0};
}

static size_t end_of_branch(const row_list *rows, size_t index)
{
    size_t end = index + 1;
    while (end < rows->count && rows->items[end].depth > rows->items[index].depth) end++;
    return end;
}

void fold_row(outliner *tree, size_t index)
{
    const tree_row row = tree->rows.items[index];
    if (row.depth >= LR_MAX_DEPTH) return;
    tree->rows.items[index].open = !row.open;
    remove_rows(&tree->rows, index + 1, end_of_branch(&tree->rows, index));
    const size_t count = row.open ? 0 : lr_child_count(row.node);
    tree_row *children = insert_rows(&tree->rows, index + 1, count);
    for (size_t i = 0; i < count; i++) children[i] = (tree_row){lr_retain(lr_child(row.node, i)), row.depth + 1, false};
}

// Opens the rows down to the selection, as far as they lead: a paged tile may be in none.
static void reveal_selection(outliner *tree)
{
    size_t index = 0;
    for (size_t depth = 1; depth < tree->path_length; depth++) {
        if (!tree->rows.items[index].open) fold_row(tree, index);
        const size_t end = end_of_branch(&tree->rows, index);
        size_t child = index + 1;
        while (child < end && tree->rows.items[child].node != tree->path[depth])
            child = end_of_branch(&tree->rows, child);
        if (child == end) break;
        index = child;
    }
    tree->row_to_show = index;
}

static void forget_properties(outliner *tree)
{
    free_names(tree->properties);
    tree->properties = (name_list){0};
}

static void set_selection(workbench *bench, lr_node *const *path, size_t length)
{
    outliner *tree = &bench->outliner;
    lr_renderer *renderer = lr_viewer_renderer(bench->viewer);
    if (!length && !tree->path_length) return;
    for (size_t i = 0; i < length; i++) lr_retain(path[i]);
    for (size_t i = 0; i < tree->path_length; i++) lr_release(tree->path[i]);
    for (size_t i = 0; i < length; i++) tree->path[i] = path[i];
    tree->path_length = length;
    lr_renderer_clear_highlights(renderer);
    if (length) lr_renderer_highlight(renderer, tree->path, length, NULL);
    forget_properties(tree);
}

void select_path(workbench *bench, lr_node *const *path, size_t length)
{
    set_selection(bench, path, length);
    if (length) reveal_selection(&bench->outliner);
}

static lr_next select_visit(const lr_visit *visit, void *bench)
{
    select_path(bench, visit->path, visit->depth + 1);
    return LR_STOP;
}

// A match that has several places in the scene is selected at its first.
void select_row(workbench *bench, size_t index)
{
    outliner *tree = &bench->outliner;
    if (*tree->search) {
        lr_visit_paths_to(bench->model, tree->matches.items[index].node, 0, select_visit, bench);
        return;
    }
    lr_node *path[COUNT_OF(tree->path)];
    const size_t length = (size_t)tree->rows.items[index].depth + 1;
    for (size_t missing = length; missing; index--)
        if ((size_t)tree->rows.items[index].depth == missing - 1) path[--missing] = tree->rows.items[index].node;
    set_selection(bench, path, length);
}

lr_node *selected_node(const workbench *bench)
{
    const outliner *tree = &bench->outliner;
    return tree->path_length ? tree->path[tree->path_length - 1] : NULL;
}

lr_box selection_box(const workbench *bench)
{
    const outliner *tree = &bench->outliner;
    lr_mat4 world = lr_mat4_identity();
    if (tree->path_length > 1)
        lr_world_matrix_along(tree->path, tree->path_length - 1, lr_viewer_settings(bench->viewer)->time, &world);
    return lr_node_shown_box(tree->path_length ? selected_node(bench) : bench->model, world);
}

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i])) i++;
        if (!part[i]) return true;
    }
    return false;
}

static lr_next add_if_matching(const lr_visit *visit, void *user)
{
    outliner *tree = user;
    if (contains_in_any_case(lr_node_name(visit->node), tree->search))
        *insert_rows(&tree->matches, tree->matches.count, 1) = (tree_row){.node = lr_retain(visit->node)};
    return LR_CONTINUE;
}

void search_tree(workbench *bench)
{
    outliner *tree = &bench->outliner;
    free_rows(&tree->matches);
    if (*tree->search) lr_visit_nodes(bench->model, add_if_matching, tree);
}

static void hide(outliner *tree, lr_node *node)
{
    if (!lr_node_mask(node)) return;
    const size_t count = tree->hidden_count++;
    // The room doubles at each power of two.
    if (!(count & (count - 1))) tree->hidden = checked(realloc(tree->hidden, (2 * count + 1) * sizeof *tree->hidden));
    tree->hidden[count] = (hidden_node){lr_retain(node), lr_node_mask(node)};
    lr_node_set_mask(node, 0);
}

static void unhide(outliner *tree, size_t index)
{
    lr_node_set_mask(tree->hidden[index].node, tree->hidden[index].mask);
    lr_release(tree->hidden[index].node);
    tree->hidden[index] = tree->hidden[--tree->hidden_count];
}

// What the file itself hides can be shown too.
void toggle_hiding(outliner *tree, lr_node *node)
{
    size_t index = 0;
    while (index < tree->hidden_count && tree->hidden[index].node != node) index++;
    if (lr_node_mask(node))
        hide(tree, node);
    else if (index < tree->hidden_count)
        unhide(tree, index);
    else
        lr_node_set_mask(node, UINT32_MAX);
}

// A node that is both on the path and beside it must stay. So must lights.
void isolate_selection(workbench *bench, int unused)
{
    (void)unused;
    outliner *tree = &bench->outliner;
    for (size_t depth = 0; depth + 1 < tree->path_length; depth++)
        for (size_t i = 0; i < lr_child_count(tree->path[depth]); i++) {
            lr_node *child = lr_child(tree->path[depth], i);
            size_t on_path = depth + 1;
            while (on_path < tree->path_length && tree->path[on_path] != child) on_path++;
            if (on_path == tree->path_length && lr_node_kind_of(child) != LR_NODE_LIGHT) hide(tree, child);
        }
}

void show_all(workbench *bench, int unused)
{
    (void)unused;
    while (bench->outliner.hidden_count) unhide(&bench->outliner, bench->outliner.hidden_count - 1);
}

void clear_outliner(workbench *bench)
{
    outliner *tree = &bench->outliner;
    set_selection(bench, NULL, 0);
    show_all(bench, 0);
    free(tree->hidden);
    tree->hidden = NULL;
    free_rows(&tree->rows);
    free_rows(&tree->matches);
    forget_properties(tree);
}

// It opens down to the first node that has several children.
void start_outliner(workbench *bench)
{
    outliner *tree = &bench->outliner;
    *insert_rows(&tree->rows, 0, 1) = (tree_row){.node = lr_retain(bench->model)};
    for (size_t index = 0; index + 1 == tree->rows.count; index++) fold_row(tree, index);
    tree->row_to_show = 0;
    search_tree(bench);
}

typedef struct hiding {
    hidden_node *old; // In the order of their addresses.
    size_t old_count;
    row_list found;
} hiding;

static int compare_hidden(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)((const hidden_node *)a)->node,
                    second = (uintptr_t)((const hidden_node *)b)->node;
    return (first > second) - (first < second);
}

static void note_if_hidden(lr_node *old_node, lr_node *counterpart, void *user)
{
    hiding *job = user;
    if (bsearch(&(hidden_node){.node = old_node}, job->old, job->old_count, sizeof *job->old, compare_hidden))
        *insert_rows(&job->found, job->found.count, 1) = (tree_row){.node = lr_retain(counterpart)};
}

void carry_outliner_over(workbench *bench, lr_node *old_model)
{
    outliner *tree = &bench->outliner;
    lr_node *path[COUNT_OF(tree->path)];
    const size_t length = find_counterpart_path(tree->path, tree->path_length, bench->model, path);
    hiding job = {tree->hidden, tree->hidden_count, {0}};
    if (job.old_count) {
        qsort(job.old, job.old_count, sizeof *job.old, compare_hidden);
        visit_counterparts(old_model, bench->model, note_if_hidden, &job);
    }
    clear_outliner(bench);
    start_outliner(bench);
    select_path(bench, path, length);
    for (size_t i = 0; i < job.found.count; i++) hide(tree, job.found.items[i].node);
    free_rows(&job.found);
}
