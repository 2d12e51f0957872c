#pragma once

#include "core/inferior/lw-log-model.h"

/* Performs one of the workbench's commands. @argument may be NULL. */
typedef gboolean (*LwActionFunc) (gpointer data,
                                  const char *name,
                                  const char *argument,
                                  GError **error);

/* The debugger's own prompt. What would move the program or change a breakpoint goes through the
 * inferior, and afterwards the inferior follows what the debugger has selected.
 *
 * Signals:
 *   changed                    the prompt, or whether it is busy
 *   completed (const char *)   a longer line for the one given to lw_console_complete() */
#define LW_TYPE_CONSOLE (lw_console_get_type ())
G_DECLARE_FINAL_TYPE (LwConsole, lw_console, LW, CONSOLE, LwLogModel)

void lw_console_set_performer (LwConsole *self, LwActionFunc func, gpointer data);
const char *lw_console_get_prompt (LwConsole *self);
gboolean lw_console_is_busy (LwConsole *self);
/* As if typed. @text may be several lines. What comes of them, errors too, goes to the log. */
void lw_console_enter (LwConsole *self, const char *text);
/* Of lines, the oldest first. */
const GPtrArray *lw_console_get_history (LwConsole *self);
/* Lists the completions of @line, unless they all start with a longer one. */
void lw_console_complete (LwConsole *self, const char *line);
/* Interrupts the running command, and gives up an unfinished block and the lines that were typed
 * ahead. */
void lw_console_cancel (LwConsole *self);
