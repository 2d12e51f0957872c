#pragma once

#include <glib.h>
#include <stdint.h>

/* What each fuzzer defines. libFuzzer calls it in build-aux/fuzz, and mutate.c in the tests. */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);
