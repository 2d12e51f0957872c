#pragma once

#include "core/base/lw-json.h"
#include "core/base/lw-log.h"

/* The file in the user's own folder that holds what was set up around one project or program.
 * Until it is read, the state is only in memory. */
typedef struct _LwProjectState LwProjectState;

LwProjectState *lw_project_state_new (LwLog *log);
void lw_project_state_free (LwProjectState *self);
gboolean lw_project_state_read (LwProjectState *self, const char *owner, GError **error);
JsonObject *lw_project_state_get_root (LwProjectState *self);
void lw_project_state_set_aside (LwProjectState *self, const char *key);
void lw_project_state_start_saving (LwProjectState *self);
gboolean lw_project_state_finish_saving (LwProjectState *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwProjectState, lw_project_state_free)
