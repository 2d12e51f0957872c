#pragma once

#include "dock/lw-dock-area.h"
#include "panels/source/lw-source-panel.h"

/* The open source files. It brings forward the one that the selected frame is in.
 *
 * Signals:
 *   opened (LwSourcePanel *)    the moment for a feature to attach itself to a file's view */
#define LW_TYPE_DOCUMENTS (lw_documents_get_type ())
G_DECLARE_FINAL_TYPE (LwDocuments, lw_documents, LW, DOCUMENTS, GObject)

LwDocuments *lw_documents_new (LwSession *session, LwDockArea *dock_area);
LwSourcePanel *lw_documents_open (LwDocuments *self, const char *path, int line);
LwSourcePanel *lw_documents_get_active (LwDocuments *self);
GListModel *lw_documents_get_list (LwDocuments *self);
