#include "web/reply.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/system/system.h"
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

/* CSV for a spreadsheet, in which no text becomes a formula. `--format csv` never alters text. */

enum { FLUSH_BYTES = 256 * 1024 };

static bool is_among(char byte, const char *bytes) {
    return byte != '\0' && strchr(bytes, byte) != NULL;
}

static bool is_signed_number(const char *text, size_t length) {
    return length > 1 && text[0] == '-' && strspn(text + 1, "0123456789.,") == length - 1;
}

/* A spreadsheet that splits at semicolons or tabs starts a cell after those too, quoted or not. */
static void append_text(GString *out, const char *text, size_t length) {
    bool may_start_cell = !is_signed_number(text, length);
    g_string_append_c(out, '"');
    for (size_t i = 0; i < length; i++) {
        if (may_start_cell && is_among(text[i], "=+-@")) {
            g_string_append_c(out, '\'');
        }
        if (text[i] == '"') {
            g_string_append_c(out, '"');
        }
        g_string_append_c(out, text[i]);
        may_start_cell = is_among(text[i], ";\t\r\n") ||
                         (may_start_cell && (text[i] == '"' || (guchar)text[i] <= ' '));
    }
    g_string_append_c(out, '"');
}

static void append_row(GString *out, const VarveRows *rows, bool is_header) {
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        size_t length = 0;
        const char *text = is_header ? varve_rows_name(rows, i) : varve_rows_text(rows, i, &length);
        const VarveType type = varve_rows_type(rows, i);
        g_string_append_len(out, ",", i > 0);
        if (is_header) {
            append_text(out, text, strlen(text));
        } else if (text != NULL && (type == VARVE_TEXT || type == VARVE_JSON)) {
            append_text(out, text, length);
        } else if (text != NULL) {
            g_string_append_len(out, text, (gssize)length);
        }
    }
    g_string_append(out, "\r\n");
}

static bool fail_to_spool(VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "cannot write the download to %s: %s", g_get_tmp_dir(),
            g_strerror(errno));
    return vv_hint(error, "set TMPDIR to a writable folder with room for it");
}

static VvOk flush(int file, GString *out, VarveError *error) {
    bool is_written = vv_write_all(file, out->str, out->len) || fail_to_spool(error);
    g_string_truncate(out, 0);
    return is_written;
}

static VvOk write_rows(int file, VarveRows *rows, VarveError *error) {
    g_autoptr(GString) out = g_string_new("\uFEFF"); /* or Excel takes it for Windows-1252 */
    append_row(out, rows, true);
    while ((out->len < FLUSH_BYTES || flush(file, out, error)) && varve_rows_next(rows, error)) {
        append_row(out, rows, false);
    }
    return error->status == VARVE_OK && flush(file, out, error);
}

Reply reply_csv(VarveRows *rows, const char *name) {
    VarveError error = {0};
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "varve-XXXXXX", NULL);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
        fail_to_spool(&error);
        return reply_failure(&error);
    }
    unlink(path);
    if (!write_rows(file, rows, &error)) {
        close(file);
        return reply_failure(&error);
    }
    Reply reply = {MHD_HTTP_OK,
                   MHD_create_response_from_fd64((uint64_t)lseek(file, 0, SEEK_CUR), file)};
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    g_autofree char *disposition = g_strdup_printf("attachment; filename*=UTF-8''%s.csv", escaped);
    MHD_add_response_header(reply.response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/csv; charset=utf-8");
    MHD_add_response_header(reply.response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition);
    return reply;
}

/* The page's files, which are compiled into the program. */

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
