/* Go to Definition and Find in Files, and the dock that lists what they find. */

#include <glib/gi18n.h>

#include "core/base/lw-fiber.h"
#include "core/search/lw-find-results.h"
#include "core/symbols/lw-source-text.h"
#include "panels/source/lw-find-results-panel.h"
#include "shell/features/lw-features.h"

typedef struct _Search Search;

/* It runs on a fiber, and the window may have closed by the end of any wait. */
struct _Search
{
  void (*run) (Search *self);
  LwWindow *window;
  LwWorkbench *workbench;
  GHashTable *unsaved;
  char *root;
  char *text;
  LwSpot *cursor; /* this and the next are NULL if no file is open */
  GtkWidget *view;
};

static LwFindResults *
get_results (LwWindow *window)
{
  return lw_workbench_get_model (lw_window_get_workbench (window), "find-results");
}

static LwFindResultsPanel *
show_form (LwWindow *window)
{
  return LW_FIND_RESULTS_PANEL (lw_window_show_panel (window, "find-results"));
}

static void
run_search (gpointer data)
{
  g_autofree Search *search = data;

  if (gtk_widget_get_realized (GTK_WIDGET (search->window)))
    search->run (search);

  g_clear_object (&search->view);
  g_clear_object (&search->cursor);
  g_free (search->text);
  g_free (search->root);
  g_hash_table_unref (search->unsaved);
  g_object_unref (search->window);
  lw_workbench_release (search->workbench);
}

static gboolean
start_search (LwWindow *window, void (*run) (Search *), const char *text)
{
  LwDocuments *documents = lw_window_get_documents (window);
  LwSourcePanel *panel = lw_documents_get_active (documents);
  Search *search = g_new (Search, 1);

  *search =
      (Search){ run,
                g_object_ref (window),
                lw_workbench_hold (lw_window_get_workbench (window)),
                lw_documents_dup_unsaved (documents),
                lw_source_map_dup_root (lw_session_get_source_map (lw_window_get_session (window))),
                g_strdup (text) };
  if (panel != NULL)
    {
      search->cursor = lw_source_panel_dup_cursor (panel);
      search->view = g_object_ref (GTK_WIDGET (lw_source_panel_get_view (panel)));
    }
  lw_fiber_spawn (run_search, search);
  return TRUE;
}

static void
list (Search *search, GPtrArray *spots, const char *summary)
{
  lw_find_results_set (get_results (search->window), spots, search->root, summary);
  show_form (search->window);
}

static void
report (Search *search, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    lw_session_report_problem (lw_window_get_session (search->window), "%s", error->message);
}

static gboolean
has_moved_on (Search *search)
{
  LwSourcePanel *panel = lw_documents_get_active (lw_window_get_documents (search->window));

  return panel == NULL || !g_str_equal (lw_source_panel_get_path (panel), search->cursor->path) ||
         lw_source_panel_get_cursor_line (panel) != search->cursor->line;
}

/* An answer that comes late does not pull the user away. */
static void
find_definitions (Search *search)
{
  LwDocuments *documents = lw_window_get_documents (search->window);
  g_autoptr (GPtrArray) spots = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *summary = NULL;

  gtk_widget_set_cursor_from_name (search->view, "progress");
  spots = lw_navigator_find_definitions (lw_documents_get_navigator (documents), search->cursor,
                                         search->unsaved, &error);
  gtk_widget_set_cursor_from_name (search->view, "text");

  if (spots == NULL)
    report (search, error);
  else if (spots->len == 1 && !has_moved_on (search))
    lw_documents_go_to (documents, spots->pdata[0]);
  else
    list (search, spots, summary = g_strdup_printf (_ ("Possible definitions: %u."), spots->len));
}

static gboolean
go_to_definition (LwWindow *window, const char *argument, GError **error)
{
  return lw_require_source (window, error) != NULL && start_search (window, find_definitions, NULL);
}

/* For scripts, which have no cursor keys. */
static gboolean
go_to_word (LwWindow *window, const char *text, GError **error)
{
  LwSourcePanel *panel = lw_require_source (window, error);
  g_autoptr (LwSpot) spot = panel != NULL ? lw_source_panel_dup_cursor (panel) : NULL;
  const char *line;
  const char *found;

  if (spot == NULL)
    return FALSE;
  line = lw_source_find_line (spot->text != NULL ? spot->text : "", spot->line);
  found = g_strstr_len (line, (gssize) strcspn (line, "\r\n"), text);
  if (found == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” is not on the cursor’s line."), text);
  spot->column = (int) (found - line);
  lw_source_panel_go_to_spot (panel, spot);
  return TRUE;
}

static void
find_symbols (Search *search)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) spots = lw_navigator_find_symbols (
      lw_documents_get_navigator (lw_window_get_documents (search->window)), search->text,
      LW_NAVIGATOR_MAX_RESULTS, search->unsaved, &error);
  g_autofree char *summary =
      spots != NULL ? g_strdup_printf (_ ("Symbols that match best: %u."), spots->len) : NULL;

  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    list (search, spots, spots != NULL ? summary : error->message);
}

