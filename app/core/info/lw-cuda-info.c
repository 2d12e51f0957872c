#include "core/info/lw-cuda-info-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-runner.h"

#define PUBLISH_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)
#define MAX_SMS_ON_SCREEN 16

static guint rearranged_signal;

G_DEFINE_FINAL_TYPE (LwCudaInfo, lw_cuda_info, LW_TYPE_MODEL)

static char *
explain_page_table (LwCudaInfo *self)
{
  const LwPageTable *page_table = self->page_table;

  if (page_table->recorded != NULL)
    return g_strdup (page_table->shown->len == 0 && page_table->total > 0
                         ? _ ("No row passes the filter.")
                         : lw_recorded_rows_get_notice (page_table->recorded));
  if (!lw_inferior_get_debugger (lw_model_get_inferior (self))->has_cuda)
    return g_strdup (_ ("This debugger cannot see the GPU. Debug with cuda-gdb to fill this in."));
  if (page_table->view->devices->len == 0)
    return g_strdup (_ ("The program has not started CUDA. Set a breakpoint in a kernel."));
  if (page_table->page < LW_PAGE_GRIDS)
    return self->contexts == NULL ? g_strdup (_ ("The debugger cannot list the contexts.")) : NULL;
  if (page_table->view->kernels->len == 0)
    return g_strdup (_ ("No kernel is running. Set a breakpoint in one, and continue."));
  if (page_table->resident->error != NULL)
    return g_strdup_printf (_ ("Some warps are missing: %s"), page_table->resident->error);
  if (self->lanes != NULL && self->lanes->notice != NULL)
    return g_strdup (self->lanes->notice);
  if (page_table->shown->len == 0 && page_table->total > 0 &&
      (self->lanes != NULL || lw_resident_warps_is_complete (page_table->resident)))
    return g_strdup (_ ("No row passes the filter."));
  return NULL;
}

static void
arrange (LwCudaInfo *self)
{
  const LwInfoQuery *query = &self->queries[self->page];
  g_autofree char *notice = NULL;

  lw_page_table_arrange (self->page_table, query->filter, query->order);
  notice = explain_page_table (self);
  lw_model_set_notice (self, notice);
  lw_model_changed (self);
}

static void
set_page_table (LwCudaInfo *self, LwPageTable *page_table)
{
  g_clear_pointer (&self->page_table, lw_page_table_free);
  self->page_table = page_table;
  self->published_at = g_get_monotonic_time ();
  arrange (self);
}

/* Makes a new page table from what has been read for the present view. */
static void
publish (LwCudaInfo *self)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  LwPageTable *page_table =
      lw_page_table_new (self->page, lw_inferior_get_view (inferior), self->resident);

  if (self->page == LW_PAGE_DEVICES)
    lw_page_table_add_devices (page_table, self->contexts);
  else if (self->page == LW_PAGE_CONTEXTS)
    lw_page_table_add_contexts (page_table, self->contexts);
  else if (self->page == LW_PAGE_GRIDS)
    lw_page_table_add_grids (page_table);
  else if (self->page == LW_PAGE_BLOCKS)
    lw_page_table_add_blocks (page_table, inferior);
  else if (self->page == LW_PAGE_WARPS)
    lw_page_table_add_warps (page_table, inferior);
  else
    {
      lw_page_table_add_lanes (page_table, inferior, self->lanes->warps, self->lanes->places);
      page_table->total = self->lanes->n_warps * LW_WARP_SIZE;
      page_table->has_other_warps = self->lanes->is_wide;
    }
  set_page_table (self, page_table);
}

static void
on_progress (gpointer data)
{
  LwCudaInfo *self = data;

  if (!lw_resident_warps_is_complete (self->resident) &&
      g_get_monotonic_time () - self->published_at > PUBLISH_INTERVAL)
    publish (self);
}

/* After a step the same warps are usually on the same SMs, so reading those first refills the
 * screen at once. Returns how many there are. */
