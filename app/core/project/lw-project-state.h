#pragma once

#include "core/base/lw-json.h"
#include "core/base/lw-log.h"

/* The file in the user's own folder that holds what was set up around one project or program.
 * Until it is read, the state is only in memory. */
typedef struct _LwProjectState LwProjectState;

LwProjectState *lw_project_state_new (LwLog *log);
void lw_project_state_free (LwProjectState *self);
/* @owner is the path of the project or program. After a failure nothing is ever written. */
gboolean lw_project_state_read (LwProjectState *self, const char *owner, GError **error);
JsonObject *lw_project_state_get_root (LwProjectState *self);
/* Keeps the file as it is under another name, because the member @key makes no sense. The state
 * goes on without that member. */
void lw_project_state_set_aside (LwProjectState *self, const char *key);
/* Writes in a thread, as a busy disk or a network home would stall the window. It does nothing
 * unless the state has changed, so it may be called often, each time after the last has finished.
 */
void lw_project_state_start_saving (LwProjectState *self);
/* Waits for the write, if there is one. After a failure, the next start tries again. */
gboolean lw_project_state_finish_saving (LwProjectState *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwProjectState, lw_project_state_free)
