#pragma once

#include <gtksourceview/gtksource.h>

#include "core/base/lw-text-file.h"
#include "core/session/lw-session.h"
#include "core/workbench/lw-frontend.h"

/* What stands between a document and its file, the most pressing last. */
typedef enum
{
  LW_DOCUMENT_FINE,
  LW_DOCUMENT_CUT,         /* overlong lines are cut, and it cannot be edited */
  LW_DOCUMENT_RECOVERED,   /* it has edits from a run that ended without a question */
  LW_DOCUMENT_DELETED,     /* the file is gone */
  LW_DOCUMENT_CONFLICT,    /* both it and the file have changed */
  LW_DOCUMENT_UNENCODABLE, /* these three have an error */
  LW_DOCUMENT_UNWRITABLE,
  LW_DOCUMENT_UNREADABLE,
} LwDocumentTrouble;

/* @ok tells whether all went well. */

/* The text of one file. It follows the file while it has no edits of its own.
 *
 * Signals:
 *   status-changed    it has been loaded or saved, or its trouble is another
 *   lines-moved       the program's lines are now at other lines of the text */
#define LW_TYPE_DOCUMENT (lw_document_get_type ())
G_DECLARE_FINAL_TYPE (LwDocument, lw_document, LW, DOCUMENT, GtkSourceBuffer)

/* lw-document.c */
LwDocument *lw_document_new (LwSession *session, const char *path, gboolean keeps_draft);
void lw_document_close (LwDocument *self);
const char *lw_document_get_path (LwDocument *self);
const char *lw_document_get_name (LwDocument *self);
const LwTextFormat *lw_document_get_format (LwDocument *self);
LwDocumentTrouble lw_document_get_trouble (LwDocument *self);
const char *lw_document_get_error (LwDocument *self);
gboolean lw_document_is_unsaved (LwDocument *self);
gboolean lw_document_is_editable (LwDocument *self);
gboolean lw_document_is_loading (LwDocument *self);
char *lw_document_dup_text (LwDocument *self);
GRefString *lw_document_dup_shared_text (LwDocument *self);

/* lw-document-load.c */
void lw_document_check_file (LwDocument *self);
void lw_document_revert (LwDocument *self);

/* lw-document-save.c: @done may be NULL. */
void lw_document_save (LwDocument *self, LwDoneFunc done, gpointer data);
void lw_document_save_copy (LwDocument *self, const char *path, LwDoneFunc done, gpointer data);
void lw_document_overwrite (LwDocument *self);
void lw_document_save_as_utf8 (LwDocument *self);
gboolean lw_document_is_saving (LwDocument *self);
