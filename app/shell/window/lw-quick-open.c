#include "shell/window/lw-quick-open.h"

#include <glib/gi18n.h>

#include "core/base/lw-fiber.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/source/lw-file-search.h"
#include "core/workbench/lw-workbench-via.h"

#define MAX_ROWS 12

struct _LwQuickOpen
{
  GtkPopover parent_instance;

  LwWindow *window; /* NULL once closed */
  GtkEditable *entry;
  GtkListBox *list;
  GtkLabel *hint;

  char *root;
  GPtrArray *paths; /* local, or as the debugger names them */
  GCancellable *walking;
  guint n_sources_due;
  gboolean is_accepted; /* Enter came before the file did */
  gboolean are_symbols_due;
};

typedef struct
{
  LwQuickOpen *popover;
  LwWorkbench *workbench;
} SymbolSearch;

G_DEFINE_FINAL_TYPE (LwQuickOpen, lw_quick_open, GTK_TYPE_POPOVER)

/* Returns the name. @line is 0 if there is none. */
static char *
parse_query (LwQuickOpen *self, int *line)
{
  char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->entry)));
  char *colon = strrchr (name, ':');

  *line = 0;
  if (colon != NULL && colon[1 + strspn (colon + 1, "0123456789")] == '\0')
    {
      *line = (int) MIN (g_ascii_strtoull (colon + 1, NULL, 10), G_MAXINT);
      *colon = '\0';
    }
  return name;
}

static LwSourcePanel *
get_file_for_line (LwQuickOpen *self)
{
  return *gtk_editable_get_text (self->entry) == ':'
             ? lw_documents_get_active (lw_window_get_documents (self->window))
             : NULL;
}

/* What follows the “#”, or NULL. */
static const char *
get_symbol_query (LwQuickOpen *self)
{
  const char *text = gtk_editable_get_text (self->entry);

  return *text == '#' ? text + 1 : NULL;
}

static void
remove_rows (LwQuickOpen *self)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL;)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
}

/* @hint may be NULL. */
static void
finish_rows (LwQuickOpen *self, const char *hint)
{
  gtk_label_set_text (self->hint, hint != NULL ? hint : "");
  gtk_widget_set_visible (GTK_WIDGET (self->hint), hint != NULL);
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
}

static GObject *
add_row (LwQuickOpen *self, const char *name, const char *path)
{
  g_autofree char *place = lw_text_for_display (lw_path_relative_to (path, self->root));
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
  GtkWidget *detail = g_object_new (GTK_TYPE_LABEL, "label", place, "hexpand", TRUE, "xalign", 0.0,
                                    "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 1, NULL);

  gtk_widget_add_css_class (detail, "dim");
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "max-width-chars", 44, NULL));
  gtk_box_append (GTK_BOX (box), detail);
  gtk_list_box_append (self->list, row);
  return G_OBJECT (row);
}

static void
add_file_row (LwQuickOpen *self, const char *path)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *folder = g_path_get_dirname (path);

  g_object_set_data_full (add_row (self, name, folder), "lw-path", g_strdup (path), g_free);
}

static void
add_symbol_row (gpointer data, gpointer self)
{
  LwSpot *symbol = data;
  g_autofree char *place = g_strdup_printf ("%s:%d", symbol->path, symbol->line);

  g_object_set_data_full (add_row (self, symbol->label, place), "lw-symbol", g_object_ref (symbol),
                          g_object_unref);
}

/* Returns how many. One file may have come under several names. */
static guint
add_matches (LwQuickOpen *self, const char *name)
{
  LwSourceMap *map = lw_session_get_source_map (lw_window_get_session (self->window));
  g_autofree char *there =
      lw_machine_dup_path (lw_workbench_get_machine (lw_window_get_workbench (self->window)), name);
  g_autoptr (GPtrArray) best = lw_file_search_rank (self->paths, name, 4 * MAX_ROWS);
  g_autoptr (GHashTable) listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (g_path_is_absolute (name) && lw_file_test (there, G_FILE_TEST_IS_REGULAR))
    g_ptr_array_insert (best, 0, there);
  lw_source_map_prefetch (map, best);
  for (guint i = 0; i < best->len && g_hash_table_size (listed) < MAX_ROWS; i++)
    {
      g_autofree char *local = lw_source_map_resolve (map, g_ptr_array_index (best, i));
      const char *path = local != NULL ? local : g_ptr_array_index (best, i);

      if (g_hash_table_add (listed, g_strdup (path)))
        add_file_row (self, path);
    }
  return g_hash_table_size (listed);
}

