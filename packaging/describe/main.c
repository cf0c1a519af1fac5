// Usage: larch_describe man|bash|zsh|fish
#include "describe.h"

#include <string.h>

void print_replacing(const char *text, const char *special, const char *const *replacements)
{
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(replacements[found - special], stdout);
        else
            putchar(*text);
    }
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } languages[] = {{"man", print_manual}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};

    for (size_t i = 0; count == 2 && i < COUNT_OF(languages); i++) {
        if (strcmp(arguments[1], languages[i].name) != 0) continue;
        languages[i].print();
        return fflush(stdout) == 0 ? STATUS_OK : STATUS_FAILED;
    }
    fputs("usage: larch_describe man|bash|zsh|fish\n", stderr);
    return STATUS_WRONG_CALL;
}
