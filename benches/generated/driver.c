/* Calls @kernel as often as its argument says. Prints the seconds that took, and a checksum of the result. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../../rt/include/memrefc.h"

/* No multiple of a vector's length, so that tails count. */
enum { SIDE = 250, CELLS = SIDE * SIDE };

typedef MEMREFC_RANKED(float, 2) matrix;

void _mlir_ciface_kernel(matrix *a, matrix *b, matrix *c);

static matrix random_matrix(void) {
  float *cells = malloc(CELLS * sizeof *cells);
  for (int i = 0; i < CELLS; i++)
    cells[i] = (float)(rand() % 1000) / 1000;
  return (matrix){cells, cells, 0, {SIDE, SIDE}, {SIDE, 1}};
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
  matrix a = random_matrix(), b = random_matrix(), c = random_matrix();
  double start = now(), checksum = 0;
  for (long calls = argc > 1 ? atol(argv[1]) : 1; calls > 0; calls--)
    _mlir_ciface_kernel(&a, &b, &c);
  double seconds = now() - start;
  /* With weights, it notices elements in the wrong place. */
  for (int i = 0; i < CELLS; i++)
    checksum += (double)c.aligned[i] * (rand() % 100);
  printf("%.9f %.17g\n", seconds, checksum);
  return 0;
}
