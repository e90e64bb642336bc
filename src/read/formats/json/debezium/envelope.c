/* Turns one event into the rows that it states. */
#include <inttypes.h>
#include <jansson.h>

#include "base/text.h"
#include "read/formats/json/debezium/private.h"

enum { MICROS_IN_MILLI = 1000 };

/* Each member is a null where the event lacks it. */
typedef struct {
    VvJsonMember op, before, after, source, schema, payload;
} Envelope;

struct VvUnwrapper {
    const VvTable *table;
    VvSchemas *schemas;
    VvDecoder decoder;
    GString *table_name; /* in the source, of the last event that had a row */
    guint columns;       /* a hash of that row's names */
    bool has_rows;
    char *first_fault; /* with its file and line, or NULL */

    /* Of the event at hand. */
    const VvJsonRecord *record;
    GString *lines;
    guint hash;
};

VvUnwrapper *vv_unwrapper_new(const VvExpected *expected, VvSchemas *schemas) {
    const VvUnwrapper unwrapper = {.table = expected->table,
                                   .schemas = schemas,
                                   .decoder = vv_decoder_new(expected->unchanged),
                                   .table_name = g_string_new("")};
    return g_memdup2(&unwrapper, sizeof unwrapper);
}

void vv_unwrapper_free(VvUnwrapper *unwrapper) {
    vv_decoder_clear(&unwrapper->decoder);
    g_string_free(unwrapper->table_name, TRUE);
    g_free(unwrapper->first_fault);
    g_free(unwrapper);
}

static bool is_text(VvSlice text, const char *wanted) {
    return vv_slice_equal(text, (VvSlice){wanted, strlen(wanted)});
}

static bool is_object(const VvJsonMember *member) {
    return member->kind == VV_JSON_NESTED && member->value.text[0] == '{';
}

static VvOk sort_member(void *context, G_GNUC_UNUSED const VvJsonRecord *record,
                        const VvJsonMember *member, G_GNUC_UNUSED VarveError *error) {
    static const char *const NAMES[] = {"\"op\"",     "\"before\"", "\"after\"",
                                        "\"source\"", "\"schema\"", "\"payload\""};
    Envelope *envelope = context;
    VvJsonMember *const places[] = {&envelope->op,     &envelope->before, &envelope->after,
                                    &envelope->source, &envelope->schema, &envelope->payload};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (is_text(member->name, NAMES[i])) {
            *places[i] = *member;
        }
    }
    return true;
}

/* The reason only: a bad row is told with its line anyway. */
static VvOk visit(const VvUnwrapper *unwrapper, VvSlice object, VvJsonVisitor visitor,
                  void *context, VarveError *fault) {
    const VvJsonRecord record = {unwrapper->record->source, object, unwrapper->record->line};
    if (vv_json_visit_members(&record, visitor, context, fault)) {
        return true;
    }
    const char *place = g_str_has_prefix(fault->message, record.source->name)
                            ? strstr(fault->message + strlen(record.source->name), ": ")
                            : NULL;
    if (place != NULL) {
        memmove(fault->message, place + 2, strlen(place + 2) + 1);
    }
    return false;
}

static VvOk open_envelope(VvUnwrapper *unwrapper, Envelope *envelope, VarveError *fault) {
    if (!visit(unwrapper, unwrapper->record->text, sort_member, envelope, fault)) {
        return false;
    }
    const VvJsonMember schema = envelope->schema;
    const VvJsonMember payload = envelope->payload;
    if (!is_object(&payload)) {
        return vv_schemas_use(unwrapper->schemas, (VvSlice){0});
    }
    *envelope = (Envelope){0};
    return visit(unwrapper, payload.value, sort_member, envelope, fault) &&
           (vv_schemas_use(unwrapper->schemas,
                           schema.kind != VV_JSON_NULL ? schema.value : (VvSlice){0}) ||
            vv_fail(fault, VARVE_REFUSED, "its schema is no JSON object"));
}

static VvOk read_kind(const Envelope *envelope, VvEventKind *kind, VarveError *fault) {
    static const struct {
        const char *op;
        VvEventKind kind;
    } OPS[] = {{"\"c\"", VV_CREATION},
               {"\"r\"", VV_CREATION},
               {"\"u\"", VV_UPDATE},
               {"\"d\"", VV_REMOVAL},
               {"\"t\"", VV_TRUNCATION}};
    const VvSlice op = envelope->op.value;
    for (size_t i = 0; i < G_N_ELEMENTS(OPS); i++) {
        if (is_text(op, OPS[i].op)) {
            *kind = OPS[i].kind;
            return true;
        }
    }
    if (envelope->op.kind != VV_JSON_STRING) {
        return vv_fail(fault, VARVE_REFUSED, "it has no op");
    }
    g_autofree char *shown = vv_excerpt(op.text + 1, (gssize)op.length - 2);
    return vv_fail(fault, VARVE_REFUSED, "its op is %s, and none of c, r, u, d and t", shown);
}

