#pragma once

#include <gio/gio.h>

#include "core/source/lw-text-format.h"

#define LW_TEXT_FILE_MAX_SIZE (64 << 20)

/* Tells one version of a file from the next. It is all zero where there is no file. */
typedef struct
{
  gint64 modified; /* nanoseconds */
  gint64 size;
  guint64 inode;
} LwFileStamp;

LwFileStamp lw_file_stamp_get (const char *path);
gboolean lw_file_stamp_equal (LwFileStamp a, LwFileStamp b);
char *lw_file_canonicalize (const char *path);

/* These block. Their errors give the cause, and leave it to the caller to name the file. */
char *lw_text_file_read (const char *path, LwTextFormat *format, GError **error);
gboolean
lw_text_file_write (const char *path, const char *text, const LwTextFormat *format, GError **error);
