#pragma once

#include <gio/gio.h>

/* An item of a list model that keeps its identity and changes in place. Replacing rows would cost
 * ten times as much, and lose the selection and the scroll position.
 *
 * Signals:
 *   changed */
#define LW_TYPE_ROW (lw_row_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwRow, lw_row, LW, ROW, GObject)

struct _LwRowClass
{
  GObjectClass parent_class;
};

void lw_row_changed (gpointer row);
/* Makes @store hold @rows, touching only the stretch that differs. */
void lw_row_store_assign (GListStore *store, GPtrArray *rows);
