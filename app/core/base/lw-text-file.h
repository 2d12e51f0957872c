#pragma once

#include "core/base/lw-file.h"
#include "core/base/lw-text-format.h"

#define LW_TEXT_FILE_MAX_SIZE (64 << 20)

/* These block. Their errors give the cause, and leave it to the caller to name the file. */
char *lw_text_file_read (const char *path, LwTextFormat *format, GError **error);
gboolean
lw_text_file_write (const char *path, const char *text, const LwTextFormat *format, GError **error);
