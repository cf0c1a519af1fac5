// Takes a request and its file, under the limits that the request gives.
#include "formats/assimp/worker/worker.h"
#include "platform/process.h"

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
    if (file.format == LR_ASSIMP_FBX) prepare_fbx(&file);
    if (file.format == LR_ASSIMP_FBX) prepare_fbx_visibility(&file);
    if (file.format == LR_ASSIMP_COLLADA) prepare_collada(&file);
    if (file.format == LR_ASSIMP_3DS) prepare_3ds(&file);
    const struct aiScene *scene = parse(&file);
    if (file.format == LR_ASSIMP_FBX) check_fbx_footer(&file);
    if (file.format == LR_ASSIMP_FBX) restore_fbx_morph_weights(scene);
    if (file.format == LR_ASSIMP_3DS) flatten_3ds_faces(&file, scene);
    if (file.format == LR_ASSIMP_COLLADA) restore_collada_morphs(&file, scene);
    if (file.format == LR_ASSIMP_COLLADA) bind_unweighted_vertices(&file, scene);
    send_scene(&file, scene);
    finish(LR_ASSIMP_END);
}
