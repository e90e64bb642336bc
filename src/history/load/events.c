/* The steps of a load for what a stream of changes has besides rows: values that are unchanged,
 * and truncations. */
#include "history/fill/fill.h"
#include "history/load/state.h"
#include "history/store/store.h"

VvOk vv_load_fill(VvLoad *load) {
    const VvLayout *layout = vv_input_layout(load->input);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (layout->sightings->unchanged[i]) {
            g_ptr_array_add(columns, layout->slots[i].column);
        }
    }
    VvFilling filling = {.columns = columns,
                         .has_moves = layout->sightings->departure,
                         .may_interleave = !load->delivery->is_captured};
    const bool done = columns->len == 0 || vv_fill(&load->sql, load->table, &filling);
    load->found.filled = filling.filled;
    load->found.unfilled = filling.unfilled;
    return done;
}

/* Nothing can come late for a database's log, and an overwrite has wiped what it filled from. */
VvOk vv_load_keep_fills(VvLoad *load) {
    const bool has_filled = load->found.filled > 0;
    if (load->delivery->is_captured || load->settings->mode == VV_OVERWRITE ||
        (!has_filled && !load->facts.replaces &&
         vv_log_ends_before(load->log, load->entry.earliest_at))) {
        return true;
    }
    return (!has_filled || vv_fills_remember(&load->sql)) &&
           vv_fills_check(&load->sql, load->table, load->log, load->name,
                          vv_load_or_replaced_time(load, load->entry.earliest_at));
}

bool vv_load_truncates(const VvLoad *load) {
    return load->settings->has_events && vv_input_layout(load->input)->sightings->truncation;
}

VvOk vv_load_bind_truncations(VvLoad *load) {
    VvTime spoken_until = VV_NO_TIME;
    for (guint i = 0; i < load->log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(load->log, i);
        spoken_until =
            vv_entry_stands(load->log, past) ? MAX(spoken_until, past->latest_at) : spoken_until;
    }
    vv_scope_time(load->sql.scope, "spoken_until", spoken_until);
    vv_scope_flag(load->sql.scope, "truncates", true);
    vv_scope_flag(load->sql.scope, "has_absences", true);
    return true;
}
