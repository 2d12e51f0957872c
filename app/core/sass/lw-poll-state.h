#pragma once

#include "core/sass/lw-sass.h"

/* A thread's registers and stack some way ahead of a stop, as far as they are the same on every
 * path there. What has not been written is read from the stopped thread, and only when it is
 * needed. */
typedef struct _LwPollState LwPollState;

/* A cell is a slot, or this plus the address of a byte of local memory. */
#define LW_CELL_LOCAL LW_N_SLOTS

/* A bit for each source that a value depends on. The last stands for all from there on. */
typedef guint64 LwSources;

typedef struct
{
  guint32 value;
  gboolean is_known;
  LwSources sources;
} LwCellContent;

/* A register of the stopped thread, or the first byte of a word of its stack. */
typedef struct
{
  guint32 cell;
  gboolean is_known;
  guint32 value;
} LwInput;

/* All may wait. */
typedef struct
{
  gboolean (*read_register) (int slot, guint32 *value, gpointer data);
  /* @key is an LW_SASS_CONSTANT(). */
  gboolean (*read_constant) (guint32 key, guint32 *value, gpointer data);
  /* Up to 8 bytes. */
  gboolean (*read_memory) (LwAddress address, guint size, guint64 *value, gpointer data);
} LwPollReader;

/* What has been read of the stopped thread. All states of one thread share it. */
typedef struct _LwInputs LwInputs;

LwInputs *lw_inputs_new (const LwPollReader *reader, gpointer data);
void lw_inputs_free (LwInputs *self);
/* The bit of a source that is not the thread's own, such as a load. @key is any other number. */
LwSources lw_inputs_add_source (LwInputs *self, guint64 key);
/* A new array of the LwInputs among @sources. */
GArray *lw_inputs_list (const LwInputs *self, LwSources sources);
/* Fills in the value for the cell of @input. May wait. */
void lw_input_read (LwInput *input, const LwPollReader *reader, gpointer data);

/* As at the stop. It must not outlive @inputs. */
LwPollState *lw_poll_state_new (LwInputs *inputs);
LwPollState *lw_poll_state_copy (const LwPollState *self);
void lw_poll_state_free (LwPollState *self);
/* May wait. */
LwCellContent lw_poll_state_read (const LwPollState *self, guint32 cell);
/* Without @is_certain, the cell may also have kept what it held. */
void
lw_poll_state_write (LwPollState *self, guint32 cell, LwCellContent content, gboolean is_certain);
/* The sources of what has been written to @cell. It reads nothing. */
LwSources lw_poll_state_get_sources (const LwPollState *self, guint32 cell);
/* Forgets the stack below @address. */
void lw_poll_state_pop (LwPollState *self, guint32 address);
/* Keeps what both agree on. Returns whether @self has changed. */
gboolean lw_poll_state_merge (LwPollState *self, const LwPollState *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwInputs, lw_inputs_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPollState, lw_poll_state_free)
