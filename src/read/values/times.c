/* The times that dates.c does not read: counts since 1970, and those finer than a microsecond. */
#include "read/values/parsers.h"

enum { MICRO_DIGITS = 6, LONGEST_TIME = 100, EPOCH_SCALE = 12 };

const char vv_finer_time[] = "has digits below the microsecond";

/* The cell without them, in `room`. It has no text if there are none. */
static VvSlice without_finer_digits(VvSlice cell, char *room) {
    for (VvSlice rest = cell; rest.length > MICRO_DIGITS && cell.length <= LONGEST_TIME;) {
        const bool is_mark = rest.text[0] == '.' || rest.text[0] == ',';
        vv_skip(&rest, 1);
        const VvSlice digits = is_mark ? vv_take_digits(&rest) : (VvSlice){0};
        if (digits.length > MICRO_DIGITS) {
            const size_t kept = (size_t)(digits.text - cell.text) + MICRO_DIGITS;
            memcpy(room, cell.text, kept);
            memcpy(room + kept, rest.text, rest.length);
            return (VvSlice){room, kept + rest.length};
        }
    }
    return (VvSlice){0};
}

/* Cutting moves a time towards the past, also before 1970. */
static const char *fit_micros(VvUnscaled scaled, const VvConverter *converter, VvValue *value) {
    const int64_t one = INT64_C(1000000000000); /* ten to the power of EPOCH_SCALE */
    const VvUnscaled micros = scaled / one - (scaled % one < 0);
    if (micros < INT64_MIN || micros > INT64_MAX || !vv_time_in_range((VvTime)micros)) {
        return "is not within the years 1 to 9999, in the unit of the column's format";
    }
    if (scaled % one != 0 && !converter->cuts_finer_times) {
        return vv_finer_time;
    }
    const bool is_date = converter->type.kind == VARVE_DATE;
    value->integer = (int64_t)(is_date ? micros / VV_DAY : micros);
    return is_date && micros % VV_DAY != 0 ? "has a time of day, which a date would lose" : NULL;
}

static const char *read_fine_time(VvSlice cell, const VvConverter *converter,
                                  const VvSpelling *spelling, VvValue *value, VvClue *clue) {
    char room[LONGEST_TIME];
    if (converter->cuts_finer_times) {
        const VvSlice cut = without_finer_digits(cell, room);
        return vv_read_written_time(cut.text != NULL ? cut : cell, converter, spelling, value,
                                    clue);
    }
    const char *fault = vv_read_written_time(cell, converter, spelling, value, clue);
    const VvSlice cut = fault != NULL ? without_finer_digits(cell, room) : (VvSlice){0};
    VvClue unused = {0};
    return cut.text != NULL &&
                   (vv_read_written_time(cut, converter, spelling, value, &unused) == NULL ||
                    unused.is_ambiguous)
               ? vv_finer_time
               : fault;
}

/* A time that is written out cannot contradict the format, and is taken too. */
static const char *read_epoch(VvSlice cell, const VvConverter *converter, int unit, VvValue *value,
                              VvClue *clue) {
    static const VvType COUNT = {VARVE_DECIMAL, 31, EPOCH_SCALE};
    VvValue count;
    VvClue of_count = {0};
    if (vv_read_number(cell, COUNT, &(VvSpelling){.reading = VV_DECIMAL_POINT}, &count,
                       &of_count) == NULL &&
        of_count.currency == 0) {
        clue->may_be_shortened = of_count.may_be_shortened;
        return fit_micros(count.unscaled * unit, converter, value);
    }
    const char *fault = read_fine_time(cell, converter, &(VvSpelling){0}, value, &(VvClue){0});
    return fault == NULL || fault == vv_finer_time ? fault : VV_NOT_IN_FORMAT;
}

const char *vv_read_time(VvSlice cell, const VvConverter *converter, const VvSpelling *spelling,
                         VvValue *value, VvClue *clue) {
    return spelling->epoch_unit != 0
               ? read_epoch(cell, converter, spelling->epoch_unit, value, clue)
               : read_fine_time(cell, converter, spelling, value, clue);
}
