// Reference counts, and the context's table of living objects.
#include "base/context.h"
#include "base/error.h"

// What one thread has still to dispose. It lives on that thread's stack, in the outermost lr_release.
typedef struct lr_release_queue {
    struct lr_release_queue *next;
    uintptr_t thread;
    uint32_t first;
} lr_release_queue;

static lr_object_slot *slot_of(lr_object_table *table, uint32_t id) { return &table->slots.items[id - 1]; }

// Only the holder of the lock writes the count, so it needs no atomic addition.
static void count_living(lr_object_table *table, int change)
{
    size_t living = atomic_load_explicit(&table->living, memory_order_relaxed);
    atomic_store_explicit(&table->living, living + (size_t)change, memory_order_relaxed);
}

static bool give_id(lr_context *context, lr_object *object)
{
    lr_object_slot filled = {.object = object};
    lr_object_table *table = &context->objects;
    lr_lock(&table->mutex);
    if (table->first_free) {
        object->id = table->first_free;
        lr_object_slot *slot = slot_of(table, object->id);
        table->first_free = slot->next;
        *slot = filled;
    } else if (table->slots.count < UINT32_MAX && LR_PUSH(context, &table->slots, filled)) {
        object->id = (uint32_t)table->slots.count;
    }
    count_living(table, object->id != 0);
    lr_unlock(&table->mutex);
    return object->id != 0;
}

void *lr_object_create(lr_context *context, const lr_class *type, size_t size)
{
    if (!context) return NULL;
    lr_object *object = lr_allocate_zeroed(context, 1, size);
    if (object) *object = (lr_object){.type = type, .context = context, .references = 1};
    if (!object || !give_id(context, object)) {
        lr_free(context, object);
        lr_refuse_memory(context);
        return NULL;
    }
    return object;
}

void *lr_retain(void *object)
{
    if (object) atomic_fetch_add_explicit(&((lr_object *)object)->references, 1, memory_order_relaxed);
    return object;
}

static lr_release_queue **link_to_my_queue(lr_object_table *table)
{
    lr_release_queue **link = &table->queues;
    while (*link && (*link)->thread != lr_thread_id()) link = &(*link)->next;
    return link;
}

// Entered and left with the table locked.
static void drain(lr_context *context, lr_release_queue *queue)
{
    lr_object_table *table = &context->objects;
    while (queue->first) {
        uint32_t id = queue->first;
        lr_object *object = slot_of(table, id)->object;
        queue->first = slot_of(table, id)->next;

        lr_unlock(&table->mutex);
        if (object->type->dispose) object->type->dispose(object);
        lr_free(context, object);
        lr_lock(&table->mutex);

        *slot_of(table, id) = (lr_object_slot){.next = table->first_free};
        table->first_free = id;
        count_living(table, -1);
    }
}

void lr_release(void *object)
{
    lr_object *header = object;
    if (!header || atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) != 1) return;
    lr_context *context = header->context;
    lr_object_table *table = &context->objects;
    if (table->closing) return;

    lr_lock(&table->mutex);
    lr_release_queue outermost = {.thread = lr_thread_id()}, **link = link_to_my_queue(table);
    lr_release_queue *queue = *link ? *link : &outermost;
    slot_of(table, header->id)->next = queue->first;
    queue->first = header->id;
    if (queue == &outermost) {
        *link = queue;
        drain(context, queue);
        *link_to_my_queue(table) = queue->next;
    }
    lr_unlock(&table->mutex);
}

lr_context *lr_context_of(const void *object) { return object ? ((const lr_object *)object)->context : NULL; }

size_t lr_living_objects(lr_context *context)
{
    return atomic_load_explicit(&context->objects.living, memory_order_relaxed);
}

void lr_on_destroy(lr_context *context, lr_destroy_hook *hook)
{
    lr_lock(&context->objects.mutex);
    hook->next = context->objects.hooks;
    context->objects.hooks = hook;
    lr_unlock(&context->objects.mutex);
}

void lr_cancel_on_destroy(lr_context *context, lr_destroy_hook *hook)
{
    lr_lock(&context->objects.mutex);
    lr_destroy_hook **link = &context->objects.hooks;
    while (*link && *link != hook) link = &(*link)->next;
    if (*link) *link = hook->next;
    lr_unlock(&context->objects.mutex);
}

void lr_destroy_objects(lr_context *context)
{
    lr_object_table *table = &context->objects;
    while (table->hooks) {
        lr_destroy_hook *hook = table->hooks;
        table->hooks = hook->next;
        hook->run(hook->user);
    }

    table->closing = true;
    for (size_t i = 0; i < table->slots.count; i++) {
        lr_object *object = table->slots.items[i].object;
        if (object && object->type->dispose) object->type->dispose(object);
    }
    for (size_t i = 0; i < table->slots.count; i++) lr_free(context, table->slots.items[i].object);
    LR_LIST_FREE(context, &table->slots);
}
