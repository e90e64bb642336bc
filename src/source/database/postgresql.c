/* PostgreSQL as a source, through libpq, one row at a time. */
#include "source/database/driver.h"

#ifdef VARVE_SOURCE_LIBPQ

#include <libpq-fe.h>
#include <poll.h>

#include "base/pg_types.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

enum { INTERRUPT_CHECK_MILLISECONDS = 100 };

static VvResultType type_of(const PGresult *result, int column) {
    const Oid oid = PQftype(result, column);
    const VvType type = vv_pg_type(oid, PQfmod(result, column));
    return type.kind == VARVE_DECIMAL
               ? vv_result_decimal(type.precision, type.scale)
               : (VvResultType){.type = type, .has_offset = vv_pg_is_instant(oid)};
}

static VvOk spool_columns(VvSpool *spool, const PGresult *result) {
    for (int i = 0; i < PQnfields(result); i++) {
        vv_spool_column(spool, PQfname(result, i), type_of(result, i));
    }
    return vv_spool_end_columns(spool);
}

static VvSlice cell_of(const PGresult *result, int row, int column) {
    if (PQgetisnull(result, row, column)) {
        return (VvSlice){0};
    }
    const char *text = PQgetvalue(result, row, column);
    if (vv_pg_type(PQftype(result, column), 0).kind == VARVE_BOOLEAN) {
        return text[0] == 't' ? (VvSlice){"true", 4} : (VvSlice){"false", 5};
    }
    return (VvSlice){text, (size_t)PQgetlength(result, row, column)};
}

static VvOk spool_rows(VvSpool *spool, const PGresult *result) {
    for (int row = 0; row < PQntuples(result); row++) {
        for (int column = 0; column < PQnfields(result); column++) {
            if (!vv_spool_cell(spool, cell_of(result, row, column))) {
                return false;
            }
        }
    }
    return true;
}

static void cancel_query(PGconn *connection) {
    char ignored[256];
    PGcancel *cancel = PQgetCancel(connection);
    if (cancel != NULL) {
        PQcancel(cancel, ignored, sizeof ignored);
        PQfreeCancel(cancel);
    }
}

/* False if interrupted. A lost connection is for PQgetResult to report. */
static VvOk await_result(const VvFetch *fetch, PGconn *connection) {
    while (PQisBusy(connection)) {
        if (!vv_may_continue(fetch->monitor, fetch->error)) {
            cancel_query(connection);
            return false;
        }
        struct pollfd waiting = {.fd = PQsocket(connection), .events = POLLIN};
        poll(&waiting, 1, INTERRUPT_CHECK_MILLISECONDS);
        if (!PQconsumeInput(connection)) {
            break;
        }
    }
    return true;
}

/* Only the closing PGRES_TUPLES_OK says that the result is whole. */
static VvOk read_result(const VvFetch *fetch, PGconn *connection) {
    for (bool is_first = true; await_result(fetch, connection); is_first = false) {
        g_autoptr(PGresult) result = PQgetResult(connection);
        ExecStatusType status = PQresultStatus(result);
        if (status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE) {
            return vv_fetch_fail(fetch, is_first ? VV_ASKING : VV_READING,
                                 PQerrorMessage(connection));
        }
        if (status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK) {
            return vv_fetch_fail(fetch, VV_ASKING, "it is not a statement that returns rows");
        }
        if ((is_first && !spool_columns(fetch->spool, result)) ||
            !spool_rows(fetch->spool, result)) {
            return false;
        }
        if (status == PGRES_TUPLES_OK) {
            return true;
        }
    }
    return false;
}

static void ignore_notice(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *message) {
}

/* libpq's own complaint would quote the URL, or a piece of its password. */
static VvOk check_url(const VvFetch *fetch) {
    PQconninfoOption *options = PQconninfoParse(fetch->connection, NULL);
    if (options == NULL) {
        vv_fail(fetch->error, VARVE_USAGE, "its url is malformed or has an unknown parameter");
        return vv_hint(fetch->error, "write postgresql://user:password@host:port/database, with "
                                     "special characters percent-encoded");
    }
    PQconninfoFree(options);
    return true;
}

static VvOk ask(const VvFetch *fetch, PGconn *connection) {
    const char *parameter = fetch->from.value;
    g_autoptr(VvScope) scope = vv_fetch_scope(fetch, "\"", "$1");
    g_autofree char *session =
        vv_template_render("postgres", SQL(source, session), NULL, fetch->error);
    g_autofree char *statement = vv_fetch_statement(fetch, "postgres", scope, parameter != NULL);
    if (session == NULL || statement == NULL) {
        return false;
    }
    g_autoptr(PGresult) begun = PQexec(connection, session);
    return (PQresultStatus(begun) == PGRES_COMMAND_OK &&
            PQsendQueryParams(connection, statement, parameter != NULL, NULL, &parameter, NULL,
                              NULL, 0) &&
            PQsetSingleRowMode(connection)) ||
           vv_fetch_fail(fetch, VV_ASKING, PQerrorMessage(connection));
}

VvOk vv_postgresql_fetch(const VvFetch *fetch) {
    if (!check_url(fetch)) {
        return false;
    }
    /* The URL overrides what comes before it. */
    const char *names[] = {"connect_timeout", "fallback_application_name", "dbname", NULL};
    const char *values[] = {"30", "varve", fetch->connection, NULL};
    g_autoptr(PGconn) connection = PQconnectdbParams(names, values, 1);
    if (PQstatus(connection) != CONNECTION_OK) {
        return vv_fetch_fail(fetch, VV_CONNECTING, PQerrorMessage(connection));
    }
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    return ask(fetch, connection) && read_result(fetch, connection);
}

#else

VvOk vv_postgresql_fetch(const VvFetch *fetch) {
    vv_fail(fetch->error, VARVE_FAILURE, "this varve was built without libpq");
    return vv_hint(fetch->error, "install libpq-dev and build it again");
}

#endif
