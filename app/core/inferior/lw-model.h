#pragma once

#include "core/base/lw-json-builder.h"
#include "core/base/lw-json.h"
#include "core/inferior/lw-history.h"

/* What a dock shows. The base class decides when to fetch it: on each new view, only while
 * somebody is looking, and never with an older fetch still able to deliver.
 *
 * Properties:
 *   inferior   whose values it shows
 *
 * Signals:
 *   changed    after each refresh and each forgetting, and when the notice changes
 *   held       somebody has begun to look */
#define LW_TYPE_MODEL (lw_model_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwModel, lw_model, LW, MODEL, GObject)

struct _LwModelClass
{
  GObjectClass parent_class;

  /* Runs as a job. It must store nothing once the job is cancelled. A model without it does not
   * depend on the view, and is always current. */
  void (*refresh) (LwModel *self, LwJob *job, LwView *view);

  /* Optional: drops the values, which are out of date, and keeps what the user has set up. To avoid
   * flicker this is put off for a moment, so across a quick step it is never called. */
  void (*forget) (LwModel *self);

  /* Optional: shows what a @record has of @view, in place of a refresh. It does not wait. A model
   * without it is empty while the history is shown. */
  void (*recall) (LwModel *self, const LwRecord *record, LwView *view);

  /* Optional: the values have gone out of date, whether or not anybody is looking. With @is_over
   * the next ones are of another run or inferior, and there is nothing to compare them with. */
  void (*invalidate) (LwModel *self, gboolean is_over);

  /* Optional: which threads are at fault, frozen or on a breakpoint has changed within a stop. */
  void (*update_marks) (LwModel *self);

  /* Adds the members that a script's "print" writes. Keys are never translated. It runs on the
   * script's fiber, and may wait. */
  void (*describe) (LwModel *self, JsonBuilder *builder);

  /* Optional: takes an expression from a script, a menu or a drop. @focus is the thread that it
   * came from, or NULL for the focus. */
  void (*take_expression) (LwModel *self, const char *expression, const LwFocus *focus);

  /* Optional: a notice that comes before the one that has been set; else NULL. */
  const char *(*get_notice) (LwModel *self);

  /* Optional: whether work other than the refresh has still to deliver. */
  gboolean (*is_busy) (LwModel *self);

  /* Optional: what the user has set up here, to come back with the project. Saving overwrites the
   * model's own members and leaves the others; loading takes missing members as defaults. */
  void (*save) (LwModel *self, JsonObject *state);
  void (*load) (LwModel *self, JsonObject *state);

  /* It shows the GPU's kernels, warps or lanes. A view that lacks those is not read, and its
   * gpu_error is the notice. */
  gboolean needs_gpu_lists;
};

LwInferior *lw_model_get_inferior (gpointer self);
/* Takes @child, a secondary model that is held, waited for and described with this one, and shows
 * the same inferior. */
void lw_model_add_child (gpointer self, gpointer child);
/* Without the notice. May wait. */
void lw_model_describe (gpointer self, JsonBuilder *builder);
void lw_model_take_expression (gpointer self, const char *expression, const LwFocus *focus);
/* Has it refreshed at each stop of a live program, for the history. While nobody holds it, that is
 * done in the background. */
void lw_model_keep_recording (gpointer self);
void lw_model_hold (gpointer self);
void lw_model_release (gpointer self);
gboolean lw_model_is_held (gpointer self);
void lw_model_queue_refresh (gpointer self);
void lw_model_changed (gpointer self);
gboolean lw_model_is_current (gpointer self);
gboolean lw_model_is_busy (gpointer self);
void lw_model_set_notice (gpointer self, const char *notice);
const char *lw_model_get_notice (gpointer self);
