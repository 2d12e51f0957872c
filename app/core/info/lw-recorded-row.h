#pragma once

#include "core/info/lw-info-row.h"
#include "core/recording/lw-recording.h"

/* What a row has on the pages that come from the recorder. It borrows from a recording. */
struct _LwRecordedRow
{
  LwRecordedList list;
  gconstpointer thing; /* of that list */
  guint64 number;
  const LwInvocation *invocation; /* of a launch; for a graph's, that of one node */
  const char *stack;              /* the lines of its frames */
  LwHostStack *second_stack;      /* of a free, or of a capture */
  LwSourceLine second_source;
  const char *name;         /* of the kernel, or of the module's file */
  const char *const *types; /* of the kernel's parameters; NULL if its name does not tell */
  guint n_launches;
  guint n_functions;
  char *arguments; /* made when it is first wanted */
};

LwCellValue lw_recorded_row_get (LwRecordedRow *self, LwInfoField field, LwCellBuffer *buffer);
/* The frames behind a column of locations, one a line; NULL for another column. */
char *lw_recorded_row_dup_stack (const LwRecordedRow *self, LwInfoField field);
