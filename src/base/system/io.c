#include "base/system/system.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

bool vv_write_all(int descriptor, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes += MAX(written, 0);
        length -= (size_t)MAX(written, 0);
    }
    return true;
}
