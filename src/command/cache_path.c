#include "command/cache_path.h"

#include <stdlib.h>

#include "base/connection.h"

enum { NAME_DIGITS = 16 };

char *vv_cache_path(const Varve *varve, const VvEngine *engine, const VvTable *table) {
    g_autofree char *stem = vv_table_stem(table);
    if (vv_engine_dialect(engine)->is_embedded) {
        g_autofree char *real = realpath(varve->location, NULL);
        return g_strdup_printf("%s.%s.cache", real != NULL ? real : varve->location, stem);
    }
    g_autofree char *url = vv_connection_redact(varve->location);
    g_autofree char *server = g_compute_checksum_for_string(G_CHECKSUM_SHA256, url, -1);
    return g_strdup_printf("%s/varve/sieve/%.*s.%s.cache", g_get_user_cache_dir(), NAME_DIGITS,
                           server, stem);
}
