/* Indentation as the user types. GtkSourceView's own strips a line that is pushed down from its
 * start, and makes two steps of undo of one key. */

#include "panels/source/lw-source-indent.h"

#define SAMPLE_LINES 300

/* Tab and Enter go on as the file has begun. */
void
lw_source_indent_adopt (GtkSourceView *view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkTextIter start;
  GtkTextIter end;
  g_autofree char *head = NULL;
  int width = -1; /* that of a tab */
  gboolean has_tabs;

  gtk_text_buffer_get_start_iter (buffer, &start);
  gtk_text_buffer_get_iter_at_line (buffer, &end, SAMPLE_LINES);
  head = gtk_text_iter_get_text (&start, &end);
  has_tabs = strstr (head, "\n\t") != NULL;
  if (!has_tabs && g_regex_match_simple ("\n    \\w", head, 0, 0))
    width = 4;
  if (!has_tabs && g_regex_match_simple ("\n  \\w", head, 0, 0))
    width = 2;
  g_object_set (view, "insert-spaces-instead-of-tabs", !has_tabs, "indent-width", width, NULL);
}

static char *
dup_level (GtkSourceView *view)
{
  int width = gtk_source_view_get_indent_width (view);

  return gtk_source_view_get_insert_spaces_instead_of_tabs (view)
             ? g_strnfill (width > 0 ? (gsize) width : gtk_source_view_get_tab_width (view), ' ')
             : g_strdup ("\t");
}

/* Gives the cursor, and the text of its line before it. */
static char *
dup_head (GtkTextBuffer *buffer, GtkTextIter *cursor)
{
  GtkTextIter start;

  gtk_text_buffer_get_selection_bounds (buffer, cursor, NULL);
  start = *cursor;
  gtk_text_iter_set_line_offset (&start, 0);
  return gtk_text_iter_get_text (&start, cursor);
}

static void
break_line (GtkTextBuffer *buffer, const char *level)
{
  GtkTextIter cursor;
  g_autofree char *head = dup_head (buffer, &cursor);
  gboolean opens_block = g_str_has_suffix (head, "{") && gtk_text_iter_get_char (&cursor) != '}';
  g_autofree char *text =
      g_strdup_printf ("\n%.*s%s", (int) strspn (head, " \t"), head, opens_block ? level : "");

  gtk_text_buffer_insert (buffer, &cursor, text, -1);
}

/* A brace that is first on its line goes one level out, unless the user has taken it there. */
static void
close_block (GtkTextBuffer *buffer, const char *level)
{
  GtkTextIter cursor;
  g_autofree char *head = dup_head (buffer, &cursor);
  g_autofree char *above = NULL;
  GtkTextIter start = cursor;

  gtk_text_iter_backward_line (&start);
  above = gtk_text_iter_get_text (&start, &cursor);
  if (head[strspn (head, " \t")] == '\0' && g_str_has_suffix (head, level) &&
      strlen (head) >= strspn (above, " \t") + (strstr (above, "{\n") != NULL ? 1 : 0))
    {
      start = cursor;
      gtk_text_iter_backward_chars (&start, (int) strlen (level));
      gtk_text_buffer_delete (buffer, &start, &cursor);
    }
  gtk_text_buffer_insert (buffer, &cursor, "}", 1);
}

static gboolean
on_key_pressed (GtkEventController *keys, guint key, guint code, GdkModifierType modifiers)
{
  GtkTextView *view = GTK_TEXT_VIEW (gtk_event_controller_get_widget (keys));
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  g_autofree char *level = NULL;

  if ((key != GDK_KEY_Return && key != GDK_KEY_KP_Enter && key != GDK_KEY_braceright) ||
      (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0 || !gtk_text_view_get_editable (view) ||
      !gtk_widget_is_focus (GTK_WIDGET (view)) || g_object_get_data (G_OBJECT (keys), "composing"))
    return GDK_EVENT_PROPAGATE;

  level = dup_level (GTK_SOURCE_VIEW (view));
  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete_selection (buffer, TRUE, TRUE);
  (key == GDK_KEY_braceright ? close_block : break_line) (buffer, level);
  gtk_text_buffer_end_user_action (buffer);
  gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_insert (buffer));
  return GDK_EVENT_STOP;
}

/* Enter belongs to an input method while that has text of its own. */
static void
on_preedit_changed (GObject *keys, const char *preedit)
{
  g_object_set_data (keys, "composing", GINT_TO_POINTER (*preedit != '\0'));
}

void
lw_source_indent_attach (GtkSourceView *view)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect (keys, "key-pressed", G_CALLBACK (on_key_pressed), NULL);
  g_signal_connect_object (view, "preedit-changed", G_CALLBACK (on_preedit_changed), keys,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}
