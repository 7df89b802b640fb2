/* Descriptors for declarations that you write yourself, such as those of C functions that MLIR code calls.
   For what an object exports, `memrefc --header` writes all that is needed. */

#ifndef MEMREFC_H
#define MEMREFC_H

#include <stdint.h>

/* Define it as int32_t for objects compiled with --index-bits 32. */
#ifndef MEMREFC_INDEX
#define MEMREFC_INDEX int64_t
#endif

/* A memref of rank 1 or more: typedef MEMREFC_RANKED(float, 2) matrix;
   The element [i][j] is aligned[offset + i * strides[0] + j * strides[1]]. */
#define MEMREFC_RANKED(element, rank) \
  struct {                            \
    element *allocated;               \
    element *aligned;                 \
    MEMREFC_INDEX offset;             \
    MEMREFC_INDEX sizes[rank];        \
    MEMREFC_INDEX strides[rank];      \
  }

/* A memref of rank 0. */
#define MEMREFC_CELL(element) \
  struct {                    \
    element *allocated;       \
    element *aligned;         \
    MEMREFC_INDEX offset;     \
  }

/* A memref of any rank, and the address of its descriptor. */
typedef struct memrefc_unranked {
  MEMREFC_INDEX rank;
  void *descriptor;
} memrefc_unranked;

#endif
