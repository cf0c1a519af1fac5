// The clock, the environment, shared libraries, and text that must not depend on the locale.
#include "platform/system.h"

#include <dlfcn.h>
#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double lr_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other systems fill it.
const char *lr_environment_variable(const char *name, char buffer[LR_MAX_VARIABLE])
{
    (void)buffer;
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

uint64_t lr_user_id(void) { return geteuid(); }

const char *lr_error_number_text(int number, char *buffer, size_t size)
{
#ifdef __GLIBC__
    return strerror_r(number, buffer, size);
#else
    return strerror_r(number, buffer, size) == 0 ? buffer : "unknown error";
#endif
}

void *lr_load_shared_library(const char *name, int version, const char **cause)
{
    char file[128];
    (void)snprintf(file, sizeof file, "lib%s.so.%d", name, version);
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library) *cause = dlerror();
    return library;
}

bool lr_find_function(void *library, const char *name, void *destination)
{
    void *address = dlsym(library, name);
    if (address) memcpy(destination, (void *)&address, sizeof address);
    return address;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other systems fill it.
bool lr_bundled_folder(const char *name, char path[LR_MAX_PATH]) { return (void)name, (void)path, false; }

// It is built in, so making it allocates nothing.
static locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", NULL); }

int lr_c_vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t plain = c_locale(), previous = uselocale(plain);
    int length = vsnprintf(text, size, format, arguments);
    uselocale(previous);
    freelocale(plain);
    return length;
}

double lr_c_strtod(const char *text)
{
    locale_t plain = c_locale();
    double value = strtod_l(text, NULL, plain);
    freelocale(plain);
    return value;
}

char *lr_convert_to_utf8(const char *encoding, lr_bytes text, char *output, size_t size)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return NULL;
    char *input = (char *)text.data;
    bool done = iconv(converter, &input, &text.size, &output, &size) == 0;
    iconv_close(converter);
    return done ? output : NULL;
}
