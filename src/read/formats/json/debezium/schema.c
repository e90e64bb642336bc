/* What Kafka Connect's schema says of the columns of an event. */
#include <jansson.h>

#include "base/text.h"
#include "read/formats/json/debezium/private.h"
#include "source/database/database.h"

enum { MILLIS = 1000, MICROS = 1000000, NANOS = 1000000000, WIDEST_DECIMAL = 38 };

#define TYPED(kind) .has_type = true, .type = {kind}

/* By a field's logical name, or else its type. */
static const struct {
    const char *name;
    VvConnectField field;
} KNOWN[] = {
    {"io.debezium.time.Date", {VV_AS_DAYS, TYPED(VARVE_DATE)}},
    {"org.apache.kafka.connect.data.Date", {VV_AS_DAYS, TYPED(VARVE_DATE)}},
    {"io.debezium.time.IsoDate", {VV_AS_ISO_DATE, TYPED(VARVE_DATE)}},
    {"io.debezium.time.Timestamp", {VV_AS_EPOCH, MILLIS, TYPED(VARVE_TIMESTAMP)}},
    {"org.apache.kafka.connect.data.Timestamp", {VV_AS_EPOCH, MILLIS, TYPED(VARVE_TIMESTAMP)}},
    {"io.debezium.time.MicroTimestamp", {VV_AS_EPOCH, MICROS, TYPED(VARVE_TIMESTAMP)}},
    {"io.debezium.time.NanoTimestamp", {VV_AS_EPOCH, NANOS, TYPED(VARVE_TIMESTAMP)}},
    {"io.debezium.time.IsoTimestamp", {VV_AS_WRITTEN, TYPED(VARVE_TIMESTAMP)}},
    {"io.debezium.time.ZonedTimestamp", {VV_AS_WRITTEN, TYPED(VARVE_TIMESTAMP)}},
    {"io.debezium.time.Time", {VV_AS_CLOCK, MILLIS, TYPED(VARVE_TEXT)}},
    {"org.apache.kafka.connect.data.Time", {VV_AS_CLOCK, MILLIS, TYPED(VARVE_TEXT)}},
    {"io.debezium.time.MicroTime", {VV_AS_CLOCK, MICROS, TYPED(VARVE_TEXT)}},
    {"io.debezium.time.NanoTime", {VV_AS_CLOCK, NANOS, TYPED(VARVE_TEXT)}},
    {"org.apache.kafka.connect.data.Decimal", {VV_AS_UNSCALED, TYPED(VARVE_DECIMAL)}},
    {"io.debezium.data.VariableScaleDecimal", {VV_AS_SCALED, TYPED(VARVE_TEXT)}},
    {"io.debezium.data.Json", {VV_AS_JSON_TEXT, TYPED(VARVE_JSON)}},
    {"io.debezium.data.Uuid", {VV_AS_WRITTEN, TYPED(VARVE_UUID)}},
    {"bytes", {VV_AS_BASE64, TYPED(VARVE_BINARY)}},
    {"int8", {VV_AS_WRITTEN, TYPED(VARVE_INTEGER)}},
    {"int16", {VV_AS_WRITTEN, TYPED(VARVE_INTEGER)}},
    {"int32", {VV_AS_WRITTEN, TYPED(VARVE_INTEGER)}},
    {"int64", {VV_AS_WRITTEN, TYPED(VARVE_INTEGER)}},
    {"float", {VV_AS_WRITTEN, TYPED(VARVE_DOUBLE)}},
    {"float32", {VV_AS_WRITTEN, TYPED(VARVE_DOUBLE)}},
    {"float64", {VV_AS_WRITTEN, TYPED(VARVE_DOUBLE)}},
    {"double", {VV_AS_WRITTEN, TYPED(VARVE_DOUBLE)}},
    {"boolean", {VV_AS_WRITTEN, TYPED(VARVE_BOOLEAN)}},
    {"string", {VV_AS_WRITTEN, TYPED(VARVE_TEXT)}},
    {"array", {VV_AS_WRITTEN, TYPED(VARVE_JSON)}},
    {"map", {VV_AS_WRITTEN, TYPED(VARVE_JSON)}},
    {"struct", {VV_AS_WRITTEN, TYPED(VARVE_JSON)}},
};

struct VvSchemas {
    GString *text;       /* of the last one, which the next event mostly repeats */
    bool is_in_use;      /* by the event at hand */
    GHashTable *present; /* from a column's name to its VvConnectField in that one */
    GHashTable *joined;  /* the same across all */
};

