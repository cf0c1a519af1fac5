// Takes a request and its file, under the limits that the request gives.
#include "base/process.h"
#include "formats/assimp/worker/worker.h"

#include <string.h>

// Assimp stops reading before the footer, so it cannot tell.
static void check_fbx_footer(const source_file *file)
{
    static const char header[] = "Kaydara FBX Binary",
                      footer[] = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
    if (!strncmp(file->bytes, header, strlen(header)) && strcmp(file->bytes + file->size - strlen(footer), footer) != 0)
        send_message(LR_ASSIMP_DAMAGE, "the file lacks FBX's end mark, so it may be cut short");
}

int main(void)
{
    lr_assimp_request request;
    lr_worker_read(&request, sizeof request);
    if (!lr_worker_confine(request.memory_limit)) return 1;
    lr_worker_write("", 1);

    source_file file = {.bytes = allocate_zeroed(request.file_size + 1, 1),
                        .size = request.file_size,
                        .format = (lr_assimp_format)request.format};
    lr_worker_read(file.bytes, file.size);
    if (file.format == LR_ASSIMP_COLLADA) prepare_collada(&file);
    if (file.format == LR_ASSIMP_3DS) prepare_3ds(&file);
    const struct aiScene *scene = parse(&file);
    if (file.format == LR_ASSIMP_FBX) check_fbx_footer(&file);
    if (file.format == LR_ASSIMP_3DS) flatten_3ds_faces(&file, scene);
    if (file.format == LR_ASSIMP_COLLADA) restore_collada_morphs(&file, scene);
    send_scene(&file, scene);
    finish(LR_ASSIMP_END);
}
