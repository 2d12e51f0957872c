#pragma once

#include "agent/lw-agent-spawn.h"
#include "core/base/lw-child.h"

/* Every program that Lanewise starts for itself is found and started here. A folder that is only
 * open, or that Lanewise was started in, may be a stranger's, so nothing is loaded from it. */

/* How to start one process, on any machine. The machine's prefix is taken out of all that it gets.
 * Standard streams that it is not given are /dev/null. */
typedef struct
{
  LwMachine *machine;
  GStrv environment;
  char *folder;
  LwSpawnOptions options;
  int orphan_signal; /* for when Lanewise or the connection is gone; 0 for none */
  char *terminal;    /* a device of ours, which it can use as lw_child_get_terminal() */
  char *leftovers;   /* on another machine, as LW_SPAWN_LEFTOVERS */

  /*< private >*/
  GArray *descriptors;
  GArray *channels; /* the child's ends */
  GString *channel_kinds;
  int failure;
} LwSpawn;

/* For lw_spawn_add_socket(). */
#define LW_SPAWN_STANDARD_STREAMS (-1)

/* A tool starts in the root folder. Its search paths have absolute entries only, so they stay
 * harmless when it moves to the folder of a program that is run. */
LwSpawn *lw_spawn_new (LwMachine *machine);
/* The same, for one that leads a session on the device @terminal, which may be NULL, and that ends
 * with Lanewise. */
LwSpawn *lw_spawn_new_on_terminal (LwMachine *machine, const char *terminal);
void lw_spawn_free (LwSpawn *self);
const char *lw_spawn_getenv (LwSpawn *self, const char *name);
/* A @value of NULL removes it. */
void lw_spawn_setenv (LwSpawn *self, const char *name, const char *value);

/* These two return our end, which the caller closes. After a failure that is -1, and the start
 * fails. All that goes to the first of them has come when the child is seen to end. */
int lw_spawn_add_socket (LwSpawn *self, int as);
/* For its standard output. */
int lw_spawn_add_pipe (LwSpawn *self, gboolean with_errors);
/* A file of its machine, to read. */
void lw_spawn_add_file (LwSpawn *self, int as, const char *path);
/* The descriptor @fd of the process @pid of its machine; with 0, of the agent. */
void lw_spawn_add_stream (LwSpawn *self, int as, int pid, int fd);
/* Call it once. On another machine it blocks for a round trip. */
LwChild *lw_spawn_start (LwSpawn *self, const char *const *argv, GError **error);

/* The absolute path of a program of @machine, or NULL. A @name without a slash is looked up in the
 * absolute entries of PATH. */
char *lw_spawn_find_program_on (LwMachine *machine, const char *name);

/* These are for tools that only ever run on this machine. */
char *lw_spawn_find_program (const char *name);
GSubprocessLauncher *lw_spawn_new_launcher (GSubprocessFlags flags);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSpawn, lw_spawn_free)
