#pragma once

#include <gtksourceview/gtksource.h>

#include "core/search/lw-build-errors.h"
#include "panels/base/lw-panel.h"
#include "panels/source/lw-document.h"
#include "panels/source/lw-find-bar.h"
#include "panels/source/lw-source-gutter.h"

/* One source file, with its breakpoints and the current line. Scripts can locate "gutter:LINE" and
 * "LINE:TEXT" in it.
 *
 * Features attach their own objects when LwDocuments emits "opened". The path, the view and its
 * buffer last as long as the panel; the text arrives later, and the user may edit it. So a
 * line that comes from the debugger goes through lw_source_panel_get_text_line(). */
#define LW_TYPE_SOURCE_PANEL (lw_source_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwSourcePanel, lw_source_panel, LW, SOURCE_PANEL, LwPanel)

LwSourcePanel *lw_source_panel_new (LwSession *session, LwDocument *document);
LwDocument *lw_source_panel_get_document (LwSourcePanel *self);
LwFindBar *lw_source_panel_get_find_bar (LwSourcePanel *self);
const char *lw_source_panel_get_path (LwSourcePanel *self);
GtkSourceView *lw_source_panel_get_view (LwSourcePanel *self);
void lw_source_panel_add_overlay (LwSourcePanel *self, GtkWidget *widget);
int lw_source_panel_get_text_line (LwSourcePanel *self, int program_line);
int lw_source_panel_get_cursor_line (LwSourcePanel *self);
void lw_source_panel_go_to_line (LwSourcePanel *self, int line);
void lw_source_panel_go_to_spot (LwSourcePanel *self, LwSpot *spot);
LwSpot *lw_source_panel_dup_cursor (LwSourcePanel *self);
void lw_source_panel_show_errors (LwSourcePanel *self, LwBuildErrors *errors);
void lw_source_panel_set_current (LwSourcePanel *self, int line, LwArrow arrow);
void lw_source_panel_check_file (LwSourcePanel *self);
