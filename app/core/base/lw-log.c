#include "core/base/lw-log.h"

#include <string.h>

struct _LwLog
{
  GObject parent_instance;

  GString *text;
  guint n_lines;
};

static guint added_signal;
static guint begun_signal;

G_DEFINE_FINAL_TYPE (LwLog, lw_log, G_TYPE_OBJECT)

const char *
lw_log_get_text (LwLog *self)
{
  return self->text->str;
}

void
lw_log_clear (LwLog *self)
{
  g_string_truncate (self->text, 0);
  self->n_lines = 0;
}

static void
keep (LwLog *self, const char *text)
{
  gsize start = self->text->len;
  const char *first;

  g_string_append_c (g_string_append (self->text, text), '\n');
  for (gsize i = start; i < self->text->len; i++)
    self->n_lines += self->text->str[i] == '\n';

  for (first = self->text->str; self->n_lines > LW_LOG_MAX_LINES;)
    for (guint i = 0; i < LW_LOG_MAX_LINES / 10; i++, self->n_lines--)
      first = strchr (first, '\n') + 1;
  if (first != self->text->str)
    g_string_erase (self->text, 0, first - self->text->str);
}

void
lw_log_begin (LwLog *self, LwLogSection section)
{
  g_signal_emit (self, begun_signal, 0, section);
}

void
lw_log_add_at (LwLog *self, LwLogLevel level, const char *file, int line, const char *format, ...)
{
  g_autofree char *bytes = NULL;
  g_autofree char *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  text = g_utf8_make_valid (bytes, -1);
  keep (self, text);
  g_signal_emit (self, added_signal, 0, &(LwLogEntry){ level, text, file, line });
}

static void
lw_log_finalize (GObject *object)
{
  g_string_free (LW_LOG (object)->text, TRUE);

  G_OBJECT_CLASS (lw_log_parent_class)->finalize (object);
}

static void
lw_log_class_init (LwLogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_log_finalize;

  added_signal = g_signal_new ("added", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  begun_signal = g_signal_new ("begun", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
lw_log_init (LwLog *self)
{
  self->text = g_string_new (NULL);
}
