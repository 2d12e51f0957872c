#pragma once

#include "core/gdb/lw-backend.h"

/* Signs of life from a debugger, kept up to date. */
typedef struct
{
  gboolean has_greeted; /* it has spoken MI, so it is a debugger */
  guint n_libraries;
  char *last_library; /* its base name, for display */

  /*< private >*/
  GObject *process;
} LwActivity;

LwActivity *lw_activity_new (LwBackend *backend);
void lw_activity_free (LwActivity *self);
