// Prints the largest error of each function in units in the last place, over every STEP-th f32.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An odd length, so that the loop's tail runs too.
enum { FUNCTIONS = 5, LENGTH = 1023 };

void apply(float *, float *, int64_t, int64_t, int64_t, float *, float *, int64_t, int64_t, int64_t, int64_t, int64_t);

static double rsqrt(double x) { return 1 / sqrt(x); }

static const char *names[FUNCTIONS] = {"exp", "log", "tanh", "erf", "rsqrt"};
static double (*const exact[FUNCTIONS])(double) = {exp, log, tanh, erf, rsqrt};
static double worst[FUNCTIONS];

// A wrong NaN, infinity or sign is an infinite error.
static double error(float ours, double wanted) {
  if (isnan(wanted) || isnan(ours)) return isnan(wanted) && isnan(ours) ? 0 : INFINITY;
  if (isinf((float)wanted) || wanted == 0) return ours == (float)wanted && !signbit(ours) == !signbit(wanted) ? 0 : INFINITY;
  int exponent = ilogb(wanted);
  return fabs(ours - wanted) / ldexp(1, (exponent < -126 ? -126 : exponent) - 23);
}

static void measure(float *x) {
  static float y[FUNCTIONS][LENGTH];
  apply(x, x, 0, LENGTH, 1, y[0], y[0], 0, FUNCTIONS, LENGTH, LENGTH, 1);
  for (int f = 0; f < FUNCTIONS; f++)
    for (int i = 0; i < LENGTH; i++) worst[f] = fmax(worst[f], error(y[f][i], exact[f](x[i])));
}

int main(int count, char **words) {
  static float x[LENGTH] = {0.0f, -0.0f, INFINITY, -INFINITY, NAN, 1.0f, -1.0f, 0x1p-149f, 0x1.fffffep127f};
  uint64_t step = count > 1 ? strtoull(words[1], NULL, 10) : 1;
  measure(x);
  for (uint64_t next = 0; next <= UINT32_MAX; measure(x))
    for (int i = 0; i < LENGTH; i++, next += step) memcpy(&x[i], &(uint32_t){next}, sizeof(float));
  for (int f = 0; f < FUNCTIONS; f++) printf("%s %.3f\n", names[f], worst[f]);
}
