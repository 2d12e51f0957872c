/* The wrapper's instructions travel in numbered variables: those pass through tools and shells byte
 * for byte and, unlike a command line, other users cannot read them. Only what differs from the
 * tool's environment is sent, so what the tool adds for the CUDA driver is left alone. */

#include "core/base/lw-exec-wrapper.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-exec-tracer.h"
#include "core/base/lw-text.h"

#define INSTRUCTION_VARIABLE "LANEWISE_EXEC_%u"
/* Set if the descriptors from STREAMS_FD on are to become the standard ones. */
#define STREAMS_VARIABLE "LANEWISE_EXEC_STREAMS"
#define STREAMS_FD 5
/* As a shell does. */
#define EXIT_CANNOT_RUN 127

/* The first character of an instruction. */
typedef enum
{
  ADD_ARGUMENT = 'a',
  CHANGE_FOLDER = 'd',
  SET_PROGRAM = 'p',
  TRACE = 't',
  READ_FROM = '<',
  SET = '=',
  PREPEND = '+',
  UNSET = '-',
} Opcode;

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
lw_exec_wrapper_dup_command (void)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *running = g_strdup_printf ("/proc/%d/exe", getpid ());
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const char *program = (const char *) getauxval (AT_EXECFN);

  g_strv_builder_add (words, running);
  /* In the archive that is the dynamic loader, which was given the program's absolute path. */
  if (getauxval (AT_BASE) == 0)
    g_strv_builder_add (words, program);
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
is_inherited (GSubprocessLauncher *tool, const char *variable)
{
  g_autofree char *name = dup_name (variable);
  const char *value = strchr (variable, '=');

  return value == NULL ||
         (!g_ascii_isdigit (*name) &&
          name[strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0' &&
          g_strcmp0 (g_subprocess_launcher_getenv (tool, name), value + 1) == 0);
}

gboolean
lw_exec_wrapper_is_needed (GSubprocessLauncher *tool, const LwExec *exec)
{
  for (char **variable = exec->environment; *variable != NULL; variable++)
    if (!is_inherited (tool, *variable))
      return TRUE;
  return exec->input != NULL || exec->removed[0] != NULL;
}

static void
add_instruction (GSubprocessLauncher *tool, guint *count, Opcode opcode, const char *operand)
{
  g_autofree char *name = g_strdup_printf (INSTRUCTION_VARIABLE, (*count)++);
  g_autofree char *value = g_strdup_printf ("%c%s", opcode, operand);

  g_subprocess_launcher_setenv (tool, name, value, TRUE);
}

void
lw_exec_wrapper_prepare (GSubprocessLauncher *tool, const LwExec *exec, LwExecMode mode)
{
  guint count = 0;

  add_instruction (tool, &count, CHANGE_FOLDER, exec->folder);
  add_instruction (tool, &count, SET_PROGRAM, lw_exec_get_program (exec));
  if (mode == LW_EXEC_TRACED)
    add_instruction (tool, &count, TRACE, "");
  for (char **word = exec->argv; *word != NULL; word++)
    add_instruction (tool, &count, ADD_ARGUMENT, *word);
  for (const char *const *name = unstable_variables; *name != NULL; name++)
    add_instruction (tool, &count, UNSET, *name);
  for (char **name = exec->removed; *name != NULL; name++)
    add_instruction (tool, &count, UNSET, *name);
  if (exec->input != NULL)
    add_instruction (tool, &count, READ_FROM, exec->input);

  for (char **variable = exec->environment; *variable != NULL; variable++)
    {
      g_autofree char *name = dup_name (*variable);
      gboolean is_shared =
          mode == LW_EXEC_INSTRUMENTED && g_strv_contains (injection_variables, name);

      if (is_inherited (tool, *variable) && !g_strv_contains (unstable_variables, name))
        continue;
      if (is_shared)
        g_subprocess_launcher_unsetenv (tool, name);
      add_instruction (tool, &count, is_shared ? PREPEND : SET, *variable);
    }
}

gboolean
lw_exec_wrapper_pass_streams (GSubprocessLauncher *tool, int pid, GError **error)
{
  int process = pidfd_open (pid, 0);
  int number = process < 0 ? errno : 0;

  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && number == 0; stream++)
    {
      int copy = pidfd_getfd (process, stream, 0);

      if (copy >= 0)
        g_subprocess_launcher_take_fd (tool, copy, STREAMS_FD + stream);
      else if (errno != EBADF)
        number = errno;
    }
  if (process >= 0)
    close (process);
  g_subprocess_launcher_setenv (tool, STREAMS_VARIABLE, "1", TRUE);
  return number == 0 || lw_fail (error, LW_ERROR_FAILED,
                                 _ ("Cannot take over the input and output of the script’s "
                                    "program: %s. Open the program itself."),
                                 g_strerror (number));
}

static void
take_streams (void)
{
  if (g_getenv (STREAMS_VARIABLE) == NULL)
    return;
  g_unsetenv (STREAMS_VARIABLE);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (dup2 (STREAMS_FD + stream, stream) >= 0)
      close (STREAMS_FD + stream);
}

static void
assign (const char *variable, gboolean prepends)
{
  g_autofree char *name = dup_name (variable);
  const char *rest = prepends ? g_getenv (name) : NULL;
  g_autofree char *value = NULL;

  if (variable[strlen (name)] != '=')
    return;
  value = g_strjoin (":", variable + strlen (name) + 1, rest, NULL);
  g_setenv (name, value, TRUE);
}

/* NULL after the last. */
static char *
take_instruction (guint index)
{
  g_autofree char *name = g_strdup_printf (INSTRUCTION_VARIABLE, index);
  char *instruction = g_strdup (g_getenv (name));

  g_unsetenv (name);
  return instruction;
}

static int
fail (const char *path)
{
  (void) fprintf (stderr, "lanewise: %s: %s\n", path, strerror (errno));
  return EXIT_CANNOT_RUN;
}

static gboolean
redirect (int to, const char *path, int flags)
{
  int fd = open (path, flags | O_NOCTTY);

  return fd == to || (fd >= 0 && dup2 (fd, to) >= 0 && close (fd) == 0);
}

/* FALSE with errno set. */
static gboolean
obey (Opcode opcode, const char *operand)
{
  switch (opcode)
    {
    case CHANGE_FOLDER:
      return chdir (operand) == 0 && g_setenv ("PWD", operand, TRUE);
    case READ_FROM:
      return redirect (STDIN_FILENO, operand, O_RDONLY);
    case UNSET:
      g_unsetenv (operand);
      return TRUE;
    default:
      assign (operand, opcode == PREPEND);
      return TRUE;
    }
}

int
lw_exec_wrapper_main (void)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  g_autofree char *program = NULL;
  gboolean is_traced = FALSE;

  take_streams ();
  for (guint i = 0;; i++)
    {
      g_autofree char *instruction = take_instruction (i);

      if (instruction == NULL || *instruction == '\0')
        break;
      if (*instruction == ADD_ARGUMENT)
        g_strv_builder_add (words, instruction + 1);
      else if (*instruction == SET_PROGRAM)
        lw_text_set (&program, instruction + 1);
      else if (*instruction == TRACE)
        is_traced = TRUE;
      else if (!obey ((Opcode) *instruction, instruction + 1))
        return fail (instruction + 1);
    }

  argv = g_strv_builder_end (words);
  errno = EINVAL;
  if (program != NULL && (!is_traced || lw_exec_tracer_fork ()))
    execv (program, argv);
  return fail (program != NULL ? program : LW_EXEC_WRAPPER_OPTION);
}
