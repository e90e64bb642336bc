#include "read/formats/xlsx/cells.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/time/time.h"

/* Spreadsheets stop at about 65,000 styles. */
enum { MAX_STYLES = 1000000, MAX_PADDED_DIGITS = 40 };
enum {
    SHOWN_DIGITS = 15,
    SAFE_INTEGER_DIGITS = 18,
    MAX_PLAIN_EXPONENT = 38, /* as far as a decimal column reaches */
    DAY_MILLISECONDS = 86400000,
    SERIAL_OF_1970 = 25569,
    SERIAL_OF_1970_FROM_1904 = 24107,
    SERIAL_OF_FALSE_LEAP_DAY = 60, /* spreadsheets count a 29 February 1900 */
    MAX_SERIAL = 3000000,          /* beyond the year 9999 */
};

/* Ranges of the ids that need no definition. From 27 on they depend on the language: 27 to 36 and
 * 50 to 58 are East Asian, 59 to 81 Thai. */
static const struct {
    guint first, last;
    VvShownAs shown_as;
} built_in[] = {
    {2, 2, VV_SHOWN_WITH_DECIMALS},   {4, 4, VV_SHOWN_WITH_DECIMALS},
    {7, 13, VV_SHOWN_WITH_DECIMALS},  {14, 17, VV_SHOWN_AS_DATE},
    {18, 21, VV_SHOWN_AS_TIME},       {22, 22, VV_SHOWN_AS_TIMESTAMP},
    {27, 31, VV_SHOWN_AS_DATE},       {32, 35, VV_SHOWN_AS_TIME},
    {36, 36, VV_SHOWN_AS_DATE},       {39, 40, VV_SHOWN_WITH_DECIMALS},
    {43, 44, VV_SHOWN_WITH_DECIMALS}, {45, 45, VV_SHOWN_AS_TIME},
    {46, 46, VV_SHOWN_AS_DURATION},   {47, 47, VV_SHOWN_AS_TIME},
    {48, 48, VV_SHOWN_WITH_DECIMALS}, {49, 49, VV_SHOWN_AS_TEXT},
    {50, 58, VV_SHOWN_AS_DATE},       {71, 74, VV_SHOWN_AS_DATE},
    {75, 76, VV_SHOWN_AS_TIME},       {77, 77, VV_SHOWN_AS_TIMESTAMP},
    {78, 78, VV_SHOWN_AS_TIME},       {79, 79, VV_SHOWN_AS_DURATION},
    {80, 80, VV_SHOWN_AS_TIME},       {81, 81, VV_SHOWN_AS_DATE},
};

static VvNumberFormat built_in_format(guint id) {
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
        if (id >= built_in[i].first && id <= built_in[i].last) {
            return (VvNumberFormat){.shown_as = built_in[i].shown_as};
        }
    }
    return (VvNumberFormat){0};
}

/* The first section of a format code in lower case, less its literals, colours and locale.
 * Elapsed time, as in [h]:mm, leaves a "[". */
static char *placeholders_of(const char *code) {
    GString *kept = g_string_new(NULL);
    while (*code != '\0' && *code != ';') {
        char symbol = *code++;
        if (symbol == '"' || symbol == '[') {
            const char *end = strchrnul(code, symbol == '"' ? '"' : ']');
            if (symbol == '[' && end > code && code + strspn(code, "hmsHMS") == end) {
                g_string_append_c(kept, '[');
            }
            code = *end != '\0' ? end + 1 : end;
        } else if (strchr("\\_*", symbol) != NULL) {
            code += *code != '\0';
        } else {
            g_string_append_c(kept, g_ascii_tolower(symbol));
        }
    }
    return g_string_free(kept, FALSE);
}

