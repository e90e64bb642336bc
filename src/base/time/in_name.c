/* Reads the time in a file's name: a date, then the pieces of a clock one after another. What
 * follows them is a part number or a word, unless it could be more of the time. Then the name is
 * refused, because either guess would put some deliveries at a wrong time. */
#include <string.h>

#include "base/time/time.h"

#define DATE                                                                                       \
    "(?<!\\d)(?<year>(?:19|2\\d)\\d\\d)(?<dash>[-_.]?)(?<month>0[1-9]|1[0-2])\\k<dash>"            \
    "(?<day>[0-3]\\d)"
#define H24 "(?:[01]\\d|2[0-3])"
#define M60 "[0-5]\\d"
#define HOUR "(?<hour>" H24 ")"
#define SHORT_HOUR "(?<hour>" H24 "|\\d)"
#define MINUTE "(?<minute>" M60 ")"
#define SECOND "(?<second>" M60 ")"
#define JOINED_FRACTION "(?<fraction>(?:\\d{3}){1,3})?"
#define WORD_END "(?![A-Za-z])"
/* macOS puts a narrow no-break space before it. */
#define HALF_DAY "(?:[-_ ]|\u202F)?(?<half>[AaPp])\\.?[Mm]" WORD_END
/* Between date and clock. After a wide gap, bare digits are as likely a number. */
#define GAP "[-_ .Tt]?"
#define WIDE_GAP "[-_ .,@+~]{0,3}(?:at[-_ ]|[Tt])?"
/* The start of another date. A compact one could be a clock with microseconds, but for 20xx. */
#define NEXT_DATE                                                                                  \
    WIDE_GAP "(?:\\d{4}[-_.]\\d\\d[-_.]\\d\\d|"                                                    \
             "20\\d\\d(?:0[1-9]|1[0-2])[0-3]\\d(?:" H24 M60 "(?:\\d\\d)?)?(?!\\d))"

/* The first that matches counts. */
static const char *const CLOCKS[] = {
    "(?:" GAP "|[-_ ]T(?=\\d{6}))" HOUR MINUTE "(?:" SECOND JOINED_FRACTION ")?(?!\\d)",
    WIDE_GAP SHORT_HOUR "(?<mark>[-_:.])" MINUTE "\\k<mark>" SECOND JOINED_FRACTION "(?!\\d)",
    GAP HOUR "[-_:.]" MINUTE "(?!\\d)",
    WIDE_GAP SHORT_HOUR "[:h]" MINUTE "(?:m(?:" SECOND "s?)?)?(?!\\d)",
    WIDE_GAP SHORT_HOUR "(?:[-_.]" MINUTE ")?" HALF_DAY,
    "(?:[Tt]|" GAP "(?=\\d\\dZ" WORD_END "))" HOUR "(?!\\d)",
    NULL};

/* AWS DMS gives its files no name but a date and a clock, which may have four decimals. */
static const char DMS_CLOCK[] =
    "(?<=^\\d{8})-(?!0000)" HOUR MINUTE SECOND "(?<fraction>\\d{4})(?=\\.[A-Za-z])";

/* Other digits are a fraction only where a zone closes them. */
static const char *const FRACTIONS[] = {"[.,](?<fraction>\\d{3,9})(?!\\d)",
                                        "[-_.,](?<fraction>\\d{1,9})(?=Z|\\+\\d\\d|-\\d\\d:\\d\\d)",
                                        NULL};

#define OFFSET_HOURS "(?<east>0\\d|1[0-4])"
#define OFFSET_MINUTES "(?<east_minutes>00|30|45)"
#define UTC "[-_ ]?(?i:UTC|GMT)"
static const char *const ZONES[] = {
    "(?:" UTC "|[ _])?(?<sign>\\+)" OFFSET_HOURS "(?:[-_:.]?" OFFSET_MINUTES ")?(?!:?\\d)",
    "(?:" UTC "(?=-)| ?(?=-\\d\\d:))(?<sign>-)" OFFSET_HOURS ":?" OFFSET_MINUTES "(?!\\d)",
    UTC WORD_END "(?!\\+\\d|-\\d\\d?(?!\\d))", "Z|z" WORD_END, NULL};
/* Without a "T" before the clock, a minus is as likely to start a part number. */
static const char WEST[] = "(?<sign>-)" OFFSET_HOURS "[-_:.]?" OFFSET_MINUTES "(?!\\d)";

/* What could be more of the time, after each of its pieces. */
static const char *const DOUBTS_AFTER_DATE[] = {
    "[Tt]\\d",
    WIDE_GAP H24 "h?(?![A-Za-z\\d])",      /* an hour, or a part; see HOUR_OR_PART */
    WIDE_GAP H24 M60 "(?:\\d\\d)?(?!\\d)", /* a clock, or a number */
    WIDE_GAP "(?!0000)" H24 M60 M60 "\\d", /* with an unusual fraction */
    WIDE_GAP "1\\d{9}(?:\\d{3})*(?!\\d)",  /* Unix time */
    WIDE_GAP "(?:\\d[-.]" M60 "|24[-_.]?00[-_.]?00)(?!\\d)",
    WIDE_GAP "\\d*" HALF_DAY,
    NULL};
