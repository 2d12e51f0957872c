#pragma once

#include "core/via/lw-via.h"
#include "panels/base/lw-alert.h"

/* Passes on a question of a command that is connecting: about a host key, for a passphrase or for
 * a second factor. Cancel ends the attempt. */
#define LW_TYPE_VIA_QUESTION (lw_via_question_get_type ())
G_DECLARE_FINAL_TYPE (LwViaQuestion, lw_via_question, LW, VIA_QUESTION, LwAlert)

void lw_via_question_show (GtkWindow *parent, LwVia *via, const char *text, gboolean is_secret);
