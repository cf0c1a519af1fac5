// What every reference-counted object starts with.
#pragma once

#include <larch/core.h>
#include <stdatomic.h>

typedef struct lr_object lr_object;

typedef struct lr_class {
    const char *name;
    // Frees what the object owns and releases what it holds, but does not free the object. It must accept an object
    // that is only partly set up. When the context is destroyed, every object is disposed, in no set order, before
    // any is freed, and lr_release does nothing. Releases made here are queued, so long chains do not recurse.
    void (*dispose)(lr_object *object);
} lr_class;

struct lr_object {
    const lr_class *type;
    lr_context *context;
    atomic_uint references;
    uint32_t id; // Small, and unique among the context's living objects: an index for side tables. Never 0.
};

// Zeroed but for its header, with one reference. Refuses and returns NULL when memory runs out.
void *lr_object_create(lr_context *context, const lr_class *type, size_t size);

// Runs when the context is destroyed, before any object is disposed: the time to join threads that still use objects.
// The context keeps the hook's address until it has run or is cancelled. Cancelling it after either does nothing.
typedef struct lr_destroy_hook {
    struct lr_destroy_hook *next;
    void (*run)(void *user);
    void *user;
} lr_destroy_hook;

void lr_on_destroy(lr_context *context, lr_destroy_hook *hook);
void lr_cancel_on_destroy(lr_context *context, lr_destroy_hook *hook);

// Lets tests see a leak that lr_context_destroy would tidy away.
size_t lr_living_objects(lr_context *context);
