#pragma once

#include "core/memory-view/lw-memory-model.h"
#include "panels/memory/lw-cell-grid.h"

/* Draws a memory model's rows in a cell grid, and tells the model what is on screen. */
typedef struct _LwMemoryView LwMemoryView;

/* The grid is floating, and must be gone before the view is freed. */
LwMemoryView *lw_memory_view_new (LwMemoryModel *model);
void lw_memory_view_free (LwMemoryView *self);
LwCellGrid *lw_memory_view_get_grid (LwMemoryView *self);
/* Call it whenever the model has changed. */
void lw_memory_view_update (LwMemoryView *self);
