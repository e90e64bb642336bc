#include "engine/arrow/plain.h"

#include <math.h>
#include <string.h>

enum { MOST_DEPTH = 100, NULL_ROW = -1, WIDEST_VALUE = 16 };

/* Those up to VIEWS have no children. */
typedef enum {
    UNKNOWN,
    NULLS,
    BITS,
    VALUES,
    STRINGS,
    VIEWS,
    LISTS,
    LIST_VIEWS,
    FIXED_LISTS,
    STRUCTS,
    RUNS
} Layout;

typedef struct {
    const char *format; /* or its start */
    Layout layout;
    int size;          /* the bytes of a value or an offset, or the items of a fixed list */
    const char *plain; /* NULL if it keeps its format */
} Type;

static const Type TYPES[] = {
    {"n", NULLS, 0, NULL},        {"b", BITS, 0, NULL},         {"c", VALUES, 1, NULL},
    {"C", VALUES, 1, NULL},       {"s", VALUES, 2, NULL},       {"S", VALUES, 2, NULL},
    {"i", VALUES, 4, NULL},       {"I", VALUES, 4, NULL},       {"l", VALUES, 8, NULL},
    {"L", VALUES, 8, NULL},       {"e", VALUES, 2, "f"},        {"f", VALUES, 4, NULL},
    {"g", VALUES, 8, NULL},       {"d:", VALUES, 16, NULL},     {"w:", VALUES, 0, NULL},
    {"tdD", VALUES, 4, NULL},     {"tdm", VALUES, 8, NULL},     {"tts", VALUES, 4, NULL},
    {"ttm", VALUES, 4, NULL},     {"ttu", VALUES, 8, NULL},     {"ttn", VALUES, 8, NULL},
    {"ts", VALUES, 8, NULL},      {"tD", VALUES, 8, "l"},       {"tin", VALUES, 16, NULL},
    {"u", STRINGS, 4, "U"},       {"U", STRINGS, 8, NULL},      {"vu", VIEWS, 16, "U"},
    {"z", STRINGS, 4, "Z"},       {"Z", STRINGS, 8, NULL},      {"vz", VIEWS, 16, "Z"},
    {"+l", LISTS, 4, "+L"},       {"+L", LISTS, 8, NULL},       {"+m", LISTS, 4, NULL},
    {"+vl", LIST_VIEWS, 4, "+L"}, {"+vL", LIST_VIEWS, 8, "+L"}, {"+w:", FIXED_LISTS, 0, "+L"},
    {"+s", STRUCTS, 0, NULL},     {"+r", RUNS, 0, NULL},
};

/* A decimal is "d:DIGITS,SCALE", and may go on with its bits. */
static const char *decimal_bits(const char *format) {
    const char *last_comma = strrchr(format, ',');
    return g_str_has_prefix(format, "d:") && last_comma != strchr(format, ',') ? last_comma : NULL;
}

static Type type_of(const char *format) {
    Type type = {.layout = UNKNOWN};
    for (size_t i = 0; type.layout == UNKNOWN && i < G_N_ELEMENTS(TYPES); i++) {
        type = g_str_has_prefix(format, TYPES[i].format) ? TYPES[i] : type;
    }
    if (type.layout != UNKNOWN && g_str_has_suffix(type.format, "w:")) {
        type.size = (int)g_ascii_strtoll(format + strlen(type.format), NULL, 10);
    } else if (decimal_bits(format) != NULL) {
        type.size = (int)g_ascii_strtoll(decimal_bits(format) + 1, NULL, 10) / CHAR_BIT;
    }
    return type;
}

static bool is_half_float(const char *format) {
    return g_str_equal(format, "e");
}

static bool is_long_decimal(const char *format) {
    return decimal_bits(format) != NULL && type_of(format).size > WIDEST_VALUE;
}

/* The others need no copy. */
static bool is_copied(const struct ArrowSchema *field) {
    return field->dictionary != NULL || type_of(field->format).layout > VIEWS ||
           is_half_float(field->format) || is_long_decimal(field->format);
}

void *vv_allot(GPtrArray *blocks, size_t bytes) {
    void *block = g_malloc0(MAX(bytes, 1));
    g_ptr_array_add(blocks, block);
    return block;
}

