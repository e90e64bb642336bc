/* Turns a record of any format into a row of the input relation, and says whether it is bad. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "read/columns/advice.h"
#include "read/columns/infer.h"

typedef struct {
    const VvLayout *layout;
    const VvPartLayout *part;
    const VvRecord *record;
    GStringChunk *arena;
    VvValue *values;
    size_t trusted_cells;
    const char *problem;
    VarveError *error;
    bool is_misshapen, is_refused, is_removal, needs_other_rows;
    bool has_key_value, has_unreadable_key, lacks_required;
    GString *unchanged; /* the value of _unchanged, or NULL */
} Row;

G_GNUC_PRINTF(2, 3) static void object(Row *row, const char *format, ...) {
    if (row->problem != NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    row->problem = g_string_chunk_insert(row->arena, problem);
}

static void object_to_cell(Row *row, const char *label, VvSlice cell, const char *fault) {
    if (row->problem == NULL) {
        g_autofree char *shown = vv_excerpt(cell.text, (gssize)cell.length);
        object(row, "%s: %s %s", label, shown, fault);
    }
}

static VvBadRecord as_bad(const Row *row) {
    return (VvBadRecord){row->layout, row->part, row->record};
}

static void object_to_value(Row *row, const VvSlot *slot, VvSlice cell, const char *fault) {
    vv_advise_on_cell(as_bad(row), slot, cell, fault);
    object_to_cell(row, slot->label, cell, fault);
}

static bool place_error(const Row *row, VarveError *error) {
    return vv_error_prefix(error, "%s, line %" PRId64, row->part->part->source->name,
                           row->record->line);
}

static void validate_damage(Row *row, size_t width) {
    const VvRecord *record = row->record;
    if (record->damage != NULL && record->damaged_cell < width) {
        const char *name = vv_part_field(row->part->part, record->damaged_cell)->name;
        g_autofree char *shown = vv_excerpt(name, -1);
        g_autofree char *label = g_strconcat("column ", shown, NULL);
        object_to_cell(row, label, record->cells[record->damaged_cell], record->damage);
        row->trusted_cells = record->damaged_cell;
    }
}

/* Cells are taken by position. Padding is not for the record in which the file stops, and that
 * record's last cell may be only the start of a value. */
static void validate_width(Row *row, size_t width) {
    const VvRecord *record = row->record;
    bool is_short = record->count < width;
    bool is_cut = is_short && record->may_be_cut;
    bool may_be_short = row->layout->settings->pads_short_rows ||
                        (row->is_removal && record->count >= row->part->removal_reach);
    if (record->count == width || (is_short && !is_cut && may_be_short)) {
        return;
    }
    g_autofree char *shown = vv_excerpt(record->raw.text, (gssize)record->raw.length);
    const char *opening = is_short ? "the row has only" : "the row has";
    object(row, "%s %zu %s where %s %zu: %s", is_cut ? "the file stops in a row with" : opening,
           record->count, record->count == 1 ? "cell" : "cells",
           row->part->part->reading->header_rows > 0 ? "the header has" : "`names` lists", width,
           shown);
    row->trusted_cells = MIN(row->trusted_cells, record->count - (is_cut ? 1 : 0));
}

static VvOk validate_shape(Row *row, VarveError *error) {
    size_t width = row->part->part->header.width;
    validate_damage(row, width);
    validate_width(row, width);
    row->is_misshapen = row->problem != NULL;
    if (row->problem == NULL || row->trusted_cells >= row->part->key_reach) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s; it is too broken to show its key", row->problem);
    vv_hint_at_broken(as_bad(row), error);
    return place_error(row, error);
}

/* A cell that its column cannot settle refuses the delivery, unless the row is bad for
 * its shape. */
static VvOk ask_inference(Row *row, size_t slot, VvSlice cell, const VvClue *clue,
                          VvConvention *reading) {
    row->needs_other_rows |= !vv_inference_knew(row->layout->inference, slot, clue);
    if (row->is_misshapen) {
        VarveError ignored = {0};
        return clue->is_ambiguous &&
               vv_inference_ask(row->layout->inference, slot, cell, clue, reading, &ignored);
    }
    row->is_refused =
        !vv_inference_ask(row->layout->inference, slot, cell, clue, reading, row->error);
    return !row->is_refused;
}

/* As vv_convert, in the spelling of the cell's column. */
static const char *convert(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value) {
    const VvConverter *converter = &slot->converter;
    size_t index = (size_t)(slot - row->layout->slots);
    int field = row->part->fields[index];
    VvSpelling spelling = slot->spelling;
    VvClue clue;
    const VvValue *given = row->record->values;
    if (given != NULL && cell.text != NULL && (size_t)field < row->trusted_cells &&
        !given[field].is_null) {
        *value = given[field];
        return NULL;
    }
    if (cell.text != NULL && field >= 0 && vv_cell_is_native(row->part->part, row->record, field)) {
        spelling = (VvSpelling){.reading = vv_is_number(converter->type.kind) ? VV_DECIMAL_POINT
                                                                              : VV_UNSETTLED,
                                .epoch_unit = spelling.epoch_unit};
        return vv_convert_written(converter, &spelling, cell, row->arena, value, &clue);
    }
    const char *fault = vv_convert_written(converter, &spelling, cell, row->arena, value, &clue);
    if (clue.is_ambiguous && slot->is_inferred &&
        ask_inference(row, index, cell, &clue, &spelling.reading)) {
        fault = vv_convert_written(converter, &spelling, cell, row->arena, value, &clue);
    }
    if (!row->is_refused && (clue.proves != VV_UNSETTLED || clue.currency != 0)) {
        vv_ignore(ask_inference(row, index, cell, &clue, &spelling.reading));
    }
    if (fault == NULL && clue.may_be_shortened) {
        value->is_null = true;
        return "looks like a long number that a spreadsheet has rounded";
    }
    return fault;
}

static bool is_marker(const VvLayout *layout, VvType type, const VvValue *value) {
    for (guint i = 0; i < layout->markers->len; i++) {
        if (vv_value_equal(type, value, &g_array_index(layout->markers, VvValue, i))) {
            return true;
        }
    }
    return false;
}

/* As convert, to whether the cell marks a removal. */
static const char *convert_marker(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value) {
    cell = vv_slice_strip(cell);
    if (cell.text == NULL && slot->converter.type.kind == VARVE_TEXT) {
        cell.text = ""; /* the model may name the empty text as a marker */
    }
    VvValue marker;
    const char *fault = convert(row, slot, cell, &marker);
    value->is_null = fault != NULL;
    value->integer = is_marker(row->layout, slot->converter.type, &marker);
    return fault;
}

static void read_marker(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value) {
    const char *fault = convert_marker(row, slot, cell, value);
    if (fault != NULL) {
        object_to_value(row, slot, cell, fault);
    }
    row->is_removal = value->integer != 0;
}

/* Rejecting such rows instead would let another entity's file empty this one. */
static VvOk read_entity(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value,
                        VarveError *error) {
    const char *fault = convert(row, slot, cell, value);
    if (row->is_refused) {
        return true;
    }
    if (fault == NULL &&
        (value->is_null || vv_value_equal(slot->type, value, &row->layout->entity))) {
        *value = row->layout->entity;
        return true;
    }
    if (row->problem != NULL && row->record->count != row->part->part->header.width) {
        row->has_unreadable_key = true; /* the cell may have slipped from another column */
        return true;
    }
    g_autofree char *shown = vv_excerpt(cell.text, (gssize)cell.length);
    vv_fail(error, VARVE_REFUSED, "%s is %s, but the delivery is for the entity %s", slot->label,
            shown, row->layout->entity_shown);
    vv_hint(error, "check --entity, or leave it out to load the entities that the %s names",
            vv_part_noun(row->part->part));
    return place_error(row, error);
}

static void read_typed(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value) {
    enum { NANOS_IN_MICRO = 1000 };
    const char *fault = convert(row, slot, cell, value);
    if (slot->type.kind != slot->converter.type.kind && !value->is_null) {
        value->unscaled = (VvUnscaled)value->integer * NANOS_IN_MICRO; /* a sequence, in seconds */
    }
    if (fault != NULL) {
        object_to_value(row, slot, cell, fault);
        row->has_unreadable_key |= slot->is_key;
    } else if (value->is_null && slot->kind == VV_SLOT_STEERING) {
        object(row, "%s is empty, but every row needs its %s", slot->label,
               slot->type.kind == VARVE_TIMESTAMP ? "time" : "sequence number");
    }
}

/* The clean cell, which is NULL where the record lacks it. Sets *is_faulty unless it is NULL. */
static inline VvSlice cell_for(const Row *row, const VvSlot *slot, int field, bool *is_faulty) {
    const VvRecord *record = row->record;
    const VvPart *part = row->part->part;
    const bool is_own = (size_t)field < row->trusted_cells;
    if (!is_own && (field < 0 || (size_t)field < part->header.width)) {
        return (VvSlice){0};
    }
    VvSlice cell = is_own ? record->cells[field] : vv_part_field(part, (size_t)field)->constant;
    if (vv_slot_cleans(slot) && cell.text != NULL) {
        cell = vv_slot_clean(slot, part, cell);
        if (cell.text == NULL) {
            return cell;
        }
    }
    *is_faulty = is_own && record->faults != NULL && record->faults[field] != NULL;
    const bool takes_json =
        is_own && record->as_json != NULL && slot->converter.type.kind == VARVE_JSON;
    return takes_json ? record->as_json[field] : cell;
}

/* Before the row is judged, since a removal needs less. */
static bool has_marker(const Row *row) {
    const VvLayout *layout = row->layout;
    const VvSlot *slot = &layout->slots[layout->marker_slot];
    const int field = row->part->fields[layout->marker_slot];
    const VvRecord *record = row->record;
    const bool is_shown = field < 0 || (size_t)field >= row->part->part->header.width ||
                          ((size_t)field < row->trusted_cells && record->damage == NULL);
    Row trial = *row;
    trial.is_misshapen = true; /* so that a doubt refuses nothing yet */
    bool is_faulty = false;
    VvValue marker = {0};
    const VvSlice cell = cell_for(row, slot, field, &is_faulty);
    return is_shown && !is_faulty && convert_marker(&trial, slot, cell, &marker) == NULL &&
           marker.integer != 0;
}

/* Rejecting a row whose key is in doubt would delete the key that it was meant for. */
static VvOk read_faulty(Row *row, const VvSlot *slot, int field, VvValue *value,
                        VarveError *error) {
    const VvRecord *record = row->record;
    value->is_null = true;
    value->integer = 0;
    if (!slot->is_key || record->event.kind != VV_NO_EVENT) {
        row->has_unreadable_key |= slot->is_key;
        vv_advise_on_cell(as_bad(row), slot, record->cells[field], NULL);
        object_to_cell(row, slot->label, record->cells[field], record->faults[field]);
        return true;
    }
    g_autofree char *shown =
        vv_excerpt(record->cells[field].text, (gssize)record->cells[field].length);
    vv_fail(error, VARVE_REFUSED, "%s: %s %s; the row is too broken to show its key", slot->label,
            shown, record->faults[field]);
    vv_hint(error, "mend the row's key");
    return place_error(row, error);
}

/* Of a slot that has no value in this row. A column that the file lacks is NULL by the settings. */
static bool is_unchanged(const Row *row, const VvSlot *slot, int field) {
    const VvRecord *record = row->record;
    const VvSettings *settings = row->layout->settings;
    const bool is_own = (size_t)field < row->trusted_cells;
    if (!slot->may_be_unchanged || row->is_removal || field < 0) {
        return false;
    }
    if (is_own && record->event.is_unchanged != NULL && record->event.is_unchanged[field]) {
        return true;
    }
    const VvSlice cell = is_own ? record->cells[field] : (VvSlice){0};
    /* Where a format has no empty text, an empty cell is both. */
    const bool is_text = cell.text != NULL || !row->part->part->header.has_empty_text;
    return (is_text && vv_cell_is_among(cell, settings->unchanged)) ||
           (settings->null_is_unchanged && record->event.kind != VV_CREATION);
}

static void note_unchanged(Row *row, const VvSlot *slot) {
    row->unchanged = row->unchanged != NULL ? row->unchanged : g_string_new(",");
    g_string_append_printf(row->unchanged, "%d,", slot->column->number);
    row->layout->sightings->unchanged[slot - row->layout->slots] = true;
}

static VvValue text_value(const char *text) {
    return (VvValue){.is_null = text == NULL, .bytes = {text, text != NULL ? strlen(text) : 0}};
}

static VvValue read_cellless(const Row *row, const VvSlot *slot) {
    static const char *const KINDS[] = {
        [VV_TRUNCATION] = "truncation", [VV_DEPARTURE] = "departure", [VV_ARRIVAL] = "arrival"};
    const VvEvent *event = &row->record->event;
    switch (slot->kind) {
    case VV_SLOT_EVENT_TIME:
        return (VvValue){.integer = event->at};
    case VV_SLOT_EVENT_REMOVAL:
        return (VvValue){.integer = row->is_removal};
    case VV_SLOT_EVENT_KIND:
        return text_value(KINDS[event->kind]);
    default:
        return text_value(row->unchanged != NULL
                              ? g_string_chunk_insert_const(row->arena, row->unchanged->str)
                              : NULL);
    }
}

static VvOk read_slots(Row *row, VarveError *error) {
    const VvLayout *layout = row->layout;
    for (size_t i = 0; i < layout->slot_count && !row->is_refused; i++) {
        const VvSlot *slot = &layout->slots[i];
        VvValue *value = &row->values[i];
        int field = row->part->fields[i];
        bool is_faulty = false;
        const bool is_needless = row->is_removal && slot->kind == VV_SLOT_STORED && !slot->is_key;
        VvSlice cell = is_needless ? (VvSlice){0} : cell_for(row, slot, field, &is_faulty);
        if (slot->kind >= VV_SLOT_EVENT_TIME) {
            *value = read_cellless(row, slot);
        } else if (cell.text == NULL && !is_faulty && is_unchanged(row, slot, field)) {
            *value = (VvValue){.is_null = true};
            note_unchanged(row, slot);
            continue;
        } else if (is_faulty) {
            if (!read_faulty(row, slot, field, value, error)) {
                return false;
            }
        } else if (slot->is_plain_text) {
            value->is_null = cell.text == NULL;
            value->bytes = cell;
        } else if (slot->kind == VV_SLOT_MARKER) {
            read_marker(row, slot, cell, value);
        } else if (slot->kind != VV_SLOT_ENTITY) {
            read_typed(row, slot, cell, value);
        } else if (read_entity(row, slot, cell, value, error)) {
            continue;
        } else {
            return false;
        }
        row->has_key_value |= slot->is_key && !value->is_null;
        row->lacks_required |= slot->is_required && value->is_null;
    }
    return !row->is_refused || place_error(row, error);
}

static void validate_key(Row *row) {
    const VvLayout *layout = row->layout;
    bool is_empty = !row->has_key_value && layout->key_label[0] != '\0';
    if (!is_empty && !row->has_unreadable_key) {
        return;
    }
    object(row, "the key is empty (%s)", layout->key_label);
    for (size_t i = 0; i < layout->slot_count; i++) {
        row->values[i].is_null |= layout->slots[i].is_key;
    }
}

static void validate_required(Row *row) {
    const VvLayout *layout = row->layout;
    if (!row->lacks_required || row->is_removal) {
        return;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (layout->slots[i].is_required && row->values[i].is_null && row->part->fields[i] >= 0 &&
            !is_unchanged(row, &layout->slots[i], row->part->fields[i])) {
            object(row, "%s is empty, but it is required", layout->slots[i].label);
        }
    }
}

static VvOk read_row(Row *row, VarveError *error) {
    const VvEventKind kind = row->record->event.kind;
    if (kind == VV_DEPARTURE) {
        row->layout->sightings->departure = true;
    }
    row->is_removal = kind == VV_REMOVAL || kind == VV_DEPARTURE ||
                      (row->layout->marker_slot >= 0 && has_marker(row));
    if (row->part->shortfall != NULL && !row->is_removal) {
        *error = *row->part->shortfall;
        return vv_hint(error, "only removals may lack columns, and line %" PRId64 " is none\n%s",
                       row->record->line, error->hint);
    }
    if (!validate_shape(row, error) || !read_slots(row, error)) {
        return false;
    }
    validate_key(row);
    validate_required(row);
    if (row->problem != NULL) {
        vv_advise_on_record(as_bad(row));
    }
    return true;
}

/* A truncation, or an event that cannot be decoded. */
static void read_without_cells(Row *row) {
    const VvLayout *layout = row->layout;
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        row->values[i] = slot->kind >= VV_SLOT_EVENT_TIME ? read_cellless(row, slot)
                                                          : (VvValue){.is_null = true};
    }
    row->problem = row->record->event.fault;
    if (row->problem == NULL) {
        layout->sightings->truncation = true;
    }
}

VvOk vv_validate(const VvLayout *layout, const VvPartLayout *part, const VvRecord *record,
                 GStringChunk *arena, VvValue *values, VvValidation *validation,
                 VarveError *error) {
    Row row = {.layout = layout,
               .part = part,
               .record = record,
               .arena = arena,
               .values = values,
               .trusted_cells = MIN(record->count, part->part->header.width),
               .error = error};
    bool is_read = true;
    if (record->event.fault != NULL || record->event.kind == VV_TRUNCATION) {
        read_without_cells(&row);
    } else {
        is_read = read_row(&row, error);
    }
    if (row.unchanged != NULL) {
        g_string_free(row.unchanged, TRUE);
    }
    *validation = (VvValidation){row.problem, row.needs_other_rows};
    return is_read;
}