static VvOk read_time(const VvUnwrapper *unwrapper, const Envelope *envelope, VvTime *at,
                      VarveError *fault) {
    VvJsonMember found;
    int64_t millis = 0;
    if (!vv_json_follow(&envelope->source, ".ts_ms", unwrapper->decoder.arena, &found) ||
        !vv_json_integer(&found, &millis) || millis < 0 || millis > INT64_MAX / MICROS_IN_MILLI ||
        !vv_time_in_range(millis * MICROS_IN_MILLI)) {
        return vv_fail(fault, VARVE_REFUSED, "it has no time in source.ts_ms");
    }
    *at = millis * MICROS_IN_MILLI;
    return true;
}

/* Without a schema, a whole number in a column of dates can only count days. */
static const VvConnectField *find_field(const VvUnwrapper *unwrapper, const char *name,
                                        const VvJsonMember *member) {
    static const VvConnectField DAYS = {.encoding = VV_AS_DAYS};
    const VvConnectField *field = vv_schemas_field(unwrapper->schemas, name);
    const VvColumn *column = field == NULL && member->kind == VV_JSON_NUMBER
                                 ? vv_table_column(unwrapper->table, name)
                                 : NULL;
    return column != NULL && column->type.kind == VARVE_DATE && column->format == NULL ? &DAYS
                                                                                       : field;
}

static VvOk append_member(void *context, G_GNUC_UNUSED const VvJsonRecord *record,
                          const VvJsonMember *member, VarveError *fault) {
    VvUnwrapper *unwrapper = context;
    GStringChunk *arena = unwrapper->decoder.arena;
    const VvSlice unquoted = vv_json_unquote(member->name, arena);
    if (unquoted.text == NULL) {
        return vv_fail(fault, VARVE_REFUSED, "the name of a column is no text");
    }
    const char *name = g_string_chunk_insert_len(arena, unquoted.text, (gssize)unquoted.length);
    GString *lines = g_string_append_c(unwrapper->lines, ',');
    g_string_append_c(g_string_append_len(lines, member->name.text, (gssize)member->name.length),
                      ':');
    unwrapper->hash += g_str_hash(name);
    const char *problem =
        vv_decode(&unwrapper->decoder, find_field(unwrapper, name, member), member, lines);
    if (problem == NULL) {
        return true;
    }
    g_autofree char *column = vv_excerpt(name, -1);
    const size_t quotes = member->kind == VV_JSON_STRING;
    g_autofree char *shown =
        vv_excerpt(member->value.text + quotes, (gssize)(member->value.length - 2 * quotes));
    return vv_fail(fault, VARVE_REFUSED, "column %s: %s %s", column, shown, problem);
}

static void start_row(const VvUnwrapper *unwrapper, VvEvent event) {
    GString *lines = g_string_append(unwrapper->lines, "{\"" VV_EVENT_MEMBER "\":\"");
    vv_event_write(&event, 0, lines);
    g_string_append_printf(lines, "%" PRId64, unwrapper->record->line);
}

/* `row` is NULL for a truncation. */
static VvOk append_row(VvUnwrapper *unwrapper, VvEvent event, const VvJsonMember *row,
                       VarveError *fault) {
    start_row(unwrapper, event);
    g_string_append_c(unwrapper->lines, '"');
    unwrapper->hash = 0;
    if (row != NULL && !visit(unwrapper, row->value, append_member, unwrapper, fault)) {
        return false;
    }
    g_string_append(unwrapper->lines, "}\n");
    return true;
}

static void append_fault(const VvUnwrapper *unwrapper, const char *fault) {
    const VvSlice text = unwrapper->record->text;
    g_autofree char *record = g_utf8_make_valid(text.text, (gssize)text.length);
    g_autofree char *reason = g_utf8_make_valid(fault, -1);
    json_t *string = json_sprintf("the event cannot be decoded: %s\n%s", reason, record);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    start_row(unwrapper, (VvEvent){0});
    g_string_append_printf(unwrapper->lines, " %s}\n", quoted + 1);
}

/* As it is written in the row; NULL where that lacks it. */
static VvSlice find_key_part(const VvUnwrapper *unwrapper, const VvJsonMember *row,
                             const char *key) {
    const VvColumn *column = vv_table_column(unwrapper->table, key);
    const guint aliases = column != NULL ? column->aliases->len : 0;
    for (guint i = 0; i <= aliases; i++) {
        const char *name = i < aliases ? column->aliases->pdata[i] : key;
        g_autofree char *path =
            g_strconcat(".", column != NULL && column->from != NULL ? column->from : name, NULL);
        VvJsonMember found;
        if (vv_json_follow(row, path, unwrapper->decoder.arena, &found) &&
            found.kind != VV_JSON_NULL) {
            return found.value;
        }
    }
    return (VvSlice){0};
}

/* Debezium tells a new primary key as a removal and a creation, but the history's may be another.
 */
