/* Decodes the values that Kafka Connect writes as counts or in base64. */
#include <inttypes.h>
#include <openssl/bn.h>

#include "base/json.h"
#include "base/text.h"
#include "base/value.h"
#include "read/formats/json/debezium/private.h"

enum { ARENA_BYTES = 4096, LONGEST_NUMBER = 2000, DATE_BYTES = 10, NANO_DIGITS = 9 };
enum { NANOS = 1000000000, MICROS = 1000000, SECONDS_IN_DAY = 86400, LAST_DAY = 3000000 };

static const char NO_NUMBER[] = "is not a decimal as Kafka Connect encodes one";
static const char NO_TIME[] = "is not a count that falls in the years 1 to 9999";

/* The name-based uuid of the placeholder, which stands for it in an array of uuids. */
static char *placeholder_as_uuid(void) {
    enum { VERSION_DIGIT = 12, VARIANT_DIGIT = 16 };
    g_autofree char *hex =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, VV_DEBEZIUM_PLACEHOLDER, -1);
    hex[VERSION_DIGIT] = '3';
    hex[VARIANT_DIGIT] = "89ab"[g_ascii_xdigit_value(hex[VARIANT_DIGIT]) % 4];
    VvUuid uuid = 0;
    vv_uuid_parse((VvSlice){hex, strlen(hex)}, &uuid);
    return g_strdup_printf("[\"%s\"]", vv_uuid_text(uuid).text);
}

static char *placeholder_as_numbers(void) {
    GString *numbers = g_string_new("");
    for (const char *byte = VV_DEBEZIUM_PLACEHOLDER; *byte != '\0'; byte++) {
        g_string_append_printf(numbers, "%c%d", numbers->len == 0 ? '[' : ',', *byte);
    }
    return g_string_free(g_string_append_c(numbers, ']'), FALSE);
}

static GPtrArray *list_disguises(void) {
    const char *text = VV_DEBEZIUM_PLACEHOLDER;
    g_autofree char *base64 = g_base64_encode((const guchar *)text, strlen(text));
    GPtrArray *disguises = vv_strings_new();
    g_ptr_array_add(disguises, g_strdup_printf("\"%s\"", base64));
    g_ptr_array_add(disguises, g_strdup_printf("[\"%s\"]", base64));
    g_ptr_array_add(disguises, g_strdup_printf("[\"%s\"]", text));
    g_ptr_array_add(disguises, g_strdup_printf("{\"%s\":\"%s\"}", text, text));
    g_ptr_array_add(disguises, g_strdup_printf("\"{\\\"%s\\\":\\\"%s\\\"}\"", text, text));
    g_ptr_array_add(disguises, placeholder_as_numbers());
    g_ptr_array_add(disguises, placeholder_as_uuid());
    return disguises;
}

VvDecoder vv_decoder_new(const GPtrArray *unchanged) {
    return (VvDecoder){unchanged, list_disguises(), g_string_chunk_new(ARENA_BYTES),
                       g_string_new("")};
}

void vv_decoder_clear(VvDecoder *decoder) {
    g_ptr_array_unref(decoder->disguises);
    g_string_chunk_free(decoder->arena);
    g_string_free(decoder->canonical, TRUE);
}

bool vv_json_integer(const VvJsonMember *value, int64_t *number) {
    char digits[sizeof "-9223372036854775808"] = {0};
    if (value->kind != VV_JSON_NUMBER || value->value.length >= sizeof digits) {
        return false;
    }
    memcpy(digits, value->value.text, value->value.length);
    return g_ascii_string_to_signed(digits, 10, INT64_MIN, INT64_MAX, number, NULL);
}

/* GLib would pass over what is no base64. */
static GBytes *read_base64(const VvDecoder *decoder, const VvJsonMember *value) {
    const VvSlice text = value->kind == VV_JSON_STRING
                             ? vv_json_unquote(value->value, decoder->arena)
                             : (VvSlice){0};
    if (text.text == NULL) {
        return NULL;
    }
    g_autofree char *given = g_strndup(text.text, text.length);
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(given, &length);
    g_autofree char *again = g_base64_encode(bytes, length);
    return g_str_equal(given, again) ? g_bytes_new_take(g_steal_pointer(&bytes), length) : NULL;
}

