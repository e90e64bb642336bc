/* Infers the columns, each with the type that holds all its values without losing a digit. */
#include <float.h>
#include <string.h>

#include "base/text.h"
#include "read/formats/json/parser.h"

enum { WIDEST_DECIMAL = 38, INTEGER_DIGITS = 19, LARGEST_EXPONENT = 1000000000 };
enum { ARENA_BYTES = 4096 };

/* What a column's values have shown. Ready when zeroed. */
typedef struct {
    VvJsonKind kind; /* of the last value that was not null */
    bool is_mixed, has_fraction, exceeds_integer, exceeds_double;
    int64_t whole_digits, decimals;
} Evidence;

/* The number is 0.DIGITS times ten to the power of `magnitude`. */
typedef struct {
    char digits[INTEGER_DIGITS + 1]; /* the first few */
    int64_t count;                   /* less leading and trailing zeros */
    int64_t magnitude;
    bool is_written_whole;
} Number;

static int64_t read_exponent(const char *next, const char *end) {
    bool is_negative = *next == '-';
    int64_t exponent = 0;
    for (next += !g_ascii_isdigit(*next); next < end && exponent < LARGEST_EXPONENT; next++) {
        exponent = exponent * 10 + (*next - '0');
    }
    return is_negative ? -exponent : exponent;
}

static Number measure(VvSlice text) {
    Number number = {.is_written_whole = true};
    const char *end = text.text + text.length;
    const char *next = text.text + (text.text[0] == '-');
    int64_t seen = 0;
    for (; next < end && *next != 'e' && *next != 'E'; next++) {
        if (*next == '.') {
            number.is_written_whole = false;
        } else if (*next == '0' && seen == 0) {
            number.magnitude -= !number.is_written_whole;
        } else {
            if (seen < INTEGER_DIGITS) {
                number.digits[seen] = *next;
            }
            seen++;
            number.count = *next != '0' ? seen : number.count;
            number.magnitude += number.is_written_whole;
        }
    }
    if (next < end) {
        number.is_written_whole = false;
        number.magnitude += read_exponent(next + 1, end);
    }
    number.magnitude = number.count > 0 ? number.magnitude : 0;
    return number;
}

static bool fits_integer(const Number *number, bool is_negative) {
    const char *limit = is_negative ? "9223372036854775808" : "9223372036854775807";
    return number->is_written_whole &&
           (number->magnitude < INTEGER_DIGITS ||
            (number->magnitude == INTEGER_DIGITS && strcmp(number->digits, limit) <= 0));
}

