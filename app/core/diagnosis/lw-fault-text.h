#pragma once

#include "core/diagnosis/lw-candidate-warps.h"

char *lw_fault_describe_faulting (const LwFault *self,
                                  const LwAccessAnalysis *analysis,
                                  const LwCandidateWarp *reported);
char *lw_fault_describe_doubt (guint n_not_examined, guint n_elsewhere);
char *lw_fault_dup_explanation (const LwFault *self);
char *lw_warp_fault_describe (const LwWarpFault *self);
