// Names, folders and text files.
#include "files.h"

#include "report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text;
    int length = vasprintf(&text, format, values);
    va_end(values);
    return checked(length < 0 ? NULL : text);
}

int make_parent_folders(const char *file)
{
    char *path = checked(strdup(file));
    int status = STATUS_OK;
    for (char *slash = strchr(path + 1, '/'); slash && status == STATUS_OK; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) status = file_failure(path, "%s", strerror(errno));
        *slash = '/';
    }
    free(path);
    return status;
}

int save_text(const char *file, const char *text)
{
    FILE *stream = fopen(file, "w");
    bool written = stream && fputs(text, stream) != EOF;
    if (stream && fclose(stream) != 0) written = false;
    return written ? STATUS_OK : file_failure(file, "%s", strerror(errno));
}