/* Fields */

static void release_no_schema(struct ArrowSchema *schema) {
    schema->release = NULL;
}

static const char *plain_format(GPtrArray *blocks, const char *format, bool of_copy) {
    const Type type = type_of(format);
    if (is_long_decimal(format)) {
        const size_t length = (size_t)(decimal_bits(format) - format);
        return memcpy(vv_allot(blocks, length + 1), format, length);
    }
    return type.plain != NULL && (of_copy || type.layout == VALUES) ? type.plain : format;
}

static struct ArrowSchema *plain_field(GPtrArray *blocks, const struct ArrowSchema *field,
                                       bool of_copy, int depth) {
    const Layout layout = type_of(field->format).layout;
    if (layout == UNKNOWN || depth > MOST_DEPTH) {
        return NULL;
    }
    if (field->dictionary != NULL || layout == RUNS) {
        struct ArrowSchema *values = plain_field(
            blocks, layout == RUNS ? field->children[1] : field->dictionary, true, depth + 1);
        if (values != NULL) {
            values->name = field->name;
        }
        return values;
    }
    struct ArrowSchema *plain = vv_allot(blocks, sizeof *plain);
    *plain = *field;
    plain->format = plain_format(blocks, field->format, of_copy);
    plain->release = release_no_schema;
    plain->children = vv_allot(blocks, (size_t)field->n_children * sizeof(struct ArrowSchema *));
    for (int64_t i = 0; i < field->n_children; i++) {
        plain->children[i] = plain_field(blocks, field->children[i], true, depth + 1);
        if (plain->children[i] == NULL) {
            return NULL;
        }
    }
    return plain;
}

struct ArrowSchema *vv_plain_field(GPtrArray *blocks, const struct ArrowSchema *field) {
    return plain_field(blocks, field, is_copied(field), 0);
}

/* Columns */

/* The making of one plain array from chosen rows of another. */
typedef struct {
    GPtrArray *blocks;
    const struct ArrowSchema *field;
    const struct ArrowArray *from;
    Type type;
    int64_t *places; /* of the rows in its buffers, or NULL_ROW */
    size_t count;
    struct ArrowArray *to;
} Copy;

static struct ArrowArray *copy_rows(GPtrArray *blocks, const struct ArrowSchema *field,
                                    const struct ArrowArray *from, const int64_t *rows,
                                    size_t count);

static void release_no_array(struct ArrowArray *array) {
    array->release = NULL;
}

static bool bit_at(const void *bitmap, int64_t place) {
    return (((const unsigned char *)bitmap)[place / CHAR_BIT] >> place % CHAR_BIT & 1U) != 0;
}

bool vv_arrow_is_null(const struct ArrowArray *array, int64_t row) {
    return array->null_count != 0 && array->n_buffers > 0 && array->buffers[0] != NULL &&
           !bit_at(array->buffers[0], array->offset + row);
}

static int64_t number_at(const void *buffer, int size, bool is_unsigned, int64_t place) {
    const char *bytes = (const char *)buffer + place * size;
    int64_t number = is_unsigned || (bytes[size - 1] & 0x80) == 0 ? 0 : -1;
    memcpy(&number, bytes, (size_t)size);
    return number;
}

static void *add_buffer(const Copy *copy, size_t bytes) {
    void *buffer = vv_allot(copy->blocks, bytes);
    copy->to->buffers[copy->to->n_buffers++] = buffer;
    return buffer;
}

/* Without `from`, the bits say which rows are there. */
static void copy_bits(const Copy *copy, const void *from) {
    unsigned char *bits = add_buffer(copy, copy->count / CHAR_BIT + 1);
    for (size_t i = 0; i < copy->count; i++) {
        const int64_t place = copy->places[i];
        const bool is_set = place != NULL_ROW && (from == NULL || bit_at(from, place));
        bits[i / CHAR_BIT] |= (unsigned)is_set << i % CHAR_BIT;
    }
}