static void
update (LwQuickOpen *self)
{
  LwSourcePanel *file = get_file_for_line (self);
  int line;
  g_autofree char *name = parse_query (self, &line);
  g_autofree char *hint = NULL;

  remove_rows (self);
  if (file != NULL)
    hint = g_strdup_printf (
        _ ("Type a line number in “%s”, from 1 to %d."),
        lw_document_get_name (lw_source_panel_get_document (file)),
        gtk_text_buffer_get_line_count (GTK_TEXT_BUFFER (lw_source_panel_get_document (file))));
  else if (add_matches (self, name) == 0)
    hint = g_strdup (self->n_sources_due > 0 ? _ ("Searching…")
                     : self->paths->len > 0  ? _ ("No matching files.")
                                             : _ ("Open a program or a project to see its files."));
  finish_rows (self, hint);
}

static void
accept_symbol (LwQuickOpen *self, LwSpot *symbol)
{
  LwWindow *window = self->window;

  if (symbol == NULL)
    return;
  gtk_popover_popdown (GTK_POPOVER (self));
  lw_documents_go_to (lw_window_get_documents (window), symbol);
}

static void
accept_row (LwQuickOpen *self, GtkListBoxRow *row)
{
  LwWindow *window = self->window;
  LwSourcePanel *file = get_file_for_line (self);
  int line;
  g_autofree char *name = parse_query (self, &line);
  LwSpot *symbol = row != NULL ? g_object_get_data (G_OBJECT (row), "lw-symbol") : NULL;
  g_autofree char *path = NULL;

  if (get_symbol_query (self) != NULL)
    {
      accept_symbol (self, symbol);
      return;
    }

  if (row != NULL)
    path = g_strdup (g_object_get_data (G_OBJECT (row), "lw-path"));
  else if (file != NULL && line > 0)
    path = g_strdup (lw_source_panel_get_path (file));
  self->is_accepted = path == NULL && self->n_sources_due > 0;
  if (path == NULL)
    return;

  gtk_popover_popdown (GTK_POPOVER (self));
  if (file != NULL)
    lw_documents_edit (lw_window_get_documents (window), path, line);
  else
    lw_session_reveal (lw_window_get_session (window), path, line);
}

static void
accept (LwQuickOpen *self)
{
  /* The rows are still those of what was typed before. */
  if (self->are_symbols_due && get_symbol_query (self) != NULL)
    self->is_accepted = TRUE;
  else
    accept_row (self, gtk_list_box_get_selected_row (self->list));
}

static void
search_symbols (LwQuickOpen *self)
{
  LwDocuments *documents = lw_window_get_documents (self->window);
  g_autoptr (GHashTable) unsaved = lw_documents_dup_unsaved (documents);
  g_autofree char *typed = g_strdup (get_symbol_query (self));
  g_autofree char *query = g_strstrip (g_strdup (typed));
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) symbols = lw_navigator_find_symbols (lw_documents_get_navigator (documents),
                                                             query, MAX_ROWS, unsaved, &error);

  if (self->window == NULL || g_strcmp0 (typed, get_symbol_query (self)) != 0 ||
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  self->are_symbols_due = FALSE;
  remove_rows (self);
  if (symbols != NULL)
    g_ptr_array_foreach (symbols, add_symbol_row, self);
  finish_rows (self, error != NULL ? error->message : NULL);
  if (self->is_accepted)
    accept (self);
}

static void
run_symbol_search (gpointer data)
{
  g_autofree SymbolSearch *search = data;
  g_autoptr (LwQuickOpen) self = search->popover;

  if (self->window != NULL && self->are_symbols_due && get_symbol_query (self) != NULL)
    search_symbols (self);
  lw_workbench_release (search->workbench);
}

/* The rows stay until there are new ones. */
static void
update_symbols (LwQuickOpen *self)
{
  SymbolSearch *search;

  self->are_symbols_due = *get_symbol_query (self) != '\0';
  if (!self->are_symbols_due)
    {
      remove_rows (self);
      finish_rows (self, _ ("Type the name of a function, a type or a variable."));
      return;
    }

  if (gtk_list_box_get_row_at_index (self->list, 0) == NULL)
    finish_rows (self, _ ("Searching…"));
  search = g_new (SymbolSearch, 1);
  *search = (SymbolSearch){ g_object_ref (self),
                            lw_workbench_hold (lw_window_get_workbench (self->window)) };
  lw_fiber_spawn (run_symbol_search, search);
}

static void
on_typed (LwQuickOpen *self)
{
  self->is_accepted = FALSE;
  if (get_symbol_query (self) != NULL)
    update_symbols (self);
  else
    update (self);
}

static void
add_paths (LwQuickOpen *self, const char *const *paths)
{
  for (; *paths != NULL; paths++)
    g_ptr_array_add (self->paths, g_strdup (*paths));
}

static void
receive (LwQuickOpen *self, const char *const *paths)
{
  self->n_sources_due--;
  if (self->window == NULL)
    return;
  add_paths (self, paths);
  if (get_symbol_query (self) != NULL)
    return;
  update (self);
  if (self->is_accepted)
    accept (self);
}

/* Libraries and GPU modules bring their sources as they load. */
static void
ask_debugger (LwJob *job, gpointer self)
{
  g_auto (GStrv) sources = lw_gdb_list_sources (job, NULL);

  receive (self, (const char *const *) sources);
}

