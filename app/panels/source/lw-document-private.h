#pragma once

#include "core/session/lw-line-tracker.h"
#include "panels/source/lw-document.h"

typedef struct _LwLoad LwLoad;

struct _LwDocument
{
  GtkSourceBuffer parent_instance;

  char *path;
  char *name;
  char *draft_path; /* where unsaved edits wait out a crash; NULL if they are not to */
  gboolean is_closed;

  /* The file, as last read or written. */
  GRefString *saved_text;
  LwTextFormat format;
  LwFileStamp stamp;

  LwDocumentTrouble trouble;
  char *error;

  LwLineTracker *tracker;
  LwSplice pending; /* a deletion that an insertion may yet turn into a replacement */
  int pending_end;  /* the offset at which that insertion would be */
  gboolean in_user_action;
  guint revision; /* counts the user's edits */

  GFileMonitor *monitor;
  guint check_source;
  guint draft_source;
  LwLoad *load;
  gboolean is_filling; /* the text is changing, and not by the user's hand */
  gboolean is_saving;
  GQueue saves; /* that wait for the one under way */
};

/* lw-document.c */
void lw_document_set_trouble (LwDocument *self, LwDocumentTrouble trouble, const char *error);
void lw_document_emit_lines_moved (LwDocument *self);
void lw_document_run_in_thread (LwDocument *self,
                                GTaskThreadFunc work,
                                GAsyncReadyCallback finish,
                                gpointer data);
gpointer lw_document_leave_thread (GAsyncResult *result);

/* lw-document-load.c */
void lw_document_open (LwDocument *self);

/* lw-document-save.c */
void lw_document_write_draft (LwDocument *self);
void lw_document_remove_draft (LwDocument *self);
