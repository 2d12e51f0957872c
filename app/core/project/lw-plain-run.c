#include "core/project/lw-plain-run.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "core/base/lw-spawn.h"
#include "core/inferior/lw-addin.h"
#include "core/session/lw-world.h"
#include "core/system/lw-asan.h"

#define LW_TYPE_PLAIN_RUN (lw_plain_run_get_type ())
G_DECLARE_FINAL_TYPE (LwPlainRun, lw_plain_run, LW, PLAIN_RUN, LwAddin)

struct _LwPlainRun
{
  LwAddin parent_instance;

  LwChild *process; /* NULL between runs */
};

G_DEFINE_FINAL_TYPE (LwPlainRun, lw_plain_run, LW_TYPE_ADDIN)

static void
on_exited (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwPlainRun) self = data;
  LwChild *process = LW_CHILD (source);
  int status = lw_child_get_status (process);
  LwInferior *inferior = lw_addin_get_inferior (self);
  g_autofree char *message = NULL;

  if (!lw_child_wait_finish (process, result) || process != self->process || inferior == NULL ||
      !lw_machine_is_connected (lw_child_get_machine (process)))
    return;

  message = WIFSIGNALED (status)
                ? g_strdup_printf (_ ("The program was ended by a signal (%s)."),
                                   g_strsignal (WTERMSIG (status)))
                : g_strdup_printf (_ ("The program exited with code %d."), WEXITSTATUS (status));
  g_clear_object (&self->process);
  lw_log_add (lw_inferior_get_log (inferior), LW_LOG_INFO, "%s", message);
  lw_inferior_set_state (inferior, LW_STATE_EXITED, message);
}

static LwChild *
spawn (const LwTarget *target, const char *terminal, GError **error)
{
  g_autoptr (LwSpawn) launcher = lw_spawn_new_on_terminal (target->machine, terminal);
  g_auto (GStrv) command = lw_exec_wrapper_dup_command (target->machine);
  g_auto (LwExec) exec = { 0 };

  lw_target_make_exec (target, &exec);
  lw_asan_set_options (&exec, FALSE);
  lw_exec_wrapper_prepare (launcher, &exec, LW_EXEC_EXACT);
  return lw_spawn_start (launcher, (const char *const *) command, error);
}

gboolean
lw_plain_run_start (LwSession *session, GError **error)
{
  LwInferior *inferior = lw_session_get_inferior (session);
  const LwTarget *target = lw_inferior_get_target (inferior);
  LwPlainRun *self = lw_inferior_find_addin (inferior, LW_TYPE_PLAIN_RUN);
  g_autofree char *name = lw_target_dup_name (target);
  g_autofree char *message = g_strdup_printf (_ ("Running %s without a debugger."), name);

  if (target->kind != LW_TARGET_PROGRAM)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Start Without Debugging needs a program that Lanewise can start."));
  if (!lw_target_check (target, error))
    return FALSE;
  if (target->launcher != NULL)
    {
      lw_world_start_without_debugging (lw_session_get_world (session));
      return TRUE;
    }
  if (self == NULL)
    lw_inferior_add_addin (inferior, self = g_object_new (LW_TYPE_PLAIN_RUN, NULL));

  lw_log_begin (lw_inferior_get_log (inferior), LW_LOG_RUN);
  if ((self->process = spawn (target, lw_inferior_get_terminal (inferior), error)) == NULL)
    return FALSE;
  lw_child_wait_async (self->process, NULL, on_exited, g_object_ref (self));
  lw_log_add (lw_inferior_get_log (inferior), LW_LOG_INFO, "%s", message);
  lw_inferior_set_state (inferior, LW_STATE_RUNNING, message);
  return TRUE;
}

static void
lw_plain_run_reset (LwAddin *addin)
{
  g_autoptr (LwChild) process = g_steal_pointer (&LW_PLAIN_RUN (addin)->process);

  if (process != NULL)
    lw_child_signal_group (process, SIGKILL);
}

static void
lw_plain_run_class_init (LwPlainRunClass *klass)
{
  LW_ADDIN_CLASS (klass)->reset = lw_plain_run_reset;
}

static void
lw_plain_run_init (LwPlainRun *self)
{
}
