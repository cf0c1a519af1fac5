// A user's program, valid as C and as C++. It saves a scene, loads it and draws it.
#include <larch/larch.h>
#include <stdio.h>

int main(void)
{
    lr_error error;
    char text[256];
    lr_context *context = lr_context_create(NULL);
    bool saved = lr_save(lr_sphere_create(context, 1, 24, 12), "ball.osgb", NULL, &error);
    lr_node *scene = saved ? lr_load(context, "ball.osgb", NULL, &error) : NULL;
    lr_image *picture = scene ? lr_render(scene, NULL, &error) : NULL;
    if (!picture || !lr_image_save(picture, "ball.png", &error)) {
        puts(lr_error_text(&error, text, sizeof text));
        return 1;
    }
    puts(lr_image_color_at(picture, 400, 300).r > 0.5F ? "drawn" : "blank");
    lr_context_destroy(context);
    return 0;
}
