#pragma once

#include "core/sass/lw-flow.h"
#include "core/sass/lw-poll-state.h"

/* Finds what a thread polls, by running its code on from where it stands while all other memory
 * stays as it is. It polls if that brings it back to the same instruction, without having changed
 * anything but its own registers and stack. So it may stand anywhere in its loop, or in a function
 * that the loop calls. */

typedef enum
{
  LW_POLL_NONE,
  LW_POLL_NO_MEMORY, /* the loop reads none, and has no way out */
  LW_POLL_FLAG,
  LW_POLL_MBARRIER,
} LwPollKind;

typedef struct
{
  LwPollKind kind;
  guint64 instruction; /* that reads */
  LwAddress address;   /* that of an mbarrier has no space if it is not known */
  guint size;          /* of a flag, in bytes */
  gboolean has_others; /* the loop tests other addresses too */

  /* Of LwInput. Another thread of the warp that has the same ones does the same. */
  GArray *inputs;
} LwPoll;

/* All may wait. */
typedef struct
{
  LwPollReader reader;
  /* The function around @pc, or NULL. It must last until the search ends. */
  const GArray *(*get_code) (guint64 pc, gpointer data);
  /* 0 if it is not known. */
  guint64 (*find_callee) (guint64 call, gpointer data);
  /* What the move at @pc loads, where the listing has 0 and the loader may have put an address. */
  gboolean (*read_loaded) (guint64 pc, guint32 *value, gpointer data);
  /* Where a generic pointer leads; the space stays generic if that is not known. */
  LwAddress (*resolve) (guint64 pointer, gpointer data);
  /* The generic address of shared memory; 0 if it is not known. */
  guint64 (*find_shared_aperture) (gpointer data);
  /* The parity of an mbarrier's current phase. */
  gboolean (*read_phase) (guint32 offset, guint32 *parity, gpointer data);
} LwPollTarget;

/* @callers has the addresses (guint64) that the thread will return to, outermost first. */
LwPoll *lw_poll_find (const LwPollTarget *target, gpointer data, guint64 pc, const GArray *callers);
void lw_poll_free (LwPoll *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwPoll, lw_poll_free)
