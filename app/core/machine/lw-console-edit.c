/* The debugger's commands on breakpoints, carried out on the session's own. */

#include "core/machine/lw-console-edit.h"

#include "core/base/lw-text.h"

/* Those that @numbers, such as "1 3-5", name; all for none. NULL if it is anything else, or names
 * one that only the debugger has. */
static GPtrArray *
find_all (LwBreakpoints *breakpoints, const char *numbers)
{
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
          LwBreakpoint *breakpoint =
              lw_breakpoints_find_number (breakpoints, (int) MIN (number, G_MAXINT));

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
set_condition (LwBreakpoints *breakpoints, const char *argument)
{
  char *condition;
  gint64 number = g_ascii_strtoll (argument, &condition, 10);
  LwBreakpoint *breakpoint =
      lw_breakpoints_find_number (breakpoints, (int) CLAMP (number, 0, G_MAXINT));

  if (breakpoint == NULL)
    return FALSE;
  condition += strspn (condition, " \t");
  lw_text_set (&breakpoint->condition, *condition != '\0' ? condition : NULL);
  lw_breakpoints_edited (breakpoints, breakpoint);
  return TRUE;
}

/* FALSE if the command is not about the session's breakpoints after all, as “delete display”. */
gboolean
lw_console_edit_breakpoints (LwBreakpoints *breakpoints, const LwDebuggerCommand *command)
{
  g_autoptr (GPtrArray) found = NULL;

  if (g_str_equal (command->name, "condition"))
    return set_condition (breakpoints, command->argument);

  found = find_all (breakpoints, command->argument);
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
