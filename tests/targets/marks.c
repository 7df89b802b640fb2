// The other side of `marks.mlir`.

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct triple {
  int64_t a, b, c;
};

struct window {
  float *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
};

float corner(float *, float), _mlir_ciface_corner(struct window *, float), *second_row(float *);
struct triple triple(int64_t);
void extend(int32_t, void (*)(int32_t, int32_t));
void extend_for_c(uint8_t *, int32_t);
double no_more(double);

float *c_second_row(float *cells) { return cells + 4; }
float c_first(float *cells) { return cells[0]; }
struct triple c_triple(int64_t n) { return (struct triple){n, n + 1, n + 2}; }
double c_no_more(double x, ...) { return -x; }

// Wider than declared, to see that the arguments are extended.
void c_extended(int32_t sign, int32_t zero) { printf("%d %d\n", sign, zero); }
void _mlir_ciface_unmarked(int32_t sign, int32_t zero) { c_extended(sign, zero); }

void c_variadic(int32_t bits, ...) {
  va_list rest;
  va_start(rest, bits);
  for (int at = 0; at < 3; at++) printf("%d\n", va_arg(rest, int));
  va_end(rest);
}

int main(void) {
  float cells[] = {0, 1, 2, 3, 4, 5, 6, 7};
  assert(corner(cells, 10) == 60);
  assert(_mlir_ciface_corner(&(struct window){NULL, cells, 1, {2, 2}, {4, 1}}, 10) == 60);
  float *row = second_row(cells);
  assert(row[0] == 4 && row[1] == 4 && row[2] == 6 && row[3] == 7);
  free(row);
  struct triple counted = triple(5);
  assert(counted.a == 10 && counted.b == 11 && counted.c == 12);
  assert(no_more(2) == -2);
  extend(0x1c9, c_extended);
  extend_for_c(&(uint8_t){202}, 0x1ca);
}
