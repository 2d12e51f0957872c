#pragma once

#include <gtk/gtk.h>

#include "core/array/lw-array-model.h"

/* Names the partition that is marked, and says how much of the array it is. It shows only while
 * there is one. Its button needs the action "view.stop-marking". */
#define LW_TYPE_PARTITION_BAR (lw_partition_bar_get_type ())
G_DECLARE_FINAL_TYPE (LwPartitionBar, lw_partition_bar, LW, PARTITION_BAR, GtkBox)

GtkWidget *lw_partition_bar_new (LwArrayModel *model);
