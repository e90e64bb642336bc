/* How the sieve fingerprints the records of one file. */
#ifndef VV_READ_SIEVE_FINGERPRINT_H
#define VV_READ_SIEVE_FINGERPRINT_H

#include "read/sieve/sieve.h"

struct VvFingerprinter {
    uint64_t seed;
    unsigned char secret[192]; /* XXH3 would derive it from the seed for each long record */
    size_t width;
    GArray *heeded;   /* int: the fields that have a say; NULL if all have */
    int time_slot;    /* of the row's own time, or -1 */
    VvTime stated_at; /* a row's own time must lie before it */
};

/* For one file of the layout, before any of its rows are validated. */
VvFingerprinter *vv_fingerprinter_new(const VvLayout *layout, const VvPartLayout *part,
                                      const VvSieveTerms *given);
void vv_fingerprinter_free(VvFingerprinter *fingerprinter);
/* Unless it has `heeded`, this needs no more than the bytes. */
void vv_fingerprint_block(const VvFingerprinter *fingerprinter, const VvBlock *block,
                          VvFingerprint *fingerprints);
/* The record must be valid text, and `scratch` belongs to the calling thread. */
VvFingerprint vv_fingerprint_record(const VvFingerprinter *fingerprinter, const VvRecord *record,
                                    GString *scratch);

#endif
