#include "shell/window/lw-unsaved.h"

#include <glib/gi18n.h>

#include "panels/base/lw-alert.h"

#define MAX_NAMES 8

typedef struct
{
  LwWindow *window;
  GPtrArray *panels; /* whose edits are still to be settled */
  GPtrArray *pages;  /* to close afterwards; NULL for none */
  LwDoneFunc done;
  gpointer data;
} Request;

static LwDocument *
get_document (Request *request, guint index)
{
  return lw_source_panel_get_document (g_ptr_array_index (request->panels, index));
}

/* Takes @pages. With NULL, it is for every file.  */
static Request *
request_new (LwWindow *window, GPtrArray *pages, LwDoneFunc done, gpointer data)
{
  GListModel *all = lw_documents_get_list (lw_window_get_documents (window));
  Request *request = g_new (Request, 1);

  *request = (Request){ g_object_ref (window), g_ptr_array_new_with_free_func (g_object_unref),
                        pages, done, data };
  for (guint i = 0; i < g_list_model_get_n_items (all); i++)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (all, i);

      if ((pages == NULL || g_ptr_array_find (pages, panel, NULL)) &&
          lw_document_is_unsaved (lw_source_panel_get_document (panel)))
        g_ptr_array_add (request->panels, g_steal_pointer (&panel));
    }
  return request;
}

static gboolean
is_open (Request *request, GtkWidget *page)
{
  return gtk_widget_get_realized (GTK_WIDGET (request->window)) &&
         lw_dock_area_contains (lw_window_get_dock_area (request->window), page);
}

static void
finish (Request *request, gboolean ok)
{
  for (guint i = 0; ok && request->pages != NULL && i < request->pages->len; i++)
    if (is_open (request, request->pages->pdata[i]))
      lw_dock_area_remove (lw_window_get_dock_area (request->window), request->pages->pdata[i]);
  if (request->done != NULL)
    request->done (ok, request->data);

  g_ptr_array_unref (request->panels);
  g_clear_pointer (&request->pages, g_ptr_array_unref);
  g_object_unref (request->window);
  g_free (request);
}

static void save_next (Request *request);

static void
on_saved (gboolean ok, gpointer data)
{
  Request *request = data;
  g_autoptr (GtkWidget) page = g_ptr_array_steal_index (request->panels, 0);

  if (!ok && is_open (request, page))
    lw_dock_area_focus (lw_window_get_dock_area (request->window), page);
  if (ok && gtk_widget_get_realized (GTK_WIDGET (request->window)))
    save_next (request);
  else
    finish (request, FALSE);
}

static void
save_next (Request *request)
{
  if (request->panels->len > 0)
    lw_document_save (get_document (request, 0), on_saved, request);
  else
    finish (request, TRUE);
}

static void
on_response (GObject *dialog, const char *response, Request *request)
{
  g_signal_handlers_disconnect_by_data (dialog, request);
  g_signal_handlers_disconnect_by_func (request->window, gtk_window_close, dialog);
  if (g_str_equal (response, "save"))
    {
      save_next (request);
      return;
    }

  for (guint i = 0; g_str_equal (response, "discard") && i < request->panels->len; i++)
    lw_document_revert (get_document (request, i));
  finish (request, g_str_equal (response, "discard"));
}

static char *
list_names (Request *request)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < MIN (request->panels->len, MAX_NAMES); i++)
    g_string_append_printf (names, i > 0 ? "\n%s" : "%s",
                            lw_document_get_name (get_document (request, i)));
  return g_string_free (g_string_append (names, request->panels->len > MAX_NAMES ? "\n…" : ""),
                        FALSE);
}

static void
ask (Request *request)
{
  guint count = request->panels->len;
  g_autofree char *names = list_names (request);
  g_autoptr (GtkBuilder) builder = NULL;
  GObject *dialog;

  if (count == 0)
    {
      finish (request, TRUE);
      return;
    }

  g_type_ensure (LW_TYPE_ALERT);
  builder = gtk_builder_new_from_resource ("/org/lanewise/Lanewise/shell/window/lw-unsaved.ui");
  dialog = gtk_builder_get_object (builder, "dialog");
  g_object_set (dialog, "transient-for", request->window, "heading",
                ngettext ("Save Changes to This File?", "Save Changes to These Files?", count),
                "body", names, NULL);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), request);
  g_signal_connect_object (request->window, "unmap", G_CALLBACK (gtk_window_close), dialog,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

/* Without a question, as before a build. */
void
lw_unsaved_save_all (LwWindow *window, LwDoneFunc done, gpointer data)
{
  save_next (request_new (window, NULL, done, data));
}

/* Asks whether to save or discard, as before another project is opened. */
void
lw_unsaved_confirm (LwWindow *window, LwDoneFunc done, gpointer data)
{
  ask (request_new (window, NULL, done, data));
}

/* Closes source files, after one question about all their edits. Takes @pages. */
void
lw_unsaved_close (LwWindow *window, GPtrArray *pages)
{
  ask (request_new (window, pages, NULL, NULL));
}

static gboolean
on_page_close_request (LwWindow *window, GtkWidget *page)
{
  GPtrArray *pages;

  if (!LW_IS_SOURCE_PANEL (page))
    return FALSE;
  pages = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (pages, g_object_ref (page));
  lw_unsaved_close (window, pages);
  return TRUE;
}

static void
close_if_settled (gboolean ok, gpointer window)
{
  if (ok)
    gtk_window_close (window);
}

static gboolean
on_close_request (LwWindow *window)
{
  Request *request = request_new (window, NULL, close_if_settled, window);
  gboolean must_ask = request->panels->len > 0;

  if (must_ask)
    ask (request);
  else
    finish (request, FALSE);
  return must_ask;
}

void
lw_unsaved_install (LwWindow *window)
{
  g_signal_connect (window, "close-request", G_CALLBACK (on_close_request), NULL);
  g_signal_connect_object (lw_window_get_dock_area (window), "close-request",
                           G_CALLBACK (on_page_close_request), window, G_CONNECT_SWAPPED);
}
