#pragma once

#include "core/session/lw-session.h"

/* Why a source file's lines may not match the code. */
typedef enum
{
  LW_SOURCE_FRESH,
  LW_SOURCE_NEWER,
  LW_SOURCE_DIFFERENT, /* by the compiler's checksum or size, though it is no newer */
} LwStaleness;

LwStaleness lw_source_get_staleness (LwSession *session, const char *path, gboolean is_executed);