static guint
prefer_what_is_on_screen (LwCudaInfo *self)
{
  const LwPageTable *old = self->page_table;
  g_autoptr (GHashTable) sms = g_hash_table_new (NULL, NULL);
  guint end = old != NULL ? MIN (self->first_on_screen + self->n_on_screen, old->shown->len) : 0;

  for (guint i = self->first_on_screen;
       i < end && old->page >= LW_PAGE_BLOCKS && old->recorded == NULL; i++)
    {
      const LwWarpSlot *slot = &((const LwInfoRow *) old->shown->pdata[i])->slot;

      if (g_hash_table_size (sms) < MAX_SMS_ON_SCREEN &&
          g_hash_table_add (sms, GINT_TO_POINTER (slot->sm)))
        lw_resident_warps_prefer (self->resident, slot->device, slot->sm);
    }
  return g_hash_table_size (sms);
}

static void
read_warps (LwCudaInfo *self, LwJob *job, LwResidentWarps *resident)
{
  lw_resident_warps_read_first (resident, job, prefer_what_is_on_screen (self));
  if (lw_job_is_cancelled (job) || lw_resident_warps_is_complete (resident))
    return;

  publish (self);
  lw_job_set_priority (job, LW_PRIORITY_REST);
  lw_resident_warps_read_rest (resident, job, on_progress, self);
}

static void
read_recorded (LwCudaInfo *self, LwJob *job, LwView *view, LwResidentWarps *resident)
{
  g_autoptr (LwPageTable) page_table = lw_page_table_new (self->page, view, resident);

  page_table->recorded = lw_recorded_rows_read (lw_model_get_inferior (self), self->page);
  if (lw_job_is_cancelled (job))
    return;
  lw_recorded_rows_list (page_table->recorded, page_table->rows);
  set_page_table (self, g_steal_pointer (&page_table));
}

static void
lw_cuda_info_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);
  guint epoch = lw_inferior_get_epoch (lw_model_get_inferior (self));
  g_autoptr (LwResidentWarps) resident = NULL;
  g_autoptr (GArray) contexts = NULL;
  g_autoptr (LwLaneSearch) lanes = NULL;

  g_clear_pointer (&self->contexts, g_array_unref);
  g_clear_pointer (&self->lanes, lw_lane_search_free);
  if (self->resident == NULL || self->resident->epoch != epoch)
    {
      g_clear_pointer (&self->resident, lw_resident_warps_unref);
      self->resident = lw_resident_warps_new (view, epoch);
    }
  resident = lw_resident_warps_ref (self->resident);

  if (lw_info_page_is_recorded (self->page))
    {
      read_recorded (self, job, view, resident);
      return;
    }
  if (self->page == LW_PAGE_LANES)
    lanes = lw_lane_search_run (lw_model_get_inferior (self), job, resident,
                                self->queries[LW_PAGE_LANES].filter);
  else if (self->page >= LW_PAGE_GRIDS)
    read_warps (self, job, resident);
  else if (view->devices->len > 0)
    contexts = lw_gdb_list_contexts (job);

  if (lw_job_is_cancelled (job))
    return;
  self->contexts = g_steal_pointer (&contexts);
  self->lanes = g_steal_pointer (&lanes);
  publish (self);
}

static void
lw_cuda_info_forget (LwModel *model)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);

  g_clear_pointer (&self->page_table, lw_page_table_free);
  if (lw_inferior_get_view (lw_model_get_inferior (self)) == NULL)
    g_clear_pointer (&self->resident, lw_resident_warps_unref);
}

static void
emit_rearranged (LwCudaInfo *self)
{
  g_signal_emit (self, rearranged_signal, 0);
}

/* Statuses come from the inferior, and can change within a stop. */
static void
lw_cuda_info_update_marks (LwModel *model)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);

  if (lw_model_is_current (self) && self->page_table != NULL &&
      self->page_table->recorded == NULL &&
      lw_inferior_get_view (lw_model_get_inferior (self)) != NULL)
    publish (self);
}

const LwPageTable *
lw_cuda_info_get_page_table (LwCudaInfo *self)
{
  return self->page_table;
}

LwInfoPage
lw_cuda_info_get_page (LwCudaInfo *self)
{
  return self->page;
}

void
lw_cuda_info_set_page (LwCudaInfo *self, LwInfoPage page)
{
  if (page == self->page)
    return;

  self->page = page;
  g_clear_pointer (&self->page_table, lw_page_table_free);
  lw_model_queue_refresh (self);
  emit_rearranged (self);
}

const LwInfoQuery *
lw_cuda_info_get_query (LwCudaInfo *self, LwInfoPage page)
{
  return &self->queries[page];
}

