#pragma once

#include "core/run/lw-run.h"

/* The stepper's primitives on a real GPU, and their state during one move. */
typedef struct
{
  LwRun *run;
  LwJob *job;
  const LwView *view; /* that the move began in */
  const LwStepRequest *request;

  GArray *hits; /* of LwFocus: the thread to show, for each warp that has come to a stop */
  LwStop *stop; /* the debugger's last */
  gboolean stop_is_final;
  gboolean is_at_cursor;
  gboolean ran_freely;
  GError *error;
  guint n_substeps;
  gboolean is_released;

  const char *last_file; /* of an instruction */
  gboolean is_last_in_library;
} LwGpuDrive;

extern const LwStepperDriver lw_gpu_driver;

void lw_gpu_drive_init (
    LwGpuDrive *self, LwRun *run, LwJob *job, const LwView *view, const LwStepRequest *request);
/* Also deletes the step breakpoints. */
void lw_gpu_drive_clear (LwGpuDrive *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwGpuDrive, lw_gpu_drive_clear)
