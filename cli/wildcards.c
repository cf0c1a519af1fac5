// Expands wildcards. Windows's own matching also tries short names, so that *.osg would find every .osgb.
#include "wildcards.h"

#include "files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *next_character(const char *text)
{
    for (text++; (*text & 0xC0) == 0x80;) text++;
    return text;
}

// Only the latest star need ever take more.
static bool matches(const char *pattern, const char *end, const char *name)
{
    for (const char *after_star = NULL, *taken = NULL; *name;) {
        if (pattern < end && *pattern == '*')
            after_star = ++pattern, taken = name;
        else if (pattern < end && *pattern == '?')
            pattern++, name = next_character(name);
        else if (pattern < end && tolower((unsigned char)*pattern) == tolower((unsigned char)*name))
            pattern++, name++;
        else if (after_star)
            pattern = after_star, name = taken = next_character(taken);
        else
            return false;
    }
    return pattern + strspn(pattern, "*") >= end;
}

// The first `settled` characters are names, whatever they hold.
// NOLINTNEXTLINE(misc-no-recursion): once for each part of the path.
static void add_matches(name_list *found, const char *path, size_t settled)
{
    const char *part = strpbrk(path + settled, "*?");
    if (!part && exists(path)) add_name(found, path);
    if (!part) return;
    while (part > path + settled && !lr_is_separator(part[-1])) part--;
    const char *end = part + strcspn(part, LR_SEPARATORS);
    char *folder = format_text("%.*s.", (int)(part - path), path);
    name_list names;
    list_folder(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if ((*name == '.' && *part != '.') || !matches(part, end, name)) continue;
        char *longer = format_text("%.*s%s%s", (int)(part - path), path, name, end);
        add_matches(found, longer, strlen(longer) - strlen(end));
        free(longer);
    }
    free_names(names);
    free(folder);
}

void expand_wildcards(cli_request *request)
{
    name_list inputs = {0};
    for (int i = 0; i < request->input_count; i++) {
        const char *input = request->inputs[i];
        size_t before = inputs.count;
        add_matches(&inputs, input, lr_root_length(input)); // The root may be \\?\C:\.
        if (inputs.count == before) add_name(&inputs, input);
    }
    if (inputs.count) request->inputs = inputs.items;
    request->input_count = (int)inputs.count;
}
