#include "shell/window/lw-documents.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/search/lw-trail.h"

struct _LwDocuments
{
  GObject parent_instance;

  LwSession *session;
  LwDockArea *dock_area;
  gboolean keeps_drafts;
  GListStore *panels;
  LwSourcePanel *active;
  LwView *shown;
  LwTrail trail;
  LwNavigator *navigator;

  LwBanner *banner;
  char *missing; /* the file that was to be shown, if it was not found */
  int missing_line;
};

enum
{
  PROP_CAN_GO_BACK = 1,
  PROP_CAN_GO_FORWARD,
  N_PROPS
};
static GParamSpec *properties[N_PROPS];
static guint opened_signal;

G_DEFINE_FINAL_TYPE (LwDocuments, lw_documents, G_TYPE_OBJECT)

static guint
count (LwDocuments *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->panels));
}

static LwSourcePanel *
get (LwDocuments *self, guint index)
{
  g_autoptr (LwSourcePanel) panel = g_list_model_get_item (G_LIST_MODEL (self->panels), index);

  return panel;
}

/* The file that last had the keyboard or came forward, or NULL if none is open. */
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
  for (guint i = 0; i < count (self); i++)
    if (g_str_equal (lw_source_panel_get_path (get (self, i)), path))
      return get (self, i);
  return NULL;
}

static void
on_panel_mapped (LwDocuments *self, LwSourcePanel *panel)
{
  /* Rearranging the docks maps the files of every group again. */
  if (self->active == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->active)))
    self->active = panel;
}

static void
on_panel_entered (LwDocuments *self, GtkEventController *focus)
{
  self->active = LW_SOURCE_PANEL (gtk_event_controller_get_widget (focus));
}

static void
update_title (LwDocuments *self, LwDocument *document)
{
  LwSourcePanel *panel = find (self, lw_document_get_path (document));
  g_autofree char *title = g_strconcat (lw_document_get_name (document),
                                        lw_document_is_unsaved (document) ? "*" : "", NULL);

  if (panel != NULL && lw_source_panel_get_document (panel) == document)
    lw_dock_area_set_title (self->dock_area, GTK_WIDGET (panel), title);
}

static LwSourcePanel *
add (LwDocuments *self, const char *path)
{
  LwDocument *document = lw_document_new (self->session, path, self->keeps_drafts);
  LwSourcePanel *panel = lw_source_panel_new (self->session, document);
  GtkEventController *focus = gtk_event_controller_focus_new ();
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  g_autofree char *tooltip = lw_text_for_display (path);

  lw_dock_area_add_document (self->dock_area, GTK_WIDGET (panel), uri,
                             lw_document_get_name (document), tooltip);
  g_list_store_append (self->panels, panel);
  g_signal_connect_object (panel, "map", G_CALLBACK (on_panel_mapped), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (focus, "enter", G_CALLBACK (on_panel_entered), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (panel), focus);
  g_signal_connect_object (document, "modified-changed", G_CALLBACK (update_title), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "status-changed", G_CALLBACK (update_title), self,
                           G_CONNECT_SWAPPED);
  g_signal_emit (self, opened_signal, 0, panel);
  return panel;
}

/* @line is 0 to leave the cursor where it is. */
LwSourcePanel *
lw_documents_open (LwDocuments *self, const char *path, int line)
{
  g_autofree char *canonical = lw_file_canonicalize (path);
  LwSourcePanel *panel = find (self, canonical);

  if (panel == NULL)
    panel = add (self, canonical);
  lw_dock_area_present (self->dock_area, GTK_WIDGET (panel));
  self->active = panel;
  if (line > 0)
    lw_source_panel_go_to_line (panel, line);
  return panel;
}

static void
notify_trail (LwDocuments *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_GO_BACK]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CAN_GO_FORWARD]);
}

static LwSpot *
dup_cursor (LwDocuments *self)
{
  return self->active != NULL ? lw_source_panel_dup_cursor (self->active) : NULL;
}

/* @spot is NULL to leave the cursor where it is. */
static LwSourcePanel *
enter (LwDocuments *self, const char *path, LwSpot *spot)
{
  LwSourcePanel *panel = lw_documents_open (self, path, 0);

  if (spot != NULL)
    lw_source_panel_go_to_spot (panel, spot);
  lw_dock_area_focus (self->dock_area, GTK_WIDGET (panel));
  return panel;
}

