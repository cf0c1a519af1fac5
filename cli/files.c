// Names, folders and text files.
#include "files.h"

#include "interrupt.h"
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

int check_output(lr_context *context, const char *file)
{
    lr_error error;
    return lr_check_output(context, file, &error) ? STATUS_OK : failure(&error);
}

int save_text(lr_context *context, const char *file, const char *text)
{
    lr_error error;
    begin_writing();
    bool saved = lr_save_bytes(context, file, text, strlen(text), &error);
    end_writing();
    return saved ? STATUS_OK : failure(&error);
}

int save_image(lr_image *image, const char *file)
{
    lr_error error;
    begin_writing();
    bool saved = lr_image_save(image, file, &error);
    end_writing();
    return saved ? STATUS_OK : failure(&error);
}
