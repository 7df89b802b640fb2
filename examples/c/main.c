#include <stdio.h>

#include "smooth.h"

int main(void) {
  float samples[] = {0, 4, 0, 0, 8, 8};
  memref_1d_f32 signal = memref_1d_f32_of(samples, 6), smoothed;
  _mlir_ciface_smooth(&smoothed, &signal);

  for (int64_t i = 0; i < smoothed.sizes[0]; i++)
    printf("%g ", *memref_1d_f32_at(&smoothed, i));
  printf("after %d call\n", (int)calls);

  smooth_free(&smoothed);
  return 0;
}
