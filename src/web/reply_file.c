/* The page's files, which are compiled into the program. */
#include <string.h>

#include "base/embedded.h"
#include "web/reply.h"

extern const VvEmbeddedFile vv_web_files[];

static const char *const VIEWS[] = {"/",          "/table",     "/key",     "/changes", "/errors",
                                    "/contracts", "/snapshots", "/objects", NULL};

static const char *type_of(const char *path) {
    static const char *const TYPES[][2] = {{".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (g_str_has_suffix(path, TYPES[i][0])) {
            return TYPES[i][1];
        }
    }
    return "text/html; charset=utf-8";
}

Reply reply_file(const char *path) {
    const char *wanted = g_strv_contains(VIEWS, path) ? "/index.html" : path;
    for (const VvEmbeddedFile *file = vv_web_files; *wanted == '/' && file->path != NULL; file++) {
        if (g_str_equal(file->path, wanted + 1)) {
            Reply reply = {MHD_HTTP_OK,
                           MHD_create_response_from_buffer(strlen(file->text), (void *)file->text,
                                                           MHD_RESPMEM_PERSISTENT)};
            MHD_add_response_header(reply.response, MHD_HTTP_HEADER_CONTENT_TYPE, type_of(wanted));
            return reply;
        }
    }
    return reply_error(MHD_HTTP_NOT_FOUND,
                       &(VarveError){VARVE_USAGE, "there is no such page", "start at /"});
}
