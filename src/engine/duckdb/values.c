#include "engine/duckdb/duckdb.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 48, DATE_LENGTH = 10 };

static const char hex_digits[] = "0123456789abcdef";

VvVector vv_vector_open(duckdb_vector vector) {
    duckdb_logical_type logical = duckdb_vector_get_column_type(vector);
    duckdb_type type = duckdb_get_type_id(logical);
    VvVector opened = {type, type, 0, duckdb_vector_get_data(vector),
                       duckdb_vector_get_validity(vector)};
    if (type == DUCKDB_TYPE_DECIMAL) {
        opened.storage = duckdb_decimal_internal_type(logical);
        opened.scale = duckdb_decimal_scale(logical);
    }
    duckdb_destroy_logical_type(&logical);
    return opened;
}

bool vv_vector_prints(duckdb_type type) {
    switch (type) {
    case DUCKDB_TYPE_VARCHAR:
    case DUCKDB_TYPE_BLOB:
    case DUCKDB_TYPE_BOOLEAN:
    case DUCKDB_TYPE_DOUBLE:
    case DUCKDB_TYPE_DATE:
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_TZ:
    case DUCKDB_TYPE_DECIMAL:
    case DUCKDB_TYPE_TINYINT:
    case DUCKDB_TYPE_SMALLINT:
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_BIGINT:
    case DUCKDB_TYPE_HUGEINT:
    case DUCKDB_TYPE_UUID:
    case DUCKDB_TYPE_SQLNULL:
        return true;
    default:
        return false;
    }
}

size_t vv_vector_value_size(const VvVector *vector) {
    switch (vector->storage) {
    case DUCKDB_TYPE_BOOLEAN:
    case DUCKDB_TYPE_TINYINT:
        return sizeof(int8_t);
    case DUCKDB_TYPE_SMALLINT:
        return sizeof(int16_t);
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_DATE:
        return sizeof(int32_t);
    case DUCKDB_TYPE_HUGEINT:
    case DUCKDB_TYPE_UUID:
        return sizeof(VvWide);
    case DUCKDB_TYPE_VARCHAR:
    case DUCKDB_TYPE_BLOB:
        return 0;
    default:
        return sizeof(int64_t);
    }
}

VvWide vv_vector_whole(const VvVector *vector, idx_t row) {
    switch (vector->storage) {
    case DUCKDB_TYPE_TINYINT:
        return ((const int8_t *)vector->data)[row];
    case DUCKDB_TYPE_SMALLINT:
        return ((const int16_t *)vector->data)[row];
    case DUCKDB_TYPE_INTEGER:
        return ((const int32_t *)vector->data)[row];
    case DUCKDB_TYPE_BIGINT:
        return ((const int64_t *)vector->data)[row];
    default: {
        duckdb_hugeint halves = ((const duckdb_hugeint *)vector->data)[row];
        return (VvWide)((VvUnsignedWide)halves.upper << 64U | halves.lower);
    }
    }
}

VvUuid vv_vector_uuid(const VvVector *vector, idx_t row) {
    return (VvUuid)vv_vector_whole(vector, row) ^ VV_DUCK_UUID_FLIP;
}

static char *reserve(GString *buffer, size_t size) {
    if (buffer->allocated_len <= size) {
        g_string_set_size(buffer, size);
    }
    return buffer->str;
}

static VvCell number_text(VvWide number, int scale, VvTextForm form, GString *buffer) {
    char *end = reserve(buffer, LONGEST_NUMBER) + LONGEST_NUMBER - 1;
    char *start = end;
    VvUnsignedWide rest = number < 0 ? -(VvUnsignedWide)number : (VvUnsignedWide)number;
    for (; rest > UINT64_MAX; rest /= 10) {
        *--start = (char)('0' + (int)(rest % 10));
    }
    start = vv_digits_before(start, (uint64_t)rest);
    if (scale > 0) {
        while (end - start <= scale) {
            *--start = '0';
        }
        char *point = end++ - scale;
        memmove(point + 1, point, (size_t)scale);
        *point = '.';
        while (form == VV_CANONICAL && end > point && (end[-1] == '0' || end[-1] == '.')) {
            end--;
        }
    }
    if (number < 0) {
        *--start = '-';
    }
    return (VvCell){start, (size_t)(end - start)};
}

