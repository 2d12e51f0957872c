#pragma once

#include "core/checker/lw-check.h"
#include "core/checker/lw-finding.h"
#include "core/checker/lw-gpu-store.h"
#include "core/inferior/lw-inferior.h"
#include "core/run/lw-destination.h"

/* The way to a @store of @finding, which notices if the run goes differently. @range_start is where
 * the range of @check was during the search. Fails if the debugger cannot get there. */
LwDestination *lw_store_destination_new (LwInferior *inferior,
                                         LwFinding *finding,
                                         LwGpuStore *store,
                                         const LwCheck *check,
                                         guint64 range_start,
                                         GError **error);
