#pragma once

#include "core/info/lw-cell-value.h"

#define LW_FILTER_MAX_LENGTH 4096
#define LW_FILTER_MAX_NESTING 64

/* Decides which rows of a table are shown: by plain text, or by an expression over the columns.
 * docs/cuda-info.md has the language. */
typedef struct _LwFilter LwFilter;

typedef struct
{
  const char *title; /* in English */
  LwCellValueType type;
  gboolean is_searched; /* by plain text */
  const char *alias;    /* or NULL */
} LwFilterColumn;

/* Bytes of the filter's text. It is empty where something is missing. */
typedef struct
{
  guint start;
  guint end;
} LwFilterSpan;

typedef LwCellValue (*LwFilterGetFunc) (gconstpointer row, guint column, gconstpointer data);

/* With an error, @mistake tells where it is. */
LwFilter *lw_filter_parse (const char *text,
                           const LwFilterColumn *columns,
                           guint n_columns,
                           LwFilterSpan *mistake,
                           GError **error);
void lw_filter_free (LwFilter *self);
gboolean lw_filter_names_column (const LwFilter *self, guint column);
gboolean
lw_filter_matches (LwFilter *self, LwFilterGetFunc get, gconstpointer row, gconstpointer data);
/* For a row that is partly read: FALSE if it fails whatever its missing values turn out to be. */
gboolean
lw_filter_may_match (LwFilter *self, LwFilterGetFunc get, gconstpointer row, gconstpointer data);
/* Case, spaces and hyphens do not count: "ActiveMask" names the column "Active Mask". */
gboolean lw_filter_is_same_name (const char *a, const char *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwFilter, lw_filter_free)
