/* Two inferiors side by side in one session, each with a real debugger. */

#include <stdio.h>

#include "core/base/lw-exec-wrapper.h"
#include "core/run/lw-runner.h"
#include "core/session/lw-session.h"
#include "core/values/lw-watches.h"
#include "core/workbench/lw-settings.h"

/* The square of the argument is taken on line 4, and the program ends on line 7. */
static const char program_text[] = "#include <stdlib.h>\n"
                                   "int main (int argc, char **argv) {\n"
                                   "  int number = atoi (argv[1]);\n"
                                   "  int square = number * number;\n"
                                   "  for (int i = 0; i < number; i++)\n"
                                   "    square++;\n"
                                   "  return square;\n"
                                   "}\n";

typedef struct
{
  char *folder;
  char *source;
  char *program;
  LwSession *session;
  LwInferior *first;
  LwInferior *second;
  LwWatches *watches;
} Fixture;

static void
on_problem (LwSession *session, const char *message)
{
  g_error ("%s", message);
}

static void
give_target (Fixture *self, LwInferior *inferior, const char *argument)
{
  g_autoptr (LwTarget) target = lw_target_new (LW_TARGET_PROGRAM, self->program);

  target->arguments = g_strsplit (argument, " ", -1);
  lw_inferior_set_target (inferior, target, "");
}

static void
set_up (Fixture *self, gconstpointer data)
{
  g_autoptr (GSettings) settings = lw_settings_new (TRUE);
  g_autofree char *command = NULL;
  int status;

  self->folder = g_dir_make_tmp ("lanewise-test-XXXXXX", NULL);
  self->source = g_build_filename (self->folder, "square.c", NULL);
  self->program = g_build_filename (self->folder, "square", NULL);
  command = g_strdup_printf ("cc -g '%s' -o '%s'", self->source, self->program);
  g_assert_true (g_file_set_contents (self->source, program_text, -1, NULL));
  g_assert_true (g_spawn_command_line_sync (command, NULL, NULL, &status, NULL) && status == 0);

  self->session = lw_session_new (settings);
  self->first = lw_session_get_inferior (self->session);
  self->second = lw_session_add_inferior (self->session);
  lw_session_set_debugger (self->session, "gdb");
  g_signal_connect (self->session, "problem", G_CALLBACK (on_problem), NULL);
  give_target (self, self->first, "3");
  give_target (self, self->second, "5");

  self->watches = lw_watches_new (self->first, FALSE);
  lw_session_bind_model (self->session, self->watches);
  lw_watches_add (self->watches, "square");
  lw_model_hold (self->watches);
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  lw_model_release (self->watches);
  lw_session_close (self->session);
  lw_session_wait_for_debuggers (self->session);
  g_object_unref (self->watches);
  g_assert_finalize_object (self->session);

  g_assert_no_errno (remove (self->source));
  g_assert_no_errno (remove (self->program));
  g_assert_no_errno (remove (self->folder));
  g_free (self->source);
  g_free (self->program);
  g_free (self->folder);
}

static void
settle (Fixture *self)
{
  while (lw_inferior_is_busy (self->first) || lw_inferior_is_busy (self->second) ||
         lw_model_is_busy (self->watches))
    g_main_context_iteration (NULL, TRUE);
}

static LwBreakpoint *
start_both (Fixture *self, const char *where)
{
  LwBreakpoint *breakpoint =
      lw_breakpoints_add_from_text (lw_session_get_breakpoints (self->session), where, NULL);

  lw_inferior_start (self->first);
  lw_inferior_start (self->second);
  settle (self);
  return breakpoint;
}

static void
move (Fixture *self, LwInferior *inferior, LwMove how)
{
  lw_runner_move (lw_inferior_get_runner (inferior), how);
  settle (self);
}

static int
get_line (LwInferior *inferior)
{
  return lw_inferior_get_view (inferior)->frame->line;
}

/* NULL if it has no value. */
static const char *
get_square (Fixture *self)
{
  LwVariable *row = lw_variable_tree_find (LW_VARIABLE_TREE (self->watches), "square");

  return row->value != NULL ? row->value->text : NULL;
}

static void
test_each_moves_by_itself (Fixture *self, gconstpointer data)
{
  LwBreakpoint *breakpoint = start_both (self, "square.c:4");

  g_assert_cmpuint (lw_breakpoint_get_hits (breakpoint), ==, 2);
  g_assert_cmpint (lw_inferior_get_view (self->first)->pid, !=,
                   lw_inferior_get_view (self->second)->pid);

  move (self, self->second, LW_MOVE_STEP_OVER);
  g_assert_cmpint (get_line (self->first), ==, 4);
  g_assert_cmpint (get_line (self->second), ==, 5);

  move (self, self->first, LW_MOVE_CONTINUE);
  g_assert_cmpint (lw_inferior_get_state (self->first), ==, LW_STATE_EXITED);
  g_assert_cmpint (get_line (self->second), ==, 5);
  g_assert_true (lw_breakpoint_is_bound (breakpoint));
}

static void
test_a_model_follows_the_current_one (Fixture *self, gconstpointer data)
{
  start_both (self, "square.c:7");
  g_assert_cmpstr (get_square (self), ==, "12");

  lw_session_set_inferior (self->session, self->second);
  g_assert_null (get_square (self));
  settle (self);
  g_assert_cmpstr (get_square (self), ==, "30");
  g_assert_false (lw_variable_tree_find (LW_VARIABLE_TREE (self->watches), "square")->has_changed);

  lw_session_remove_inferior (self->session, self->second);
  self->second = self->first;
  settle (self);
  g_assert_cmpstr (get_square (self), ==, "12");
}

static void
test_each_has_its_own_binding (Fixture *self, gconstpointer data)
{
  LwBreakpoint *breakpoint = start_both (self, "square.c:6 if i == 4");

  g_assert_cmpint (lw_inferior_get_state (self->first), ==, LW_STATE_EXITED);
  g_assert_cmpint (get_line (self->second), ==, 6);
  g_assert_cmpuint (lw_breakpoint_get_hits (breakpoint), ==, 1);

  lw_breakpoints_remove (lw_session_get_breakpoints (self->session), breakpoint);
  lw_breakpoints_ensure (lw_session_get_breakpoints (self->session), self->source, 7);
  move (self, self->second, LW_MOVE_CONTINUE);
  g_assert_cmpint (get_line (self->second), ==, 7);
}

int
main (int argc, char **argv)
{
  if (argc == 2 && g_str_equal (argv[1], LW_EXEC_WRAPPER_OPTION))
    return lw_exec_wrapper_main ();

  g_test_init (&argc, &argv, NULL);
  g_test_add ("/session/moves", Fixture, NULL, set_up, test_each_moves_by_itself, tear_down);
  g_test_add ("/session/models", Fixture, NULL, set_up, test_a_model_follows_the_current_one,
              tear_down);
  g_test_add ("/session/bindings", Fixture, NULL, set_up, test_each_has_its_own_binding, tear_down);
  return g_test_run ();
}
