#include "core/run/lw-breakpoint.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"

/* A kernel's breakpoint passes through offsets in its function before the module is relocated. */
#define LOWEST_GPU_ADDRESS 0x100000

static const char *const rule_signs[] = {
  [LW_HITS_EQUAL] = "=",
  [LW_HITS_MULTIPLE] = "%",
  [LW_HITS_AT_LEAST] = ">=",
};

G_DEFINE_FINAL_TYPE (LwBreakpoint, lw_breakpoint, LW_TYPE_ROW)

char *
lw_breakpoint_describe (LwBreakpoint *self)
{
  if (self->data != NULL)
    return g_strdup_printf (_ ("When %s changes"), self->data);
  return self->function != NULL ? lw_text_for_display (self->function)
                                : lw_text_location (self->file, self->line);
}

char *
lw_breakpoint_describe_hit_rule (LwBreakpoint *self)
{
  if (self->hit_rule == LW_HITS_ANY)
    return NULL;
  return g_strdup_printf ("%s %u", rule_signs[self->hit_rule], self->hit_count);
}

gboolean
lw_breakpoint_parse_hit_rule (LwBreakpoint *self, const char *text, GError **error)
{
  g_autofree char *number = g_strstrip (g_strdup (text));
  LwHitRule rule = *number != '\0' ? LW_HITS_EQUAL : LW_HITS_ANY;
  gsize length = 0;
  guint64 count = 0;

  for (LwHitRule i = LW_HITS_EQUAL; i <= LW_HITS_AT_LEAST; i++)
    if (g_str_has_prefix (number, rule_signs[i]))
      {
        rule = i;
        length = strlen (rule_signs[i]);
      }

  if (rule != LW_HITS_ANY &&
      !g_ascii_string_to_unsigned (g_strchug (number + length), 10, 1, G_MAXUINT, &count, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not a hit count. Write “= 3”, “>= 3” or, for every third, “%% 3”."),
                    text);
  self->hit_rule = rule;
  self->hit_count = (guint) count;
  return TRUE;
}

void
lw_breakpoint_confine (LwBreakpoint *self, const LwFocus *focus, gboolean to_thread)
{
  g_autoptr (GRegex) earlier = g_regex_new (
      "^@blockIdx\\([0-9,]+\\)(?: && @threadIdx\\([0-9,]+\\))?(?: && \\((.*)\\))?$", 0, 0, NULL);
  g_autofree char *rest = g_regex_replace (earlier, self->condition != NULL ? self->condition : "",
                                           -1, 0, "\\1", 0, NULL);
  g_autofree char *block = lw_dim3_to_string (focus->block);
  g_autofree char *thread = lw_dim3_to_string (focus->thread);
  GString *condition = g_string_new (NULL);

  g_string_printf (condition, "@blockIdx%s", block);
  if (to_thread)
    g_string_append_printf (condition, " && @threadIdx%s", thread);
  if (rest != NULL && *rest != '\0')
    g_string_append_printf (condition, " && (%s)", rest);
  g_free (self->condition);
  self->condition = g_string_free (condition, FALSE);
}

gboolean
lw_is_cuda_source (const char *path)
{
  return path != NULL && (g_str_has_suffix (path, ".cu") || g_str_has_suffix (path, ".cuh"));
}

gboolean
lw_breakpoint_is_real_location (LwBreakpoint *self, const LwBreakpointLocation *location)
{
  if (self->data != NULL)
    return TRUE;
  if (!location->enabled || location->address == 0)
    return FALSE;
  if (!lw_is_cuda_source (location->file))
    return TRUE;
  return location->address >= LOWEST_GPU_ADDRESS &&
         (location->on_device || self->file == NULL || location->line == self->line);
}

gboolean
lw_breakpoint_get_site (LwBreakpoint *self, guint index, LwBreakpointSite *site)
{
  if (self->file != NULL && index == 0)
    *site = (LwBreakpointSite){ self->file, self->line };
  else if (self->sites != NULL && index < self->sites->len)
    *site = g_array_index (self->sites, LwBreakpointSite, index);
  else
    return FALSE;
  return TRUE;
}

gboolean
lw_breakpoint_may_auto_continue (LwBreakpoint *self)
{
  return self->condition != NULL || lw_breakpoint_counts_warps (self);
}

gboolean
lw_breakpoint_counts_warps (LwBreakpoint *self)
{
  return self->trace != NULL || self->hit_rule != LW_HITS_ANY;
}

static void
lw_breakpoint_finalize (GObject *object)
{
  LwBreakpoint *self = LW_BREAKPOINT (object);

  g_free (self->file);
  g_free (self->function);
  g_free (self->data);
  g_free (self->condition);
  g_free (self->trace);
  g_clear_pointer (&self->sites, g_array_unref);
  g_clear_pointer (&self->stored, json_object_unref);
  g_ptr_array_unref (self->bindings);

  G_OBJECT_CLASS (lw_breakpoint_parent_class)->finalize (object);
}

static void
lw_breakpoint_class_init (LwBreakpointClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_breakpoint_finalize;
}

static void
lw_breakpoint_init (LwBreakpoint *self)
{
  self->enabled = TRUE;
  self->bindings = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_breakpoint_binding_free);
}