/* The same, such that Back returns. */
static LwSourcePanel *
jump (LwDocuments *self, const char *path, LwSpot *spot)
{
  g_autoptr (LwSpot) before = dup_cursor (self);
  LwSourcePanel *panel = enter (self, path, spot);

  if (before != NULL && (!g_str_equal (before->path, lw_source_panel_get_path (panel)) ||
                         before->line != lw_source_panel_get_cursor_line (panel)))
    lw_trail_leave (&self->trail, before);
  notify_trail (self);
  return panel;
}

/* Opens the file, and gives it the keyboard. */
LwSourcePanel *
lw_documents_edit (LwDocuments *self, const char *path, int line)
{
  g_autoptr (LwSpot) spot = line > 0 ? lw_spot_new (path, NULL, line, 0) : NULL;

  return jump (self, path, spot);
}

void
lw_documents_go_to (LwDocuments *self, LwSpot *spot)
{
  jump (self, spot->path, spot);
}

/* FALSE if there is nowhere to go. */
gboolean
lw_documents_go_back (LwDocuments *self, gboolean is_forward)
{
  g_autoptr (LwSpot) here = dup_cursor (self);
  g_autoptr (LwSpot) next = lw_trail_step (&self->trail, here, is_forward);

  if (next != NULL)
    enter (self, next->path, next);
  notify_trail (self);
  return next != NULL;
}

/* A new table, for lw_source_dup_text(). */
GHashTable *
lw_documents_dup_unsaved (LwDocuments *self)
{
  GHashTable *texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                             (GDestroyNotify) g_ref_string_release);

  for (guint i = 0; i < count (self); i++)
    {
      LwDocument *document = lw_source_panel_get_document (get (self, i));

      if (lw_document_is_unsaved (document))
        g_hash_table_insert (texts, g_strdup (lw_document_get_path (document)),
                             lw_document_dup_shared_text (document));
    }
  return texts;
}

LwNavigator *
lw_documents_get_navigator (LwDocuments *self)
{
  return self->navigator;
}

void
lw_documents_check_files (LwDocuments *self)
{
  for (guint i = 0; i < count (self); i++)
    lw_source_panel_check_file (get (self, i));
}

gboolean
lw_documents_is_busy (LwDocuments *self)
{
  for (guint i = 0; i < count (self); i++)
    if (lw_panel_is_busy (LW_PANEL (get (self, i))))
      return TRUE;
  return lw_navigator_is_busy (self->navigator);
}

/* For the window to show. It is not in a tab, where Disassembly would cover it. */
LwBanner *
lw_documents_get_banner (LwDocuments *self)
{
  return self->banner;
}

/* As the debugger names it, or NULL. */
const char *
lw_documents_get_missing (LwDocuments *self)
{
  return self->missing;
}

static void
set_missing (LwDocuments *self, const char *file, int line)
{
  g_autofree char *name = lw_text_for_display (file);
  g_autofree char *message =
      file != NULL ? g_strdup_printf (_ ("The source file “%s” was not found."), name) : NULL;

  self->missing_line = line;
  if (lw_text_set (&self->missing, file) && file != NULL)
    lw_log_add (lw_session_get_log (self->session), LW_LOG_WARNING, "%s", message);
  lw_banner_show (self->banner, message, _ ("Locate…"), "win.locate-source", NULL);
}

static char *
resolve (LwDocuments *self, const char *file, int line)
{
  char *path = lw_source_map_resolve (lw_session_get_source_map (self->session), file);

  set_missing (self, path == NULL ? file : NULL, line);
  return path;
}

static void
on_reveal (LwDocuments *self, const char *file, int line)
{
  g_autofree char *path = resolve (self, file, line);

  if (path != NULL)
    lw_documents_edit (self, path, line);
}

/* A thread is at the line of an inlined call, too. */
static LwArrow
get_arrow (const LwView *view)
{
  if (view->is_recorded)
    return LW_ARROW_PAST;
  return view->context.frame == 0 ||
                 (view->context.focus.on_device && view->frame->pc == view->top_frame->pc)
             ? LW_ARROW_NEXT
             : LW_ARROW_CALLER;
}

static void
show_view (LwDocuments *self)
{
  const LwView *view = self->shown;
  int line = view != NULL ? view->frame->line : 0;
  g_autofree char *path = resolve (self, view != NULL ? view->frame->file : NULL, line);
  LwSourcePanel *current = path != NULL ? lw_documents_open (self, path, 0) : NULL;

  if (current != NULL && line > 0)
    lw_source_panel_go_to_line (current, lw_source_panel_get_text_line (current, line));
  for (guint i = 0; i < count (self); i++)
    lw_source_panel_set_current (get (self, i), get (self, i) == current ? line : 0,
                                 view != NULL ? get_arrow (view) : LW_ARROW_NEXT);
}