VvCell vv_hex_text(VvCell bytes, GString *buffer) {
    char *text = reserve(buffer, bytes.length * 2);
    for (size_t i = 0; i < bytes.length; i++) {
        text[2 * i] = hex_digits[(unsigned char)bytes.text[i] / 16];
        text[2 * i + 1] = hex_digits[(unsigned char)bytes.text[i] % 16];
    }
    return (VvCell){text, bytes.length * 2};
}

static VvCell bits_text(double number, GString *buffer) {
    uint64_t bits = 0;
    if (isnan(number)) {
        bits = UINT64_C(0x7ff8000000000000);
    } else if (number != 0) {
        memcpy(&bits, &number, sizeof bits);
    }
    bits = GUINT64_TO_BE(bits);
    return vv_hex_text((VvCell){(const char *)&bits, sizeof bits}, buffer);
}

VvCell vv_double_text(double number, GString *buffer) {
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char *text = reserve(buffer, LONGEST_NUMBER);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(text, LONGEST_NUMBER, formats[i], isnan(number) ? NAN : number);
        if (g_ascii_strtod(text, NULL) == number) {
            break;
        }
    }
    if (strpbrk(text, ".en") == NULL) {
        g_strlcat(text, ".0", LONGEST_NUMBER);
    }
    return (VvCell){text, strlen(text)};
}

VvCell vv_engine_text(duckdb_value value, GString *buffer) {
    char *text = duckdb_get_varchar(value);
    g_string_assign(buffer, text);
    duckdb_free(text);
    duckdb_destroy_value(&value);
    return (VvCell){buffer->str, buffer->len};
}

static VvCell copied(VvTimeText time, size_t length, GString *buffer) {
    return (VvCell){memcpy(reserve(buffer, sizeof time), &time, sizeof time), length};
}

static VvCell date_text(duckdb_date date, GString *buffer) {
    VvTime midnight = 0;
    if (__builtin_mul_overflow(date.days, VV_DAY, &midnight) || !vv_time_in_range(midnight)) {
        return vv_engine_text(duckdb_create_date(date), buffer);
    }
    return copied(vv_time_full_text(midnight), DATE_LENGTH, buffer);
}

static VvCell timestamp_text(duckdb_timestamp time, VvTextForm form, GString *buffer) {
    if (!vv_time_in_range(time.micros)) {
        return vv_engine_text(duckdb_create_timestamp(time), buffer);
    }
    VvTimeText text =
        form == VV_CANONICAL ? vv_time_full_text(time.micros) : vv_time_text(time.micros);
    return copied(text, strlen(text.text), buffer);
}

static VvCell uuid_text(VvUuid uuid, GString *buffer) {
    const VvUuidText text = vv_uuid_text(uuid);
    return (VvCell){memcpy(reserve(buffer, sizeof text), &text, sizeof text), VV_UUID_LENGTH};
}

VvCell vv_vector_text(const VvVector *vector, idx_t row, VvTextForm form, GString *buffer) {
    switch (vector->type) {
    case DUCKDB_TYPE_VARCHAR:
        return vv_vector_string(vector, row);
    case DUCKDB_TYPE_BLOB:
        return vv_hex_text(vv_vector_string(vector, row), buffer);
    case DUCKDB_TYPE_BOOLEAN:
        return ((const bool *)vector->data)[row] ? (VvCell){"true", 4} : (VvCell){"false", 5};
    case DUCKDB_TYPE_DOUBLE: {
        double number = ((const double *)vector->data)[row];
        return form == VV_CANONICAL ? bits_text(number, buffer) : vv_double_text(number, buffer);
    }
    case DUCKDB_TYPE_DATE:
        return date_text(((const duckdb_date *)vector->data)[row], buffer);
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_TZ:
        return timestamp_text(((const duckdb_timestamp *)vector->data)[row], form, buffer);
    case DUCKDB_TYPE_UUID:
        return uuid_text(vv_vector_uuid(vector, row), buffer);
    default:
        return number_text(vv_vector_whole(vector, row), vector->scale, form, buffer);
    }
}
