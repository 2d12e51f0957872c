#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"

/* Which batches can be sent again at another stop, and what they become there. */

typedef struct
{
  LwFocus thread;
  guint64 pc;
} LwRepeatPlace;

typedef struct
{
  LwBackend *backend;
  LwRepeatPlace from;
  LwRepeatPlace to;
  GHashTable *handles; /* the new name of each variable object */
} LwTranslation;

/* It is to see every batch of a stop. @raw is a set of strings, in which it keeps the variable
 * objects whose children have changed since they were made. */
gboolean lw_repeat_is_possible (const LwBatch *batch, GHashTable *raw);
/* The same for batches that can have each other's replies. */
char *lw_repeat_dup_key (const LwBatch *batch);
/* The name of the variable object that @batch makes, or NULL. */
char *lw_repeat_dup_made_handle (const LwBatch *batch);
/* It has no job. Without a @translation it is a copy. NULL if it is about a variable object that
 * has not been made again. */
LwBatch *lw_repeat_make_batch (const LwBatch *batch, LwTranslation *translation);
