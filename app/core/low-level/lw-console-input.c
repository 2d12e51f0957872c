/* The lines that the user has typed: those that wait for their turn, and the history. */

#include "core/low-level/lw-console-private.h"

#define MAX_HISTORY 200
#define FEED_MSEC 10

const GPtrArray *
lw_console_get_history (LwConsole *self)
{
  return self->history;
}

static void
remember (LwConsole *self, const char *line)
{
  GPtrArray *history = self->history;

  if (*line != '\0' &&
      (history->len == 0 || !g_str_equal (line, g_ptr_array_index (history, history->len - 1))))
    g_ptr_array_add (history, g_strdup (line));
  if (history->len > MAX_HISTORY)
    g_ptr_array_remove_index (history, 0);
}

/* A line waits for the focus move that the last one may have started, but not for a running
 * program: it may be “interrupt”. */
static gboolean
feed (gpointer data)
{
  LwConsole *self = data;
  LwBackend *backend = lw_inferior_get_backend (lw_model_get_inferior (self));
  g_autofree char *line = NULL;

  if (lw_console_is_busy (self) || (lw_inferior_is_stopped (lw_model_get_inferior (self)) &&
                                    lw_backend_is_busy (backend, LW_PRIORITY_CONTROL)))
    return G_SOURCE_CONTINUE;

  line = g_queue_pop_head (&self->waiting);
  if (line != NULL)
    lw_console_submit (self, line);
  if (self->waiting.length > 0)
    return G_SOURCE_CONTINUE;
  self->feed_source = 0;
  return G_SOURCE_REMOVE;
}

void
lw_console_enter (LwConsole *self, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      remember (self, lines[i]);
      g_queue_push_tail (&self->waiting, g_strdup (lines[i]));
    }
  if (self->feed_source == 0 && feed (self))
    self->feed_source = g_timeout_add (FEED_MSEC, feed, self);
}

gboolean
lw_console_has_work (LwModel *model)
{
  LwConsole *self = LW_CONSOLE (model);

  return self->waiting.length > 0 || lw_console_is_busy (self);
}

void
lw_console_save (LwModel *model, JsonObject *state)
{
  GPtrArray *history = LW_CONSOLE (model)->history;
  JsonArray *lines = json_array_new ();

  for (guint i = 0; i < history->len; i++)
    json_array_add_string_element (lines, g_ptr_array_index (history, i));
  json_object_set_array_member (state, "history", lines);
}

void
lw_console_load (LwModel *model, JsonObject *state)
{
  LwConsole *self = LW_CONSOLE (model);
  JsonArray *lines = lw_member_get_array (state, "history");

  g_ptr_array_set_size (self->history, 0);
  for (guint i = 0; i < lw_elements_count (lines); i++)
    if (lw_json_node_get_string (json_array_get_element (lines, i)) != NULL)
      remember (self, json_array_get_string_element (lines, i));
}
