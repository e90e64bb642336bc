/* The steps of a load for windows: its own, and those that it comes late for. */
#include "history/window/window.h"

#include "base/text.h"
#include "history/ask/ask.h"
#include "history/load/state.h"
#include "history/store/store.h"

static const VvColumn *window_column(const VvLoad *load) {
    return vv_table_column(load->table, load->settings->window);
}

/* The start as it was given or asked for. Only a first read from a watermark has none. */
static VvOk find_start(const VvLoad *load, const char **start) {
    const VvDelivery *delivery = load->delivery;
    VarveError *error = load->sql.error;
    *start = delivery->read_from != NULL ? delivery->extract->lowest
                                         : vv_option_text(delivery->options, VV_OPT_WINDOW_FROM);
    if (*start == NULL && delivery->read_from == NULL) {
        vv_fail(error, VARVE_USAGE, "%s is a window, but nothing tells where that starts",
                load->name);
        return vv_hint(
            error,
            "pass --window-from with the lowest %s that it speaks for, or --mode full if "
            "it has all rows; a database source can have that column as its `watermark`",
            load->settings->window);
    }
    if (load->table->entity_column != NULL && delivery->entity == NULL) {
        vv_fail(error, VARVE_USAGE, "%s is a window, but nothing tells of which entity",
                load->name);
        return vv_hint(error, "pass --entity");
    }
    return true;
}

VvOk vv_load_find_window(VvLoad *load) {
    VarveError *error = load->sql.error;
    const char *start = NULL;
    if (load->settings->mode != VV_WINDOW) {
        return true;
    }
    if (!find_start(load, &start)) {
        return false;
    }
    const VvColumn *column = window_column(load);
    load->settings->window_from =
        start != NULL ? vv_value_as_typed(load->table, column, start) : NULL;
    if (start != NULL && load->settings->window_from == NULL) {
        g_autofree char *shown = vv_excerpt(start, -1);
        vv_fail(error, VARVE_USAGE, "the window cannot start at %s: column %s is of the type %s",
                shown, column->name, vv_type_text(column->type).text);
        return vv_hint(error, "give --window-from a value as `varve show` prints it");
    }
    vv_scope_text(
        vv_scope_add_column(load->sql.scope, "window", load->sql.engine, load->table, column),
        "lowest", load->settings->window_from);
    return true;
}

/* Text compares as its values do only if it starts with the year, or is numbers of one width. */
VvOk vv_load_check_window(VvLoad *load) {
    const VvColumn *column = window_column(load);
    const char *start = load->settings->window_from;
    if (start == NULL || column->type.kind != VARVE_TEXT) {
        return true;
    }
    g_autofree char *shape = g_strdelimit(g_strdup(start), "123456789", '0');
    const bool is_dated = g_str_has_prefix(shape, "0000-");
    int64_t misshapen = !is_dated && shape[strspn(shape, "0")] != '\0';
    if (misshapen == 0 &&
        !vv_sql_int(&load->sql,
                    SQL(window, count_misshapen, VV_NAME("column", column->stored),
                        VV_TEXT("shape", shape), VV_FLAG("is_start", is_dated)),
                    &misshapen)) {
        return false;
    }
    if (misshapen == 0) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(start, -1);
    vv_fail(load->sql.error, VARVE_REFUSED,
            "%s: the window's column %s is text, whose values may not compare with %s as meant",
            load->name, column->name, shown);
    return vv_hint(load->sql.error,
                   "give it a `type` such as date or integer in varve.yml, and run `varve apply`");
}

/* A window that was delivered before a load with row times does not speak of its rows. */
static VvTime own_time(const VvLoad *load) {
    const bool has_own_times = load->entry.has_row_times && !load->facts.has_batches;
    return has_own_times ? load->entry.stated_at : load->entry.earliest_at;
}

VvOk vv_load_bind_later_windows(VvLoad *load) {
    load->found.meets_windows = vv_windows_bind(&load->sql, load->table, load->log, NULL,
                                                vv_load_or_replaced_time(load, own_time(load)));
    return true;
}

static VvOk check_order(const VvLoad *load) {
    const VvMode mode = load->settings->mode;
    const VvLateWrite write = {&load->entry, own_time(load),
                               mode == VV_WINDOW ? load->settings->window : NULL, load->name};
    return mode == VV_OVERWRITE ||
           vv_windows_check_order(&load->sql, load->table, load->log, write);
}

/* A replacement answers for its undo too, though it may itself have restated nothing. */
VvOk vv_load_check_later_windows(VvLoad *load) {
    const bool replaces = load->facts.replaces;
    if (!check_order(load) || (replaces && !vv_load_bind_later_windows(load))) {
        return false;
    }
    return !load->found.meets_windows ||
           vv_windows_check(&load->sql, load->log, load->name, load->entry.load - replaces);
}
