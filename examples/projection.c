// Texture coordinates computed for any model, by projecting each vertex along the largest axis of its normal.
#include "support/example.h"
#include "support/props.h"

int main(int argc, char **argv)
{
    static const example_option OPTIONS[] = {
        {"--model", "FILE", "such as dumptruck.osg"},
        {"--image", "FILE", "such as Images/primitives.gif"},
        {"--split", NULL, "split vertices where a triangle's corners choose different axes"},
        {"--planar", NULL, "project on a plane"},
        {"--cylinder", NULL, "project on a cylinder"},
        {"--sphere", NULL, "project on a sphere"},
        {"--scale", "N", "repeats in one unit (5 over each leaf's radius)"},
        {0},
    };
    example app = example_start(argc, argv, "projection: texture coordinates for any model", OPTIONS);
    lr_node *model = example_model(&app, "--model", prop_truck);

    lr_texcoord_desc mapping = lr_default_texcoord_desc();
    mapping.split = example_text(&app, "--split");
    mapping.scale = example_number(&app, "--scale", 0);
    if (example_text(&app, "--planar")) mapping.mapping = LR_MAPPING_PLANAR;
    if (example_text(&app, "--cylinder")) mapping.mapping = LR_MAPPING_CYLINDRICAL;
    if (example_text(&app, "--sphere")) mapping.mapping = LR_MAPPING_SPHERICAL;
    lr_generate_texcoords(model, &mapping);

    // The default texture repeats, with trilinear filtering. It overrides any that the model has.
    lr_node *root = lr_group_create(app.context);
    lr_add_child(root, model);
    lr_state_set_image(lr_node_state(root), example_image(&app, "--image", prop_tiles));
    lr_state_set_priority(lr_node_state(root), LR_SETTING_COUNT, 0, LR_OVERRIDE);
    lr_optimize(root, NULL);

    lr_viewpoint *viewpoint = &app.view.render.viewpoint;
    viewpoint->eye = (lr_vec3){2, -3, 1.4};
    *viewpoint = lr_viewpoint_zoom(lr_viewpoint_frame(*viewpoint, lr_node_bound(root), 1), 0.8);
    return example_finish(&app, root);
}
