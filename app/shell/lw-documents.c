#include "shell/lw-documents.h"

#include <glib/gi18n.h>

struct _LwDocuments
{
  GObject parent_instance;

  LwSession *session;
  LwDockArea *dock_area;
  GListStore *panels;
  LwSourcePanel *active;
  LwView *shown;
  char *missing; /* the last file that was not found, so as to say so once */
};

static guint opened_signal;

G_DEFINE_FINAL_TYPE (LwDocuments, lw_documents, G_TYPE_OBJECT)

/* The file that was last shown, or NULL. */
LwSourcePanel *
lw_documents_get_active (LwDocuments *self)
{
  return self->active;
}

/* Of LwSourcePanels. */
GListModel *
lw_documents_get_list (LwDocuments *self)
{
  return G_LIST_MODEL (self->panels);
}

static LwSourcePanel *
find (LwDocuments *self, const char *path)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->panels)); i++)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (G_LIST_MODEL (self->panels), i);

      if (g_strcmp0 (lw_source_panel_get_path (panel), path) == 0)
        return panel;
    }
  return NULL;
}

static void
on_panel_shown (LwDocuments *self, LwSourcePanel *panel)
{
  self->active = panel;
}

/* @path is absolute and canonical. @line is 0 to leave the cursor where it is. */
LwSourcePanel *
lw_documents_open (LwDocuments *self, const char *path, int line)
{
  LwSourcePanel *panel = find (self, path);

  if (panel == NULL)
    {
      g_autofree char *title = g_filename_display_basename (path);
      g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

      panel = lw_source_panel_new (self->session, path);
      lw_dock_area_add_document (self->dock_area, GTK_WIDGET (panel), uri, title, path);
      g_list_store_append (self->panels, panel);
      g_signal_connect_object (panel, "map", G_CALLBACK (on_panel_shown), self, G_CONNECT_SWAPPED);
      g_signal_emit (self, opened_signal, 0, panel);
    }

  self->active = panel;
  lw_dock_area_present (self->dock_area, GTK_WIDGET (panel));
  if (line > 0)
    lw_source_panel_go_to_line (panel, line);
  return panel;
}

static LwSourcePanel *
reveal (LwDocuments *self, const char *file, int line)
{
  g_autofree char *path = lw_source_map_resolve (lw_session_get_source_map (self->session), file);

  if (path != NULL)
    return lw_documents_open (self, path, line);

  if (g_strcmp0 (file, self->missing) != 0)
    lw_log_add (lw_session_get_log (self->session), LW_LOG_WARNING,
                _ ("The source file “%s” was not found. Name its folder with --source-dir."), file);
  g_free (self->missing);
  self->missing = g_strdup (file);
  return NULL;
}

static void
follow_view (LwDocuments *self)
{
  LwView *view = lw_session_get_view (self->session);
  LwSourcePanel *current = NULL;

  if (view == self->shown)
    return;
  g_clear_pointer (&self->shown, lw_view_unref);
  self->shown = view != NULL ? lw_view_ref (view) : NULL;

  if (view != NULL && view->frame->file != NULL)
    current = reveal (self, view->frame->file, view->frame->line);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->panels)); i++)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (G_LIST_MODEL (self->panels), i);

      if (view != NULL && panel == current)
        lw_source_panel_set_current (panel, view->frame->line, view->context.frame == 0);
      else
        lw_source_panel_set_current (panel, 0, FALSE);
    }
}

static void
on_page_removed (LwDocuments *self, GtkWidget *page)
{
  guint position;

  if (!LW_IS_SOURCE_PANEL (page) || !g_list_store_find (self->panels, page, &position))
    return;
  if (self->active == LW_SOURCE_PANEL (page))
    self->active = NULL;
  g_list_store_remove (self->panels, position);
}

LwDocuments *
lw_documents_new (LwSession *session, LwDockArea *dock_area)
{
  LwDocuments *self = g_object_new (LW_TYPE_DOCUMENTS, NULL);

  self->session = session;
  self->dock_area = dock_area;
  g_signal_connect_object (session, "changed-for-long", G_CALLBACK (follow_view), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "reveal", G_CALLBACK (reveal), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (dock_area, "page-removed", G_CALLBACK (on_page_removed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
lw_documents_finalize (GObject *object)
{
  LwDocuments *self = LW_DOCUMENTS (object);

  g_object_unref (self->panels);
  g_clear_pointer (&self->shown, lw_view_unref);
  g_free (self->missing);

  G_OBJECT_CLASS (lw_documents_parent_class)->finalize (object);
}

static void
lw_documents_class_init (LwDocumentsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_documents_finalize;

  opened_signal = g_signal_new ("opened", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, LW_TYPE_SOURCE_PANEL);
}

static void
lw_documents_init (LwDocuments *self)
{
  self->panels = g_list_store_new (LW_TYPE_SOURCE_PANEL);
}
