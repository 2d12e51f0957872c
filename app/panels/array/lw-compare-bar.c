#include "panels/array/lw-compare-bar.h"

#include <glib/gi18n.h>

#include "core/array/lw-array-text.h"
#include "panels/base/lw-widget.h"
#include "panels/memory/lw-memory-widgets.h"

struct _LwCompareBar
{
  GtkBox parent_instance;

  LwArrayModel *model;
  GtkLabel *file;
  GtkLabel *summary;
  GtkEditable *absolute;
  GtkEditable *relative;
  LwTolerance shown;
};

G_DEFINE_FINAL_TYPE (LwCompareBar, lw_compare_bar, GTK_TYPE_BOX)

static void
show_number (GtkEditable *entry, double *shown, double value)
{
  g_autofree char *text = lw_number_format_float (LW_NUMBER_F64, value);

  /* A step must not undo what is being typed. */
  if (*shown != value)
    gtk_editable_set_text (entry, text);
  *shown = value;
}

static void
update (LwCompareBar *self)
{
  const char *path = lw_array_model_get_reference (self->model);
  const char *expression = lw_array_model_get_reference_expression (self->model);
  LwTolerance tolerance = lw_array_model_get_tolerance (self->model);
  g_autofree char *name = NULL;
  g_autofree char *whole = NULL;
  g_autofree char *summary = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), path != NULL || expression != NULL);
  if (path == NULL && expression == NULL)
    return;

  name = path != NULL ? g_filename_display_basename (path) : g_strdup (expression);
  whole = path != NULL ? g_filename_display_name (path) : g_strdup (expression);
  gtk_label_set_text (self->file, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->file), whole);
  show_number (self->absolute, &self->shown.absolute, tolerance.absolute);
  show_number (self->relative, &self->shown.relative, tolerance.relative);

  if (lw_array_model_get_statistics (self->model) != NULL)
    summary = lw_array_describe_comparison (self->model);
  lw_caption_set (GTK_WIDGET (self->summary), summary);
  lw_widget_toggle_class (self->summary, "error",
                          lw_array_model_get_reference_problem (self->model) != NULL);
}

static void
on_entered (LwCompareBar *self)
{
  g_autoptr (GError) error = NULL;
  LwTolerance tolerance;

  if (lw_tolerance_parse_part (gtk_editable_get_text (self->absolute), &tolerance.absolute,
                               &error) &&
      lw_tolerance_parse_part (gtk_editable_get_text (self->relative), &tolerance.relative, &error))
    lw_array_model_set_tolerance (self->model, tolerance);
  else
    {
      lw_caption_set (GTK_WIDGET (self->summary), error->message);
      lw_widget_toggle_class (self->summary, "error", TRUE);
    }
}

static GtkEditable *
add_entry (LwCompareBar *self, GtkBox *row, const char *title, const char *label)
{
  GtkWidget *entry = lw_expression_entry_new (label, NULL, 6, G_CALLBACK (on_entered), self);

  g_object_set (entry, "hexpand", FALSE, "max-width-chars", 8, NULL);
  gtk_box_append (row, gtk_label_new (title));
  gtk_box_append (row, entry);
  return GTK_EDITABLE (entry);
}

GtkWidget *
lw_compare_bar_new (LwArrayModel *model)
{
  LwCompareBar *self = g_object_new (LW_TYPE_COMPARE_BAR, "orientation", GTK_ORIENTATION_VERTICAL,
                                     "visible", FALSE, NULL);
  GtkBox *row = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));

  self->model = model;
  self->shown = (LwTolerance){ -1, -1 };
  self->file = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "xalign", 0.0,
                             "hexpand", TRUE, "margin-start", 2, NULL);
  self->summary = GTK_LABEL (lw_caption_new ());

  gtk_box_append (row, GTK_WIDGET (self->file));
  self->absolute = add_entry (self, row, _ ("atol"), _ ("Absolute Tolerance"));
  self->relative = add_entry (self, row, _ ("rtol"), _ ("Relative Tolerance"));
  gtk_box_append (row, lw_icon_button_new ("window-close-symbolic", _ ("Stop Comparing"),
                                           "view.stop-comparing"));
  gtk_widget_add_css_class (GTK_WIDGET (row), "panel-toolbar");
  gtk_widget_add_css_class (GTK_WIDGET (self), "panel-hint");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (row));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->summary));
  g_signal_connect_object (model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
lw_compare_bar_class_init (LwCompareBarClass *klass)
{
}

static void
lw_compare_bar_init (LwCompareBar *self)
{
}