/* Whether the nearest double, printed with as many digits, is the same number. */
static bool fits_double(const Number *number, VvSlice text) {
    if (number->count > DBL_DECIMAL_DIG) {
        return false;
    }
    if (number->count <= DBL_DIG && ABS(number->magnitude) < -DBL_MIN_10_EXP) {
        return true;
    }
    g_autofree char *written = g_strndup(text.text, text.length);
    double nearest = g_ascii_strtod(written, NULL);
    if (ABS(nearest) > DBL_MAX) {
        return false;
    }
    char format[sizeof "%.-2147483648e"];
    char printed[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%de", (int)number->count - 1);
    g_ascii_formatd(printed, sizeof printed, format, nearest);
    Number again = measure((VvSlice){printed, strlen(printed)});
    return again.magnitude == number->magnitude && again.count == number->count &&
           memcmp(again.digits, number->digits, (size_t)number->count) == 0;
}

static void add_evidence(Evidence *evidence, const VvJsonMember *member) {
    if (member->kind == VV_JSON_NULL) {
        return;
    }
    evidence->is_mixed |= evidence->kind != VV_JSON_NULL && evidence->kind != member->kind;
    evidence->kind = member->kind;
    if (member->kind != VV_JSON_NUMBER || evidence->is_mixed) {
        return;
    }
    Number number = measure(member->value);
    evidence->whole_digits = MAX(evidence->whole_digits, number.magnitude);
    evidence->decimals = MAX(evidence->decimals, number.count - number.magnitude);
    evidence->has_fraction |= !number.is_written_whole;
    evidence->exceeds_integer |= !fits_integer(&number, member->value.text[0] == '-');
    evidence->exceeds_double = evidence->exceeds_double || !fits_double(&number, member->value);
}

/* A double comes before a decimal, whose scale would refuse a later delivery's extra digit. */
static VvType number_type(const Evidence *evidence) {
    if (!evidence->exceeds_integer) {
        return (VvType){.kind = VARVE_INTEGER};
    }
    if (evidence->has_fraction && !evidence->exceeds_double) {
        return (VvType){.kind = VARVE_DOUBLE};
    }
    if (evidence->whole_digits + evidence->decimals <= WIDEST_DECIMAL) {
        return (VvType){VARVE_DECIMAL, WIDEST_DECIMAL, (int)evidence->decimals};
    }
    return (VvType){.kind = VARVE_TEXT};
}

/* False if there were only nulls. */
static bool infer_type(const Evidence *evidence, VvType *type) {
    switch (evidence->is_mixed ? VV_JSON_STRING : evidence->kind) {
    case VV_JSON_NULL:
        return false;
    case VV_JSON_BOOLEAN:
        *type = (VvType){.kind = VARVE_BOOLEAN};
        break;
    case VV_JSON_NUMBER:
        *type = number_type(evidence);
        break;
    case VV_JSON_STRING:
        *type = (VvType){.kind = VARVE_TEXT};
        break;
    case VV_JSON_NESTED:
        *type = (VvType){.kind = VARVE_JSON};
        break;
    }
    return true;
}

typedef struct {
    VvSlice spelling; /* the first, with its quotes */
    Evidence evidence;
} Column;

struct VvJsonColumns {
    GArray *list;          /* Column */
    GHashTable *positions; /* from a folded name to its position plus one */
    GStringChunk *spellings;
};

typedef struct {
    VvJsonColumns *columns;
    VvHeader *header;
    GStringChunk *arena;
    size_t likely;
} Inference;

void vv_json_columns_free(VvJsonColumns *columns) {
    g_array_unref(columns->list);
    g_hash_table_unref(columns->positions);
    g_string_chunk_free(columns->spellings);
    g_free(columns);
}

static char *fold(VvSlice name) {
    g_autofree char *text = g_strndup(name.text, name.length);
    return vv_name_fold(g_strstrip(text));
}

int vv_json_column(const VvJsonColumns *columns, VvSlice name, size_t likely, GStringChunk *arena) {
    if (likely < columns->list->len) {
        VvSlice spelling = g_array_index(columns->list, Column, likely).spelling;
        if (spelling.length == name.length && memcmp(spelling.text, name.text, name.length) == 0) {
            return (int)likely;
        }
    }
    VvSlice text = vv_json_unquote(name, arena);
    if (text.text == NULL) {
        return -1;
    }
    g_autofree char *folded = fold(text);
    return GPOINTER_TO_INT(g_hash_table_lookup(columns->positions, folded)) - 1;
}

static VvOk add_column(Inference *inference, const VvJsonRecord *record, VvSlice name,
                       VarveError *error) {
    VvJsonColumns *columns = inference->columns;
    VvSlice text = vv_json_unquote(name, inference->arena);
    if (text.text == NULL) {
        return vv_json_refuse_at(record, name.text, "an escape is no character in the name", error);
    }
    if (columns->list->len == VV_MAX_COLUMNS) {
        vv_json_refuse_at(record, name.text, "the limit of 2,000 columns is passed at", error);
        return vv_hint(error, "export one object for each row, with the same names in all of them");
    }
    Column column = {.spelling.length = name.length};
    column.spelling.text =
        g_string_chunk_insert_len(columns->spellings, name.text, (gssize)name.length);
    g_array_append_val(columns->list, column);
    g_hash_table_insert(columns->positions, fold(text), GUINT_TO_POINTER(columns->list->len));
    vv_header_add(inference->header, text);
    return true;
}

static VvOk note_member(void *context, const VvJsonRecord *record, const VvJsonMember *member,
                        VarveError *error) {
    Inference *inference = context;
    GArray *list = inference->columns->list;
    int position =
        vv_json_column(inference->columns, member->name, inference->likely, inference->arena);
    if (position < 0) {
        position = (int)list->len;
        if (!add_column(inference, record, member->name, error)) {
            return false;
        }
    }
    inference->likely = (size_t)position + 1;
    add_evidence(&g_array_index(list, Column, position).evidence, member);
    return true;
}

static VvOk note_records(Inference *inference, const VvSource *source, VvJsonBody body,
                         VarveError *error) {
    g_auto(VvJsonRecords) records = vv_json_records(source, body);
    g_autoptr(GString) text = g_string_new("");
    VvJsonRecord record = {.source = source};
    while (vv_json_next_record(&records, g_string_truncate(text, 0), &record.line, error)) {
        if (records.has_ended) {
            return !records.has_started || inference->columns->list->len > 0 ||
                   vv_json_refuse(source, record.line, "all JSON objects are empty", error);
        }
        record.text = (VvSlice){text->str, text->len};
        inference->likely = 0;
        g_string_chunk_clear(inference->arena);
        if (!vv_json_visit_members(&record, note_member, inference, error)) {
            return false;
        }
    }
    return false;
}

VvJsonColumns *vv_json_infer_columns(const VvSource *source, VvJsonBody body, VvHeader *header,
                                     VarveError *error) {
    VvJsonColumns *columns = g_new0(VvJsonColumns, 1);
    columns->list = g_array_new(FALSE, FALSE, sizeof(Column));
    columns->positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    columns->spellings = g_string_chunk_new(ARENA_BYTES);
    g_autoptr(GStringChunk) arena = g_string_chunk_new(ARENA_BYTES);
    Inference inference = {.columns = columns, .header = header, .arena = arena};
    if (!note_records(&inference, source, body, error)) {
        vv_json_columns_free(columns);
        return NULL;
    }
    header->line = body.start.line;
    for (guint i = 0; i < columns->list->len; i++) {
        VvField *field = &g_array_index(header->fields, VvField, i);
        field->has_type =
            infer_type(&g_array_index(columns->list, Column, i).evidence, &field->type);
    }
    return columns;
}
