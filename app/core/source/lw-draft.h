#pragma once

#include <glib.h>

char *lw_draft_claim_path (const char *source_path);
