// Prints the command's tables in the languages of other programs.
#pragma once

#include "options.h"

void print_manual(void);
void print_bash(void);
void print_zsh(void);
void print_fish(void);

// Prints text with each of the `special` characters replaced by the matching one of `replacements`.
void print_replacing(const char *text, const char *special, const char *const *replacements);
