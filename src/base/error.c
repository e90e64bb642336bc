#include "base/error.h"

#include <string.h>

/* Marks a cut, and never cuts inside a character. */
static void store(char *target, size_t size, const char *text) {
    if (g_strlcpy(target, text, size) < size) {
        return;
    }
    char *end = target + size - sizeof "...";
    while (end > target && ((unsigned char)*end & 0xC0U) == 0x80U) {
        end--;
    }
    memcpy(end, "...", sizeof "...");
}

bool vv_fail(VarveError *error, VarveStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error->status = status;
    store(error->message, sizeof error->message, text);
    error->hint[0] = '\0';
    return false;
}

bool vv_hint(VarveError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    store(error->hint, sizeof error->hint, text);
    return false;
}

bool vv_error_prefix(VarveError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *prefix = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = g_strconcat(prefix, ": ", error->message, NULL);
    store(error->message, sizeof error->message, text);
    return false;
}

void vv_error_clear(VarveError *error) {
    error->status = VARVE_OK;
    error->message[0] = '\0';
    error->hint[0] = '\0';
}
