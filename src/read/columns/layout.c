/* The columns of the input relation, and the cell of each file from which each one comes. */
#include <string.h>

#include "base/text.h"
#include "read/columns/advice.h"
#include "read/columns/infer.h"
#include "read/columns/missing.h"
#include "read/columns/sequence.h"

enum { MOST_STEERING_SLOTS = 5, ARENA_BYTES = 256 };

static const VvType time_type = {.kind = VARVE_TIMESTAMP};
static const VvType sequence_type = {.kind = VARVE_DECIMAL, .precision = 38, .scale = 9};

typedef struct {
    VvLayout *layout;
    const GPtrArray *matches;
    const VvBinding *binding;
} Builder;

static void add_nulls(VvLayout *layout, VvSlot *slot, const GPtrArray *nulls) {
    slot->nulls = g_renew(VvSlice, slot->nulls, slot->null_count + nulls->len);
    for (guint i = 0; i < nulls->len; i++) {
        slot->nulls[slot->null_count++] = (VvSlice){
            g_string_chunk_insert(layout->arena, nulls->pdata[i]), strlen(nulls->pdata[i])};
    }
}

static void prepare_cleaning(VvLayout *layout, VvSlot *slot, const VvFileLayout *reading) {
    const GPtrArray *nulls = vv_file_layout_nulls(reading, slot->column);
    slot->trims = reading->trims;
    add_nulls(layout, slot, nulls);
}

/* `column` is NULL for a marker column that no file has, and for what comes from no cell. */
static VvSlot *add_slot(const Builder *builder, VvSlotKind kind, const char *name, VvColumn *column,
                        VvType type) {
    VvLayout *layout = builder->layout;
    const VvFileLayout *reading = layout->parts[0].part->reading;
    const bool is_left_out =
        kind == VV_SLOT_STORED && vv_table_leaves_out(builder->binding->table, column);
    for (size_t i = 0; i < layout->part_count; i++) {
        layout->parts[i].fields[layout->slot_count] =
            is_left_out ? -1 : vv_match_find(builder->matches->pdata[i], column);
    }
    g_autofree char *shown = vv_excerpt(column != NULL ? column->name : name, -1);
    VvSlot *slot = &layout->slots[layout->slot_count++];
    *slot = (VvSlot){.kind = kind,
                     .name = g_strdup(name),
                     .label = g_strconcat("column ", shown, NULL),
                     .type = type,
                     .column = column,
                     .converter = {type, layout->zone, reading->cuts_finer_times,
                                   column != NULL && column->unifies_numbers}};
    prepare_cleaning(layout, slot, reading);
    return slot;
}

static VvOk convert_setting(VvLayout *layout, const VvSlot *slot, const char *setting,
                            const char *text, VvValue *value, VarveError *error) {
    VvSlice cell = {g_string_chunk_insert(layout->arena, text), strlen(text)};
    VvClue clue;
    bool is_boolean = slot->converter.type.kind == VARVE_BOOLEAN;
    if (is_boolean &&
        vv_convert_written(&slot->converter, &slot->spelling, cell, NULL, value, &clue) == NULL) {
        return true;
    }
    const char *problem = g_utf8_validate(text, -1, NULL)
                              ? vv_convert(&slot->converter, cell, layout->arena, value)
                              : "is not UTF-8";
    if (problem == NULL) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "the %s %s %s", setting, shown, problem);
    return vv_hint(error, "give a value that %s can hold", slot->label);
}

/* The log and the snapshots know an entity by its text, so a uuid may have only one. */
static VvOk check_entity_spelling(const VvLayout *layout, const VvColumn *column,
                                  const char *entity, VarveError *error) {
    if (column->type.kind != VARVE_UUID || layout->entity.is_null) {
        return true;
    }
    const VvUuidText canonical = vv_uuid_text(layout->entity.uuid);
    if (g_str_equal(entity, canonical.text)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "the entity %s is not written as varve prints a uuid",
            layout->entity_shown);
    return vv_hint(error, "give --entity %s", canonical.text);
}

static VvOk add_stored(const Builder *builder, VvColumn *column, VarveError *error) {
    VvLayout *layout = builder->layout;
    const VvBinding *binding = builder->binding;
    bool is_entity = vv_is_filled_by_entity(binding, column);
    VvSlot *slot = add_slot(builder, is_entity ? VV_SLOT_ENTITY : VV_SLOT_STORED, column->stored,
                            column, column->type);
    slot->is_key = vv_table_is_key(binding->table, column);
    slot->is_required = column->required && !vv_table_leaves_out(binding->table, column);
    slot->is_plain_text = !is_entity && column->type.kind == VARVE_TEXT;
    slot->may_be_unchanged = vv_settings_may_fill(binding->settings) && !slot->is_key &&
                             !vv_table_leaves_out(binding->table, column);
    if (slot->may_be_unchanged) {
        add_nulls(layout, slot, binding->settings->unchanged);
    }
    if (!is_entity) {
        return true;
    }
    layout->entity_shown = vv_excerpt(binding->entity, -1);
    return convert_setting(layout, slot, "entity", binding->entity, &layout->entity, error) &&
           check_entity_spelling(layout, column, binding->entity, error);
}

