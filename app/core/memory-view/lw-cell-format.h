#pragma once

#include "core/base/lw-number.h"

/* A way to read bytes as numbers. */
typedef struct
{
  const char *id;    /* in scripts and saved state: "f32" */
  const char *title; /* untranslated */
  LwNumberType type;
  gboolean is_hex;
} LwCellFormat;

/* NULL past the last. */
const LwCellFormat *lw_cell_format_get_nth (guint index);
const LwCellFormat *lw_cell_format_find (const char *id, GError **error);
/* NULL for LW_NUMBER_NONE. */
const LwCellFormat *lw_cell_format_for_type (LwNumberType type);
guint lw_cell_format_get_size (const LwCellFormat *self);
/* Under Hexadecimal Display a decimal format keeps its title, so its cells carry a "0x". */
char *lw_cell_format_print (const LwCellFormat *self, const guint8 *bytes, gboolean hexadecimal);
