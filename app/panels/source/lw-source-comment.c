#include "panels/source/lw-source-comment.h"

/* Moves @iter to the first word of @line. FALSE if the line is blank. */
static gboolean
find_first_word (GtkTextBuffer *buffer, int line, GtkTextIter *iter)
{
  gtk_text_buffer_get_iter_at_line (buffer, iter, line);
  while (!gtk_text_iter_ends_line (iter) && g_unichar_isspace (gtk_text_iter_get_char (iter)))
    gtk_text_iter_forward_char (iter);
  return !gtk_text_iter_ends_line (iter);
}

/* Moves @iter past @text, if that is what follows it. */
static gboolean
skip (GtkTextIter *iter, const char *text)
{
  GtkTextIter end = *iter;
  g_autofree char *found = NULL;

  gtk_text_iter_forward_chars (&end, (int) g_utf8_strlen (text, -1));
  found = gtk_text_iter_get_text (iter, &end);
  if (!g_str_equal (found, text))
    return FALSE;
  *iter = end;
  return TRUE;
}

static void
toggle_lines (GtkTextBuffer *buffer, int first, int last, const char *mark)
{
  g_autofree char *spaced = g_strconcat (mark, " ", NULL);
  gboolean are_comments = TRUE;
  int column = G_MAXINT;
  GtkTextIter start;

  for (int line = first; line <= last; line++)
    if (find_first_word (buffer, line, &start))
      {
        column = MIN (column, gtk_text_iter_get_line_offset (&start));
        are_comments &= skip (&start, mark);
      }

  for (int line = first; line <= last; line++)
    if (find_first_word (buffer, line, &start))
      {
        GtkTextIter end = start;

        if (!are_comments)
          {
            gtk_text_iter_set_line_offset (&start, column);
            gtk_text_buffer_insert (buffer, &start, spaced, -1);
          }
        else if (skip (&end, spaced) || skip (&end, mark))
          gtk_text_buffer_delete (buffer, &start, &end);
      }
}

/* Makes comments of the selected lines, or of the cursor's. If all are, it makes them code. */
void
lw_source_toggle_comment (GtkSourceView *view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  GtkSourceLanguage *language = gtk_source_buffer_get_language (GTK_SOURCE_BUFFER (buffer));
  const char *mark =
      language != NULL ? gtk_source_language_get_metadata (language, "line-comment-start") : NULL;
  GtkTextIter start;
  GtkTextIter end;

  if (mark == NULL || !gtk_text_view_get_editable (GTK_TEXT_VIEW (view)))
    return;

  if (gtk_text_buffer_get_selection_bounds (buffer, &start, &end) &&
      gtk_text_iter_starts_line (&end))
    gtk_text_iter_backward_line (&end);
  gtk_text_buffer_begin_user_action (buffer);
  toggle_lines (buffer, gtk_text_iter_get_line (&start), gtk_text_iter_get_line (&end), mark);
  gtk_text_buffer_end_user_action (buffer);
}