static VvShownAs classify(const char *placeholders) {
    if (strchr(placeholders, '[') != NULL) {
        return VV_SHOWN_AS_DURATION;
    }
    /* Beside digits, a letter is a unit that its writer did not quote, as in 0.00 USD. */
    const char *digits = strpbrk(placeholders, "0#?");
    const char *letters = strpbrk(placeholders, "ymdhs");
    bool is_second_fraction = strstr(placeholders, "s.0") || strstr(placeholders, "s,0");
    if (letters == NULL || (digits != NULL && !is_second_fraction)) {
        if (strcmp(placeholders, "@") == 0) {
            return VV_SHOWN_AS_TEXT;
        }
        return strpbrk(placeholders, ".%/") != NULL ? VV_SHOWN_WITH_DECIMALS : VV_SHOWN_AS_NUMBER;
    }
    if (strpbrk(placeholders, "hs") == NULL) {
        return VV_SHOWN_AS_DATE;
    }
    return strpbrk(placeholders, "yd") != NULL ? VV_SHOWN_AS_TIMESTAMP : VV_SHOWN_AS_TIME;
}

static VvNumberFormat custom_format(const char *code) {
    g_autofree char *placeholders = placeholders_of(code);
    size_t zeros = strspn(placeholders, "0");
    if (zeros > 1 && zeros <= MAX_PADDED_DIGITS && placeholders[zeros] == '\0') {
        return (VvNumberFormat){VV_SHOWN_AS_TEXT, (int)zeros};
    }
    return (VvNumberFormat){.shown_as = classify(placeholders)};
}

typedef struct {
    const VvPackage *package;
    GHashTable *custom; /* from id to VvNumberFormat */
    GArray *ids;        /* of each cell style's number format */
    bool in_formats, in_cell_styles;
    VarveError *error;
} Reader;

/* <numFmt> and <xf> also appear in other lists, which cells do not refer to. */
static void note_list(Reader *reader, const char *name, bool is_inside) {
    if (strcmp(name, "numFmts") == 0) {
        reader->in_formats = is_inside;
    } else if (strcmp(name, "cellXfs") == 0) {
        reader->in_cell_styles = is_inside;
    }
}

static VvOk on_start(void *data, const char *name, const char **attributes) {
    Reader *reader = data;
    note_list(reader, name, true);
    guint id = 0;
    bool has_id = vv_xml_count(vv_xml_attribute(attributes, "numFmtId"), &id);
    const char *code = vv_xml_attribute(attributes, "formatCode");
    if (reader->in_formats && has_id && code != NULL) {
        VvNumberFormat format = custom_format(code);
        g_hash_table_insert(reader->custom, GUINT_TO_POINTER(id),
                            g_memdup2(&format, sizeof format));
    } else if (reader->in_cell_styles && strcmp(name, "xf") == 0) {
        g_array_append_val(reader->ids, id);
    }
    return reader->ids->len + g_hash_table_size(reader->custom) <= MAX_STYLES ||
           vv_package_damaged(reader->package, reader->error, "it has over a million styles");
}

static VvOk on_end(void *data, const char *name) {
    note_list(data, name, false);
    return true;
}

VvOk vv_xlsx_styles_read(VvPackage *package, const char *part, GArray *styles, VarveError *error) {
    static const VvXmlHandlers handlers = {.start = on_start, .end = on_end};
    g_autoptr(GHashTable) custom = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    Reader reader = {.package = package, .custom = custom, .ids = ids, .error = error};
    if (!vv_package_parse(package, part, &handlers, &reader, error)) {
        return false;
    }
    for (guint i = 0; i < ids->len; i++) {
        guint id = g_array_index(ids, guint, i);
        const VvNumberFormat *defined = g_hash_table_lookup(custom, GUINT_TO_POINTER(id));
        VvNumberFormat format = defined != NULL ? *defined : built_in_format(id);
        g_array_append_val(styles, format);
    }
    return true;
}

static const char DIGITS[] = "0123456789";

const char *vv_cell_fault(VvCellKind kind) {
    switch (kind) {
    case VV_CELL_ERROR:
        return "is a spreadsheet error, not a value";
    case VV_CELL_UNCALCULATED:
        return "is a formula without a saved result (open the workbook and save it)";
    case VV_CELL_NO_SUCH_DATE:
        return "is formatted as a date or time, but stands for none";
    case VV_CELL_MALFORMED:
        return "is not the kind of value that its cell claims to hold";
    default:
        return NULL;
    }
}

