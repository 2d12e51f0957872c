#pragma once

#include "core/capture/lw-run-folder.h"
#include "recorder/lw-link.h"

/* All that is in place before a captured command starts. */
typedef struct
{
  char *folder; /* the user's, as an absolute path */
  char *run;
  char *library_folder; /* usually the run's */
  char node_folder[LW_LINK_MAX_FOLDER];
  GStrv environment; /* the command's */
  GPid monitor;
  int lifeline; /* to that */
  gboolean has_copy;
} LwCaptureSetup;

/* Makes the folders, leaves @summary and @state there, and starts the first monitor. It sets the
 * next number of @state. @self must be zeroed, and be cleared either way. */
gboolean lw_capture_setup_init (LwCaptureSetup *self,
                                const char *folder,
                                const LwCaptureSummary *summary,
                                LwRunState *state,
                                GError **error);
/* Puts a copy of Lanewise beside the library, once a node has asked for one. */
void lw_capture_setup_serve_copy (LwCaptureSetup *self);
/* Waits for the monitor to end, and removes all but the evidence. */
void lw_capture_setup_clear (LwCaptureSetup *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwCaptureSetup, lw_capture_setup_clear)
