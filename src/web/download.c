#include "web/download.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/system.h"
#include "base/time/time.h"

/* What says which rows are meant. Their order does not. */
static const VvOption NAMED[] = {VV_OPT_SNAPSHOT, VV_OPT_RESTATED, VV_OPT_CONTRACT, VV_OPT_RULES,
                                 VV_OPT_AT,       VV_OPT_KNOWN_AT, VV_OPT_LOAD,     VV_OPT_EACH,
                                 VV_OPT_FROM,     VV_OPT_TO};

/* A time's colons are more than Windows allows in a name. */
static void append_word(GString *name, const char *word, const char *value) {
    g_autoptr(GString) text = g_string_new(value);
    g_string_replace(text, ":", "", 0);
    g_string_replace(text, " ", "T", 0);
    g_string_append_printf(name, "_%s%s%s", word, text->len > 0 ? "-" : "", text->str);
}

char *download_name(const char *route, const char *subject, VvOptions options) {
    const bool shows = g_str_equal(route, "show");
    GString *name = g_string_new(subject != NULL ? subject : route);
    if (subject != NULL && !shows) {
        append_word(name, route, NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED); i++) {
        const char *value = vv_option_text(options, NAMED[i]);
        if (value != NULL) {
            append_word(name, vv_option_name(NAMED[i]),
                        vv_option_type(NAMED[i]) != VV_FLAG_OPTION ? value : NULL);
        }
    }
    const VvOption *placed =
        VV_OPTION_LIST(VV_OPT_SNAPSHOT, VV_OPT_AT, VV_OPT_KNOWN_AT, VV_OPT_LOAD, VV_OPT_TO);
    if (vv_options_first(options, placed) == VV_NO_OPTION) {
        const VvTime now = vv_time_now();
        g_autofree char *moment =
            g_strconcat(vv_time_text(now - now % G_USEC_PER_SEC).text, "Z", NULL);
        append_word(name, "as-of", moment);
    }
    if (vv_options_first(options, VV_OPTION_LIST(VV_OPT_SEARCH, VV_OPT_MATCH)) != VV_NO_OPTION) {
        append_word(name, "filtered", NULL);
    }
    return g_string_free(name, FALSE);
}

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