static void
walk (GTask *task, gpointer source, gpointer folder, GCancellable *cancellable)
{
  GPtrArray *files = lw_file_search_walk (folder, cancellable, NULL);

  g_ptr_array_add (files, NULL);
  g_task_return_pointer (task, files, (GDestroyNotify) g_ptr_array_unref);
}

static void
on_walked (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwQuickOpen) self = data;
  g_autoptr (GPtrArray) files = g_task_propagate_pointer (G_TASK (result), NULL);

  if (files != NULL)
    receive (self, (const char *const *) files->pdata);
  g_application_release (g_application_get_default ());
}

static void
gather (LwQuickOpen *self)
{
  LwSession *session = lw_window_get_session (self->window);
  GListModel *open = lw_documents_get_list (lw_window_get_documents (self->window));

  for (guint i = g_list_model_get_n_items (open); i-- > 0;)
    {
      g_autoptr (LwSourcePanel) panel = g_list_model_get_item (open, i);

      g_ptr_array_add (self->paths, g_strdup (lw_source_panel_get_path (panel)));
    }
  add_paths (self, lw_source_map_get_program_files (lw_session_get_source_map (session)));

  self->root = lw_source_map_dup_root (lw_session_get_source_map (session));
  if (self->root != NULL)
    {
      g_autoptr (GTask) task = g_task_new (NULL, self->walking, on_walked, g_object_ref (self));

      self->n_sources_due++;
      g_application_hold (g_application_get_default ());
      g_task_set_task_data (task, g_strdup (self->root), g_free);
      g_task_run_in_thread (task, walk);
    }
  if (lw_session_get_view (session) != NULL && get_file_for_line (self) == NULL)
    {
      self->n_sources_due++;
      lw_inferior_start_job (lw_session_get_inferior (session), LW_PRIORITY_BACKGROUND,
                             ask_debugger, g_object_ref (self), g_object_unref);
    }
}

static gboolean
on_key_pressed (LwQuickOpen *self, guint key)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  int step = key == GDK_KEY_Down ? 1 : key == GDK_KEY_Up ? -1 : 0;

  if (step != 0 && row != NULL &&
      (row = gtk_list_box_get_row_at_index (self->list, gtk_list_box_row_get_index (row) + step)))
    gtk_list_box_select_row (self->list, row);
  return step != 0;
}

/* The popover stays with the window: it cannot go in the middle of its own event. */
static void
lw_quick_open_unmap (GtkWidget *widget)
{
  LwQuickOpen *self = LW_QUICK_OPEN (widget);

  self->window = NULL;
  g_cancellable_cancel (self->walking);
  g_ptr_array_set_size (self->paths, 0);

  GTK_WIDGET_CLASS (lw_quick_open_parent_class)->unmap (widget);
}

void
lw_quick_open_show (LwWindow *window, const char *text)
{
  GtkWidget *parent = gtk_window_get_child (GTK_WINDOW (window));
  LwQuickOpen *self = g_object_new (LW_TYPE_QUICK_OPEN, NULL);

  if (LW_IS_QUICK_OPEN (gtk_widget_get_first_child (parent)))
    {
      gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_first_child (parent)));
      gtk_widget_unparent (gtk_widget_get_first_child (parent));
    }

  self->window = window;
  gtk_editable_set_text (self->entry, text);
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (on_typed), self);
  gather (self);
  on_typed (self);

  gtk_widget_insert_after (GTK_WIDGET (self), parent, NULL);
  gtk_popover_set_pointing_to (GTK_POPOVER (self),
                               &(GdkRectangle){ gtk_widget_get_width (parent) / 2, 52, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self));
  gtk_editable_set_position (self->entry, -1);
}

static void
lw_quick_open_finalize (GObject *object)
{
  LwQuickOpen *self = LW_QUICK_OPEN (object);

  g_ptr_array_unref (self->paths);
  g_object_unref (self->walking);
  g_free (self->root);

  G_OBJECT_CLASS (lw_quick_open_parent_class)->finalize (object);
}

static void
lw_quick_open_class_init (LwQuickOpenClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_quick_open_finalize;
  widget_class->unmap = lw_quick_open_unmap;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/lanewise/Lanewise/shell/window/lw-quick-open.ui");
  gtk_widget_class_bind_template_child (widget_class, LwQuickOpen, entry);
  gtk_widget_class_bind_template_child (widget_class, LwQuickOpen, list);
  gtk_widget_class_bind_template_child (widget_class, LwQuickOpen, hint);
  gtk_widget_class_bind_template_callback (widget_class, accept);
  gtk_widget_class_bind_template_callback (widget_class, accept_row);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
lw_quick_open_init (LwQuickOpen *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->paths = g_ptr_array_new_with_free_func (g_free);
  self->walking = g_cancellable_new ();
}
