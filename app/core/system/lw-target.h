#pragma once

#include "core/base/lw-exec-wrapper.h"
#include "core/base/lw-focus.h"

/* What the Terminal dock emulates. */
#define LW_TARGET_TERM "xterm-256color"

typedef enum
{
  LW_TARGET_PROGRAM,
  LW_TARGET_DUMP,
  LW_TARGET_PROCESS,
  LW_TARGET_REMOTE,
} LwTargetKind;

/* What to debug, and how. Paths are absolute, and bytes. All but the path may be NULL. */
typedef struct
{
  LwTargetKind kind;
  char *path; /* of a remote target: a local copy of the program, or else the address */
  GStrv arguments;
  char *folder;
  GStrv environment; /* NAME=VALUE, on top of the machine's; a NAME alone removes one */
  char *input;       /* a file, as standard input */
  char *debugger;
  GStrv debugger_arguments;
  GStrv debugger_commands; /* run before the program starts */
  LwMachine *machine;      /* where the debugger and the program run; at first, that of the path */

  char *launcher;    /* the command that starts the program's ranks */
  char *ranks;       /* those to debug, as in lw-rank-list.h; NULL for all */
  gboolean is_rank;  /* the program gets the standard streams of the machine's agent */
  GStrv interpreter; /* the native words that run a rank's Python script */

  /* Of a dump that is a host core file, or that has one beside it. Else NULL. */
  char *core;
  char *core_program; /* NULL if it was not found */

  int stand_in; /* a process that a wrapper script has started, whose place the program takes */

  int pid;              /* of a process */
  char *address;        /* HOST:PORT of a remote target */
  char *server_command; /* a shell command that starts the server there */

  gboolean is_finding;      /* the Memory Checker took this dump, at an error */
  LwFocus preferred_thread; /* the thread to show first there, if on_device; it names no kernel */
  gboolean opens_quietly;   /* the source of main() is not brought forward */
  gboolean has_sequel;      /* a later dump of its run follows, so its stop is recorded */
  char *introduction;       /* for a banner at the first stop */
  char *caveat;             /* for a banner from the start */

  /* Each of these adds to the preference of the same name. */
  gboolean break_on_launch;
  gboolean break_on_api_error;
  gboolean stop_at_entry;

  gboolean no_recorder; /* whatever the preference says */
} LwTarget;

LwTarget *lw_target_new (LwTargetKind kind, const char *path);
/* A dump or a program, by the file's name or content. */
LwTarget *lw_target_new_for_file (const char *path);
/* Gives a dump the other files of its process: a host core file, a GPU dump or the program. Those
 * that are not among @paths, which start at @folder, are looked for. */
void lw_target_complete_dump (LwTarget *self, char **paths, const char *folder);
LwTarget *lw_target_new_for_process (LwMachine *machine, int pid);
/* Without a local @program, the debugger fetches it from the server. */
LwTarget *lw_target_new_remote (const char *address, const char *program);
LwTarget *lw_target_copy (const LwTarget *self);
void lw_target_free (LwTarget *self);
char *lw_target_dup_name (const LwTarget *self);
/* The file that holds the target's code: for a Python script, its interpreter. NULL
 * if there is none. */
char *lw_target_dup_program (const LwTarget *self);
/* Whether it is a script that starts the program to debug. */
gboolean lw_target_is_wrapper (const LwTarget *self);
/* FALSE for a GPU dump alone. @self may be NULL. */
gboolean lw_target_has_host (const LwTarget *self);
/* The program's working folder. */
char *lw_target_dup_folder (const LwTarget *self);
/* How to start a program that has been checked. */
void lw_target_make_exec (const LwTarget *self, LwExec *exec);
/* Finds what is wrong before the debugger does: it is vague about programs, and dies of a
 * truncated dump. */
gboolean lw_target_check (const LwTarget *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwTarget, lw_target_free)
