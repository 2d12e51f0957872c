#pragma once

#include "core/gdb/lw-backend.h"

void lw_gdb_follow_source_links (LwBackend *backend);
void lw_gdb_stop_finding_sources (LwBackend *backend);
