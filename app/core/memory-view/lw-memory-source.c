#include "core/memory-view/lw-memory-source.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-memory.h"
#include "core/memory/lw-memory.h"
#include "core/warp/lw-lane-frames.h"

void
lw_memory_source_set (LwMemorySource *self,
                      LwInferior *inferior,
                      const char *expression,
                      const LwFocus *thread)
{
  LwView *view = lw_inferior_get_view (inferior);
  g_autofree char *text = g_strstrip (g_strdup (expression != NULL ? expression : ""));

  lw_memory_source_clear (self);
  if (*text != '\0')
    self->expression = g_steal_pointer (&text);
  if (thread != NULL && view != NULL)
    *self = (LwMemorySource){ self->expression, TRUE, *thread, view->context.focus };
}

void
lw_memory_source_clear (LwMemorySource *self)
{
  g_free (self->expression);
  *self = (LwMemorySource){ 0 };
}

/* A lane that is deeper in calls than the focus lane has the selected frame at another level. */
static int
match_frame (const LwScope *scope, const LwFocus *thread)
{
  const LwWarp *warp = &scope->view->warp;
  LwLaneFrame frames[LW_WARP_SIZE];
  LwFrameMatcher matcher;

  lw_frame_matcher_init (&matcher, scope->job, scope->view);
  lw_frame_matcher_match (&matcher, warp, frames);
  lw_frame_matcher_clear (&matcher);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      LwFocus focus = lw_warp_get_lane_focus (warp, lane);

      if (lw_focus_equal (&focus, thread))
        return frames[lane].level;
    }
  return LW_NO_FRAME;
}

void
lw_memory_source_enter (LwMemorySource *self, LwScope *scope)
{
  LwFocus thread = self->thread;
  int frame;

  self->has_thread = self->has_thread && lw_focus_equal (&self->focus, &scope->context.focus);
  if (self->has_thread && scope->view->kernel != NULL &&
      (frame = match_frame (scope, &thread)) >= 0)
    scope->context = (LwContext){ thread, frame };
}

/* Other tools print addresses without "0x", which C would refuse, or read as octal. */
static gboolean
is_bare_address (const char *text)
{
  return g_ascii_isdigit (*text) && text[strspn (text, "0123456789abcdefABCDEF")] == '\0' &&
         (*text == '0' || text[strspn (text, "0123456789")] != '\0');
}

char *
lw_memory_unwrap (const LwScope *scope, const LwValue *value)
{
  g_autofree char *pointer = NULL;
  g_autofree char *size = NULL;
  g_autoptr (LwValue) start = NULL;
  g_autoptr (LwValue) length = NULL;

  if (value->source == NULL || !value->has_view)
    return NULL;

  pointer = g_strdup_printf (value->view_is_paged && !value->holds_value ? "(%s).data()" : "&*(%s)",
                             value->source);
  start = lw_evaluate (scope, pointer);
  if (start->error != NULL)
    return NULL;

  size = g_strdup_printf ("(%s).size()", value->source);
  length = lw_evaluate (scope, size);
  return length->error == NULL ? g_strdup_printf ("%s,[%s]", pointer, size)
                               : g_steal_pointer (&pointer);
}

gboolean
lw_memory_find_place (const LwScope *scope, const char *text, LwPlace *place, GError **error)
{
  g_autofree char *expression = g_strconcat (is_bare_address (text) ? "0x" : "", text, NULL);
  g_autoptr (LwValue) value = NULL;
  g_autofree char *held = NULL;

  if (!lw_evaluate_place (scope, expression, place, error))
    return FALSE;
  if (place->element != LW_NUMBER_NONE && !lw_gdb_is_fictitious (place->address.offset))
    return TRUE;

  value = lw_evaluate (scope, expression);
  held = lw_memory_unwrap (scope, value);
  if (held != NULL)
    return lw_evaluate_place (scope, held, place, error);
  return !lw_gdb_is_fictitious (place->address.offset) || value->kind == LW_VALUE_POINTER ||
         g_ascii_isdigit (*expression) ||
         lw_fail (error, LW_ERROR_NO_ADDRESS,
                  _ ("The variable is in a register, so it has no address."));
}

gboolean
lw_memory_is_same (LwSpace space, const LwFocus *a, const LwFocus *b)
{
  switch (space)
    {
    case LW_SPACE_LOCAL:
      return lw_focus_equal (a, b);
    case LW_SPACE_SHARED:
      return lw_focus_same_block (a, b);
    case LW_SPACE_PARAMETER:
    case LW_SPACE_CONSTANT:
      return a->on_device == b->on_device && a->kernel == b->kernel;
    default:
      return TRUE;
    }
}

char *
lw_memory_describe_owner (LwSpace space, const LwFocus *focus)
{
  g_autofree char *block = lw_dim3_to_string (focus->block);
  g_autofree char *thread = lw_dim3_to_string (focus->thread);

  if (focus->on_device && space == LW_SPACE_SHARED)
    return g_strdup_printf (_ ("Shared memory of block %s"), block);
  if (focus->on_device && space == LW_SPACE_LOCAL)
    return g_strdup_printf (_ ("Local memory of block %s, thread %s"), block, thread);
  return NULL;
}

char *
lw_memory_explain_unreadable (const LwScope *scope, LwAddress address)
{
  const char *space = lw_space_get_name (address.space);
  char *obstacle = lw_memory_find_obstacle (scope, address);

  if (obstacle != NULL)
    return obstacle;
  if (address.space == LW_SPACE_GENERIC)
    return g_strdup_printf (_ ("0x%llx does not lead into global, shared or local memory."),
                            (unsigned long long) address.offset);
  if (address.space != LW_SPACE_HOST && address.space != LW_SPACE_GLOBAL &&
      !scope->context.focus.on_device)
    return g_strdup_printf (_ ("Reading %s memory needs the focus on a GPU thread."), space);
  return g_strdup_printf (_ ("Cannot read %s memory at 0x%llx."), space,
                          (unsigned long long) address.offset);
}
