// The arguments of the programs that write or time inputs. Each checks them all before it does anything.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline _Noreturn void refuse_arguments(const char *usage)
{
    fputs(usage, stderr);
    exit(2);
}

// Answers --help, and refuses any other option or an empty word, which would otherwise pass for a file's name.
static inline void check_arguments(char **words, const char *usage)
{
    for (char **word = words; *word; word++) {
        if (strcmp(*word, "--help") != 0 && strcmp(*word, "-h") != 0) continue;
        fputs(usage, stdout);
        exit(0);
    }
    for (; *words; words++)
        if (**words == '-' || !**words) refuse_arguments(usage);
}

static inline int count_argument(const char *word, int most, const char *usage)
{
    char *end;
    long count = strtol(word, &end, 10);
    if (*end || count < 1 || count > most) refuse_arguments(usage);
    return (int)count;
}