/* A page table that is not current is about to be replaced. */
static void
rearrange (LwCudaInfo *self, LwInfoPage page)
{
  if (page == self->page && lw_model_is_current (self) && self->page_table != NULL)
    arrange (self);
  else
    emit_rearranged (self);
}

void
lw_cuda_info_set_filter (LwCudaInfo *self, LwInfoPage page, const char *text)
{
  LwInfoQuery *query = &self->queries[page];
  g_autoptr (GError) error = NULL;
  LwFilter *filter;

  if (!lw_text_set (&query->text, text))
    return;

  filter = lw_info_page_parse_filter (page, query->text, &query->mistake, &error);
  lw_text_set (&query->error, error != NULL ? error->message : NULL);
  if (filter != NULL)
    {
      /* On this page the filter also decides what is read. */
      if (page == LW_PAGE_LANES && page == self->page)
        lw_model_queue_refresh (self);
      g_clear_pointer (&query->filter, lw_filter_free);
      query->filter = filter;
    }
  rearrange (self, page);
}

void
lw_cuda_info_go_to (LwCudaInfo *self, LwInfoPage page, const char *filter)
{
  lw_cuda_info_set_filter (self, page, filter);
  lw_cuda_info_set_page (self, page);
}

void
lw_cuda_info_set_order (LwCudaInfo *self, LwInfoPage page, LwPageTableOrder order)
{
  self->queries[page].order = order;
  rearrange (self, page);
}

void
lw_cuda_info_set_on_screen (LwCudaInfo *self, guint first, guint count)
{
  self->first_on_screen = first;
  self->n_on_screen = count;
}

GArray *
lw_cuda_info_get_bookmarks (LwCudaInfo *self)
{
  return self->bookmarks;
}

gboolean
lw_cuda_info_shows_column (LwCudaInfo *self, LwInfoPage page, guint column)
{
  const LwPageTable *table = self->page_table;

  if (self->choices[page][column] != LW_COLUMN_UNCHOSEN)
    return self->choices[page][column] == LW_COLUMN_SHOWN;
  return lw_page_table_needs_column (table != NULL && table->page == page ? table : NULL,
                                     &lw_info_page_get_spec (page)->columns[column]);
}

void
lw_cuda_info_choose_column (LwCudaInfo *self, LwInfoPage page, guint column, gboolean is_shown)
{
  self->choices[page][column] = is_shown ? LW_COLUMN_SHOWN : LW_COLUMN_HIDDEN;
}

static const char *
lw_cuda_info_get_notice (LwModel *model)
{
  LwCudaInfo *self = LW_CUDA_INFO (model);

  return self->queries[self->page].error;
}

static void
lw_cuda_info_finalize (GObject *object)
{
  LwCudaInfo *self = LW_CUDA_INFO (object);

  for (guint i = 0; i < LW_N_PAGES; i++)
    {
      g_free (self->queries[i].text);
      g_free (self->queries[i].error);
      g_clear_pointer (&self->queries[i].filter, lw_filter_free);
    }
  g_clear_pointer (&self->page_table, lw_page_table_free);
  g_clear_pointer (&self->resident, lw_resident_warps_unref);
  g_clear_pointer (&self->contexts, g_array_unref);
  g_clear_pointer (&self->lanes, lw_lane_search_free);
  g_array_unref (self->bookmarks);

  G_OBJECT_CLASS (lw_cuda_info_parent_class)->finalize (object);
}

static void
lw_cuda_info_class_init (LwCudaInfoClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_cuda_info_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_cuda_info_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_cuda_info_forget;
  LW_MODEL_CLASS (klass)->get_notice = lw_cuda_info_get_notice;
  LW_MODEL_CLASS (klass)->describe = lw_cuda_info_describe;
  LW_MODEL_CLASS (klass)->save = lw_cuda_info_save;
  LW_MODEL_CLASS (klass)->load = lw_cuda_info_load;
  LW_MODEL_CLASS (klass)->update_marks = lw_cuda_info_update_marks;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;

  rearranged_signal = g_signal_new ("rearranged", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_cuda_info_init (LwCudaInfo *self)
{
  self->page = LW_PAGE_WARPS;
  self->bookmarks = lw_bookmarks_new ();
  for (guint i = 0; i < LW_N_PAGES; i++)
    self->queries[i] = (LwInfoQuery){ g_strdup (""), .order.column = -1 };
  g_signal_connect_after (self, "changed", G_CALLBACK (emit_rearranged), NULL);
}
