/* Answers requests in turn, from any thread: each uses all cores anyway. A view makes several in a
 * row, so the lane holds the warehouse for a moment after each. */
#ifndef VV_WEB_LANE_H
#define VV_WEB_LANE_H

#include "web/routes.h"

typedef struct Lane Lane;

/* `options` are those of varve_open. It tries the warehouse, so that a wrong password is told now.
 */
Lane *lane_open(const char *const *options, VarveError *error);
Reply lane_answer(Lane *lane, const Request *request);
/* Interrupts the request that is under way, and refuses all later ones. */
void lane_drain(Lane *lane);
void lane_close(Lane *lane);

#endif
