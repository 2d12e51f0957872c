#pragma once

#include <gio/gio.h>

/* Reads lines of any line ends on a fiber, as they come. */
typedef struct _LwLineReader LwLineReader;

LwLineReader *lw_line_reader_new (GInputStream *input);
void lw_line_reader_free (LwLineReader *self);
/* NULL at the end, or after an error. The reader keeps the line until the next call. May wait. */
char *lw_line_reader_read (LwLineReader *self, GError **error);
/* Of the last line that was asked for; 0 before the first. */
guint lw_line_reader_get_number (LwLineReader *self);