static void add_time(const Builder *builder, const char *name, const char *setting) {
    if (setting != NULL) {
        add_slot(builder, VV_SLOT_STEERING, name, vv_table_column(builder->binding->table, setting),
                 time_type);
    }
}

static void add_sequence(const Builder *builder) {
    const char *name = builder->binding->settings->sequence;
    if (name != NULL) {
        VvColumn *column = vv_table_column(builder->binding->table, name);
        VvSlot *slot = add_slot(builder, VV_SLOT_STEERING, "_sequence", column, sequence_type);
        slot->converter.type =
            vv_sequence_holds_times(builder->layout, slot) ? time_type : sequence_type;
    }
}

static VvOk add_marker(const Builder *builder, VarveError *error) {
    VvLayout *layout = builder->layout;
    const VvSettings *settings = builder->binding->settings;
    if (settings->marker_column == NULL) {
        return true;
    }
    VvColumn *column = vv_table_column(builder->binding->table, settings->marker_column);
    layout->marker_slot = (int)layout->slot_count;
    VvSlot *slot =
        add_slot(builder, VV_SLOT_MARKER, "_deleted", column, (VvType){.kind = VARVE_BOOLEAN});
    for (size_t i = slot->null_count; i-- > 0;) { /* a dash may be both */
        if (g_ptr_array_find_with_equal_func(settings->marker_values, slot->nulls[i].text,
                                             g_str_equal, NULL)) {
            slot->nulls[i] = slot->nulls[--slot->null_count];
        }
    }
    slot->converter.type = column != NULL ? column->type : (VvType){.kind = VARVE_TEXT};
    for (guint i = 0; i < settings->marker_values->len; i++) {
        g_autofree char *text = g_strstrip(g_strdup(settings->marker_values->pdata[i]));
        VvValue value;
        if (!convert_setting(layout, slot, "delete marker", text, &value, error)) {
            return false;
        }
        g_array_append_val(layout->markers, value);
    }
    return true;
}

static void add_cellless(const Builder *builder) {
    const VvSettings *settings = builder->binding->settings;
    const VvType text = {.kind = VARVE_TEXT};
    if (settings->has_events) {
        add_slot(builder, VV_SLOT_EVENT_TIME, "_row_time", NULL, time_type);
        add_slot(builder, VV_SLOT_EVENT_REMOVAL, "_deleted", NULL, (VvType){.kind = VARVE_BOOLEAN});
        add_slot(builder, VV_SLOT_EVENT_KIND, "_event", NULL, text);
    }
    if (vv_settings_may_fill(settings)) {
        add_slot(builder, VV_SLOT_UNCHANGED, "_unchanged", NULL, text);
    }
}

static bool has_written_cells(const VvLayout *layout, size_t slot) {
    for (size_t i = 0; i < layout->part_count; i++) {
        int field = layout->parts[i].fields[slot];
        if (field >= 0 &&
            !vv_field_is_native(vv_part_field(layout->parts[i].part, (size_t)field))) {
            return true;
        }
    }
    return false;
}

static void choose_spellings(VvLayout *layout) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        VvSlot *slot = &layout->slots[i];
        VarveType kind = slot->converter.type.kind;
        if (slot->column == NULL || !(vv_is_number(kind) || vv_is_time(kind))) {
            continue;
        }
        const char *format = slot->column->format;
        if (format == NULL || !vv_spelling_parse(format, kind, &slot->spelling)) {
            slot->spelling = (VvSpelling){0};
            slot->is_inferred = has_written_cells(layout, i);
        }
    }
}

static VvOk add_slots(const Builder *builder, VarveError *error) {
    const GPtrArray *columns = builder->binding->table->columns;
    for (guint i = 0; i < columns->len; i++) {
        VvColumn *column = columns->pdata[i];
        if (column->stored != NULL && !add_stored(builder, column, error)) {
            return false;
        }
    }
    const VvSettings *settings = builder->binding->settings;
    add_time(builder, "_row_time", settings->time_column);
    add_time(builder, "_batch_time", settings->batch_column);
    add_sequence(builder);
    if (!add_marker(builder, error)) {
        return false;
    }
    add_cellless(builder);
    return true;
}

static bool uses_format(const VvLayout *layout, const VvColumn *column) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        if (slot->column == column &&
            (slot->spelling.pattern != NULL || slot->spelling.epoch_unit != 0 ||
             slot->spelling.reading != VV_UNSETTLED)) {
            return true;
        }
    }
    return false;
}

/* Only now is it known which columns steer the load, and so use a format without a type. */
static VvOk check_formats(const VvLayout *layout, VarveError *error) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        if (slot->column != NULL && slot->column->format != NULL &&
            !uses_format(layout, slot->column)) {
            vv_fail(error, VARVE_USAGE, "%s has a format, but no type that it suits", slot->label);
            return vv_hint(error, "declare the column's type in varve.yml, or remove its format");
        }
    }
    return true;
}

