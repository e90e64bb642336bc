/* Transfers and checksums, between the server and the embedded DuckDB or another server. */
#include "engine/postgres/copying.h"

static VvOk relay(VvPg *pg, const char *query, VvPgInflow *inflow, VarveError *error) {
    VvPgOutflow outflow = {.pg = pg};
    if (!vv_pg_outflow_begin(&outflow, query, error)) {
        return false;
    }
    VvSlice row = {0};
    bool is_well = true;
    while (is_well && (is_well = vv_pg_outflow_next(&outflow, &row, error)) && row.length > 0) {
        const size_t start = inflow->packet->len;
        g_string_append_len(inflow->packet, row.text, (gssize)row.length);
        is_well = vv_pg_inflow_take(inflow, start, error);
    }
    return vv_pg_outflow_end(&outflow, is_well, error);
}

/* Into `pg`, which awaits the rows, or for NULL only into the checksum. */
static VvOk pour(const VvTransfer *transfer, VvPg *pg, VvChecksum *checksum, VarveError *error) {
    VvPgInflow inflow = vv_pg_inflow_begin(pg, checksum);
    VvEngine *from = transfer->from;
    const bool is_whole =
        vv_engine_dialect(from)->is_embedded
            ? vv_pg_encode_query(from, transfer->query, transfer->label, &inflow, error)
            : relay(vv_engine_connection(from), transfer->query, &inflow, error);
    return vv_pg_inflow_end(&inflow, is_whole, error);
}

VvOk vv_pg_transfer(const VvTransfer *transfer, VvChecksum *checksum, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_sql(scope, "table", transfer->table);
    for (size_t i = 0; i < varve_rows_width(transfer->shape); i++) {
        vv_scope_name(vv_scope_item(scope, "columns"), "column",
                      varve_rows_name(transfer->shape, i));
    }
    if (vv_engine_dialect(transfer->to)->is_embedded) {
        return vv_pg_take(transfer, scope, checksum, error);
    }
    VvPg *pg = vv_engine_connection(transfer->to);
    return vv_pg_run_template(pg, SQL(engine, copy_in), scope, error) &&
           pour(transfer, pg, checksum, error);
}

VvOk vv_pg_checksum(VvEngine *engine, const char *query, VvChecksum *checksum, VarveError *error) {
    return pour(&(VvTransfer){.from = engine, .query = query}, NULL, checksum, error);
}
