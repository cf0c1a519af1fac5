// Loading Assimp, and serving it files from memory.
#include "formats/assimp/library.h"
#include "base/cursor.h"
#include "base/path.h"
#include "base/system.h"
#include "base/text.h"
#include "base/threads.h"
#include <assimp/cfileio.h>
#include <assimp/postprocess.h>

typedef struct server {
    lr_reader *reader;
    char model_name[256];
    bool failed, warned;
} server;

typedef struct served_file {
    struct aiFile calls;
    lr_bytes bytes;
    size_t position;
    bool owned;
} served_file;

static size_t read_file(struct aiFile *calls, char *to, size_t size, size_t count)
{
    served_file *file = (served_file *)calls;
    count = size ? LR_MIN(count, (file->bytes.size - file->position) / size) : 0;
    if (count) memcpy(to, file->bytes.data + file->position, count * size);
    file->position += count * size;
    return count;
}

static size_t tell(struct aiFile *calls) { return ((served_file *)calls)->position; }
static size_t measure(struct aiFile *calls) { return ((served_file *)calls)->bytes.size; }

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    offset += origin == aiOrigin_CUR ? tell(calls) : origin == aiOrigin_END ? measure(calls) : 0;
    if (offset > measure(calls)) return aiReturn_FAILURE;
    ((served_file *)calls)->position = offset;
    return aiReturn_SUCCESS;
}

// Material libraries are the only files, besides images, that these formats name.
static bool open_materials(server *files, const char *name, lr_bytes *bytes)
{
    const char *path;
    files->failed = !lr_reader_find(files->reader, name, &path);
    if (files->failed) return false;
    if (!path || !lr_path_has_suffix(path, "mtl")) {
        if (!files->warned)
            lr_reader_warn(files->reader, LR_ERROR_FILE, "the material library \"%s\" is missing", name);
        files->warned = true; // Assimp goes on to try other spellings.
        return false;
    }
    files->failed = !lr_reader_open(files->reader, name, bytes);
    return !files->failed;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode)
{
    server *files = (server *)io->UserData;
    served_file file = {.calls = {.ReadProc = read_file, .TellProc = tell, .FileSizeProc = measure, .SeekProc = seek},
                        .bytes = files->reader->bytes,
                        .owned = strcmp(name, files->model_name) != 0};
    if (files->failed || *mode != 'r' || (file.owned && !open_materials(files, name, &file.bytes))) return NULL;
    served_file *copy = lr_duplicate(files->reader->context, &file, 1, sizeof file);
    if (copy) return &copy->calls;
    if (file.owned) lr_file_close(files->reader->context, &file.bytes);
    files->failed = !lr_fail_memory(files->reader->error);
    return NULL;
}

static void close_file(struct aiFileIO *io, struct aiFile *calls)
{
    lr_context *context = ((server *)io->UserData)->reader->context;
    served_file *file = (served_file *)calls;
    if (file->owned) lr_file_close(context, &file->bytes);
    lr_free(context, file);
}

static bool load_library(lr_assimp *assimp, lr_error *error)
{
    void *library = lr_library_open("libassimp.so.5", error);
    return library && lr_library_function(library, "aiImportFileEx", (void *)&assimp->import, error) &&
           lr_library_function(library, "aiReleaseImport", (void *)&assimp->release, error) &&
           lr_library_function(library, "aiGetErrorString", (void *)&assimp->last_error, error) &&
           lr_library_function(library, "aiGetMaterialFloatArray", (void *)&assimp->material_floats, error) &&
           lr_library_function(library, "aiGetMaterialIntegerArray", (void *)&assimp->material_integers, error) &&
           lr_library_function(library, "aiGetMaterialString", (void *)&assimp->material_text, error);
}

// Assimp's validation refuses a cloud of points and an empty solid. OBJ, PLY and STL have only indices to check, and
// the conversion checks those.
static const struct aiScene *import(const lr_assimp *assimp, server *files, const char *suffix)
{
    struct aiFileIO io = {open_file, close_file, (aiUserData)files};
    const struct aiScene *scene =
        assimp->import(files->model_name, aiProcess_ValidateDataStructure | aiProcess_Triangulate, &io);
    bool only_meshes = !strcmp(suffix, "obj") || !strcmp(suffix, "ply") || !strcmp(suffix, "stl");
    if (!scene && !files->failed && only_meshes) scene = assimp->import(files->model_name, 0, &io);
    if (!scene && !files->failed) lr_fail(files->reader->error, LR_ERROR_DAMAGED, "%s", assimp->last_error());
    return scene;
}

const struct aiScene *lr_assimp_parse(lr_assimp *assimp, lr_reader *reader, const char *suffix)
{
    static lr_mutex error_text_lock; // Assimp's C interface keeps one error text for the whole process.
    if (!load_library(assimp, reader->error)) return NULL;
    server files = {.reader = reader};
    const char *name = lr_path_name(reader->path);
    lr_print(files.model_name, sizeof files.model_name, "%.*s.%s", (int)LR_MIN(strcspn(name, "."), 200), name, suffix);
    lr_lock(&error_text_lock);
    const struct aiScene *scene = import(assimp, &files, suffix);
    lr_unlock(&error_text_lock);
    if (!scene || !files.failed) return scene;
    assimp->release(scene);
    return NULL;
}