/* The cells that a record needs to show the slot's. */
static size_t reach_of(const VvPartLayout *part, size_t slot) {
    const size_t reach = (size_t)part->fields[slot] + 1;
    return reach <= part->part->header.width ? reach : 0;
}

static void measure_reaches(const VvLayout *layout, VvPartLayout *part) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        if (slot->is_key && slot->kind != VV_SLOT_ENTITY) {
            part->key_reach = MAX(part->key_reach, reach_of(part, i));
        }
        if (slot->is_key || slot->kind != VV_SLOT_STORED) {
            part->removal_reach = MAX(part->removal_reach, reach_of(part, i));
        }
    }
}

/* A cell that is compared with `nulls`, or that a message may show though it is good, needs its
 * text. */
static void find_converters(const VvLayout *layout, VvPartLayout *part) {
    const size_t width = part->part->header.width;
    g_autofree bool *is_read = g_new0(bool, width + 1);
    part->converters = g_new0(const VvConverter *, width + 1);
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        const size_t field = MIN((size_t)part->fields[i], width);
        const VvConverter *other = part->converters[field];
        const bool takes_values =
            (slot->kind == VV_SLOT_STORED || slot->kind == VV_SLOT_STEERING) &&
            slot->null_count == 0 &&
            (!is_read[field] ||
             (other != NULL && vv_type_equal(other->type, slot->converter.type)));
        part->converters[field] = takes_values ? &slot->converter : NULL;
        is_read[field] = true;
    }
}

static void describe_key(VvLayout *layout) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i < layout->slot_count; i++) {
        const VvSlot *slot = &layout->slots[i];
        if (slot->is_key && slot->kind != VV_SLOT_ENTITY) {
            g_ptr_array_add(labels, slot->label);
        }
    }
    for (size_t i = 0; i < layout->part_count; i++) {
        measure_reaches(layout, &layout->parts[i]);
    }
    layout->key_label = vv_join(labels, ", ");
}

VvLayout *vv_layout_new(const GPtrArray *parts, const GPtrArray *matches, const VvBinding *binding,
                        VvMonitor *monitor, VarveError *error) {
    size_t most_slots = binding->table->columns->len + MOST_STEERING_SLOTS;
    g_autoptr(VvLayout) layout = g_new0(VvLayout, 1);
    layout->slots = g_new0(VvSlot, most_slots);
    layout->parts = g_new0(VvPartLayout, parts->len);
    layout->part_count = parts->len;
    for (guint i = 0; i < parts->len; i++) {
        layout->parts[i] =
            (VvPartLayout){.part = parts->pdata[i],
                           .fields = g_new(int, most_slots),
                           .shortfall = ((const VvMatch *)matches->pdata[i])->shortfall};
    }
    layout->marker_slot = -1;
    layout->advice = vv_advice_new(parts->len);
    layout->sightings = g_malloc0(sizeof(VvSightings) + most_slots * sizeof(atomic_bool));
    layout->markers = g_array_new(FALSE, FALSE, sizeof(VvValue));
    layout->entity_text = binding->entity;
    layout->settings = binding->settings;
    layout->arena = g_string_chunk_new(ARENA_BYTES);

    const char *zone = binding->settings->time_zone;
    layout->zone = zone != NULL ? vv_zone_new(zone) : NULL;
    if (zone != NULL && layout->zone == NULL) {
        vv_fail(error, VARVE_USAGE, "the time zone %s is unknown on this machine", zone);
        vv_hint(error, "install the time zone database (tzdata)");
        return NULL;
    }
    if (!add_slots(&(Builder){layout, matches, binding}, error)) {
        return NULL;
    }
    describe_key(layout);
    for (guint i = 0; i < parts->len; i++) {
        find_converters(layout, &layout->parts[i]);
    }
    choose_spellings(layout);
    if (!check_formats(layout, error)) {
        return NULL;
    }
    layout->inference = vv_inference_new(layout, monitor, error);
    return layout->inference != NULL ? g_steal_pointer(&layout) : NULL;
}

void vv_layout_free(VvLayout *layout) {
    g_clear_pointer(&layout->inference, vv_inference_free);
    for (size_t i = 0; i < layout->slot_count; i++) {
        g_free(layout->slots[i].name);
        g_free(layout->slots[i].label);
        g_free(layout->slots[i].nulls);
        g_free(layout->slots[i].spelling.pattern);
    }
    for (size_t i = 0; i < layout->part_count; i++) {
        g_free(layout->parts[i].fields);
        g_free((void *)layout->parts[i].converters);
    }
    vv_advice_free(layout->advice);
    g_free(layout->sightings);
    g_free(layout->slots);
    g_free(layout->parts);
    g_free(layout->key_label);
    g_free(layout->entity_shown);
    g_array_unref(layout->markers);
    g_clear_pointer(&layout->zone, g_time_zone_unref);
    g_string_chunk_free(layout->arena);
    g_free(layout);
}

int64_t vv_layout_bytes(const VvLayout *layout) {
    int64_t total = 0;
    for (size_t i = 0; i < layout->part_count; i++) {
        total += layout->parts[i].part->source->size;
    }
    return total;
}
