// Help and the version, printed from the tables.
#include "options.h"

#include <string.h>

enum { HELP_COLUMN = 26 };

static void print_commands(FILE *stream)
{
    fputs("usage: larch COMMAND [options]\n\n", stream);
    for (const cli_command *command = commands; command->name; command++)
        fprintf(stream, "  %-9s %s\n", command->name, command->summary);
    fputs("\n\"larch COMMAND --help\" lists a command's options. Files that a scene names are looked for beside\n"
          "it, then along OSG_FILE_PATH. The exit status is 0 for success, 1 for a file that cannot be used,\n"
          "and 2 for a wrong call.\n",
          stream);
}

static void print_usage(FILE *stream, const cli_command *command)
{
    for (const char *form = command->usage; *form;) {
        int length = (int)strcspn(form, "\n");
        fprintf(stream, "%s larch %s %.*s\n", form == command->usage ? "usage:" : "      ", command->name, length,
                form);
        form += length + (form[length] == '\n');
    }
}

static void print_option(FILE *stream, const cli_option *option)
{
    int width = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "  ");
    width += fprintf(stream, "--%s", option->name);
    if (option->placeholder) width += fprintf(stream, " %s", option->placeholder);
    if (width >= HELP_COLUMN - 1) {
        fputc('\n', stream);
        width = 0;
    }
    fprintf(stream, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void print_help(FILE *stream, const cli_command *command)
{
    if (!command) {
        print_commands(stream);
        return;
    }
    print_usage(stream, command);
    fprintf(stream, "\n%s.\n\n", command->summary);
    for (const cli_option *option = options; option->name; option++)
        if (option->commands & command->id) print_option(stream, option);
    fprintf(stream, "\n%s\n", command->details);
}

void print_version(void)
{
    printf("larch %s\nback ends: gl (OpenGL 3.3 or later), cpu (%s)\n", lr_version(), lr_cpu_instruction_set());
}
