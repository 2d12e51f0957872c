#pragma once

#include <glib.h>

/* A draft that no other running Lanewise uses: one that was left behind, if there is any. NULL if
 * all are taken. @source_path is canonical. */
char *lw_draft_claim_path (const char *source_path);
