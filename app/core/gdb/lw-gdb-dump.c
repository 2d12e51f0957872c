#include "core/gdb/lw-gdb-dump.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-launch.h"

LwStop *
lw_gdb_open_dump (LwJob *job, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  const LwMiReply *reply =
      lw_batch_add (batch, "-target-select cudacore /proc/self/fd/%d", LW_GDB_DUMP_FD);

  if (!lw_batch_run (batch, error))
    return NULL;

  if (reply->error != NULL)
    {
      if (strstr (reply->error, "ABI version") != NULL ||
          strstr (reply->error, "'ident' verification") != NULL ||
          strstr (reply->error, "nsupported") != NULL)
        lw_fail (error, LW_ERROR_FAILED,
                 _ ("The debugger is too old for this dump (%s). Use a cuda-gdb at least as new as "
                    "the driver that wrote it."),
                 reply->error);
      else
        lw_fail (error, LW_ERROR_FAILED,
                 _ ("The debugger cannot read the dump (%s). Copy or record it again."),
                 reply->error);
      return NULL;
    }

  return lw_gdb_find_first_stop (job, LW_STOP_DUMP);
}
