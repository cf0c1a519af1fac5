// Windows open on the desktop that is there. Nothing here drives them, so a test that tries is skipped.
#include "support/desktop.h"

#include "platform/windows/win32.h"

int start_desktop(void **state) { return (void)state, 0; }
int desktop_width(void) { return GetSystemMetrics(SM_CXSCREEN); }
const char *xdotool(const char *format, ...) { return skip_on_windows(0, format), NULL; }
const char *window_id(void) { return skip_on_windows(0), NULL; }

static BOOL CALLBACK take_if_visible(HWND window, LPARAM found)
{
    if (IsWindowVisible(window)) *(HWND *)found = window;
    return TRUE;
}

lr_image *capture_window(lr_context *context)
{
    HWND window = NULL;
    RECT box = {0};
    EnumThreadWindows(GetCurrentThreadId(), take_if_visible, (LPARAM)&window);
    assert_true(GetClientRect(window, &box));
    const BITMAPINFO format = {.bmiHeader = {sizeof(BITMAPINFOHEADER), box.right, box.bottom, 1, 32}};
    HDC shown = GetDC(window), memory = CreateCompatibleDC(shown);
    uint8_t *bgra;
    HBITMAP bitmap = CreateDIBSection(memory, &format, DIB_RGB_COLORS, (void **)&bgra, NULL, 0);
    SelectObject(memory, bitmap);
    assert_true(BitBlt(memory, 0, 0, box.right, box.bottom, shown, 0, 0, SRCCOPY) && GdiFlush());
    lr_image *picture = lr_image_create(context, box.right, box.bottom, LR_PIXELS_RGB, NULL);
    uint8_t *rgb = lr_image_edit(picture);
    for (int i = 0; i < 3 * box.right * box.bottom; i++) rgb[i] = bgra[i / 3 * 4 + 2 - i % 3];
    DeleteDC(memory);
    DeleteObject(bitmap);
    ReleaseDC(window, shown);
    return picture;
}