static const char *const DOUBTS_AFTER_HOUR[] = {"[-_:.,](?:\\d\\d){1,3}(?!\\d)", NULL};
static const char *const DOUBTS_AFTER_MINUTE[] = {
    "[:.]\\d\\d(?!\\d)", "(?<=\\d-\\d\\d)-(?:\\d\\d(?!\\d)|[1-9]\\d{3})",
    "(?<=\\d_\\d\\d)_(?:\\d\\d(?!\\d)|[1-9]\\d{3})", NULL};
/* A part number of three digits starts with a zero. */
static const char *const DOUBTS_AFTER_SECOND[] = {"[.,]\\d",
                                                  "[-_ ][1-9]\\d\\d(?:\\d{3}){0,2}(?!\\d)", NULL};
/* An abbreviation names no one offset: CST and IST each stand for several. */
static const char *const DOUBTS_OF_ZONE[] = {
    ":\\d|[ _]?\\+\\d", "[ _]?-(?:0[1-9]|1[0-2])[-_.]?(?:00|30|45)(?!\\d)",
    "[-_ ]?(?:(?i:UTC|GMT)|[CEW]ES?T|MES?Z|MSK|[BIJK]ST|(?:[ACEHMNP]|AK|A[CEW]|NZ)[SD]T|[CEMP]T|"
    "SAST|SGT|HKT|BRT)" WORD_END,
    NULL};
static const char *const DOUBTS_AFTER_T[] = {"-(?:\\d\\d){1,2}(?!\\d)", NULL};
static const char HOUR_OR_PART[] = "[-_ .](?<part>" H24 ")(?![A-Za-z\\d]|[-_:.]\\d)";
/* Anywhere in a name whose date has no clock. */
static const char STRAY_CLOCK[] =
    "(?<!\\d)" H24 "(?:([-.])" M60 "\\1|:)" M60 "(?!\\d)|(?<![A-Za-z])T" H24 M60 M60 "(?!\\d)";

typedef struct {
    const char *name;
    int position;
    int *part;          /* if not NULL, HOUR_OR_PART is taken for a part, whose number goes here */
    GHashTable *pieces; /* the text of each named group that has matched */
} Reading;

static const char *piece(const Reading *reading, const char *group, const char *otherwise) {
    const char *text = g_hash_table_lookup(reading->pieces, group);
    return text != NULL ? text : otherwise;
}

static bool has(const Reading *reading, const char *group) {
    return g_hash_table_contains(reading->pieces, group);
}

/* Compiling takes far longer than matching, so each pattern is kept, under its address. */
static const GRegex *compiled(const char *pattern) {
    static GMutex lock;
    static GHashTable *kept;
    g_mutex_lock(&lock);
    kept = kept != NULL ? kept : g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(kept, pattern);
    if (regex == NULL) {
        regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_hash_table_insert(kept, (void *)pattern, regex);
    }
    g_mutex_unlock(&lock);
    return regex;
}

/* NULL unless the pattern, a constant, matches at the position. */
static GMatchInfo *match_here(const Reading *reading, const char *pattern) {
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(compiled(pattern), reading->name, -1, reading->position,
                              G_REGEX_MATCH_ANCHORED, &match, NULL)
               ? g_steal_pointer(&match)
               : NULL;
}

static bool sees(const Reading *reading, const char *pattern) {
    g_autoptr(GMatchInfo) match = match_here(reading, pattern);
    return match != NULL;
}

