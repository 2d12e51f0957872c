#include "agent/lw-exec.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/lw-buffer.h"
#include "agent/lw-exec-tracer.h"

/* As a shell does. */
#define EXIT_CANNOT_RUN 127

static void
take_streams (void)
{
  if (getenv (LW_EXEC_STREAMS_VARIABLE) == NULL)
    return;
  unsetenv (LW_EXEC_STREAMS_VARIABLE);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (dup2 (LW_EXEC_STREAMS_FD + stream, stream) >= 0)
      close (LW_EXEC_STREAMS_FD + stream);
}

static void
assign (const char *variable, bool prepends)
{
  LwBuffer text = { 0 };
  size_t length = strcspn (variable, "=");
  const char *rest;

  if (variable[length] != '=')
    return;
  lw_buffer_append (&text, variable, strlen (variable));
  text.data[length] = '\0';
  if (prepends && (rest = getenv (text.data)) != NULL)
    {
      lw_buffer_append (&text, ":", 1);
      lw_buffer_append (&text, rest, strlen (rest));
    }
  setenv (text.data, text.data + length + 1, true);
  lw_buffer_clear (&text);
}

/* NULL after the last. The text of the first environment stays where it is. */
static const char *
take_instruction (unsigned index)
{
  char name[sizeof LW_EXEC_INSTRUCTION_VARIABLE + 10];
  const char *instruction;

  (void) snprintf (name, sizeof name, LW_EXEC_INSTRUCTION_VARIABLE, index);
  instruction = getenv (name);
  unsetenv (name);
  return instruction;
}

static bool
redirect (int to, const char *path, int flags)
{
  int fd = open (path, flags | O_NOCTTY);

  return fd == to || (fd >= 0 && dup2 (fd, to) >= 0 && close (fd) == 0);
}

/* False with errno set. */
static bool
obey (LwExecOpcode opcode, const char *operand)
{
  switch (opcode)
    {
    case LW_EXEC_CHANGE_FOLDER:
      return chdir (operand) == 0 && setenv ("PWD", operand, true) == 0;
    case LW_EXEC_READ_FROM:
      return redirect (STDIN_FILENO, operand, O_RDONLY);
    case LW_EXEC_UNSET:
      unsetenv (operand);
      return true;
    default:
      assign (operand, opcode == LW_EXEC_PREPEND);
      return true;
    }
}

/* Returns what has failed, with errno set. */
static const char *
run (LwBuffer *argv)
{
  const char *program = NULL;
  const char *instruction;
  bool is_traced = false;

  take_streams ();
  for (unsigned i = 0; (instruction = take_instruction (i)) != NULL && *instruction != '\0'; i++)
    if (*instruction == LW_EXEC_ADD_ARGUMENT)
      lw_buffer_append (argv, &(const char *){ instruction + 1 }, sizeof instruction);
    else if (*instruction == LW_EXEC_SET_PROGRAM)
      program = instruction + 1;
    else if (*instruction == LW_EXEC_TRACE)
      is_traced = true;
    else if (!obey ((LwExecOpcode) *instruction, instruction + 1))
      return instruction + 1;

  lw_buffer_append (argv, &(const char *){ NULL }, sizeof instruction);
  errno = EINVAL;
  if (program != NULL && (!is_traced || lw_exec_tracer_fork ()))
    execv (program, (char **) argv->data);
  return program != NULL ? program : LW_EXEC_WRAPPER_OPTION;
}

int
lw_exec_wrapper_main (void)
{
  LwBuffer argv = { 0 };
  const char *culprit = run (&argv);

  (void) fprintf (stderr, "lanewise: %s: %s\n", culprit, strerror (errno));
  lw_buffer_clear (&argv);
  return EXIT_CANNOT_RUN;
}
