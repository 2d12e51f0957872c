#pragma once

#include "core/symbols/lw-navigator.h"
#include "dock/lw-dock-area.h"
#include "panels/base/lw-banner.h"
#include "panels/source/lw-source-panel.h"

/* The open source files. It brings forward the one that the selected frame is in. They are part of
 * the window's layout, and come back with it. lw-unsaved.h protects their edits.
 *
 * Properties:
 *   can-go-back, can-go-forward
 *
 * Signals:
 *   opened (LwSourcePanel *)    the moment for a feature to attach itself to a file's view */
#define LW_TYPE_DOCUMENTS (lw_documents_get_type ())
G_DECLARE_FINAL_TYPE (LwDocuments, lw_documents, LW, DOCUMENTS, GObject)

LwDocuments *lw_documents_new (LwSession *session, LwDockArea *dock_area, gboolean keeps_drafts);
LwSourcePanel *lw_documents_open (LwDocuments *self, const char *path, int line);
LwSourcePanel *lw_documents_edit (LwDocuments *self, const char *path, int line);
void lw_documents_go_to (LwDocuments *self, LwSpot *spot);
gboolean lw_documents_go_back (LwDocuments *self, gboolean is_forward);
LwSourcePanel *lw_documents_get_active (LwDocuments *self);
GListModel *lw_documents_get_list (LwDocuments *self);
GHashTable *lw_documents_dup_unsaved (LwDocuments *self);
LwNavigator *lw_documents_get_navigator (LwDocuments *self);
void lw_documents_check_files (LwDocuments *self);
gboolean lw_documents_is_busy (LwDocuments *self);

LwBanner *lw_documents_get_banner (LwDocuments *self);
const char *lw_documents_get_missing (LwDocuments *self);
void lw_documents_locate_missing (LwDocuments *self, const char *path);
