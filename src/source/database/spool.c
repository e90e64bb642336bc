/* Writes a spool. A value gets the one spelling that no session, locale or scale changes; a text
 * that is not understood stays as it is, for the reader to validate. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/system/system.h"
#include "base/text.h"
#include "base/time/time.h"
#include "source/database/database.h"

/* The calendar repeats itself after these. */
enum { CYCLE_YEARS = 400, CYCLE_DAYS = 146097, CYCLES_TO_2000 = 5 };
enum { BLOCK_BYTES = 256 * 1024, MOST_DECIMAL_DIGITS = 38 };

/* 1.50 becomes 1.5, and 2.0 becomes 2. */
static VvSlice plain_fraction(VvSlice number) {
    VvSlice rest = number;
    vv_take_byte(&rest, '-');
    if (vv_take_digits(&rest).length == 0 || !vv_take_byte(&rest, '.') ||
        vv_take_digits(&rest).length == 0 || rest.length > 0) {
        return number;
    }
    while (number.text[number.length - 1] == '0') {
        number.length--;
    }
    number.length -= number.text[number.length - 1] == '.';
    return number;
}

/* "+01", "-03:30", or with seconds, as zones had before standard time. */
static bool take_offset(VvSlice *rest, int64_t *offset) {
    int sign = vv_take_byte(rest, '-') ? -1 : 1;
    bool has_more = sign < 0 || vv_take_byte(rest, '+');
    int part = 0;
    for (int64_t unit = G_TIME_SPAN_HOUR; has_more && vv_take_number(rest, 2, 2, &part);
         unit /= 60) {
        *offset += unit * sign * part;
        if (!vv_take_byte(rest, ':')) {
            return true;
        }
    }
    return false;
}

/* The first and the last instant, which stand for "always" and "never" in many tables, show in most
 * zones with the year 1 BC or 10000. So the reading is parsed in a year with the same calendar. */
static bool parse_instant(VvSlice rest, VvTime *time) {
    int year = 0;
    int64_t offset = 0;
    if (!vv_take_number(&rest, 4, 5, &year) || rest.length < strlen("-01-01 00:00:00")) {
        return false;
    }
    VvSlice reading = rest;
    vv_skip(&rest, strlen("-01-01 00:00:00"));
    vv_take_byte(&rest, '.');
    vv_take_digits(&rest);
    int length = (int)(rest.text - reading.text);
    if (!take_offset(&rest, &offset)) {
        return false;
    }
    year = vv_take_text(&rest, " BC") ? 1 - year : year;
    int cycles = year / CYCLE_YEARS - CYCLES_TO_2000;
    VvTimeText moved;
    g_snprintf(moved.text, sizeof moved.text, "%d%.*s", year - cycles * CYCLE_YEARS, length,
               reading.text);
    if (rest.length > 0 || !vv_time_parse(moved.text, strlen(moved.text), NULL, time)) {
        return false;
    }
    *time += VV_DAY * CYCLE_DAYS * cycles - offset;
    return vv_time_in_range(*time);
}

/* A timestamptz, as PostgreSQL prints it in UTC. The result may lie in `buffer`. */
static VvSlice plain_instant(VvSlice instant, GString *buffer) {
    enum { YEAR_DIGITS = 4 };
    VvTime time = 0;
    const bool is_plain = instant.length > YEAR_DIGITS && instant.text[YEAR_DIGITS] == '-' &&
                          memcmp(instant.text + instant.length - 3, "+00", 3) == 0;
    if (is_plain || !parse_instant(instant, &time)) {
        return instant;
    }
    g_string_append(g_string_assign(buffer, vv_time_text(time).text), "+00");
    return (VvSlice){buffer->str, buffer->len};
}

struct VvSpool {
    int descriptor;
    VvMonitor *monitor;
    VarveError *error;
    GPtrArray *names;
    GArray *types; /* VvResultType */
    GString *block;
    GString *respelled; /* the cell at hand */
    uint32_t block_records;
    size_t record_start; /* in the block */
    guint column;        /* of the next cell */
    int64_t rows;
    bool has_events;

