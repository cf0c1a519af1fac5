// One job of a worker.
#include "formats/assimp/session.h"

#include "base/blob.h"
#include "base/idle_workers.h"
#include "platform/system.h"

#include <string.h>

enum { BUFFER_SIZE = 64 << 10, MIB = 1 << 20 };

// The limit on time counts the worker's own use of a processor, so that a busy machine refuses no sound file. This many
// times as long ends the wait for a worker that is stuck without running.
enum { WAIT_FACTOR = 20 };

static const char worker_name[] = "larch-assimp";

bool lr_assimp_fail_memory_limit(const lr_assimp_session *session)
{
    return lr_fail(session->reader->error, LR_ERROR_LIMIT,
                   "the file is damaged, or needs more memory than the system has or than the memory limit of %.0f "
                   "MiB, which a greater unpacked limit raises",
                   (double)session->memory_limit / MIB);
}

bool lr_assimp_fail_record(const lr_assimp_session *session)
{
    return lr_fail(session->reader->error, LR_ERROR_DAMAGED, "the file is damaged: its parts do not fit together");
}

static bool fail_crashed(const lr_assimp_session *session)
{
    return lr_fail(session->reader->error, LR_ERROR_DAMAGED, "Assimp crashed on the file, which is probably damaged");
}

// Called after each attempt to send or receive.
static bool may_continue(lr_assimp_session *session, size_t moved)
{
    if (!moved) session->time_waited += LR_PROCESS_WAIT_MS * 1e-3;
    if (lr_process_seconds(&session->process) <= session->time_limit &&
        session->time_waited <= WAIT_FACTOR * session->time_limit)
        return lr_reader_progress(session->reader, 0, 0);
    return lr_fail(session->reader->error, LR_ERROR_LIMIT,
                   "the file is damaged, or needs more than the time limit of %.0f s, which a greater unpacked limit "
                   "raises",
                   session->time_limit);
}

// A worker that has gone is no failure here, since its last words say why.
static bool send_bytes(lr_assimp_session *session, const void *bytes, size_t size)
{
    size_t moved;
    for (size_t done = 0; done < size; done += moved) {
        if (!lr_process_send(&session->process, (const uint8_t *)bytes + done, size - done, &moved)) return true;
        if (!may_continue(session, moved)) return false;
        lr_reader_touch(session->reader, moved);
    }
    return true;
}

// Returns how many bytes came, or 0.
static size_t receive_some(lr_assimp_session *session, uint8_t *bytes, size_t size)
{
    size_t moved = 0;
    while (!moved) {
        if (!lr_process_receive(&session->process, bytes, size, &moved)) return fail_crashed(session);
        if (!may_continue(session, moved)) return 0;
    }
    return moved;
}

bool lr_assimp_afford(lr_assimp_session *session, size_t count, size_t size)
{
    return count <= (session->memory_limit - session->received) / size || lr_assimp_fail_memory_limit(session);
}

bool lr_assimp_receive(lr_assimp_session *session, void *bytes, size_t size)
{
    if (!lr_assimp_afford(session, size, 1)) return false;
    session->received += size;
    for (uint8_t *next = bytes; size;) {
        size_t moved = LR_MIN(size, session->end - session->next);
        if (moved) {
            memcpy(next, session->buffer + session->next, moved);
            session->next += moved;
        } else if (size >= BUFFER_SIZE) {
            if (!(moved = receive_some(session, next, size))) return false;
        } else {
            session->next = 0;
            if (!(session->end = receive_some(session, session->buffer, BUFFER_SIZE))) return false;
        }
        next += moved;
        size -= moved;
    }
    return true;
}

bool lr_assimp_receive_text(lr_assimp_session *session, char text[LR_ASSIMP_TEXT_SIZE])
{
    uint32_t length;
    if (!LR_ASSIMP_RECEIVE(session, &length)) return false;
    if (length >= LR_ASSIMP_TEXT_SIZE) return lr_assimp_fail_record(session);
    text[length] = 0;
    return lr_assimp_receive(session, text, length);
}

