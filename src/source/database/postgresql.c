/* PostgreSQL as a source, through libpq, one row at a time. */
#include "source/database/driver.h"

#ifdef VARVE_SOURCE_LIBPQ

#include <libpq-fe.h>
#include <poll.h>

#include "base/pg_types.h"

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

static VvSlice cell_of(const PGresult *result, int row, int column, bool is_boolean) {
    const VvSlice cell = {PQgetvalue(result, row, column),
                          (size_t)PQgetlength(result, row, column)};
    if (cell.length == 0) {
        return PQgetisnull(result, row, column) ? (VvSlice){0} : cell;
    }
    if (is_boolean) {
        return cell.text[0] == 't' ? (VvSlice){"true", 4} : (VvSlice){"false", 5};
    }
    return cell;
}

static VvOk spool_rows(VvSpool *spool, const PGresult *result) {
    for (int row = 0, rows = PQntuples(result); row < rows; row++) {
        for (int column = 0, columns = PQnfields(result); column < columns; column++) {
            const bool is_boolean = vv_spool_next_kind(spool) == VARVE_BOOLEAN;
            if (!vv_spool_cell(spool, cell_of(result, row, column, is_boolean))) {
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
static VvOk await_result(const VvClient *client, VarveError *error) {
    PGconn *connection = client->handle;
    while (PQisBusy(connection)) {
        if (!vv_may_continue(client->monitor, error)) {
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

/* Leaves the connection ready for another statement. After an interrupt there will be none, and a
 * server that does not answer must not hold up the end. */
static void end_statement(const VvClient *client, bool is_abandoned) {
    VarveError ignored = {0};
    if (is_abandoned) {
        cancel_query(client->handle);
    }
    for (bool has_more = true; has_more && await_result(client, &ignored);) {
        g_autoptr(PGresult) result = PQgetResult(client->handle);
        const ExecStatusType status = PQresultStatus(result);
        has_more = result != NULL && status != PGRES_COPY_OUT && status != PGRES_COPY_IN;
    }
}

static bool fail(VvClient *client, VvFetchStage stage, const PGresult *result, VarveError *error) {
    const char *state = result != NULL ? PQresultErrorField(result, PG_DIAG_SQLSTATE) : NULL;
    client->is_contended = state != NULL && vv_pg_is_contention(state);
    const bool is_lost = stage == VV_ASKING && PQstatus(client->handle) != CONNECTION_OK;
    vv_client_fail(client, is_lost ? VV_READING : stage, PQerrorMessage(client->handle), error);
    if (g_strcmp0(state, "57014") == 0 && !atomic_load(&client->monitor->interrupted)) {
        vv_hint(error, "varve keeps to the source's statement_timeout: have it raised with ALTER "
                       "ROLE ... SET statement_timeout, or read less at a time with a `watermark`");
    }
    return false;
}

/* Only the closing PGRES_TUPLES_OK says that the result is whole. */
static VvOk read_result(const VvFetch *fetch) {
    VvClient *client = fetch->client;
    for (bool is_first = true; await_result(client, fetch->error); is_first = false) {
        g_autoptr(PGresult) result = PQgetResult(client->handle);
        ExecStatusType status = PQresultStatus(result);
        if (status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE) {
            return fail(client, is_first ? VV_ASKING : VV_READING, result, fetch->error);
        }
        if (status != PGRES_SINGLE_TUPLE && status != PGRES_TUPLES_OK) {
            return vv_client_fail(client, VV_ASKING, "it is not a statement that returns rows",
                                  fetch->error);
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

static VvOk fetch_rows(const VvFetch *fetch) {
    PGconn *connection = fetch->client->handle;
    const char *parameter = fetch->from.value;
    g_autoptr(VvScope) scope = vv_fetch_scope(fetch, "$1");
    g_autofree char *statement = vv_fetch_statement(fetch, scope, fetch->from.column != NULL);
    if (statement == NULL) {
        return false;
    }
    if (!PQsendQueryParams(connection, statement, parameter != NULL, NULL, &parameter, NULL, NULL,
                           0) ||
        !PQsetSingleRowMode(connection)) {
        return fail(fetch->client, VV_ASKING, NULL, fetch->error);
    }
    const bool done = read_result(fetch);
    end_statement(fetch->client, !done);
    return done;
}

static void add_rows(const PGresult *result, GPtrArray *rows) {
    for (int row = 0; row < PQntuples(result); row++) {
        GStrv cells = g_new0(char *, (gsize)PQnfields(result) + 1);
        for (int column = 0; column < PQnfields(result); column++) {
            cells[column] = g_utf8_make_valid(PQgetvalue(result, row, column), -1);
        }
        g_ptr_array_add(rows, cells);
    }
}

static VvOk ask(VvClient *client, const char *statement, GPtrArray *rows, VarveError *error) {
    if (!PQsendQuery(client->handle, statement)) {
        return fail(client, VV_ASKING, NULL, error);
    }
    while (await_result(client, error)) {
        g_autoptr(PGresult) result = PQgetResult(client->handle);
        if (result == NULL) {
            return true;
        }
        const ExecStatusType status = PQresultStatus(result);
        if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) {
            fail(client, VV_ASKING, result, error);
            end_statement(client, false);
            return false;
        }
        add_rows(result, rows);
    }
    end_statement(client, true);
    return false;
}

static VvOk start_copy(VvClient *client, const char *command, VarveError *error) {
    if (!PQsendQuery(client->handle, command)) {
        return fail(client, VV_ASKING, NULL, error);
    }
    if (!await_result(client, error)) {
        return false;
    }
    g_autoptr(PGresult) result = PQgetResult(client->handle);
    return PQresultStatus(result) == PGRES_COPY_BOTH || fail(client, VV_ASKING, result, error);
}

enum { GATHERING_MICROSECONDS = 100 };

/* The length of the next frame; 0 if none came in that time, and below that at the copy's end. */
static int await_frame(VvClient *client, int milliseconds) {
    PGconn *connection = client->handle;
    g_clear_pointer(&client->frame, PQfreemem);
    int length = PQgetCopyData(connection, &client->frame, true);
    if (length == 0) { /* to be woken for each of its small frames would halve the server's pace */
        g_usleep(GATHERING_MICROSECONDS);
    }
    for (struct pollfd waiting = {.fd = PQsocket(connection), .events = POLLIN};
         length == 0 && poll(&waiting, 1, milliseconds) > 0;) {
        length = PQconsumeInput(connection) ? PQgetCopyData(connection, &client->frame, true) : -2;
    }
    return length;
}

static VvOk receive(VvClient *client, int milliseconds, VvSlice *frame, VarveError *error) {
    const int length = await_frame(client, milliseconds);
    *frame = (VvSlice){client->frame, (size_t)MAX(length, 0)};
    if (length >= 0) {
        return true;
    }
    g_autoptr(PGresult) result =
        length == -1 && await_result(client, error) ? PQgetResult(client->handle) : NULL;
    return PQerrorMessage(client->handle)[0] != '\0'
               ? fail(client, VV_READING, result, error)
               : vv_client_fail(client, VV_READING, "the server has ended it", error);
}

static VvOk send_frame(VvClient *client, VvSlice frame, VarveError *error) {
    return (PQputCopyData(client->handle, frame.text, (int)frame.length) == 1 &&
            PQflush(client->handle) == 0) ||
           fail(client, VV_READING, NULL, error);
}

static VvOk end_copy(VvClient *client, VarveError *error) {
    if (PQputCopyEnd(client->handle, NULL) != 1) {
        return fail(client, VV_READING, NULL, error);
    }
    while (await_frame(client, INTERRUPT_CHECK_MILLISECONDS) >= 0) {
        if (!vv_may_continue(client->monitor, error)) {
            return false;
        }
    }
    end_statement(client, false);
    return true;
}

/* A pooler would have to give up a session that is left in a transaction. */
static void disconnect(VvClient *client) {
    VarveError ignored = {0};
    if (PQtransactionStatus(client->handle) == PQTRANS_INTRANS &&
        vv_may_continue(client->monitor, &ignored)) {
        vv_ignore(vv_client_run(client, SQL(hold, end), NULL, &ignored));
    }
    g_clear_pointer(&client->frame, PQfreemem);
    PQfinish(client->handle);
}

static void ignore_notice(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *message) {
}

/* libpq's own complaint would quote the URL, or a piece of its password. */
static VvOk check_url(const char *url, VarveError *error) {
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (options == NULL) {
        vv_fail(error, VARVE_USAGE, "its url is malformed or has an unknown parameter");
        return vv_hint(error, "write postgresql://user:password@host:port/database, with "
                              "special characters percent-encoded");
    }
    PQconninfoFree(options);
    return true;
}

VvOk vv_postgresql_connect(VvClient *client, VarveError *error) {
    static const VvSourceDriver DRIVER = {.ask = ask,
                                          .fetch = fetch_rows,
                                          .close = disconnect,
                                          .start_copy = start_copy,
                                          .receive = receive,
                                          .send = send_frame,
                                          .end_copy = end_copy};
    if (!check_url(client->connection, error)) {
        return false;
    }
    /* The URL overrides what comes before it. */
    const char *names[] = {"connect_timeout", "fallback_application_name", "dbname", "replication",
                           NULL};
    const char *values[] = {"30", "varve", client->connection,
                            client->use == VV_FOR_LOG ? "database" : NULL, NULL};
    client->handle = PQconnectdbParams(names, values, 1);
    client->driver = &DRIVER;
    client->product = VV_POSTGRESQL;
    client->quote = g_strdup("\"");
    if (PQstatus(client->handle) != CONNECTION_OK) {
        return fail(client, VV_CONNECTING, NULL, error);
    }
    client->database = g_strdup(PQdb(client->handle));
    PQsetNoticeProcessor(client->handle, ignore_notice, NULL);
    return client->use != VV_FOR_QUERY || vv_client_run(client, SQL(source, session), NULL, error);
}

#else

VvOk vv_postgresql_connect(G_GNUC_UNUSED VvClient *client, VarveError *error) {
    vv_fail(error, VARVE_FAILURE, "this varve was built without libpq");
    return vv_hint(error, "install libpq-dev and build it again");
}

#endif