static const char *decode_bytes(const VvDecoder *decoder, const VvJsonMember *value,
                                GString *json) {
    g_autoptr(GBytes) decoded = read_base64(decoder, value);
    if (decoded == NULL) {
        return "is not base64";
    }
    gsize length = 0;
    const char *bytes = g_bytes_get_data(decoded, &length);
    if (length > 0 && vv_cell_is_among((VvSlice){bytes, length}, decoder->unchanged)) {
        g_string_append(json, "\"" VV_DEBEZIUM_PLACEHOLDER "\"");
        return NULL;
    }
    g_string_append(json, "\"\\\\x");
    for (gsize i = 0; i < length; i++) {
        g_string_append_c(json, "0123456789abcdef"[(guchar)bytes[i] >> 4U]);
        g_string_append_c(json, "0123456789abcdef"[(guchar)bytes[i] & 0xFU]);
    }
    g_string_append_c(json, '"');
    return NULL;
}

/* Without zeros at the end of its fraction, so that equal numbers are equal text. */
static void append_scaled(GString *json, const char *digits, int64_t scale) {
    g_autoptr(GString) number = g_string_new(digits);
    for (; scale < 0 && digits[0] != '0'; scale++) {
        g_string_append_c(number, '0');
    }
    while ((int64_t)number->len <= scale) {
        g_string_prepend_c(number, '0');
    }
    for (; scale > 0 && number->str[number->len - 1] == '0'; scale--) {
        g_string_truncate(number, number->len - 1);
    }
    if (scale > 0) {
        g_string_insert_c(number, (gssize)number->len - scale, '.');
    }
    g_string_append(json, number->str);
}

static const char *decode_unscaled(const VvDecoder *decoder, const VvJsonMember *value,
                                   int64_t scale, GString *json) {
    g_autoptr(GBytes) decoded = read_base64(decoder, value);
    gsize length = 0;
    g_autofree guchar *bytes =
        decoded != NULL ? g_bytes_unref_to_data(g_steal_pointer(&decoded), &length) : NULL;
    if (length == 0 || length > LONGEST_NUMBER || scale > LONGEST_NUMBER ||
        scale < -LONGEST_NUMBER) {
        return NO_NUMBER;
    }
    const bool is_negative = bytes[0] > G_MAXINT8;
    for (gsize i = 0; is_negative && i < length; i++) {
        bytes[i] = (guchar)~bytes[i];
    }
    BIGNUM *magnitude = BN_bin2bn(bytes, (int)length, NULL);
    BN_add_word(magnitude, is_negative);
    char *digits = BN_bn2dec(magnitude);
    append_scaled(g_string_append(json, is_negative ? "-" : ""), digits, scale);
    OPENSSL_free(digits);
    BN_free(magnitude);
    return NULL;
}

static const char *decode_scaled(const VvDecoder *decoder, const VvJsonMember *value,
                                 GString *json) {
    VvJsonMember scale;
    VvJsonMember unscaled;
    int64_t digits = 0;
    return vv_json_follow(value, ".scale", decoder->arena, &scale) &&
                   vv_json_follow(value, ".value", decoder->arena, &unscaled) &&
                   vv_json_integer(&scale, &digits)
               ? decode_unscaled(decoder, &unscaled, digits, json)
               : NO_NUMBER;
}

static void append_fraction(GString *json, int64_t nanos) {
    if (nanos > 0) {
        g_string_append_printf(json, ".%0*" PRId64, NANO_DIGITS, nanos);
        while (json->str[json->len - 1] == '0') {
            g_string_truncate(json, json->len - 1);
        }
    }
}

static const char *decode_days(const VvJsonMember *value, GString *json) {
    int64_t days = 0;
    if (!vv_json_integer(value, &days) || days < -LAST_DAY || days > LAST_DAY ||
        !vv_time_in_range(days * VV_DAY)) {
        return NO_TIME;
    }
    g_string_append_printf(json, "\"%.*s\"", DATE_BYTES, vv_time_text(days * VV_DAY).text);
    return NULL;
}

static const char *decode_epoch(const VvJsonMember *value, int64_t per_second, GString *json) {
    const int64_t most = (int64_t)LAST_DAY * SECONDS_IN_DAY;
    int64_t count = 0;
    if (!vv_json_integer(value, &count)) {
        return NO_TIME;
    }
    const int64_t rest = (count % per_second + per_second) % per_second;
    const int64_t seconds = count / per_second - (count < 0 && rest > 0);
    if (seconds < -most || seconds > most || !vv_time_in_range(seconds * MICROS)) {
        return NO_TIME;
    }
    g_string_append_printf(json, "\"%s", vv_time_text(seconds * MICROS).text);
    append_fraction(json, rest * (NANOS / per_second));
    g_string_append_c(json, '"');
    return NULL;
}

