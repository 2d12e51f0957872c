#pragma once

#include <gtksourceview/gtksource.h>

#include "panels/base/lw-panel.h"

/* The expandable value that appears when the pointer rests on a variable in the source. */
#define LW_TYPE_VALUE_TIP (lw_value_tip_get_type ())
G_DECLARE_FINAL_TYPE (LwValueTip, lw_value_tip, LW, VALUE_TIP, GtkPopover)

void lw_value_tip_attach (LwPanel *panel, GtkSourceView *view, const char *path);
char *lw_source_dup_expression (GtkSourceView *view);
