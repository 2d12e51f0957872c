#pragma once

#include <gtk/gtk.h>

#include "core/array/lw-array-model.h"

/* The reference file of an array, the tolerance and the result. Hidden without a reference. */
#define LW_TYPE_COMPARE_BAR (lw_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (LwCompareBar, lw_compare_bar, LW, COMPARE_BAR, GtkBox)

GtkWidget *lw_compare_bar_new (LwArrayModel *model);
