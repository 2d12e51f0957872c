#pragma once

#include "core/via/lw-via.h"

/* The commands that a session has debugged behind, each with its connection.
 *
 * Signals:
 *   added (LwVia *) */
#define LW_TYPE_VIAS (lw_vias_get_type ())
G_DECLARE_FINAL_TYPE (LwVias, lw_vias, LW, VIAS, GObject)

LwVias *lw_vias_new (LwLog *log);
/* One is made if there is none yet. NULL if @command is. */
LwVia *lw_vias_get (LwVias *self, const char *command);
/* NULL if @machine, which may be NULL, is behind none of them. */
LwVia *lw_vias_find (LwVias *self, LwMachine *machine);

/* The one that the user has named for the session, by --via or the dialog. It wins over a
 * configuration's, and needs no approval. These may be NULL. */
void lw_vias_choose (LwVias *self, const char *command);
LwVia *lw_vias_get_chosen (LwVias *self);
LwMachine *lw_vias_get_chosen_machine (LwVias *self);

/* Whether one is chosen, connected or connecting. */
gboolean lw_vias_is_in_use (LwVias *self);
/* Ends the attempts; with @ends_all, also the connections. */
void lw_vias_disconnect (LwVias *self, gboolean ends_all);
/* Ends them all, and runs the main loop until their commands have exited. */
void lw_vias_finish (LwVias *self);
