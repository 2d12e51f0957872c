#pragma once

#include "core/diagnosis/lw-suspects.h"

char *
lw_fault_describe_culprits (const LwFault *self, const LwTrial *trial, const LwSuspect *reported);
char *lw_fault_describe_doubt (guint n_not_examined, guint n_elsewhere);
char *lw_fault_describe_place (const LwFault *self);
char *lw_fault_dup_explanation (const LwFault *self);
char *lw_warp_fault_describe (const LwWarpFault *self);
