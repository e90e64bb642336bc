/* Which slot is whose. */
#include <stdlib.h>

#include "base/connection.h"
#include "base/text.h"
#include "command/sync/capture/private.h"

enum { NAME_LETTERS = 24, HASH_DIGITS = 12 };

char *vv_capture_home(const VvSession *session) {
    const char *location = session->varve->location;
    if (!vv_engine_dialect(session->engine)->is_embedded) {
        return vv_connection_redact(location);
    }
    g_autofree char *real = realpath(location, NULL);
    return g_utf8_make_valid(real != NULL ? real : location, -1);
}

int vv_capture_find(const VvJob *job, const GPtrArray *all, const VvDatabaseSource *source) {
    g_autofree char *url = vv_connection_redact(source->url != NULL ? source->url : source->odbc);
    int renamed = -1;
    for (guint i = 0; i < all->len; i++) {
        const VvCaptured *captured = all->pdata[i];
        if (vv_name_equal(captured->source, source->name)) {
            return (int)i;
        }
        if (vv_model_source(job->model, captured->source) == NULL &&
            g_str_equal(captured->url, url)) {
            renamed = (int)i;
        }
    }
    return renamed;
}

/* A file that was moved has left nothing behind. */
bool vv_capture_is_copied(const VvSession *session, const VvCaptured *captured) {
    g_autofree char *home = vv_capture_home(session);
    return vv_engine_dialect(session->engine)->is_embedded && !g_str_equal(home, captured->home) &&
           g_file_test(captured->home, G_FILE_TEST_IS_REGULAR) &&
           !g_file_test(captured->home, G_FILE_TEST_IS_SYMLINK);
}

char *vv_capture_name_slot(const VvSession *session, const char *source) {
    g_autofree char *home = vv_capture_home(session);
    g_autofree char *folded = vv_name_fold(source);
    g_autofree char *whole = g_strjoin("\n", g_get_host_name(), home, folded, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    g_strcanon(folded, G_CSET_a_2_z G_CSET_DIGITS, '_');
    return g_strdup_printf("varve_%.*s_%.*s", NAME_LETTERS, folded, HASH_DIGITS, hash);
}