/* MySQL's TIME may be negative, or more than a day. */
static const char *decode_clock(const VvJsonMember *value, int64_t per_second, GString *json) {
    int64_t count = 0;
    if (!vv_json_integer(value, &count) || count == INT64_MIN) {
        return "is not a count since midnight";
    }
    const int64_t seconds = ABS(count) / per_second;
    g_string_append_printf(json, "\"%s%02" PRId64 ":%02d:%02d", count < 0 ? "-" : "",
                           seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60));
    append_fraction(json, ABS(count) % per_second * (NANOS / per_second));
    g_string_append_c(json, '"');
    return NULL;
}

static const char *decode_json_text(const VvDecoder *decoder, const VvJsonMember *value,
                                    GString *json) {
    const VvSlice text = vv_json_unquote(value->value, decoder->arena);
    GString *canonical = g_string_truncate(decoder->canonical, 0);
    const char *fault =
        text.text != NULL ? vv_json_canonical(text, false, canonical) : "is no JSON";
    g_string_append_len(json, canonical->str, (gssize)canonical->len);
    return fault;
}

/* A decimal may also have been written as a number, and a time as text. */
static VvEncoding find_encoding(const VvConnectField *field, const VvJsonMember *value) {
    const VvEncoding encoding = field != NULL ? field->encoding : VV_AS_WRITTEN;
    const bool is_count =
        encoding == VV_AS_DAYS || encoding == VV_AS_EPOCH || encoding == VV_AS_CLOCK;
    const VvJsonKind expected = is_count                   ? VV_JSON_NUMBER
                                : encoding == VV_AS_SCALED ? VV_JSON_NESTED
                                                           : VV_JSON_STRING;
    return value->kind == expected ? encoding : VV_AS_WRITTEN;
}

static const char *decode_as(const VvDecoder *decoder, const VvConnectField *field,
                             const VvJsonMember *value, GString *json) {
    const VvSlice text = value->value;
    switch (find_encoding(field, value)) {
    case VV_AS_DAYS:
        return decode_days(value, json);
    case VV_AS_EPOCH:
        return decode_epoch(value, field->per_second, json);
    case VV_AS_CLOCK:
        return decode_clock(value, field->per_second, json);
    case VV_AS_UNSCALED:
        return decode_unscaled(decoder, value, field->scale, json);
    case VV_AS_SCALED:
        return decode_scaled(decoder, value, json);
    case VV_AS_BASE64:
        return decode_bytes(decoder, value, json);
    case VV_AS_JSON_TEXT:
        return decode_json_text(decoder, value, json);
    case VV_AS_ISO_DATE:
        g_string_append_len(json, text.text,
                            (gssize)text.length - 1 - (text.text[text.length - 2] == 'Z'));
        g_string_append_c(json, '"');
        return NULL;
    case VV_AS_WRITTEN:
        break;
    }
    g_string_append_len(json, text.text, (gssize)text.length);
    return NULL;
}

const char *vv_decode(const VvDecoder *decoder, const VvConnectField *field,
                      const VvJsonMember *value, GString *json) {
    VvJsonMember plain = *value;
    if (value->kind == VV_JSON_NESTED) {
        GString *canonical = g_string_truncate(decoder->canonical, 0);
        const char *fault = vv_json_canonical(value->value, false, canonical);
        if (fault != NULL) {
            return fault;
        }
        plain.value = (VvSlice){canonical->str, canonical->len};
    }
    const VvSlice text = value->kind == VV_JSON_STRING
                             ? vv_json_unquote(value->value, decoder->arena)
                             : (VvSlice){0};
    if (vv_cell_is_among(plain.value, decoder->disguises)) {
        g_string_append(json, "\"" VV_DEBEZIUM_PLACEHOLDER "\"");
        return NULL;
    }
    const bool is_unchanged = text.text != NULL && vv_cell_is_among(text, decoder->unchanged);
    return decode_as(decoder, is_unchanged ? NULL : field, &plain, json);
}
