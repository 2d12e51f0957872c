#include "core/low-level/lw-console-private.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-console.h"
#include "core/inferior/lw-addin.h"
#include "core/low-level/lw-console-edit.h"

#define MAX_OUTPUT_SIZE 65536
#define MAX_BLOCK_SIZE (1 << 20)

typedef struct
{
  LwConsole *console;
  LwView *view;
  LwCommandKind kind;
  char *text;
} Request;

static guint completed_signal;

G_DEFINE_FINAL_TYPE (LwConsole, lw_console, LW_TYPE_LOG_MODEL)

void
lw_console_set_performer (LwConsole *self, LwActionFunc func, gpointer data)
{
  self->perform = func;
  self->perform_data = data;
}

const char *
lw_console_get_prompt (LwConsole *self)
{
  return self->depth > 0 ? ">" : "(gdb)";
}

gboolean
lw_console_is_busy (LwConsole *self)
{
  return self->job != NULL;
}

static void
print (LwConsole *self, char *output)
{
  gboolean is_cut = strlen (g_strchomp (output)) > MAX_OUTPUT_SIZE;

  if (is_cut)
    *g_utf8_find_prev_char (output, output + MAX_OUTPUT_SIZE) = '\0';
  if (*output != '\0')
    lw_log_add (self->log, LW_LOG_INFO, "%s", output);
  if (is_cut)
    lw_log_add (self->log, LW_LOG_WARNING, _ ("The rest of the output is left out."));
}

/* Such as that of “display”, or of a breakpoint's commands. */
static void
on_unasked_output (LwConsole *self, const char *text, LwBackend *backend)
{
  if (!lw_gdb_is_between_commands (backend))
    return;
  g_string_append (self->partial_line, text);
  if (g_str_has_suffix (text, "\n") || self->partial_line->len > MAX_OUTPUT_SIZE)
    {
      print (self, self->partial_line->str);
      g_string_truncate (self->partial_line, 0);
    }
}

/* Many commands that only look, such as “info cuda warps”, reset the debugger's frame. */
static void
follow (Request *request, LwJob *job, const LwConsoleResult *result)
{
  LwInferior *inferior = lw_model_get_inferior (request->console);
  const LwContext *before = &request->view->context;

  if (lw_inferior_get_view (inferior) != request->view)
    lw_inferior_invalidate (inferior);
  else if (!lw_backend_has_program (lw_job_get_backend (job)))
    lw_inferior_stop (inferior);
  else if (result->has_moved)
    {
      lw_inferior_leave_view (inferior, LW_STATE_RUNNING, _ ("Running"));
      lw_inferior_show_stop (inferior, job, lw_gdb_find_first_stop (job, LW_STOP_INTERRUPT));
    }
  else
    {
      lw_inferior_invalidate (inferior);
      if (!lw_focus_equal (&result->context.focus, &before->focus) &&
          (result->context.focus.on_device ||
           lw_target_has_host (lw_inferior_get_target (inferior))))
        lw_inferior_set_focus (inferior, &result->context.focus);
      else
        lw_inferior_set_context (inferior,
                                 &(LwContext){ before->focus, request->kind == LW_COMMAND_FRAME
                                                                  ? result->context.frame
                                                                  : before->frame });
    }
}

static void
execute (LwJob *job, gpointer data)
{
  Request *request = data;
  LwConsole *self = request->console;
  g_auto (LwConsoleResult) result = { 0 };

  /* Commands such as “info breakpoints” and “commands” need the debugger to know them all. */
  if (lw_inferior_is_live (lw_model_get_inferior (self)))
    lw_binder_sync (lw_inferior_get_binder (lw_model_get_inferior (self)), job, FALSE);
  if (lw_inferior_get_view (lw_model_get_inferior (self)) != request->view ||
      !lw_gdb_run_commands (job, &request->view->context, self->style, request->text, &result))
    return;

  if (result.output != NULL)
    print (self, result.output);
  if (result.error != NULL)
    lw_log_add (self->log, LW_LOG_ERROR, "%s", result.error);
  else if (request->kind == LW_COMMAND_STYLE)
    g_ptr_array_add (self->style, g_strdup (request->text));
  if (result.timed_out)
    lw_log_add (self->log, LW_LOG_WARNING, _ ("The command took too long, and was interrupted."));
  follow (request, job, &result);
}

