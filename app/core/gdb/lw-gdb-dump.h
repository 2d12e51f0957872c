#pragma once

#include "core/gdb/lw-gdb-run.h"

LwStop *lw_gdb_open_dump (LwJob *job, GError **error);