static bool sees_any(const Reading *reading, const char *const *patterns) {
    while (*patterns != NULL && !sees(reading, *patterns)) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool take(Reading *reading, const char *pattern) {
    static const char *const GROUPS[] = {"year",   "month",  "day",          "hour",
                                         "minute", "second", "fraction",     "half",
                                         "sign",   "east",   "east_minutes", "part"};
    g_autoptr(GMatchInfo) match = match_here(reading, pattern);
    for (size_t i = 0; match != NULL && i < G_N_ELEMENTS(GROUPS); i++) {
        g_autofree char *text = g_match_info_fetch_named(match, GROUPS[i]);
        if (text != NULL && text[0] != '\0') {
            g_hash_table_insert(reading->pieces, (char *)GROUPS[i], g_steal_pointer(&text));
        }
    }
    return match != NULL && g_match_info_fetch_pos(match, 0, NULL, &reading->position);
}

static bool take_any(Reading *reading, const char *const *patterns) {
    while (*patterns != NULL && !take(reading, *patterns)) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool doubts(const Reading *reading, const char *const *patterns) {
    return !sees(reading, NEXT_DATE) && sees_any(reading, patterns);
}

/* Each of these takes what it is sure of, and returns false if that may not be all. */
static bool finish_clock(Reading *reading) {
    if (!has(reading, "second")) {
        return !doubts(reading, has(reading, "minute") ? DOUBTS_AFTER_MINUTE : DOUBTS_AFTER_HOUR);
    }
    return has(reading, "fraction") || sees(reading, NEXT_DATE) || take_any(reading, FRACTIONS) ||
           !doubts(reading, DOUBTS_AFTER_SECOND);
}

static bool take_ending(Reading *reading, bool has_t, bool *has_zone) {
    if (!finish_clock(reading)) {
        return false;
    }
    take(reading, HALF_DAY);
    *has_zone = take_any(reading, ZONES) || (has_t && take(reading, WEST));
    if (*has_zone) {
        return !sees(reading, "\\+\\d");
    }
    return !doubts(reading, DOUBTS_OF_ZONE) && !(has_t && doubts(reading, DOUBTS_AFTER_T));
}

/* On the 24-hour clock, or -1. */
static int hour_of(const Reading *reading) {
    int hour = (int)g_ascii_strtoll(piece(reading, "hour", "0"), NULL, 10);
    if (!has(reading, "half")) {
        return hour;
    }
    if (g_ascii_tolower(*piece(reading, "half", "")) == 'p') {
        return hour > 0 ? hour % 12 + 12 : -1;
    }
    return hour <= 12 ? hour % 12 : -1;
}

static bool to_time(const Reading *reading, GTimeZone *zone, VvTime *time) {
    g_autofree char *text = g_strdup_printf(
        "%s%s%sT%02d%s%s.%s%s%s%s", piece(reading, "year", ""), piece(reading, "month", ""),
        piece(reading, "day", ""), hour_of(reading), piece(reading, "minute", "00"),
        piece(reading, "second", "00"), piece(reading, "fraction", "0"), piece(reading, "sign", ""),
        piece(reading, "east", ""), piece(reading, "east_minutes", ""));
    return vv_time_parse(text, strlen(text), zone, time);
}

/* Its ten digits must not be the Unix time of about that day. */
static bool read_dms_time(const Reading *reading, GTimeZone *zone, VvTime *time) {
    const VvTime as_unix =
        g_ascii_strtoll(strchr(reading->name, '-') + 1, NULL, 10) * G_USEC_PER_SEC;
    return to_time(reading, zone, time) && ABS(*time - as_unix) > 2 * VV_DAY;
}

/* `reading` stands after a date. Gives VV_NO_TIME where that is only the start of a
 * longer number. */
static bool read_time(Reading *reading, GTimeZone *zone, VvTime *time) {
    bool has_t = sees(reading, "[-_ ]?[Tt]");
    bool has_zone = false;
    *time = VV_NO_TIME;
    if (take(reading, DMS_CLOCK)) {
        return read_dms_time(reading, zone, time);
    }
    if (!sees(reading, NEXT_DATE) && take_any(reading, CLOCKS)) {
        return take_ending(reading, has_t, &has_zone) &&
               to_time(reading, has_zone ? NULL : zone, time);
    }
    if (reading->part != NULL && !sees(reading, NEXT_DATE) && take(reading, HOUR_OR_PART)) {
        *reading->part = (int)g_ascii_strtoll(piece(reading, "part", ""), NULL, 10);
        return to_time(reading, zone, time);
    }
    return sees(reading, "\\d") ||
           (!doubts(reading, DOUBTS_AFTER_DATE) && to_time(reading, zone, time));
}

static bool has_stray_clock(const char *name) {
    g_autofree char *rest = g_regex_replace_literal(compiled(DATE), name, -1, 0, "/", 0, NULL);
    return g_regex_match(compiled(STRAY_CLOCK), rest, 0, NULL);
}

static bool read_name(const char *path, GTimeZone *zone, int *part, VvTime *time) {
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GHashTable) pieces = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Reading reading = {.name = name, .pieces = pieces};
    reading.part = part;
    VvTime found = VV_NO_TIME;
    bool has_clock = false;
    for (; take(&reading, "(?s).*?" DATE); g_hash_table_remove_all(pieces)) {
        VvTime next = VV_NO_TIME;
        if (!read_time(&reading, zone, &next) ||
            (found != VV_NO_TIME && next != VV_NO_TIME && found != next)) {
            return false;
        }
        found = next != VV_NO_TIME ? next : found;
        has_clock = has_clock || has(&reading, "hour");
    }
    if (found == VV_NO_TIME || (!has_clock && has_stray_clock(name))) {
        return false;
    }
    *time = found;
    return true;
}

bool vv_time_in_name(const char *path, GTimeZone *zone, VvTime *time) {
    return read_name(path, zone, NULL, time);
}

bool vv_time_in_name_of_part(const char *path, GTimeZone *zone, int *part, VvTime *time) {
    *part = -1;
    return read_name(path, zone, part, time);
}
