/* Turns a record of any format into a row of the input relation, and says whether it is bad. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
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
    bool is_misshapen, is_refused, needs_other_rows;
    bool has_key_value, has_unreadable_key, lacks_required;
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
    if (record->count == width || (is_short && !is_cut && row->layout->settings->pads_short_rows)) {
        return;
    }
    g_autofree char *shown = vv_excerpt(record->raw.text, (gssize)record->raw.length);
    const char *opening = is_short ? VV_SHORT_ROW : "the row has";
    object(row, "%s %zu %s where the header has %zu: %s",
           is_cut ? "the file stops in a row with" : opening, record->count,
           record->count == 1 ? "cell" : "cells", width, shown);
    row->trusted_cells = MIN(row->trusted_cells, record->count - (is_cut ? 1 : 0));
}

static VvOk validate_shape(Row *row, VarveError *error) {
    const VvRecord *record = row->record;
    size_t width = row->part->part->header.fields->len;
    row->trusted_cells = MIN(record->count, width);
    validate_damage(row, width);
    validate_width(row, width);
    row->is_misshapen = row->problem != NULL;
    if (row->problem == NULL || row->trusted_cells >= row->part->key_reach) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s; it is too broken to show its key", row->problem);
    if (record->damage != NULL) {
        vv_hint(error, "quote the whole value, and write a quote inside it twice");
    } else if (record->may_be_cut) {
        vv_hint(error, "the file seems cut short: fetch it again");
    } else {
        vv_hint(error, "mend the line, or pass --short-rows pad if missing cells mean NULL");
    }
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
    if (cell.text != NULL && field >= 0 && vv_cell_is_native(row->part->part, row->record, field)) {
        spelling = (VvSpelling){.reading = vv_is_number(converter->type.kind) ? VV_DECIMAL_POINT
                                                                              : VV_UNSETTLED};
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

static void read_marker(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value) {
    cell = vv_slice_strip(cell);
    if (cell.text == NULL && slot->converter.type.kind == VARVE_TEXT) {
        cell.text = ""; /* the model may name the empty text as a marker */
    }
    VvValue marker;
    const char *fault = convert(row, slot, cell, &marker);
    if (fault != NULL) {
        object_to_cell(row, slot->label, cell, fault);
    }
    value->is_null = fault != NULL;
    value->integer = is_marker(row->layout, slot->converter.type, &marker);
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
    if (row->problem != NULL && row->record->count != row->part->part->header.fields->len) {
        row->has_unreadable_key = true; /* the cell may have slipped from another column */
        return true;
    }
    g_autofree char *shown = vv_excerpt(cell.text, (gssize)cell.length);
    vv_fail(error, VARVE_REFUSED, "%s is %s, but the delivery is for the entity %s", slot->label,
            shown, row->layout->entity_shown);
    vv_hint(error, "check --entity, or leave it out to load the entities that the file names");
    return place_error(row, error);
}

static void read_typed(Row *row, const VvSlot *slot, VvSlice cell, VvValue *value) {
    const char *fault = convert(row, slot, cell, value);
    if (fault != NULL) {
        object_to_cell(row, slot->label, cell, fault);
        row->has_unreadable_key |= slot->is_key;
    } else if (value->is_null && slot->kind == VV_SLOT_STEERING) {
        object(row, "%s is empty, but every row needs its %s", slot->label,
               slot->type.kind == VARVE_TIMESTAMP ? "time" : "sequence number");
    }
}

static VvSlice cell_for(const VvRecord *record, const VvSlot *slot, int field) {
    bool takes_json = record->as_json != NULL && slot->converter.type.kind == VARVE_JSON;
    return takes_json ? record->as_json[field] : record->cells[field];
}

/* Rejecting a row whose key is in doubt would delete the key that it was meant for. */
static VvOk read_faulty(Row *row, const VvSlot *slot, int field, VvValue *value,
                        VarveError *error) {
    const VvRecord *record = row->record;
    value->is_null = true;
    value->integer = 0;
    if (!slot->is_key) {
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

static VvOk read_slots(Row *row, VarveError *error) {
    const VvLayout *layout = row->layout;
    for (size_t i = 0; i < layout->slot_count && !row->is_refused; i++) {
        const VvSlot *slot = &layout->slots[i];
        VvValue *value = &row->values[i];
        int field = row->part->fields[i];
        bool is_there = field >= 0 && (size_t)field < row->trusted_cells;
        VvSlice cell = is_there ? cell_for(row->record, slot, field) : (VvSlice){0};
        if (is_there && row->record->faults != NULL && row->record->faults[field] != NULL) {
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
    bool is_deleted = layout->marker_slot >= 0 && row->values[layout->marker_slot].integer != 0;
    if (!row->lacks_required || is_deleted) {
        return;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (layout->slots[i].is_required && row->values[i].is_null && row->part->fields[i] >= 0) {
            object(row, "%s is empty, but it is required", layout->slots[i].label);
        }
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
               .error = error};
    if (!validate_shape(&row, error) || !read_slots(&row, error)) {
        return false;
    }
    validate_key(&row);
    validate_required(&row);
    *validation = (VvValidation){row.problem, row.needs_other_rows};
    return true;
}
