#pragma once

#include <adwaita.h>

#include "core/ranks/lw-ranks.h"

/* The groups of ranks, each with its members below it. A click chooses one. */
#define LW_TYPE_RANK_TABLE (lw_rank_table_get_type ())
G_DECLARE_FINAL_TYPE (LwRankTable, lw_rank_table, LW, RANK_TABLE, AdwBin)

GtkWidget *lw_rank_table_new (LwRanks *ranks);
