#pragma once

#include "core/report/lw-kernel-places.h"

typedef enum
{
  LW_SUMMARY_JSON = 1 << 0,
  LW_SUMMARY_KERNELS = 1 << 1,
} LwSummaryParts;

/* What is kept of the diagnosis of one dump, once its debugger has gone. It never changes. */
typedef struct
{
  const char *exception;  /* interned; NULL if there is none */
  const char *fault_name; /* the same, or that of a finding of the Memory Checker */
  GPtrArray *kernels; /* of LwKernelPlaces, that of the diagnosis first. After a fault, it alone */

  char *answer;   /* the lines that follow the title in @text; may be NULL */
  char *text;     /* the report of this dump alone */
  JsonNode *json; /* the same; NULL unless it was asked for */
} LwDumpSummary;

/* Opens the dump in @inferior, which has the addins of a session's, and closes it again. May wait,
 * so only a fiber may call it. */
LwDumpSummary *lw_dump_summary_read (LwInferior *inferior,
                                     const char *path,
                                     LwSummaryParts parts,
                                     GCancellable *cancellable,
                                     GError **error);
LwDumpSummary *lw_dump_summary_ref (LwDumpSummary *self);
void lw_dump_summary_unref (LwDumpSummary *self);
/* @with_sizes, it is the same for dumps that agree. */
char *lw_dump_summary_dup_key (const LwDumpSummary *self, gboolean with_sizes);

#define lw_dump_summary_get_kernel(self, index)                                                    \
  ((const LwKernelPlaces *) g_ptr_array_index ((self)->kernels, index))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwDumpSummary, lw_dump_summary_unref)
