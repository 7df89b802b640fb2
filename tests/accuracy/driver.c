// Prints the largest error of each function in units in the last place: over every STEP-th f32, and a sixteenth as many
// samples of f64s and of pairs for `pow`.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An odd length, so that the loop's tail runs too.
enum { LENGTH = 1023 };

// The fields of two memrefs of rank 1, and then those of the result.
#define VIEW(type) type *, type *, int64_t, int64_t, int64_t
#define WHOLE(array) array, array, 0, LENGTH, 1
typedef void Singles(VIEW(float), VIEW(float), VIEW(float));
typedef void Doubles(VIEW(double), VIEW(double), VIEW(double));

Singles exp_f32, exp2_f32, expm1_f32, log_f32, log2_f32, log1p_f32, sin_f32, cos_f32, tanh_f32, erf_f32, rsqrt_f32;
Singles powf_f32;
Doubles exp_f64, log_f64, tanh_f64;

static double rsqrt(double x) { return 1 / sqrt(x); }

// The last two lie so near a zero of the sine and of the cosine that they give the largest errors.
static const double SPECIAL[] = {0, INFINITY, NAN, 1, 0.5, 2, 3, 1.5, 0x1p-149, 0x1p-126, 0x1.fffffep127, 0x1.fffffep-1,
                                 0x1.fffffep22, 0x1.fffffep23, 0x1p24, 0x1p-1074, 0x1.fffffffffffffp1023,
                                 0x1.f37c8ap96, 0x1.47d0fep34};
enum { SPECIALS = 2 * sizeof SPECIAL / sizeof *SPECIAL };

static double special(int number) { return number % 2 ? -SPECIAL[number / 2] : SPECIAL[number / 2]; }

static uint64_t step, samples;

// SplitMix64
static uint64_t random_bits(void) {
  static uint64_t state;
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

static double uniform(double low, double high) { return low + (high - low) * 0x1p-64 * random_bits(); }

static float with_bits(uint32_t bits) {
  float x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// A wrong NaN, infinity or sign is an infinite error.
static double error(double ours, long double wanted, int is_double) {
  double rounded = is_double ? (double)wanted : (float)wanted;
  if (isnan(rounded) || isnan(ours)) return isnan(rounded) && isnan(ours) ? 0 : INFINITY;
  if (!signbit(ours) != !signbit(rounded)) return INFINITY;
  if (isinf(rounded) || wanted == 0) return ours == rounded ? 0 : INFINITY;
  if (!is_double) return fabs(ours - (double)wanted) * ldexp(1, 23 - fmax(ilogb(wanted), -126));
  return ldexpl(fabsl(ours - wanted), 52 - fmax(ilogbl(wanted), -1022));
}

static void measure_singles(const char *name, Singles *ours, double (*exact)(double)) {
  float x[LENGTH], y[LENGTH];
  double worst = 0;
  for (uint64_t next = 0, count = 0; next <= UINT32_MAX;) {
    for (int i = 0; i < LENGTH; i++, count++) x[i] = count < SPECIALS ? special(count) : with_bits(next += step);
    ours(WHOLE(x), WHOLE(x), WHOLE(y));
    for (int i = 0; i < LENGTH; i++) worst = fmax(worst, error(y[i], exact(x[i]), 0));
  }
  printf("%s %.3f\n", name, worst);
}

// Arguments of any size, of a size at which the function is not flat, and near one.
static void measure_doubles(const char *name, Doubles *ours, long double (*exact)(long double)) {
  double x[LENGTH], y[LENGTH], worst = 0;
  for (uint64_t count = 0; count < samples;) {
    for (int i = 0; i < LENGTH; i++, count++) {
      int exponents[] = {uniform(-1075, 1025), uniform(-4, 11), uniform(-55, 0)};
      x[i] = count < SPECIALS ? special(count) : ldexp(uniform(-1, 1), exponents[count % 3]) + (count % 3 == 2);
    }
    ours(WHOLE(x), WHOLE(x), WHOLE(y));
    for (int i = 0; i < LENGTH; i++) worst = fmax(worst, error(y[i], exact(x[i]), 1));
  }
  printf("%s %.3f\n", name, worst);
}

// All pairs of special values, and then bases of any size or near one, with exponents that keep the result in range.
static void measure_pow(void) {
  float x[LENGTH], y[LENGTH], z[LENGTH];
  double worst = 0;
  for (uint64_t count = 0; count < samples;) {
    for (int i = 0; i < LENGTH; i++, count++) {
      x[i] = count % 2 ? with_bits(random_bits()) : 1 + ldexp(uniform(-1, 1), uniform(-24, 0));
      y[i] = uniform(-155, 130) / log2(fabs(x[i]));
      if (count % 3 == 0) y[i] = rintf(y[i]);
      if (count < SPECIALS * SPECIALS) x[i] = special(count / SPECIALS), y[i] = special(count % SPECIALS);
    }
    powf_f32(WHOLE(x), WHOLE(y), WHOLE(z));
    for (int i = 0; i < LENGTH; i++) worst = fmax(worst, error(z[i], pow(x[i], y[i]), 0));
  }
  printf("powf_f32 %.3f\n", worst);
}

#define SINGLES(name) measure_singles(#name "_f32", name##_f32, name)
#define DOUBLES(name) measure_doubles(#name "_f64", name##_f64, name##l)

int main(int count, char **words) {
  step = count > 1 ? strtoull(words[1], NULL, 10) : 1;
  samples = UINT32_MAX / step / 16 + 2 * LENGTH;
  setvbuf(stdout, NULL, _IOLBF, 0);
  SINGLES(exp), SINGLES(exp2), SINGLES(expm1), SINGLES(log), SINGLES(log2), SINGLES(log1p);
  SINGLES(sin), SINGLES(cos), SINGLES(tanh), SINGLES(erf), SINGLES(rsqrt);
  measure_pow();
  DOUBLES(exp), DOUBLES(log), DOUBLES(tanh);
}
