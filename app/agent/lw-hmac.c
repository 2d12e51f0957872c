/* FIPS 180-4 and RFC 2104. */

#include "agent/lw-hmac.h"

#define BLOCK_SIZE 64
#define N_ROUNDS 64

typedef struct
{
  uint32_t state[8];
  uint8_t block[BLOCK_SIZE];
  uint64_t size;
} Hash;

static const Hash empty = { { 0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                              0x9b05688c, 0x1f83d9ab, 0x5be0cd19 } };

static const uint32_t round_constants[N_ROUNDS] = {
  0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
  0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
  0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
  0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
  0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
  0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
  0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
  0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

static uint32_t
rotate (uint32_t word, unsigned count)
{
  return word >> count | word << (32 - count);
}

static void
compress (Hash *hash)
{
  uint32_t w[N_ROUNDS] = { 0 };
  uint32_t v[8];

  for (int i = 0; i < BLOCK_SIZE; i++)
    w[i / 4] = w[i / 4] << 8 | hash->block[i];
  for (int i = 16; i < N_ROUNDS; i++)
    w[i] = w[i - 16] + (rotate (w[i - 15], 7) ^ rotate (w[i - 15], 18) ^ w[i - 15] >> 3) +
           w[i - 7] + (rotate (w[i - 2], 17) ^ rotate (w[i - 2], 19) ^ w[i - 2] >> 10);

  for (int i = 0; i < 8; i++)
    v[i] = hash->state[i];
  for (int i = 0; i < N_ROUNDS; i++)
    {
      uint32_t first = v[7] + (rotate (v[4], 6) ^ rotate (v[4], 11) ^ rotate (v[4], 25)) +
                       ((v[4] & v[5]) ^ (~v[4] & v[6])) + round_constants[i] + w[i];
      uint32_t second = (rotate (v[0], 2) ^ rotate (v[0], 13) ^ rotate (v[0], 22)) +
                        ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));

      for (int j = 7; j > 0; j--)
        v[j] = v[j - 1];
      v[4] += first;
      v[0] = first + second;
    }
  for (int i = 0; i < 8; i++)
    hash->state[i] += v[i];
}

static void
add_byte (Hash *hash, uint8_t byte)
{
  hash->block[hash->size++ % BLOCK_SIZE] = byte;
  if (hash->size % BLOCK_SIZE == 0)
    compress (hash);
}

/* @result may be the @message. */
static void
hash_with_key (
    const uint8_t *key, uint8_t pad, const uint8_t *message, size_t size, uint8_t *result)
{
  uint64_t n_bits = (BLOCK_SIZE + (uint64_t) size) * 8;
  Hash hash = empty;

  for (int i = 0; i < BLOCK_SIZE; i++)
    add_byte (&hash, i < LW_HMAC_SIZE ? key[i] ^ pad : pad);
  for (size_t i = 0; i < size; i++)
    add_byte (&hash, message[i]);

  add_byte (&hash, 0x80);
  while (hash.size % BLOCK_SIZE != BLOCK_SIZE - sizeof n_bits)
    add_byte (&hash, 0);
  for (int shift = 56; shift >= 0; shift -= 8)
    add_byte (&hash, (uint8_t) (n_bits >> shift));

  for (int i = 0; i < LW_HMAC_SIZE; i++)
    result[i] = (uint8_t) (hash.state[i / 4] >> (24 - i % 4 * 8));
}

void
lw_hmac (const uint8_t key[LW_HMAC_SIZE],
         const void *message,
         size_t size,
         uint8_t code[LW_HMAC_SIZE])
{
  hash_with_key (key, 0x36, message, size, code);
  hash_with_key (key, 0x5c, code, LW_HMAC_SIZE, code);
}