    const VvTable *table; /* or NULL */
    const char *watermark;
    const GPtrArray *nulls;
    int watermark_column; /* or -1 */
    char *highest;
    int64_t unmarked_rows;
};

VvResultType vv_result_decimal(int64_t precision, int64_t scale) {
    if (precision < 1 || precision > MOST_DECIMAL_DIGITS || scale < 0 || scale > precision) {
        return (VvResultType){.type.kind = VARVE_TEXT, .is_wide_number = true};
    }
    return (VvResultType){.type = {VARVE_DECIMAL, (int)precision, (int)scale}};
}

static bool fail_to_write(const VvSpool *spool) {
    vv_fail(spool->error, VARVE_FAILURE, "cannot keep the result in %s: %s", g_get_tmp_dir(),
            g_strerror(errno));
    return vv_hint(spool->error, "set TMPDIR to a writable folder with room for the whole result");
}

VvSpool *vv_spool_new(const VvTable *table, const char *watermark, const GPtrArray *nulls,
                      VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvSpool) spool = g_new0(VvSpool, 1);
    spool->monitor = monitor;
    spool->error = error;
    spool->names = vv_strings_new();
    spool->types = g_array_new(FALSE, TRUE, sizeof(VvResultType));
    spool->block = g_string_sized_new(BLOCK_BYTES);
    spool->respelled = g_string_new("");
    spool->table = table;
    spool->watermark = watermark;
    spool->nulls = nulls;
    spool->watermark_column = -1;
    spool->descriptor = vv_temporary_file();
    if (spool->descriptor < 0) {
        fail_to_write(spool);
        return NULL;
    }
    return g_steal_pointer(&spool);
}

void vv_spool_free(VvSpool *spool) {
    if (spool->descriptor >= 0) {
        close(spool->descriptor);
    }
    g_ptr_array_unref(spool->names);
    g_array_unref(spool->types);
    g_string_free(spool->block, TRUE);
    g_string_free(spool->respelled, TRUE);
    g_free(spool->highest);
    g_free(spool);
}

static VvOk write_block(VvSpool *spool) {
    GString *block = spool->block;
    VvSpoolBlock head = {(uint32_t)block->len, spool->block_records,
                         spool->rows + 1 - spool->block_records};
    g_string_prepend_len(block, (const char *)&head, sizeof head);
    if (!vv_write_all(spool->descriptor, block->str, block->len)) {
        return fail_to_write(spool);
    }
    g_string_truncate(block, 0);
    spool->block_records = 0;
    return vv_may_continue(spool->monitor, spool->error);
}

void vv_spool_column(VvSpool *spool, const char *name, VvResultType type) {
    /* The types are part of the extract's digest, by which a repeat is known. For a column that has
     * another type a uuid stays the text that it was before varve had uuids. */
    if (type.type.kind == VARVE_UUID && spool->table != NULL &&
        !vv_table_takes_type(spool->table, name, VARVE_UUID)) {
        type.type.kind = VARVE_TEXT;
    }
    char *valid = g_utf8_make_valid(name, -1);
    g_ptr_array_add(spool->names, valid);
    g_array_append_val(spool->types, type);
    VvSpoolField field = {type.type.kind != VARVE_TEXT || type.is_wide_number,
                          (int32_t)type.type.kind, type.type.precision, type.type.scale,
                          (int32_t)strlen(valid)};
    g_string_append_len(spool->block, (const char *)&field, sizeof field);
    g_string_append(spool->block, valid);
    spool->block_records++;
}

void vv_spool_add_events(VvSpool *spool) {
    const VvSpoolField field = {.kind = VV_SPOOL_EVENT};
    g_ptr_array_add(spool->names, g_strdup(""));
    g_array_set_size(spool->types, spool->types->len + 1);
    g_string_append_len(spool->block, (const char *)&field, sizeof field);
    spool->block_records++;
    spool->has_events = true;
}

VvOk vv_spool_end_columns(VvSpool *spool) {
    if (spool->names->len == 0) {
        vv_fail(spool->error, VARVE_USAGE, "the query returns no columns");
        return vv_hint(spool->error, "give a SELECT statement");
    }
    if (spool->watermark != NULL) {
        spool->watermark_column = vv_names_find(spool->names, spool->watermark);
    }
    return write_block(spool);
}

