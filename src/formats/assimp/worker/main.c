// Takes a request and its file, under the limits that the request gives.
#include "formats/assimp/worker/worker.h"
#include "platform/process.h"

static const struct aiScene *read_fbx(source_file *file)
{
    prepare_fbx(file);
    prepare_fbx_visibility(file);
    const struct aiScene *scene = parse(file);
    check_fbx_footer(file);
    restore_fbx_morph_weights(scene);
    return scene;
}

static const struct aiScene *read_collada(source_file *file)
{
    prepare_collada_skins(file);
    prepare_collada(file);
    const struct aiScene *scene = parse(file);
    restore_collada_morphs(file, scene);
    bind_unweighted_vertices(file, scene);
    return scene;
}

static const struct aiScene *read_3ds(source_file *file)
{
    prepare_3ds(file);
    const struct aiScene *scene = parse(file);
    flatten_3ds_faces(file, scene);
    return scene;
}

int main(void)
{
    intptr_t job = lr_worker_await_job();
    lr_assimp_request request;
    lr_worker_read(&request, sizeof request);
    if (!lr_worker_confine(request.memory_limit)) return 1;
    lr_worker_write("", 1);
    lr_worker_write(&(lr_assimp_receipt){request, job}, sizeof(lr_assimp_receipt));

    source_file file = {.bytes = allocate_zeroed(request.file_size + 1, 1),
                        .size = request.file_size,
                        .format = (lr_assimp_format)request.format};
    lr_worker_read(file.bytes, file.size);
    send_scene(&file, file.format == LR_ASSIMP_FBX       ? read_fbx(&file)
                      : file.format == LR_ASSIMP_COLLADA ? read_collada(&file)
                                                         : read_3ds(&file));
    finish(LR_ASSIMP_END);
}
