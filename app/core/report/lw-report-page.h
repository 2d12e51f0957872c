#pragma once

#include "core/report/lw-ranks-report.h"

/* A report as one page of HTML, which runs no script and loads nothing. */

char *lw_ranks_report_to_page (const LwRanksReport *self);
/* Of the dump of that @name alone. */
char *lw_dump_summary_to_page (const LwDumpSummary *self, const char *name);
