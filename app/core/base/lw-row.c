#include "core/base/lw-row.h"

static guint changed_signal;

G_DEFINE_ABSTRACT_TYPE (LwRow, lw_row, G_TYPE_OBJECT)

void
lw_row_changed (gpointer row)
{
  g_signal_emit (LW_ROW (row), changed_signal, 0);
}

static gboolean
holds (GListStore *store, guint position, gpointer row)
{
  g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (store), position);

  return item == row;
}

void
lw_row_store_assign (GListStore *store, GPtrArray *rows)
{
  guint old_end = g_list_model_get_n_items (G_LIST_MODEL (store));
  guint new_end = rows->len;
  guint start = 0;

  while (start < MIN (old_end, new_end) && holds (store, start, rows->pdata[start]))
    start++;
  while (start < MIN (old_end, new_end) && holds (store, old_end - 1, rows->pdata[new_end - 1]))
    {
      old_end--;
      new_end--;
    }

  if (new_end > start)
    g_list_store_splice (store, start, old_end - start, rows->pdata + start, new_end - start);
  else if (old_end > start)
    g_list_store_splice (store, start, old_end - start, NULL, 0);
}

static void
lw_row_class_init (LwRowClass *klass)
{
  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_row_init (LwRow *self)
{
}
