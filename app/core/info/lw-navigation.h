#pragma once

#include "core/session/lw-session.h"

gboolean lw_focus_parse (const char *text, const LwView *view, LwFocus *focus, GError **error);
gboolean lw_session_focus_text (LwSession *session, const char *text, GError **error);
void lw_session_focus_next_warp (LwSession *session, gboolean backwards);
void lw_session_focus_kernel (LwSession *session, int id);
