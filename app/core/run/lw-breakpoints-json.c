/* Breakpoints as a project's state keeps them. Data breakpoints belong to one run, and are left
 * out. */

#include "core/base/lw-json.h"
#include "core/run/lw-breakpoints.h"

static const char *const hit_rules[] = {
  [LW_HITS_ANY] = "",
  [LW_HITS_EQUAL] = "equal",
  [LW_HITS_MULTIPLE] = "multiple",
  [LW_HITS_AT_LEAST] = "at-least",
};

static const struct
{
  const char *key;
  gsize offset;
} texts[] = {
  { "file", offsetof (LwBreakpoint, file) },
  { "function", offsetof (LwBreakpoint, function) },
  { "condition", offsetof (LwBreakpoint, condition) },
  { "trace", offsetof (LwBreakpoint, trace) },
};

static JsonObject *
save_one (LwBreakpoint *breakpoint)
{
  JsonObject *object = json_object_new ();

  lw_json_overlay (object, breakpoint->stored);
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    lw_member_set_bytes (object, texts[i].key,
                         G_STRUCT_MEMBER (char *, breakpoint, texts[i].offset));
  if (breakpoint->file != NULL)
    json_object_set_int_member (object, "line", breakpoint->line);
  json_object_set_boolean_member (object, "enabled", breakpoint->enabled);
  lw_member_set_bytes (object, "hit_rule", hit_rules[breakpoint->hit_rule]);
  if (breakpoint->hit_rule != LW_HITS_ANY)
    json_object_set_int_member (object, "hit_count", breakpoint->hit_count);
  else
    json_object_remove_member (object, "hit_count");
  return object;
}

JsonArray *
lw_breakpoints_save (LwBreakpoints *self)
{
  JsonArray *saved = json_array_new ();

  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    if (lw_breakpoints_get (self, i)->data == NULL)
      json_array_add_object_element (saved, save_one (lw_breakpoints_get (self, i)));
  return saved;
}

static gboolean
load_one (LwBreakpoints *self, JsonObject *stored)
{
  g_autoptr (LwBreakpoint) breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  gint64 line = lw_member_get_int (stored, "line", 0);
  gint64 hit_count = lw_member_get_int (stored, "hit_count", 0);

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    G_STRUCT_MEMBER (char *, breakpoint, texts[i].offset) =
        lw_member_dup_bytes (stored, texts[i].key);
  if (breakpoint->file != NULL ? line < 1 || line > G_MAXINT : breakpoint->function == NULL)
    return FALSE;

  breakpoint->line = breakpoint->file != NULL ? (int) line : 0;
  breakpoint->enabled = lw_member_get_boolean (stored, "enabled", TRUE);
  breakpoint->hit_count = (guint) CLAMP (hit_count, 1, G_MAXINT);
  for (guint i = 0; i < G_N_ELEMENTS (hit_rules); i++)
    if (g_strcmp0 (lw_member_get_string (stored, "hit_rule"), hit_rules[i]) == 0)
      breakpoint->hit_rule = i;

  breakpoint->stored = json_object_ref (stored);
  lw_breakpoints_add (self, breakpoint);
  return TRUE;
}

gboolean
lw_breakpoints_load (LwBreakpoints *self, JsonArray *saved)
{
  gboolean is_whole = TRUE;

  lw_breakpoints_remove_all (self);
  for (guint i = 0; i < lw_elements_count (saved); i++)
    is_whole &= load_one (self, lw_json_node_get_object (json_array_get_element (saved, i)));
  return is_whole;
}
