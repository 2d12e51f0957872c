#pragma once

#include "core/base/lw-far-files.h"

/* Has the paths with a prefix lead to @machine. Returns the name in it, which is much like @name.
 */
char *lw_path_mount (const char *name, LwMachine *machine);
void lw_path_unmount (const char *name);
/* Empty if it has none. */
const char *lw_machine_get_prefix (LwMachine *self);

/* These are not for the machine that Lanewise runs on. */

/* Takes @fds, one for each LwChannelKind in @kinds. */
void lw_machine_open_channels (LwMachine *self, const char *kinds, const int *fds);
/* Sends a request whose reply is of no interest. Does not wait. */
void lw_machine_tell (LwMachine *self, const LwMessage *request);
/* The native path of the agent's private folder. */
const char *lw_machine_get_scratch (LwMachine *self);
LwFarFiles *lw_machine_get_files (LwMachine *self);
