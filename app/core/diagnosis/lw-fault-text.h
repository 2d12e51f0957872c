#pragma once

#include "core/diagnosis/lw-fault-history.h"
#include "core/diagnosis/lw-origin.h"

/* "thread (37,0,0) wrote 4 bytes at 0x7ff4a9e00200, 256 GiB past `out`". At least one faulting
 * thread must be known. */
char *lw_fault_describe_threads (const LwFault *self,
                                 const LwAccessAnalysis *analysis,
                                 const LwCandidateWarp *reported,
                                 const LwOrigin *origin,
                                 const LwFaultHistory *history);
/* What can be said where no faulting thread is known. */
char *lw_fault_describe_unknown (const LwFault *self,
                                 const LwAccessAnalysis *analysis,
                                 const LwOrigin *origin,
                                 const LwFaultHistory *history);
/* Why the list of threads may be incomplete; NULL if it is complete. */
char *lw_fault_describe_caveat (guint n_not_examined, guint n_elsewhere);
/* Which threads faulted, or why that is not known. */
char *lw_fault_dup_explanation (const LwFault *self);
char *lw_warp_fault_describe (const LwWarpFault *self);
/* What the warps at the fault have in common, where their memory is not in the dump. */
char *lw_fault_describe_range (const LwAccessAnalysis *analysis,
                               const LwAddressRange *range,
                               guint n_resident);
/* "and 12 more warps", for the rest of a list that shows only its first. */
char *lw_fault_describe_rest (guint n_warps);

#define LW_MAX_LISTED_WARPS 256
