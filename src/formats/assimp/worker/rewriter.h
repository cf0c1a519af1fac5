// Edits of an XML text, from its start to its end. It scans for tags and no more, since Assimp accepts XML that a
// strict parser would not.
#pragma once

#include "formats/assimp/worker/worker.h"

#define XML_SPACES " \t\r\n"

typedef struct rewriter {
    source_file *file;
    const char *copied; // The old text before this is in the new one.
    char *text;
    size_t size, capacity;
} rewriter;

// With `start` equal to `end`, it inserts.
void replace_text(rewriter *out, const char *start, const char *end, const char *with);

// Gives the file the new text, and frees the old.
void finish_rewriting(rewriter *out);

// `tag` is what follows a '<'.
bool is_tag(const char *tag, const char *name);

// What follows the first `part` in the text, or an absent span. Each of these passes an absent one on.
span text_after(span text, const char *part);

// The text of the first element whose tag starts so, such as "<yfov".
span element_text(span text, const char *opening);

// The value of an attribute, whose name is given as "id=", in the tag at the start of the text.
span attribute_value(span text, const char *name);

// Without the '#' of a reference. Empty if the id is absent.
char *copy_id(span id);

// Takes a number from the start of the text. False if there is none.
bool take_number(span *text, double *number);

// collada_morphs.c
void find_morph_controllers(source_file *file);

// `tag` lies between '<' and '>'.
void rewrite_morph_tag(rewriter *out, span tag);
