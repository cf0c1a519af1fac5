// What the command's tests share.
#include "command.h"

#include <string.h>
#include <unistd.h>

int write_scenes(void **state)
{
    lr_context *context = *state = lr_context_create(NULL);
    return !lr_save(create_cards(context), temporary_path("cards.osgt"), NULL, NULL) ||
           !lr_save(create_toy(context), temporary_path("toy.osgb"), NULL, NULL);
}

const char *expect_success(outcome result)
{
    if (result.status != 0) fail_msg("larch exited %d: %s", result.status, result.err);
    return result.out;
}

const char *expect_failure(int status, outcome result)
{
    if (result.status != status) fail_msg("larch exited %d, not %d: %s", result.status, status, result.err);
    assert_string_equal(result.out, "");
    assert_contains(result.err, "larch: ");
    assert_string_equal(strchr(result.err, '\n'), "\n");
    return result.err;
}

bool exists(const char *name) { return access(temporary_path(name), F_OK) == 0; }

lr_image *picture_named(lr_context *context, const char *name) { return load_picture(context, temporary_path(name)); }

const char *contents_of(const char *name) { return read_whole_file(temporary_path(name), NULL); }