static bool changes_key(const VvUnwrapper *unwrapper, const Envelope *envelope) {
    const GPtrArray *key = unwrapper->table->key;
    bool differs = false;
    for (guint i = 0; is_object(&envelope->before) && i < key->len; i++) {
        const VvSlice was = find_key_part(unwrapper, &envelope->before, key->pdata[i]);
        const VvSlice is = find_key_part(unwrapper, &envelope->after, key->pdata[i]);
        if (was.text == NULL && is.text != NULL) {
            return false; /* `before` has only a part of the row */
        }
        differs |= !vv_slice_equal(was, is);
    }
    return differs;
}

static VvOk append_rows(VvUnwrapper *unwrapper, const Envelope *envelope, VvEvent *event,
                        VarveError *fault) {
    if (!read_kind(envelope, &event->kind, fault) ||
        !read_time(unwrapper, envelope, &event->at, fault)) {
        return false;
    }
    if (event->kind == VV_TRUNCATION) {
        return append_row(unwrapper, *event, NULL, fault);
    }
    const bool removes = event->kind == VV_REMOVAL;
    const VvJsonMember *row = removes ? &envelope->before : &envelope->after;
    if (!is_object(row)) {
        return vv_fail(fault, VARVE_REFUSED, "it has no row in `%s`", removes ? "before" : "after");
    }
    if (event->kind == VV_UPDATE && changes_key(unwrapper, envelope)) {
        return append_row(unwrapper, (VvEvent){.kind = VV_DEPARTURE, .at = event->at},
                          &envelope->before, fault) &&
               append_row(unwrapper, (VvEvent){.kind = VV_ARRIVAL, .at = event->at}, row, fault);
    }
    return append_row(unwrapper, *event, row, fault);
}

/* Partitions and shards have names of their own, but the same columns. */
static VvOk check_table(VvUnwrapper *unwrapper, const Envelope *envelope, VarveError *error) {
    GString *last = unwrapper->table_name;
    VvJsonMember table;
    if (!vv_json_follow(&envelope->source, ".table", unwrapper->decoder.arena, &table) ||
        table.kind != VV_JSON_STRING) {
        return true;
    }
    const VvSlice name = {table.value.text + 1, table.value.length - 2};
    if (last->len > 0 && !is_text(name, last->str) && unwrapper->hash != unwrapper->columns) {
        g_autofree char *one = vv_excerpt(last->str, -1);
        g_autofree char *other = vv_excerpt(name.text, (gssize)name.length);
        vv_fail(error, VARVE_REFUSED,
                "%s, line %" PRId64 ": an event of the table %s follows one of %s, which has other "
                "columns",
                unwrapper->record->source->name, unwrapper->record->line, other, one);
        return vv_hint(error, "write each table's topic to files of its own");
    }
    g_string_append_len(g_string_truncate(last, 0), name.text, (gssize)name.length);
    unwrapper->columns = unwrapper->hash;
    return true;
}

static bool is_tombstone(const Envelope *envelope) {
    return envelope->payload.name.text != NULL && envelope->payload.kind == VV_JSON_NULL &&
           envelope->op.name.text == NULL;
}

VvOk vv_unwrap(VvUnwrapper *unwrapper, const VvJsonRecord *record, GString *lines,
               VarveError *error) {
    if (record->text.length == 0 || is_text(record->text, "null")) {
        return true;
    }
    g_string_chunk_clear(unwrapper->decoder.arena);
    unwrapper->record = record;
    unwrapper->lines = lines;
    const size_t start = lines->len;
    Envelope envelope = {0};
    VvEvent event = {0};
    VarveError fault;
    vv_error_clear(&fault);
    if (open_envelope(unwrapper, &envelope, &fault) &&
        (is_tombstone(&envelope) || append_rows(unwrapper, &envelope, &event, &fault))) {
        unwrapper->has_rows |= lines->len > start && event.kind != VV_TRUNCATION;
        return (event.kind != VV_CREATION && event.kind != VV_UPDATE) ||
               check_table(unwrapper, &envelope, error);
    }
    g_string_truncate(lines, start);
    append_fault(unwrapper, fault.message);
    if (unwrapper->first_fault == NULL) {
        unwrapper->first_fault =
            g_strdup_printf("%s, line %" PRId64 ": the event cannot be decoded: %s",
                            record->source->name, record->line, fault.message);
    }
    return true;
}

VvOk vv_unwrapper_finish(const VvUnwrapper *unwrapper, VarveError *error) {
    const GPtrArray *columns = unwrapper->table->columns;
    bool has_columns = unwrapper->has_rows;
    for (guint i = 0; i < columns->len; i++) {
        has_columns |= ((const VvColumn *)columns->pdata[i])->since_load != 0;
    }
    if (has_columns || unwrapper->first_fault == NULL) {
        return true;
    }
    vv_fail(error, VARVE_REFUSED, "%s; nor can any other that has a row", unwrapper->first_fault);
    return vv_hint(error,
                   "have Debezium's events written whole, as JsonConverter does; for a plain "
                   "extract, pass --envelope none");
}
