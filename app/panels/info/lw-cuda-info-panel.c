#include "panels/info/lw-cuda-info-panel.h"

#include <glib/gi18n.h>

#include "panels/base/lw-table.h"
#include "panels/info/lw-bookmark-popover.h"
#include "panels/info/lw-info-table.h"

struct _LwCudaInfoPanel
{
  LwPanel parent_instance;

  LwCudaInfo *info;

  GtkDropDown *pages;
  GtkEntry *filter;
  GtkWidget *count;
  GtkWidget *content;
  LwInfoTable *tables[LW_N_PAGES]; /* each is made when first shown */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (LwCudaInfoPanel, lw_cuda_info_panel, LW_TYPE_PANEL)

/* Where something is missing at the end, the last character is marked. */
static PangoAttrList *
mark_mistake (const LwInfoQuery *query)
{
  PangoAttribute *marks[] = { pango_attr_underline_new (PANGO_UNDERLINE_ERROR),
                              pango_attr_background_new (0xe5e5, 0x4848, 0x4d4d),
                              pango_attr_background_alpha_new (0x5000) };
  PangoAttrList *list = pango_attr_list_new ();
  const char *start = query->text + query->mistake.start;

  if (query->mistake.start == query->mistake.end && start > query->text)
    start = g_utf8_prev_char (start);
  for (guint i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      marks[i]->start_index = (guint) (start - query->text);
      marks[i]->end_index = query->mistake.end;
      pango_attr_list_insert (list, marks[i]);
    }
  return list;
}

static void
update_filter (LwCudaInfoPanel *self, const LwInfoQuery *query)
{
  g_autoptr (PangoAttrList) marks = query->error != NULL ? mark_mistake (query) : NULL;
  const char *icon = *query->text != '\0' ? "edit-clear-symbolic" : NULL;

  if (!g_str_equal (query->text, gtk_editable_get_text (GTK_EDITABLE (self->filter))))
    gtk_editable_set_text (GTK_EDITABLE (self->filter), query->text);
  if (marks != NULL || gtk_widget_has_css_class (GTK_WIDGET (self->filter), "mistaken"))
    gtk_entry_set_attributes (self->filter, marks);
  lw_widget_toggle_class (self->filter, "mistaken", marks != NULL);
  if (g_strcmp0 (icon, gtk_entry_get_icon_name (self->filter, GTK_ENTRY_ICON_SECONDARY)) != 0)
    g_object_set (self->filter, "secondary-icon-name", icon, "secondary-icon-tooltip-text",
                  icon != NULL ? _ ("Clear the Filter") : NULL, NULL);
  lw_panel_set_notice (self, lw_model_get_notice (self->info));
}

static void
update_count (LwCudaInfoPanel *self)
{
  const LwPageTable *page_table = lw_cuda_info_get_page_table (self->info);
  g_autofree char *text = NULL;

  if (page_table != NULL &&
      (page_table->page == LW_PAGE_BLOCKS || page_table->page == LW_PAGE_WARPS) &&
      !lw_resident_warps_is_complete (page_table->resident))
    /* Translators: rows that pass the filter, while more are being read. */
    text = g_strdup_printf (_ ("%u so far…"), page_table->shown->len);
  else if (page_table != NULL)
    /* Translators: rows that pass the filter, of all. */
    text = g_strdup_printf (_ ("%u of %u"), page_table->shown->len, page_table->total);
  lw_cell_set_text (self->count, text);
}

static void
lw_cuda_info_panel_update (LwCudaInfoPanel *self)
{
  LwInfoPage page = lw_cuda_info_get_page (self->info);

  self->updating = TRUE;
  gtk_drop_down_set_selected (self->pages, page);
  gtk_entry_set_placeholder_text (self->filter, lw_info_page_is_recorded (page)
                                                    ? _ ("Filter: Source.Contains(\"main.cu\")")
                                                    : _ ("Filter: Status == \"Breakpoint\""));
  update_filter (self, lw_cuda_info_get_query (self->info, page));
  update_count (self);

  if (self->tables[page] == NULL)
    {
      self->tables[page] = lw_info_table_new (self->info, page);
      gtk_stack_add_child (GTK_STACK (self->content), GTK_WIDGET (self->tables[page]));
    }
  gtk_stack_set_visible_child (GTK_STACK (self->content), GTK_WIDGET (self->tables[page]));
  lw_info_table_update (self->tables[page]);
  self->updating = FALSE;
}

static void
on_page_chosen (LwCudaInfoPanel *self)
{
  if (!self->updating)
    lw_cuda_info_set_page (self->info, gtk_drop_down_get_selected (self->pages));
}

static void
on_filter_typed (LwCudaInfoPanel *self)
{
  if (!self->updating)
    lw_cuda_info_set_filter (self->info, lw_cuda_info_get_page (self->info),
                             gtk_editable_get_text (GTK_EDITABLE (self->filter)));
}

static void
clear_filter (GtkEditable *filter)
{
  gtk_editable_set_text (filter, "");
}

static GtkWidget *
build_toolbar (LwCudaInfoPanel *self)
{
  GtkBox *toolbar = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  const char *titles[LW_N_PAGES + 1] = { NULL };

  for (LwInfoPage page = 0; page < LW_N_PAGES; page++)
    titles[page] = _ (lw_info_page_get_spec (page)->title);
  self->pages = GTK_DROP_DOWN (gtk_drop_down_new_from_strings (titles));
  lw_widget_set_label (self->pages, _ ("Page"));
  gtk_box_append (toolbar, GTK_WIDGET (self->pages));

  self->filter = g_object_new (
      GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 6, "truncate-multiline", TRUE, "tooltip-text",
      _ ("Plain text, or an expression over the columns:\n"
         "Status == \"Breakpoint\" && FlatBlockIdx > 30\n"
         "$(\"Active Mask\") != 0xffffffff || Source.Contains(\"main.cu\")"),
      NULL);
  lw_widget_set_label (self->filter, _ ("Filter"));
  gtk_box_append (toolbar, GTK_WIDGET (self->filter));

  gtk_box_append (toolbar, g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Bookmarks"), "popover",
                                         lw_bookmark_popover_new (
                                             self->info, lw_cuda_info_get_bookmarks (self->info)),
                                         NULL));

  self->count = lw_cell_new ();
  g_object_set (self->count, "hexpand", FALSE, "nat-chars", 13, "xalign", 1.0F, NULL);
  gtk_widget_add_css_class (self->count, "dim");
  gtk_box_append (toolbar, self->count);
  return GTK_WIDGET (toolbar);
}

static void
lw_cuda_info_panel_constructed (GObject *object)
{
  LwCudaInfoPanel *self = LW_CUDA_INFO_PANEL (object);

  G_OBJECT_CLASS (lw_cuda_info_panel_parent_class)->constructed (object);

  self->info = lw_panel_get_model (self);
  self->content = g_object_new (GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
  lw_panel_set_toolbar (self, build_toolbar (self));
  lw_panel_set_content (self, self->content);
  lw_cuda_info_panel_update (self);

  g_signal_connect_object (self->info, "rearranged", G_CALLBACK (lw_cuda_info_panel_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->pages, "notify::selected", G_CALLBACK (on_page_chosen), self);
  g_signal_connect_swapped (self->filter, "changed", G_CALLBACK (on_filter_typed), self);
  g_signal_connect (self->filter, "icon-release", G_CALLBACK (clear_filter), NULL);
}

static void
lw_cuda_info_panel_class_init (LwCudaInfoPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_cuda_info_panel_constructed;
}

static void
lw_cuda_info_panel_init (LwCudaInfoPanel *self)
{
}
