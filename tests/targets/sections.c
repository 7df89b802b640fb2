#include <stdint.h>
#include <stdio.h>

extern int started;
extern const int __start_entries[], __stop_entries[];
extern const char __start_own_code[], __stop_own_code[];
int placed(void);

const int factor = 3;
int multiply(int a, int b) { return a * b; }

int main(void) {
  volatile uintptr_t address = (uintptr_t)placed;
  int is_inside = (uintptr_t)__start_own_code <= address && address < (uintptr_t)__stop_own_code;
  int count = (int)(__stop_entries - __start_entries);
  printf("started %d, entries %d sum %d, ", started, count, __start_entries[0] + __start_entries[1]);
  printf("inside %d, aligned %d, result %d\n", is_inside, address % 1024 == 0, placed());
}
