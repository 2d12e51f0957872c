#pragma once

#include "core/system/lw-dump-file.h"

/* A digest of where a dump's threads stand, read from the file in a small part of the time that a
 * debugger takes. Two dumps have the same if they have the same kernels of the same build, with the
 * same sizes, and threads at the same instructions with the same callers and predicates. If some
 * have faulted, only those count. So one diagnosis holds for both, but for addresses and counts.
 *
 * NULL if the dump has too little to tell. @facts are from lw_dump_file_parse(), which has passed.
 * Any thread may call it. */
char *lw_dump_fingerprint (LwElfFile *dump, const LwDumpFile *facts);
