/* Valid as C and as C++. */

#include "bindings.h"
#include "bindings.h"
#include "memrefc.h"
#include "smooth.h"

#include <assert.h>
#include <stddef.h>

int main(void) {
  const float square[] = {1, 2, 3, 4};
  float copy[4];
  assert(move_plain(square, copy) == 1 && copy[3] == 4);

  const int32_t pair[] = {7, 8};
  int32_t copied[2];
  int8_t small;
  memref_c32 z;
  bool flag;
  mixed_plain(pair, 1.5f, -2, &small, copied, &z, &flag);
  assert(small == -3 && copied[1] == 8 && z.real == 1.5f && z.imaginary == -2 && flag);

  memref_1d_i32 pair_memref = memref_1d_i32_of_const(pair, 2);
  mixed_results results;
  _mlir_ciface_mixed(&results, &pair_memref, 0, 0);
  assert(*memref_1d_i32_at(&results.result1, 0) == 7);
  mixed_free(&results);

  memref_2d_i16 view;
  _mlir_ciface_borrowed(&view);
  assert(memref_2d_i16_at(&view, 1, 2) == &table[1][2] && table[1][2] == 6 && result == 0.5);

  memref_3d_f32 cube = memref_3d_f32_of(copy, 1, 2, 2);
  memref_unranked unranked = {3, &cube};
  assert(_mlir_ciface_rank(&unranked) == 3);
  memref_unranked same;
  _mlir_ciface_duplicate(&same, &unranked);
  assert(same.rank == 3 && *memref_3d_f32_at((memref_3d_f32 *)same.descriptor, 0, 1, 1) == 4);
  duplicate_free(&same);
  assert(_mlir_ciface_is_odd(255) == true && _mlir_ciface_is_odd(254) == false);

  typedef MEMREFC_RANKED(float, 3) own_cube;
  typedef MEMREFC_CELL(int8_t) own_cell;
  assert(sizeof(own_cube) == sizeof cube && offsetof(own_cube, strides) == offsetof(memref_3d_f32, strides));
  assert(sizeof(own_cell) == sizeof(memref_0d_i8) && sizeof(memrefc_unranked) == sizeof unranked);
  return 0;
}
