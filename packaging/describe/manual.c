// The manual page, in roff.
#include "describe.h"

// Each line starts with an empty character, so that none is taken for a request.
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    print_replacing(text, "\\-\n", (const char *[]){"\\e", "\\-", "\n\\&"});
}

static void print_forms(const cli_command *command)
{
    char start[64];
    snprintf(start, sizeof start, "\n.br\n.B larch %s\n", command->name);
    fputs(start + 1, stdout);
    print_replacing(command->usage, "-\n", (const char *[]){"\\-", start});
    putchar('\n');
}

static void print_option(const cli_option *option)
{
    puts(".TP");
    if (option->letter) printf("\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", stdout);
    print_text(option->name);
    if (option->placeholder) {
        fputs(" \\fI", stdout);
        print_text(option->placeholder);
    }
    puts("\\fR");
    print_text(option->help);
    puts(".");
}

static void print_command(const cli_command *command)
{
    printf(".SS larch %s\n", command->name);
    print_text(command->summary);
    puts(".");
    print_text(command->details);
    putchar('\n');
    for (const cli_option *option = options; option->name; option++)
        if (option->commands & command->id && option->commands != EVERY_COMMAND) print_option(option);
}

void print_manual(void)
{
    printf(".TH LARCH 1 \"\" \"larch %s\" \"User Commands\"\n.nh\n.ad l\n", lr_version());
    puts(".SH NAME\nlarch \\- view, draw and convert OpenSceneGraph's files and other 3D scenes\n.SH SYNOPSIS");
    for (const cli_command *command = commands; command->name; command++) print_forms(command);
    puts(".SH DESCRIPTION\nAn INPUT is a scene file, such as .osg, .osgt, .osgb, .ive, .gltf or .glb, or a folder of\n"
         "tiles. Only\n.B view\nneeds a display, and no command needs a GPU.\n.SH COMMANDS");
    for (const cli_command *command = commands; command->name; command++) print_command(command);
    puts(".SH OPTIONS\nEvery command takes these.");
    for (const cli_option *option = options; option->name; option++)
        if (option->commands == EVERY_COMMAND) print_option(option);
    puts(".SH ENVIRONMENT\n.TP\n.B OSG_FILE_PATH\nFolders in which the files that a scene names are looked for, after "
         "the scene's own.\n.SH EXIT STATUS\n0 for success, 1 for a file that cannot be used, and 2 for a wrong call.\n"
         ".SH EXAMPLES\n.nf\nlarch render cow.osg \\-o cow.png \\-\\-size 1920x1080\n"
         "larch convert models \\-\\-to glb \\-o converted\n.fi");
}
