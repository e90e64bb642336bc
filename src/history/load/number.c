/* A load takes its number as late as it can, and keeps other loads from committing from then on. So
 * numbers rise in the order of the commits, and a refused load leaves no hole. */
#include "history/load/steps.h"

VvOk vv_load_take_number(VvLoad *load) {
    VvEngine *engine = load->sql.engine;
    if (!vv_engine_takes_turns(engine) || load->delivery->replaces != 0) {
        return true; /* a replacement has had its turn since before its undo */
    }
    int64_t number = 0;
    if (!vv_engine_take_turn(engine, load->sql.error) ||
        !vv_sql_int(&load->sql, SQL(log, next_load), &number)) {
        return false;
    }
    for (guint i = 0; i < load->table->columns->len; i++) {
        VvColumn *column = load->table->columns->pdata[i];
        if (column->since_load == load->entry.load) {
            column->since_load = number;
        }
    }
    load->log->next_load = load->entry.load = number;
    load->entry.compared_with = number - 1;
    return true;
}
