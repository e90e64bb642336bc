#include "history/readout/readout.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/log/log.h"

/* Each delta reads from the watermark before it, so the latest standing one is the highest. */
static VvWatermark find_standing(const VvLog *log, const char *column, const VvDelivery *delivery) {
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(log, i);
        const char *separator =
            past->watermark != NULL ? strstr(past->watermark, VV_WATERMARK_SEPARATOR) : NULL;
        if (separator == NULL || !vv_entry_stands(log, past) || past->load == delivery->replaces ||
            g_strcmp0(past->entity, delivery->entity) != 0) {
            continue;
        }
        g_autofree char *name = g_strndup(past->watermark, (gsize)(separator - past->watermark));
        const char *value = separator + strlen(VV_WATERMARK_SEPARATOR);
        if (vv_name_equal(name, column)) {
            return (VvWatermark){g_steal_pointer(&name), value[0] != '\0' ? g_strdup(value) : NULL};
        }
    }
    return (VvWatermark){0};
}

/* Without its watermark, a table that appends would take all its rows a second time. */
static VvOk check_first_read(const VvLog *log, const VvTable *table, const VvDelivery *delivery,
                             VarveError *error) {
    const VvLogEntry *last = vv_log_latest_standing(log);
    if (!vv_table_appends(table) || last == NULL || last->watermark == NULL ||
        last->load == delivery->replaces || g_strcmp0(last->entity, delivery->entity) != 0) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED,
            "%s has been read up to another watermark than %s, so its rows would be appended again",
            table->name, table->source.watermark);
    return vv_hint(error,
                   "keep the watermark of load %" PRId64 ", or start anew after `varve drop`",
                   last->load);
}

static VvOk find_start(VvEngine *engine, const VvTable *table, const VvDelivery *delivery,
                       VvWatermark *start, VarveError *error) {
    const char *given = vv_option_text(delivery->options, VV_OPT_WINDOW_FROM);
    if (given != NULL && delivery->settings->mode == VV_WINDOW) {
        *start = (VvWatermark){g_strdup(table->source.watermark), g_strdup(given)};
        return true;
    }
    g_autoptr(VvLog) log = vv_log_read(engine, table->name, error);
    if (log == NULL) {
        return false;
    }
    *start = find_standing(log, table->source.watermark, delivery);
    return start->column != NULL || check_first_read(log, table, delivery, error);
}

VvOk vv_readout_take(VvEngine *engine, const VvTable *table, VvOrigin origin,
                     const VvDelivery *delivery, VvReadout *readout, VarveError *error) {
    const char *column = table->source.watermark;
    VvWatermark start = {0};
    if (column != NULL && !vv_mode_is_full(delivery->settings->mode) &&
        !find_start(engine, table, delivery, &start, error)) {
        return false;
    }
    VvOptions read = (VvOptions)delivery->settings->read;
    readout->extract =
        origin.database != NULL
            ? vv_database_extract(origin.database, origin.relation, table, start, read, error)
            : vv_extract_run(table, start, read, vv_engine_monitor(engine), error);
    if (readout->extract != NULL && column != NULL) {
        readout->from = g_strconcat(readout->extract->highest.column, VV_WATERMARK_SEPARATOR,
                                    start.value, NULL);
    }
    g_free(start.column);
    g_free(start.value);
    return readout->extract != NULL;
}

void vv_readout_clear(VvReadout *readout) {
    g_clear_pointer(&readout->extract, vv_extract_free);
    g_clear_pointer(&readout->from, g_free);
}