static void
follow_view (LwDocuments *self)
{
  LwView *view = lw_session_get_shown_view (self->session);

  if (view == NULL && lw_session_get_state (self->session) == LW_STATE_RUNNING)
    set_missing (self, NULL, 0);
  if (view == self->shown)
    return;
  g_clear_pointer (&self->shown, lw_view_unref);
  self->shown = view != NULL ? lw_view_ref (view) : NULL;
  show_view (self);
}

/* The missing file is at @path. */
void
lw_documents_locate_missing (LwDocuments *self, const char *path)
{
  g_autofree char *canonical = lw_file_canonicalize (path);
  int line = self->missing_line;

  if (self->missing != NULL)
    lw_source_map_learn (lw_session_get_source_map (self->session), self->missing, canonical);
  show_view (self);
  lw_documents_edit (self, canonical, line);
  if (self->shown != NULL)
    lw_inferior_invalidate (lw_session_get_inferior (self->session));
}

static void
on_page_removed (LwDocuments *self, GtkWidget *page)
{
  guint position;

  if (!LW_IS_SOURCE_PANEL (page) || !g_list_store_find (self->panels, page, &position))
    return;

  lw_document_close (lw_source_panel_get_document (LW_SOURCE_PANEL (page)));
  if (self->active == LW_SOURCE_PANEL (page))
    self->active = NULL;
  g_list_store_remove (self->panels, position);
  for (guint i = 0; i < count (self); i++)
    if (self->active == NULL || !gtk_widget_get_visible (GTK_WIDGET (self->active)))
      self->active = get (self, i);
}

static void
on_window_gone (LwDocuments *self)
{
  g_signal_handlers_disconnect_by_data (self->session, self);
  lw_navigator_close (self->navigator);
  for (guint i = 0; i < count (self); i++)
    {
      g_signal_handlers_disconnect_by_data (lw_source_panel_get_document (get (self, i)), self);
      lw_document_close (lw_source_panel_get_document (get (self, i)));
    }
}

/* With @keeps_drafts, unsaved edits outlive a crash, and the index of symbols outlives the window.
 */
LwDocuments *
lw_documents_new (LwSession *session, LwDockArea *dock_area, gboolean keeps_drafts)
{
  LwDocuments *self = g_object_new (LW_TYPE_DOCUMENTS, NULL);

  self->session = session;
  self->dock_area = dock_area;
  self->keeps_drafts = keeps_drafts;
  self->navigator = lw_navigator_new (session, keeps_drafts);
  g_signal_connect_object (session, "changed-for-long", G_CALLBACK (follow_view), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "reveal", G_CALLBACK (on_reveal), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (dock_area, "page-removed", G_CALLBACK (on_page_removed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_root (GTK_WIDGET (dock_area)), "unrealize",
                           G_CALLBACK (on_window_gone), self, G_CONNECT_SWAPPED);
  return self;
}

static void
lw_documents_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  LwTrail *trail = &LW_DOCUMENTS (object)->trail;

  g_value_set_boolean (value, (id == PROP_CAN_GO_BACK ? trail->back : trail->forward).length > 0);
}

static void
lw_documents_finalize (GObject *object)
{
  LwDocuments *self = LW_DOCUMENTS (object);

  g_object_unref (self->panels);
  g_object_unref (self->banner);
  g_object_unref (self->navigator);
  lw_trail_clear (&self->trail);
  g_clear_pointer (&self->shown, lw_view_unref);
  g_free (self->missing);

  G_OBJECT_CLASS (lw_documents_parent_class)->finalize (object);
}

static void
lw_documents_class_init (LwDocumentsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_documents_finalize;
  G_OBJECT_CLASS (klass)->get_property = lw_documents_get_property;

  properties[PROP_CAN_GO_BACK] = g_param_spec_boolean ("can-go-back", NULL, NULL, FALSE,
                                                       G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  properties[PROP_CAN_GO_FORWARD] = g_param_spec_boolean (
      "can-go-forward", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPS, properties);

  opened_signal = g_signal_new ("opened", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, LW_TYPE_SOURCE_PANEL);
}

static void
lw_documents_init (LwDocuments *self)
{
  self->panels = g_list_store_new (LW_TYPE_SOURCE_PANEL);
  self->banner = g_object_ref_sink (lw_banner_new ());
}
