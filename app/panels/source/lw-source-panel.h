#pragma once

#include <gtksourceview/gtksource.h>

#include "panels/base/lw-panel.h"

/* One source file, with its breakpoints and the current line. Scripts can locate "gutter:LINE" and
 * "LINE:TEXT" in it.
 *
 * Features attach their own objects when LwDocuments emits "opened". The path, the view and its
 * buffer last as long as the panel; the text arrives later, and the user may edit it. */
#define LW_TYPE_SOURCE_PANEL (lw_source_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwSourcePanel, lw_source_panel, LW, SOURCE_PANEL, LwPanel)

LwSourcePanel *lw_source_panel_new (LwSession *session, const char *path);
const char *lw_source_panel_get_path (LwSourcePanel *self);
GtkSourceView *lw_source_panel_get_view (LwSourcePanel *self);
void lw_source_panel_add_overlay (LwSourcePanel *self, GtkWidget *widget);
int lw_source_panel_get_cursor_line (LwSourcePanel *self);
void lw_source_panel_go_to_line (LwSourcePanel *self, int line);
void lw_source_panel_set_current (LwSourcePanel *self, int line, gboolean is_top_frame);
