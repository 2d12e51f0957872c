/* How the debugger names source files. These hold at once, also while the program runs. */

#include "core/gdb/lw-gdb-sources.h"

#include "core/gdb/lw-backend-private.h"

void
lw_gdb_follow_source_links (LwBackend *backend)
{
  lw_mi_process_send (lw_backend_get_process (backend), "-gdb-set basenames-may-differ on", NULL,
                      NULL);
}

void
lw_gdb_stop_finding_sources (LwBackend *backend)
{
  LwMiProcess *process = lw_backend_get_process (backend);

  lw_mi_process_send (process, "-gdb-set source open off", NULL, NULL);
  /* Without arguments, this only makes it forget what it has found. */
  lw_mi_process_send (process, "-environment-directory", NULL, NULL);
}
