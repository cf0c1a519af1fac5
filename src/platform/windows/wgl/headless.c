// An OpenGL context on a window that is never shown, since WGL has none without a window.
#include "platform/headless.h"

#include "platform/system.h"
#include "platform/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>

// OpenGL is loaded only now, so that larch starts where there is none, as in a container.
// clang-format off
#define FUNCTIONS(X) \
    X(wglCreateContext) X(wglDeleteContext) X(wglMakeCurrent) X(wglGetCurrentContext) X(wglGetCurrentDC) \
    X(wglGetProcAddress)
// clang-format on

struct lr_headless {
#define DECLARE(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    FUNCTIONS(DECLARE)
    HANDLE keeper, changed;
    DWORD keeper_id;
    HDC device, previous_device;
    HGLRC context, previous;
    int depth;
};

static bool choose_pixel_format(HDC device)
{
    const PIXELFORMATDESCRIPTOR wanted = {sizeof wanted, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, .cColorBits = 24};
    return SetPixelFormat(device, ChoosePixelFormat(device, &wanted), &wanted);
}

// The function that makes a modern context can only be had through an old one.
static void create_context(lr_headless *headless)
{
    enum { MAJOR = 0x2091, MINOR = 0x2092, PROFILE = 0x9126, CORE = 1 };
    HGLRC old = headless->wglCreateContext(headless->device);
    if (old && headless->wglMakeCurrent(headless->device, old)) {
        HGLRC(WINAPI * create)
        (HDC, HGLRC, const int *) = (void *)headless->wglGetProcAddress("wglCreateContextAttribsARB");
        if (create)
            headless->context = create(headless->device, NULL, (const int[]){MAJOR, 3, MINOR, 3, PROFILE, CORE, 0});
        headless->wglMakeCurrent(NULL, NULL);
    }
    if (old) headless->wglDeleteContext(old);
}

// A pixel format needs a window with a device context of its own, which Windows's ready classes do not give.
static HWND create_window(void)
{
    const WNDCLASSW kind = {CS_OWNDC, DefWindowProcW, .hInstance = GetModuleHandleW(NULL),
                            .lpszClassName = L"larch-opengl"};
    RegisterClassW(&kind); // It fails harmlessly from the second time on.
    return CreateWindowExW(0, kind.lpszClassName, L"larch", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0, 0, 1, 1,
                           NULL, NULL, kind.hInstance, NULL);
}

// A window dies with its thread, and stalls other programs' broadcasts unless that answers. So it has one of its own.
static DWORD WINAPI keep_window(void *user)
{
    lr_headless *headless = user;
    HWND window = create_window();
    headless->device = window ? GetDC(window) : NULL;
    if (headless->device && choose_pixel_format(headless->device)) create_context(headless);
    const bool is_wanted = headless->context;
    SetEvent(headless->changed);
    for (MSG message; is_wanted && GetMessageW(&message, NULL, 0, 0) > 0;) DispatchMessageW(&message);
    if (headless->context) headless->wglDeleteContext(headless->context);
    if (headless->device) ReleaseDC(window, headless->device);
    if (window) DestroyWindow(window);
    return 0;
}

// A context that stayed current could not be deleted by the thread that keeps its window, so none stays.
lr_headless *lr_headless_create(int gpu, bool stays, char cause[LR_MAX_HEADLESS_CAUSE])
{
    (void)stays;
    if (gpu) {
        (void)snprintf(cause, LR_MAX_HEADLESS_CAUSE,
                       "there is no GPU %d: Windows offers only the one that its graphics settings choose", gpu);
        return NULL;
    }
    (void)snprintf(cause, LR_MAX_HEADLESS_CAUSE,
                   "the graphics driver offers no OpenGL 3.3; the CPU back end needs none");
    lr_headless *headless = calloc(1, sizeof *headless);
    // Mesa for Windows is installed as a DLL beside the program.
    void *library = LoadLibraryExW(L"opengl32.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
#define FIND(name) &&lr_find_function(library, #name, (void *)&headless->name)
    if (headless && library FUNCTIONS(FIND) && (headless->changed = CreateEventW(NULL, FALSE, FALSE, NULL)) &&
        (headless->keeper = CreateThread(NULL, 0, keep_window, headless, 0, &headless->keeper_id)))
        WaitForSingleObject(headless->changed, INFINITE);
    if (headless && headless->context) return headless;
    lr_headless_destroy(headless, true);
    return NULL;
}

void lr_headless_destroy(lr_headless *headless, bool is_own)
{
    (void)is_own;
    if (headless && headless->keeper) {
        PostThreadMessageW(headless->keeper_id, WM_QUIT, 0, 0);
        WaitForSingleObject(headless->keeper, INFINITE);
        CloseHandle(headless->keeper);
    }
    if (headless && headless->changed) CloseHandle(headless->changed);
    free(headless);
}

unsigned lr_headless_enter(lr_headless *headless)
{
    if (headless->depth++) return 0;
    headless->previous = headless->wglGetCurrentContext();
    headless->previous_device = headless->wglGetCurrentDC();
    if (headless->wglMakeCurrent(headless->device, headless->context)) return 0;
    DWORD cause = GetLastError();
    lr_headless_leave(headless);
    return cause ? cause : ERROR_INVALID_HANDLE;
}

void lr_headless_leave(lr_headless *headless)
{
    if (!--headless->depth) headless->wglMakeCurrent(headless->previous_device, headless->previous);
}
