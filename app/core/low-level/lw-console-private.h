#pragma once

#include "core/low-level/lw-console.h"

struct _LwConsole
{
  LwLogModel parent_instance;

  LwLog *log;
  LwActionFunc perform;
  gpointer perform_data;

  GString *block;
  guint depth;
  gboolean in_verbatim;
  gboolean block_is_refused;
  GPtrArray *style; /* the “set print …” lines that the user has given */
  LwJob *job;
  LwBackend *heard; /* weak: the debugger whose unasked output is shown */
  GString *partial_line;

  GPtrArray *history;
  GQueue waiting; /* lines that were typed or pasted ahead */
  guint feed_source;
};

/* lw-console.c */

/* @line is one line. What comes of it, errors too, goes to the log. */
void lw_console_submit (LwConsole *self, const char *line);

/* lw-console-input.c */
gboolean lw_console_has_work (LwModel *model);
void lw_console_save (LwModel *model, JsonObject *state);
void lw_console_load (LwModel *model, JsonObject *state);
