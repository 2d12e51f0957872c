#pragma once

#include "core/search/lw-spot.h"

#define LW_TRAIL_MAX_SPOTS 50

/* Where the user has jumped from, for Back and Forward. Zeroed, it is empty. */
typedef struct
{
  GQueue back; /* of LwSpots, the nearest first */
  GQueue forward;
} LwTrail;

void lw_trail_clear (LwTrail *self);
/* The user jumps away from @here. */
void lw_trail_leave (LwTrail *self, LwSpot *here);
/* Where to go from @here, which may be NULL. Files that are gone are passed over. The caller unrefs
 * it; NULL at the trail's end. */
LwSpot *lw_trail_step (LwTrail *self, LwSpot *here, gboolean is_forward);
