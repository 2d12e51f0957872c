#pragma once

#include <vte/vte.h>

/* A terminal with a device of its own, which lasts from run to run. */
#define LW_TYPE_TERMINAL (lw_terminal_get_type ())
G_DECLARE_FINAL_TYPE (LwTerminal, lw_terminal, LW, TERMINAL, VteTerminal)

const char *lw_terminal_get_device (LwTerminal *self);
gboolean lw_terminal_has_unread (LwTerminal *self);
void lw_terminal_renew (LwTerminal *self);
