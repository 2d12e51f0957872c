#pragma once

#include "core/session/lw-greeting.h"
#include "core/system/lw-target.h"

/* One run of a target's launcher, on the target's machine: see agent/lw-rendezvous.h. It keeps
 * itself alive until it has ended. Nothing here waits.
 *
 * Signals:
 *   arrived (LwRankArrival *)        a rank has connected; the handler adopts it or runs it
 *   ended (int, const char *)    its exit status, and the last that it wrote to standard error */
#define LW_TYPE_LAUNCHER (lw_launcher_get_type ())
G_DECLARE_FINAL_TYPE (LwLauncher, lw_launcher, LW, LAUNCHER, GObject)

typedef struct
{
  LwGreeting *greeting; /* the handler may take it */

  /*< private >*/
  int connection;
} LwRankArrival;

/* @terminal may be NULL. */
LwLauncher *lw_launcher_start (const LwTarget *target, const char *terminal, GError **error);
/* Has it end the job. It is killed if that takes too long. */
void lw_launcher_stop (LwLauncher *self);
/* Makes the rank a machine, which is detached at the latest when the launcher ends. Returns a
 * reference. */
LwMachine *lw_launcher_adopt (LwLauncher *self, LwRankArrival *arrival);
/* Has the rank become the program of @target, with no debugger. */
void lw_arrival_run (LwRankArrival *self, const LwTarget *target);

/* The gist of a launcher's @errors in one line, which may be empty. If they @may_be_output of the
 * program, only what calls itself an error counts. */
char *lw_launcher_find_cause (const char *errors, gboolean may_be_output);
