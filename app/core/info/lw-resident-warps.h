#pragma once

#include "core/inferior/lw-inferior.h"

/* Functions that take a job may wait. */

/* The resident warps of one stop. It is read a few SMs at a time, so that a step never queues
 * behind it, and a job that is cancelled by a change of focus leaves the rest to the next. */
typedef struct
{
  guint epoch;    /* the inferior's */
  GArray *slots;  /* of LwWarpSlot, in no order */
  GArray *places; /* an LwThreadSet for the active lanes of each */
  GArray
      *reconverging; /* for each, the mask (guint32) of its lanes that are known to wait for it */
  char *error;       /* why an SM is left out */

  /*< private >*/
  GArray *unread;
  LwLocator *locator;
  GPtrArray *kernels;
  LwFocus focus;
  LwCallers callers;
  guint warps_per_sm;
} LwResidentWarps;

typedef void (*LwResidentWarpsFunc) (gpointer data);

LwResidentWarps *lw_resident_warps_new (const LwView *view, guint epoch);
LwResidentWarps *lw_resident_warps_ref (LwResidentWarps *self);
void lw_resident_warps_unref (LwResidentWarps *self);
gboolean lw_resident_warps_is_complete (const LwResidentWarps *self);
/* Has that SM read next. */
void lw_resident_warps_prefer (LwResidentWarps *self, int device, int sm);
/* Reads enough to fill a screen, unless that has been done. For most kernels it is everything. */
void lw_resident_warps_read_first (LwResidentWarps *self, LwJob *job, guint min_sms);
/* @progress, which may be NULL, is called after each slice. */
void lw_resident_warps_read_rest (LwResidentWarps *self,
                                  LwJob *job,
                                  LwResidentWarpsFunc progress,
                                  gpointer data);
/* Finds the waits of LwWarps, and appends an LwThreadSet to @places for each of their lanes. */
void
lw_resident_warps_read_lanes (LwResidentWarps *self, LwJob *job, GArray *warps, GArray *places);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwResidentWarps, lw_resident_warps_unref)
