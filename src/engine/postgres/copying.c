#include "engine/postgres/copying.h"

#include <xxhash.h>

#include "engine/postgres/binary.h"

enum { PACKET_BYTES = 64 << 10 };

static void add_row(VvChecksum *checksum, const char *row, size_t length) {
    if (checksum != NULL) {
        checksum->rows++;
        checksum->sum += XXH3_64bits(row, length);
    }
}

VvPgInflow vv_pg_inflow_begin(VvPg *pg, VvChecksum *checksum) {
    const VvPgInflow inflow = {pg, checksum, g_string_sized_new((gsize)2 * PACKET_BYTES)};
    vv_pg_put_header(inflow.packet);
    return inflow;
}

static VvOk send_packet(VvPgInflow *inflow, VarveError *error) {
    VvPg *pg = inflow->pg;
    GString *packet = inflow->packet;
    if (pg != NULL && PQputCopyData(pg->server, packet->str, (int)packet->len) != 1) {
        return vv_pg_fail(pg, NULL, error);
    }
    g_string_truncate(packet, 0);
    return pg == NULL || vv_pg_flush(pg, error);
}

VvOk vv_pg_inflow_take(VvPgInflow *inflow, size_t start, VarveError *error) {
    add_row(inflow->checksum, inflow->packet->str + start, inflow->packet->len - start);
    return inflow->packet->len < PACKET_BYTES || send_packet(inflow, error);
}

VvOk vv_pg_inflow_end(VvPgInflow *inflow, bool is_whole, VarveError *error) {
    vv_pg_put_trailer(inflow->packet);
    const bool sent = is_whole && send_packet(inflow, error);
    g_string_free(g_steal_pointer(&inflow->packet), TRUE);
    if (inflow->pg == NULL) {
        return sent;
    }
    VarveError consequence;
    const int ended = PQputCopyEnd(inflow->pg->server, sent ? NULL : "varve gave up");
    g_autoptr(PGresult) result = vv_pg_finish(inflow->pg, ended, sent ? error : &consequence);
    return sent && result != NULL;
}

VvOk vv_pg_outflow_begin(VvPgOutflow *outflow, const char *query, VarveError *error) {
    return vv_pg_run_template(outflow->pg, SQL(engine, copy_out, VV_SQL("query", query)), NULL,
                              error);
}

static int receive(VvPgOutflow *outflow) {
    PQfreemem(g_steal_pointer(&outflow->message));
    const int length = outflow->is_over ? -1 : vv_pg_next_copied(outflow->pg, &outflow->message);
    outflow->is_over = length < 0;
    return length;
}

/* A message is one row or the trailer, and the first has the header before that. How the rows ended
 * is in the statement's result. */
VvOk vv_pg_outflow_next(VvPgOutflow *outflow, VvSlice *row, VarveError *error) {
    const int length = receive(outflow);
    const int start = outflow->has_header ? 0 : VV_PG_HEADER_BYTES;
    outflow->has_header = true;
    *row = (VvSlice){"", 0};
    if (length - start > VV_PG_TRAILER_BYTES) {
        *row = (VvSlice){outflow->message + start, (size_t)(length - start)};
        add_row(outflow->checksum, row->text, row->length);
    }
    return vv_may_continue(outflow->pg->monitor, error);
}

VvOk vv_pg_outflow_end(VvPgOutflow *outflow, bool is_whole, VarveError *error) {
    VvPg *pg = outflow->pg;
    if (!is_whole && !outflow->is_over) {
        vv_pg_cancel(pg);
    }
    while (receive(outflow) >= 0) {
    }
    VarveError consequence;
    g_autoptr(PGresult) result = vv_pg_finish(pg, 1, is_whole ? error : &consequence);
    return is_whole && result != NULL && vv_pg_check_current(pg, error);
}
