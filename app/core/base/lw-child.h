#pragma once

#include <sys/wait.h>

#include "core/base/lw-machine.h"

/* A process that lw_spawn_start() has started, on any machine. */
#define LW_TYPE_CHILD (lw_child_get_type ())
G_DECLARE_FINAL_TYPE (LwChild, lw_child, LW, CHILD, GObject)

/* Call it once. A child whose machine is lost ends as if by SIGHUP. */
void lw_child_wait_async (LwChild *self,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer data);
/* FALSE if it was cancelled. */
gboolean lw_child_wait_finish (LwChild *self, GAsyncResult *result);
/* For the macros of waitpid(), once the wait has finished. */
int lw_child_get_status (LwChild *self);
/* On its machine; 0 once it has ended. */
int lw_child_get_pid (LwChild *self);
LwMachine *lw_child_get_machine (LwChild *self);
/* The native path of the device that stands for the terminal of its LwSpawn, and that has
 * been brought in line with it; or NULL. */
const char *lw_child_get_terminal (LwChild *self);
/* These do not wait. The group can outlive the child, which leads it. */
void lw_child_signal (LwChild *self, int signal_number);
void lw_child_signal_group (LwChild *self, int signal_number);

/* For lw-spawn.c. These take @process, and @requests and @link, which may be NULL. */
LwChild *lw_child_new_local (GSubprocess *process, const char *terminal);
LwChild *lw_child_new_far (LwMachine *machine, int pid, int requests, gpointer link);
