#include <stdio.h>

#include "circle.h"

int main(void) {
  float samples[3][2] = {{0, 0}, {0.7f, -0.7f}, {1.5f, 0.5f}};
  memref_2d_f32 points = memref_2d_f32_of(samples[0], 3, 2), chances;
  _mlir_ciface_classify(&chances, &points);

  for (int64_t i = 0; i < chances.sizes[0]; i++)
    printf("(%g, %g) is inside with probability %.3f\n", samples[i][0], samples[i][1],
           *memref_2d_f32_at(&chances, i, 0));

  classify_free(&chances);
  return 0;
}
