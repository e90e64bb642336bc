#include "read/columns/advice.h"

#include <inttypes.h>

#include "base/text.h"

#define TRIM_HINT "if spaces stand around quoted cells, set `trim: true` (--trim)"
#define FOOTER_HINT                                                                                \
    "if the last lines are no data, count them in `skip_footer` (--skip-footer), or describe the " \
    "last in `trailer` (--trailer)"

/* In the order of the hint's lines. */
typedef enum {
    ESCAPE,
    TRIM,
    TITLE,
    WIDTHS,
    PAD,
    FINER,
    EPOCH,
    NULLS,
    WIDEN,
    SEQUENCE,
    TOPICS
} Topic;

/* Of those on one topic, the first in the delivery is kept, whichever thread meets it. */
typedef struct {
    char *text;
    size_t part;
    int64_t line;
} Line;

struct VvAdvice {
    GMutex lock;
    Line lines[TOPICS];
    int64_t *last_bad_lines; /* by part */
};

VvAdvice *vv_advice_new(size_t part_count) {
    VvAdvice *advice = g_new0(VvAdvice, 1);
    g_mutex_init(&advice->lock);
    advice->last_bad_lines = g_new0(int64_t, part_count);
    return advice;
}

void vv_advice_free(VvAdvice *advice) {
    for (size_t i = 0; i < TOPICS; i++) {
        g_free(advice->lines[i].text);
    }
    g_free(advice->last_bad_lines);
    g_mutex_clear(&advice->lock);
    g_free(advice);
}

G_GNUC_PRINTF(3, 4) static void advise(VvBadRecord bad, Topic topic, const char *format, ...) {
    VvAdvice *advice = bad.layout->advice;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&advice->lock);
    Line *kept = &advice->lines[topic];
    const size_t part = (size_t)(bad.part - bad.layout->parts);
    if (kept->text != NULL &&
        (kept->part < part || (kept->part == part && kept->line <= bad.record->line))) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_free(kept->text);
    *kept = (Line){g_strdup_vprintf(format, arguments), part, bad.record->line};
    va_end(arguments);
}

static bool holds(VvSlice text, const char *wanted) {
    return text.text != NULL && memmem(text.text, text.length, wanted, strlen(wanted)) != NULL;
}

static bool may_want_escape(VvBadRecord bad) {
    return bad.part->part->reading->escape == VV_NO_CHARACTER && holds(bad.record->raw, "\\\"");
}

static bool may_want_trim(VvBadRecord bad) {
    const char separator = bad.part->part->header.separator;
    const char before[] = {separator, ' ', '"', '\0'};
    const char after[] = {'"', ' ', separator, '\0'};
    return separator != 0 && !bad.part->part->reading->trims &&
           (holds(bad.record->raw, before) || holds(bad.record->raw, after));
}

static void advise_on_shape(VvBadRecord bad) {
    const VvPart *part = bad.part->part;
    if (may_want_escape(bad)) {
        advise(bad, ESCAPE, "%s", VV_ESCAPE_HINT);
    } else if (may_want_trim(bad)) {
        advise(bad, TRIM, TRIM_HINT);
    }
    if (part->reading->widths->len > 0) {
        advise(bad, WIDTHS, "if the columns have other widths, correct `widths` (--widths)");
    } else if (bad.record->count < part->header.width && !bad.record->may_be_cut &&
               !bad.layout->settings->pads_short_rows) {
        advise(bad, PAD, "if missing cells mean NULL, pass --short-rows pad");
    }
}

void vv_advise_on_record(VvBadRecord bad) {
    if (bad.record->damage != NULL || bad.record->count != bad.part->part->header.width) {
        advise_on_shape(bad);
    }
    const VvPart *part = bad.part->part;
    if (part->reading->header_rows == 0 && bad.record->line == part->header.line) {
        advise(bad, TITLE,
               "if the first lines are titles, count them in `skip_rows` (--skip-rows); else check "
               "`names` (--names)");
    }
    VvAdvice *advice = bad.layout->advice;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&advice->lock);
    int64_t *last = &advice->last_bad_lines[bad.part - bad.layout->parts];
    *last = MAX(*last, bad.record->line);
}

static bool is_like_null(VvSlice cell) {
    static const char *const WORDS[] = {"\\N", "NULL", "NA",  "N/A",        "#N/A",
                                        "NaN", "None", "nil", "(null)",     "-",
                                        "--",  ".",    "?",   "0000-00-00", "0000-00-00 00:00:00",
                                        NULL};
    g_autofree char *text = g_strndup(cell.text, MIN(cell.length, sizeof "0000-00-00 00:00:00"));
    return vv_choice_find(WORDS, text) >= 0 ||
           (text[0] == '#' && /* or every bad cell would compile the pattern */
            g_regex_match_simple("^#[A-Z/0]+[!?]$", text, G_REGEX_RAW, 0));
}

