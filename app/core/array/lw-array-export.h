#pragma once

#include <gio/gio.h>

#include "core/array/lw-array.h"

typedef enum
{
  LW_EXPORT_NPY,
  LW_EXPORT_CSV,
} LwExportFormat;

/* @file is local, and is the source object of the result. */
void lw_array_export_async (LwArray *array,
                            GFile *file,
                            LwExportFormat format,
                            GAsyncReadyCallback callback,
                            gpointer data);
gboolean lw_array_export_finish (GFile *file, GAsyncResult *result, GError **error);
