// Notice of changes in folders, through Linux's inotify.
#include "../system.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

struct folder_watch {
    struct pollfd ending, changes;
    pthread_t thread;
    bool started;
    void (*notice)(void *user);
    void *user;
};

static void *wait_for_changes(void *user)
{
    folder_watch *watch = user;
    do {
        poll((struct pollfd[]){watch->ending, watch->changes}, 2, -1);
        for (char events[4096]; read(watch->changes.fd, events, sizeof events) > 0;) continue;
        watch->notice(watch->user);
    } while (poll(&watch->ending, 1, MS_BETWEEN_NOTICES) <= 0);
    return NULL;
}

folder_watch *watch_folders(char *const *folders, size_t count, void (*notice)(void *user), void *user)
{
    folder_watch *watch = malloc(sizeof *watch);
    if (!watch) return NULL;
    *watch = (folder_watch){.ending = {eventfd(0, EFD_CLOEXEC), POLLIN, 0},
                            .changes = {inotify_init1(IN_CLOEXEC | IN_NONBLOCK), POLLIN, 0},
                            .notice = notice,
                            .user = user};
    for (size_t i = 0; i < count; i++)
        inotify_add_watch(watch->changes.fd, folders[i],
                          IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF);
    watch->started = watch->ending.fd >= 0 && pthread_create(&watch->thread, NULL, wait_for_changes, watch) == 0;
    return watch;
}

void end_watch(folder_watch *watch)
{
    if (!watch) return;
    if (watch->started && eventfd_write(watch->ending.fd, 1) == 0) pthread_join(watch->thread, NULL);
    close(watch->ending.fd);
    close(watch->changes.fd);
    free(watch);
}