/* The unit in which a count since 1970 is a time of these decades, or NULL. */
static const char *likely_epoch_unit(VvSlice cell) {
    enum { SECOND_DIGITS = 10, STEP = 3 };
    static const char *const UNITS[] = {"epoch_s", "epoch_ms", "epoch_us"};
    const size_t digits = vv_take_digits(&cell).length;
    for (size_t i = 0; (cell.length == 0 || cell.text[0] == '.') && i < G_N_ELEMENTS(UNITS); i++) {
        if (digits == SECOND_DIGITS + i * STEP || digits + 1 == SECOND_DIGITS + i * STEP) {
            return UNITS[i];
        }
    }
    return NULL;
}

/* A type that holds both the column's values and the cell. */
static VvType wider_type(VvType type, VvSlice cell) {
    const VvType wider = {.kind = vv_is_number(type.kind) ? VARVE_DOUBLE : VARVE_TIMESTAMP};
    enum { DOUBLE_DIGITS = 15 };
    const bool may_fit =
        type.kind == VARVE_DATE || (type.kind == VARVE_INTEGER && cell.length <= DOUBLE_DIGITS);
    return may_fit && vv_convert(&(VvConverter){.type = wider}, cell, NULL, &(VvValue){0}) == NULL
               ? wider
               : (VvType){.kind = VARVE_TEXT};
}

static void advise_on_type(VvBadRecord bad, const VvSlot *slot, VvSlice cell) {
    const VvColumn *column = slot->column;
    if (slot->kind == VV_SLOT_STEERING && slot->converter.type.kind == VARVE_DECIMAL &&
        column->type.kind == VARVE_TEXT) {
        advise(bad, SEQUENCE, "if %s holds times, give it `type: timestamp` in varve.yml",
               slot->label);
    } else if (!column->type_is_declared && column->type.kind != VARVE_TEXT) {
        advise(bad, WIDEN,
               "the type %s of %s was inferred from its first delivery; to widen it, give it "
               "`type: %s` in varve.yml and run `varve apply`",
               vv_type_text(column->type).text, slot->label,
               vv_type_text(wider_type(column->type, cell)).text);
    }
}

void vv_advise_on_cell(VvBadRecord bad, const VvSlot *slot, VvSlice cell, const char *fault) {
    cell = vv_slice_strip(cell);
    if (cell.text == NULL || slot->column == NULL) {
        return;
    }
    const char *unit = vv_is_time(slot->converter.type.kind) ? likely_epoch_unit(cell) : NULL;
    unit = unit != NULL && g_strcmp0(slot->column->format, unit) == 0 ? NULL : unit;
    if (fault == vv_finer_time) {
        advise(
            bad, FINER,
            "to drop the digits below the microsecond, set `finer_times: cut` (--finer-times cut)");
    } else if (unit != NULL) {
        advise(bad, EPOCH,
               "if %s counts from 1970, give it `format: %s` in varve.yml and run `varve apply`",
               slot->label, unit);
    } else if (is_like_null(cell)) {
        advise(bad, NULLS,
               "if %.*s means NULL, list it in `nulls`, for the table (--nulls '%.*s') or for %s",
               (int)cell.length, cell.text, (int)cell.length, cell.text, slot->label);
    } else if (fault != NULL) {
        advise_on_type(bad, slot, cell);
    }
}

static const char *remedy_for_damage(VvBadRecord bad) {
    if (bad.part->part->reading->widths->len > 0) {
        return "pad the columns with spaces";
    }
    if (may_want_escape(bad)) {
        return VV_ESCAPE_HINT;
    }
    return may_want_trim(bad) ? TRIM_HINT
                              : "quote the whole value, and write a quote inside it twice";
}

void vv_hint_at_broken(VvBadRecord bad, VarveError *error) {
    if (bad.record->damage != NULL) {
        vv_hint(error, "%s", remedy_for_damage(bad));
    } else if (bad.record->may_be_cut) {
        vv_hint(error, "the file seems cut short: fetch it again\n" FOOTER_HINT);
    } else {
        vv_hint(error,
                "mend the line, or pass --short-rows pad if missing cells mean NULL\n" FOOTER_HINT);
    }
}

static bool ends_in_bad_row(const VvLayout *layout) {
    for (size_t i = 0; i < layout->part_count; i++) {
        const int64_t line = layout->advice->last_bad_lines[i];
        if (line > 0 && line == vv_oddities_last_line(layout->parts[i].part->header.oddities)) {
            return true;
        }
    }
    return false;
}

char *vv_layout_advise(const VvLayout *layout, const char *remedy) {
    const VvPart *first = layout->parts[0].part;
    GString *hint = g_string_new("mend the ");
    g_string_append(hint, first->source->is_query_result
                              ? "rows at their source, or convert them in a query or view"
                              : vv_part_noun(first));
    g_string_append(hint, remedy);
    if (ends_in_bad_row(layout)) {
        g_string_append(hint, "\n" FOOTER_HINT);
    }
    for (size_t i = 0; i < TOPICS; i++) {
        if (layout->advice->lines[i].text != NULL) {
            g_string_append_printf(hint, "\n%s", layout->advice->lines[i].text);
        }
    }
    return g_string_free(hint, FALSE);
}
