#pragma once

#include "core/base/lw-focus.h"
#include "core/base/lw-space.h"

#define LW_N_BANKS 32
#define LW_WORD_SIZE 4
#define LW_SECTOR_SIZE 32
/* The widest access of one instruction, and the widest vector type. */
#define LW_FOOTPRINT_MAX_WIDTH 16
#define LW_FOOTPRINT_MAX_SIZE 32

/* What the hardware serves an access in. */
typedef enum
{
  LW_FOOTPRINT_BANKS,     /* shared memory */
  LW_FOOTPRINT_SECTORS,   /* global and local memory */
  LW_FOOTPRINT_ADDRESSES, /* constant memory and parameters */
} LwFootprintKind;

/* A bank, a sector or an address. */
typedef struct
{
  guint64 key;   /* the bank's number, the sector's first byte, or the address */
  guint32 lanes; /* that touch it */
  guint32 bytes; /* of a sector: a bit for each that is touched */
  guint load;    /* of a bank: the most different words that are asked of it at once */
} LwFootprintUnit;

/* Where the lanes of a warp land when they access one element each. */
typedef struct
{
  /* Given. */
  LwSpace space;
  guint size;  /* of an element */
  guint width; /* of the accesses that it is read in: a power of two that divides the size */
  guint32 lanes;
  guint64 addresses[LW_WARP_SIZE];

  /* Worked out. */
  LwFootprintKind kind;
  GArray *units;       /* ascending: all banks, or the sectors or addresses that are touched */
  guint cost;          /* the ways of the worst bank conflict, else the number of units */
  guint least_cost;    /* that the same bytes could be had for */
  guint n_bytes;       /* different ones, in all sectors */
  guint32 conflicting; /* lanes that want different words of one bank at once */
  guint32 sharing;     /* lanes that want the same word as another, and get a broadcast */
  guint32 misaligned;  /* lanes whose address is not a multiple of the width */
} LwFootprint;

/* Works out the rest from what is given, with all else zero. */
void lw_footprint_analyze (LwFootprint *self);
void lw_footprint_clear (LwFootprint *self);
/* How many neighbouring lanes are served at once. All banks together give 128 bytes, so wide
 * accesses go a half or a quarter of the warp at a time, and only those lanes can conflict. */
guint lw_footprint_get_group_size (const LwFootprint *self);
gboolean lw_footprint_is_ideal (const LwFootprint *self);

/* lw-footprint-text.c */
char *lw_footprint_dup_verdict (const LwFootprint *self);
/* The reasons for the verdict, in a few sentences. */
char *lw_footprint_explain (const LwFootprint *self);
/* @lane takes part. */
char *lw_footprint_describe_lane (const LwFootprint *self, guint lane);
char *lw_footprint_describe_unit (const LwFootprint *self, guint index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwFootprint, lw_footprint_clear)
