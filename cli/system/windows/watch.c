// Notice of changes in folders. One thread can wait for up to 63.
#include "../system.h"

#include <stdlib.h>
#include <windows.h>

struct folder_watch {
    HANDLE thread, handles[MAXIMUM_WAIT_OBJECTS]; // The first is the event that ends the watch.
    DWORD count;
    void (*notice)(void *user);
    void *user;
};

static DWORD WINAPI wait_for_changes(void *user)
{
    const folder_watch *watch = user;
    do {
        const DWORD index = WaitForMultipleObjects(watch->count, watch->handles, FALSE, INFINITE) - WAIT_OBJECT_0;
        if (index && index < watch->count) FindNextChangeNotification(watch->handles[index]);
        watch->notice(watch->user);
    } while (WaitForSingleObject(watch->handles[0], MS_BETWEEN_NOTICES) == WAIT_TIMEOUT);
    return 0;
}

folder_watch *watch_folders(char *const *folders, size_t count, void (*notice)(void *user), void *user)
{
    folder_watch *watch = malloc(sizeof *watch);
    if (!watch) return NULL;
    *watch = (folder_watch){NULL, {CreateEventW(NULL, TRUE, FALSE, NULL)}, 1, notice, user};
    for (size_t i = 0; i < count && watch->count < ARRAYSIZE(watch->handles); i++) {
        wchar_t folder[LR_MAX_PATH];
        if (!MultiByteToWideChar(CP_UTF8, 0, folders[i], -1, folder, LR_MAX_PATH)) continue;
        HANDLE changes = FindFirstChangeNotificationW(
            folder, FALSE, FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE);
        if (changes != INVALID_HANDLE_VALUE) watch->handles[watch->count++] = changes;
    }
    watch->thread = CreateThread(NULL, 0, wait_for_changes, watch, 0, NULL);
    return watch;
}

void end_watch(folder_watch *watch)
{
    if (!watch) return;
    SetEvent(watch->handles[0]);
    WaitForSingleObject(watch->thread, INFINITE);
    CloseHandle(watch->thread);
    CloseHandle(watch->handles[0]);
    while (--watch->count) FindCloseChangeNotification(watch->handles[watch->count]);
    free(watch);
}
