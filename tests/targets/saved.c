// Unwinds through `saved.mlir` to a cleanup, which prints values that were in the registers that a callee preserves.

#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)

void crowd(double *);

static _Unwind_Reason_Code go_on(int version, _Unwind_Action actions, _Unwind_Exception_Class class,
                                 struct _Unwind_Exception *exception, struct _Unwind_Context *frame, void *data) {
  return _URC_NO_REASON;
}

void leave(void) {
  static struct _Unwind_Exception exception;
  _Unwind_ForcedUnwind(&exception, go_on, NULL);
  abort();
}

#define FIELDS(n) double x##n; long i##n;
struct live {
  EACH(FIELDS)
};

// Inlined, so that the values need not be in memory.
static inline __attribute__((always_inline)) void show(struct live *values) {
#define SHOW(n) printf("%g %ld ", values->x##n, values->i##n);
  EACH(SHOW)
  exit(0);
}

int main(void) {
  static volatile double x = 0.5;
  static volatile long i = 100;
  static double cells[80];
  for (int at = 0; at < 80; at++) cells[at] = -7;
#define VALUES(n) x + n, i + n,
  __attribute__((cleanup(show))) struct live values = {EACH(VALUES)};
  crowd(cells);
  abort();
}
