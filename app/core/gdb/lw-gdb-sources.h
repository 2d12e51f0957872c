#pragma once

#include "core/gdb/lw-backend.h"

/* A breakpoint then binds in a file that was compiled through a symbolic link of another name.
 * It costs a look at every source file, for each breakpoint, whenever a library loads. */
void lw_gdb_follow_source_links (LwBackend *backend);
/* For a file that is gone, the debugger takes any of the same name that it finds, both in frames
 * and for breakpoints. After this it names files as they were compiled, but no longer resolves
 * their symbolic links. */
void lw_gdb_stop_finding_sources (LwBackend *backend);
