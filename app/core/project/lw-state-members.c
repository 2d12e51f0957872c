#include "core/project/lw-state-members.h"

static JsonObject *
get_element (JsonArray *array, guint index)
{
  return lw_node_get_object (json_array_get_element (array, index));
}

static gboolean
has_bytes (JsonObject *object, const char *key, const char *bytes)
{
  g_autofree char *present = lw_member_dup_bytes (object, key);

  return g_strcmp0 (present, bytes) == 0;
}

/* @mappings are from, to, from, to… */
void
lw_state_save_mappings (JsonObject *root, GPtrArray *mappings)
{
  JsonArray *before = lw_member_get_array (root, "source_mappings");
  JsonArray *after = json_array_new ();

  for (guint i = 0; i < mappings->len; i += 2)
    {
      JsonObject *mapping = json_object_new ();

      for (guint j = 0; j < lw_elements_count (before); j++)
        if (has_bytes (get_element (before, j), "from", mappings->pdata[i]))
          lw_json_overlay (mapping, get_element (before, j));
      lw_member_set_bytes (mapping, "from", mappings->pdata[i]);
      lw_member_set_bytes (mapping, "to", mappings->pdata[i + 1]);
      json_array_add_object_element (after, mapping);
    }
  json_object_set_array_member (root, "source_mappings", after);
}

void
lw_state_load_mappings (JsonObject *root, LwSourceMap *map)
{
  JsonArray *mappings = lw_member_get_array (root, "source_mappings");

  lw_source_map_clear_mappings (map);
  for (guint i = 0; i < lw_elements_count (mappings); i++)
    {
      g_autofree char *from = lw_member_dup_bytes (get_element (mappings, i), "from");
      g_autofree char *to = lw_member_dup_bytes (get_element (mappings, i), "to");

      if (to != NULL)
        lw_source_map_add_mapping (map, from != NULL ? from : "", to);
    }
}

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
  { "file", offsetof (LwBreakpoint, file) },   { "function", offsetof (LwBreakpoint, function) },
  { "data", offsetof (LwBreakpoint, data) },   { "condition", offsetof (LwBreakpoint, condition) },
  { "trace", offsetof (LwBreakpoint, trace) },
};

/* A breakpoint holds on to what it was read from, and so keeps the members that are not known. */
#define STORED "lw-stored"

static gboolean
load_breakpoint (LwBreakpoints *breakpoints, JsonObject *stored)
{
  g_autoptr (LwBreakpoint) breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  gint64 line = lw_member_get_int (stored, "line", 0);
  gint64 hit_count = lw_member_get_int (stored, "hit_count", 0);

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    G_STRUCT_MEMBER (char *, breakpoint, texts[i].offset) =
        lw_member_dup_bytes (stored, texts[i].key);
  if (breakpoint->file != NULL ? line < 1 || line > G_MAXINT
                               : breakpoint->function == NULL && breakpoint->data == NULL)
    return FALSE;

  breakpoint->line = breakpoint->file != NULL ? (int) line : 0;
  breakpoint->enabled = lw_member_get_boolean (stored, "enabled", TRUE);
  breakpoint->hit_count = (guint) CLAMP (hit_count, 1, G_MAXINT);
  for (guint i = 0; i < G_N_ELEMENTS (hit_rules); i++)
    if (g_strcmp0 (lw_member_get_string (stored, "hit_rule"), hit_rules[i]) == 0)
      breakpoint->hit_rule = i;

  g_object_set_data_full (G_OBJECT (breakpoint), STORED, json_object_ref (stored),
                          (GDestroyNotify) json_object_unref);
  lw_breakpoints_add (breakpoints, breakpoint);
  return TRUE;
}

/* Those that make sense are loaded, even from a damaged list. */
void
lw_state_load_breakpoints (LwProjectState *state, LwBreakpoints *breakpoints)
{
  JsonArray *stored = lw_member_get_array (lw_project_state_get_root (state), "breakpoints");
  gboolean is_whole = TRUE;

  lw_breakpoints_remove_all (breakpoints);
  for (guint i = 0; i < lw_elements_count (stored); i++)
    is_whole &= load_breakpoint (breakpoints, get_element (stored, i));
  if (!is_whole)
    lw_project_state_set_aside (state, "breakpoints");
}

static JsonObject *
save_breakpoint (LwBreakpoint *breakpoint)
{
  JsonObject *object = json_object_new ();

  lw_json_overlay (object, g_object_get_data (G_OBJECT (breakpoint), STORED));
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    lw_member_set_bytes (object, texts[i].key,
                         G_STRUCT_MEMBER (char *, breakpoint, texts[i].offset));
  if (breakpoint->file != NULL)
    json_object_set_int_member (object, "line", breakpoint->line);
  json_object_set_boolean_member (object, "enabled", breakpoint->enabled);
  lw_member_set_bytes (object, "hit_rule", hit_rules[breakpoint->hit_rule]);
  if (breakpoint->hit_rule != LW_HITS_ANY)
    json_object_set_int_member (object, "hit_count", breakpoint->hit_count);
  return object;
}

void
lw_state_save_breakpoints (JsonObject *root, LwBreakpoints *breakpoints)
{
  JsonArray *saved = json_array_new ();

  for (guint i = 0; i < lw_breakpoints_get_count (breakpoints); i++)
    json_array_add_object_element (saved, save_breakpoint (lw_breakpoints_get (breakpoints, i)));
  json_object_set_array_member (root, "breakpoints", saved);
}
