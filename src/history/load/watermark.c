/* How far a table's source has been read. The log keeps it with each load, as "COLUMN >= VALUE",
 * or "COLUMN >= " for the very start, so that an undo winds it back by itself. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/load/state.h"

#define SEPARATOR " >= "

/* Each delta reads from the watermark before it, so the latest standing one is the highest. */
static VvWatermark find_standing(const VvLog *log, const char *column, const VvDelivery *delivery) {
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(log, i);
        const char *separator = past->watermark != NULL ? strstr(past->watermark, SEPARATOR) : NULL;
        if (separator == NULL || !vv_entry_stands(log, past) || past->load == delivery->replaces ||
            g_strcmp0(past->entity, delivery->entity) != 0) {
            continue;
        }
        g_autofree char *name = g_strndup(past->watermark, (gsize)(separator - past->watermark));
        const char *value = separator + strlen(SEPARATOR);
        if (vv_name_equal(name, column)) {
            return (VvWatermark){g_steal_pointer(&name), value[0] != '\0' ? g_strdup(value) : NULL};
        }
    }
    return (VvWatermark){0};
}

VvOk vv_readout_take(VvEngine *engine, const VvTable *table, VvOrigin origin,
                     const VvDelivery *delivery, VvReadout *readout, VarveError *error) {
    const char *column = table->source.watermark;
    VvWatermark start = {0};
    if (column != NULL && delivery->settings->mode == VV_DELTA) {
        g_autoptr(VvLog) log = vv_log_read(engine, table->name, error);
        if (log == NULL) {
            return false;
        }
        start = find_standing(log, column, delivery);
    }
    VvOptions read = (VvOptions)delivery->settings->read;
    readout->extract =
        origin.database != NULL
            ? vv_database_extract(origin.database, origin.relation, table, start, read, error)
            : vv_extract_run(table, start, read, vv_engine_monitor(engine), error);
    if (readout->extract != NULL && column != NULL) {
        readout->from = g_strconcat(readout->extract->highest.column, SEPARATOR, start.value, NULL);
    }
    g_free(start.column);
    g_free(start.value);
    return readout->extract != NULL;
}

void vv_readout_clear(VvReadout *readout) {
    g_clear_pointer(&readout->extract, vv_extract_free);
    g_clear_pointer(&readout->from, g_free);
}

void vv_watermark_record(VvLoad *load) {
    if (load->delivery->read_from == NULL) {
        return;
    }
    VvWatermark highest = load->delivery->extract->highest;
    if (load->entry.rejected > 0) {
        vv_notify(vv_engine_monitor(load->sql.engine), VARVE_WARNING,
                  "mend them in the source, or leave them out in its query",
                  "the watermark stays where it was, so that the next load asks again for the "
                  "rejected rows (%" PRId64 ")",
                  load->entry.rejected);
        load->entry.watermark = load->delivery->read_from;
    } else if (highest.value != NULL || load->is_full) {
        g_autofree char *reached = g_strconcat(highest.column, SEPARATOR, highest.value, NULL);
        load->entry.watermark = g_string_chunk_insert(load->log->texts, reached);
    }
}