/* Whether rounding would leave it as it is. A whole number keeps even more than 15 digits: a
 * program wrote those, and they are an identifier rather than noise. */
static bool is_plain(const char *text) {
    bool is_negative = text[0] == '-';
    text += is_negative;
    size_t whole = strspn(text, DIGITS);
    if (whole == 0 || (whole > 1 && text[0] == '0')) {
        return false;
    }
    if (text[whole] != '.') {
        return text[whole] == '\0' && !(is_negative && text[0] == '0');
    }
    const char *fraction = text + whole + 1;
    size_t decimals = strspn(fraction, DIGITS);
    return decimals > 0 && whole + decimals <= SHOWN_DIGITS && fraction[decimals] == '\0' &&
           fraction[decimals - 1] != '0';
}

static bool parse_number(const GString *value, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(value->str, &end);
    return *end == '\0' && isfinite(*number) && strpbrk(value->str, "xX") == NULL;
}

/* To 15 significant digits, and without an exponent where a decimal column could hold it. */
static void spell_rounded(GString *value, double number) {
    char scientific[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(scientific, sizeof scientific, "%.14e", fabs(number));
    int exponent = (int)g_ascii_strtoll(strchr(scientific, 'e') + 1, NULL, 10);
    if (ABS(exponent) > MAX_PLAIN_EXPONENT) {
        g_string_assign(value, g_ascii_formatd(scientific, sizeof scientific, "%.15g", number));
        return;
    }
    scientific[1] = scientific[0]; /* over the point, so that the digits are in one piece */
    const char *digits = scientific + 1;
    int count = SHOWN_DIGITS;
    while (count > 1 && digits[count - 1] == '0') {
        count--;
    }
    g_string_assign(value, number < 0 ? "-" : "");
    for (int i = MIN(exponent, 0); i < MAX(count, exponent + 1); i++) {
        if (i == exponent + 1) {
            g_string_append_c(value, '.');
        }
        g_string_append_c(value, i >= 0 && i < count ? digits[i] : '0');
    }
}

static VvCellKind spell_amount(GString *value, VvNumberFormat format) {
    if (!is_plain(value->str)) {
        double number = 0;
        if (!parse_number(value, &number)) {
            return VV_CELL_MALFORMED;
        }
        spell_rounded(value, number);
    }
    size_t sign = value->str[0] == '-';
    size_t digits = strspn(value->str + sign, DIGITS);
    bool is_whole = sign + digits == value->len;
    if (format.shown_as == VV_SHOWN_AS_TEXT) {
        for (; is_whole && digits < (size_t)format.padded_digits; digits++) {
            g_string_insert_c(value, (gssize)sign, '0');
        }
        return VV_CELL_CODE;
    }
    if (is_whole && digits > SHOWN_DIGITS) { /* a double would lose some */
        return digits <= SAFE_INTEGER_DIGITS ? VV_CELL_INTEGER : VV_CELL_CODE;
    }
    bool is_integer = is_whole && format.shown_as != VV_SHOWN_WITH_DECIMALS;
    return is_integer ? VV_CELL_INTEGER : VV_CELL_DOUBLE;
}

static VvCellKind spell_clock(GString *value, int64_t milliseconds) {
    int64_t seconds = ABS(milliseconds) / 1000;
    g_string_printf(value, "%s%02" PRId64 ":%02d:%02d.%03d", milliseconds < 0 ? "-" : "",
                    seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60),
                    (int)(ABS(milliseconds) % 1000));
    while (g_str_has_suffix(value->str, "0")) {
        g_string_truncate(value, value->len - 1);
    }
    if (g_str_has_suffix(value->str, ".")) {
        g_string_truncate(value, value->len - 1);
    }
    return VV_CELL_TEXT;
}

/* A time of day that the format hides is kept. */
static VvCellKind spell_time(GString *value, VvTime time, bool may_be_date) {
    if (!vv_time_in_range(time)) {
        return VV_CELL_NO_SUCH_DATE;
    }
    VvTimeText spelling = vv_time_text(time);
    g_string_assign(value, spelling.text);
    if (!may_be_date || time % VV_DAY != 0) {
        return VV_CELL_TIMESTAMP;
    }
    g_string_truncate(value, strlen("YYYY-MM-DD"));
    return VV_CELL_DATE;
}

