#pragma once

/* The debugger and compute-sanitizer start a program through a shell, which drops and rewrites
 * variables, and which would itself load the program's LD_PRELOAD. So they are given Lanewise or
 * its agent to start, with this option. It sets up the folder and the environment, and becomes the
 * program. */
#define LW_EXEC_WRAPPER_OPTION "--exec-wrapper"

/* Its instructions travel in numbered variables: those pass through tools and shells byte for byte
 * and, unlike a command line, other users cannot read them. */
#define LW_EXEC_INSTRUCTION_VARIABLE "LANEWISE_EXEC_%u"
/* Set if the descriptors from LW_EXEC_STREAMS_FD on are to become the standard ones. They lie above
 * those that a launcher passes to a rank. */
#define LW_EXEC_STREAMS_VARIABLE "LANEWISE_EXEC_STREAMS"
#define LW_EXEC_STREAMS_FD 400

/* The first character of an instruction. */
typedef enum
{
  LW_EXEC_ADD_ARGUMENT = 'a',
  LW_EXEC_CHANGE_FOLDER = 'd',
  LW_EXEC_SET_PROGRAM = 'p',
  LW_EXEC_TRACE = 't',
  LW_EXEC_READ_FROM = '<',
  LW_EXEC_SET = '=',
  LW_EXEC_PREPEND = '+',
  LW_EXEC_UNSET = '-',
} LwExecOpcode;

/* Returns only on failure, with the exit status. */
int lw_exec_wrapper_main (void);
