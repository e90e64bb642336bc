/* The steps of unwrapping:
 *
 *   debezium.c   finds the events of a file, and reads the rows that they became
 *   envelope.c   turns one event into rows
 *   schema.c     says what a schema tells of each column
 *   values.c     decodes one value */
#ifndef VV_READ_FORMATS_JSON_DEBEZIUM_PRIVATE_H
#define VV_READ_FORMATS_JSON_DEBEZIUM_PRIVATE_H

#include "read/formats/json/parser.h"

typedef enum {
    VV_AS_WRITTEN,
    VV_AS_DAYS,     /* since 1970 */
    VV_AS_EPOCH,    /* a count since then */
    VV_AS_CLOCK,    /* a count since midnight */
    VV_AS_ISO_DATE, /* with a Z behind it */
    VV_AS_UNSCALED, /* base64 of a whole number in two's complement */
    VV_AS_SCALED,   /* an object with such a number and its scale */
    VV_AS_BASE64,
    VV_AS_JSON_TEXT
} VvEncoding;

typedef struct {
    VvEncoding encoding;
    int64_t per_second; /* of a count */
    int scale;          /* of an unscaled number */
    bool has_type;      /* else its values tell */
    VvType type;
} VvConnectField;

/* The schemas of one file. */
typedef struct VvSchemas VvSchemas;

VvSchemas *vv_schemas_new(void);
void vv_schemas_free(VvSchemas *schemas);
/* Makes it the schema of the event at hand, or with no text leaves that without one. False if it is
 * none of an event. */
bool vv_schemas_use(VvSchemas *schemas, VvSlice schema);
/* What that says of a column, or NULL. */
const VvConnectField *vv_schemas_field(const VvSchemas *schemas, const char *name);
/* A type for the column's values under all the schemas that were used. False if there is none. */
bool vv_schemas_type(const VvSchemas *schemas, const char *name, VvType *type);

/* Decodes values, one at a time. */
typedef struct {
    const GPtrArray *unchanged; /* the texts that mean "as before" */
    GPtrArray *disguises;       /* the JSON that the placeholder becomes in other types than text */
    GStringChunk *arena;
    GString *canonical;
} VvDecoder;

VvDecoder vv_decoder_new(const GPtrArray *unchanged);
void vv_decoder_clear(VvDecoder *decoder);
/* Appends the value as JSON, on one line and in the plain spelling of its type. `field` may be
 * NULL. Returns NULL, or what is wrong with it. */
const char *vv_decode(const VvDecoder *decoder, const VvConnectField *field,
                      const VvJsonMember *value, GString *json);
/* False unless it is a whole number. */
bool vv_json_integer(const VvJsonMember *value, int64_t *number);

/* The first member of each row that is written: its event as vv_event_write has it and its line,
 * and of a fault a line with that and then the record as it arrived. */
#define VV_EVENT_MEMBER "\\u0001event"

typedef struct VvUnwrapper VvUnwrapper;

VvUnwrapper *vv_unwrapper_new(const VvExpected *expected, VvSchemas *schemas);
void vv_unwrapper_free(VvUnwrapper *unwrapper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvUnwrapper, vv_unwrapper_free)
/* Appends a line for each row: none for a tombstone, and two for a change of key. VARVE_REFUSED if
 * the event is of another table than those before it. */
VvOk vv_unwrap(VvUnwrapper *unwrapper, const VvJsonRecord *record, GString *lines,
               VarveError *error);
/* After the last event. VARVE_REFUSED, with the first fault, if a table that is yet without columns
 * has met only events that cannot be decoded. */
VvOk vv_unwrapper_finish(const VvUnwrapper *unwrapper, VarveError *error);

#endif