VvOk vv_spool_skip_to(VvSpool *spool, int64_t row) {
    if (row != spool->rows + 1 && spool->block_records > 0 && !write_block(spool)) {
        return false;
    }
    spool->rows = row - 1;
    return true;
}

static bool is_time(VvResultType type) {
    return type.type.kind == VARVE_DATE || type.type.kind == VARVE_TIMESTAMP;
}

/* Zero for what orders by its bytes; not finite for what no later row could reach. */
static double magnitude(VvResultType type, const char *value) {
    VarveType kind = type.type.kind;
    if (is_time(type)) {
        VvTime time = 0;
        return vv_time_parse(value, strlen(value), NULL, &time) ? (double)time : NAN;
    }
    bool is_number = type.is_wide_number || kind == VARVE_INTEGER || kind == VARVE_DECIMAL ||
                     kind == VARVE_DOUBLE;
    return is_number ? g_ascii_strtod(value, NULL) : 0;
}

/* NULL for no value. A time is cut to the microsecond, and so a load from there misses no row.
 * But a table that appends would get that row twice. */
static char *as_watermark(const VvSpool *spool, VvResultType type, VvSlice cell) {
    enum { MICRO_DIGITS = 6 };
    g_autofree char *value = g_strndup(cell.text, cell.length);
    g_autofree char *bare = value != NULL ? g_strstrip(g_strdup(value)) : NULL;
    if (value == NULL ||
        g_ptr_array_find_with_equal_func((GPtrArray *)spool->nulls, bare, g_str_equal, NULL)) {
        return NULL;
    }
    char *point = is_time(type) ? strchr(value, '.') : NULL;
    const size_t digits = point != NULL ? strspn(point + 1, "0123456789") : 0;
    if (digits > MICRO_DIGITS && !vv_table_appends(spool->table)) {
        memmove(point + 1 + MICRO_DIGITS, point + 1 + digits, strlen(point + 1 + digits) + 1);
    }
    return g_steal_pointer(&value);
}

/* Where this order differs from the database's, as a collation may, the watermark is still a
 * value that was loaded: the next load reads some rows again, and misses none. */
static void raise_watermark(VvSpool *spool, VvResultType type, VvSlice cell) {
    g_autofree char *value = as_watermark(spool, type, cell);
    double size = value != NULL ? magnitude(type, value) : NAN;
    if (!isfinite(size)) {
        spool->unmarked_rows += value == NULL;
        return;
    }
    double highest = spool->highest != NULL ? magnitude(type, spool->highest) : -INFINITY;
    if (size > highest || (size == highest && g_strcmp0(value, spool->highest) > 0)) {
        g_free(spool->highest);
        spool->highest = g_steal_pointer(&value);
    }
}

bool vv_spool_refuse_cell(const VvSpool *spool, const char *fault) {
    g_autofree char *name = vv_excerpt(spool->names->pdata[spool->column], -1);
    vv_fail(spool->error, VARVE_REFUSED, "row %" PRId64 ", column %s %s", spool->rows + 1, name,
            fault);
    return vv_hint(spool->error, "convert the value in the query, or leave it out");
}

/* The commas keep the cells' characters apart, so one look at the whole record will do. */
static VvOk check_text(VvSpool *spool) {
    const char *record = spool->block->str + spool->record_start;
    const char *text = record + spool->names->len * sizeof(uint32_t);
    const size_t length = spool->block->len - (size_t)(text - spool->block->str);
    const size_t valid = vv_utf8_valid_length(text, length);
    spool->column = 0;
    for (size_t end = 0; valid < length; spool->column++) {
        uint32_t cell = 0;
        memcpy(&cell, record + spool->column * sizeof cell, sizeof cell);
        end += (cell != VV_SPOOL_NULL ? cell : 0) + 1;
        if (valid < end) {
            return vv_spool_refuse_cell(spool, "holds a NUL or is not Unicode");
        }
    }
    return true;
}

