#pragma once

#include "core/checker/lw-gpu-store.h"

/* Reads what the patch's library has written in one process. patch/lw-patch.h has the format. */

/* Those after it are not read. */
#define LW_STORE_LOG_MAX_STORES 500000

/* The host has copied to the range, or has set it. */
typedef struct
{
  gboolean is_fill;
  guint n_launches; /* before it */
} LwTransfer;

typedef struct
{
  GPtrArray *stores; /* of LwGpuStore. The element of each is a type that it may be a NaN of */
  GArray *transfers; /* of LwTransfer */
  guint n_launches;
  guint unseen_launch; /* the first of a kernel whose stores the patch does not see, or 0 */
  char *unseen_kernel;
  guint64 range_start; /* 0 unless the range has been allocated */
  gboolean has_lost;   /* some stores */
  char *complaint;     /* the first of the library's errors; may be NULL */
  char *damage;        /* why it was not read to its end; else NULL */
} LwStoreLog;

/* What comes before damage is kept. A last line that is still being written is no damage. */
LwStoreLog *lw_store_log_new (GBytes *bytes);
void lw_store_log_free (LwStoreLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwStoreLog, lw_store_log_free)
