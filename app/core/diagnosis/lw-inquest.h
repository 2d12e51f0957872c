#pragma once

#include "core/session/lw-session.h"

/* What the session does about a fault on the GPU. */

void lw_inquest_prefer_thread (LwJob *job, LwStop *stop, LwFocus thread);
void lw_inquest_open (LwSession *session, LwJob *job, LwStop *stop, LwView *view);
void lw_inquest_mark_line (LwSession *session, const LwView *view, LwFrame *frame);
