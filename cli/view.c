// larch view.
#include "report.h"
#include "scene.h"

int run_view(const cli_request *request)
{
    lr_node *scene = NULL;
    int status = check_viewpoint(request);
    if (status == STATUS_OK && request->input_count) status = load_inputs(request, &scene);
    if (status != STATUS_OK) return status;

    lr_viewer_desc desc = lr_default_viewer_desc();
    desc.render = render_desc_of(request, scene);
    desc.load = load_desc_of(request);
    if (request->walk) desc.controls = LR_CONTROLS_WALK;
    if (request->input_count) desc.title = request->inputs[0];

    lr_error error;
    return lr_view(main_context(request), scene, &desc, &error) ? STATUS_OK : drawing_failure(request, &error);
}
