// Calls `f` for `common/footprint.c`, and prints a cell of its result.
#include <stdio.h>

#include "f.h"

enum { SIZE = 48 };

static float cells[SIZE * SIZE], corner;

void measured(void) {
  for (int at = 0; at < SIZE * SIZE; at++) cells[at] = (at % 7 - 3) / 32.0f;
  memref_2d_f32 input = memref_2d_f32_of(cells, SIZE, SIZE), result;
  _mlir_ciface_f(&result, &input, &input);
  corner = *memref_2d_f32_at(&result, 1, 2);
  f_free(&result);
}

// On the main thread, since `printf` takes more of the stack than `f` may.
__attribute__((destructor)) static void report(void) { printf("%f", corner); }
