#include "web/reply.h"

#include <jansson.h>
#include <string.h>

#include "base/embedded.h"
#include "base/type.h"

/* JSON, in which every cell is a string or null: JavaScript would round a long number. */

static json_t *text_of(const char *text, size_t length) {
    json_t *string = text != NULL ? json_stringn(text, length) : json_null();
    if (string != NULL) {
        return string;
    }
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return json_string(valid);
}

/* Takes `document`. */
static Reply reply_with(unsigned status, json_t *document) {
    char *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);
    Reply reply = {status,
                   MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE)};
    MHD_add_response_header(reply.response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
    return reply;
}

Reply reply_error(unsigned status, const VarveError *error) {
    return reply_with(status,
                      json_pack("{soso}", "error", text_of(error->message, strlen(error->message)),
                                "hint", text_of(error->hint, strlen(error->hint))));
}

Reply reply_failure(const VarveError *error) {
    return reply_error(error->status == VARVE_FAILURE ? MHD_HTTP_INTERNAL_SERVER_ERROR
                                                      : MHD_HTTP_BAD_REQUEST,
                       error);
}

static json_t *columns_of(const VarveRows *rows) {
    json_t *columns = json_array();
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        const char *name = varve_rows_name(rows, i);
        VvTypeText type = vv_type_text((VvType){.kind = varve_rows_type(rows, i)});
        json_array_append_new(columns,
                              json_pack("{soso}", "name", text_of(name, strlen(name)), "type",
                                        text_of(type.text, strcspn(type.text, "("))));
    }
    return columns;
}

struct Notices {
    Varve *varve;
    json_t *list;
};

static void keep_notice(void *list, G_GNUC_UNUSED VarveNotice kind, const char *message,
                        const char *hint) {
    json_array_append_new(list, json_pack("{soso}", "message", text_of(message, strlen(message)),
                                          "hint", text_of(hint, hint != NULL ? strlen(hint) : 0)));
}

Notices *notices_listen(Varve *varve) {
    Notices *notices = g_new(Notices, 1);
    *notices = (Notices){varve, json_array()};
    varve_listen(varve, &(VarveListener){.notice = keep_notice, .context = notices->list});
    return notices;
}

void notices_free(Notices *notices) {
    varve_listen(notices->varve, NULL);
    json_decref(notices->list);
    g_free(notices);
}

Reply reply_json(VarveRows *rows, const Notices *notices) {
    json_t *list = json_array();
    VarveError error = {0};
    while (varve_rows_next(rows, &error)) {
        json_t *cells = json_array();
        for (size_t i = 0; i < varve_rows_width(rows); i++) {
            size_t length = 0;
            const char *text = varve_rows_text(rows, i, &length);
            json_array_append_new(cells, text_of(text, length));
        }
        json_array_append_new(list, cells);
    }
    if (error.status != VARVE_OK) {
        json_decref(list);
        return reply_failure(&error);
    }
    json_t *told = json_array_size(notices->list) > 0 ? notices->list : NULL;
    return reply_with(MHD_HTTP_OK, json_pack("{sososO*}", "columns", columns_of(rows), "rows", list,
                                             "notices", told));
}

/* The page's files, which are compiled into the program. */

extern const VvEmbeddedFile vv_web_files[];

static const char *const VIEWS[] = {"/",       "/table",     "/key",       "/changes",
                                    "/errors", "/contracts", "/snapshots", "/objects",
                                    "/loads",  "/lineage",   NULL};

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
