#pragma once

#include "panels/source/lw-source-panel.h"

/* The expandable value that appears when the pointer rests on a variable in the source. */
#define LW_TYPE_VALUE_TIP (lw_value_tip_get_type ())
G_DECLARE_FINAL_TYPE (LwValueTip, lw_value_tip, LW, VALUE_TIP, GtkBox)

void lw_value_tip_attach (LwSourcePanel *panel);
char *lw_source_dup_expression (GtkSourceView *view);
