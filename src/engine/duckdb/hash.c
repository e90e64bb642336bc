/* The functions of embedded.h: what hash.sql computes, faster, and the text that it takes of JSON.
 */

/* OpenSSL 3's EVP interface allocates for every digest; the older calls do not. */
#define OPENSSL_API_COMPAT 10101

#include <openssl/md5.h>
#include <openssl/sha.h>
#include <string.h>

#include "base/json.h"
#include "engine/duckdb/connection.h"

enum { LONGEST_PREFIX = 48 }; /* NUMBER:BYTES: */

typedef struct {
    const char *name;
    size_t length;
    void (*digest)(VvCell text, unsigned char *bytes);
} Algorithm;

typedef struct {
    char prefix[LONGEST_PREFIX / 2]; /* NUMBER: */
    size_t prefix_length;
    VvVector values;
} Part;

typedef struct {
    Part *parts;
    size_t count;
    GString *encoding; /* only its capacity is kept up to date */
    GString *buffer;
} Encoder;

static void sha256(VvCell text, unsigned char *bytes) {
    SHA256_CTX state;
    SHA256_Init(&state);
    SHA256_Update(&state, text.text, text.length);
    SHA256_Final(bytes, &state);
}

static void sha512(VvCell text, unsigned char *bytes) {
    SHA512_CTX state;
    SHA512_Init(&state);
    SHA512_Update(&state, text.text, text.length);
    SHA512_Final(bytes, &state);
}

static void md5(VvCell text, unsigned char *bytes) {
    MD5_CTX state;
    MD5_Init(&state);
    MD5_Update(&state, text.text, text.length);
    MD5_Final(bytes, &state);
}

/* The algorithm, like the numbers, is a constant: the first row speaks for all. */
static const Algorithm *find_algorithm(duckdb_function_info info, duckdb_data_chunk input) {
    static const Algorithm algorithms[] = {
        {"sha256-128", SHA256_DIGEST_LENGTH / 2, sha256},
        {"sha256", SHA256_DIGEST_LENGTH, sha256},
        {"sha512", SHA512_DIGEST_LENGTH, sha512},
        {"md5", MD5_DIGEST_LENGTH, md5},
    };
    VvVector names = vv_duck_argument(input, 0);
    VvCell name = vv_vector_is_null(&names, 0) ? (VvCell){"", 0} : vv_vector_string(&names, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++) {
        if (strlen(algorithms[i].name) == name.length &&
            memcmp(algorithms[i].name, name.text, name.length) == 0) {
            return &algorithms[i];
        }
    }
    duckdb_scalar_function_set_error(info, "unknown hash algorithm");
    return NULL;
}

