#include "core/base/lw-log.h"

struct _LwLog
{
  GObject parent_instance;
};

static guint added_signal;
static guint begun_signal;

G_DEFINE_FINAL_TYPE (LwLog, lw_log, G_TYPE_OBJECT)

void
lw_log_begin (LwLog *self, LwLogSection section)
{
  g_signal_emit (self, begun_signal, 0, section);
}

/* The arguments may be any bytes. */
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
  g_signal_emit (self, added_signal, 0, &(LwLogEntry){ level, text, file, line });
}

static void
lw_log_class_init (LwLogClass *klass)
{
  added_signal = g_signal_new ("added", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  begun_signal = g_signal_new ("begun", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
lw_log_init (LwLog *self)
{
}
