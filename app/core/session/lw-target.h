#pragma once

#include <glib.h>

typedef enum
{
  LW_TARGET_PROGRAM,
  LW_TARGET_DUMP,
} LwTargetKind;

/* What to debug, and how. Paths are absolute, and bytes. All but the path may be NULL. */
typedef struct
{
  LwTargetKind kind;
  char *path;
  GStrv arguments;
  char *folder;
  GStrv environment; /* NAME=VALUE, on top of our own */
  char *debugger;
  GStrv debugger_arguments;

  /* Each of these adds to the preference of the same name. */
  gboolean break_on_launch;
  gboolean break_on_api_error;
  gboolean stop_at_entry;
} LwTarget;

LwTarget *lw_target_new (LwTargetKind kind, const char *path);
LwTarget *lw_target_new_for_file (const char *path);
LwTarget *lw_target_copy (const LwTarget *self);
void lw_target_free (LwTarget *self);
char *lw_target_dup_name (const LwTarget *self);
gboolean lw_target_check (const LwTarget *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwTarget, lw_target_free)
