// One job of a worker: starting it, holding it to its limits, and reading what it sends.
// Each function that returns false or NULL has filled the reader's error.
#pragma once

#include "formats/assimp/records.h"
#include "formats/format.h"
#include "platform/process.h"

typedef struct lr_assimp_session {
    lr_reader *reader;
    lr_process process;
    double time_limit, time_waited; // Seconds.
    uint64_t memory_limit, received;
    uint8_t *buffer;
    size_t next, end; // What is unread in the buffer.
} lr_assimp_session;

// Hands the reader's bytes to a worker. A session that started must be ended, and only one that succeeded leaves its
// worker for the next file.
bool lr_assimp_start(lr_assimp_session *session, lr_reader *reader, lr_assimp_format format);
void lr_assimp_end(lr_assimp_session *session, bool succeeded);

bool lr_assimp_receive(lr_assimp_session *session, void *bytes, size_t size);
#define LR_ASSIMP_RECEIVE(session, pointer) lr_assimp_receive(session, pointer, sizeof *(pointer))
bool lr_assimp_receive_text(lr_assimp_session *session, char text[LR_ASSIMP_TEXT_SIZE]);

// Gives a reference to a blob of `count` items.
struct lr_blob *lr_assimp_receive_blob(lr_assimp_session *session, size_t count, size_t size);

// Fails if that many items would pass the limit on memory. Ask before allocating for a count that the worker gave.
bool lr_assimp_afford(lr_assimp_session *session, size_t count, size_t size);

bool lr_assimp_fail_memory_limit(const lr_assimp_session *session);

// For a record that makes no sense.
bool lr_assimp_fail_record(const lr_assimp_session *session);

// The worker's executable, which the build generates.
extern const lr_bytes lr_assimp_executable;