static VvOk end_record(VvSpool *spool) {
    if (!check_text(spool)) {
        return false;
    }
    spool->rows++;
    spool->block_records++;
    return spool->block->len < BLOCK_BYTES || write_block(spool);
}

/* Equal values must have equal text, since a column may keep them as text. */
static VvSlice respell(VvSpool *spool, VvResultType type, VvSlice cell) {
    if (cell.text == NULL) {
        return cell;
    }
    if (type.has_offset) {
        return plain_instant(cell, spool->respelled);
    }
    return type.is_wide_number ? plain_fraction(cell) : cell;
}

VarveType vv_spool_next_kind(const VvSpool *spool) {
    return g_array_index(spool->types, VvResultType, spool->column).type.kind;
}

/* As g_string_append_len, whose call takes longer than the copying of most cells. */
static inline void append_text(GString *block, VvSlice text) {
    if (block->len + text.length >= block->allocated_len) {
        g_string_append_len(block, text.text, (gssize)text.length);
    } else if (text.length > 0) {
        memcpy(block->str + block->len, text.text, text.length);
        block->len += text.length;
    }
}

VvOk vv_spool_cell(VvSpool *spool, VvSlice cell) {
    GString *block = spool->block;
    VvResultType type = g_array_index(spool->types, VvResultType, spool->column);
    cell = respell(spool, type, cell);
    if (spool->column == 0) {
        spool->record_start = block->len;
        g_string_set_size(block, block->len + spool->names->len * sizeof(uint32_t));
    }
    if (block->len - spool->record_start + cell.length > VV_MAX_RECORD_BYTES) {
        return vv_spool_refuse_cell(spool, "takes the row over the limit of 64 MiB");
    }
    const VvSlice ending = type.is_utc && cell.text != NULL ? (VvSlice){"+00", 3} : (VvSlice){0};
    const uint32_t length =
        cell.text != NULL ? (uint32_t)(cell.length + ending.length) : VV_SPOOL_NULL;
    append_text(block, cell);
    append_text(block, ending);
    g_string_append_c(block, ',');
    memcpy(block->str + spool->record_start + spool->column * sizeof length, &length,
           sizeof length);
    if ((int)spool->column == spool->watermark_column) {
        raise_watermark(spool, type, cell);
    }
    return ++spool->column < spool->names->len || end_record(spool);
}

static void warn_of_watermark(const VvSpool *spool, const VvExtract *extract) {
    VvResultType type = g_array_index(spool->types, VvResultType, spool->watermark_column);
    g_autofree char *shown = vv_excerpt(extract->highest.column, -1);
    if (spool->unmarked_rows > 0) {
        vv_notify(spool->monitor, VARVE_WARNING, "fill it in the source, or use --mode full",
                  "%s: the watermark %s is NULL in %" PRId64
                  " of the rows; a delta cannot see such "
                  "rows change",
                  extract->name, shown, spool->unmarked_rows);
    }
    if (spool->highest != NULL && is_time(type) &&
        magnitude(type, spool->highest) > (double)(vv_time_now() + VV_DAY)) {
        vv_notify(
            spool->monitor, VARVE_WARNING, "mend the row, then load with --mode full",
            "%s: the watermark %s reaches %s, more than a day ahead; deltas will miss changes "
            "until then",
            extract->name, shown, spool->highest);
    }
}

VvOk vv_spool_finish(VvSpool *spool, VvExtract *extract) {
    if (spool->block_records > 0 && !write_block(spool)) {
        return false;
    }
    if (spool->watermark_column >= 0) {
        extract->highest.column = g_strdup(spool->names->pdata[spool->watermark_column]);
        extract->highest.value = g_strdup(spool->highest);
        warn_of_watermark(spool, extract);
    }
    extract->has_events = spool->has_events;
    for (guint i = 0; i < spool->names->len - spool->has_events; i++) {
        VvResultField field = {g_strdup(spool->names->pdata[i]),
                               g_array_index(spool->types, VvResultType, i)};
        g_array_append_val(extract->fields, field);
    }
    extract->descriptor = spool->descriptor;
    spool->descriptor = -1;
    return true;
}
