#pragma once

#include <glib.h>

/* What a line typed at the debugger's prompt amounts to. */
typedef enum
{
  LW_COMMAND_PLAIN,  /* the debugger can have it as it is */
  LW_COMMAND_FRAME,  /* the same, and it selects a frame */
  LW_COMMAND_STYLE,  /* the same, and it changes how values are printed */
  LW_COMMAND_ACTION, /* one of Lanewise's own actions does this */
  LW_COMMAND_EDIT,   /* it changes breakpoints, which Lanewise keeps */
  LW_COMMAND_BLOCK,  /* more lines follow, up to "end" */
  LW_COMMAND_END,
  LW_COMMAND_REFUSED,
} LwCommandKind;

typedef struct
{
  LwCommandKind kind;
  const char *name;     /* in full; NULL for a command that needs no special care */
  const char *argument; /* the rest of the line */
  const char *detail;   /* the action's name, or the untranslated reason for refusing */
  gboolean is_verbatim; /* a block in another language, in which only "end" counts */
} LwDebuggerCommand;

/* @command points into @line. */
void lw_gdb_parse_command (const char *line, gboolean on_dump, LwDebuggerCommand *command);
