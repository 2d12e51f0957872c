#pragma once

#include "core/sass/lw-flow.h"

/* The 64-bit word of an mbarrier, from sm_90 on. NVIDIA does not document it, so believe it only in
 * a kernel whose own code sets it up this way. */
typedef struct
{
  guint expected; /* arrivals in each phase */
  guint pending;  /* of those */
  int bytes;      /* still to come; negative if more have come than were announced */
  guint parity;   /* of the current phase */
} LwMbarrier;

/* FALSE if no initialised mbarrier holds @word. The parity is filled in all the same. */
gboolean lw_mbarrier_decode (guint64 word, LwMbarrier *state);
/* Whether each mbarrier that this function initialises gets a word that can be decoded. */
gboolean lw_mbarrier_check_layout (const GArray *code);
