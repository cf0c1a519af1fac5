// The inside of a context. Only this folder sees it.
#pragma once

#include "base/changes.h"
#include "base/dictionary.h"
#include "base/list.h"
#include "base/object.h"
#include "base/threads.h"
#include "base/warnings.h"
#include "platform/process.h"

typedef struct lr_object_slot {
    lr_object *object; // NULL while the id is free.
    uint32_t next;     // The next id in the free list or in a queue of releases. 0 ends both.
} lr_object_slot;

typedef struct lr_object_table {
    lr_mutex mutex;
    LR_LIST(lr_object_slot) slots; // An object's slot is at its id less one.
    uint32_t first_free;
    atomic_size_t living;
    struct lr_release_queue *queues;
    lr_destroy_hook *hooks;
    bool closing;
} lr_object_table;

typedef struct lr_refusal {
    uintptr_t thread;
    uint64_t serial; // 0 while unused.
    lr_error_code code;
    char message[sizeof((lr_error){0}.message)];
} lr_refusal;

// Refusals have fixed room, since one reason to refuse is that no memory is left.
typedef struct lr_reports {
    lr_mutex refusal_mutex;
    lr_refusal refusals[32];
    uint64_t refusal_count;
    lr_mutex handler_mutex, queue_mutex; // The second guards every queue of warnings.
    lr_warning_queue kept;
} lr_reports;

typedef struct lr_change_log {
    LR_LIST(lr_change) changes;
    uint64_t start; // The position of the first change that is kept.
    lr_change_reader *readers;
} lr_change_log;

typedef struct lr_device_inputs {
    uint64_t device;
    lr_map inodes;
} lr_device_inputs;

// The files that have been read. It stays empty unless the desc has `protect_inputs`.
typedef struct lr_input_files {
    lr_mutex mutex;
    LR_LIST(lr_device_inputs) devices;
    lr_dictionary unread; // By resolved path.
} lr_input_files;

typedef struct lr_idle_workers {
    lr_mutex mutex;
    lr_process items[64];
    size_t count;
} lr_idle_workers;

typedef struct lr_spare_block {
    void *start;
    size_t size;
} lr_spare_block;

typedef struct lr_spare_blocks {
    atomic_int keepers; // The calls of lr_release_keeping_memory that are running.
    lr_mutex mutex;
    lr_spare_block items[64];
    atomic_size_t count; // Read without the mutex, to skip an empty list.
    size_t bytes;
} lr_spare_blocks;

struct lr_context {
    lr_context_desc desc; // With the number of threads filled in.
    lr_object_table objects;
    lr_change_log log;
    atomic_bool pool_busy;
    struct lr_pool *pool; // Belongs to whoever set pool_busy.
    lr_reports reports;
    lr_input_files inputs;
    lr_idle_workers idle_workers;
    lr_spare_blocks spares;
};

void *lr_system_reallocate(void *user, void *block, size_t size);
void lr_pool_stop(lr_context *context);
void lr_end_idle_workers(lr_context *context);
void lr_destroy_objects(lr_context *context);

// Keeping fails if there is no room, and taking gives NULL if no block is about that size.
enum { LR_SMALLEST_SPARE_BLOCK = 64 << 10 };
bool lr_keep_spare_block(lr_context *context, void *block);
void *lr_take_spare_block(lr_context *context, size_t size);
void lr_free_spare_blocks(lr_context *context);

// Adding fails only when memory runs out.
bool lr_inputs_add(lr_context *context, uint64_t device, uint64_t inode);
bool lr_inputs_hold(lr_context *context, uint64_t device, uint64_t inode);
bool lr_inputs_hold_unread(lr_context *context, const char *path);
void lr_inputs_free(lr_context *context);
