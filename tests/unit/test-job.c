#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"

#define PATIENCE_USEC (10 * G_TIME_SPAN_SECOND)

typedef struct
{
  LwFiberLock lock;
  guint n_answered;
} Shared;

static void
ask_under_lock (LwJob *job, gpointer data)
{
  Shared *shared = data;
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-gdb-version");

  lw_job_lock (job, &shared->lock);
  shared->n_answered += lw_batch_run_for (batch, reply, NULL);
  lw_job_unlock (job, &shared->lock);
}

/* A scan has the lock, and a visible job, which goes before all scans, waits for it. */
static void
test_lock_of_a_scan (void)
{
  const char *const agreeing[] = { "sed", "-u", "/-gdb-exit/Q; s/-.*/^done/", NULL };
  g_autoptr (LwSpawn) spawn = lw_spawn_new (NULL);
  g_autoptr (LwBackend) backend = lw_backend_new (spawn, agreeing, NULL);
  gint64 deadline = g_get_monotonic_time () + PATIENCE_USEC;
  Shared shared = { 0 };

  lw_job_unref (lw_job_start (backend, LW_PRIORITY_BACKGROUND, ask_under_lock, &shared, NULL));
  lw_job_unref (lw_job_start (backend, LW_PRIORITY_VISIBLE, ask_under_lock, &shared, NULL));
  while (lw_backend_is_busy (backend, LW_PRIORITY_BACKGROUND) && g_get_monotonic_time () < deadline)
    g_main_context_iteration (NULL, FALSE);
  g_assert_cmpuint (shared.n_answered, ==, 2);

  lw_backend_close (backend);
  while (!lw_backend_has_ended (backend))
    g_main_context_iteration (NULL, TRUE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/job/lock-of-a-scan", test_lock_of_a_scan);
  return g_test_run ();
}
