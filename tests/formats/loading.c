// What the tests of loading and saving share.
#include "loading.h"

const char *textured_triangle(const char *image)
{
    return formatted(
        "Group { StateSet { textureUnit 0 { GL_TEXTURE_2D ON Texture2D { file \"%s\" } } } " TRIANGLE " }\n", image);
}

const char *proxy_for(const char *file) { return formatted("ProxyNode { FileNameList 1 { \"%s\" } }\n", file); }

const char *write_temporary_image(const char *name)
{
    size_t size;
    const char *bytes = read_whole_file(data_path("dotosg/dot.tga"), &size);
    return write_temporary(name, bytes, size);
}

lr_node *must_load(lr_context *context, const char *path, const lr_load_desc *desc)
{
    lr_error error;
    lr_node *scene = lr_load(context, path, desc, &error);
    if (!scene) fail_msg("%s: %s: %s", error.file, error.place, error.message);
    return scene;
}

lr_error must_not_load(lr_context *context, const char *path, const lr_load_desc *desc)
{
    lr_error error;
    if (lr_load(context, path, desc, &error)) fail_msg("%s loaded", path);
    return error;
}

lr_totals totals_of(lr_node *scene)
{
    lr_totals totals;
    assert_true(lr_measure(scene, &totals));
    return totals;
}

const char *take_warnings(lr_context *context)
{
    const char *messages = "";
    for (lr_error warning; lr_take_warning(context, &warning);)
        messages = formatted("%s%s\n", messages, warning.message);
    return messages;
}

const char *advice_in(const char *messages)
{
    assert_contains(messages, "--root ");
    const char *root = strstr(messages, "--root ") + strlen("--root ");
    return formatted("%.*s", (int)strcspn(root, "\n"), root);
}
