/* Splits a CSV file into records and fingerprints them, on all cores.
 *
 * A thread cannot know whether its stretch of the file starts inside quotes. It guesses that it
 * does not. The guess is checked against where the stretch before it ended, and a wrong one is done
 * again. So the records are exactly those that one splitter finds from the top. */
#ifndef VV_READ_SIEVE_PASS_H
#define VV_READ_SIEVE_PASS_H

#include "read/formats/csv/csv.h"
#include "read/sieve/roll.h"

struct VvFingerprinter {
    uint64_t seed;
    size_t width;
    bool *is_left_out; /* by field; NULL if none is, and then no cells are needed */
};

/* For one CSV file of the layout, before any of its rows are validated. */
VvFingerprinter *vv_fingerprinter_new(const VvLayout *layout, const VvPartLayout *part,
                                      const VvTable *table, uint64_t seed);
void vv_fingerprinter_free(VvFingerprinter *fingerprinter);
VvFingerprint vv_fingerprint_bytes(const VvFingerprinter *fingerprinter, VvSlice raw);

/* Some records. Lines are those of the spans plus `first_line`. */
typedef struct {
    const VvCsvBlock *block;
    int64_t first_line;
    int64_t bytes_done; /* of the file, with these */
    const VvFingerprint *fingerprints;
    const uint32_t *ids; /* from the roll, if there is one */
} VvFingerprinted;

typedef struct {
    const VvPartLayout *part; /* with its fingerprinter */
    const VvRoll *roll;       /* or NULL */
    size_t stretch_bytes;
    /* Called in the file's order, by one thread at a time. False stops the pass. */
    bool (*take)(void *context, const VvFingerprinted *fingerprinted);
    void *context;
} VvSievePass;

/* False if it was stopped or interrupted, or if the file is one that a reading refuses. */
bool vv_sieve_pass(const VvSievePass *pass);

#endif
