#pragma once

#include <adwaita.h>

#include "core/ranks/lw-ranks.h"
#include "core/session/lw-session.h"

/* The merged stacks of the ranks. The branches that the current one has not taken are dimmed. */
#define LW_TYPE_MERGED_STACK_VIEW (lw_merged_stack_view_get_type ())
G_DECLARE_FINAL_TYPE (LwMergedStackView, lw_merged_stack_view, LW, MERGED_STACK_VIEW, AdwBin)

GtkWidget *lw_merged_stack_view_new (LwRanks *ranks, LwSession *session);
