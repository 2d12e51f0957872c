#pragma once

#include "core/search/lw-spot.h"
#include "core/session/lw-session.h"

#define LW_NAVIGATOR_MAX_RESULTS 200

/* Finds definitions and symbols: through clangd, and where that is missing or has no answer, in the
 * debug information of the session's target, which need not run. It starts and reads nothing until
 * it is asked. */
#define LW_TYPE_NAVIGATOR (lw_navigator_get_type ())
G_DECLARE_FINAL_TYPE (LwNavigator, lw_navigator, LW, NAVIGATOR, GObject)

/* If it is not interactive, it keeps no index, and waits for the whole of one. */
LwNavigator *lw_navigator_new (LwSession *session, gboolean is_interactive);
/* Ends clangd, and cancels what is being looked for. */
void lw_navigator_reset (LwNavigator *self);
/* The same for all that is asked later, too. */
void lw_navigator_close (LwNavigator *self);
gboolean lw_navigator_is_busy (LwNavigator *self);

/* Only a fiber may call these. Each cancels the question before it, and returns a new array of
 * LwSpots, the likeliest first. Finding none is an error. @unsaved is as for lw_source_dup_text().
 */
GPtrArray *
lw_navigator_find_definitions (LwNavigator *self, LwSpot *use, GHashTable *unsaved, GError **error);
/* They are labelled with their names. */
GPtrArray *lw_navigator_find_symbols (
    LwNavigator *self, const char *query, guint limit, GHashTable *unsaved, GError **error);
