#pragma once

#include <glib.h>

/* From the least known to the most. */
typedef enum
{
  LW_BYTES_PENDING, /* not read since they last went out of date */
  LW_BYTES_UNREADABLE,
  LW_BYTES_READ,
  LW_BYTES_CHANGED, /* read, and different at the stop before */
} LwBytesState;

/* The bytes of one memory that have been looked at, now and at the stop before. It is bounded: it
 * forgets all once it holds a few hundred kilobytes. */
typedef struct _LwByteHistory LwByteHistory;

LwByteHistory *lw_byte_history_new (void);
void lw_byte_history_free (LwByteHistory *self);
/* For another memory, which has nothing to be compared with. */
void lw_byte_history_clear (LwByteHistory *self);
/* All bytes become pending, and are kept for comparison. */
void lw_byte_history_expire (LwByteHistory *self);
void lw_byte_history_next_stop (LwByteHistory *self);
void lw_byte_history_store (
    LwByteHistory *self, guint64 offset, guint length, const guint8 *bytes, const guint8 *valid);
/* A range is as little known as its least known byte, and changed if any is. @bytes may be NULL. */
LwBytesState lw_byte_history_get (LwByteHistory *self, guint64 offset, guint length, guint8 *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwByteHistory, lw_byte_history_free)