static float widen_half(uint16_t half) {
    enum { FRACTION_BITS = 10, ONE = 1 << FRACTION_BITS, TOP_EXPONENT = 31, BIAS = 15 };
    const int exponent = half >> FRACTION_BITS & TOP_EXPONENT;
    const int fraction = half % ONE;
    const float size = exponent == TOP_EXPONENT ? (fraction == 0 ? INFINITY : NAN)
                                                : ldexpf((float)(fraction + (exponent > 0) * ONE),
                                                         MAX(exponent, 1) - BIAS - FRACTION_BITS);
    return half > INT16_MAX ? -size : size;
}

/* Of a long decimal, whose digits are few enough, it takes the lower half. */
static void copy_values(const Copy *copy) {
    const bool is_half = is_half_float(copy->field->format);
    size_t size = is_half ? sizeof(float) : (size_t)copy->type.size;
    size = is_long_decimal(copy->field->format) ? WIDEST_VALUE : size;
    char *values = add_buffer(copy, copy->count * size);
    for (size_t i = 0; i < copy->count; i++) {
        const int64_t place = copy->places[i];
        if (place != NULL_ROW && is_half) {
            ((float *)(void *)values)[i] =
                widen_half(((const uint16_t *)copy->from->buffers[1])[place]);
        } else if (place != NULL_ROW && size > 0) {
            memcpy(values + i * size,
                   (const char *)copy->from->buffers[1] + place * copy->type.size, size);
        }
    }
}

/* Of a string's bytes, or a list's items. */
typedef struct {
    const char *buffer;
    int64_t start, length;
} Extent;

static Extent extent_of_view(const struct ArrowArray *from, int64_t place) {
    enum { LENGTH, PREFIX, BUFFER, START, WORDS, INLINED_BYTES = 12, FIRST_DATA_BUFFER = 2 };
    const int32_t *view = (const int32_t *)from->buffers[1] + place * WORDS;
    return view[LENGTH] <= INLINED_BYTES ? (Extent){(const char *)&view[PREFIX], 0, view[LENGTH]}
                                         : (Extent){from->buffers[FIRST_DATA_BUFFER + view[BUFFER]],
                                                    view[START], view[LENGTH]};
}

static Extent extent_at(const Copy *copy, int64_t place) {
    const void *const *buffers = copy->from->buffers;
    const int size = copy->type.size;
    if (place == NULL_ROW) {
        return (Extent){0};
    }
    if (copy->type.layout == VIEWS) {
        return extent_of_view(copy->from, place);
    }
    if (copy->type.layout == FIXED_LISTS) {
        return (Extent){NULL, place * size, size};
    }
    const int64_t start = number_at(buffers[1], size, false, place);
    return (Extent){copy->type.layout == STRINGS ? buffers[2] : NULL, start,
                    copy->type.layout == LIST_VIEWS
                        ? number_at(buffers[2], size, false, place)
                        : number_at(buffers[1], size, false, place + 1) - start};
}

/* Returns the last. */
static size_t copy_offsets(const Copy *copy) {
    const size_t size = g_str_equal(copy->field->format, "+m") ? sizeof(int32_t) : sizeof(int64_t);
    char *offsets = add_buffer(copy, (copy->count + 1) * size);
    int64_t end = 0;
    for (size_t i = 0; i < copy->count; i++) {
        end += extent_at(copy, copy->places[i]).length;
        memcpy(offsets + (i + 1) * size, &end, size);
    }
    return (size_t)end;
}

static void copy_strings(const Copy *copy) {
    char *bytes = add_buffer(copy, copy_offsets(copy));
    for (size_t i = 0; i < copy->count; i++) {
        const Extent string = extent_at(copy, copy->places[i]);
        if (string.length > 0) {
            bytes = mempcpy(bytes, string.buffer + string.start, (size_t)string.length);
        }
    }
}

static void copy_children(const Copy *copy, const int64_t *rows, size_t count) {
    struct ArrowArray *to = copy->to;
    to->n_children = copy->field->n_children;
    to->children = vv_allot(copy->blocks, (size_t)to->n_children * sizeof(struct ArrowArray *));
    for (int64_t i = 0; i < to->n_children; i++) {
        to->children[i] =
            copy_rows(copy->blocks, copy->field->children[i], copy->from->children[i], rows, count);
    }
}

