#pragma once

#include <gio/gio.h>

/* The agent's executable for this machine's architecture. It is static. */
GBytes *lw_bootstrap_dup_agent (void);

/* Has the shell that reads @output and writes @input start the agent, whose frames then follow.
 * What else comes before, such as a login banner, is added to @noise. It blocks. If the shell ends
 * without a word, the error is G_IO_ERROR_CLOSED. */
gboolean
lw_bootstrap_run (int input, int output, GString *noise, GCancellable *cancellable, GError **error);
