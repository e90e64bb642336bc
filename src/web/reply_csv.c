/* CSV for a spreadsheet, in which no text becomes a formula. `--format csv` never alters text. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io.h"
#include "web/reply.h"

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
