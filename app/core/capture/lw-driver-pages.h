#pragma once

#include <glib.h>

/* A hash of the host's pages in which the GPUs tell the driver of the process @pid what they have
 * finished. It changes as queued work is done, and not while one kernel runs. It blocks. */
guint64 lw_driver_pages_hash (int pid);
