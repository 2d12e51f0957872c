#pragma once

#include "core/checker/lw-check.h"
#include "core/checker/lw-store-log.h"
#include "core/checker/lw-store-sites.h"

/* A new array of LwFinding, one for each kernel and line. It gives the stores of @log their types,
 * and drops those that only look like what @check is after. */
GPtrArray *lw_store_log_list_findings (LwStoreLog *log, LwStoreSites *sites, const LwCheck *check);

/* "root", for the linker's name of a kernel, which may be NULL. */
char *lw_kernel_dup_name (const char *symbol);
