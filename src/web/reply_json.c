/* Every cell is a string or null: JavaScript would round a long number. */
#include <jansson.h>
#include <string.h>

#include "base/type.h"
#include "web/reply.h"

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

Reply reply_json(VarveRows *rows) {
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
    return reply_with(MHD_HTTP_OK, json_pack("{soso}", "columns", columns_of(rows), "rows", list));
}