static void copy_lists(const Copy *copy) {
    g_autoptr(GArray) items =
        g_array_sized_new(FALSE, FALSE, sizeof(int64_t), (guint)copy_offsets(copy));
    for (size_t i = 0; i < copy->count; i++) {
        const Extent list = extent_at(copy, copy->places[i]);
        for (int64_t item = list.start; item < list.start + list.length; item++) {
            g_array_append_val(items, item);
        }
    }
    copy_children(copy, (const int64_t *)(void *)items->data, items->len);
}

static int64_t find_run(const Copy *copy, int64_t place) {
    const struct ArrowArray *ends = copy->from->children[0];
    const int size = type_of(copy->field->children[0]->format).size;
    int64_t low = 0;
    for (int64_t high = ends->length - 1; low < high;) {
        const int64_t middle = (low + high) / 2;
        const bool is_before =
            number_at(ends->buffers[1], size, false, ends->offset + middle) <= place;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

/* The values that a dictionary's indices, or runs, stand for. */
static struct ArrowArray *decode(const Copy *copy) {
    const bool has_runs = copy->type.layout == RUNS;
    const bool is_unsigned = g_ascii_isupper(copy->field->format[0]);
    for (int64_t *place = copy->places; place < copy->places + copy->count; place++) {
        if (*place != NULL_ROW) {
            *place = has_runs
                         ? find_run(copy, *place)
                         : number_at(copy->from->buffers[1], copy->type.size, is_unsigned, *place);
        }
    }
    return copy_rows(copy->blocks, has_runs ? copy->field->children[1] : copy->field->dictionary,
                     has_runs ? copy->from->children[1] : copy->from->dictionary, copy->places,
                     copy->count);
}

static void copy_contents(const Copy *copy) {
    const Layout layout = copy->type.layout;
    copy_bits(copy, NULL);
    if (layout == BITS) {
        copy_bits(copy, copy->from->buffers[1]);
    } else if (layout == VALUES) {
        copy_values(copy);
    } else if (layout == STRINGS || layout == VIEWS) {
        copy_strings(copy);
    } else if (layout == STRUCTS) {
        copy_children(copy, copy->places, copy->count);
    } else {
        copy_lists(copy);
    }
}

/* A row may be NULL_ROW. */
static struct ArrowArray *copy_rows(GPtrArray *blocks, const struct ArrowSchema *field,
                                    const struct ArrowArray *from, const int64_t *rows,
                                    size_t count) {
    enum { MOST_BUFFERS = 3 };
    g_autofree int64_t *places = g_new0(int64_t, count + 1);
    Copy copy = {blocks, field, from, type_of(field->format), places, count, NULL};
    int64_t nulls = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_null =
            rows[i] == NULL_ROW || copy.type.layout == NULLS || vv_arrow_is_null(from, rows[i]);
        places[i] = is_null ? NULL_ROW : from->offset + rows[i];
        nulls += is_null;
    }
    if (field->dictionary != NULL || copy.type.layout == RUNS) {
        return decode(&copy);
    }
    copy.to = vv_allot(blocks, sizeof *copy.to);
    *copy.to = (struct ArrowArray){.length = (int64_t)count,
                                   .null_count = nulls,
                                   .buffers = vv_allot(blocks, MOST_BUFFERS * sizeof(void *)),
                                   .release = release_no_array};
    if (copy.type.layout != NULLS) {
        copy_contents(&copy);
    }
    return copy.to;
}

struct ArrowArray *vv_plain_column(GPtrArray *blocks, const struct ArrowSchema *field,
                                   const struct ArrowArray *column, int64_t first, int64_t length) {
    if (is_copied(field)) {
        g_autofree int64_t *rows = g_new0(int64_t, (size_t)length);
        for (int64_t i = 0; i < length; i++) {
            rows[i] = first + i;
        }
        return copy_rows(blocks, field, column, rows, (size_t)length);
    }
    struct ArrowArray *slice = vv_allot(blocks, sizeof *slice);
    *slice = *column;
    slice->offset += first;
    slice->length = length;
    slice->null_count = column->null_count != 0 ? -1 : 0;
    slice->release = release_no_array;
    return slice;
}
