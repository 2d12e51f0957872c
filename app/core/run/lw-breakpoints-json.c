/* Breakpoints as a project's state keeps them. Data breakpoints belong to one run, and are left
 * out. */

#include "core/project/lw-json.h"
#include "core/run/lw-breakpoints.h"

static void
set_text (JsonObject *object, const char *key, const char *bytes)
{
  if (bytes != NULL)
    lw_member_set_bytes (object, key, bytes);
}

JsonNode *
lw_breakpoints_save (LwBreakpoints *self)
{
  g_autoptr (JsonArray) array = json_array_new ();

  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    {
      LwBreakpoint *breakpoint = lw_breakpoints_get (self, i);
      g_autofree char *hits = lw_breakpoint_describe_hit_rule (breakpoint);
      JsonObject *object;

      if (breakpoint->data != NULL)
        continue;

      object = json_object_new ();
      set_text (object, "file", breakpoint->file);
      if (breakpoint->file != NULL)
        json_object_set_int_member (object, "line", breakpoint->line);
      set_text (object, "function", breakpoint->function);
      json_object_set_boolean_member (object, "enabled", breakpoint->enabled);
      set_text (object, "condition", breakpoint->condition);
      set_text (object, "hits", hits);
      set_text (object, "log", breakpoint->trace);
      json_array_add_object_element (array, object);
    }
  return json_node_init_array (json_node_alloc (), array);
}

static void
load_one (LwBreakpoints *self, JsonObject *object)
{
  g_autoptr (LwBreakpoint) breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  const char *hits = lw_member_get_string (object, "hits");
  gint64 line = lw_member_get_int (object, "line", 0);

  if (line > 0 && line <= G_MAXINT)
    breakpoint->file = lw_member_dup_bytes (object, "file");
  if (breakpoint->file != NULL)
    breakpoint->line = (int) line;
  else
    breakpoint->function = lw_member_dup_bytes (object, "function");
  breakpoint->enabled = lw_member_get_boolean (object, "enabled", TRUE);
  breakpoint->condition = lw_member_dup_bytes (object, "condition");
  breakpoint->trace = lw_member_dup_bytes (object, "log");

  if ((breakpoint->file != NULL || breakpoint->function != NULL) &&
      (hits == NULL || lw_breakpoint_parse_hit_rule (breakpoint, hits, NULL)))
    lw_breakpoints_add (self, breakpoint);
}

/* Replaces them all. An element that is not understood is skipped. @node may be NULL. */
void
lw_breakpoints_load (LwBreakpoints *self, JsonNode *node)
{
  JsonArray *array = lw_node_get_array (node);

  lw_breakpoints_remove_all (self);
  for (guint i = 0; i < lw_elements_count (array); i++)
    load_one (self, lw_node_get_object (json_array_get_element (array, i)));
}
