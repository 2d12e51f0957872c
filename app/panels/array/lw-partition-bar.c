#include "panels/array/lw-partition-bar.h"

#include <glib/gi18n.h>

#include "core/array/lw-array-text.h"
#include "panels/base/lw-widget.h"
#include "panels/memory/lw-memory-widgets.h"

struct _LwPartitionBar
{
  GtkBox parent_instance;

  LwArrayModel *model;
  GtkWidget *summary;
};

G_DEFINE_FINAL_TYPE (LwPartitionBar, lw_partition_bar, GTK_TYPE_BOX)

static void
update (LwPartitionBar *self)
{
  const char *partition = lw_array_model_get_partition (self->model);
  g_autofree char *summary = lw_array_describe_owners (self->model);

  gtk_widget_set_visible (GTK_WIDGET (self), partition != NULL);
  lw_caption_set (self->summary, summary != NULL ? summary : partition);
  lw_widget_toggle_class (self->summary, "error",
                          lw_array_model_get_partition_problem (self->model) != NULL);
}

GtkWidget *
lw_partition_bar_new (LwArrayModel *model)
{
  LwPartitionBar *self = g_object_new (LW_TYPE_PARTITION_BAR, NULL);
  GtkWidget *button =
      lw_icon_button_new ("window-close-symbolic", _ ("Stop Marking"), "view.stop-marking");

  self->model = model;
  self->summary = lw_caption_new ();
  gtk_widget_set_hexpand (self->summary, TRUE);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_add_css_class (GTK_WIDGET (self), "panel-toolbar");
  gtk_widget_add_css_class (GTK_WIDGET (self), "panel-hint");
  gtk_box_append (GTK_BOX (self), self->summary);
  gtk_box_append (GTK_BOX (self), button);
  g_signal_connect_object (model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
lw_partition_bar_class_init (LwPartitionBarClass *klass)
{
}

static void
lw_partition_bar_init (LwPartitionBar *self)
{
}
