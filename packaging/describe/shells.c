// Completion for bash, zsh and fish.
#include "describe.h"

static void print_choices(const cli_option *option)
{
    print_replacing(option->placeholder, "|", (const char *[]){" "});
}

static void print_bash_value(const cli_command *command, const cli_option *option)
{
    printf("    '%s --%s'", command->name, option->name);
    if (option->letter) printf(" | '%s -%c'", command->name, option->letter);
    if (option->kind == VALUE_CHOICE) {
        fputs(") words='", stdout);
        print_choices(option);
        puts("' ;;");
    } else if (option->kind == VALUE_FILE) {
        puts(") compopt -o default ;;");
    } else {
        puts(option->kind == VALUE_FOLDER ? ") compopt -o dirnames ;;" : ") ;;");
    }
}

static void print_bash_command(const cli_command *command)
{
    for (const cli_option *option = options; option->name; option++)
        if (option->commands & command->id && option->placeholder) print_bash_value(command, option);
    printf("    '%s '*) [[ $2 == -* ]] && words='", command->name);
    for (const cli_option *option = options; option->name; option++)
        if (option->commands & command->id) printf("--%s ", option->name);
    puts("' || compopt -o default ;;");
}

void print_bash(void)
{
    puts("_larch() {\n    local words=\n    case \"${COMP_WORDS[1]} $3\" in");
    fputs("    *\" $1\") words='", stdout);
    for (const cli_command *command = commands; command->name; command++) printf("%s ", command->name);
    puts("--help --version' ;;");
    for (const cli_command *command = commands; command->name; command++) print_bash_command(command);
    puts("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\ncomplete -F _larch larch");
}

// Inside single quotes, and inside the brackets or colons of a specification.
static void print_zsh_text(const char *text)
{
    print_replacing(text, "'[]:", (const char *[]){"'\\''", "\\[", "\\]", "\\:"});
}

static void print_zsh_option(const cli_option *option)
{
    if (option->letter)
        printf("        {-%c,--%s}'[", option->letter, option->name);
    else
        printf("        '--%s[", option->name);
    print_zsh_text(option->help);
    putchar(']');
    if (option->placeholder) {
        putchar(':');
        print_zsh_text(option->placeholder);
        putchar(':');
    }
    if (option->kind == VALUE_FILE) fputs("_files", stdout);
    if (option->kind == VALUE_FOLDER) fputs("_files -/", stdout);
    if (option->kind == VALUE_CHOICE) {
        putchar('(');
        print_choices(option);
        putchar(')');
    }
    puts("' \\");
}

void print_zsh(void)
{
    puts("#compdef larch\nif ((CURRENT == 2)); then\n    local -a names=(");
    for (const cli_command *command = commands; command->name; command++) {
        printf("        '%s:", command->name);
        print_zsh_text(command->summary);
        puts("'");
    }
    puts("    )\n    _describe command names\n    return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const cli_command *command = commands; command->name; command++) {
        printf("%s)\n    _arguments \\\n", command->name);
        for (const cli_option *option = options; option->name; option++)
            if (option->commands & command->id) print_zsh_option(option);
        puts("        '*:input:_files' ;;");
    }
    puts("esac");
}

static void print_fish_description(const char *text)
{
    fputs(" -d '", stdout);
    print_replacing(text, "'\\", (const char *[]){"\\'", "\\\\"});
    puts("'");
}

static void print_fish_option(const cli_command *command, const cli_option *option)
{
    printf("complete -c larch -n '__fish_seen_subcommand_from %s' -l %s", command->name, option->name);
    if (option->letter) printf(" -s %c", option->letter);
    if (option->placeholder) fputs(option->kind == VALUE_FILE ? " -r" : " -x", stdout);
    if (option->kind == VALUE_FOLDER) fputs(" -a '(__fish_complete_directories)'", stdout);
    if (option->kind == VALUE_CHOICE) {
        fputs(" -a '", stdout);
        print_choices(option);
        putchar('\'');
    }
    print_fish_description(option->help);
}

void print_fish(void)
{
    for (const cli_command *command = commands; command->name; command++) {
        printf("complete -c larch -n __fish_use_subcommand -f -a %s", command->name);
        print_fish_description(command->summary);
        for (const cli_option *option = options; option->name; option++)
            if (option->commands & command->id) print_fish_option(command, option);
    }
}
