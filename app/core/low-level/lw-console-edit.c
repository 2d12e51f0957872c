/* The debugger's commands on breakpoints, carried out on the user's own. */

#include "core/low-level/lw-console-edit.h"

#include "core/base/lw-text.h"

static LwBreakpoint *
find_number (LwBinder *binder, gint64 number)
{
  LwBreakpointBinding *binding = lw_binder_find_number (binder, (int) CLAMP (number, 0, G_MAXINT));

  return binding != NULL ? binding->request : NULL;
}

/* Those that @numbers, such as "1 3-5", name; all for none. NULL if it is anything else, or names
 * one that only the debugger has. */
static GPtrArray *
find_all (LwBinder *binder, const char *numbers)
{
  LwBreakpoints *breakpoints = lw_binder_get_breakpoints (binder);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_object_unref);
  char *rest = (char *) numbers;

  for (guint i = 0; *numbers == '\0' && i < lw_breakpoints_get_count (breakpoints); i++)
    g_ptr_array_add (found, g_object_ref (lw_breakpoints_get (breakpoints, i)));

  while (g_ascii_isdigit (*rest))
    {
      gint64 number = g_ascii_strtoll (rest, &rest, 10);
      gint64 last = *rest == '-' ? g_ascii_strtoll (rest + 1, &rest, 10) : number;

      for (; number <= last; number++)
        {
          LwBreakpoint *breakpoint = find_number (binder, number);

          if (breakpoint == NULL)
            return NULL;
          if (!g_ptr_array_find (found, breakpoint, NULL))
            g_ptr_array_add (found, g_object_ref (breakpoint));
        }
      rest += strspn (rest, " \t");
    }
  return *rest == '\0' ? g_steal_pointer (&found) : NULL;
}

static gboolean
set_condition (LwBinder *binder, const char *argument)
{
  char *condition;
  gint64 number = g_ascii_strtoll (argument, &condition, 10);
  LwBreakpoint *breakpoint = find_number (binder, number);

  if (breakpoint == NULL)
    return FALSE;
  condition += strspn (condition, " \t");
  lw_text_set (&breakpoint->condition, *condition != '\0' ? condition : NULL);
  lw_breakpoints_edited (lw_binder_get_breakpoints (binder), breakpoint);
  return TRUE;
}

gboolean
lw_console_edit_breakpoints (LwBinder *binder, const LwDebuggerCommand *command)
{
  LwBreakpoints *breakpoints = lw_binder_get_breakpoints (binder);
  g_autoptr (GPtrArray) found = NULL;

  if (g_str_equal (command->name, "condition"))
    return set_condition (binder, command->argument);

  found = find_all (binder, command->argument);
  for (guint i = 0; found != NULL && i < found->len; i++)
    {
      LwBreakpoint *breakpoint = g_ptr_array_index (found, i);

      if (g_str_equal (command->name, "delete"))
        lw_breakpoints_remove (breakpoints, breakpoint);
      else
        {
          breakpoint->enabled = g_str_equal (command->name, "enable");
          lw_breakpoints_edited (breakpoints, breakpoint);
        }
    }
  return found != NULL;
}