lr_blob *lr_assimp_receive_blob(lr_assimp_session *session, size_t count, size_t size)
{
    if (!lr_assimp_afford(session, count, size)) return NULL;
    lr_blob *blob = lr_blob_create(session->reader->context, NULL, count * size);
    if (blob ? lr_assimp_receive(session, blob->bytes, blob->size) : lr_fail_memory(session->reader->error))
        return blob;
    lr_blob_release(session->reader->context, blob);
    return NULL;
}

// Whatever comes before the worker's zero byte was printed by the system, such as the name of a missing library.
static bool await_start(lr_assimp_session *session)
{
    char printed[256] = "", c;
    for (size_t length = 0; LR_ASSIMP_RECEIVE(session, &c);) {
        if (!c) return true;
        if (c != '\n' && length + 1 < sizeof printed) printed[length++] = c;
    }
    lr_error *error = session->reader->error;
    return error->code == LR_ERROR_DAMAGED &&
           lr_fail(error, LR_ERROR_UNSUPPORTED, "cannot start %s: %s", worker_name, printed);
}

static void choose_limits(lr_assimp_session *session)
{
    double size = (double)session->reader->bytes.size;
    double scale = (double)lr_reader_unpacked_limit(session->reader, 0) / LR_DEFAULT_UNPACKED_LIMIT;
    scale = LR_MAX(scale, 1);
    session->time_limit = scale * (LR_WORKER_SECONDS + size / LR_WORKER_BYTES_PER_SECOND);
    double memory = scale * (LR_WORKER_MEMORY + size * LR_WORKER_MEMORY_RATIO);
    session->memory_limit = (uint64_t)LR_MIN(memory, (double)(SIZE_MAX / 2));
}

// Ends the worker if it does not take the job.
static bool request_job(lr_assimp_session *session, const lr_assimp_request *request)
{
    lr_assimp_receipt receipt;
    session->next = session->end = 0;
    session->time_waited = 0;
    bool taken = send_bytes(session, request, sizeof *request) && await_start(session) &&
                 LR_ASSIMP_RECEIVE(session, &receipt) &&
                 (!memcmp(&receipt.request, request, sizeof *request) || lr_assimp_fail_record(session));
    if (taken)
        session->process.job = (intptr_t)receipt.job;
    else
        lr_process_end(&session->process);
    return taken;
}

// An idle worker may have just stopped, which is no fault of the file.
static bool find_worker(lr_assimp_session *session, const lr_assimp_request *request)
{
    lr_error *error = session->reader->error;
    if (lr_take_idle_worker(session->reader->context, &session->process)) {
        if (request_job(session, request)) return true;
        if (error->code == LR_ERROR_CANCELLED) return false;
        *error = (lr_error){LR_OK};
    }
    char text[128];
    int cause = lr_process_start(&session->process, worker_name, lr_assimp_executable);
    return cause ? lr_fail(error, LR_ERROR_UNSUPPORTED, "cannot start %s: %s", worker_name,
                           lr_error_number_text(cause, text, sizeof text))
                 : request_job(session, request);
}

bool lr_assimp_start(lr_assimp_session *session, lr_reader *reader, lr_assimp_format format)
{
    *session = (lr_assimp_session){.reader = reader, .buffer = lr_allocate(reader->context, BUFFER_SIZE, 1)};
    if (!session->buffer) return lr_fail_memory(reader->error);
    choose_limits(session);
    if (!find_worker(session, &(lr_assimp_request){format, reader->bytes.size, session->memory_limit})) {
        lr_free(reader->context, session->buffer);
        return false;
    }
    bool sent = send_bytes(session, reader->bytes.data, reader->bytes.size);
    if (!sent) lr_assimp_end(session, false);
    return sent;
}

void lr_assimp_end(lr_assimp_session *session, bool succeeded)
{
    if (succeeded && session->next == session->end)
        lr_keep_idle_worker(session->reader->context, &session->process);
    else
        lr_process_end(&session->process);
    lr_free(session->reader->context, session->buffer);
}