VvSchemas *vv_schemas_new(void) {
    const VvSchemas schemas = {
        .text = g_string_new(""),
        .present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .joined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return g_memdup2(&schemas, sizeof schemas);
}

void vv_schemas_free(VvSchemas *schemas) {
    g_string_free(schemas->text, TRUE);
    g_hash_table_unref(schemas->present);
    g_hash_table_unref(schemas->joined);
    g_free(schemas);
}

static const char *text_of(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static int parameter_of(const json_t *described, const char *name) {
    const json_t *value = json_object_get(json_object_get(described, "parameters"), name);
    const int64_t number = json_is_string(value)
                               ? g_ascii_strtoll(json_string_value(value), NULL, 10)
                               : json_integer_value(value);
    return (int)CLAMP(number, G_MININT16, G_MAXINT16);
}

static const VvConnectField *find_known(const char *name) {
    for (size_t i = 0; name != NULL && i < G_N_ELEMENTS(KNOWN); i++) {
        if (g_str_equal(KNOWN[i].name, name)) {
            return &KNOWN[i].field;
        }
    }
    return NULL;
}

static VvConnectField read_field(const json_t *described) {
    const VvConnectField *known = find_known(text_of(described, "name"));
    known = known != NULL ? known : find_known(text_of(described, "type"));
    VvConnectField field = known != NULL ? *known : (VvConnectField){0};
    if (field.encoding == VV_AS_UNSCALED) {
        const int precision = parameter_of(described, "connect.decimal.precision");
        field.scale = parameter_of(described, "scale");
        field.type =
            vv_result_decimal(precision > 0 ? precision : WIDEST_DECIMAL, field.scale).type;
    }
    return field;
}

/* A column that is altered within the file gets the wider decimal, or else what its values tell. */
static void join(VvConnectField *joined, const VvConnectField *field) {
    const VvType a = joined->type;
    const VvType b = field->type;
    if (a.kind == VARVE_DECIMAL && b.kind == VARVE_DECIMAL) {
        const int scale = MAX(a.scale, b.scale);
        const int whole = MAX(a.precision - a.scale, b.precision - b.scale);
        joined->type = vv_result_decimal(whole + scale, scale).type;
    } else if (!field->has_type || !vv_type_equal(a, b)) {
        joined->has_type = false;
    }
}

static void add_field(VvSchemas *schemas, const json_t *described) {
    const char *name = text_of(described, "field");
    const VvConnectField field = read_field(described);
    if (name == NULL) {
        return;
    }
    g_hash_table_insert(schemas->present, g_strdup(name), g_memdup2(&field, sizeof field));
    VvConnectField *joined = g_hash_table_lookup(schemas->joined, name);
    if (joined != NULL) {
        join(joined, &field);
    } else {
        g_hash_table_insert(schemas->joined, g_strdup(name), g_memdup2(&field, sizeof field));
    }
}

static bool read_schema(VvSchemas *schemas, VvSlice text) {
    json_t *schema = json_loadb(text.text, text.length, 0, NULL);
    const json_t *parts = json_object_get(schema, "fields");
    g_hash_table_remove_all(schemas->present);
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        const char *name = text_of(part, "field");
        const bool is_row = g_strcmp0(name, "before") == 0 || g_strcmp0(name, "after") == 0;
        const json_t *columns = is_row ? json_object_get(part, "fields") : NULL;
        for (size_t j = 0; j < json_array_size(columns); j++) {
            add_field(schemas, json_array_get(columns, j));
        }
    }
    const bool is_sound = json_is_object(schema);
    json_decref(schema);
    g_string_append_len(g_string_truncate(schemas->text, 0), text.text,
                        is_sound ? (gssize)text.length : 0);
    return is_sound;
}

bool vv_schemas_use(VvSchemas *schemas, VvSlice schema) {
    const GString *last = schemas->text;
    schemas->is_in_use = schema.text != NULL;
    return schema.text == NULL || vv_slice_equal(schema, (VvSlice){last->str, last->len}) ||
           read_schema(schemas, schema);
}

const VvConnectField *vv_schemas_field(const VvSchemas *schemas, const char *name) {
    return schemas->is_in_use ? g_hash_table_lookup(schemas->present, name) : NULL;
}

bool vv_schemas_type(const VvSchemas *schemas, const char *name, VvType *type) {
    const VvConnectField *field = g_hash_table_lookup(schemas->joined, name);
    if (field != NULL && field->has_type) {
        *type = field->type;
    }
    return field != NULL && field->has_type;
}
