#pragma once

#include "core/info/lw-info-page.h"
#include "core/info/lw-recorded-row.h"

/* The rows of one page that comes from the recorder, with all that they borrow from. */
typedef struct _LwRecordedRows LwRecordedRows;

/* Never NULL: without a recording there are no rows, and the notice says why. May wait. */
LwRecordedRows *lw_recorded_rows_read (LwInferior *inferior, LwInfoPage page);
void lw_recorded_rows_free (LwRecordedRows *self);

/* Appends LwInfoRows, which last as long as @self. */
void lw_recorded_rows_list (LwRecordedRows *self, GArray *rows);
/* What is missing from them, or NULL. */
const char *lw_recorded_rows_get_notice (LwRecordedRows *self);
gboolean lw_recorded_rows_have_graphs (LwRecordedRows *self);
/* The filter that keeps the launches of @row, or a module's functions. */
char *lw_recorded_rows_build_link (const LwInfoRow *row);
/* "(float *) 0x7f…,1024" for a live allocation, else NULL. The type is that of the latest kernel
 * parameter that pointed into it, or else a byte. */
char *lw_recorded_rows_dup_expression (LwRecordedRows *self, const LwInfoRow *row);