static gboolean
find_symbol (LwWindow *window, const char *name, GError **error)
{
  return start_search (window, find_symbols, name);
}

static void
find_lines (Search *search)
{
  LwTextQuery query = lw_find_results_panel_get_query (show_form (search->window));

  if (search->root == NULL)
    list (search, NULL, _ ("Open a project or a program to search its files."));
  else
    lw_find_results_search (get_results (search->window), &query, search->root, search->unsaved);
}

static gboolean
find_text (LwWindow *window, const char *text, GError **error)
{
  LwFindResultsPanel *form = show_form (window);

  if (*text == '\0')
    return lw_fail (error, LW_ERROR_USAGE, _ ("“find-text” takes the text to find."));
  if (!g_str_equal (text, lw_find_results_panel_get_query (form).text))
    lw_find_results_panel_fill (form, text, NULL);
  return start_search (window, find_lines, NULL);
}

/* The selection if that is part of one line, or else the name at the cursor. May be NULL. */
static char *
dup_text_at_cursor (LwSourcePanel *panel)
{
  g_autoptr (LwSpot) cursor = lw_source_panel_dup_cursor (panel);
  g_auto (LwReference) reference = { 0 };
  GtkTextIter start;
  GtkTextIter end;

  if (gtk_text_buffer_get_selection_bounds (GTK_TEXT_BUFFER (lw_source_panel_get_document (panel)),
                                            &start, &end) &&
      gtk_text_iter_get_line (&start) == gtk_text_iter_get_line (&end))
    return gtk_text_iter_get_text (&start, &end);
  if (cursor->text != NULL)
    lw_reference_parse (&reference, cursor->text, cursor->line, cursor->column);
  return g_steal_pointer (&reference.name);
}

/* @files is NULL to leave that field as it is. */
void
lw_show_find_in_files (LwWindow *window, const char *files)
{
  LwSourcePanel *panel = lw_documents_get_active (lw_window_get_documents (window));
  g_autofree char *text = panel != NULL ? dup_text_at_cursor (panel) : NULL;
  LwFindResultsPanel *form = show_form (window);

  lw_find_results_panel_fill (form, text, files);
  lw_dock_area_focus (lw_window_get_dock_area (window), GTK_WIDGET (form));
}

static gboolean
find_in_files (LwWindow *window, const char *argument, GError **error)
{
  lw_show_find_in_files (window, NULL);
  return TRUE;
}

static guint
count_results (LwWindow *window)
{
  return g_list_model_get_n_items (lw_find_results_get_rows (get_results (window)));
}

static gboolean
visit (LwWindow *window, guint position)
{
  lw_documents_go_to (lw_window_get_documents (window),
                      lw_find_results_set_current (get_results (window), position));
  return TRUE;
}

static gboolean
go_to_result (LwWindow *window, const char *argument, GError **error)
{
  guint64 number;

  if (count_results (window) == 0 ||
      !g_ascii_string_to_unsigned (argument, 10, 1, count_results (window), &number, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not the number of a result, from 1 to %u."),
                    argument, count_results (window));
  return visit (window, (guint) number - 1);
}

static gboolean
next_result (LwWindow *window, const char *argument, GError **error)
{
  return visit (window, (guint) (lw_find_results_get_current (get_results (window)) + 1) %
                            count_results (window));
}

static gboolean
previous_result (LwWindow *window, const char *argument, GError **error)
{
  int current = lw_find_results_get_current (get_results (window));

  return visit (window, (current > 0 ? (guint) current : count_results (window)) - 1);
}

static void
forget (LwWindow *window)
{
  lw_find_results_set (get_results (window), NULL, NULL, NULL);
  lw_navigator_reset (lw_documents_get_navigator (lw_window_get_documents (window)));
}

void
lw_search_feature_add (LwWindow *window)
{
  static const LwPanelKind kinds[] = {
    { "find-results", N_ ("Find Results"), lw_find_results_panel_get_type, LW_DOCK_BOTTOM_MIDDLE,
      1 },
  };
  static const LwWindowCommand commands[] = {
    { "go-to-definition", go_to_definition, NULL, N_ ("Go to _Definition"), "edit-go", "F12" },
    { "find-in-files", find_in_files, NULL, N_ ("Find _in Files…"), "edit-find",
      "<Control><Shift>f" },
    { "next-result", next_result, NULL, N_ ("Ne_xt Result"), "edit-find", "F4" },
    { "previous-result", previous_result, NULL, N_ ("Previous Result"), "edit-find", "<Shift>F4" },
    { "find-text", find_text, .takes_argument = TRUE },
    { "find-symbol", find_symbol, .takes_argument = TRUE },
    { "go-to-result", go_to_result, .takes_argument = TRUE },
    { "go-to-word", go_to_word, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, kinds, G_N_ELEMENTS (kinds));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_enable_with_source (window, "go-to-definition");
  lw_enable_with_items (window, "next-result previous-result",
                        lw_find_results_get_rows (get_results (window)));
  g_signal_connect (window, "unrealize", G_CALLBACK (forget), NULL);
  g_signal_connect_object (lw_window_get_workspace (window), "entered", G_CALLBACK (forget), window,
                           G_CONNECT_SWAPPED);
}
