#pragma once

#include <gtk/gtk.h>

#include "core/base/lw-json-builder.h"
#include "core/inferior/lw-model.h"
#include "core/session/lw-session.h"
#include "panels/base/lw-widget.h"

/* A dock. It draws a core model, which it holds only while it is on screen, and shows the model's
 * notice when there is one: in its middle if it is empty, else at its foot. Subclasses build their
 * content in constructed().
 *
 * Signals:
 *   notice-changed    also when the panel comes on screen, or leaves it */
#define LW_TYPE_PANEL (lw_panel_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwPanel, lw_panel, LW, PANEL, GtkWidget)

struct _LwPanelClass
{
  GtkWidgetClass parent_class;

  /* Optional: whether an expression that is dropped here now is to be passed over. */
  gboolean (*ignores_drop) (LwPanel *self);

  /* Optional: adds to the model's JSON what only a widget knows. May wait. */
  void (*describe) (LwPanel *self, JsonBuilder *builder);

  /* Optional: takes an expression from a script, a menu or a drop. Implementing it makes the panel
   * a drop target. @focus is the thread that the expression came from, or NULL for the focus. */
  void (*take_expression) (LwPanel *self, const char *expression, const LwFocus *focus);

  /* Optional: whether it shows anything that a notice must not cover. By default, whether a list in
   * it has rows. */
  gboolean (*has_content) (LwPanel *self);

  /* Optional: whether more is still to come. By default, whether the model is busy. */
  gboolean (*is_busy) (LwPanel *self);
};

LwSession *lw_panel_get_session (gpointer self);
LwInferior *lw_panel_get_inferior (gpointer self);
/* The workbench's model for this dock, or the panel's own; NULL if it has none. */
gpointer lw_panel_get_model (gpointer self);
void lw_panel_set_model (gpointer self, gpointer model);
void lw_panel_add_secondary_model (gpointer self, gpointer model);
gboolean lw_panel_has_busy_secondary_model (LwPanel *self);
void lw_panel_set_toolbar (gpointer self, GtkWidget *toolbar);
void lw_panel_set_content (gpointer self, GtkWidget *content);
void lw_panel_set_notice (gpointer self, const char *notice);
/* NULL if it has none. */
const char *lw_panel_get_notice (LwPanel *self);
/* Whether it has a notice, and nothing else to show. */
gboolean lw_panel_is_empty (LwPanel *self);
/* Keeps the notice off the screen. "print" still gives it. */
void lw_panel_set_muted (LwPanel *self, gboolean is_muted);
void lw_panel_add_actions (gpointer self, const GActionEntry *entries, int n_entries);
void lw_panel_set_action_enabled (gpointer self, const char *name, gboolean enabled);
void lw_panel_add_shortcut (gpointer self, const char *trigger, const char *action);
void lw_panel_describe (LwPanel *self, JsonBuilder *builder);
void lw_panel_take_expression (LwPanel *self, const char *expression, const LwFocus *focus);
gboolean lw_panel_is_busy (LwPanel *self);

GdkContentProvider *lw_expression_drag_new (const char *expression, const LwFocus *focus);
