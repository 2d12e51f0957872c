#pragma once

#include <stddef.h>
#include <stdint.h>

#define LW_HMAC_SIZE 32

/* HMAC-SHA-256. The agent has only libc, so it cannot use GLib's. */
void lw_hmac (const uint8_t key[LW_HMAC_SIZE],
              const void *message,
              size_t size,
              uint8_t code[LW_HMAC_SIZE]);
