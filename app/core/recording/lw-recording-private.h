#pragma once

#include "core/recording/lw-recording.h"
#include "core/recording/lw-symbolizer.h"

struct _LwRecording
{
  char *path; /* or NULL */
  LwFileHeader header;
  GPtrArray *chunks; /* of GBytes: the entries, which everything else points into */
  guint64 last_id;
  gboolean is_damaged;

  GPtrArray *lists[LW_N_RECORDED_LISTS];
  GPtrArray *things; /* owns all that has been made of the entries, but the stacks */
  GPtrArray *stacks;
  GArray *index;              /* finds those by their ids */
  GPtrArray *objects;         /* of LwObjectEntry */
  GPtrArray *unknown_calls;   /* their names */
  GHashTable *streams;        /* the set of the latest for each handle, device and thread */
  GHashTable *finished_until; /* the latest LwWaitEntry or NULL, by the device */

  GMutex lock; /* for the symbolizer, which threads use */
  LwSymbolizer *symbolizer;
};

/* Adds the entries of @chunk, as far as they are sound. */
void lw_recording_parse (LwRecording *self, GBytes *chunk);
/* What has been made of the entry @id, if it is of that kind; else NULL. */
gpointer lw_recording_look_up (LwRecording *self, guint64 id, LwEntryKind kind);
void lw_recording_init_parser (LwRecording *self);