static void
complete (LwJob *job, gpointer data)
{
  Request *request = data;
  g_autofree char *common = NULL;
  g_auto (GStrv) lines = lw_gdb_complete (job, &request->view->context, request->text, &common);
  const char *last_word = strrchr (request->text, ' ');
  gsize skipped = last_word != NULL ? (gsize) (last_word - request->text) + 1 : 0;
  g_autoptr (GString) words = g_string_new (NULL);

  if (common != NULL && !g_str_equal (common, request->text))
    {
      g_signal_emit (request->console, completed_signal, 0, common);
      return;
    }
  for (guint i = 0; lines[i] != NULL; i++)
    g_string_append_printf (words, "%s  ", lines[i] + MIN (skipped, strlen (lines[i])));
  print (request->console, words->str);
}

static void
request_free (gpointer data)
{
  Request *request = data;

  g_clear_pointer (&request->console->job, lw_job_unref);
  lw_model_changed (request->console);
  g_object_unref (request->console);
  lw_view_unref (request->view);
  g_free (request->text);
  g_free (request);
}

static gboolean
start (LwConsole *self, LwJobFunc func, LwCommandKind kind, const char *text, GError **error)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  Request *request;

  if (lw_console_is_busy (self))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The previous command is still running."));
  if (lw_inferior_get_state (inferior) == LW_STATE_RUNNING)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The program is running. Pause it with “interrupt”."));
  if (lw_history_get_past (inferior) != NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger cannot see the history. Return to the present first."));
  if (lw_inferior_get_view (inferior) == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Nothing is being debugged. Start with “break” and “run”."));

  if (g_set_weak_pointer (&self->heard, lw_inferior_get_backend (inferior)))
    g_signal_connect_object (self->heard, "console", G_CALLBACK (on_unasked_output), self,
                             G_CONNECT_SWAPPED);
  request = g_new (Request, 1);
  *request = (Request){ g_object_ref (self), lw_view_ref (lw_inferior_get_view (inferior)), kind,
                        g_strdup (text) };
  self->job = lw_job_start (lw_inferior_get_backend (inferior), LW_PRIORITY_CONTROL, func, request,
                            request_free);
  return TRUE;
}

/* The debugger takes a bare line, or none, as being in the selected frame's file. */
static char *
complete_location (LwConsole *self, const char *text)
{
  const LwFrame *frame = lw_inferior_get_view (lw_model_get_inferior (self)) != NULL
                             ? lw_inferior_get_view (lw_model_get_inferior (self))->frame
                             : NULL;

  if (frame != NULL && frame->file != NULL && g_ascii_isdigit (*text) &&
      strchr (" ", text[strspn (text, "0123456789")]) != NULL)
    return g_strdup_printf ("%s:%s", frame->file, text);
  if (frame != NULL && frame->file != NULL && (*text == '\0' || g_str_has_prefix (text, "if ")))
    return g_strchomp (g_strdup_printf ("%s:%d %s", frame->file, frame->line, text));
  return g_strdup (text);
}

static gboolean
perform (LwConsole *self, const LwDebuggerCommand *command, GError **error)
{
  gboolean takes_location = g_str_equal (command->detail, "break") ||
                            (g_str_equal (command->detail, "run-to") && *command->argument != '\0');
  g_autofree char *argument =
      takes_location ? complete_location (self, command->argument) : g_strdup (command->argument);

  return self->perform (self->perform_data, command->detail, *argument != '\0' ? argument : NULL,
                        error);
}

static gboolean
refuse (const char *name, const char *reason, GError **error)
{
  return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” is not available here. %s"), name, reason);
}

static void
drop_block (LwConsole *self)
{
  g_string_truncate (self->block, 0);
  self->depth = 0;
  self->in_verbatim = FALSE;
  self->block_is_refused = FALSE;
}

/* A block with a refused line is read to its end all the same, so that the rest of a pasted one is
 * not taken for commands. */
static gboolean
collect (LwConsole *self, const char *line, const LwDebuggerCommand *command, GError **error)
{
  g_autofree char *text = NULL;

  self->block_is_refused |= self->block->len > MAX_BLOCK_SIZE;
  if (!self->block_is_refused)
    g_string_append_printf (self->block, "%s\n", line);

  if (command->kind == LW_COMMAND_END && *command->argument == '\0')
    {
      self->depth--;
      self->in_verbatim = FALSE;
    }
  else if (self->in_verbatim)
    return TRUE;
  else if (command->kind == LW_COMMAND_BLOCK)
    {
      self->depth++;
      self->in_verbatim = command->is_verbatim;
    }
  else if (command->kind == LW_COMMAND_REFUSED || command->kind == LW_COMMAND_ACTION ||
           command->kind == LW_COMMAND_EDIT)
    {
      self->block_is_refused = TRUE;
      return refuse (
          command->name,
          command->kind == LW_COMMAND_REFUSED
              ? _ (command->detail)
              : _ ("A command block cannot resume the program or change breakpoints. To log "
                   "without stopping, give the breakpoint a message in the Breakpoints dock."),
          error);
    }
  if (self->depth > 0)
    return TRUE;

  text = self->block_is_refused ? NULL : g_strdup (self->block->str);
  drop_block (self);
  return text != NULL ? start (self, execute, LW_COMMAND_BLOCK, text, error)
                      : lw_fail (error, LW_ERROR_FAILED, _ ("The command block was not run."));
}

static gboolean
interpret (LwConsole *self, const char *line, GError **error)
{
  const LwTarget *target = lw_inferior_get_target (lw_model_get_inferior (self));
  LwDebuggerCommand command;

  lw_gdb_parse_command (line, target != NULL && target->kind == LW_TARGET_DUMP, &command);
  if (self->depth > 0 || command.kind == LW_COMMAND_BLOCK)
    return collect (self, line, &command, error);
  if (command.kind == LW_COMMAND_REFUSED)
    return refuse (command.name, _ (command.detail), error);
  if (command.kind == LW_COMMAND_ACTION)
    return perform (self, &command, error);
  if (command.kind == LW_COMMAND_EDIT &&
      lw_console_edit_breakpoints (lw_inferior_get_binder (lw_model_get_inferior (self)), &command))
    return TRUE;
  return *line == '\0' || start (self, execute, command.kind, line, error);
}

void
lw_console_submit (LwConsole *self, const char *line)
{
  g_autofree char *text = g_strchomp (g_strdup (line));
  g_autoptr (GError) error = NULL;

  lw_log_add (self->log, LW_LOG_INPUT, "%s %s", lw_console_get_prompt (self), text);
  if (!interpret (self, text, &error))
    lw_log_add (self->log, LW_LOG_ERROR, "%s", error->message);
  lw_model_changed (self);
}

void
lw_console_complete (LwConsole *self, const char *line)
{
  start (self, complete, LW_COMMAND_PLAIN, line, NULL);
}

void
lw_console_cancel (LwConsole *self)
{
  if (self->job != NULL && !lw_job_is_cancelled (self->job))
    lw_gdb_interrupt_command (lw_job_get_backend (self->job));
  g_queue_clear_full (&self->waiting, g_free);
  drop_block (self);
  lw_model_changed (self);
}

static void
lw_console_finalize (GObject *object)
{
  LwConsole *self = LW_CONSOLE (object);

  g_clear_handle_id (&self->feed_source, g_source_remove);
  g_queue_clear_full (&self->waiting, g_free);
  g_ptr_array_unref (self->history);
  g_object_unref (self->log);
  g_clear_weak_pointer (&self->heard);
  g_string_free (self->block, TRUE);
  g_string_free (self->partial_line, TRUE);
  g_ptr_array_unref (self->style);

  G_OBJECT_CLASS (lw_console_parent_class)->finalize (object);
}

static void
lw_console_class_init (LwConsoleClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_console_finalize;
  LW_MODEL_CLASS (klass)->is_busy = lw_console_has_work;
  LW_MODEL_CLASS (klass)->save = lw_console_save;
  LW_MODEL_CLASS (klass)->load = lw_console_load;

  completed_signal = g_signal_new ("completed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
lw_console_init (LwConsole *self)
{
  self->log = g_object_new (LW_TYPE_LOG, NULL);
  lw_log_model_set_log (self, self->log,
                        _ ("Type a debugger command, such as “info cuda kernels”."));
  self->history = g_ptr_array_new_with_free_func (g_free);
  self->block = g_string_new (NULL);
  self->partial_line = g_string_new (NULL);
  self->style = g_ptr_array_new_with_free_func (g_free);
}
