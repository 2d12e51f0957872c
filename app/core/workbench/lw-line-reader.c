#include "core/workbench/lw-line-reader.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"

struct _LwLineReader
{
  GBufferedInputStream *input;
  GString *line;
  guint number;
  gboolean is_after_cr;
  LwFiber *waiter;
  GAsyncResult *result;
};

LwLineReader *
lw_line_reader_new (GInputStream *input)
{
  LwLineReader *self = g_new0 (LwLineReader, 1);

  self->input = G_BUFFERED_INPUT_STREAM (g_buffered_input_stream_new (input));
  self->line = g_string_new (NULL);
  return self;
}

void
lw_line_reader_free (LwLineReader *self)
{
  g_object_unref (self->input);
  g_string_free (self->line, TRUE);
  g_free (self);
}

guint
lw_line_reader_get_number (LwLineReader *self)
{
  return self->number;
}

static void
on_filled (GObject *input, GAsyncResult *result, gpointer data)
{
  LwLineReader *self = data;

  self->result = g_object_ref (result);
  lw_fiber_wake (&self->waiter);
}

/* Waits for the next byte. EOF at the end, or after an error. */
static int
read_byte (LwLineReader *self, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  if (g_buffered_input_stream_get_available (self->input) == 0)
    {
      g_buffered_input_stream_fill_async (self->input, -1, G_PRIORITY_DEFAULT, NULL, on_filled,
                                          self);
      lw_fiber_wait (&self->waiter);
      result = g_steal_pointer (&self->result);
      if (g_buffered_input_stream_fill_finish (self->input, result, error) <= 0)
        return EOF;
    }
  return g_buffered_input_stream_read_byte (self->input, NULL, error);
}

/* The lines may come through a pipe, one at a time. So a line ends at its CR, where
 * GDataInputStream would wait to see whether an LF follows. */
char *
lw_line_reader_read (LwLineReader *self, GError **error)
{
  int byte = read_byte (self, error);

  if (byte == '\n' && self->is_after_cr)
    byte = read_byte (self, error);
  g_string_truncate (self->line, 0);
  for (; byte > 0 && byte != '\n' && byte != '\r'; byte = read_byte (self, error))
    g_string_append_c (self->line, (char) byte);

  self->is_after_cr = byte == '\r';
  self->number++;
  if (byte == '\0')
    lw_fail (error, LW_ERROR_SYNTAX, _ ("The text is not UTF-8. Save the file as UTF-8."));
  return *error != NULL || (byte == EOF && self->line->len == 0) ? NULL : self->line->str;
}
