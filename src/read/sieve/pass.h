/* Splits a CSV file into records and prints them, on all cores.
 *
 * A thread cannot know whether its stretch of the file starts inside quotes. It guesses that it
 * does not. The guess is checked against where the stretch before it ended, and a wrong one is done
 * again. So the records are exactly those that one splitter finds from the top. */
#ifndef VV_READ_SIEVE_PASS_H
#define VV_READ_SIEVE_PASS_H

#include "read/csv/splitter.h"
#include "read/sieve/roll.h"

/* Some records. Lines are those of the spans plus `first_line`. */
typedef struct {
    const VvCsvBlock *block;
    int64_t first_line;
    int64_t bytes_done; /* of the file, with these */
    const VvPrint *prints;
    const uint32_t *ids; /* from the roll, if there is one */
} VvPrinted;

typedef struct {
    const VvPartLayout *part; /* with its printer */
    const VvRoll *roll;       /* or NULL */
    size_t stretch_bytes;
    /* Called in the file's order, by one thread at a time. False stops the pass. */
    bool (*take)(void *context, const VvPrinted *printed);
    void *context;
} VvSievePass;

/* False if it was stopped or interrupted, or if the file is one that a reading refuses. */
bool vv_sieve_pass(const VvSievePass *pass);

#endif
