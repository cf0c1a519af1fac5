// From arguments to a request.
#include "options.h"
#include "osg_options.h"
#include "report.h"
#include "system/system.h"
#include "wildcards.h"

#include <stdlib.h>
#include <string.h>

// Reads exactly `count` numbers within the option's range, with one of the separators between each two.
static bool read_numbers(const cli_option *option, const char *text, const char *separators, double *numbers, int count)
{
    bool whole = option->kind == VALUE_INTEGER || option->kind == VALUE_SIZE || option->kind == VALUE_PLACE;
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = whole ? (double)strtol(text, &end, 10) : strtod(text, &end);
        if (end == text || !(numbers[i] >= option->least && numbers[i] <= option->most)) return false;
        end += strspn(end, " ");
        if (i + 1 < count ? !*end || !strchr(separators, *end) : *end) return false;
        text = end + 1;
    }
    return true;
}

static bool read_choice(const char *choices, const char *text, int *choice)
{
    for (int index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(choices, text, length) == 0) {
            *choice = index;
            return true;
        }
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool read_bytes(const char *text, uint64_t *bytes)
{
    char *unit;
    double number = strtod(text, &unit);
    int choice;
    if (!read_choice("K|KB|KiB|M|MB|MiB|G|GB|GiB|T|TB|TiB", unit + strspn(unit, " "), &choice)) return false;
    number *= (double)(UINT64_C(1) << 10 * (1 + choice / 3));
    if (!(number >= 1 && number < 1e18)) return false;
    *bytes = (uint64_t)number;
    return true;
}

static bool read_factors(const cli_option *option, const char *text, given_point *factors)
{
    double n[3];
    bool uniform = read_numbers(option, text, "", n, 1);
    if (!uniform && !read_numbers(option, text, ",", n, 3)) return false;
    *factors = (given_point){{n[0], n[uniform ? 0 : 1], n[uniform ? 0 : 2]}, true};
    return factors->point.x != 0 && factors->point.y != 0 && factors->point.z != 0;
}

static const cli_option any_real = {.kind = VALUE_REAL, .least = -1e30, .most = 1e30};

bool read_intrinsics(const char *text, cli_request *request)
{
    double n[4];
    if (!read_numbers(&any_real, text, ",", n, 4)) return false;
    request->intrinsics = (lr_intrinsics){n[0], n[1], n[2], n[3]};
    return n[0] > 0 && n[1] > 0;
}

bool read_pose(const char *text, cli_request *request)
{
    double rows[16] = {[15] = 1};
    if (!read_numbers(&any_real, text, ",", rows, 12) && !read_numbers(&any_real, text, ",", rows, 16)) return false;
    for (int i = 0; i < 16; i++) request->pose.m[i] = rows[i % 4 * 4 + i / 4];
    return rows[15] != 0;
}

static bool read_value(const cli_option *option, const char *text, cli_request *request)
{
    void *field = (char *)request + option->offset;
    double numbers[3];
    switch (option->kind) {
    case VALUE_FLAG: *(bool *)field = true; return true;
    case VALUE_PRESET: *(int *)field = (int)option->least; return true;
    case VALUE_OWN: return option->read(text, request);
    case VALUE_FACTORS: return read_factors(option, text, field);
    case VALUE_CHOICE: return read_choice(option->placeholder, text, field);
    case VALUE_BYTES: return read_bytes(text, field);
    case VALUE_REAL: return read_numbers(option, text, "", field, 1);
    case VALUE_INTEGER:
        if (!read_numbers(option, text, "", numbers, 1)) return false;
        *(int *)field = (int)numbers[0];
        return true;
    case VALUE_SIZE:
    case VALUE_PLACE:
        if (!read_numbers(option, text, option->kind == VALUE_SIZE ? "xX" : ",", numbers, 2)) return false;
        memcpy(field, (int[]){(int)numbers[0], (int)numbers[1]}, 2 * sizeof(int));
        return true;
    case VALUE_POINT:
        if (!read_numbers(option, text, ",", numbers, 3)) return false;
        *(given_point *)field = (given_point){{numbers[0], numbers[1], numbers[2]}, true};
        return true;
    default: *(const char **)field = text; return *text;
    }
}

static int refuse_value(const cli_option *option, const char *text)
{
    if (option->kind == VALUE_BYTES)
        return wrong_call("--%s takes a size with its unit, such as 256M or 4G, not \"%s\"", option->name, text);
    if (option->least == option->most || option->most >= 1e12)
        return wrong_call("--%s takes %s, not \"%s\"", option->name, option->placeholder, text);
    return wrong_call("--%s takes %s from %.10g to %.10g, not \"%s\"", option->name, option->placeholder, option->least,
                      option->most, text);
}

static const cli_option *find_option(const char *argument, size_t length, unsigned command_ids)
{
    for (const cli_option *option = options; option->name; option++) {
        bool named = argument[1] == '-'
                         ? strlen(option->name) == length - 2 && strncmp(option->name, argument + 2, length - 2) == 0
                         : length == 2 && argument[1] == option->letter;
        if (named && (option->commands & command_ids)) return option;
    }
    return NULL;
}

// Joins the words of a value that has several, as its placeholder shows. NULL if they are not all there.
static const char *take_value(const cli_option *option, int count, char **arguments, int *index, char *joined,
                              size_t size)
{
    if (!strchr(option->placeholder, ' ')) return *index + 1 < count ? arguments[++*index] : NULL;
    joined[0] = 0;
    for (const char *word = option->placeholder; word; word = strchr(word + 1, ' ')) {
        if (*index + 1 == count) return NULL;
        size_t used = strlen(joined);
        snprintf(joined + used, size - used, "%s%s", used ? " " : "", arguments[++*index]);
    }
    return joined;
}

// Takes the option at arguments[*index], and moves the index on over the words of its value.
static int take_option(int count, char **arguments, int *index, cli_request *request)
{
    const char *argument = arguments[*index], *name = request->command->name;
    command_id command = request->command->id;
    int length = (int)strcspn(argument, "="), idle = pass_over_option(argument, request);
    if (idle) return (*index += idle - 1) < count ? STATUS_OK : wrong_call("%s needs a value after it", argument);
    const cli_option *option = find_option(argument, (size_t)length, command);
    if (!option) return wrong_call("%s has no option %.*s; see larch %s --help", name, length, argument, name);

    char joined[256];
    const char *value = argument[length] ? argument + length + 1 : NULL;
    if (!option->placeholder && value) return wrong_call("--%s takes no value", option->name);
    if (option->placeholder && !value && !(value = take_value(option, count, arguments, index, joined, sizeof joined)))
        return wrong_call("%s needs %s after it", argument, option->placeholder);
    // osgconv's -o takes a turn, which no output is named like.
    if (command == CONVERT && strcmp(argument, "-o") == 0 && read_orientation(value, request)) return STATUS_OK;
    return read_value(option, value, request) ? STATUS_OK : refuse_value(option, value);
}

static int check_inputs(const cli_request *request)
{
    const cli_command *command = request->command;
    if (request->help || request->version) return STATUS_OK;
    if (request->input_count < command->least_inputs)
        return wrong_call("%s needs an input; see larch %s --help", command->name, command->name);
    if (request->input_count > command->most_inputs)
        return wrong_call("%s takes one input, so \"%s\" is one too many", command->name, request->inputs[1]);
    return STATUS_OK;
}

static int take_command(const char *word, cli_request *request)
{
    for (const cli_command *command = commands; command->name; command++)
        if (strcmp(command->name, word) == 0) request->command = command;
    if (request->command) return STATUS_OK;
    if (lr_can_load(word)) return wrong_call("a command comes first, as in: larch view %s", word);
    return wrong_call("there is no command \"%s\"; see larch --help", word);
}

int parse_arguments(int count, char **arguments, cli_request *request)
{
    const char *first = arguments[0];
    request->help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    request->version = strcmp(first, "--version") == 0;
    if (request->help && count > 1) return take_command(arguments[1], request);
    if (request->help || request->version) return STATUS_OK;

    int status = take_command(first, request);
    if (status == STATUS_OK && request->command->id == VIEW) request->size[0] = 1200, request->size[1] = 700;
    request->inputs = arguments;
    bool only_inputs = false;
    for (int i = 1; i < count && status == STATUS_OK; i++) {
        if (only_inputs || arguments[i][0] != '-' || !arguments[i][1])
            request->inputs[request->input_count++] = arguments[i];
        else if (strcmp(arguments[i], "--") == 0)
            only_inputs = true;
        else
            status = take_option(count, arguments, &i, request);
    }
    if (!SHELL_EXPANDS_WILDCARDS) expand_wildcards(request);
    return status == STATUS_OK ? check_inputs(request) : status;
}
