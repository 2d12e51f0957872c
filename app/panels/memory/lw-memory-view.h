#pragma once

#include <json-glib/json-glib.h>

#include "core/memory-view/lw-memory-model.h"
#include "panels/memory/lw-cell-grid.h"

#define LW_MEMORY_MAX_COLUMNS 256

/* Lays a memory model out in the rows of a cell grid, and tells the model what is on screen. */
typedef struct _LwMemoryView LwMemoryView;

LwMemoryView *lw_memory_view_new (LwMemoryModel *model);
void lw_memory_view_free (LwMemoryView *self);
LwCellGrid *lw_memory_view_get_grid (LwMemoryView *self);
void lw_memory_view_configure (LwMemoryView *self, guint columns, gboolean shows_text);
void lw_memory_view_update (LwMemoryView *self);
void lw_memory_view_go_to (LwMemoryView *self, guint64 offset);
guint64 lw_memory_view_get_top (LwMemoryView *self);
void lw_memory_view_describe (LwMemoryView *self, JsonBuilder *builder);