/* A serial counts days. Spreadsheets keep milliseconds; what is finer is the noise of a double. */
static VvCellKind spell_serial(GString *value, VvShownAs shown_as, bool counts_from_1904) {
    double serial = 0;
    if (!parse_number(value, &serial)) {
        return VV_CELL_MALFORMED;
    }
    if (fabs(serial) > MAX_SERIAL) {
        return VV_CELL_NO_SUCH_DATE;
    }
    int64_t milliseconds = llround(serial * DAY_MILLISECONDS);
    int64_t day = milliseconds / DAY_MILLISECONDS;
    /* A time format on 24:00 or a sum of hours hides no date. */
    if (shown_as == VV_SHOWN_AS_DURATION ||
        (shown_as == VV_SHOWN_AS_TIME && day <= SERIAL_OF_FALSE_LEAP_DAY)) {
        return spell_clock(value, milliseconds);
    }
    if (milliseconds < 0 || (!counts_from_1904 && (day == 0 || day == SERIAL_OF_FALSE_LEAP_DAY))) {
        return VV_CELL_NO_SUCH_DATE;
    }
    int64_t epoch = counts_from_1904 ? SERIAL_OF_1970_FROM_1904
                                     : SERIAL_OF_1970 - (day < SERIAL_OF_FALSE_LEAP_DAY);
    return spell_time(value, milliseconds * 1000 - epoch * VV_DAY, shown_as == VV_SHOWN_AS_DATE);
}

VvCellKind vv_spell_number(GString *value, VvNumberFormat format, bool counts_from_1904) {
    return format.shown_as >= VV_SHOWN_AS_DATE
               ? spell_serial(value, format.shown_as, counts_from_1904)
               : spell_amount(value, format);
}

/* Reads the wall-clock part of an ISO time to the millisecond. `offset` is what follows it. */
static bool parse_wall_clock(const char *text, VvTime *time, const char **offset) {
    const char *clock = strchr(text, ':');
    const char *rest = clock != NULL ? clock + strspn(clock, "0123456789:") : strchr(text, '\0');
    if (!vv_time_parse(text, (size_t)(rest - text), NULL, time)) {
        return false;
    }
    if (*rest == '.') {
        char *end = NULL;
        *time += llround(fmod(g_ascii_strtod(rest, &end), 1) * 1000) * 1000;
        rest = end;
    }
    *offset = rest;
    return *rest == '\0' || strchr("Z+-", *rest) != NULL;
}

VvCellKind vv_spell_iso_date(GString *value, VvNumberFormat format) {
    const char *clock = value->str + (value->str[0] == 'T');
    bool is_clock = strspn(clock, DIGITS) == 2 && clock[2] == ':';
    g_autofree char *text = g_strconcat(is_clock ? "1970-01-01T" : "", clock, NULL);
    VvTime time = 0;
    const char *offset = NULL;
    if (!parse_wall_clock(text, &time, &offset)) {
        return VV_CELL_MALFORMED;
    }
    if (is_clock) {
        return spell_clock(value, time / 1000);
    }
    if (format.shown_as == VV_SHOWN_AS_TIME && g_str_has_prefix(text, "1899-12-3")) {
        return spell_clock(value, (time % VV_DAY + VV_DAY) % VV_DAY / 1000);
    }
    VvCellKind kind = spell_time(value, time, format.shown_as != VV_SHOWN_AS_TIMESTAMP);
    if (kind == VV_CELL_TIMESTAMP) {
        g_string_append(value, offset);
    }
    return kind;
}

VvCellKind vv_spell_boolean(GString *value) {
    bool is_true = strcmp(value->str, "1") == 0 || g_ascii_strcasecmp(value->str, "true") == 0;
    if (!is_true && strcmp(value->str, "0") != 0 && g_ascii_strcasecmp(value->str, "false") != 0) {
        return VV_CELL_MALFORMED;
    }
    g_string_assign(value, is_true ? "TRUE" : "FALSE");
    return VV_CELL_BOOLEAN;
}
