/* Only what differs from the tool's environment is sent, so what the tool adds for the CUDA driver
 * is left alone. */

#include "core/base/lw-exec-wrapper.h"

#include <string.h>
#include <unistd.h>

/* What a shell or the debugger sets by itself. */
static const char *const unstable_variables[] = { "COLUMNS", "IFS",  "LINES", "OLDPWD", "OPTIND",
                                                  "PATH",    "PPID", "PS1",   "PS2",    "SHELL",
                                                  "SHLVL",   "_",    NULL };

static const char *const injection_variables[] = { "LD_PRELOAD", "LD_LIBRARY_PATH", NULL };

void
lw_exec_clear (LwExec *self)
{
  g_free (self->program);
  g_strfreev (self->argv);
  g_free (self->folder);
  g_strfreev (self->environment);
  g_strfreev (self->removed);
  g_free (self->input);
}

const char *
lw_exec_get_program (const LwExec *self)
{
  return self->program != NULL ? self->program : self->argv[0];
}

GStrv
lw_exec_wrapper_dup_command (LwMachine *machine)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_auto (GStrv) agent = lw_machine_dup_agent_command (machine);

  g_strv_builder_addv (words, (const char **) agent);
  g_strv_builder_add (words, LW_EXEC_WRAPPER_OPTION);
  return g_strv_builder_end (words);
}

static char *
dup_name (const char *variable)
{
  return g_strndup (variable, strcspn (variable, "="));
}

/* Whether NAME=VALUE reaches the program by inheritance. */
static gboolean
is_inherited (LwSpawn *tool, const char *variable)
{
  g_autofree char *name = dup_name (variable);
  const char *value = strchr (variable, '=');

  return value == NULL ||
         (!g_ascii_isdigit (*name) &&
          name[strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0' &&
          g_strcmp0 (lw_spawn_getenv (tool, name), value + 1) == 0);
}

gboolean
lw_exec_wrapper_is_needed (LwSpawn *tool, const LwExec *exec)
{
  for (char **variable = exec->environment; *variable != NULL; variable++)
    if (!is_inherited (tool, *variable))
      return TRUE;
  return exec->input != NULL || exec->removed[0] != NULL;
}

static void
add_instruction (LwSpawn *tool, guint *count, LwExecOpcode opcode, const char *operand)
{
  g_autofree char *name = g_strdup_printf (LW_EXEC_INSTRUCTION_VARIABLE, (*count)++);
  g_autofree char *value = g_strdup_printf ("%c%s", opcode, lw_path_get_native (operand));

  lw_spawn_setenv (tool, name, value);
}

void
lw_exec_wrapper_prepare (LwSpawn *tool, const LwExec *exec, LwExecMode mode)
{
  guint count = 0;

  add_instruction (tool, &count, LW_EXEC_CHANGE_FOLDER, exec->folder);
  add_instruction (tool, &count, LW_EXEC_SET_PROGRAM, lw_exec_get_program (exec));
  if (mode == LW_EXEC_TRACED)
    add_instruction (tool, &count, LW_EXEC_TRACE, "");
  for (char **word = exec->argv; *word != NULL; word++)
    add_instruction (tool, &count, LW_EXEC_ADD_ARGUMENT, *word);
  for (const char *const *name = unstable_variables; *name != NULL; name++)
    add_instruction (tool, &count, LW_EXEC_UNSET, *name);
  for (char **name = exec->removed; *name != NULL; name++)
    add_instruction (tool, &count, LW_EXEC_UNSET, *name);
  if (exec->input != NULL)
    add_instruction (tool, &count, LW_EXEC_READ_FROM, exec->input);

  for (char **variable = exec->environment; *variable != NULL; variable++)
    {
      g_autofree char *name = dup_name (*variable);
      gboolean is_shared =
          mode == LW_EXEC_INSTRUMENTED && g_strv_contains (injection_variables, name);

      if (is_inherited (tool, *variable) && !g_strv_contains (unstable_variables, name))
        continue;
      if (is_shared)
        lw_spawn_setenv (tool, name, NULL);
      add_instruction (tool, &count, is_shared ? LW_EXEC_PREPEND : LW_EXEC_SET, *variable);
    }
}

void
lw_exec_wrapper_pass_streams (LwSpawn *tool, int pid)
{
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    lw_spawn_add_stream (tool, LW_EXEC_STREAMS_FD + stream, pid, stream);
  lw_spawn_setenv (tool, LW_EXEC_STREAMS_VARIABLE, "1");
}
