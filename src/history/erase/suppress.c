#include "history/erase/suppress.h"

#include <openssl/rand.h>

enum { SECRET_BYTES = 24 };

static char *new_secret(VarveError *error) {
    unsigned char bytes[SECRET_BYTES];
    if (RAND_bytes(bytes, sizeof bytes) != 1) {
        vv_fail(error, VARVE_FAILURE, "the system gives no random numbers");
        return NULL;
    }
    return g_base64_encode(bytes, sizeof bytes);
}

static char *read_secret(const VvSql *sql) {
    g_autoptr(VarveRows) row = vv_sql_row(sql, SQL(erase, secret));
    if (row != NULL && varve_rows_text(row, 0, NULL) == NULL) {
        vv_fail(sql->error, VARVE_FAILURE,
                "varve_meta.erased_keys lacks the keys that the log has");
        vv_hint(sql->error, "restore that table from a backup");
    }
    return row != NULL ? g_strdup(varve_rows_text(row, 0, NULL)) : NULL;
}

VvOk vv_define_fingerprint(const VvSql *sql, const VvLog *log) {
    g_autofree char *secret = log->erased_keys > 0 ? read_secret(sql) : new_secret(sql->error);
    if (secret == NULL) {
        return false;
    }
    vv_scope_text(sql->scope, "secret", secret);
    g_autoptr(VvScope) scope = vv_scope_new(sql->scope);
    const VvSql hashing = {sql->engine, scope, sql->error};
    vv_scope_flag(scope, "sha256", true); /* whatever the table's own hash */
    vv_scope_flag(scope, "sha256_128", false);
    vv_scope_flag(scope, "sha512", false);
    vv_scope_flag(scope, "md5", false);
    g_autofree char *digest = vv_sql_define(&hashing, "encoding", SQL(erase, keyed_text))
                                  ? vv_sql_render(&hashing, SQL(hash, digest))
                                  : NULL;
    if (digest != NULL) {
        vv_scope_sql(sql->scope, "fingerprint", digest);
    }
    return digest != NULL;
}

VvOk vv_suppress(const VvSql *sql, const VvLog *log, int64_t *count) {
    *count = 0;
    bool done = log->erased_keys == 0 || (vv_define_fingerprint(sql, log) &&
                                          vv_sql_make(sql, SQL(erase, suppressed), count) &&
                                          (*count == 0 || vv_sql_run(sql, SQL(erase, suppress))));
    vv_scope_flag(sql->scope, "has_suppressed", *count > 0);
    return done;
}
