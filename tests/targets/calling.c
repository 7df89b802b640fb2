// The other side of `calling.mlir`.

#include <assert.h>
#include <stdint.h>
#include <string.h>
#include <unwind.h>

struct spread {
  double a;
  float b, c;
  double d;
};

typedef int8_t narrow_function(int64_t);

extern int32_t counts[3];
int64_t from_c = 5;
double bump(intptr_t);
double reverse_floats(double, double, double, double, double, double, double, double, float, int64_t, double);
narrow_function narrow, *address_of_narrow(void);
void _mlir_ciface_spread(struct spread *, double, float);
void print(int32_t, double);
double large_frame(double);
void crowd(double *);

// In data, since in code gcc for s390x takes an address that lld does not make the canonical one.
static narrow_function *volatile narrow_from_c = narrow;

double c_weigh(double a, double b, double c, double d, double e, double f, double g, double h, float i, int64_t n,
               double j) {
  double digits[] = {a, b, c, d, e, f, g, h, i, n, j}, number = 0;
  for (int at = 0; at < 11; at++) number = number * 10 + digits[at];
  return number;
}

// Wider than declared, to see that the arguments are extended.
int64_t c_narrow(int32_t a, uint32_t b, uint32_t c, int32_t d) {
  assert(a == -127 && b == 0x8281 && c == 1 && d == (int32_t)0x84838281);
  return 0x1fe;
}

static void *first_caller;

static _Unwind_Reason_Code look_for_caller(struct _Unwind_Context *frame, void *found) {
  *(int *)found |= (void *)_Unwind_GetIP(frame) == first_caller;
  return _URC_NO_REASON;
}

// Gives 1 if an unwinder gets through our frame.
int64_t c_inspect(char *buffer) {
  assert((uintptr_t)buffer % 512 == 0);
  memset(buffer, 0xff, 300000);
  int found = 0;
  _Unwind_Backtrace(look_for_caller, &found);
  return found;
}

__attribute__((noinline)) static void check_frame(void) {
  first_caller = __builtin_return_address(0);
  assert(large_frame(0.5) == 1.5);
}

// The compiler keeps twelve floats across the call, in each register that a callee must preserve.
__attribute__((noinline)) static void check_preserved(void) {
  static volatile double v[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  double a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6], h = v[7], i = v[8], j = v[9];
  double k = v[10], l = v[11], cells[80] = {[79] = 0.5};
  crowd(cells);
  assert(cells[79] == 1 && a + b + c + d + e + f + g + h + i + j + k + l == 78);
}

int main(void) {
  assert(bump(1) == 1.5 && counts[0] == 1 && counts[1] == 261 && counts[2] == 65536);
  assert(reverse_floats(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 5) == 58765432901);
  assert(narrow(0x8887868584838281) == -2 && address_of_narrow() == narrow_from_c);
  // More calls than the x87 stack has room for, if anything were left on it.
  for (int call = 1; call < 10; call++) {
    struct spread results;
    _mlir_ciface_spread(&results, call, 0.25f);
    assert(results.a == call && results.b == 0.25f && results.c == -0.25f && results.d == -call);
  }
  check_frame();
  check_preserved();
  print(-1, 0.5);
  return 0;
}