static void encoder_clear(Encoder *encoder) {
    g_free(encoder->parts);
    g_string_free(encoder->encoding, TRUE);
    g_string_free(encoder->buffer, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Encoder, encoder_clear)

static Encoder encoder_new(void) {
    return (Encoder){.encoding = g_string_sized_new(1024), .buffer = g_string_sized_new(64)};
}

static bool read_part(Part *part, duckdb_data_chunk input, idx_t position, GString *buffer) {
    VvVector numbers = vv_duck_argument(input, position);
    part->values = vv_duck_argument(input, position + 1);
    if ((numbers.type != DUCKDB_TYPE_INTEGER && numbers.type != DUCKDB_TYPE_BIGINT) ||
        vv_vector_is_null(&numbers, 0) || !vv_vector_prints(part->values.type)) {
        return false;
    }
    VvCell number = vv_vector_text(&numbers, 0, VV_CANONICAL, buffer);
    memcpy(part->prefix, number.text, number.length);
    part->prefix[number.length] = ':';
    part->prefix_length = number.length + 1;
    return true;
}

static bool read_parts(Encoder *encoder, duckdb_function_info info, duckdb_data_chunk input,
                       idx_t first) {
    idx_t arguments = duckdb_data_chunk_get_column_count(input) - first;
    encoder->count = arguments / 2;
    encoder->parts = g_new0(Part, encoder->count);
    bool is_valid = arguments % 2 == 0;
    for (size_t i = 0; is_valid && i < encoder->count; i++) {
        is_valid = read_part(&encoder->parts[i], input, first + 2 * i, encoder->buffer);
    }
    if (!is_valid) {
        duckdb_scalar_function_set_error(
            info, "a hash takes pairs of a column's number and a value of one of varve's types");
    }
    return is_valid;
}

static char *put_part(char *next, const Part *part, VvCell text) {
    memcpy(next, part->prefix, sizeof part->prefix); /* a fixed size copies faster */
    next += part->prefix_length + 1;
    for (size_t rest = text.length; rest >= 10; rest /= 10) {
        next++;
    }
    vv_digits_before(next, text.length);
    *next++ = ':';
    memcpy(next, text.text, text.length);
    return next + text.length;
}

static VvCell encode_row(const Encoder *encoder, idx_t row) {
    GString *encoding = encoder->encoding;
    size_t length = 0;
    for (size_t i = 0; i < encoder->count; i++) {
        const Part *part = &encoder->parts[i];
        if (vv_vector_is_null(&part->values, row)) {
            continue;
        }
        VvCell text = part->values.type == DUCKDB_TYPE_VARCHAR
                          ? vv_vector_string(&part->values, row)
                          : vv_vector_text(&part->values, row, VV_CANONICAL, encoder->buffer);
        size_t needed = length + LONGEST_PREFIX + text.length;
        if (needed >= encoding->allocated_len) {
            g_string_set_size(encoding, needed);
        }
        length = (size_t)(put_part(encoding->str + length, part, text) - encoding->str);
    }
    return (VvCell){encoding->str, length};
}

static void put_digest(duckdb_vector output, idx_t row, const Algorithm *algorithm, VvCell text) {
    unsigned char bytes[SHA512_DIGEST_LENGTH];
    algorithm->digest(text, bytes);
    duckdb_vector_assign_string_element_len(output, row, (const char *)bytes, algorithm->length);
}

static void hash_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    idx_t size = duckdb_data_chunk_get_size(input);
    g_auto(Encoder) encoder = encoder_new();
    const Algorithm *algorithm = size == 0 ? NULL : find_algorithm(info, input);
    if (algorithm == NULL || !read_parts(&encoder, info, input, 1)) {
        return;
    }
    for (idx_t row = 0; row < size; row++) {
        put_digest(output, row, algorithm, encode_row(&encoder, row));
    }
}

static void encode_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    idx_t size = duckdb_data_chunk_get_size(input);
    g_auto(Encoder) encoder = encoder_new();
    if (size == 0 || !read_parts(&encoder, info, input, 0)) {
        return;
    }
    for (idx_t row = 0; row < size; row++) {
        VvCell encoding = encode_row(&encoder, row);
        duckdb_vector_assign_string_element_len(output, row, encoding.text, encoding.length);
    }
}

static void digest_rows(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
    idx_t size = duckdb_data_chunk_get_size(input);
    const Algorithm *algorithm = size == 0 ? NULL : find_algorithm(info, input);
    VvVector texts = vv_duck_argument(input, 1);
    for (idx_t row = 0; algorithm != NULL && row < size; row++) {
        if (vv_vector_is_null(&texts, row)) {
            duckdb_vector_ensure_validity_writable(output);
            duckdb_validity_set_row_invalid(duckdb_vector_get_validity(output), row);
        } else {
            put_digest(output, row, algorithm, vv_vector_string(&texts, row));
        }
    }
}

/* What is no JSON stands for itself, and a NULL is the empty text. */
static void unify_rows(G_GNUC_UNUSED duckdb_function_info info, duckdb_data_chunk input,
                       duckdb_vector output) {
    VvVector texts = vv_duck_argument(input, 0);
    g_autoptr(GString) unified = g_string_new("");
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(input); row++) {
        VvCell text =
            vv_vector_is_null(&texts, row) ? (VvCell){"", 0} : vv_vector_string(&texts, row);
        if (vv_json_canonical((VvSlice){text.text, text.length}, true,
                              g_string_truncate(unified, 0)) == NULL) {
            text = (VvCell){unified->str, unified->len};
        }
        duckdb_vector_assign_string_element_len(output, row, text.text, text.length);
    }
}

bool vv_duck_define_hashes(duckdb_connection connection) {
    const duckdb_type text = DUCKDB_TYPE_VARCHAR;
    const VvDuckFunction functions[] = {
        {"varve_hash", hash_rows, {text}, DUCKDB_TYPE_ANY, .result = DUCKDB_TYPE_BLOB},
        {"varve_encode", encode_rows, .further = DUCKDB_TYPE_ANY, .result = text},
        {"varve_digest", digest_rows, {text, text}, .result = DUCKDB_TYPE_BLOB},
        {"varve_unified", unify_rows, {text}, .result = text},
    };
    bool are_defined = true;
    for (size_t i = 0; are_defined && i < G_N_ELEMENTS(functions); i++) {
        are_defined = vv_duck_define(connection, &functions[i]);
    }
    return are_defined;
}
